// Squads, claims and spatial queries.

import assert from "node:assert/strict";
import { test } from "node:test";
import { State, World, askForPlace, bake, claim, claimOf, compileTree, findPlace, judgePlaces, release } from "wayfolk";
import { draw } from "wayfolk/tools";
import { near, yard } from "./support/levels.js";

function play(world, seconds) {
  for (let step = 0; step < 30 * seconds; step++) world.step(1 / 30);
}

test("agents with one order march round the wall, and end abreast", () => {
  const world = new World(bake(yard()));
  const squad = [2, 3, 4].map((x) => world.spawn({ position: [x, 4], avoid: "crowd" }));
  for (const agent of squad) agent.goTo([15, 4], { formation: "line", spacing: 1.2, face: Math.PI });
  play(world, 2);
  assert(draw(world).some(({ kind }) => kind === "lane"));
  play(world, 40);
  const ends = squad.map(({ position }) => position).sort((a, b) => a.x - b.x);
  ends.forEach((end, at) => near(end, [13 + 2 * at, 1, 4], 0.15));
  assert.throws(() => squad[0].goTo([1, 1], { formation: "square" }), /formation/);
});

test("a slot is claimed by one, and the next in line gets it", () => {
  const navmesh = bake(yard());
  navmesh.markup.paint({ name: "anvil", tip: "sphere", radius: 0.5, values: { slots: 1 } }, [[5, 1, 10]]);
  const world = new World(navmesh);
  const [smith, apprentice] = [4, 6].map((x) => world.spawn({ position: [x, 14], avoid: "crowd" }));
  assert.equal(claim(smith, "anvil").state, "going");
  assert.equal(claim(apprentice, "anvil"), null);
  assert.equal(claim(apprentice, "anvil", { queue: true }).state, "queueing");
  play(world, 6);
  assert.equal(claimOf(smith).state, "using");
  assert(release(smith) && claimOf(smith) === null);
  play(world, 6);
  assert.equal(claimOf(apprentice).state, "using");
  near(apprentice.position, [5, 1, 10], 0.3);
});

test("a query finds cover at once, later, in a leaf and with a score of the game's", () => {
  const world = new World(bake(yard()));
  const [guard, thief] = [
    [4, 14],
    [8, 18],
  ].map((position) => world.spawn({ position }));
  const query = { among: "cover", range: 9, hiddenFrom: guard };
  const best = findPlace(thief, query);
  assert(best.point.x > 10.5 && best.point.z < 16.5, JSON.stringify(best));
  near(best.score, Math.max(...judgePlaces(thief, query).map(({ score }) => score ?? -Infinity)));
  assert(findPlace(thief, query, ({ z }) => (z < 13 ? 0 : null)).point.z < 13);
  const far = findPlace(thief, { range: 3, tests: [{ measure: "distance", target: guard, weight: 1 }] });
  assert(far.score > 7);

  let inLeaf;
  thief.setTree(
    compileTree("root { action [Think] }", { Think: () => ((inLeaf = findPlace(thief, query)), State.RUNNING) }),
  );
  world.step(1 / 30);
  assert.deepEqual(inLeaf, best);
  askForPlace(thief, query, "goal");
  play(world, 6);
  near(thief.position, best.point, 0.01);
  assert.throws(() => findPlace(thief, { among: "cover" }), /range/);
});

test("wouldCut tells a wall across the only gap from a crate beside it", () => {
  const [navmesh, places] = [
    bake(yard()),
    [
      [2, 2],
      [18, 2],
    ],
  ];
  assert(navmesh.wouldCut({ base: [10, 1, 18], size: [1, 2, 4] }, places));
  assert(!navmesh.wouldCut({ base: [10, 1, 16.5], size: [1, 2, 1] }, places));
  assert.equal(navmesh.volumes.size, 0);
});
