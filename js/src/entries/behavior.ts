import { bytes } from "../embedded/behavior.js";
import { embed } from "../wasm/modules.js";

export * from "./behavior-slim.js";

embed("behavior", bytes);
