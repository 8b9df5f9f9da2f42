// What the studio must not lose, and text that must stay text.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { NavMesh, bake, levelToOBJ } from "wayfolk";
import { box, yard } from "../support/levels.js";
import { YARD, useStudio } from "./user.js";

const asUser = useStudio();

test("a bad file shows its cause and keeps the work, which also survives a reload", () =>
  asUser(async (user) => {
    await user.open(YARD);
    await user.press("Place", "Cylinder");
    await user.enter([5, 1, 5]);
    await user.press("Paint");
    await user.enter([15, 1, 15]);
    await user.press("Agents", "Add agent");
    await user.enter([15, 1, 5]);
    await user.press("New tree");
    await user.set("MDSL", "root { unfinished");
    const way = await user.export(".way");

    const files = [
      ["yard.obj", "v 0 0 0\nf 1 2 3", /yard.obj.*line 2/],
      ["cut.way", bake(yard()).toBytes().subarray(0, 200), /^cut.way: .*truncated/],
      ["empty.glb", "", /^empty.glb: .*empty/],
      ["keep.fbx", "Kaydara", /^keep.fbx: FBX is not read/],
      ["cliff.obj", "v 0 0 0\nv 9 0 0\nv 0 9 1\nf 1 2 3", /^cliff.obj: .*(steep|Z-up)/],
    ];
    for (const [name, contents, cause] of files) {
      await user.drop({ [name]: contents });
      await user.alerted(cause);
      assert.deepEqual(await user.export(".way"), way);
    }

    await user.reload();
    assert.deepEqual(await user.export(".way"), way);
    await user.press("Demo");
    await user.shows("demo");
    await user.open(YARD);
    assert.deepEqual(await user.export(".way"), way);
    await user.press("Agents", /^agent 1/, "Edit");
    assert.match(await user.field("MDSL").innerText(), /^root { unfinished/);
  }));

test("work follows a new scale and a brush's new name, and two files of one name share nothing", () =>
  asUser(async (user) => {
    const exported = async () => NavMesh.fromBytes(await user.export(".way"));
    await user.open(YARD);
    await user.press("Paint");
    await user.enter([15, 1, 15]);
    await user.set("Name", "trap");
    await user.press("Map");
    await user.set("Scale", 2);
    await user.press("Bake");
    await user.page.getByText("not applied").first().waitFor({ state: "detached" });
    const marked = await exported();
    assert.deepEqual({ ...marked.markup.valuesAt([30, 2, 30]) }, { trap: true });

    const older = { "a.way": bake(yard()).toBytes() };
    await user.open(older);
    await user.press("Place", "Cylinder");
    await user.enter([5, 1, 5]);
    await user.settled();
    await user.drop({ "a.way": marked.toBytes() });
    await user.reads(user.page.locator(".messages"), /This a.way has a new project/);
    await user.reload();
    assert.equal((await exported()).volumes.size, 0);
    await user.drop(older);
    await user.reads(user.page.locator(".messages"), /earlier project/);
    assert.equal((await exported()).volumes.size, 1);
  }));

test("names that look like markup show as text", () =>
  asUser(async (user) => {
    const name = "<img src=x onerror=alert(1)>";
    await user.drop({ [`${name}.fbx`]: "" });
    await user.alerted(/^<img src=x/);
    await user.open({ [`${name}.obj`]: levelToOBJ([box(name, [0, 0, 0], [9, 1, 9])]) });
    assert.equal(await user.field("Object").inputValue(), name);
    await user.press("Paint");
    await user.set("Name", name);
    await user.enter([4, 1, 4]);
    await user.reads("Under the cursor", /<img src=x/);
    await user.press("Agents", "Add agent");
    await user.enter([4, 1, 4]);
    await user.set("Name", name);
    await user.set("Blackboard at the start", `"${name}" = "${name}"`);
    await user.press("New tree");
    await user.set("MDSL", `root { ${name} }`);
    await user.press("Agents");
    await user.reads("Selected agent", /^<img src=x[^]*Blackboard\s+<img src=x/);
    assert.equal(await user.page.locator("img").count(), 0);
    assert.equal((await user.runScenario(1)).agents[0].name, name);
  }));

/** Writes records into the studio's database, and reloads. */
async function store(user, records) {
  await user.page.evaluate(async (text) => {
    const revive = (key, value) =>
      key === "bytes"
        ? Uint8Array.from(atob(value), (letter) => letter.charCodeAt(0))
        : key === "companions"
          ? new Map(value)
          : value;
    const database = await new Promise(
      (done) => (indexedDB.open("wayfolk studio").onsuccess = (event) => done(event.target.result)),
    );
    const transaction = database.transaction("projects", "readwrite");
    for (const [key, record] of Object.entries(JSON.parse(text, revive)))
      transaction.objectStore("projects").put(record, key);
    await new Promise((done) => (transaction.oncomplete = done));
  }, records);
  await user.page.reload();
}

test("work that was stored as version 1 opens whole, and its records are left as they are", () =>
  asUser(async (user) => {
    await store(user, readFileSync(join(import.meta.dirname, "stored-1.json"), "utf8"));
    await user.settled();
    await user.choose("Project", "yard.obj");
    await user.shows("yard.obj");
    const { volumes, links, markup } = NavMesh.fromBytes(await user.export(".way"));
    assert.deepEqual([volumes.size, links.size, markup.marks.length], [2, 1, 1]);
    const { agents } = await user.runScenario(20);
    assert.deepEqual(
      agents.map(({ name, events }) => [name, events.arrived]),
      [
        ["agent 1", 1],
        ["agent 2", 1],
      ],
    );
    await user.reload();
    assert.deepEqual((await user.field("Project").locator("option").allInnerTexts()).sort(), ["demo", "yard.obj"]);
  }));

test("a zip goes out, and comes back whole in a fresh profile", async () => {
  let zip, files;
  await asUser(async (user) => {
    await user.press("Place", "Cylinder");
    await user.enter([-11, 0, 12]);
    await user.press("Trees", "New tree");
    [zip, files] = [await user.export("Scenario"), await user.files()];
  });
  assert.deepEqual(Object.keys(files).sort(), ["demo.toml", "guard.mdsl", "keep.obj", "thief.mdsl", "tree.mdsl"]);
  await asUser(async (user) => {
    await user.drop({ "mine.scenario.zip": zip });
    await user.shows("mine");
    assert.deepEqual(await user.files(), files);
  });
});

test("two tabs on a project in the browser keep each other's work", () =>
  asUser(async (first) => {
    await first.open(YARD);
    const second = await first.secondTab();
    await second.press("Agents", "Add agent");
    await first.press("Place", "Cylinder");
    await Promise.all([first.enter([3, 1, 3], [5, 1, 5]), second.enter([15, 1, 3], [15, 1, 5])]);
    await first.press("Map");
    await first.set("Radius", 0.2);
    await first.press("Bake");
    await second.reads("Legend", /for a radius of 0.2/);
    await second.reload();
    const { obstacle, agent } = await second.scenario();
    assert.deepEqual([obstacle.length, agent.length], [2, 2]);
    assert.deepEqual(await first.files(), await second.files());
  }));

test("Undo leaves unapplied text, and an export says what it lacks", () =>
  asUser(async (user) => {
    await user.press("Place", "Cylinder");
    await user.enter([-11, 0, 12]);
    await user.press("Map");
    await user.set("Radius", 0.3);
    await user.reads("Map", /Not applied yet/);
    await user.press("Trees");
    await user.set("MDSL", "root { wait [5] }");
    await user.press("Undo");
    assert.equal(await user.field("MDSL").innerText(), "root { wait [5] }");
    await user.export(".way");
    await user.reads(user.page.locator(".messages"), /lacks .*the settings under Map, the text of guard.mdsl/);
  }));
