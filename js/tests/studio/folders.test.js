// A project in a folder: saving to it, following it, and a server that dies.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { parse } from "smol-toml";
import { levelToOBJ } from "wayfolk";
import { box, near, wayfolk } from "../support/levels.js";
import { YARD, serveFolder, startServer, useStudio } from "./user.js";

const asUser = useStudio();
const SCENARIO = `# The night shift
seconds = 10 # a short run

[map]
file = "yard.obj"

# She keeps the gate.
[[agent]]
name = "Edda"
at = [15, 1, 6]   # by the well
tree = "edda.mdsl"
`;
const FILES = { ...YARD, "night.toml": SCENARIO, "edda.mdsl": "root { action [GoTo, 18, 1, 6] }" };

test("edits are saved beside the comments, run to the same hash, and open in a fresh profile", async (context) => {
  const { url, folder, read } = await serveFolder(context, FILES);
  await asUser(async (user) => {
    assert.equal(read("night.toml"), SCENARIO);
    await user.press("Agents", /^Edda/);
    await user.set("At", "14, 1, 6");
    await user.press("Place", "Cylinder");
    await user.enter([16, 1, 6]);
    await user.settled();
  }, url);
  assert(read("night.toml").startsWith(SCENARIO.replace("[15,", "[14,")), read("night.toml"));
  assert.deepEqual(readdirSync(folder).sort(), Object.keys(FILES).sort());
  const { hash } = JSON.parse(wayfolk(folder, "run", "night.toml", "--json"));
  await asUser(async (user) => {
    await user.press("Export");
    await user.seek(10);
    await user.reads("State hash", new RegExp(`: ${hash}$`));
  }, url);
});

test("a folder with only a level becomes a project", async (context) => {
  const { url, read } = await serveFolder(context, YARD);
  await asUser((user) => user.reads("Legend", /polygons/), url);
  assert.equal(parse(read("scenario.toml")).map.file, "yard.obj");
});

test("it follows a tree and a level that change on disk, and lists what is left off the map", async (context) => {
  const { url, read, write } = await serveFolder(context, FILES);
  await asUser(async (user) => {
    await user.press("Place", "Cylinder");
    await user.enter([3, 1, 18]);
    await user.press("Agents", /^Edda/);
    await user.seek(9);
    write("edda.mdsl", "root { action [GoTo, 15, 1, 2] }");
    await user.reads("Status", /At\s+15, 1, 2\s/);

    write("edda.mdsl", "root { action [GoTo, 15, 1, 2 }");
    await user.alerted(/edda.mdsl[^]*line 1/);
    write("edda.mdsl", FILES["edda.mdsl"]);
    write("yard.obj", levelToOBJ([box("floor", [10, 0, 0], [20, 1, 10])]));
    await user.part("Misfits").click();
    await user.reads("Misfits", /obstacle/);
    await user.reads("Status", /At\s+18, 1, 6\s/);
    near(parse(read("night.toml")).obstacle[0].at, [3, 1, 18]);
  }, url);
});

test("work that an editor's old copy replaces can be brought back", async (context) => {
  const { url, read, write } = await serveFolder(context, FILES);
  await asUser(async (user) => {
    await user.press("Agents", /^Edda/);
    await user.set("Speed", 4.5);
    await user.set("Sight range", 7);
    await user.settled();
    write("night.toml", SCENARIO.replace("seconds = 10", "seconds = 20"));
    await user.press("Bring them back");
    await user.settled();
    const { seconds, agent } = parse(read("night.toml"));
    assert.deepEqual([seconds, agent[0].speed, agent[0].sight_range], [20, 4.5, 7]);
  }, url);
});

test("two tabs on a folder keep each other's work, and a clash keeps both sides", async (context) => {
  const { url, read } = await serveFolder(context, FILES);
  await asUser(async (first) => {
    const second = await first.secondTab();
    await Promise.all([first.press("Place", "Cylinder"), second.press("Place", "Box")]);
    await Promise.all([first.enter([3, 1, 3], [3, 1, 6]), second.enter([6, 1, 3], [6, 1, 6])]);
    for (const user of [first, second]) await user.reads("On the map", /(obstacle[^]*){4}/);
    await Promise.all([first.settled(), second.settled()]);
    const places = parse(read("night.toml")).obstacle.map(({ at }) => String(at));
    assert.deepEqual(places.sort(), ["3,1,3", "3,1,6", "6,1,3", "6,1,6"]);

    await Promise.all([first.press("Agents", /^Edda/), second.press("Agents", /^Edda/)]);
    let release;
    const held = new Promise((done) => (release = done));
    await second.page.route("**/project.json", (route) => held.then(() => route.continue()));
    await first.set("At", "12, 1, 6");
    await first.settled();
    await second.set("At", "13, 1, 6");
    release();
    await second.alerted(/yours is kept as night.conflict.toml/);
    await second.settled();
    assert.deepEqual(
      ["night.toml", "night.conflict.toml"].map((name) => parse(read(name)).agent[0].at[0]),
      [12, 13],
    );
    // When both tabs save at once the server refuses the later, which then merges. The browser logs each refusal.
    assert.deepEqual(
      first.errors.splice(0).filter((error) => !error.includes("status of 412")),
      [],
    );
  }, url);
});

test("a server that is killed while it saves leaves whole files, and the next one gets the work", async (context) => {
  const { url, folder, read, kill } = await serveFolder(context, FILES);
  await asUser(async (user) => {
    await user.press("Place", "Cylinder");
    const isSaving = user.page.waitForRequest((request) => request.method() === "PUT");
    await Promise.all([isSaving.then(kill), user.enter([3, 1, 3], [3, 1, 6], [3, 1, 9])]);
    await user.enter([3, 1, 12]);
    await user.alerted(/Not saved/);
    assert(read("night.toml").startsWith(SCENARIO) && parse(read("night.toml")));

    // The page is closed with its work unsaved.
    user.page.on("dialog", (dialog) => dialog.accept());
    await user.page.goto("about:blank");
    const next = await startServer([folder, "--port", new URL(url).port]);
    context.after(next.stop);
    await user.page.goto(url);
    await user.press("Place");
    await user.reads("On the map", /(obstacle[^]*){4}/);
    await user.settled();
    assert.equal(parse(read("night.toml")).obstacle.length, 4);
    assert(user.errors.splice(0).every((error) => /net::ERR_/.test(error)));
  }, url);
});

test("work that a server never answered is taken up by another tab when its own closes", async (context) => {
  const { url, read } = await serveFolder(context, FILES);
  await asUser(async (first) => {
    await first.page.route("**/file?*", () => {});
    await first.press("Place", "Cylinder");
    await first.enter([3, 1, 3], [3, 1, 6]);
    await first.reads("On the map", /(obstacle[^]*){2}/);
    const second = await first.secondTab();
    await second.press("Place");
    assert.equal(read("night.toml"), SCENARIO);

    await first.page.close();
    await second.reads("On the map", /(obstacle[^]*){2}/);
    await second.settled();
    assert.equal(parse(read("night.toml")).obstacle.length, 2);
    // The first tab's write is let go as it closes. If that lands first, the server refuses the second's, which merges.
    assert(first.errors.splice(0).every((error) => error.includes("status of 412")));
  }, url);
});
