// Recording a world, for the replay or the studio.

import type { World, WorldMap } from "../agents/world.js";
import * as abi from "../generated/tools.js";
import { type Level, objectsOf } from "../maps/level.js";
import { optionsOf } from "../wasm/checks.js";
import { handleOf } from "../wasm/engine.js";

/** How a replay looks. */
export interface RecordOptions {
  /** Its heading. */
  title?: string;
  /** The triangles to show. By default they are the world's scenery, or else its map. */
  level?: Level;
}

/** What a world has done since `record`. A long one keeps fewer frames, so that it stays at some tens of megabytes. */
export interface Recording {
  /** The replay so far: one file that any browser and the studio open. */
  toHTML(): string;
  /** Records no more. */
  stop(): void;
}

/** Records a world's map, tracks, events and trees, now and after each step. It ends any earlier recording of it. */
export function record<M extends WorldMap, P>(world: World<M, P>, options?: RecordOptions): Recording {
  const handle = handleOf("world", world, "world");
  const { title, level } = optionsOf("options", options, ["title", "level"]);
  abi.worldRecord(handle, title ?? "Recording", level ? objectsOf(level) : []);
  return { toHTML: () => abi.worldRecording(handle), stop: () => abi.worldStopRecording(handle) };
}

/** A new page for the JSON in a replay's element `#recording`. It runs none of that replay's own code. */
export function replayPage(recording: string): string {
  return abi.replayPage(recording);
}
