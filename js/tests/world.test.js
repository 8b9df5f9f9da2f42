// Worlds, their trees and their snapshots.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { NavMesh, State, World, bake, compileTree, createSchedule, readGrid, readLevel } from "wayfolk";
import { ROOT, at, near, scratchFolder, wayfolk, yard } from "./support/levels.js";

function steps(world, count, seconds = 0.1) {
  return Array.from({ length: count }, () => (world.step(seconds), world.events)).flat();
}

test("a crowd swaps sides, and all positions are in one array", () => {
  const world = new World(bake(yard()));
  const agents = [2, 4, 6, 14, 16, 18].map((x) => world.spawn({ position: [x, 2], speed: 3, avoid: "crowd" }));
  agents.forEach((agent) => agent.goTo([20 - agent.position.x, 2]));
  const { positions } = world;
  const arrived = steps(world, 300).filter(({ type }) => type === "arrived");
  assert.deepEqual(new Set(arrived.map(({ agent }) => agent)), new Set(agents));
  near(
    positions,
    [18, 16, 14, 6, 4, 2].flatMap((x) => [x, 1, 2]),
    1,
  );
  world.despawn(agents[1]);
  assert.deepEqual([world.size, world.positions[3], agents[1].exists, world.agents[1]], [5, NaN, false, agents[2]]);
  assert.throws(() => agents[1].idle(), /agent/);
  assert.throws(() => agents[0].follow(new World().spawn({ position: [0, 0] })), /another world/);
  near(world.time, 30);
});

test("a world notices changes to its map", () => {
  const mesh = bake(yard());
  const world = new World(mesh);
  const agent = world.spawn({ position: [2, 2], speed: 5 });
  agent.goTo([18, 2]);
  steps(world, 5);
  mesh.addObstacle({ base: [10, 1, 18], size: [1, 3, 5] });
  assert.deepEqual(
    steps(world, 200).map(({ type }) => type),
    ["failed"],
  );
  assert(agent.position.x < 10);
});

test("a tree's own functions can read and order agents, query and change the map, and wait for a promise", async () => {
  const mesh = bake(yard());
  const [world, log] = [new World(mesh), []];
  const door = mesh.addDoor({ base: [10, 1, 18], size: [1, 3, 5] });
  const thief = world.spawn({ position: [2, 8] });
  const guard = world.spawn({ position: [2, 2], blackboard: { target: thief, post: at(2, 1, 4) } });
  const tree = compileTree(
    "root { sequence exit(Done) { condition [CanSeeTarget] action [Alarm, $target] action [GoTo, $post] } }",
    {
      async Alarm(agent, seen) {
        log.push(agent === guard, seen === thief, seen.position.z, mesh.findPath(agent.position, [18, 2]).reason);
        agent.set("alarms", (agent.get("alarms") ?? 0) + 1);
        seen.flee(agent);
        mesh.setDoorOpen(door, true);
        return State.SUCCEEDED;
      },
      Done: (agent, { succeeded }) => void (log.push(succeeded), agent.setTree(null)),
    },
  );
  guard.setTree(tree, { traceCapacity: 9 });
  steps(world, 3);
  assert.deepEqual(
    [log, guard.blackboard.alarms, thief.behavior, mesh.isReachable([2, 2], [18, 2])],
    [[true, true, 8, "filtered"], 1, "flee", true],
  );
  assert.equal(guard.getTreeSnapshot().children[0].children[1].state, State.RUNNING);
  assert.equal(guard.getRecentTransitions()[0].name, "CanSeeTarget");
  assert(guard.visibilityPolygon().length > 3);
  await Promise.resolve();
  steps(world, 30);
  assert.deepEqual([log.at(-1), guard.position.z, guard.getTreeSnapshot()], [true, 4, null]);
  assert.throws(() => compileTree("root { action [Alram] }", { Alarm() {} }), /Alram.*Alarm/s);
});

test("after a restore every step is as it was, with the same agent objects", () => {
  const world = new World(bake(yard()), { seed: 4 });
  const agent = world.spawn({ position: [5, 5], avoid: "crowd" });
  agent.wander({ center: [5, 10], radius: 4 });
  steps(world, 10);
  const snapshot = world.snapshot(Uint8Array.of(1, 2, 3));
  const onward = () => (steps(world, 50), [world.stateHash, agent.position]);
  const first = onward();
  for (let round = 0; round < 3; round++) {
    world.despawn(world.agents[0]);
    world.spawn({ position: [1, 1] });
  }
  world.restore(snapshot);
  // A query for a new size is no change to the world.
  world.map.locate([5, 5], { radius: 1 });
  assert.deepEqual(
    [onward(), world.agents[0] === agent, World.attachmentOf(snapshot)],
    [first, true, Uint8Array.of(1, 2, 3)],
  );
  assert.throws(() => new World().restore(snapshot), /map/);
});

/** Runs a scenario natively, saving it on the way, and gives the file and the hashes at the end of each run. */
function resumes(folder, scenario, makeWorld, trees) {
  const hashAfter = (ticks, ...flags) => {
    writeFileSync(join(folder, "scenario.toml"), `seconds = ${ticks / 30}\ntick_rate = 30\n${scenario}`);
    return JSON.parse(wayfolk(folder, "run", "scenario.toml", "--json", ...flags)).hash;
  };
  const saved = hashAfter(100, "--save", "saved.way");
  const world = makeWorld();
  world.restore(readFileSync(join(folder, "saved.way")), trees);
  assert.equal(world.stateHash, saved);
  for (const [more, total] of [
    [1, 101],
    [199, 300],
    [900, 1200],
  ]) {
    for (let step = 0; step < more; step++) world.step(1 / 30);
    assert.equal(world.stateHash, hashAfter(total));
  }
}

const example = (path) => join(ROOT, "examples", path);
const castOf = (path) => {
  const text = readFileSync(example(path), "utf8");
  return text
    .slice(text.indexOf("[map]"), text.indexOf("[[change]]"))
    .replace(/(file|tree) = "/g, `$&${example(path.replace(/[^/]*$/, ""))}`);
};

test("guards and a thief that the command line saved resume with the same hashes", () => {
  const level = readLevel("gallery.obj", readFileSync(example("stealth/gallery.obj")));
  const trees = ["guard", "thief"].map((name) => compileTree(readFileSync(example(`stealth/${name}.mdsl`), "utf8")));
  const makeWorld = () => {
    const world = new World(bake(level));
    world.setScenery(level);
    return world;
  };
  resumes(scratchFolder(), castOf("stealth/stealth.toml"), makeWorld, trees);
});

test("so does a crowd on a baked file", () => {
  const folder = scratchFolder();
  wayfolk(folder, "bake", example("stealth/gallery.obj"), "-o", "map.way");
  const scenario =
    '[map]\nfile = "map.way"\n[[agent]]\nname = "guest"\ncount = 30\nat = [10, 0, 7]\nspread = 5\navoid = "crowd"\norder = { wander = [10, 0, 7], radius = 9 }';
  resumes(folder, scenario, () => new World(NavMesh.fromBytes(readFileSync(join(folder, "map.way")))));
});

test("so does a village on a Tiled map", () => {
  const resolve = (name) => readFileSync(example(`village/${name}`));
  resumes(
    scratchFolder(),
    castOf("village/village.toml"),
    () => new World(readGrid("village.tmx", resolve("village.tmx"), { resolve })),
  );
});

test("changes that wait keep their values, and are dropped for an agent that has gone", () => {
  const world = new World();
  const [first, second, victim, ...hunters] = Array.from({ length: 5 }, () => world.spawn({ position: [0, 0] }));
  const [scratch, seen] = [at(0, 0, 0), []];
  const tree = compileTree("root { action [Strike] }", {
    Strike() {
      first.position = Object.assign(scratch, { x: 5 });
      second.position = Object.assign(scratch, { x: 9 });
      seen.push(victim.exists);
      world.despawn(victim);
      victim.idle();
    },
  });
  hunters.forEach((hunter) => hunter.setTree(tree));
  world.step(0.1);
  assert.deepEqual([first.position.x, second.position.x, seen, world.size], [5, 9, [true, false], 4]);
});

test("a blackboard keeps what it is given, or refuses it", () => {
  const agent = new World().spawn({ position: [0, 0], blackboard: at(1, 2, 3) });
  agent.set("kin", { friends: [agent], home: at(1, 2, 3), é: "𝄞" });
  assert.deepEqual(agent.blackboard, { x: 1, y: 2, z: 3, kin: { friends: [agent], home: at(1, 2, 3), é: "𝄞" } });
  assert.throws(() => agent.set("kin", { foe: new World().spawn({ position: [0, 0] }) }), /another world/);
  for (const value of [new Map(), new Date(), () => 1, NaN])
    assert.throws(() => agent.set("odd", value), /`odd` must be/);
});

test("trees that look alike are restored by their names, and are refused without them", () => {
  const signed = (who, options) =>
    compileTree("root { action [Sign] }", { Sign: (agent) => agent.set("who", who) }, options);
  const restored = (trees) => {
    const [world, other] = [new World(), new World()];
    trees.forEach((tree) => world.spawn({ position: [0, 0] }).setTree(tree));
    other.restore(world.snapshot(), trees);
    other.step(0.1);
    return other.agents.map((agent) => agent.get("who"));
  };
  assert.deepEqual(restored(["a", "b"].map((name) => signed(name, { name }))), ["a", "b"]);
  assert.throws(() => restored([signed("a"), signed("b")]), /look alike/);
});

test("a world's agent keeps a schedule, and its events name its orders and can be written as JSON", () => {
  const world = new World(bake(yard()));
  const [baker, wolf] = [2, 4].map((x) => world.spawn({ position: [x, 2], speed: 5 }));
  const entries = { day: { type: "goTo", point: [2, 4] }, night: { type: "flee", target: wolf, distance: 6 } };
  const schedule = createSchedule({ agent: baker, entries, initialPhase: "day" });
  const { orderId } = baker;
  assert.deepEqual(JSON.parse(JSON.stringify(steps(world, 9))), [
    { type: "arrived", agent: { index: 0, generation: 0 }, order: orderId, fallback: false },
  ]);
  assert.equal(baker.orderId, null);
  schedule.applyPhase("night");
  assert.equal(baker.behavior, "flee");
  assert.throws(() => createSchedule({ agent: baker, entries: { dusk: { type: "goTo" } } }), /"dusk".*point/);
});

test("arrays on a blackboard serve as points", () => {
  const world = new World();
  const guard = world.spawn({
    position: [0, 0],
    blackboard: {
      beat: [
        [1, 0, 0],
        [1, 2],
      ],
      target: [5, 0, 0],
    },
  });
  guard.setTree(compileTree("root { action [Patrol, $beat] }"));
  assert.deepEqual(
    steps(world, 21).flatMap(({ type, index }) => (type === "reached" ? index : [])),
    [0, 1],
  );
  assert.deepEqual([guard.seesTarget, guard.get("target")], [true, [5, 0, 0]]);
});

test("with scenery, a guard is blinded by a closed door or a blocker, and still hears the thief", () => {
  const world = new World(bake(yard()));
  const door = world.map.addDoor({ base: [10, 1, 18], size: [1, 3, 5] });
  const thief = world.spawn({ position: [14, 18] });
  const guard = world.spawn({ position: [6, 18], heading: 1.5, blackboard: { target: thief } });
  const sees = () => (world.step(0.1), guard.seesTarget);
  world.setScenery(yard());
  thief.makeNoise(9);
  assert.deepEqual([sees(), guard.lastSensed.source, world.headings[guard.index]], [false, thief, 1.5]);
  world.map.setDoorOpen(door, true);
  assert(sees());
  const smoke = world.addSightBlocker({ center: [8, 18], radius: 1 });
  assert(!sees());
  world.removeSightBlocker(smoke);
  assert(sees());
  assert.throws(() => world.spawn({ position: [2, 2], fieldOfView: 90 }), /radians/);
});
