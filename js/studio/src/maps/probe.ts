// The path between the two points that the user clicked.

import type { Path } from "wayfolk/tools/slim";
import { desk } from "../desk.js";
import type { Ground } from "./ground.js";

let last: { inputs: unknown[]; path: Path | string | null } = { inputs: [], path: null };

/** It is the same object until the map, the ends or the radius change. Text says why the map does not serve that radius. */
export function probedPath(ground: Ground): Path | string | null {
  const inputs = [ground, ground.revision, desk.ends, desk.radius];
  if (inputs.every((input, at) => input === last.inputs[at])) return last.path;
  try {
    last = { inputs, path: desk.ends && ground.queriesFor(desk.radius).path(...desk.ends, desk.radius) };
  } catch (error) {
    last = { inputs, path: (error as Error).message };
  }
  return last.path;
}
