using System;
using System.Numerics;

namespace Wayfolk;

/// <summary>A character of a world. It is a small value, and is stale once the character is despawned.</summary>
public readonly unsafe partial struct Agent : IEquatable<Agent>
{
    private readonly World? _world;
    internal readonly Raw.AgentId Id;

    internal Agent(World? world, Raw.AgentId id) => (_world, Id) = (world, id);

    /// <summary>The world that it is in.</summary>
    public World World => _world ?? throw new InvalidOperationException("this agent is of no world; it was never spawned");

    /// <summary>Its place in the world's <c>Positions</c>. A later agent may have it.</summary>
    public int Index => (int)Id.Index;

    /// <summary>False once it is despawned or its world is disposed, and for the default value.</summary>
    public bool Exists
    {
        get
        {
            if (_world is not { IsClosed: false }) return false;
            byte result;
            WayfolkException.Check(Raw.Native.wayfolk_agent_exists(_world.Id, Id, &result), _world);
            return result != 0;
        }
    }

    /// <summary>Where its feet are, or a flier's centre.</summary>
    public Vector3 Position => Read<Vector3>(Poses.Positions);

    /// <summary>In units a second.</summary>
    public Vector3 Velocity => Read<Vector3>(Poses.Velocities);

    /// <summary>In radians: 0 is +Z, and π/2 is +X.</summary>
    public float Heading => Read<float>(Poses.Headings);

    private Raw.Poses Poses
    {
        get
        {
            var poses = World.RawPoses();
            var generations = poses.Generations.As<uint>();
            // Any other call about a stale agent throws the library's own exception.
            if (Index >= generations.Length || generations[Index] != Id.Generation) _ = State;
            return poses;
        }
    }

    internal ulong TreeIdentity
    {
        get
        {
            Raw.OptionalUlong result;
            WayfolkException.Check(Raw.Native.wayfolk_agent_tree_identity(World.Id, Id, &result), World);
            return result.IsSet != 0 ? result.Value : 0;
        }
    }

    /// <summary>Lets a tree run it from the start, or none. From its own leaf, that happens when the step ends.</summary>
    public void SetTree(BehaviorTree? tree, in TreeOptions options = default)
    {
        var raw = Conversions.WriteTreeOptions(options);
        var id = tree is null ? default : new Raw.OptionalBoundTreeId { IsSet = 1, Value = World.Keep(tree) };
        WayfolkException.Check(Raw.Native.wayfolk_agent_set_tree(World.Id, Id, id, &raw), World);
    }

    /// <inheritdoc/>
    public bool Equals(Agent other) => _world == other._world && (Id.Index, Id.Generation) == (other.Id.Index, other.Id.Generation);

    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is Agent other && Equals(other);

    /// <inheritdoc/>
    public override int GetHashCode() => (int)(Id.Index ^ (Id.Generation << 20));

    /// <inheritdoc/>
    public override string ToString() => $"agent {Index}";

    /// <summary>Whether they are the same character.</summary>
    public static bool operator ==(Agent left, Agent right) => left.Equals(right);

    /// <summary>Whether they are not.</summary>
    public static bool operator !=(Agent left, Agent right) => !left.Equals(right);

    private T Read<T>(Raw.Slice all) where T : unmanaged
    {
        var value = ((T*)all.Data)[Index];
        GC.KeepAlive(_world);
        return value;
    }
}
