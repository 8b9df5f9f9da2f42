using System.Numerics;
using Wayfolk;

/// <summary>The scene of checks/hash/src/yard.rs. It must end on the same hash.</summary>
static class Yard
{
    const string Watch = @"root { sequence {
        action [GoTo, -10, 0, 6]
        action [RingBell, 10]
        action [GoTo, -4, 0, 6]
        wait [200, 900]
    } }";

    /// <summary>Two courts, the gateway between them, and a terrace beyond a gap.</summary>
    public static LevelObject[] Level() => [Floor(-12, -1, 8, 0), Floor(-1, 1, 1.5f, 0), Floor(1, 12, 8, 0), Floor(14, 20, 4, 1)];

    static LevelObject Floor(float west, float east, float half, float y) =>
        LevelObject.FromMesh([new(west, y, -half), new(west, y, half), new(east, y, half), new(east, y, -half)], [0, 1, 2, 0, 2, 3]);

    public static string Hash()
    {
        using var mesh = NavMesh.Bake(Level());
        var gate = mesh.AddDoor(Shape.Box(Vector3.Zero, new(0.5f, 2, 3)), isOpen: false);
        mesh.AddLink(new() { Kind = LinkKind.Jump, From = new(11, 0, 0), To = new(15, 1, 0) });
        using var world = new World(mesh, new() { Seed = 7 });
        using var watch = new BehaviorTree(Watch, new Leaves().Action("RingBell", RingBell));
        world.Spawn(new() { Position = new(-6, 0, 6), Speed = 2 }).SetTree(watch);
        for (var number = 0; number < 12; number++)
        {
            var (column, row) = (number % 4, number / 4);
            var start = new Vector3(-9 + (1.5f * column), 0, -1.5f + (1.5f * row));
            var goal = column == 3 ? new Vector3(18, 1, -2 + (2 * row)) : new(5 + (1.5f * column), 0, 3 + (1.5f * row));
            world.Spawn(new() { Position = start, Speed = 3, Avoid = Avoidance.Crowd }).Order(Order.GoTo(goal));
        }

        Play(world, 30);
        mesh.SetDoorOpen(gate, true);
        Play(world, 90);
        var saved = world.Snapshot();
        mesh.SetDoorOpen(gate, false);
        Play(world, 30);
        world.Restore(saved, watch);
        Play(world, 360);
        return world.StateHash.ToString("x16");
    }

    public static void Play(World world, int steps)
    {
        for (var step = 0; step < steps; step++) world.Step(1.0 / 30);
    }

    static NodeState RingBell(LeafCall call)
    {
        if (++call.Memory < call.Argument(0).Number) return NodeState.Running;
        call.Agent.Set("rings", (call.Agent.Get("rings").Number ?? 0) + 1);
        return NodeState.Succeeded;
    }
}
