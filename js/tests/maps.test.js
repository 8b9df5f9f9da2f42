// Baking, navmeshes, surfaces and markup.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  NavMesh,
  Surface,
  bake,
  bakeInWorker,
  bakeTiles,
  brushFromBytes,
  brushToBytes,
  readLevel,
  readNavMesh,
} from "wayfolk";
import { ROOT, at, box, near, readData, scratchFolder, seeded, wayfolk, withData, yard } from "./support/levels.js";

const [west, east] = [at(2, 1, 2), at(18, 1, 2)];
const gap = { base: [10, 1, 18], size: [1, 3, 5] };

test("a bake gives the command line's bytes, here and in a worker", async () => {
  const [file, folder, progress] = [join(ROOT, "examples/stealth/gallery.obj"), scratchFolder(), []];
  wayfolk(folder, "bake", file, "-o", "gallery.way");
  const [level, expected] = [
    readLevel(file, readFileSync(file)),
    new Uint8Array(readFileSync(join(folder, "gallery.way"))),
  ];
  assert.deepEqual(bake(level).toBytes(), expected);
  assert.deepEqual(
    (await bakeInWorker(level, { onProgress: (done, total) => progress.push(done / total) })).toBytes(),
    expected,
  );
  assert(progress.length > 1 && progress.at(-1) === 1);
});

test("a worker's bake can fail, or be cancelled", async () => {
  await assert.rejects(bakeInWorker(yard(), { radius: -1 }), /radius/);
  const controller = new AbortController();
  await assert.rejects(bakeInWorker(yard(), { signal: controller.signal, onProgress: () => controller.abort() }), {
    name: "AbortError",
  });
});

test("queries answer for each size", () => {
  const mesh = NavMesh.fromBytes(bake(yard()).toBytes().buffer);
  const path = mesh.findPath(west, [18, 2]);
  assert.deepEqual([path.outcome, path.reason], ["complete", null]);
  near(path.length, 2 * Math.hypot(7.5, 14) + 2, 0.5);
  assert.deepEqual(Object.values(mesh.findPath(west, east, { radius: 2.5, reach: { sideways: 2 } })).slice(0, 2), [
    "partial",
    "too_narrow",
  ]);
  assert.equal(mesh.whyBetween(at(5, 1, 5), at(15, 1, 5), { radius: 2.5 }).cause, "too_narrow");
  assert.deepEqual(
    [mesh.bodies.length, mesh.whyAt(west), mesh.locate(at(50, 1, 2)), mesh.isReachable(west, east)],
    [2, null, null, true],
  );
  assert.equal(mesh.findPathToNearest(west, [east, at(2, 1, 19)]).goal, 1);
  near(mesh.slide(west, at(20, 0, 3)), at(9.1, 1, 5), 0.25);
  const ray = mesh.raycast(west, east);
  near([ray.end.x, ray.wallNormal.x, +ray.reached, mesh.nearestWall(at(8, 1, 8), 5).distance], [9.1, -1, 0, 1.1], 0.25);
  const random = seeded(1);
  assert.equal(mesh.groupOf(mesh.randomPoint({ group: mesh.groupOf(west), random })), mesh.groupOf(east));
  assert(Math.abs(mesh.randomPointNear(west, 1, { random }).x - 2) <= 1);
  near(readNavMesh("yard.json", mesh.toJSONText()).findPath(west, east).length, path.length, 1e-3);
  near(NavMesh.fromTriangles(mesh.toTriangles()).findPath(west, east).length, path.length, 1e-3);
});

test("obstacles, doors, areas and links change the way", () => {
  const mesh = bake(yard());
  const verdict = (options) => mesh.findPath(west, east, options).reason;
  const crate = mesh.addObstacle(gap);
  assert.notEqual(verdict(), null);
  mesh.moveVolume(crate, { base: [5, 1, 10], radius: 1, height: 2 });
  const door = mesh.addDoor(gap);
  assert.equal(verdict(), "filtered");
  mesh.setDoorOpen(door, true);
  mesh.removeVolume(mesh.paintArea(gap, 9));
  mesh.paintArea(
    {
      outline: [
        [8, 1, 15],
        [12, 1, 15],
        [12, 1, 21],
        [8, 1, 21],
      ],
      height: 2,
    },
    3,
  );
  mesh.setArea(3, { cost: 5, flags: 2 });
  assert.deepEqual(
    [verdict(), verdict({ filter: { forbid: [3] } }), verdict({ filter: { forbidFlags: 2 } }), mesh.areaOf([10, 18])],
    [null, "filtered", "filtered", 3],
  );
  const link = mesh.addLink({ kind: "teleporter", from: [3, 1, 2], to: [17, 1, 2] });
  assert.deepEqual(
    [mesh.findPath(west, east).links, mesh.links.get(link).kind],
    [[{ index: 1, id: link }], "teleporter"],
  );
  mesh.removeLink(link);
  assert.deepEqual(mesh.findPath(west, east).links, []);
});

test("a cost layer adds to the ground's own cost, and leaves its area", () => {
  const mesh = bake(yard());
  const everywhere = { base: [10, 0, 10], radius: 50, height: 3 };
  mesh.paintArea(everywhere, 3);
  mesh.setArea(3, { cost: 5 });
  mesh.setArea(4, { cost: 2 });
  const layer = mesh.addCostLayer(everywhere, 4);
  const path = mesh.findPath(west, east);
  near(path.cost / path.length, 7, 1e-3);
  const { role, area } = NavMesh.fromBytes(mesh.toBytes()).volumes.get(layer);
  assert.deepEqual([role, area, mesh.areaOf([10, 18])], ["costLayer", 4, 3]);
  mesh.moveVolume(layer, gap);
  assert.equal(mesh.findPath(west, east, { filter: { forbid: [4] } }).reason, "filtered");
});

test("tiles merge, stream and bake again into what a whole bake gives", () => {
  const level = [box("floor", [0.5, 0, 0.5], [45, 1, 9])];
  const [left, right] = [0, 1].map((x) => ({ first: [x, 0], last: [x, 0] }));
  const parts = [left, right].map((range) => bakeTiles(level, range));
  const whole = bake(level);
  assert.deepEqual(NavMesh.merge(parts).toBytes(), whole.toBytes());
  const mesh = NavMesh.streamed(parts[0]);
  assert.deepEqual([mesh.missingTiles(), mesh.findPath(west, [40, 1, 2]).reason], [[[1, 0]], "not_loaded"]);
  mesh.loadTiles(whole.tiles(right));
  assert.equal(mesh.findPath(west, [40, 1, 2]).outcome, "complete");
  level.push(box("stage", [5, 0, 3], [9, 2.5, 7]));
  whole.rebake(level, [
    [5, 0, 3],
    [9, 3, 7],
  ]);
  assert.deepEqual(whole.toBytes(), bake(level).toBytes());
  assert(whole.findLinks(level, { drop: 2, jump: 0 }).some(({ kind }) => kind === "drop"));
});

test("lengths on aurora are the published ones", withData, () => {
  const mesh = readNavMesh("aurora.mesh", readData("mesh2d/aurora-merged.mesh"));
  const rows = String(readData("mesh2d/aurora.euclid.tsv"))
    .trim()
    .split("\n")
    .filter((row) => /^\d/.test(row));
  assert(rows.length > 1000);
  for (const row of rows.filter((_, at) => at % 30 === 0)) {
    const [x, z, x2, z2, length] = row.split("\t").slice(-5).map(Number);
    near(mesh.findPath([x, z], [x2, z2]).length, length, 1e-3);
  }
});

test("markup is painted, found, erased, undone and saved", () => {
  const mesh = bake(yard());
  const brush = {
    name: "loot",
    tip: "sphere",
    radius: 1,
    on: "triangles",
    values: { loot: { kind: "gold", x: 1, y: 2, z: 3 }, spot: at(1, 2, 3) },
  };
  assert.deepEqual(brushFromBytes(brushToBytes(brush)), brush);
  const [close, far] = [at(12, 1, 2), at(2, 1, 14)].map((point) => mesh.markup.paint(brush, [point]));
  assert.deepEqual(mesh.markup.valuesAt(at(12, 1, 2)), brush.values);
  assert.deepEqual(
    [mesh.markup.nearest(west, "loot").mark.id, mesh.markup.within(west, "loot", 100).map(({ mark }) => mark.id)],
    [far, [far, close]],
  );
  assert(mesh.markup.projection(far).triangles.length >= 9);
  assert.deepEqual([mesh.markup.erase({ ...brush, radius: 2 }, [at(12, 1, 2)]), mesh.markup.marks.length], [1, 1]);
  assert(mesh.markup.undo() && mesh.markup.canRedo);
  assert.deepEqual(NavMesh.fromBytes(mesh.toBytes()).markup.marks, mesh.markup.marks);
  assert(mesh.markup.markCoverAndLedges(yard()) > 0 && mesh.markup.nearest(west, "cover"));
});

test("on a surface a climber crosses the wall, and a rule sends another round it", () => {
  const surface = Surface.fromBytes(Surface.build(yard()).toBytes());
  const over = surface.findPath(west, east);
  assert(over.outcome === "complete" && over.length < 22 && over.normals.length === over.points.length);
  surface.setRule("walker", (feature, { limit }) => feature.kind !== "triangle" || feature.slope <= limit);
  assert(surface.findPath(west, east, { filter: { rule: "walker" }, blackboard: { limit: 0.5 } }).length > 30);
  near(surface.slide(at(9, 1, 5), at(1.5, 0, 0)).point, at(9.5, 2, 5));
  near(surface.locate(at(9.4, 2, 5)).normal, at(-1, 0, 0));
  assert.throws(() => surface.findPath(west, east, { filter: { rule: "flier" } }), /no rule "flier"/);
});

test("a file's neighbours come from `resolve`, and errors name the file", withData, () => {
  const read = (options) => readLevel("town_model.gltf", readData("levels/godot/town_model.gltf"), options);
  assert(read({ resolve: (path) => readData(`levels/godot/${path}`) }).length > 0);
  assert.throws(read, /town_model.gltf: .*town_model0.bin/s);
});

test("a point with no height is painted and looked up on the floor", () => {
  const { markup } = bake([box("deck", [0, 4, 0], [10, 5, 10])]);
  markup.paint({ name: "wet", tip: "sphere", radius: 1 }, [[5, 5]]);
  assert.deepEqual([markup.valuesAt([5, 5]), markup.nearest([2, 2], "wet").point.y], [{ wet: true }, 5]);
});

test("a cost field gives the paths' costs, and follows its points and the mesh", () => {
  const mesh = bake(yard());
  const [field, nearby] = [mesh.costField([east]), mesh.costField([east], { outward: true, within: 3 })];
  const agrees = (goal) => {
    const [{ cost, points }, own] = [mesh.findPath(west, goal), field.pathAt(west)];
    assert.ok([field.costAt(west), own.cost].every((other) => Math.abs(other / cost - 1) < 0.01));
    const [way, leg] = [field.directionAt(west), { x: points[1].x - west.x, z: points[1].z - west.z }];
    assert.ok(way.x * leg.x + way.z * leg.z > 0.99 * Math.hypot(leg.x, leg.z));
    near(field.advance(west, 1000).point, points.at(-1), 1e-3);
    return cost;
  };
  const before = agrees(east);
  mesh.paintArea({ base: [10, 0, 10], size: [4, 3, 30] }, 1);
  mesh.setArea(1, { cost: 5 });
  assert.ok(agrees(east) > before + 10);
  field.setPoints([at(6, 1, 9)]);
  agrees(at(6, 1, 9));
  assert.deepEqual([nearby.costAt(west), Math.round(nearby.costAt(at(18, 1, 4)))], [null, 2]);
  assert.throws(() => mesh.costField([east], { within: -1 }), /within/);
  field.dispose();
  assert.throws(() => field.costAt(west), /disposed/);
});

test("a snapshot restores on a patched level, and tells who had to move", async () => {
  const { World } = await import("wayfolk");
  const floor = (width) => ({ positions: [0, 0, 0, 0, 0, 9, width, 0, 9, width, 0, 0], indices: [0, 1, 2, 0, 2, 3] });
  const before = new World(bake(floor(20)));
  for (const x of [2, 15]) before.spawn({ position: [x, 0, 4] });
  const after = new World(bake(floor(10)));
  const { displaced: moved } = after.restorePatched(before.snapshot());
  assert.equal(moved.length, 1);
  assert.equal(moved[0].agent, after.agents[1]);
  assert(moved[0].from.x === 15 && moved[0].to.x < 10);
});
