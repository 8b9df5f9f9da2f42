// Other programs' files. The name's extension tells the format, and appears in errors.

import * as abi from "../generated/files.js";
import { keysOfMeshDef } from "../generated/types.js";
import { NavGrid, gridHandle } from "../grids/nav-grid.js";
import { type Bytes, type PlaneOptions, type Point2, type PointFor, type Vec3, isPlane2D } from "../points.js";
import { fieldsOf, optionsOf, wrongType } from "../wasm/checks.js";
import { type Level, type LevelObject, objectsOf } from "./level.js";
import { NavMesh, navMeshHandle } from "./navmesh.js";
import type { PlanOptions } from "./polygons.js";
import type { ReadyMadeOptions } from "./types.js";
import { type WarningOptions, warner } from "./warnings.js";

/** What the readers of other programs' files have in common. A `.way` file needs none of it. */
export interface FileOptions extends WarningOptions {
  /** Supplies a file that this one names, such as a glTF buffer or a tileset, given its relative path. */
  resolve?: (path: string) => Bytes | string | null | undefined;
  /** What sizes are multiplied by. */
  scale?: number;
}

/** For a file of triangles, whether it is read as a level or as a navmesh. */
export interface ModelFileOptions extends FileOptions {
  /** Read only the nodes or objects of this name. */
  node?: string;
  /** The file's up axis, by default y. What is read always has y up. */
  up?: "y" | "z";
  /** A file with more, counting each instance, is refused. The default is 50 million. */
  maxTriangles?: number;
}

/** Which cells of a tile map are walls. By default, all that is marked in any of the usual ways. */
export interface GridFileOptions extends FileOptions, PlaneOptions {
  /** The Tiled or LDtk layers to read. */
  layers?: readonly string[];
  /** In Tiled, tiles with this property are walls. */
  property?: string;
  /** In Tiled, a cell with no tile or with any other is a wall. Each is a global id less 1. */
  walkableTiles?: readonly number[];
  /** In LDtk, the values that are walls. */
  blockingValues?: readonly number[];
  /** In Tiled, the property of a tile that gives its cell's cost. The default is `"cost"`. */
  costProperty?: string;
  /** In Tiled, makes one square cell of each tile, though the tiles are oblong. */
  squareTiles?: boolean;
  /** In Tiled, the file that defines classes, as a path that `resolve` supplies: a project, or its exported types. */
  project?: string;
  /** In LDtk, the level or world to read. */
  part?: string;
  /** A larger map is refused before its cells are read. The default is 2^26. */
  maxCells?: number;
}

/** For a ready-made navmesh, or for a tile map that is to become one. */
export type NavMeshFileOptions = (ModelFileOptions & ReadyMadeOptions & PlaneOptions) | (GridFileOptions & PlanOptions);

/** `tiles` is a range of a navmesh's, and `voxels` a grid that only Rust and the command line read. */
export type FileKind = "level" | "navmesh" | "grid" | "surface" | "tiles" | "voxels" | "snapshot" | "brush";

/** What a file holds, by its name and its contents. A model is a navmesh if it is both named and shaped as one. */
export function kindOfFile(name: string, contents: Bytes | string, options?: ModelFileOptions): FileKind {
  return abi.kindOfFile(name, contents, settingsOf(name, options));
}

/** The objects of an OBJ, glTF, GLB or three.js JSON file. */
export function readLevel(name: string, contents: Bytes | string, options?: ModelFileOptions): LevelObject[] {
  return abi.fileReadLevel(name, contents, settingsOf(name, options));
}

/**
 * A `.way` file, or a ready-made navmesh in any of those formats, in ours or three-pathfinding's JSON, Polyanya's or Detour's.
 * Of a tile map it makes a navmesh, with the walls as they were drawn.
 */
export function readNavMesh<const O extends NavMeshFileOptions = object>(
  name: string,
  contents: Bytes | string,
  options?: O & NavMeshFileOptions,
): NavMesh<PointFor<O, Vec3>> {
  const { radius, height, maxRadius, tileSize, inset, weld, weldHeight } = fieldsOf<PlanOptions & ReadyMadeOptions>(
    "options",
    options,
  );
  const definition = { radius, height, maxRadius, tileSize, inset, weld, weldHeight };
  const id = abi.fileReadNavmesh(name, contents, definition, settingsOf(name, options), [...keysOfMeshDef, "plane"]);
  return new NavMesh(navMeshHandle(id, isPlane2D((options ?? {}) as PlaneOptions)));
}

/** A `.way` file, or a Tiled, LDtk, Moving AI or text map. */
export function readGrid<const O extends GridFileOptions = object>(
  name: string,
  contents: Bytes | string,
  options?: O & GridFileOptions,
): NavGrid<PointFor<O, Point2>> {
  const id = abi.fileReadGrid(name, contents, settingsOf(name, options), ["plane"]);
  return new NavGrid(gridHandle(id, isPlane2D(options ?? {})));
}

/** Triangles as the text of an OBJ file. Without `decimals` they are exact. */
export function levelToOBJ(level: Level, options?: { decimals?: number }): string {
  return abi.levelToObj(objectsOf(level), optionsOf("options", options, ["decimals"]).decimals);
}

/** Triangles as a binary glTF file, with a named node for each object and no materials. */
export function levelToGLB(level: Level): Uint8Array<ArrayBuffer> {
  return abi.levelToGlb(objectsOf(level));
}

function settingsOf(name: string, options?: FileOptions): object {
  if (typeof name !== "string") throw wrongType("name", "the file's name", name);
  const warn = warner(options);
  const onWarning = (message: string): void => warn(`${name}: ${message}`);
  return { ...fieldsOf("options", options), onWarning };
}
