// A scenario's files: finding them, checking a tree among them, changing its text, and baking its map.

import * as abi from "../generated/tools.js";
import type { LevelObject } from "../maps/level.js";
import { type WarningOptions, warner } from "../maps/warnings.js";
import type { Bytes } from "../points.js";
import { object } from "../wasm/checks.js";
import type { DiagramNode } from "./inspection.js";

/** Supplies files by their paths, which have `/` between their parts. */
export interface FileSource {
  /** A file's contents, if there is one. */
  read(path: string): Bytes | string | null | undefined;
  /** The names of the files in a folder. It serves to find a Tiled map's project. */
  list?(folder: string): string[] | null | undefined;
}

/** A scenario and all that it names: each file's contents by its path, or what supplies them. */
export type ScenarioFiles = ReadonlyMap<string, Bytes | string> | FileSource;

/** Who hears how the reading goes. */
export interface ScenarioFileOptions extends WarningOptions {
  /** Is told of each tile that is baked. */
  onProgress?: (done: number, total: number) => void;
}

/** A scenario's map before anything is put on it. It is plain data, so a worker can bake it. */
export interface BuiltMap {
  /** What its bytes hold. */
  kind: "navmesh" | "grid" | "surface";
  /** A `.way` file. */
  bytes: Uint8Array<ArrayBuffer>;
  /** The triangles that it was made from, or its `scenery`, in world units. It may be empty. */
  level: LevelObject[];
  /** Whether it was baked from that level. */
  isBaked: boolean;
}

/** One change to a scenario's text. */
export interface ScenarioEdit {
  /** As in `["door", 0, "open"]`. The index after a list's last item adds to the list. */
  path: readonly (string | number)[];
  /** Without one, what is there is removed. */
  value?: unknown;
}

/** Something wrong at a place in a tree's text. */
export interface TreeFault {
  /** The cause, without the place. */
  message: string;
  /** From 1. */
  line: number;
  /** In characters, from 1. */
  column: number;
  /** The name of a function that nobody knows, if that is the fault. */
  unknown: string | null;
}

/** What an editor shows of a tree. */
export interface TreeCheck {
  /** There are none if the text cannot be read. */
  nodes: DiagramNode[];
  /** There are none if it could run. */
  faults: TreeFault[];
}

function sourceOf(files: ScenarioFiles): FileSource {
  if ("read" in object("files", files)) return files as FileSource;
  const contents = files as ReadonlyMap<string, Bytes | string>;
  const parts = Array.from(contents.keys(), (path) => /^(?:(.*)\/)?(.*)$/s.exec(path)!);
  return {
    read: (path) => contents.get(path),
    list: (folder) => parts.filter(([, parent = ""]) => parent === folder).map(([, , name]) => name),
  };
}

/** @internal */
export function callbacksOf(files: ScenarioFiles, options?: ScenarioFileOptions): object {
  const source = sourceOf(files);
  return {
    read: (path: string) => source.read(path),
    list: (folder: string) => source.list?.(folder)?.join("\n"),
    onWarning: warner(options),
    onProgress: ({ done, total }: { done: number; total: number }) => void options?.onProgress?.(done, total),
  };
}

/** The files that a scenario's `map` is made from, and the `others` that it names. It bakes nothing. */
export function scenarioInputs(path: string, files: ScenarioFiles): { map: string[]; others: string[] } {
  return abi.scenarioInputs(path, callbacksOf(files)) as never;
}

/** Reads only a scenario's `[map]` table, and makes that map. */
export function buildScenarioMap(path: string, files: ScenarioFiles, options?: ScenarioFileOptions): BuiltMap {
  return abi.scenarioBuildMap(path, callbacksOf(files, options)) as never;
}

/** Checks `text` as a tree of a scenario's, with its subtrees and its stand-ins. */
export function checkTree(path: string, files: ScenarioFiles, text: string): TreeCheck {
  return abi.scenarioCheckTree(path, text, callbacksOf(files)) as never;
}

/** Changes a scenario's text, and keeps its comments and its layout. */
export function editScenario(text: string, edits: readonly ScenarioEdit[]): string {
  return abi.scenarioEdit(text, JSON.stringify(edits));
}

/** The text of a scenario or a tree, from any common encoding and line ends. */
export function fileText(contents: Bytes): string {
  return abi.fileText(contents);
}
