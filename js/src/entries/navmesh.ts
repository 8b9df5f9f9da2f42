import { bytes } from "../embedded/navmesh.js";
import { embed } from "../runtime/module.js";

export * from "./navmesh-slim.js";

embed(bytes);
