// `wayfolk/behavior` beside the package that it stands in for.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as theirs from "mistreevous";
import * as ours from "wayfolk/behavior";
import { writeTrees } from "../../crates/wayfolk-behavior/tests/oracle/generate.mjs";
import { record } from "../../crates/wayfolk-behavior/tests/oracle/trial.mjs";
import { seeded } from "./support/levels.js";

const { State } = ours;
const withoutIds = (details) => ({
  ...details,
  id: 0,
  ...(details.children && { children: details.children.map(withoutIds) }),
});

/** What a script gives is the same in both. */
async function agree(script) {
  const results = [];
  for (const library of [theirs, ours]) {
    library.BehaviourTree.unregisterAll();
    results.push(await script(library));
  }
  assert.deepEqual(results[1], results[0]);
  return results[0];
}

function threw(act) {
  try {
    act();
    return false;
  } catch (error) {
    return error instanceof Error;
  }
}

test("1,000 generated trees make the same calls, draws and changes of state, with promises and $properties", async () => {
  for (let line = 1; line <= 1000; line++) await agree((library) => record(library, line));
});

test("generated trees agree when their functions are registered, throw, reject or give nonsense", async () => {
  let throws = 0;
  for (let seed = 1; seed <= 1000; seed++) {
    const log = await agree(async ({ BehaviourTree, convertMDSLToJSON }) => {
      const random = seeded(seed * 7919);
      const { text, subtree } = writeTrees(random);
      const log = [];
      const pick = (choices) => choices[Math.floor(random() * choices.length)];
      const scripted = (name, answer) =>
        BehaviourTree.register(name, (agent, ...values) => {
          log.push([name, agent.mood, values]);
          if (random() < 0.02) throw pick([new Error("no"), "no"]);
          return random() < 0.01 ? 7 : answer();
        });
      scripted("Act", () => pick([State.SUCCEEDED, State.FAILED, State.RUNNING, undefined]));
      const promise = () =>
        random() < 0.05 ? Promise.reject(new Error("no")) : Promise.resolve(pick([State.SUCCEEDED, State.FAILED]));
      scripted("Later", () => {
        const made = promise();
        made.catch(() => {});
        return made;
      });
      scripted("Mostly", () => random() < 0.9);
      scripted("Rarely", () => random() < 0.1);
      for (const name of ["Note", "Exit"]) scripted(name, () => {});
      BehaviourTree.register("Shared", seed % 2 ? subtree : convertMDSLToJSON(subtree)[0]);
      const onNodeStateChange = (change) => log.push(withoutIds(change));
      const tree = new BehaviourTree(
        seed % 3 ? text : convertMDSLToJSON(text),
        { mood: "calm" },
        { random, getDeltaTime: () => 0.1, onNodeStateChange },
      );
      for (let step = 0; step < 30; step++) {
        log.push(
          threw(() => tree.step()),
          tree.getState(),
          tree.isRunning(),
        );
        await Promise.resolve();
      }
      return [...log, withoutIds(tree.getTreeNodeDetails())];
    });
    throws += log.filter((entry, at) => entry === true && typeof log[at + 1] === "string").length;
  }
  assert(throws > 500, `only ${throws} steps threw`);
});

test("functions are looked up at each call, the agent's first", () =>
  agree(({ BehaviourTree }) => {
    const [agent, log] = [{}, []];
    const tree = new BehaviourTree("root { action [Act, $mood] }", agent);
    log.push(threw(() => tree.step()));
    BehaviourTree.register("Act", (given, mood) => void log.push(["registered", given === agent, mood]));
    tree.step();
    agent.mood = "cross";
    agent.Act = function (mood) {
      log.push(["own", this === agent, mood]);
    };
    tree.step();
    delete agent.Act;
    BehaviourTree.unregister("Act");
    return [...log, threw(() => tree.step())];
  }));

test("with no getDeltaTime a wait follows the clock", async (context) => {
  context.mock.timers.enable({ apis: ["Date"] });
  const states = await agree(({ BehaviourTree }) => {
    const tree = new BehaviourTree("root { parallel { wait [100] sequence { wait [30] wait [80] } } }", {});
    return [5000, 40, 40, 30, 20, 500].map((ms) => (context.mock.timers.tick(ms), tree.step(), tree.getState()));
  });
  assert.equal(states.indexOf(State.SUCCEEDED), 4);
});

test("arguments in the JSON form are passed as themselves", () => {
  const [thing, seen] = [{ act() {} }, []];
  thing.self = thing;
  new ours.BehaviourTree(
    { type: "root", child: { type: "action", call: "Act", args: [thing, NaN], parent: thing } },
    { Act: (...args) => void seen.push(...args) },
  ).step();
  assert.equal(seen[0], thing);
  assert(Number.isNaN(seen[1]));
});

test("the same definitions are valid, and the same are refused", () =>
  agree(({ BehaviourTree, validateDefinition }) => {
    const root = (child) => ({ type: "root", child });
    const definitions = [
      "root { wait }",
      "root { branch [Elsewhere] }",
      root({ type: "wait" }),
      [root({ type: "wait" })],
      "",
      "root {",
      "root { sequence { } }",
      null,
      7,
      {},
      [],
      root({ type: "dance" }),
      "root [A] { branch [A] } root { branch [A] }",
    ];
    const verdicts = definitions.map((definition) => {
      const { succeeded, errorMessage, json } = validateDefinition(definition);
      return [succeeded, typeof errorMessage, json, threw(() => new BehaviourTree(definition, {}))];
    });
    const registered = [7, "root [A] { wait }", "root {"].map((value) =>
      threw(() => BehaviourTree.register("Sub", value)),
    );
    return [verdicts, registered, threw(() => new BehaviourTree("root { wait }", null))];
  }));

test("an error names the function, and keeps the original as its cause", () => {
  const cause = new Error("the floor gave way");
  const tree = new ours.BehaviourTree("root { action [Jump] }", {
    Jump: () => {
      throw cause;
    },
  });
  assert.throws(() => tree.step(), {
    message: "error stepping tree: action function 'Jump' threw: the floor gave way",
    cause,
  });
  assert.throws(() => new ours.BehaviourTree("root {\n  dance\n}", {}), /invalid definition: .*2.*dance/s);
});
