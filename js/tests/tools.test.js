// `wayfolk/tools`: scenarios, explanations, drawings and recordings.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { World, bake } from "wayfolk";
import { Scenario, checkTree, draw, nameAgent, nameThings, record, why } from "wayfolk/tools";
import { ROOT, near, wayfolk, yard } from "./support/levels.js";

const filesOf = (folder) => new Map(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]));

for (const name of ["stealth", "chase", "village", "spiders", "harbour"])
  test(`the ${name} example reaches the hash of the program, also after a rewind`, () => {
    const folder = join(ROOT, "examples", name);
    const { hash, ticks } = JSON.parse(wayfolk(folder, "run", `${name}.toml`, "--json"));
    const scenario = new Scenario(`${name}.toml`, filesOf(folder), { rewinds: true });
    for (const tick of [ticks / 2, 7, ticks]) scenario.seek(Math.floor(tick));
    assert.equal(scenario.world.stateHash, hash);
  });

test("a mistake in a scenario or a tree is given with its place", () => {
  const files = new Map([
    ["a.toml", "seconds = 1\nmap.file = 'room.txt'\nagent = [{ at = [1, 0], sped = 2 }]"],
    ["room.txt", "...."],
  ]);
  assert.throws(() => new Scenario("a.toml", files), /a.toml.*line 3[^]*speed/);
  const { faults } = checkTree("a.toml", new Map([["a.toml", ""]]), "root {\n  action [Attack]\n}");
  assert.deepEqual(
    faults.map(({ line, column, unknown }) => [line, column, unknown]),
    [[2, 11, "Attack"]],
  );
});

test("a game's stuck agent is explained, drawn and recorded by the names that the game gives", () => {
  const navmesh = bake(yard());
  const gate = navmesh.addDoor({ base: [10, 1, 18], size: [0.3, 2, 5] });
  const world = new World(navmesh);
  const recording = record(world);
  const edda = world.spawn({ position: [7, 1, 18] });
  nameAgent(edda, "Edda");
  nameThings(world, { volumes: { [gate]: "gate" } });
  edda.goTo([16, 1, 18]);
  for (let step = 0; step < 150; step++) world.step(1 / 30);

  const { sentence, isStuck, goal } = why(edda);
  assert(isStuck && /^Edda .*the door "gate" is closed/.test(sentence), sentence);
  near(goal, [16, 1, 18], 0.01);
  const named = draw(world)
    .filter(({ name }) => name)
    .map(({ kind, name }) => `${kind} ${name}`);
  assert(named.includes("closed_door gate") && named.includes("body Edda"), String(named));

  const page = recording.toHTML();
  assert(page.includes(JSON.stringify(sentence)));
  recording.stop();
  world.step(1);
  assert.equal(recording.toHTML(), page);
});
