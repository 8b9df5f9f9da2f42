// Agents, the clock, trees, and the same run on the command line.

import assert from "node:assert/strict";
import { test } from "node:test";
import { near } from "../support/levels.js";
import { YARD, useStudio } from "./user.js";

const asUser = useStudio();

async function withAgent(user, point) {
  await user.open(YARD);
  await user.press("Agents", "Add agent");
  await user.enter(point);
}

/** Each of the named agents is where the command line leaves it. */
async function assertSameRun(user, seconds, names) {
  const { agents } = await user.runScenario(seconds);
  await user.press("Agents", "Rewind to the start");
  await user.seek(seconds);
  for (const name of names) {
    await user.press(new RegExp(`^${name.replace(" #1", "")}`));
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
    await user.reads("Status", /Going to a point[^]*units left, straight/);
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
    await user.reads("On the map", /crowd 1\s+20 agents/);
    await user.press("Wander");
    await user.click([5, 1, 8]);
    await user.press("Place", "Door");
    await user.enter([10, 1, 16], [10, 1, 20]);

    await user.seek(2);
    await user.press(/^Open door/, "Agents", "Go to");
    await user.click([16, 1, 12]);
    await user.press(/^agent 1/);
    const patroller = await user.position();
    await user.press(/^agent 2/, "Flee");
    await user.click(patroller);
    await user.reads("Status", /Fleeing/);
    const agents = await assertSameRun(user, 20, ["agent 1", "agent 2", "crowd 1 #1"]);
    assert(agents.filter(({ position }) => position[0] > 10).length > 15);
    assert.deepEqual(
      agents.slice(0, 2).map(({ order }) => order),
      ["patrol", "idle"],
    );
  }));

test("the demo's guards and thief run as they do on the command line", () =>
  asUser((user) => assertSameRun(user, 30, ["gate guard", "bridge guard", "thief", "servants #1"])));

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
    await user.set("MDSL", "root {\n  sequence {\n    action [GoTu, $well]\n    wait [9000]\n  }\n}");
    await user.reads("Tree editor", /line 3, column 13: .*GoTo/);
    assert.equal(await user.page.locator(".faulty mark").textContent(), "GoTu");
    await user.set("MDSL", "root {\n  sequence {\n    action [GoTo, $well]\n    wait [9000]\n  }\n}");
    await user.press("Apply", "Edit");
    await user.seek(1);
    await user.reads("Live tree", /GoTo running\s+wait$/);
    await user.seek(4);
    await user.reads("Live tree", /GoTo succeeded\s+wait running/);
    await user.reads("Recent transitions", /GoTo running → succeeded/);
    near(await user.position(), [18, 1, 6], 0.1);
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
