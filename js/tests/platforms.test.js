// Moving platforms, airspaces and fliers.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Quaternion, Vector3 } from "three";
import { Airspace, NavMesh, Platform, World, bake, setAirspace } from "wayfolk";
import { box, near } from "./support/levels.js";

const run = (world, seconds, each = () => {}) => {
  for (let step = 0; step < 30 * seconds; step++) (each(), world.step(1 / 30));
};
const deck = [box("deck", [-1.95, -0.2, -1.95], [1.95, 0, 1.95])];
const floors = [box("low", [-10, -1, -5], [0, 0, 5]), box("high", [4, 5, -5], [14, 6, 5])];

test("an agent calls a lift, rides it and gets off", () => {
  const [world, heights, calls] = [new World(bake(floors)), [6, 0], []];
  const lift = new Platform(world, bake(deck), { scenery: deck, stops: heights.map((y) => [2, y, 0]) });
  const agent = world.spawn({ position: [-5, 0, 0], speed: 3, avoid: "crowd" });
  agent.goTo([10, 6, 2]);
  let [boundFor, hasRidden] = [0, false];
  run(world, 14, () => {
    const { position, isClosed, isBusy, calls: wanted } = lift.status;
    if (position.y === heights[boundFor] && !isClosed && !isBusy && wanted.includes(1 - boundFor)) boundFor ^= 1;
    const left = heights[boundFor] - position.y;
    lift.close(left !== 0);
    lift.moveTo([2, Math.abs(left) < 0.1 ? heights[boundFor] : position.y + 0.1 * Math.sign(left), 0]);
    calls.push(...world.events.filter(({ type }) => type === "waiting").map(({ platform, stop }) => [platform, stop]));
    hasRidden ||= lift.carries(agent);
  });
  near(agent.position, [10, 6, 2]);
  assert.deepEqual([hasRidden, calls.join(" "), lift.status.stop], [true, "0,1 0,0", 0]);
});

test("a rider is carried by an engine's rotation, and its entry in `positions` follows", () => {
  const world = new World(bake(floors));
  const raft = new Platform(world, bake(deck), { pose: [30, 0, 0] });
  const [rider, rotation] = [world.spawn({ position: [31, 0, 0], avoid: "crowd" }), new Quaternion()];
  run(world, 2);
  const { positions } = world;
  raft.moveTo({ position: [40, 1, 0], rotation: rotation.setFromAxisAngle(new Vector3(0, 1, 0), Math.PI / 2) });
  world.step(1 / 30);
  near([...positions.subarray(3 * rider.index, 3 * rider.index + 3)], [40, 1, -1]);
  assert.throws(() => raft.moveTo({ position: [0, 0, 0], roll: 1 }), /30°/);
  raft.remove();
  assert(rider.position.x < 14);
  assert.throws(() => raft.status, /removed/);
});

test("an airspace gives flights, explains them, is stored beside a navmesh, and its world follows its obstacles", () => {
  const level = [box("floor", [0, -1, 0], [20, 0, 10]), box("wall", [9, 0, 0], [11, 4, 10])];
  const file = Airspace.build(level).toBytes(bake(level).toBytes());
  const [air, world, from, to] = [Airspace.fromBytes(file), new World(NavMesh.fromBytes(file)), [2, 1, 5], [18, 1, 5]];
  const { outcome, points } = air.findPath(from, to);
  assert(outcome === "complete" && points.some(({ y }) => y > 4.39));
  const pool = { inside: [Array(3).fill(0), [20, 3, 10]] };
  assert.equal(air.why(from, to, { filter: pool }).cause, "outside_limits");
  assert.equal(air.findPath(from, [6, 1, 5], { filter: { minAltitude: 3 } }).outcome, "complete");

  assert.throws(() => world.spawn({ position: from, flies: true }), /airspace/);
  setAirspace(world, air);
  const bird = world.spawn({ position: from, flies: true, speed: 6, avoid: "crowd" });
  bird.goTo(to);
  air.addObstacle({ base: [10, 4, 5], size: [2, 3, 12] });
  run(world, 6, () => assert(Math.abs(bird.position.x - 10) > 1 || bird.position.y > 7.39));
  near(bird.position, to);
  world.dispose();
  air.removeObstacle(0);
});
