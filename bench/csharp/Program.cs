// The C# side of the suite `csharp`, which starts it with a navmesh's file and one of pairs of points.
// For each line that it reads it does a run of work, and prints the seconds and a sum to check.

using System;
using System.Diagnostics;
using System.IO;
using System.Numerics;
using System.Runtime.InteropServices;
using Wayfolk;

using var mesh = NavMesh.FromBytes(File.ReadAllBytes(args[0]));
var ends = MemoryMarshal.Cast<byte, Vector3>(File.ReadAllBytes(args[1])).ToArray();
using var world = new World(mesh, new() { Threads = 1 });
var path = new NavPath();

while (Console.ReadLine() is { } job)
{
    var clock = Stopwatch.StartNew();
    var sum = job switch { "paths" => Paths(), "spawn" => Spawn(), _ => Step() };
    Console.WriteLine($"{clock.Elapsed.TotalSeconds} {sum}");
}

double Paths()
{
    var sum = 0.0;
    for (var at = 0; at < ends.Length; at += 2) sum += mesh.FindPath(ends[at], ends[at + 1], into: path).Points.Length;
    return sum;
}

double Spawn()
{
    for (var at = 0; at < ends.Length; at += 2)
    {
        world.Spawn(new() { Position = ends[at], Speed = 3.5, Avoid = Avoidance.Crowd }).Order(Order.GoTo(ends[at + 1]));
    }
    return world.Size;
}

double Step()
{
    world.Step(1.0 / 30);
    var sum = 0.0;
    foreach (var position in world.Positions) sum += position.X;
    return sum;
}
