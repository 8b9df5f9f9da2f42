using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;

namespace Wayfolk;

/// <summary>A tree with all its functions. One serves any number of agents, in any world.</summary>
public sealed unsafe class BehaviorTree : Handle
{
    private static int s_count;

    private readonly Raw.BoundTreeId _id;
    private readonly Func<LeafCall, Raw.LeafResult>[] _leaves;

    /// <summary>Compiles a tree. A mistake in it, or a name that is no leaf, throws with its line and column.</summary>
    /// <param name="definition">MDSL, or its JSON.</param>
    /// <param name="leaves">The game's own. They replace standard leaves of their names.</param>
    /// <param name="subtrees">The definition of each <c>branch</c> that is not in the tree itself.</param>
    /// <param name="name">For snapshots, if trees differ only in their leaves or their numbers.</param>
    public BehaviorTree(string definition, Leaves? leaves = null, Dictionary<string, string>? subtrees = null, string? name = null)
    {
        using var scope = Scope.Open();
        var all = leaves?.ByName.ToArray() ?? [];
        var run = new Raw.Callback { Function = World.LeafPointer, Context = (IntPtr)Number };
        var named = Scope.Copy<Raw.Leaf>(Array.ConvertAll(all, leaf => new Raw.Leaf { Name = Scope.Text(leaf.Key), Run = run }));
        _leaves = Array.ConvertAll(all, leaf => leaf.Value);

        Raw.TreeId tree;
        var others = Conversions.WriteSliceEntryTextText(subtrees!);
        WayfolkException.Check(Raw.Native.wayfolk_tree_compile(Scope.Text(definition), others, &tree), null);
        Raw.BoundTreeId id;
        var status = Raw.Native.wayfolk_tree_bind(tree, named, Scope.Text(name), &id);
        _ = Raw.Native.wayfolk_tree_destroy(tree);
        WayfolkException.Check(status, null);
        _id = id;
        ulong identity;
        WayfolkException.Check(Raw.Native.wayfolk_bound_tree_identity(id, &identity), null);
        Identity = identity;
    }

    internal int Number { get; } = Interlocked.Increment(ref s_count);

    internal ulong Identity { get; }

    internal Raw.BoundTreeId Id => Open(_id);

    internal Raw.LeafResult Run(uint leaf, LeafCall call) => _leaves[leaf](call);

    /// <summary>Agents that run it go on doing so.</summary>
    protected override bool ReleaseHandle() => Raw.Native.wayfolk_bound_tree_destroy(_id) == Status.Ok;
}

/// <summary>A game's own functions, by the names that trees know them by. They run on the thread that steps.</summary>
public sealed class Leaves
{
    internal Dictionary<string, Func<LeafCall, Raw.LeafResult>> ByName { get; } = new();

    /// <summary>An action that may take many steps. <paramref name="halt"/> is called if it loses its turn while it runs.</summary>
    public Leaves Action(string name, Func<LeafCall, NodeState> run, Action<LeafCall>? halt = null) => With(name, call =>
    {
        if (call.IsHalt)
        {
            halt?.Invoke(call);
            return default;
        }
        var state = run(call);
        // The library halts only an action whose memory is not 0.
        var needsMemory = halt is not null && state == NodeState.Running && call.Memory == 0;
        return new() { State = state, Memory = needsMemory ? 1 : call.Memory };
    });

    /// <summary>An action that succeeds at once, or the function of an <c>entry</c>, a <c>step</c> or an <c>exit</c>.</summary>
    public Leaves Do(string name, Action<LeafCall> run) => With(name, call =>
    {
        run(call);
        return new() { State = NodeState.Succeeded };
    });

    /// <summary>A condition, or a guard.</summary>
    public Leaves Condition(string name, Func<LeafCall, bool> holds) =>
        With(name, call => new() { State = holds(call) ? NodeState.Succeeded : NodeState.Failed });

    /// <summary>A score, by which a tree chooses among its children.</summary>
    public Leaves Score(string name, Func<LeafCall, double> score) => With(name, call => new() { Number = score(call) });

    private Leaves With(string name, Func<LeafCall, Raw.LeafResult> leaf)
    {
        ByName[name] = leaf;
        return this;
    }
}

/// <summary>What a leaf is given. It is used again for the next leaf, so do not keep it.</summary>
public sealed unsafe class LeafCall
{
    private Raw.LeafCall* _raw;

    internal LeafCall(World world) => World = world;

    /// <summary>A leaf may read and change any agent, spawn and despawn. It may not step, save or restore.</summary>
    public World World { get; }

    /// <summary>Whose tree it is.</summary>
    public Agent Agent => new(World, Current->Agent);

    /// <summary>Since the tree's last tick.</summary>
    public double Seconds => Current->Seconds;

    /// <summary>Whether this is an action's first turn.</summary>
    public bool IsStarting => Current->IsStarting != 0;

    /// <summary>For an <c>exit</c>, how its node ended.</summary>
    public Exit Exit => Current->Exit;

    /// <summary>A running action gets back what it leaves here. It starts at 0, and snapshots hold it.</summary>
    public ulong Memory { get; set; }

    /// <summary>How many arguments the tree gives it.</summary>
    public int ArgumentCount => Current->Arguments.Length;

    internal bool IsHalt => Current->Role == CallRole.Halt;

    private Raw.LeafCall* Current => _raw is null ? throw new InvalidOperationException("the leaf has returned") : _raw;

    /// <summary>One of its arguments, with a <c>$name</c> read from the agent's blackboard.</summary>
    public Value Argument(int index) => (uint)index < ArgumentCount
        ? Conversions.ReadValue(Current->Arguments.As<Raw.Value>()[index], World)
        : throw new ArgumentOutOfRangeException(nameof(index), $"the tree gives this leaf {ArgumentCount} arguments");

    internal void Begin(Raw.LeafCall* raw)
    {
        _raw = raw;
        Memory = raw->Memory;
    }

    internal void End() => _raw = null;
}
