using System;
using System.Numerics;

namespace Wayfolk;

public partial struct Order
{
    /// <summary>Stands still.</summary>
    public static Order Idle => new() { Kind = OrderKind.Idle };

    /// <summary>Walks to a point. Agents with the same point and formation march there together.</summary>
    public static Order GoTo(Vector3 point, Formation? formation = null) => new() { Kind = OrderKind.GoTo, Point = point, Formation = formation };

    /// <summary>Visits points in a loop.</summary>
    public static Order Patrol(params Vector3[] waypoints) => new() { Kind = OrderKind.Patrol, Waypoints = waypoints };

    /// <summary>Walks to random points near one.</summary>
    public static Order Wander(Vector3 center, double radius) => new() { Kind = OrderKind.Wander, Center = center, Radius = radius };

    /// <summary>Keeps within a distance of an agent or a point.</summary>
    public static Order Follow(Target target, double? distance = null) => new() { Kind = OrderKind.Follow, Target = target, Distance = distance };

    /// <summary>Gets a distance away from an agent or a point.</summary>
    public static Order Flee(Target threat, double? distance = null) => new() { Kind = OrderKind.Flee, Target = threat, Distance = distance };
}

public partial struct AgentEvent
{
    /// <inheritdoc/>
    public override readonly string ToString() => $"{Agent}: {Kind}";
}

public partial struct Target
{
    /// <summary>An agent, wherever it goes.</summary>
    public static implicit operator Target(Agent agent) => new() { Agent = agent };

    /// <summary>A point.</summary>
    public static implicit operator Target(Vector3 point) => new() { Point = point };
}

public partial struct Shape
{
    /// <summary>An upright cylinder, by the middle of its bottom.</summary>
    public static Shape Cylinder(Vector3 bottom, double radius, double height) => new() { Base = bottom, Radius = radius, Height = height };

    /// <summary>An upright box, by the middle of its bottom.</summary>
    public static Shape Box(Vector3 bottom, Vector3 size, double? heading = null) => new() { Base = bottom, Size = size, Heading = heading };
}

public partial struct PlatformPose
{
    /// <summary>Level, and not turned.</summary>
    public static implicit operator PlatformPose(Vector3 position) => new() { Position = position };
}

public partial struct LevelObject
{
    /// <summary>An engine's mesh. Unity's can be given as it is; Godot's needs <paramref name="reverseWinding"/>.</summary>
    /// <param name="vertices">In the mesh's own space.</param>
    /// <param name="indices">Three for each triangle. Its front is the side that (b − a) × (c − a) points to.</param>
    /// <param name="transform">From there to the world. If it mirrors, the triangles keep their fronts.</param>
    /// <param name="reverseWinding">Takes the other side of each triangle as its front.</param>
    /// <param name="name">What a bake's <c>Areas</c> and <c>Unwalkable</c> know it by.</param>
    public static LevelObject FromMesh(
        ReadOnlySpan<Vector3> vertices, ReadOnlySpan<int> indices, Matrix4x4? transform = null, bool reverseWinding = false, string? name = null)
    {
        var (positions, corners) = (new float[3 * vertices.Length], new uint[indices.Length]);
        for (var at = 0; at < vertices.Length; at++)
        {
            var vertex = vertices.Indexed()[at];
            (transform is { } matrix ? Vector3.Transform(vertex, matrix) : vertex).CopyTo(positions, 3 * at);
        }
        for (var at = 0; at < indices.Length; at++) corners[at] = (uint)indices.Indexed()[at];
        if (reverseWinding != transform?.GetDeterminant() < 0)
        {
            for (var at = 0; at + 2 < corners.Length; at += 3) (corners[at], corners[at + 2]) = (corners[at + 2], corners[at]);
        }
        return new() { Name = name, Positions = positions, Indices = corners };
    }
}
