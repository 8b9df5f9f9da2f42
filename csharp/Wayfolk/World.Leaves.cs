using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Wayfolk;

// The library holds no reference to a delegate. It names a world and a tree, and the world has the trees that it runs. So a
// leaf that captures its own world is an ordinary cycle, which the collector frees.
public sealed unsafe partial class World
{
    private const int FewTrees = 64;

    private static readonly ConcurrentDictionary<ulong, WeakReference<World>> s_worlds = new();
    private static readonly RawCallback s_runLeaf = RunLeaf;
    internal static readonly IntPtr LeafPointer = Marshal.GetFunctionPointerForDelegate(s_runLeaf);

    private readonly Dictionary<int, BehaviorTree> _trees = new();
    // One for each depth: a leaf that changes another agent's tree halts that one's actions.
    private readonly List<LeafCall> _calls = new();
    private int _depth;
    private int _mostTrees = FewTrees;
    private ExceptionDispatchInfo? _thrown;

    private static ulong KeyOf(Raw.WorldId id) => ((ulong)id.Generation << 32) | id.Index;

    internal ulong Key => KeyOf(_id);

    private void Register() => s_worlds[Key] = new(this);

    private void Unregister() => s_worlds.TryRemove(Key, out _);

    internal Raw.BoundTreeId Keep(BehaviorTree tree) => (_trees[tree.Number] = tree).Id;

    private Raw.Slice Keep(BehaviorTree[] trees) => Scope.Copy<Raw.BoundTreeId>(Array.ConvertAll(trees, Keep));

    /// <summary>For a game that makes a tree for each agent.</summary>
    private void ForgetUnusedTrees()
    {
        if (_trees.Count <= _mostTrees || _depth > 0) return;
        ForgetAllBut(Agents().Select(static agent => agent.TreeIdentity).ToHashSet());
        _mostTrees = (2 * _trees.Count) + FewTrees;
    }

    private void ForgetAllBut(HashSet<ulong> used)
    {
        foreach (var tree in _trees.Values.Where(tree => !used.Contains(tree.Identity)).ToList()) _trees.Remove(tree.Number);
    }

    internal void RethrowFromLeaf()
    {
        if (_thrown is not { } thrown || _depth > 0) return;
        _thrown = null;
        thrown.Throw();
    }

    [MonoPInvokeCallback(typeof(RawCallback))]
    private static byte RunLeaf(IntPtr tree, IntPtr call, IntPtr result)
    {
        var raw = (Raw.LeafCall*)call;
        if (!s_worlds.TryGetValue(KeyOf(raw->World), out var weak) || !weak.TryGetTarget(out var world)) return 0;
        if (world._depth == world._calls.Count) world._calls.Add(new(world));
        var own = world._calls[world._depth++];
        try
        {
            own.Begin(raw);
            *(Raw.LeafResult*)result = world._trees[(int)tree].Run(raw->Leaf, own);
            return 1;
        }
        catch (Exception error)
        {
            world._thrown ??= ExceptionDispatchInfo.Capture(error);
            return 0;
        }
        finally
        {
            own.End();
            world._depth--;
        }
    }
}
