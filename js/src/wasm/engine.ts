// One instance of a WebAssembly module: requests to it, its questions, and the objects that it keeps.
//
// No exception passes through WebAssembly. A callback's is held, and thrown again when the call round it has ended.

import { type WasmSource, instantiate } from "./source.js";
import { Decoder, Encoded, encode } from "./wire.js";

interface Exports {
  memory: WebAssembly.Memory;
  inbox(words: number): number;
  request(): number;
  release(handle: number): void;
  tree_tick(handle: number): number;
  tree_reset(handle: number): void;
  tree_status(handle: number, node: number): number;
  grid_is_walkable(handle: number, cx: number, cz: number): number;
}

/** The functions that a request may call, by name. `agent` turns an id into an agent of a world. */
export type Answers = Record<string, ((...values: never[]) => unknown) | undefined>;

/** Answers the questions of a tree that is being ticked. */
export interface TreeHost {
  answer(topic: number, first: number, second: number): number;
}

/** Calls inside callbacks share one stack, which WebAssembly cannot recover from overflowing. */
const MAX_NESTING = 32;
const BUSY = 4;
const NO_ANSWERS: Answers = {};

export function faultOf(kind: number, message: string): Error {
  const error = new (kind === 1 ? TypeError : kind === 2 ? RangeError : Error)(message);
  return kind === BUSY ? Object.assign(error, { code: "WAYFOLK_BUSY" }) : error;
}

export class Engine {
  exports!: Exports;
  module?: object;
  private words: Float64Array = new Float64Array(0);
  private bytes: Uint8Array = new Uint8Array(0);
  private readonly decoder = new Decoder();
  private answers = NO_ANSWERS;
  private treeHost?: TreeHost;
  private thrown?: { error: unknown };
  private depth = 0;
  private postponed: (() => void)[] = [];
  private postponedAt = 0;
  readonly finalizer =
    typeof FinalizationRegistry === "function"
      ? new FinalizationRegistry<number>((handle) => this.exports.release(handle))
      : undefined;

  static load(source: WasmSource, done: (engine: Engine) => void): Promise<void> {
    const engine = new Engine();
    const wayfolk = {
      question: (address: number) => engine.answer(address),
      quick_question: (topic: number, first: number, second: number) => engine.answerTree(topic, first, second),
    };
    return instantiate(source, { wayfolk }, (exports, module) => {
      if (!("request" in exports)) throw new Error("this WebAssembly is not that of this entry of wayfolk");
      done(Object.assign(engine, { exports, module }));
    });
  }

  call<T = void>(operation: string, values: unknown[], answers = NO_ANSWERS): T {
    encode([operation, ...values], this.deliver);
    this.enter();
    const { answers: outerAnswers, thrown: outerThrown } = this;
    this.answers = answers;
    this.thrown = undefined;
    let fault: number, value: unknown, thrown;
    try {
      const at = (this.exports.request() >>> 3) + 1;
      value = this.read(at + 1);
      fault = this.words[at];
    } finally {
      thrown = this.thrown as typeof outerThrown;
      this.answers = outerAnswers;
      this.thrown = outerThrown;
      this.depth--;
    }
    const late = this.depth < this.postponedAt ? this.catchUp() : [];
    if (thrown) throw thrown.error;
    if (fault) throw faultOf(fault, value as string);
    if (late.length > 0) throw late[0];
    return value as T;
  }

  /** Makes a change now or, if this is a callback and the object is in use, as soon as the call round it has ended. */
  change(values: unknown[], make: (values: unknown[], isLate: boolean) => void, isLate = false): void {
    try {
      make(values, isLate);
    } catch (error) {
      if (this.depth === 0 || (error as { code?: string } | null)?.code !== "WAYFOLK_BUSY") throw error;
      // The caller may go on to reuse its vectors.
      const kept = values.map((value) => new Encoded(value));
      this.postponed.push(() => this.change(kept, make, true));
      this.postponedAt = Math.min(this.postponedAt || Infinity, this.depth);
    }
  }

  /** Ticks or resets a tree, and gives the code of its status. */
  runTree(handle: number, host: TreeHost, isReset: boolean): number {
    this.enter();
    const { treeHost: outerHost, thrown: outerThrown } = this;
    this.treeHost = host;
    this.thrown = undefined;
    let status = 0;
    let thrown;
    try {
      if (isReset) this.exports.tree_reset(handle);
      else status = this.exports.tree_tick(handle);
    } finally {
      thrown = this.thrown as typeof outerThrown;
      this.treeHost = outerHost;
      this.thrown = outerThrown;
      this.depth--;
    }
    if (thrown) throw thrown.error;
    return status;
  }

  private enter(): void {
    if (this.depth >= MAX_NESTING) throw new RangeError(`callbacks have called back in more than ${MAX_NESTING} deep`);
    this.depth++;
  }

  /** Makes the changes that have waited, and gives their errors. */
  private catchUp(): unknown[] {
    const errors: unknown[] = [];
    this.postponedAt = 0;
    for (const make of this.postponed.splice(0)) {
      try {
        make();
      } catch (error) {
        errors.push(error);
      }
    }
    return errors;
  }

  private readonly deliver = (message: Uint8Array): void => {
    const address = this.exports.inbox(message.length / 8) >>> 0;
    if (address === 0) throw new RangeError("WebAssembly has run out of memory");
    this.refreshViews();
    this.bytes.set(message, address);
  };

  private read(at: number): unknown {
    this.refreshViews();
    return this.decoder.read(this.words, at, this.answers.agent as Parameters<Decoder["read"]>[2]);
  }

  /** Memory that has grown leaves its old views empty. */
  private refreshViews(): void {
    if (this.words.length === 0) {
      this.words = new Float64Array(this.exports.memory.buffer);
      this.bytes = new Uint8Array(this.exports.memory.buffer);
    }
  }

  private answer(address: number): void {
    try {
      const [topic, ...values] = this.read((address >>> 3) + 2) as [string, ...never[]];
      encode(this.answers[topic]?.(...values), this.deliver);
    } catch (error) {
      this.thrown ??= { error };
      this.exports.inbox(0);
    }
  }

  private answerTree(topic: number, first: number, second: number): number {
    try {
      return (this.treeHost as TreeHost).answer(topic, first, second);
    } catch (error) {
      this.thrown ??= { error };
      return NaN;
    }
  }
}

/** An object in WebAssembly. It is freed when this is collected, or disposed of. */
export class Handle {
  declare readonly engine: Engine;

  constructor(
    engine: Engine,
    private number: number,
    readonly noun: string,
  ) {
    // Hidden, or whatever logs, copies or stringifies a game's objects would go through all of WebAssembly's memory.
    Object.defineProperty(this, "engine", { value: engine });
    engine.finalizer?.register(this, number, this);
  }

  get id(): number {
    if (this.number < 0) throw new Error(`this ${this.noun} has been disposed of`);
    return this.number;
  }

  /** A request whose first argument is this object. */
  call<T = void>(operation: string, values: unknown[] = [], answers?: Answers): T {
    return this.engine.call(operation, [this.id, ...values], answers);
  }

  /** The same, for a change that gives nothing, and so can wait. */
  change(operation: string, values: unknown[] = [], answers?: Answers): void {
    this.engine.change(values, (values) => this.call(operation, values, answers));
  }

  dispose(): void {
    if (this.number < 0) return;
    this.engine.finalizer?.unregister(this);
    this.engine.exports.release(this.number);
    this.number = -1;
  }
}
