// Runs one generated tree with scripted functions, in mistreevous or in a library that claims to be like it.

import { State } from "mistreevous";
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

/**
 * @param {Pick<typeof import("mistreevous"), "BehaviourTree" | "convertMDSLToJSON">} library
 * @param {number} line Counted from 1.
 */
export async function record({ BehaviourTree, convertMDSLToJSON }, line) {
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
