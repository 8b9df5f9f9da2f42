// The tree editor, and stand-ins for a game's own leaves.

import assert from "node:assert/strict";
import { test } from "node:test";
import { near } from "../support/levels.js";
import { YARD, useStudio } from "./user.js";

const asUser = useStudio();

async function withTree(user) {
  await user.open(YARD);
  await user.press("Agents", "Add agent");
  await user.enter([15, 1, 6]);
  await user.press("New tree");
}

test("the editor completes names with their help, and shows an error in its place", () =>
  asUser(async (user) => {
    await withTree(user);
    await user.field("MDSL").fill("");
    await user.page.keyboard.type("root { action [GoToLastS");
    await user.page.getByRole("option", { name: /^GoToLastSeen/ }).waitFor();
    await user.reads(user.page.locator(".cm-completionInfo"), /last s(aw|een)/);

    await user.set("MDSL", "root {\n  sequence {\n    action [GoTu, $home]\n  }\n}");
    await user.reads("Tree editor", /line 3, column 13: .*GoTo/);
    await user.reads(user.page.locator(".cm-lintRange-error"), /^GoTu$/);
  }));

test("a game's own leaves are declared as stand-ins, light up in the diagram, and play in `wayfolk run`", () =>
  asUser(async (user) => {
    await withTree(user);
    await user.set("MDSL", "root { sequence until(CanSeeTarget) { action [Attack, 3] action [GoTo, 18, 1, 6] wait } }");
    await user.press("Declare Attack as a stand-in");
    await user.set("Runs for, s", 5);
    await user.press("Apply");
    await user.seek(4);
    await user.reads("Diagram", /until CanSeeTarget[^]*Attack 3 running/);
    await user.seek(6);
    await user.reads("Diagram", /Attack 3 succeeded\s+GoTo.* running/);
    near((await user.runScenario(4)).agents[0].position, [15, 1, 6], 0.01);
    near((await user.runScenario(9)).agents[0].position, [18, 1, 6], 0.1);

    await user.press("Trees");
    await user.choose("Then it", "Reads the blackboard");
    await user.seek(5.1);
    await user.reads("Tree editor", /Attack 3/);
    await user.press("Agents");
    await user.reads("Recent transitions", /Attack 3 failed.*no `\$attack`/);
  }));

test("trees are renamed, imported and deleted, and their agents follow", () =>
  asUser(async (user) => {
    const state = async () => [
      Object.keys(await user.files())
        .filter((name) => name.endsWith(".mdsl"))
        .sort(),
      (await user.scenario()).agent[0].tree,
    ];
    await withTree(user);
    await user.set("File name", "sentry");
    await user.drop({ "sentry.mdsl": "\ufeffroot {\r\n  wait [7]\r\n}" });
    await user.reads("Diagram", /wait 7/);
    const [[copy, original], tree] = await state();
    assert.deepEqual([original, tree], ["sentry.mdsl", "sentry.mdsl"]);
    await user.press("Trees", "Delete sentry.mdsl");
    assert.deepEqual(await state(), [[copy], undefined]);
    await user.press("Undo");
    assert.deepEqual(await state(), [[copy, original], original]);
  }));
