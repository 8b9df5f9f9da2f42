// Opening files, baking, and looking at the result.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { NavMesh, bake, levelToOBJ, readGrid, readLevel, sketchBake } from "wayfolk";
import { ROOT, box, near, readData, withData, yard } from "../support/levels.js";
import { YARD, useStudio } from "./user.js";

const asUser = useStudio();
const example = (path) => readFileSync(join(ROOT, "examples", path));
const bytesOf = async (user) => new Uint8Array(await user.export(".way"));
const isBlue = ([red, , blue]) => blue > red + 30;

test("a dropped level is baked with the settings shown, and each stage, island and area is drawn", () =>
  asUser(async (user) => {
    await user.shows("demo");
    await user.open(YARD);
    assert.deepEqual(await bytesOf(user), bake(yard()).toBytes());
    assert(isBlue(await user.colorAt([8.5, 1, 18])) && !isBlue(await user.colorAt([0.1, 1, 18])));

    await user.press("Map");
    await user.set("Radius", "wide");
    await user.alerted(/Give a number from 0/);
    await user.set("Radius", 0.2);
    await user.choose("Object", "wall");
    await user.choose("Counts as", "area 3");
    await user.press("Bake");
    await user.reads("Legend", /for a radius of 0.2/);
    const options = { radius: 0.2, areas: { wall: 3 } };
    assert.deepEqual(await bytesOf(user), bake(yard(), options).toBytes());
    await user.press("Paths");
    near(Number(await user.field("Body radius").inputValue()), 0.2);

    for (const [at, name] of ["Voxels", "Footing", "Regions", "Outlines", "Floor"].entries()) {
      const { labels } = sketchBake(yard(), name.toLowerCase(), options);
      const count = name === "Regions" ? new Set(labels).size : labels.length;
      await user.choose("Show", `${at + 1}. ${name}`);
      await user.reads("Legend", new RegExp(`: ${count} (block|region|segment|triangle)s`));
    }
    for (const [view, legend] of Object.entries({ Islands: /^2 islands/, Areas: /^2 areas[^]*area 3, cost 1/ })) {
      await user.choose("Show", view);
      await user.reads("Legend", legend);
      assert(isBlue(await user.colorAt([15, 1, 8])) && !isBlue(await user.colorAt([10, 2.5, 8])));
    }
  }));

test("a long bake shows its progress, and cancelling it keeps the open map", () =>
  asUser(async (user) => {
    await user.open(YARD);
    await user.set("Cell size", 0.004);
    await user.press("Bake");
    await user.page.waitForFunction(() => document.querySelector("progress")?.position > 0);
    await Promise.all([user.page.workers().at(-1).waitForEvent("close"), user.press("Cancel")]);
    await user.settled();
    assert.deepEqual(await bytesOf(user), bake(yard()).toBytes());
  }));

test("a navmesh, a .way file, a tile map and a surface open, and give paths", () =>
  asUser(async (user) => {
    const navmesh = bake(yard());
    const ends = [
      [2, 1, 2],
      [18, 1, 2],
    ];
    await user.press("Paths");
    for (const files of [
      { "yard.nav.json": navmesh.toJSONText() },
      { "yard.way": navmesh.toBytes() },
      { "yard.nav.obj": levelToOBJ(navmesh.toTriangles()) },
    ]) {
      await user.open(files);
      await user.enter(...ends);
      near(await user.pathLength(), navmesh.findPath(...ends).length, 0.01);
    }

    const village = { "village.tmx": example("village/village.tmx"), "tiles.tsx": example("village/tiles.tsx") };
    await user.drop({ "village.tmx": village["village.tmx"] });
    await user.alerted(/village.tmx needs the file "tiles.tsx"/);
    await user.drop({ "tiles.tsx": village["tiles.tsx"] });
    const grid = readGrid("village.tmx", village["village.tmx"], { resolve: (name) => village[name] });
    await user.reads("Legend", new RegExp(`${grid.cols} × ${grid.rows} cells`));
    await user.press("Paths");
    await user.enter([5.5, 0, 8.5], [34, 0, 25]);
    assert((await user.pathLength()) > Math.hypot(28.5, 16.5));
    assert.deepEqual(await bytesOf(user), grid.toBytes());

    await user.press("Map");
    await user.set("Wall property", "absent");
    await user.press("Load");
    await user.alerted(/absent/);

    await user.open({ "cube.obj": levelToOBJ([box("cube", [0, 0, 0], [4, 4, 4])]) });
    await user.press("Map");
    await user.choose("Use as", "Walls and ceilings");
    await user.press("Load");
    await user.reads("Legend", /^12 triangles/);
    await user.press("Paths");
    await user.enter([2, 4, 2], [2, 0, 2]);
    near(await user.pathLength(), 8, 0.01);
  }));

test("each export holds the edited map", () =>
  asUser(async (user) => {
    await user.open(YARD);
    await user.press("Place", "Cylinder");
    await user.enter([5, 1, 5]);
    const expected = bake(yard());
    expected.addObstacle({ base: [5, 1, 5], radius: 0.6, height: 2 });
    assert.equal(NavMesh.fromBytes(await bytesOf(user)).volumes.size, 1);
    assert.equal(String(await user.export("JSON")), expected.toJSONText());
    for (const format of ["OBJ", "GLB"]) {
      const ground = NavMesh.fromTriangles(readLevel(`ground.${format}`, await user.export(format)));
      near(ground.groups()[0].area, expected.groups()[0].area, 0.05);
    }
  }));

test("the page answers while a large level bakes", withData, () =>
  asUser(async (user) => {
    await user.open({ "zdm2.glb": readData("levels/sauerbraten/zdm2.glb") });
    await user.set("Cell size", 0.01);
    await user.press("Bake");
    await user.page.waitForFunction(() => document.querySelector("progress")?.position > 0);
    await user.press("Paths", "Why not here?");
    await user.page.getByRole("application").click();
    await user.reads("Why", /\d/);
    await user.press("Cancel");
  }),
);
