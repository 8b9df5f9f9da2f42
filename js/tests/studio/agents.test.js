// Agents, the clock, trees, and the same run on the command line.

import assert from "node:assert/strict";
import { test } from "node:test";
import { World, bake } from "wayfolk";
import { nameAgent, record } from "wayfolk/tools";
import { near, yard } from "../support/levels.js";
import { YARD, useStudio } from "./user.js";

const asUser = useStudio();

async function withAgent(user, point) {
  await user.open(YARD);
  await user.press("Agents", "Add agent");
  await user.enter(point);
}

/** The state hash is that of the command line, and each of the named agents is where that leaves it. */
async function assertSameRun(user, seconds, names) {
  const { agents, hash } = await user.runScenario(seconds);
  await user.press("Rewind to the start");
  await user.seek(seconds);
  await user.reads("State hash", new RegExp(`: ${hash}$`));
  await user.press("Agents");
  for (const name of names) {
    await user.press(new RegExp(`^${name.replace(/(?<=[A-Z]|servant) 1$/, "")}`));
    near(await user.position(), agents.find((agent) => agent.name === name).position, 0.0051);
  }
  return agents;
}

test("an agent takes an order, and the clock plays, pauses, steps and rewinds", () =>
  asUser(async (user) => {
    await withAgent(user, [12, 1, 10]);
    await user.press("Go to");
    await user.enter([18, 1, 10]);
    await user.press("Play");
    await user.reads("Events", /arrived/);
    await user.press("Pause");
    near(await user.position(), [18, 1, 10], 0.1);

    await user.seek(2);
    const halfway = await user.position();
    near(halfway, [15, 1, 10], 0.4);
    await user.reads("What it does", /on its way to \(18, 1, 10\)/);
    await user.reads("Status", /Goal\s+18, 1, 10[^]*units left, straight/);
    assert.notDeepEqual(await user.colorAt([17, 1, 10]), await user.colorAt([17, 1, 12]), "its path is not drawn");
    await user.press("Step");
    await user.reads(user.page.getByRole("timer"), /^2.03/);
    near(await user.position(), [halfway[0] + 1.5 / 30, 1, 10], 0.011);
    await user.press("Step back");
    await user.reads(user.page.getByRole("timer"), /^2.00/);
    assert.deepEqual(await user.position(), halfway);
    await user.press("Rewind to the start");
    await user.reads("Status", /At\s+12, 1, 10/);
  }));

test("a crowd, every order, and a door that opens later run as they do on the command line", () =>
  asUser(async (user) => {
    await withAgent(user, [16, 1, 4]);
    await user.press("Patrol");
    await user.click([18, 1, 8], [13, 1, 10]);
    await user.press("Add agent");
    await user.click([18, 1, 15]);
    await user.press("Follow");
    await user.click([16, 1.9, 4]);
    await user.press("Add crowd");
    await user.set("How many", 20);
    await user.click([5, 1, 12]);
    await user.reads("On the map", /crowd A\s+20 agents/);
    await user.press("Wander");
    await user.click([5, 1, 8]);
    await user.press("Place", "Door");
    await user.enter([10, 1, 16], [10, 1, 20]);

    await user.seek(2);
    await user.press(/^Open door/, "Agents", /^crowd A/, "Go to");
    await user.click([16, 1, 12]);
    await user.press(/^agent 1/);
    const patroller = await user.position();
    await user.press(/^agent 2/, "Flee");
    await user.click(patroller);
    await user.press("Step", "Step");
    await user.reads("What it does", /flee|has done/);
    const agents = await assertSameRun(user, 20, ["agent 1", "agent 2", "crowd A 1"]);
    assert(agents.filter(({ position }) => position[0] > 10).length > 15);
    assert.deepEqual(
      agents.slice(0, 2).map(({ order }) => order),
      ["patrol", "idle"],
    );
  }));

test("the demo's guards and thief run as they do on the command line", () =>
  asUser((user) => assertSameRun(user, 30, ["gate guard", "bridge guard", "thief", "servant 1"])));

test("a click on an agent shows its cone, blackboard and live tree, and its MDSL is edited in place", () =>
  asUser(async (user) => {
    await withAgent(user, [15, 1, 6]);
    await user.set("Sight range", 5);
    await user.set("Field of view, °", 60);
    await user.set("Blackboard at the start", "well = [18, 1, 6]");
    await user.press("Deselect", "Select");
    const [ahead, beside] = [
      [15, 1, 9],
      [18, 1, 8],
    ];
    const unlit = [await user.colorAt(ahead), await user.colorAt(beside)];
    await user.click([15, 1.9, 6]);
    await user.reads("Blackboard", /well\s+\(18, 1, 6\)/);
    assert((await user.colorAt(ahead))[0] > unlit[0][0] + 15);
    assert.deepEqual(await user.colorAt(beside), unlit[1]);

    await user.press("New tree");
    await user.set("MDSL", "root {\n  sequence {\n    action [GoTo, $well]\n    wait [9000]\n  }\n}");
    await user.press("Apply", "Agents");
    await user.seek(1);
    await user.reads("Live tree", /GoTo \$well running\s+wait 9000$/);
    await user.seek(4);
    await user.reads("Live tree", /GoTo \$well succeeded\s+wait 9000 running/);
    await user.reads("Recent transitions", /GoTo \$well succeeded/);
    near(await user.position(), [18, 1, 6], 0.1);
  }));

test("a stuck agent is explained in the inspector, and in a replay that the studio opens", () =>
  asUser(async (user) => {
    await withAgent(user, [7, 1, 18]);
    await user.press("Go to");
    await user.enter([16, 1, 18]);
    await user.press("Place", "Door");
    await user.enter([10, 1, 16], [10, 1, 20]);
    await user.set("Its name", "portcullis");
    await user.press("Export");
    await user.set("Seconds to run", 10);
    await user.press("Agents", /^agent 1/);
    await user.seek(10);
    const cause = /agent 1 .*the door "portcullis" is closed/;
    await user.reads("What it does", cause);

    await user.drop({ "run.html": await user.export("Replay") });
    const replay = user.page.frameLocator("iframe");
    await replay.getByRole("button", { name: /agent 1/, pressed: true }).waitFor();
    await replay.getByText(cause).first().waitFor();
    await user.press("Back to the project", "Agents");
  }));

test("a game's own recording opens, and the code of its page does not run", () =>
  asUser(async (user) => {
    const world = new World(bake(yard()));
    const recording = record(world, { title: "<b>playtest</b>" });
    const agent = world.spawn({ position: [4, 1, 4] });
    nameAgent(agent, "<img src=x>");
    agent.goTo([16, 1, 4]);
    for (let step = 0; step < 60; step++) world.step(1 / 30);
    await user.drop({ "game.html": `${recording.toHTML()}<script>console.error("it ran")</script>` });
    const replay = user.page.frameLocator("iframe");
    await replay.getByText("<b>playtest</b>").waitFor();
    await replay.getByRole("button", { name: "<img src=x>" }).waitFor();
    assert.equal(await replay.locator("img").count(), 0);
  }));

test("the inspector shows the same by any way through time, and a door that is swung twice changes nothing", () =>
  asUser(async (user) => {
    const mind = async (...stops) => {
      for (const seconds of stops) await user.seek(seconds);
      return user.part("Selected agent").innerText();
    };
    await user.press("Agents", /^thief/);
    const direct = await mind(20);
    assert.match(direct, /Branch[^]*Events[^]*Recent transitions/i);
    assert.equal(await mind(45, 20), direct);
    assert.equal(await mind(0, 31, 3, 20), direct);

    const before = await user.files();
    await user.press("Place");
    const swing = user.button(/^(Open|Close) /).first();
    await swing.click();
    assert.notDeepEqual(await user.files(), before);
    await user.press("Place");
    await swing.click();
    assert.deepEqual(await user.files(), before);
    await user.press("Agents", /^thief/);
    assert.equal(await mind(20), direct);
  }));

test("orders are moved and deleted on the timeline, and correcting an early one keeps the later", () =>
  asUser(async (user) => {
    const orders = async () => {
      const { agent, change = [] } = await user.scenario();
      return [[0, agent[0].order?.go_to[0]], ...change.map(({ time, order }) => [time, order.go_to[0]])];
    };
    await withAgent(user, [12, 1, 10]);
    for (const [seconds, x] of [
      [0, 13],
      [30, 14],
      [60, 15],
      [30, 17],
    ]) {
      await user.seek(seconds);
      await user.press("Go to");
      await user.enter([x, 1, 10]);
    }
    assert.deepEqual(await orders(), [
      [0, 13],
      [30, 17],
      [60, 15],
    ]);

    const markers = user.part("Orders and changes").getByRole("button");
    const { x, y, width } = await user.part("Orders and changes").boundingBox();
    await markers.nth(2).hover();
    await user.page.mouse.down();
    await user.page.mouse.move(x + 0.75 * width, y, { steps: 3 });
    await user.page.mouse.up();
    await markers.nth(1).press("ArrowRight");
    const [, nudged, dragged] = await orders();
    assert.deepEqual(nudged, [31, 17]);
    near(dragged[0], 90, 1);
    await markers.nth(1).press("Delete");
    assert.deepEqual(await orders(), [[0, 13], dragged]);
  }));

test("a crowd is ordered to march in a box, and runs as it does on the command line", () =>
  asUser(async (user) => {
    await user.open(YARD);
    await user.press("Agents", "Add crowd");
    await user.set("How many", 9);
    await user.set("Spread", 2);
    await user.enter([5, 1, 4]);
    await user.press("Go to");
    await user.choose("Formation", "Box");
    await user.enter([15, 1, 5]);
    await user.seek(5);
    await user.reads("What it does", /marches to \(15, 1, 5\) in formation/);
    const agents = await assertSameRun(user, 60, ["crowd A 1"]);
    near(agents.reduce((sum, { position }) => sum + position[0], 0) / 9, 15, 0.1);
  }));

test("markup that is painted here is found by an agent in `wayfolk run`", () =>
  asUser(async (user) => {
    await withAgent(user, [13, 1, 2]);
    await user.set("Seeks marks", "ambush");
    await user.press("Go to");
    await user.click([13, 1, 18]);
    const [unmarked] = (await user.runScenario(15)).agents;
    near(unmarked.position, [13, 1, 18], 0.2);

    await user.press("Paint");
    await user.click([15, 1, 10]);
    const [marked] = (await user.runScenario(15)).agents;
    assert.equal(marked.events.discovered, 1);
    near(marked.position, [15, 1, 10], 1.1);
  }));
