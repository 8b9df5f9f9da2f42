using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using Wayfolk;
using static Check;

static class Worlds
{
    public static void TheYardReachesThePinnedHash() => That(Yard.Hash() == PinnedHash, Yard.Hash());

    public static void AFrameAllocatesNothing()
    {
        using var mesh = NavMesh.Bake(Yard.Level());
        using var world = new World(mesh);
        var (path, events, calls, arrivals, sum) = (new NavPath(), new List<AgentEvent>(64), 0, 0, Vector3.Zero);
        var leaves = new Leaves().Condition("Counts", call => (calls += (int)call.Argument(0).Number!) > 0);
        using var tree = new BehaviorTree("root { condition [Counts, 1] }", leaves);
        world.Spawn(new() { Position = new(-11, 0, 7) }).SetTree(tree);
        var agents = Enumerable.Range(0, 8).Select(nth => world.Spawn(new() { Position = new(-8, 0, nth - 4), Speed = 5 })).ToArray();
        void Play()
        {
            for (var frame = 0; frame < 300; frame++)
            {
                if (frame % 150 == 0) foreach (var agent in agents) agent.Order(Order.GoTo(new(frame == 0 ? 8 : -8, 0, agent.Index - 4)));
                world.Step(1.0 / 30);
                foreach (var position in world.Positions) sum += position;
                foreach (var each in world.Events(events)) arrivals += each.Kind == EventKind.Arrived ? 1 : 0;
                sum += mesh.FindPath(agents[0].Position, new(6, 0, 6), into: path).Points[^1] + agents[1].Velocity;
            }
        }
        Play();
        var before = GC.GetAllocatedBytesForCurrentThread();
        Play();
        var allocated = GC.GetAllocatedBytesForCurrentThread() - before;
        That(allocated == 0, allocated);
        That(calls == 600 && arrivals == 32 && float.IsFinite(sum.X), (calls, arrivals));
    }

    public static void PosesFollowSpawnsAndAStaleAgentThrows()
    {
        using var world = new World();
        Throws<ArgumentException>(() => world.Spawn(default), "AgentDef.Position must be set");
        var first = world.Spawn(new() { Position = new(1, 0, 2) });
        Near(world.Positions[first.Index], new(1, 0, 2));
        first.SetPosition(new(3, 0, 4));
        Near(world.Positions[first.Index], new(3, 0, 4));
        world.Despawn(first);
        That(float.IsNaN(world.Positions[first.Index].X));
        var second = world.Spawn(new() { Position = Vector3.Zero });
        That(second.Index == first.Index && second != first && !first.Exists);
        That(Throws<WayfolkException>(() => _ = first.Position).Status == Status.StaleId);
    }

    public static void AnAgentOfAnotherWorldOrOfNoneIsRefused()
    {
        using World here = new(), there = new();
        var (own, other) = (here.Spawn(new() { Position = Vector3.Zero }), there.Spawn(new() { Position = Vector3.Zero }));
        Throws<ArgumentException>(() => here.Despawn(other), "another world");
        Throws<ArgumentException>(() => own.Set("target", other), "another world");
        Throws<ArgumentException>(() => own.Order(Order.Follow(other)), "another world");
        Throws<InvalidOperationException>(() => here.Despawn(default), "never spawned");
        there.Dispose();
        That(own.Exists && !other.Exists && !default(Agent).Exists);
    }

    public static void AWorldsMapLastsAsLongAsTheWorld()
    {
        var mesh = NavMesh.Bake(Yard.Level());
        var world = new World(mesh);
        mesh.Dispose();
        Near(((NavMesh)world.Map!).Locate(new(5, 0, 5)), new(5, 0, 5));
        world.Dispose();
        That(mesh.IsClosed);
    }

    public static void ABlackboardHoldsEveryKindOfValue()
    {
        using var world = new World();
        var agent = world.Spawn(new() { Position = Vector3.Zero, Blackboard = new() { ["name"] = "Žofie 🙂" } });
        agent.Set("bag", new Value[] { true, 2.5, new Vector3(1, 2, 3), agent, new Dictionary<string, Value> { ["key"] = "brass" } });
        var bag = agent.Blackboard()["bag"].Items!;
        That(bag[0].Truth == true && bag[1].Number == 2.5 && bag[2].Point == new Vector3(1, 2, 3) && bag[3].Agent == agent);
        That(bag[4].Entries!["key"].Text == "brass" && agent.Get("name").Text == "Žofie 🙂" && agent.Get("none").Kind == ValueKind.Null);
    }

    public static void APlatformCarriesItsRiderAfterItsMapsAreDisposed()
    {
        var (shore, deck) = (NavMesh.Bake(Yard.Level()), NavMesh.Bake(Yard.Level()));
        using var world = new World(shore);
        var ship = world.AddPlatform(deck);
        shore.Dispose();
        deck.Dispose();
        world.MovePlatform(ship, new Vector3(0, 0, 100));
        Yard.Play(world, 1);
        var rider = world.Spawn(new() { Position = new(-5, 0, 100) });
        world.MovePlatform(ship, new Vector3(1, 0, 101));
        Yard.Play(world, 1);
        Near(rider.Position, new(-4, 0, 101));
    }
}
