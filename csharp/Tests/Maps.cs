using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Threading.Tasks;
using Wayfolk;
using static Check;

static class Maps
{
    static readonly Vector3[] Square = [new(0, 0, 0), new(0, 0, 10), new(10, 0, 10), new(10, 0, 0)];
    static readonly int[] Faces = [0, 1, 2, 0, 2, 3];

    public static void APathBendsAtTheGatewayAndSurvivesSaving()
    {
        using var baked = NavMesh.Bake(Yard.Level());
        using var mesh = NavMesh.FromBytes(baked.ToBytes());
        var path = mesh.FindPath(new(-6, 0, 6), new(6, 0, 6));
        That(path.Outcome == Outcome.Complete && path.Length is > 15.4 and < 16.5, path.Length);
        Near(path.Points[^1], new(6, 0, 6));
        That(mesh.FindPath(new(-6, 0, 6), new(18, 1, 0), into: path) == path && path.Outcome == Outcome.Partial);
        That(mesh.Locate(new(100, 0, 0)) is null);
    }

    public static void AnEnginesMeshKeepsItsFrontThroughAMirrorOrIsTurnedOver()
    {
        using var mirrored = NavMesh.Bake([LevelObject.FromMesh(Square, Faces, Matrix4x4.CreateScale(-1, 1, 1))]);
        Near(mirrored.Locate(new(-5, 0.2f, 5)), new(-5, 0, 5));
        var clockwise = Enumerable.Reverse(Faces).ToArray();
        That(LevelObject.FromMesh(Square, clockwise, reverseWinding: true).Indices.SequenceEqual(new uint[] { 0, 2, 3, 0, 1, 2 }));
        using var ready = NavMesh.FromTriangles([LevelObject.FromMesh(Square, Faces)]);
        That(ready.FindPath(new(1, 0, 1), new(4, 0, 5)).Length == 5);
    }

    public static void ADetourFileIsReadWithItsLinksAndADamagedOneIsRefused()
    {
        var bytes = File.ReadAllBytes(Path.Combine(Root, "crates/wayfolk-import/tests/fixtures/detour/all_tiles_navmesh.bin"));
        var warnings = new List<string>();
        using var mesh = Files.ReadNavmesh("moor.bin", bytes, options: new() { OnWarning = warnings.Add });
        That(warnings.Single().Contains("off-mesh links"));
        var path = mesh.FindPath(new(4, 0, 8), new(50, 1, 15));
        That(path.Outcome == Outcome.Complete && path.Links.Length == 1 && mesh.Links().Count == 2);
        Throws<WayfolkException>(() => Files.ReadNavmesh("moor.bin", bytes.AsSpan(0, 500)), "moor.bin: tile 1 of");
    }

    public static void GridsSurfacesAirspacesAndCostFieldsGivePaths()
    {
        using var grid = Files.ReadGrid("room.txt", "...\n##.\n...\n"u8);
        That(grid.FindPath(grid.Center(0, 0), grid.Center(0, 2)).Points.Length > 2 && !grid.IsWalkable(0, 1));
        using var surface = Surface.Build(Yard.Level());
        That(Math.Abs(surface.FindPath(new(-9, 0, 0), new(-4, 0, 0)).Length - 5) < 0.01);
        using var air = Airspace.Build(Yard.Level());
        That(air.FindPath(new(-6, 2, 6), new(18, 3, 0)).Outcome == Outcome.Complete);
        using var mesh = NavMesh.Bake(Yard.Level());
        using var field = CostField.Create(mesh, [new(-9, 0, 0)], outward: false);
        That(field.Cost(new(-4, 0, 0)) is > 4.99 and < 5.01);
    }

    public static void ACallbackOfABakeIsCalledAndItsExceptionComesOut()
    {
        var reports = new List<Progress>();
        NavMesh.Bake(Yard.Level(), new() { OnProgress = reports.Add }).Dispose();
        That(reports.Count > 0);
        Throws<TimeoutException>(() => NavMesh.Bake(Yard.Level(), new() { OnProgress = _ => throw new TimeoutException() }));
    }

    public static void BadArgumentsAndDisposedMapsThrow()
    {
        That(Throws<WayfolkException>(() => NavMesh.Bake(Yard.Level(), new() { Radius = -1 }), "radius").Status != Status.Panicked);
        var mesh = NavMesh.Bake(Yard.Level());
        Throws<WayfolkException>(() => mesh.AddObstacle(Shape.Cylinder(new(float.NaN), 1, 1)));
        mesh.Dispose();
        mesh.Dispose();
        Throws<ObjectDisposedException>(() => mesh.Locate(default));
    }

    public static void ThreadsShareAMap()
    {
        using var mesh = NavMesh.Bake(Yard.Level());
        double Length(int nth) => mesh.FindPath(new(-6, 0, nth % 7), new(6, 0, -(nth % 5))).Length;
        var lengths = new double[5000];
        Parallel.For(0, lengths.Length, nth => lengths[nth] = Length(nth));
        That(lengths.SequenceEqual(Enumerable.Range(0, lengths.Length).Select(Length)));
    }
}
