// Runs generated trees in mistreevous, and prints what it did for `tests/mistreevous.rs` to compare with.
//
//     node record.mjs PATH_TO_MISTREEVOUS_PACKAGE COUNT > recorded.tsv
//
// A line is a tree, a tab, and the hash of its calls and node states over 50 steps.

import { createRequire } from "node:module";
import { resolve } from "node:path";
import process from "node:process";

/** @typedef {{ state: string, children?: Details[] }} Details */

const { BehaviourTree, State } = createRequire(import.meta.url)(resolve(process.argv[2]));

/**
 * The Lehmer generator, which the Rust side has too.
 * @param {number} seed
 */
function generator(seed) {
  let state = ((seed + 1) * 7919) % 2147483647;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

/** @param {() => number} random */
function writeTree(random) {
  /** @type {(count: number) => number} */
  const below = (count) => Math.floor(random() * count);
  /** @type {(choices: string[]) => string} */
  const pick = (choices) => choices[below(choices.length)];
  let calls = 0;
  /** @type {(name: string) => string} */
  const call = (name) => `${name},${calls++}${pick(["", "", "", "", ",-1.5", ',"a, b"', ",true", ",null", ",$mood"])}`;
  /** @type {(unit: number) => string} */
  const amount = (unit) => pick(["", `[${below(4) * unit}]`, `[${below(2) * unit},${(1 + below(3)) * unit}]`]);
  /** @type {(keyword: string, name: string, endings?: string[]) => string} */
  const maybe = (keyword, name, endings = [""]) => (below(8) ? "" : ` ${keyword}(${call(name)})${pick(endings)}`);
  const endings = ["", " then succeed", " THEN FAIL"];
  const attributes = () =>
    maybe("exit", "Exit") +
    maybe("until", "Rarely", endings) +
    maybe("entry", "Note") +
    maybe("While", "Mostly", endings) +
    maybe("step", "Note");

  /** @type {(depth: number, mayBranch: boolean) => string} */
  const node = (depth, mayBranch) => {
    if (depth === 0 || below(6) === 0) {
      if (mayBranch && below(8) === 0) return "branch[Other]";
      const action = `action[${call("Act")}]`;
      return pick([action, action, `condition[${call("Mostly")}]`, `wait${amount(150)}`]) + attributes();
    }
    if (below(3) === 0) {
      const head = pick(["flip", "succeed", "fail", `repeat${amount(1)}`, `retry${amount(1)}`]);
      return `${head}${attributes()}{${node(depth - 1, mayBranch)}}`;
    }
    const children = Array.from({ length: 1 + below(3) }, () => node(depth - 1, mayBranch));
    const weighted = `lotto[${children.map(() => below(4)).join()}]`;
    const head = pick(["sequence", "SELECTOR", "parallel", "race", "all", pick(["lotto", weighted])]);
    return `${head}${attributes()}{${children.join(" ")}}`;
  };
  return `root${attributes()}{${node(4, true)}} /* note */ root[Other]${attributes()}{${node(1, false)}}`;
}

/**
 * @param {string} text
 * @param {() => number} random
 */
function run(text, random) {
  let log = "";
  /** @type {(name: string, values: unknown[]) => number} */
  const note = (name, values) => {
    log += `${name}(${values.map(String).join()})`;
    return random();
  };
  /** @type {Record<string, string | ((...values: any[]) => unknown)>} */
  const agent = {
    mood: "calm",
    Act: (...values) => [State.SUCCEEDED, State.FAILED, State.RUNNING, undefined][Math.floor(note("Act", values) * 4)],
    Mostly: (...values) => note("Mostly", values) < 0.9,
    Rarely: (...values) => note("Rarely", values) < 0.1,
    Note: (...values) => note("Note", values),
    Exit: (end, ...values) => note(end.aborted ? "Aborted" : end.succeeded ? "Succeeded" : "Failed", values),
  };
  const tree = new BehaviourTree(text, agent, { random, getDeltaTime: () => 0.1 });
  const order = [State.READY, State.RUNNING, State.SUCCEEDED, State.FAILED];
  /** @type {(details: Details) => string} */
  const states = (details) => order.indexOf(details.state) + (details.children ?? []).map(states).join("");
  for (let step = 0; step < 50; step++) {
    if (step % 17 === 16) tree.reset();
    tree.step();
    log += `${states(tree.getTreeNodeDetails())}\n`;
  }
  return log;
}

/**
 * 64-bit FNV-1a.
 * @param {string} text
 */
function hash(text) {
  let value = 0xcbf29ce484222325n;
  for (const character of text) value = BigInt.asUintN(64, (value ^ BigInt(character.charCodeAt(0))) * 0x100000001b3n);
  return value.toString(16);
}

for (let seed = 0; seed < Number(process.argv[3]); seed++) {
  const text = writeTree(generator(seed + 100000));
  process.stdout.write(`${text}\t${hash(run(text, generator(seed)))}\n`);
}
