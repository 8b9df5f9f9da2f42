// Grids of square cells.

import type { Triangles } from "../maps/level.js";
import type { Explanation, IndexOptions } from "../maps/types.js";
import type { Bytes, Obstacle, Point2, PointLike } from "../points.js";
import { listed, object, wrongType } from "../wasm/checks.js";
import { type Handle, faultOf } from "../wasm/engine.js";
import { create } from "../wasm/modules.js";

/** A rectangle on the ground, in world units. */
export interface Bounds {
  /** Where the column `cx` = 0 begins. */
  minX: number;
  /** A grid moves it out to a whole number of cells from `minX`. */
  maxX: number;
  /** Where the row `cz` = 0 begins. */
  minZ: number;
  /** A grid moves it out to a whole number of cells from `minZ`. */
  maxZ: number;
}

/** The extent of a new grid, and the circles that block it. */
export interface NavGridOptions {
  /** The ground to cover. The high sides are moved out to a whole number of cells. */
  bounds: Bounds;
  /** The default is 1. */
  cellSize?: number;
  /** What is added to the radius of each circle. The default is 0.5. */
  agentRadius?: number;
  /** They are read once, so after moving one, give them to `rebuild`. By default there are none. */
  obstacles?: Iterable<Obstacle>;
  /** The default is 2^26. */
  maxCells?: number;
}

/** Rows `cells[cz][cx]`, or a function. 1 or true is a wall, and what is missing is walkable. */
export type CellSource =
  ArrayLike<ArrayLike<number | boolean> | undefined> | ((cx: number, cz: number) => number | boolean);

/** `bounds` and `cellSize` set the grid's size, so entries of `cells` beyond it are ignored. */
export interface NavGridFromCellsOptions extends NavGridOptions {
  /** It is kept, and `rebuild` reads it again. */
  cells: CellSource;
}

/** A round body of the game's own. Any other fields are ignored. */
export interface Collider {
  /** Its centre, in world units. */
  position: { x: number; z: number };
  /** Its own, without the agent's. */
  radius: number;
}

/** The size of whoever asks. The grid prepares a size when it is first used. */
export interface GridBodyOptions {
  /** A body that is wider than a cell takes whole cells. By default it fits in one. */
  radius?: number;
}

/** Made by `createNavGrid`, `createNavGridFromCells` or `readGrid`. */
export class NavGrid {
  /** The high sides are moved out to a whole number of cells. */
  declare readonly bounds: Readonly<Bounds>;
  /** The number of cells along x. */
  declare readonly cols: number;
  /** The number of cells along z. */
  declare readonly rows: number;
  /** The side of a cell, in world units. */
  declare readonly cellSize: number;
  /** What is added to the radius of each circle. It does not widen other walls. */
  declare readonly agentRadius: number;

  /** @internal */
  constructor(
    /** @internal */ readonly handle: Handle,
    private readonly cells?: CellSource,
  ) {
    Object.assign(this, handle.call<object>("grid.describe"));
    if (cells) this.rebuild();
  }

  /** Outside the grid no cell is. */
  isWalkable(cx: number, cz: number): boolean {
    if (typeof cx !== "number" || typeof cz !== "number")
      throw wrongType("cx, cz", "numbers", typeof cx === "number" ? cz : cx);
    if (!(cx >= 0 && cx < this.cols && cz >= 0 && cz < this.rows)) return false;
    const answer = this.handle.engine.exports.grid_is_walkable(this.handle.id, cx, cz);
    if (answer > 1) throw faultOf(4, "this grid is in use by the call that made this callback");
    return answer === 1;
  }

  /** The cell `[cx, cz]` at a point. For a point outside the grid it is outside too. */
  worldToCell(x: number, z: number): Point2;
  worldToCell(point: Readonly<Point2>): Point2;
  worldToCell(x: number | Readonly<Point2>, z?: number): Point2 {
    return this.handle.call("grid.worldToCell", [x, z].flat());
  }

  /** The centre of a cell. */
  cellToWorld(cx: number, cz: number): Point2;
  cellToWorld(cell: Readonly<Point2>): Point2;
  cellToWorld(cx: number | Readonly<Point2>, cz?: number): Point2 {
    return this.handle.call("grid.cellToWorld", [cx, cz].flat());
  }

  /** Blocks each cell whose centre is within `radius` plus the agent radius. */
  blockCircle(x: number, z: number, radius: number): void {
    this.handle.change("grid.edit.blockCircle", [x, z, radius]);
  }

  /** Makes just that cell a wall. Outside the grid it does nothing. */
  blockCell(cx: number, cz: number): void {
    this.handle.change("grid.edit.blockCell", [cx, cz]);
  }

  /** Makes a cell walkable, whatever blocked it. Outside the grid it does nothing. */
  unblockCell(cx: number, cz: number): void {
    this.handle.change("grid.edit.unblockCell", [cx, cz]);
  }

  /** Removes every wall, even those that it was made with, which `rebuild` brings back. Costs stay. */
  unblockAll(): void {
    this.handle.change("grid.edit.unblockAll");
  }

  /** What a unit of distance costs in a cell. The default is 1. */
  costOf(cx: number, cz: number): number {
    return this.handle.call("grid.cost", [cx, cz]);
  }

  /** From 0.001 to 1000. */
  setCost(cx: number, cz: number, cost: number): void {
    this.handle.change("grid.edit.setCost", [cx, cz, cost]);
  }

  /** Drops all edits to walls, reads its cells again, and adds these circles, or else those that it was made with. */
  rebuild(obstacles?: Iterable<Obstacle>): void {
    this.handle.change("grid.edit.rebuild", [this.cells && this.walls(this.cells), obstacles && circlesOf(obstacles)]);
  }

  /** Why a body cannot stand at a point; `null` if it can. */
  whyAt(point: PointLike, options?: GridBodyOptions): Explanation | null {
    return this.handle.call("grid.sized.whyAt", [options, planOf(point)]);
  }

  /** Why no path leads from one point to another; `null` if one does. */
  whyBetween(from: PointLike, to: PointLike, options?: GridBodyOptions): Explanation | null {
    return this.handle.call("grid.sized.whyBetween", [options, planOf(from), planOf(to)]);
  }

  /** For each cell, at `cz * cols + cx`, its connected piece, counted from 1; and 0 for a wall. */
  islands(): Uint32Array {
    return this.handle.call("grid.islands");
  }

  /** Where a body's centre may be, at height 0. */
  toTriangles(options?: GridBodyOptions): Triangles {
    return this.handle.call("grid.sized.triangles", [options]);
  }

  /** To look at or to bake: the objects `floor`, `cheap` and `costly` by the ground's cost, and `wall` as blocks. */
  toLevel(): (Triangles & { name: string })[] {
    return this.handle.call("grid.level");
  }

  /** The text of a JSON file, which `readGrid` loads. */
  toJSONText(): string {
    return this.handle.call("grid.json");
  }

  /** Builds the path index. It is saved with the grid, and serves while the walls are as they are now. */
  buildIndex(options?: IndexOptions): void {
    this.handle.change("grid.edit.buildIndex", [options]);
  }

  /** The bytes that its path index takes, if it has one for the grid as it is now. */
  get indexSize(): number | null {
    return this.handle.call("grid.indexSize");
  }

  /** The grid as a `.way` file. */
  toBytes(): Uint8Array<ArrayBuffer> {
    return this.handle.call("file.save");
  }

  /** Loads a `.way` file, and throws if that holds no grid. */
  static fromBytes(bytes: Bytes): NavGrid {
    return new NavGrid(create("grid", "file.grid", [bytes]));
  }

  /** Frees it now, and not when it is collected. Agents that are on it keep their share of it. */
  dispose(): void {
    this.handle.dispose();
  }

  private walls(cells: CellSource): Uint8Array {
    const { cols, rows } = this;
    const walls = new Uint8Array(cols * rows);
    for (let cz = 0; cz < rows; cz++) {
      const row = typeof cells === "function" ? undefined : cells[cz];
      if (row && typeof row !== "object") throw wrongType(`cells[${cz}]`, "an array", row);
      for (let cx = 0; cx < cols; cx++)
        walls[cz * cols + cx] = (typeof cells === "function" ? cells(cx, cz) : row?.[cx]) ? 1 : 0;
    }
    return walls;
  }
}

/** A grid in which a cell is blocked if its centre is within an obstacle's radius plus the agent radius. */
export function createNavGrid(options: NavGridOptions): NavGrid {
  return new NavGrid(newGrid(options));
}

/** A grid in which each entry of `cells` blocks exactly one cell. */
export function createNavGridFromCells(options: NavGridFromCellsOptions): NavGrid {
  const { cells } = object("options", options);
  if (Object(cells) !== cells) throw wrongType("cells", "an array of rows, or a function", cells);
  return new NavGrid(newGrid(options), cells);
}

function newGrid(options: NavGridOptions): Handle {
  const { bounds, cellSize, agentRadius, obstacles, maxCells } = object("options", options);
  const { minX, maxX, minZ, maxZ } = object("bounds", bounds);
  const settings = { bounds: { minX, maxX, minZ, maxZ }, cellSize, agentRadius, maxCells };
  return create("grid", "grid.new", [{ ...settings, obstacles: obstacles && circlesOf(obstacles) }]);
}

/** Gives the circle of each, for a grid or a sidestep. Heights are ignored. */
export function collidersToObstacles(colliders: Iterable<Collider>): Obstacle[] {
  return listed("colliders", colliders).map((collider, at) => {
    const { x, z } = object(`colliders[${at}].position`, collider?.position);
    return { x, z, radius: collider.radius };
  });
}

/**
 * Just the fields that count, since each may be a whole entity.
 * @internal
 */
export function circlesOf(obstacles: Iterable<Obstacle>): Obstacle[] {
  return listed("obstacles", obstacles).map((circle) => ({ x: circle?.x, z: circle?.z, radius: circle?.radius }));
}

/**
 * The same for a point.
 * @internal
 */
export function planOf(point: PointLike): unknown {
  return typeof point === "object" && point !== null && "x" in point ? { x: point.x, z: point.z } : point;
}
