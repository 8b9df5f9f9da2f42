using System;
using System.Numerics;
using Wayfolk;

// Under Mono an exception must not unwind through the native library, which would end the process.
using (var world = new World())
{
    world.Spawn(new() { Position = Vector3.Zero }).SetTree(new("root { action [Throw] }", new Leaves().Do("Throw", _ => throw new TimeoutException())));
    try
    {
        world.Step(0.1);
        Console.WriteLine("the leaf's exception was lost");
    }
    catch (TimeoutException)
    {
        Console.WriteLine(Yard.Hash());
    }
}
