// `wayfolk/react`, in Chromium.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { withPage } from "./support/browser.js";
import { ROOT, near, yard } from "./support/levels.js";

// React runs effects twice under StrictMode only in its development build.
const DEVELOPMENT = { define: { "process.env.NODE_ENV": '"development"' } };

test("the example's guard walks its beat", () =>
  withPage(join(ROOT, "js/examples/guard"), async (page) => {
    await page.getByText("Posts reached: 2").waitFor({ timeout: 120_000 });
    if (process.env.WAYFOLK_SCREENSHOT)
      await page.waitForTimeout(2500).then(() => page.screenshot({ path: process.env.WAYFOLK_SCREENSHOT }));
    await page.getByText("Posts reached: 3").waitFor({ timeout: 120_000 });
  }));

test("a walker", (context) =>
  withPage(
    join(import.meta.dirname, "pages"),
    async (page) => {
      const warnings = [];
      page.on("console", (message) => message.text().startsWith("wayfolk") && warnings.push(message.text()));

      await context.test("takes one step a frame with a tree, under StrictMode and after remounting", async () => {
        const log = await page.evaluate(async () => {
          const stage = await window.stage();
          const { h, NPCWalker, action, createAgent, createBehaviorTree, goToAction, parallel } = stage;
          const [agent, log] = [createAgent({ speed: 1 }), []];
          const tree = createBehaviorTree(
            parallel(
              "all",
              action(({ blackboard }) => void blackboard.ticks++),
              goToAction(agent, [0, 100]),
            ),
            { ticks: 0 },
          );
          for (const key of ["first", "first", null, "second"]) {
            await stage.show(key && h(NPCWalker, { key, agent, tree }));
            const before = stage.group?.position.z ?? -1;
            stage.frames(8, 0.125);
            log.push([before, tree.blackboard.ticks, agent.position[1], stage.group?.position.z ?? -1]);
          }
          return [...log, [stage.effects]];
        });
        near(log.slice(0, 4).flat(), [0, 8, 1, 1, 1, 16, 2, 2, -1, 16, 2, -1, 2, 24, 3, 3]);
        assert(log[4][0] > 4, "StrictMode did not run any effect twice");
      });

      await context.test("only follows when it is not driven, and warns once of its tree", async () => {
        const result = await page.evaluate(async () => {
          const stage = await window.stage();
          const [agent, calls] = [stage.createAgent({ speed: 1 }), []];
          const tree = stage.createBehaviorTree(stage.action(() => void calls.push("tick")));
          agent.goTo([1, 0]);
          await stage.show(
            stage.h(stage.NPCWalker, { agent, tree, driven: false, y: 2, onArrive: () => calls.push("arrive") }),
          );
          stage.frames(20, 0.125);
          const still = stage.group.position.toArray();
          agent.update(5000);
          stage.frames(1, 0.125);
          return [still, stage.group.position.toArray(), calls];
        });
        assert.deepEqual([result, warnings.length], [[[0, 2, 0], [1, 2, 0], []], 1]);
      });

      await context.test(
        "reports an arrival on its frame, and stands on a navmesh's ground, as a hook too",
        async () => {
          const result = await page.evaluate(async (level) => {
            const stage = await window.stage();
            const [agent, arrivals] = [stage.createAgent({ grid: stage.bake(level), position: [2, 2], speed: 1 }), []];
            agent.patrol([
              [2, 2.9],
              [3, 2.9],
            ]);
            let frame = 0;
            const Own = () =>
              stage.h("group", {
                ref: stage.useAgentDriver(agent, { onArrive: (index) => arrivals.push(frame, index) }),
              });
            await stage.show(stage.h(Own));
            while (++frame <= 10) stage.frames(1, 0.25);
            return [...arrivals, stage.group.position.y];
          }, yard());
          near(result, [4, 0, 8, 1, 1], 0.01);
        },
      );

      await context.test("turns by the shorter arc, at a rate that no frame rate changes", async () => {
        const turns = await page.evaluate(async () => {
          const turns = [];
          for (const [frames, rotationLerp] of [[2], [50], [10, 2]]) {
            const stage = await window.stage();
            const agent = stage.createAgent();
            agent.goTo([100 * Math.sin(3), 100 * Math.cos(3)]);
            agent.update(0.001);
            await stage.show(stage.h(stage.NPCWalker, { agent, rotationOffset: 0.5, rotationLerp }));
            agent.goTo([100 * Math.sin(-3), 100 * Math.cos(-3)]);
            stage.frames(frames, 0.1 / frames);
            turns.push(stage.group.rotation.y);
          }
          return turns;
        });
        near(
          turns,
          [10, 10, 2].map((rate) => 3.5 + (2 * Math.PI - 6) * (1 - Math.exp(-rate * 0.1))),
          1e-4,
        );
      });
    },
    DEVELOPMENT,
  ));
