using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Wayfolk;

/// <summary>Many agents on one map, stepped together. One thread may use it at a time.</summary>
public sealed unsafe partial class World : Handle
{
    private readonly Raw.WorldId _id;
    private Growing<Vector3> _positions, _velocities;
    private Growing<float> _headings;
    private bool _hasPoses;

    /// <summary>With no map, agents walk in straight lines. A world notices changes to its map by itself.</summary>
    public World(Map? map = null, in WorldDef def = default)
    {
        var raw = Conversions.WriteWorldDef(def);
        var ground = map is null ? default : new Raw.OptionalMapId { IsSet = 1, Value = map.Id };
        Raw.WorldId id;
        WayfolkException.Check(Raw.Native.wayfolk_world_create(ground, &raw, &id), null);
        (_id, Map) = (id, map);
        var isKept = false;
        map?.DangerousAddRef(ref isKept);
        Register();
    }

    /// <summary>The map itself, and not a copy. It can be used for as long as the world, even if it has been disposed.</summary>
    public Map? Map { get; }

    internal Raw.WorldId Id => Open(_id);

    /// <summary>By each agent's <c>Index</c>, with NaN where there is nobody. Ask again after a step.</summary>
    public ReadOnlySpan<Vector3> Positions => WithPoses()._positions.Span;

    /// <summary>Likewise.</summary>
    public ReadOnlySpan<Vector3> Velocities => WithPoses()._velocities.Span;

    /// <summary>Likewise, in radians: 0 is +Z, and π/2 is +X.</summary>
    public ReadOnlySpan<float> Headings => WithPoses()._headings.Span;

    /// <summary>
    /// Senses, ticks the trees, plans and moves. If a leaf throws, it fails, the step is finished, and then the exception
    /// is thrown.
    /// </summary>
    public void Step(double seconds)
    {
        ForgetUnusedTrees();
        var status = Raw.Native.wayfolk_world_step(Id, seconds);
        ForgetPoses();
        WayfolkException.Check(status, this);
    }

    /// <summary>
    /// Goes to a snapshot of a world on the same map, which is changed to match. <paramref name="trees"/> are those that
    /// its agents run, unless an agent here runs them too. If it fails, nothing has changed.
    /// </summary>
    public void Restore(ReadOnlySpan<byte> snapshot, params BehaviorTree[] trees)
    {
        using var scope = Scope.Open();
        var status = Raw.Native.wayfolk_world_restore(Id, Scope.Copy(snapshot), Keep(trees));
        ForgetPoses();
        WayfolkException.Check(status, this);
    }

    /// <summary>The same, in a game whose map or trees may have been patched since the snapshot.</summary>
    public Restored RestorePatched(ReadOnlySpan<byte> snapshot, params BehaviorTree[] trees)
    {
        using var scope = Scope.Open();
        Raw.Restored result;
        var status = Raw.Native.wayfolk_world_restore_patched(Id, Scope.Copy(snapshot), Keep(trees), IntPtr.Zero, &result);
        ForgetPoses();
        WayfolkException.Check(status, this);
        return Conversions.ReadRestored(result, this);
    }

    /// <summary>It calls no leaf.</summary>
    protected override bool ReleaseHandle()
    {
        Unregister();
        Map?.DangerousRelease();
        return Raw.Native.wayfolk_world_destroy(_id) == Status.Ok;
    }

    internal void ForgetPoses() => _hasPoses = false;

    /// <summary>The library's own arrays, which a spawn may move. So they are never handed to the game.</summary>
    internal Raw.Poses RawPoses()
    {
        Raw.Poses poses;
        WayfolkException.Check(Raw.Native.wayfolk_world_poses(Id, &poses), this);
        return poses;
    }

    private World WithPoses()
    {
        if (_hasPoses) return this;
        var poses = RawPoses();
        var count = poses.Headings.Length;
        poses.Headings.As<float>().CopyTo(_headings.Resize(count));
        MemoryMarshal.Cast<float, Vector3>(poses.Positions.As<float>()).CopyTo(_positions.Resize(count));
        MemoryMarshal.Cast<float, Vector3>(poses.Velocities.As<float>()).CopyTo(_velocities.Resize(count));
        _hasPoses = true;
        return this;
    }
}
