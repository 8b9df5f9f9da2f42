// Files that RecastDemo and recast-navigation saved, against Detour's own answers on them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { NavMeshQuery, exportNavMesh, importNavMesh, init, setRandomSeed } from "recast-navigation";
import { generateSoloNavMesh, generateTiledNavMesh } from "recast-navigation/generators";
import { readLevel, readNavMesh } from "wayfolk";
import { ROOT, readData, withData } from "./support/levels.js";

await init();

const fixture = (name) => readFileSync(join(ROOT, "crates/wayfolk-import/tests/fixtures/detour", name));

/** As seen from above, but a link counts with its rise. */
function lengthOf(points, links) {
  const isLink = (from, to) =>
    [from, to].every(({ x, z }) => links.some((end) => Math.hypot(x - end.x, z - end.z) < 1e-3));
  const step = (from, to) => Math.hypot(to.x - from.x, isLink(from, to) ? to.y - from.y : 0, to.z - from.z);
  return points.slice(1).reduce((sum, point, at) => sum + step(points[at], point), 0);
}

function assertAgrees(t, bytes) {
  const query = new NavMeshQuery(importNavMesh(new Uint8Array(bytes)).navMesh, { maxNodes: 65535 });
  const mesh = readNavMesh("level.navmesh", bytes, { onWarning() {} });
  const links = [...mesh.links.values()].flatMap(({ from, to }) => [from, to]);
  const seen = { reached: 0, shorter: 0, highest: 0 };
  setRandomSeed(1);
  for (let trip = 0; trip < 1000; trip++) {
    const [start, goal] = [query.findRandomPoint(), query.findRandomPoint()];
    const [from, to] = [start.randomPoint, goal.randomPoint];
    const label = JSON.stringify([from, to]);
    seen.highest = Math.max(seen.highest, Math.abs(mesh.locate(from).y - from.y));
    assert(seen.highest < 0.02, `${label} is ${seen.highest} off in height`);

    const { polys } = query.findPath(start.randomPolyRef, goal.randomPolyRef, from, to, { maxPathPolys: 4096 });
    const [isReached, path] = [polys.get(polys.size - 1) === goal.randomPolyRef, mesh.findPath(from, to)];
    assert.equal(path.outcome === "complete", isReached, label);
    if (!isReached) continue;
    const found = query.findStraightPath(from, to, polys, { maxStraightPathPoints: 1024 });
    const corners = Array.from({ length: found.straightPathCount }, (_, nth) => ({
      x: found.straightPath.get(3 * nth),
      y: found.straightPath.get(3 * nth + 1),
      z: found.straightPath.get(3 * nth + 2),
    }));
    const [ours, theirs] = [path.points, corners].map((points) => lengthOf(points, links));
    assert(ours <= theirs + 0.01, `${label}: ${ours}, and Detour's ${theirs}`);
    seen.reached++;
    seen.shorter += Number(ours < theirs - 0.01);
  }
  assert(seen.reached > 200);
  t.diagnostic(JSON.stringify(seen));
}

function savedByRecastNavigation(name, contents, generate) {
  const objects = readLevel(name, contents);
  const corners = objects.flatMap(({ positions, indices }) =>
    [...indices].flatMap((index) => [...positions.slice(3 * index, 3 * index + 3)]),
  );
  const indices = Array.from({ length: corners.length / 3 }, (_, index) => index);
  const settings = { cs: 0.3, ch: 0.2, walkableRadius: 2, walkableHeight: 10, walkableClimb: 4 };
  const tiling = generate === generateTiledNavMesh && { tileSize: 32 };
  return exportNavMesh(generate(corners, indices, { ...settings, ...tiling }).navMesh);
}

for (const name of ["solo_navmesh.bin", "all_tiles_navmesh.bin"]) {
  test(`RecastDemo's ${name} agrees with Detour`, (t) => assertAgrees(t, fixture(name)));
}

for (const [kind, generate] of Object.entries({ solo: generateSoloNavMesh, tiled: generateTiledNavMesh })) {
  test(`recast-navigation's ${kind} mesh of the moor agrees with Detour`, (t) =>
    assertAgrees(t, savedByRecastNavigation("moor.obj", fixture("moor.obj"), generate)));
  for (const name of ["dungeon.obj", "nav_test.obj", "undulating.obj"]) {
    test(`so does its ${kind} mesh of ${name}`, withData, (t) =>
      assertAgrees(t, savedByRecastNavigation(name, readData(`levels/recast/${name}`), generate)),
    );
  }
}
