// Runs generated trees in mistreevous, and prints what it did for `tests/mistreevous.rs` to compare with.
//
//     node record.mjs COUNT > recorded.tsv
//     node record.mjs --log LINE
//
// A line has a tree, a subtree, the hash of the tree's JSON, and the hash of its log: every call, random number and
// change of state, and all node states, over 50 steps. The second form prints the JSON and the log of one line.

import process from "node:process";
import { BehaviourTree, State, convertMDSLToJSON } from "mistreevous";
import { writeTrees } from "./generate.mjs";

/** @typedef {{ id: string, state: State, children?: Details[] }} Details */

const STATES = [State.READY, State.RUNNING, State.SUCCEEDED, State.FAILED];

/**
 * The Lehmer generator, which the Rust side has too.
 * @param {number} seed
 */
function generator(seed) {
  let state = (seed * 7919) % 2147483647;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

/** @type {(details: Details) => Details[]} */
const flattened = (details) => [details, ...(details.children ?? []).flatMap(flattened)];

/** The scripted functions. Each logs its call, and draws its answer. */
class Agent {
  mood = "calm";
  log = "";
  /** @type {{ steps: number, resolve: () => void }[]} */
  promises = [];

  /** @param {() => number} random */
  constructor(random) {
    this.random = random;
  }

  /** @type {(name: string, values: unknown[]) => number} */
  note(name, values) {
    /** @param {unknown} value */
    const show = (value) => (typeof value === "number" ? value.toExponential().replace("+", "") : `${value ?? null}`);
    this.log += `${name}(${values.map(show).join()})`;
    return this.random();
  }

  /** @param {unknown[]} values */
  Act(...values) {
    return [State.SUCCEEDED, State.FAILED, State.RUNNING, undefined][Math.floor(this.note("Act", values) * 4)];
  }

  /** @param {unknown[]} values */
  Later(...values) {
    const roll = Math.floor(this.note("Later", values) * 6);
    const result = roll % 2 ? State.SUCCEEDED : State.FAILED;
    return new Promise((resolve) => this.promises.push({ steps: roll >> 1, resolve: () => resolve(result) }));
  }

  Mostly = (/** @type {unknown[]} */ ...values) => this.note("Mostly", values) < 0.9;
  Rarely = (/** @type {unknown[]} */ ...values) => this.note("Rarely", values) < 0.1;
  Note = (/** @type {unknown[]} */ ...values) => this.note("Note", values);

  /** @type {(end: { aborted: boolean, succeeded: boolean }, ...values: unknown[]) => void} */
  Exit(end, ...values) {
    this.note(end.aborted ? "Aborted" : end.succeeded ? "Succeeded" : "Failed", values);
  }
}

/** @param {number} line Counted from 1. */
async function record(line) {
  const { text, subtree } = writeTrees(generator(line + 100000));
  const agent = new Agent(generator(line));
  BehaviourTree.register("Shared", subtree);
  const tree = new BehaviourTree(text, /** @type {any} */ (agent), {
    random: () => agent.note("random", []),
    getDeltaTime: () => 0.1,
    onNodeStateChange: ({ id, state }) => {
      agent.log += `${ids.indexOf(id)}>${STATES.indexOf(state)} `;
      // mistreevous would let the promise of an aborted run settle the next one. Ours are tied to their run.
      if (state === State.RUNNING && agent.promises.length > owners.length) owners.push(id);
      else if (state === State.READY) owners.forEach((owner, at) => owner === id && (agent.promises[at].steps = -1));
    },
  });
  const nodes = () => flattened(tree.getTreeNodeDetails());
  const ids = nodes().map(({ id }) => id);
  /** @type {string[]} The node that made each promise. */
  const owners = [];
  for (let step = 0; step < 50; step++) {
    if (step % 17 === 16) tree.reset();
    tree.step();
    agent.log += `${nodes().map(({ state }) => STATES.indexOf(state)).join("")}\n`;
    for (const promise of agent.promises) if (promise.steps-- === 0) promise.resolve();
    await Promise.resolve();
  }
  return { text, subtree, json: JSON.stringify(convertMDSLToJSON(text)), log: agent.log };
}

/**
 * 64-bit FNV-1a, in two halves.
 * @param {string} text
 */
function hash(text) {
  let [high, low] = [0xcbf29ce4, 0x84222325];
  for (const byte of new TextEncoder().encode(text)) {
    const mixed = (low ^ byte) >>> 0;
    const product = mixed * 0x1b3;
    high = (Math.imul(high, 0x1b3) + (mixed << 8) + Math.floor(product / 2 ** 32)) >>> 0;
    low = product >>> 0;
  }
  return [high, low].map((half) => half.toString(16).padStart(8, "0")).join("");
}

if (process.argv[2] === "--log") {
  const { json, log } = await record(Number(process.argv[3]));
  process.stdout.write(`${json}\n${log}`);
} else {
  for (let line = 1; line <= Number(process.argv[2]); line++) {
    const { text, subtree, json, log } = await record(line);
    process.stdout.write(`${[text, subtree, hash(json), hash(log)].join("\t")}\n`);
  }
}
