using System;
using System.Collections.Generic;
using System.Numerics;
using System.Runtime.CompilerServices;
using Wayfolk;
using static Check;

static class Trees
{
    public static void ALeafsExceptionComesOutOfTheStepAndTheWorldGoesOn()
    {
        using var world = new World();
        var (thrown, calls) = (new TimeoutException(), 0);
        using var tree = new BehaviorTree("root { action [Once] }", new Leaves().Do("Once", call => _ = ++calls == 1 ? throw thrown : 0));
        var (thinker, walker) = (world.Spawn(new() { Position = Vector3.Zero }), world.Spawn(new() { Position = Vector3.Zero, Speed = 3 }));
        thinker.SetTree(tree);
        walker.Order(Order.GoTo(new(2, 0, 0)));
        That(Throws<TimeoutException>(() => world.Step(0.1)) == thrown && world.Time == 0.1);
        Yard.Play(world, 60);
        That(calls == 61, calls);
        Near(walker.Position, new(2, 0, 0));
    }

    public static void ALeafThatStepsItsOwnWorldIsRefused()
    {
        using var world = new World();
        world.Spawn(new() { Position = Vector3.Zero }).SetTree(new("root { action [Step] }", new Leaves().Do("Step", call => call.World.Step(1))));
        That(Throws<WayfolkException>(() => world.Step(0.1)).Status == Status.InUse);
    }

    public static void AnActionIsHaltedWhenItsGuardFails()
    {
        using var world = new World();
        var (log, isCalm) = (new List<string>(), true);
        NodeState Work(LeafCall call)
        {
            log.Add(call.IsStarting ? "start" : "go on");
            return NodeState.Running;
        }
        var leaves = new Leaves().Condition("IsCalm", _ => isCalm).Action("Work", Work, _ => log.Add("halt"));
        world.Spawn(new() { Position = Vector3.Zero }).SetTree(new("root { action [Work] while(IsCalm) }", leaves));
        Yard.Play(world, 2);
        isCalm = false;
        Yard.Play(world, 1);
        That(string.Join(", ", log) == "start, go on, halt", string.Join(", ", log));
    }

    public static void AnAgentThatALeafDespawnsIsGoneForTheNextLeaf()
    {
        using var world = new World();
        var (victim, kills) = (world.Spawn(new() { Position = Vector3.Zero }), 0);
        var leaves = new Leaves().Condition("Lives", _ => victim.Exists).Do("Kill", call =>
        {
            kills++;
            call.World.Despawn(victim);
        });
        using var tree = new BehaviorTree("root { sequence { condition [Lives] action [Kill] } }", leaves);
        for (var nth = 0; nth < 3; nth++) world.Spawn(new() { Position = Vector3.Zero }).SetTree(tree);
        Yard.Play(world, 2);
        That(kills == 1, kills);
    }

    public static void AMistakeInATreeNamesItsPlace() =>
        Throws<WayfolkException>(() => _ = new BehaviorTree("root {\n  action [Nonsense]\n}"), "line 2");

    public static void ATreeOutlivesItsVariableAndAWorldThatItsLeafHoldsIsCollected()
    {
        var world = Abandon();
        Collect();
        That(!world.IsAlive);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static WeakReference Abandon()
    {
        var (world, time) = (new World(), 0.0);
        world.Spawn(new() { Position = Vector3.Zero }).SetTree(new("root { action [Look] }", new Leaves().Do("Look", _ => time = world.Time)));
        Collect();
        Yard.Play(world, 3);
        That(time > 0);
        return new(world);
    }

    static void Collect()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
        GC.Collect();
    }
}
