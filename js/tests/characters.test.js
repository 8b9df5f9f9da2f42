// How a world's agents turn, watch each other, open doors and queue.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { State, World, bake, compileTree } from "wayfolk";
import { near } from "./support/levels.js";

function steps(world, seconds) {
  return Array.from({ length: 20 * seconds }, () => (world.step(0.05), world.events)).flat();
}

/** Floors 10 deep, each between two x. */
function floors(...spans) {
  return bake({
    positions: spans.flatMap(([from, to]) => [from, 0, 0, from, 0, 10, to, 0, 10, to, 0, 0]),
    indices: spans.flatMap((_, at) => [0, 1, 2, 0, 2, 3].map((corner) => 4 * at + corner)),
  });
}

test("an agent turns at its rate, and faces an agent, a point or a heading", () => {
  const world = new World();
  const post = world.spawn({ position: [9, 0] });
  const agent = world.spawn({ position: [0, 0], avoid: "crowd", turnRate: 1, face: post });
  // A turn gathers speed at first.
  steps(world, 0.3);
  const before = agent.heading;
  steps(world, 1);
  near([agent.heading - before, agent.motion.turnRate], [1, 1], 0.01);
  steps(world, 2);
  near(agent.heading, Math.PI / 2, 0.01);
  agent.face([-9, 9]);
  steps(world, 4);
  near(agent.heading, -Math.PI / 4, 0.01);
  agent.face(null);
  agent.goTo([0, 3], { face: 1 });
  steps(world, 8);
  near(agent.heading, 1, 0.01);
  const stranger = new World().spawn({ position: [0, 0] });
  assert.throws(() => agent.face(stranger), /another world/);
  assert.throws(() => agent.idle({ face: stranger }), /another world/);
  assert.throws(() => agent.face(NaN), /`face`/);
});

test("motion tells a strafe from a walk, and a vehicle cannot strafe", () => {
  const world = new World();
  const walker = world.spawn({ position: [0, 0], speed: 2, face: 0 });
  const tank = world.spawn({ position: [0, 30], speed: 2, turnRadius: 3 });
  assert.equal(walker.motion.distanceLeft, null);
  walker.goTo([10, 0]);
  tank.goTo([20, 30]);
  steps(world, 1);
  const { speed, forward, sideways, distanceLeft, nextTurn } = walker.motion;
  near([speed, forward, sideways, distanceLeft], [2, 0, 2, 8], 0.01);
  assert.equal(nextTurn, null);
  assert(tank.motion.speed > 0.5 && Math.abs(tank.motion.sideways) < 0.1);
});

test("a watcher is told whom it sees, loses and hears", () => {
  const world = new World();
  const guard = world.spawn({ position: [0, 2], team: 0, watches: [1], sightRange: 4, senseInterval: 0.1 });
  const thief = world.spawn({ position: [-9, 0], team: 1, speed: 6 });
  thief.goTo([9, 0]);
  thief.makeNoise(20);
  const told = steps(world, 4).filter(({ agent }) => agent === guard);
  assert.deepEqual(
    told.map(({ type, target, by }) => [type, (target ?? by) === thief]),
    ["heard", "seen", "lost_sight"].map((type) => [type, true]),
  );
  assert.throws(() => world.spawn({ position: [0, 0], watches: [64] }), /0 to 63/);
});

test("a tree is ticked at its agent's interval", () => {
  const world = new World();
  let ticks = 0;
  const tree = compileTree("root { action [Count] }", { Count: () => (ticks++, State.RUNNING) });
  world.spawn({ position: [0, 0], thinkInterval: 0.5 }).setTree(tree);
  steps(world, 5);
  near(ticks, 10, 1);
});

test("agents are found in a circle, in a box and by nearness", () => {
  const world = new World();
  const agents = [0, 1, 2, 3].map((x) => world.spawn({ position: [x, 0], team: x % 2 }));
  const indices = (found) => found.map((agent) => agent.index);
  assert.deepEqual(indices(world.agentsInCircle([2.2, 0], 1.5)), [2, 3, 1]);
  assert.deepEqual(indices(world.agentsInBox([0.5, -1], [2.5, 1])), [1, 2]);
  assert.equal(world.nearestAgent([0, 0]), agents[0]);
  assert.equal(world.nearestAgent([0, 0], { team: 0, except: agents[0] }), agents[2]);
  assert.equal(world.nearestAgent([0, 0], { team: 5 }), null);
  assert.equal(agents[3].team, 1);
});

test("a door opens for those with its key, once the game says so", () => {
  const mesh = floors([0, 20]);
  const door = mesh.addDoor({ base: [10, 0, 5], size: [0.3, 3, 12] });
  mesh.setDoorOpensFor(door, ["staff"]);
  assert.deepEqual(mesh.volumes.get(door).opensFor, ["staff"]);
  assert.throws(() => mesh.setDoorOpensFor(door, "staff"), /`opensFor` must be "all", an array/);
  const world = new World(mesh);
  const cook = world.spawn({ position: [5, 2], speed: 4, filter: { keys: ["staff"] }, hostOpensDoors: true });
  const guest = world.spawn({ position: [5, 8], speed: 4 });
  cook.goTo([15, 2]);
  guest.goTo([15, 8]);
  const doorEvents = (seconds) => steps(world, seconds).flatMap((event) => (event.door === door ? event.type : []));
  assert.deepEqual([doorEvents(3), cook.position.x < 10, world.openedDoors], [["opening_door"], true, []]);
  world.finishOpening(door);
  assert.deepEqual(world.openedDoors, [door]);
  assert.deepEqual([doorEvents(5), cook.position.x > 14, guest.position.x < 10], [["closed_door"], true, true]);
});

test("an obstacle displaces the agent under it", () => {
  const world = new World(floors([0, 20]));
  world.spawn({ position: [5, 5] });
  world.map.addObstacle({ base: [5.2, 0, 5], radius: 1, height: 2 });
  assert(steps(world, 1).some(({ type }) => type === "displaced"));
});

test("a link holds no more than its capacity", () => {
  const world = new World(floors([0, 10], [14, 24]));
  const link = world.map.addLink({ kind: "jump", from: [9, 0, 5], to: [15, 0, 5], capacity: 1 });
  assert.equal(world.map.links.get(link).capacity, 1);
  for (const z of [3, 5, 7]) world.spawn({ position: [6, z], speed: 4, avoid: "crowd" }).goTo([20, z]);
  let landings = 0;
  for (let step = 0; step < 300; step++) {
    world.step(0.05);
    landings += world.events.filter((event) => event.type === "left_link" && event.link === link).length;
    assert(world.agents.filter((agent) => agent.link).length <= 1);
  }
  assert.equal(landings, 3);
});

test("a patched restore starts a changed tree afresh, and says whose", () => {
  const world = new World();
  const agent = world.spawn({ position: [0, 0] });
  agent.setTree(compileTree("root { wait [9000] }"));
  steps(world, 1);
  const saved = world.snapshot();
  agent.setTree(compileTree("root { sequence { wait [10] wait [9000] } }"));
  const { displaced, restarted } = world.restorePatched(saved);
  assert(displaced.length === 0 && restarted.length === 1 && restarted[0] === agent);
});

test("a world lets go of a tree's functions with its last agent, and no sooner", async () => {
  const world = new World();
  const agents = [0, 1].map((x) => world.spawn({ position: [x, 0] }));
  const weak = (() => {
    const Ask = () => true;
    const tree = compileTree("root { condition [Ask] }", { Ask });
    agents.forEach((agent) => agent.setTree(tree));
    return new WeakRef(Ask);
  })();
  const isKept = async () => (world.step(0.1), await setImmediate(), globalThis.gc(), weak.deref() !== undefined);
  agents[0].setTree(null);
  assert(await isKept());
  world.despawn(agents[1]);
  assert(!(await isKept()));
});
