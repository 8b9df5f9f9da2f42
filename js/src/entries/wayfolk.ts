import { bytes } from "../embedded/wayfolk.js";
import { embed } from "../wasm/modules.js";

export * from "./wayfolk-slim.js";

embed("wayfolk", bytes);
