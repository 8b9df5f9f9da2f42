// The build makes this one file, with no WebAssembly of its own. It holds all of `wayfolk` too.

import { loadWhole } from "../wasm/engine.js";
import type { WasmSource } from "../wasm/source.js";

export * from "./tools.js";
export * from "./wayfolk.js";

/** Hands over `tools.wasm`. With bytes or a module it is ready at once, and with a loader when the promise is. */
export function loadWasm(source: WasmSource): Promise<void> {
  return loadWhole(source, "tools.wasm", "wayfolk_scenario_load");
}
