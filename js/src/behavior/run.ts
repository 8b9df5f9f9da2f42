// One character's run of a compiled tree. A subclass says what the tree's calls do.

import { described, draw } from "../wasm/checks.js";
import { Handle, type TreeHost } from "../wasm/engine.js";
import type { Compiled } from "./compiled.js";

/** As `Topic` in `js/wasm/src/minds/ticks.rs`. */
const enum Topic {
  Action,
  Halt,
  Condition,
  Callback,
  Score,
  Changed,
  Elapsed,
  Random,
}

export const enum Code {
  Ready,
  Running,
  Succeeded,
  Failed,
}

/** The answer of an action that is running, and is to be given `memory` at its next turn or its halt. */
export function remembering(memory: number): number {
  return Code.Running + 4 * memory;
}

/** What an `exit` callback is told first. */
export function exitOf(code: number): { succeeded: boolean; aborted: boolean } {
  return { succeeded: code === 1, aborted: code === 3 };
}

export abstract class Run implements TreeHost {
  readonly handle: Handle;
  random: () => number = () => Math.random();

  constructor(
    readonly compiled: Compiled,
    isWatched: boolean,
  ) {
    this.handle = new Handle(compiled.handle.engine, compiled.handle.call("tree.start", [isWatched]), "tree");
  }

  tick(): Code {
    return this.handle.engine.runTree(this.handle.id, this, false);
  }

  reset(): void {
    this.handle.engine.runTree(this.handle.id, this, true);
  }

  statusOf(node: number): Code {
    return this.handle.engine.exports.tree_status(this.handle.id, node);
  }

  answer(topic: Topic, first: number, second: number): number {
    switch (topic) {
      case Topic.Action:
        return this.action(first, second);
      case Topic.Condition:
        return this.condition(first) ? 1 : 0;
      case Topic.Elapsed:
        return this.elapsed(first, second !== 0);
      case Topic.Random:
        return draw(this.random);
      case Topic.Score: {
        const score = this.callback(first, 0);
        if (typeof score !== "number") throw new TypeError(`a score must be a number, not ${described(score)}`);
        // NaN would mean that it threw.
        return Number.isNaN(score) ? -Infinity : score;
      }
      case Topic.Halt:
        this.halt(first, second);
        return 0;
      case Topic.Callback:
        this.callback(first, second);
        return 0;
      case Topic.Changed:
        this.changed?.(first, second >> 2, second & 3);
        return 0;
    }
  }

  /** `memory` is 0 when it starts. It gives a `Code`, or what `remembering` does. */
  protected abstract action(call: number, memory: number): number;
  /** Only for an action that remembers something. */
  protected abstract halt(call: number, memory: number): void;
  protected abstract condition(call: number): boolean;
  protected abstract callback(call: number, exit: number): unknown;
  /** In milliseconds. */
  protected abstract elapsed(timer: number, isStarting: boolean): number;
  changed?: (node: number, from: Code, to: Code) => void;
}
