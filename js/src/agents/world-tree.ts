// A tree for the agents of a world: the standard leaves, and functions of the game's own.

import { type TreeDefinition, type TreeFunction, subtreeTexts, textOf } from "../behavior/definition.js";
import { Actions, truthOf } from "../behavior/results.js";
import { exitOf } from "../behavior/run.js";
import { callable, described, object } from "../wasm/checks.js";
import type { Answers, Handle } from "../wasm/engine.js";
import { create } from "../wasm/modules.js";
import type { WorldAgent } from "./world-agent.js";

/** Made by `compileTree`. One serves any number of agents, in any world. */
export class WorldTree {
  /**
   * What WebAssembly knows it by, even once it is disposed of.
   * @internal
   */
  readonly address: number;

  /** @internal */
  constructor(
    /** @internal */ readonly handle: Handle,
    /** @internal */ readonly serial: number,
    /** @internal */ readonly functions: ReadonlyMap<string, TreeFunction<WorldAgent>>,
  ) {
    this.address = handle.call("world.addressOfTree");
  }

  /** Frees it now, and not when it is collected. Agents that run it keep their share of it. */
  dispose(): void {
    this.handle.dispose();
  }
}

/** What tells one compiled tree from another. */
export interface CompileTreeOptions {
  /** Snapshots keep it. Trees that differ only in their functions or numbers need names, to be told apart on a restore. */
  name?: string;
}

let treesMade = 0;

/**
 * `functions` get the agent first, and replace standard leaves of their names. An unknown name is an error now.
 * An error in the definition's own text has a `line` and a `column`, counted from 1.
 */
export function compileTree(
  definition: TreeDefinition,
  functions?: Record<string, TreeFunction<WorldAgent>>,
  options?: CompileTreeOptions,
): WorldTree {
  const named = new Map(Object.entries(object("functions", functions ?? {})));
  named.forEach((value, name) => callable(`functions.${name}`, value));
  const values = [textOf(definition, true), subtreeTexts(), ++treesMade, [...named.keys()], options];
  try {
    return new WorldTree(create("tree from `compileTree`", "world.compileTree", values), treesMade, named);
  } catch (error) {
    const place = typeof definition === "string" && /^line (\d+), column (\d+):/.exec((error as Error).message);
    throw place ? Object.assign(error as Error, { line: Number(place[1]), column: Number(place[2]) }) : error;
  }
}

type Question = [serial: number, name: string, agent: WorldAgent, args: unknown[], memory: number, exit: number];

/**
 * Calls the functions of one world's trees.
 * @internal
 */
export class WorldLeaves {
  /** By serial. */
  private readonly trees = new Map<number, Pick<WorldTree, "address" | "functions">>();
  /** Whether a tree may have lost its last agent since the last step. */
  mayHaveUnused = false;
  readonly actions = new Actions();

  readonly answers: Answers = {
    action: (...question: Question) =>
      this.actions.resume(question[4]) ?? this.actions.begin(question[1], this.invoke(question)),
    halt: (memory: number) => this.actions.forget(memory),
    condition: (...question: Question) => Number(truthOf(question[1], this.invoke(question))),
    callback: (...question: Question) => void this.invoke(question),
    score: (...question: Question) => {
      const score = this.invoke(question);
      if (typeof score === "number") return score;
      throw new TypeError(`the score '${question[1]}' must be a number, not ${described(score)}`);
    },
  };

  add({ serial, address, functions }: WorldTree): void {
    if (functions.size > 0) this.trees.set(serial, { address, functions });
  }

  /** Lets go of the functions of trees that no agent runs, and so of all that they capture. */
  releaseUnused(addressesInUse: () => number[]): void {
    if (!this.mayHaveUnused || this.trees.size === 0) return;
    const inUse = new Set(addressesInUse());
    for (const [serial, { address }] of this.trees) if (!inUse.has(address)) this.trees.delete(serial);
    this.mayHaveUnused = false;
  }

  private invoke([serial, name, agent, args, , exit]: Question): unknown {
    return this.trees.get(serial)?.functions.get(name)?.(agent, ...(exit === 0 ? args : [exitOf(exit), ...args]));
  }
}
