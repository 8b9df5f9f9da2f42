// Instantiates the WebAssembly a part at a time, begins and ends each call, and holds objects by their ids.

import { callBack } from "./callbacks.js";
import { wrongType } from "./checks.js";
import { push, refresh } from "./memory.js";
import { type WasmImports, type WasmSource, instantiate } from "./source.js";
import { type Export, type Subject, state } from "./state.js";
import { textAt } from "./text.js";

export type { Export };

/** Some of the library's functions. All parts share one memory. */
export interface Part {
  name: string;
  needs: Part[];
  bytes(): Uint8Array;
}

/** What the C library knows an object by. */
export interface Id {
  readonly index: number;
  readonly generation: number;
}

/** As `WayfolkStatus`. */
const enum Status {
  WrongKind = 3,
  InvalidArgument = 4,
}

const WHOLE = "whole";

/** Instantiates a module, unless one of its name has been. */
export function adopt(name: string, source: WasmSource): Promise<void> {
  state.exports.call_back ??= callBack;
  return instantiate(source, { wayfolk: state.exports } as WasmImports, (exports, module) => {
    if (state.modules.has(name)) return;
    Object.assign(state.exports, exports);
    state.modules.set(name, module);
  });
}

/** Takes a slim entry's module, which must have `sign` among its exports. */
export function loadWhole(source: WasmSource, file: string, sign: string): Promise<void> {
  const imports = { wayfolk: { call_back: callBack } };
  return instantiate(source, imports, (exports, module) => {
    if (!(sign in exports)) throw new Error(`this WebAssembly is not ${file}`);
    if (state.modules.has(WHOLE)) return;
    if (state.modules.size > 0) throw new Error("`loadWasm` must come before any use of an entry that is not slim");
    Object.assign(state.exports, exports);
    state.modules.set(WHOLE, module);
  });
}

/** A slim entry has no parts. */
export function load(part: Part | undefined): void {
  if (state.modules.has(WHOLE) || (part && state.modules.has(part.name))) return;
  if (!part) throw new Error("a slim entry has no WebAssembly until `loadWasm` has been given its file");
  part.needs.forEach(load);
  void adopt(part.name, part.bytes());
}

export function link(part: Part | undefined, name: string): Export {
  if (!state.exports[name]) load(part);
  if (!state.exports[name]) throw new Error("the WebAssembly that `loadWasm` was given lacks this; tools.wasm has all");
  return exported(name);
}

export function exported(name: string): Export {
  return state.exports[name];
}

/** Begins a call, and gives the address of its frame. */
export function enter(size: number, subject: Subject | undefined): number {
  state.subject = subject;
  return push(size);
}

/** Takes a call's status. */
export function check(status: number): void {
  refresh();
  if (status !== 0 || state.thrown) fail(status);
}

function fail(status: Status): never {
  const { thrown } = state;
  state.thrown = undefined;
  if (thrown) throw thrown.error;
  const type = status === Status.WrongKind ? TypeError : status === Status.InvalidArgument ? RangeError : Error;
  throw new type(textAt(state.exports.wayfolk_last_error() >>> 0));
}

const release = ({ index, generation }: Id): void => void state.exports.wayfolk_release(index, generation);
const finalizer = typeof FinalizationRegistry === "function" ? new FinalizationRegistry(release) : undefined;

/** An object in WebAssembly. It is freed when this is collected, or disposed of. */
export class Handle implements Subject {
  readonly index: number;
  /** It is 0 once it has been disposed of. */
  generation: number;
  /** For a map, how many changes it has had, for whoever keeps what they read of it. */
  edits = 0;
  declare readonly owner?: object;

  constructor(
    id: Id,
    readonly noun: string,
    readonly is2D = false,
  ) {
    this.index = id.index;
    this.generation = id.generation;
    finalizer?.register(this, id, this);
  }

  /** Hidden, so that logging or stringifying a game's objects meets no cycle. */
  ownedBy(owner: object): this {
    return Object.defineProperty(this, "owner", { value: owner });
  }

  /** Itself, for a call that changes its map. */
  edited(): this {
    this.edits++;
    return this;
  }

  dispose(): void {
    finalizer?.unregister(this);
    release(this);
    this.generation = 0;
  }
}

/** The handle of one of the library's own objects. */
export function handleOf(name: string, value: unknown, noun: string, ...others: string[]): Handle {
  const handle = (value as { handle?: Handle } | null | undefined)?.handle;
  if (handle && (handle.noun === noun || others.includes(handle.noun))) return handle;
  throw wrongType(
    name,
    [noun, ...others].map((noun) => `${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`).join(" or "),
    value,
  );
}
