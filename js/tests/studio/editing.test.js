// Paths, why, obstacles, doors, links and paint.

import assert from "node:assert/strict";
import { test } from "node:test";
import { NavGrid, NavMesh, bake, brushFromBytes } from "wayfolk";
import { near, yard } from "../support/levels.js";
import { YARD, useStudio } from "./user.js";

const asUser = useStudio();
const ENDS = [
  [4, 1, 6],
  [16, 1, 6],
];

test("two clicks give a path, the slider changes it, and any spot says why it is not walkable", () =>
  asUser(async (user) => {
    const navmesh = bake(yard());
    await user.open(YARD);
    await user.press("Paths");
    await user.click(...ENDS);
    near(await user.pathLength(), navmesh.findPath(...ENDS).length, 0.2);

    const { x, y, width, height } = await user.field("Body radius").boundingBox();
    await user.page.mouse.move(x + width / 5, y + height / 2);
    await user.page.mouse.down();
    await user.page.mouse.move(x + width / 2, y + height / 2, { steps: 2 });
    const radius = Number(await user.field("Body radius").inputValue());
    near(radius, 1, 0.1);
    near(await user.pathLength(), navmesh.findPath(...ENDS, { radius }).length, 0.2);
    await user.page.mouse.move(x + width, y + height / 2);
    await user.page.mouse.up();
    await user.reads("Path", /Partial: the way is too narrow/);
    await user.press("Show me why");
    await user.reads("Why", /wide|narrow/);

    await user.field("Body radius").fill("0.4");
    await user.press("Why not here?");
    await user.click([10.7, 1, 8]);
    await user.reads("Why", /wall/);
    await user.click([15, 1, 15]);
    await user.reads("Why", /can stand/);
  }));

test("obstacles, doors and links change the path, and are undone and redone", () =>
  asUser(async (user) => {
    const after = async (act, pattern) => {
      await user.press("Place");
      await act();
      await user.press("Paths");
      return Number((await user.reads("Path", pattern))[1]);
    };
    const COMPLETE = /Complete: (\S+)/;
    await user.open(YARD);
    await user.press("Paths");
    await user.enter(...ENDS);
    const open = await user.pathLength();

    assert((await after(() => user.press("Cylinder").then(() => user.click([10, 1, 16.6])), COMPLETE)) > open + 1);
    assert.equal(await after(() => user.press("Undo"), COMPLETE), open);
    assert((await after(() => user.press("Redo"), COMPLETE)) > open + 1);
    assert.equal(await after(() => user.press(/^Remove obstacle/), COMPLETE), open);
    await after(async () => {
      await user.press("Box");
      await user.set("Width", 5);
      await user.set("Turned by, °", 90);
      await user.click([10, 1, 18]);
    }, /Partial: the way is too narrow/);
    await user.page.keyboard.press("Control+z");
    await after(() => user.press("Door").then(() => user.click([10, 1, 16.1], [10, 1, 19.9])), /a closed door/);
    assert.equal(await after(() => user.press(/^Open door/), COMPLETE), open);
    near(await after(() => user.press("Link").then(() => user.click([7, 1, 6], [13, 1, 6])), COMPLETE), 12, 0.2);
  }));

test("a box is selected, moved, turned and resized by its handles and by numbers, while the path responds", () =>
  asUser(async (user) => {
    const box = async () => {
      const { obstacle } = await user.scenario();
      await user.press("Place");
      return obstacle?.[0];
    };
    await user.open(YARD);
    await user.press("Paths");
    await user.enter([13, 1, 2], [13, 1, 18]);
    await user.press("Place", "Box");
    await user.enter([17, 1, 10]);
    await user.press("Deselect", "Select");
    await user.click([17, 2, 10]);
    await user.reads("Selected thing", /^obstacle 1/);
    assert.equal(await user.pathLength(), 16);

    await user.dragHandle("Move", [13, 1, 10], () => user.reads("Path", /Complete: 16\.\d/));
    near((await box()).at, [13, 1, 10], 0.15);
    await user.dragHandle("Resize", [14, 1, 13]);
    const { size } = await box();
    near([size[0], 0, size[2]], [2, 0, 6], 0.4);
    await user.dragHandle("Turn", [18, 1, 10]);
    near((await box()).heading, 90, 3);
    await user.press("Undo");
    assert.equal((await box()).heading, undefined);

    await user.set("At", "17, 1, 10");
    await user.reads("Path", /Complete: 16 /);
    await user.press("Delete");
    assert.equal(await box(), undefined);
  }));

test("a double click on ✕ removes one thing, and a brush cannot take another's name", () =>
  asUser(async (user) => {
    await user.open(YARD);
    await user.press("Place", "Cylinder");
    await user.enter([3, 1, 3], [5, 1, 5], [7, 1, 7]);
    await user.button("Remove obstacle 1").dblclick();
    await user.press("Paint");
    await user.set("Name", "cover");
    await user.alerted(/cover/);
    const { obstacle, brush } = await user.scenario();
    assert.deepEqual(
      [...obstacle, ...brush].map(({ name }) => name),
      ["obstacle 2", "obstacle 3", "ambush", "cover"],
    );
  }));

test("cells are blocked and unblocked, and stay so at a new tile size", () =>
  asUser(async (user) => {
    const row = async () => {
      const grid = NavGrid.fromBytes(await user.export(".way"));
      return [0, 1, 2, 3].map((x) => (grid.isWalkable(x, 1) ? "." : "#")).join("");
    };
    await user.open({ "room.txt": "....\n...#\n....\n" });
    await user.press("Place", "Block cells");
    await user.set("New one's radius", 0.1);
    await user.enter([0.5, 0, 1.5], [1.5, 0, 1.5]);
    await user.press("Unblock cells");
    await user.enter([0.5, 0, 1.5], [3.5, 0, 1.5]);
    assert.equal(await row(), ".#..");
    await user.press("Map");
    await user.set("Tile size", 3);
    await user.press("Load");
    await user.page.getByText("not applied").first().waitFor({ state: "detached" });
    assert.equal(await row(), ".#..");
  }));

test("brushes paint and erase triangles and edges, with undo and redo", () =>
  asUser(async (user) => {
    const valuesAt = async (...places) => {
      const { markup } = NavMesh.fromBytes(await user.export(".way"));
      await user.press("Paint");
      return places.map(([point, on]) => ({ ...markup.valuesAt(point, on) }));
    };
    const [mud, places] = [{ mud: true, depth: 2, area: 5 }, [[[13, 1, 10]], [[17, 1, 10]]]];
    await user.open(YARD);
    await user.press("Paint", "New brush");
    await user.set("Name", "mud");
    await user.choose("Tip", "Stroke");
    await user.set("Area", 5);
    await user.set("Values", "depth = ");
    await user.alerted(/TOML/);
    await user.set("Values", "depth = 2");
    assert.deepEqual({ ...brushFromBytes(await user.download("Save as a file")).values }, mud);

    const bare = await user.colorAt([17, 1, 10]);
    await user.drag([12, 1, 10], [18, 1, 10]);
    assert.deepEqual(await valuesAt(...places), [mud, mud]);
    assert.notDeepEqual(await user.colorAt([17, 1, 10]), bare);
    await user.press("Eraser");
    await user.click([17, 1, 10]);
    assert.deepEqual(await valuesAt(...places), [mud, {}]);
    await user.press("Undo", "Undo");
    assert.deepEqual(await valuesAt(...places), [{}, {}]);
    await user.press("Redo");
    assert.deepEqual(await valuesAt(...places), [mud, mud]);

    await user.press("Paths");
    await user.enter([13, 1, 6], [13, 1, 14]);
    assert.equal(await user.pathLength(), 8);
    await user.set("Cost of area 5", 50);
    await user.reads("Path", /Complete: (8\.9|9\.|\d\d\.)/);

    const foot = [10.6, 1, 4];
    await user.press("Paint", /^cover/);
    await user.drag([10.9, 1, 2], [10.9, 1, 6]);
    assert.deepEqual(await valuesAt([foot, "edges"], [foot]), [{ cover: true }, {}]);
    await user.press("Eraser");
    await user.drag([10.9, 1, 3], [10.9, 1, 5]);
    assert.deepEqual(await valuesAt([foot, "edges"]), [{}]);
  }));

test("the keyboard alone moves the cursor, clicks, and reaches every control, which all fit in 1280 × 720", () =>
  asUser(async ({ page, ...user }) => {
    const tabTo = async (target) => {
      for (let presses = 0; !(await target.evaluate((element) => element === document.activeElement)); presses++) {
        assert(presses < 80, "Tab does not reach it");
        await page.keyboard.press("Tab");
      }
    };
    await tabTo(user.button("Paths"));
    await page.keyboard.press("Enter");
    await tabTo(page.getByRole("application"));
    for (const key of ["ArrowDown", "Enter", "ArrowDown", "ArrowDown", "ArrowRight", "Enter"])
      await page.keyboard.press(key);
    await user
      .part("Path")
      .getByText(/Complete: \d/)
      .waitFor();

    await user.button("Agents").click();
    await user.button(/^thief/).click();
    for (const tab of ["Map", "Paths", "Place", "Paint", "Agents", "Trees", "Export"]) {
      await user.button(tab).click();
      const unfit = await page.evaluate(() =>
        [...document.querySelectorAll("button, input:not([hidden]), select, textarea, canvas")]
          .filter((control) => {
            const { left, right, bottom } = control.getBoundingClientRect();
            const isNamed = control.ariaLabel || control.labels?.length || control.textContent.trim();
            const isCut = left < 0 || (right > innerWidth && !control.closest(".editor"));
            return control.tabIndex < 0 || !isNamed || isCut || (bottom > innerHeight && !control.closest("aside"));
          })
          .map(({ outerHTML }) => outerHTML),
      );
      assert.deepEqual(unfit, []);
    }
  }));
