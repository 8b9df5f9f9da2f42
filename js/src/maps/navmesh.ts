// A navmesh: its queries, and the changes that a game makes to it.

import type { Bytes, PointLike, Vec3 } from "../points.js";
import { draw, listed } from "../wasm/checks.js";
import type { Handle } from "../wasm/engine.js";
import { create } from "../wasm/modules.js";
import { CostField, type CostFieldOptions } from "./cost-field.js";
import { type Level, type Triangles, objectsOf } from "./level.js";
import { Markup } from "./markup.js";
import type { FloorPlan, PlanOptions } from "./polygons.js";
import type {
  BakeOptions,
  Body,
  Explanation,
  IndexOptions,
  Link,
  OpensFor,
  NavMeshPath,
  QueryOptions,
  Raycast,
  ReadyMadeOptions,
  Shape,
  TileRange,
  Volume,
} from "./types.js";

/** Who asks, and how near to the mesh its points must be. */
export interface NavMeshQueryOptions extends QueryOptions {
  /** How far from the mesh a point may be. By default it follows the body's size. */
  reach?: { sideways?: number; up?: number; down?: number };
}

/** By default a path is the shortest, or with costs close to the cheapest, and has no points for slopes. */
export interface NavMeshPathOptions extends NavMeshQueryOptions {
  /** A corridor is quicker to find, and may be a little longer. */
  method?: "shortest" | "corridor";
  /** Add a point wherever the slope changes. */
  followGround?: boolean;
}

/** Who asks, and a source of numbers from 0 to 1. */
export interface RandomPointOptions extends NavMeshQueryOptions {
  /** The default is `Math.random`. */
  random?: () => number;
}

/** Who asks, and what the mesh was baked from. */
export interface WhyOptions extends QueryOptions {
  /** With it, the answer names the object, and its advice is tried by baking again, some twenty times. */
  level?: Level;
  /** The options that the level was baked with. */
  bakeOptions?: BakeOptions;
}

/** What a body can drop and jump. */
export interface LinkLimits {
  /** The deepest fall, in a drop or a jump. */
  drop: number;
  /** The widest gap to jump, from edge to edge. */
  jump: number;
  /** The most that a jump rises. The default is 0. */
  rise?: number;
  /** The distance between take-offs along an edge. By default it is the body's height. */
  spacing?: number;
}

/** A convex piece of the ground, as a body of one size has it. */
export interface Polygon {
  /** What `neighbors` know it by. It holds until the mesh changes, and need not be its index in the list. */
  id: number;
  /** On the ground. Seen from above they run clockwise. */
  corners: Vec3[];
  /** For the edge from each corner to the next, the polygon beyond it. */
  neighbors: (number | null)[];
  /** The number of its area, from 0 to 255, and not its size. */
  area: number;
  /** The index in `groups()` of its connected piece. */
  group: number;
  /** False if a closed door or the query's filter keeps the body out. */
  isOpen: boolean;
}

/** The walkable ground of a level, for bodies of many sizes. A query gives `null` for a point that is off it. */
export class NavMesh {
  /** Its marks, and the means to paint them. They stay in place through changes to the mesh. */
  readonly markup: Markup;

  /** @internal */
  constructor(/** @internal */ readonly handle: Handle) {
    this.markup = new Markup(handle);
  }

  /** Loads a `.way` file. */
  static fromBytes(bytes: Bytes): NavMesh {
    return new NavMesh(create("navmesh", "file.navmesh", [bytes]));
  }

  /** Takes triangles that are already a navmesh, and mends them. */
  static fromTriangles(triangles: Level, options?: ReadyMadeOptions): NavMesh {
    return new NavMesh(create("navmesh", "bake.readyMade", [objectsOf(triangles), options]));
  }

  /** The navmesh of a flat level, in any unit. Its walls are exactly the polygons'. */
  static fromPolygons(plan: FloorPlan, options?: PlanOptions): NavMesh {
    return new NavMesh(create("navmesh", "bake.polygons", [plan, options]));
  }

  /** Puts files from `bakeTiles` together, into the mesh that one bake gives. */
  static merge(parts: Iterable<Bytes>): NavMesh {
    return new NavMesh(create("navmesh", "bake.merge", [listed("parts", parts)]));
  }

  /** A mesh of just these tiles, to load others into. */
  static streamed(tiles: Bytes): NavMesh {
    return new NavMesh(create("navmesh", "bake.stream", [tiles]));
  }

  /** The sizes that it is prepared for. They are saved with it. */
  get bodies(): Body[] {
    return this.query("bodies");
  }

  /** Makes it ready for a size now, and not at that size's first query. */
  prepare(body: Partial<Body>): void {
    this.query("bodies", body);
  }

  /** Builds the path index for each prepared size. It is saved with the mesh, and serves while no ground has a cost. */
  buildIndex(options?: IndexOptions): void {
    this.handle.change("change.buildIndex", [options]);
  }

  /** The bytes that its path index takes, if it has one that a file would keep. */
  get indexSize(): number | null {
    return this.query("indexSize");
  }

  /** The horizontally shortest path, or with costs, close to the cheapest. It is never `null`: see its `outcome`. */
  findPath(from: PointLike, to: PointLike, options?: NavMeshPathOptions): NavMeshPath {
    return this.query("path", options, from, to);
  }

  /** The path to whichever goal is nearest by walking, in one search. */
  findPathToNearest(from: PointLike, goals: Iterable<PointLike>, options?: NavMeshPathOptions): NavMeshPath {
    return this.query("pathToNearest", options, from, listed("goals", goals));
  }

  /** The costs between these points and everywhere, for a crowd with one goal, or to choose among many goals. */
  costField(points: Iterable<PointLike>, options?: CostFieldOptions): CostField {
    const handle = create("cost field", "navmesh.costField", [this.handle.id, options, listed("points", points)]);
    return new CostField(this.handle, handle, { ...options });
  }

  /** Whether a path leads from the first to the second, with no search. It is false if either is off the mesh. */
  isReachable(from: PointLike, to: PointLike, options?: NavMeshQueryOptions): boolean {
    return this.query("isReachable", options, from, to);
  }

  /** Where a body at a point stands. */
  locate(point: PointLike, options?: NavMeshQueryOptions): Vec3 | null {
    return this.query("locate", options, point);
  }

  /** The nearest place, however far away. */
  nearest(point: PointLike, options?: QueryOptions): Vec3 | null {
    return this.query("nearest", options, point);
  }

  /** Moves by a displacement, along any wall in the way. */
  slide(from: PointLike, displacement: PointLike, options?: NavMeshQueryOptions): Vec3 | null {
    return this.query("slide", options, from, displacement);
  }

  /** Walks in a straight line until a wall stops it. */
  raycast(from: PointLike, to: PointLike, options?: NavMeshQueryOptions): Raycast | null {
    return this.query("raycast", options, from, to);
  }

  /**
   * The nearest wall of the same floor within `range`, or `null`: how far the body can move before it touches, where
   * its centre would then be, and the unit direction away from the wall.
   */
  nearestWall(
    from: PointLike,
    range: number,
    options?: NavMeshQueryOptions,
  ): { distance: number; point: Vec3; normal: Vec3 } | null {
    return this.query("nearestWall", options, from, range);
  }

  /** A point anywhere, or in one group, uniform over the area. */
  randomPoint(options?: RandomPointOptions & { group?: number }): Vec3 | null {
    return this.handle.call("navmesh.randomPoint", [options], { random: () => draw(options?.random ?? Math.random) });
  }

  /** A point within `range` of `center` that is joined to it within that circle. */
  randomPointNear(center: PointLike, range: number, options?: RandomPointOptions): Vec3 | null {
    return this.handle.call("navmesh.randomPointNear", [options, center, range], {
      random: () => draw(options?.random ?? Math.random),
    });
  }

  /** The connected pieces, each with a point in it. Here `area` is a horizontal size, and not an area's number. */
  groups(options?: QueryOptions): { area: number; point: Vec3 }[] {
    return this.query("groups", options);
  }

  /** The index in `groups()` of the piece at a point. Links do not join pieces, and doors do not part them. */
  groupOf(point: PointLike, options?: NavMeshQueryOptions): number | null {
    return this.query("groupOf", options, point);
  }

  /** The number of the area at a point, which is 0 for ground that was given none. */
  areaOf(point: PointLike, options?: NavMeshQueryOptions): number | null {
    return this.query("areaOf", options, point);
  }

  /** Why a body cannot stand at a point; `null` if it can. */
  whyAt(point: PointLike, options?: WhyOptions): Explanation | null {
    return this.why("whyAt", options, point);
  }

  /** Why no path leads from one point to another; `null` if one does. */
  whyBetween(from: PointLike, to: PointLike, options?: WhyOptions): Explanation | null {
    return this.why("whyBetween", options, from, to);
  }

  /** Every polygon for one size, even those that a door or the filter closes. */
  polygons(options?: QueryOptions): Polygon[] {
    return this.query("polygons", options);
  }

  /**
   * Triangles that follow the ground, with the numbers of the group and the area of each. Closed doors, and what the
   * filter forbids, are cut out unless `includeClosed` is set.
   */
  toTriangles(
    options?: QueryOptions & { includeClosed?: boolean },
  ): Triangles & { groups: Uint32Array; areas: Uint8Array } {
    return this.query("triangles", options);
  }

  /** One size's mesh as the text of a JSON file, with its links, doors and areas. `wayfolk/navmesh` also loads it. */
  toJSONText(options?: QueryOptions & { decimals?: number }): string {
    return this.query("json", options);
  }

  /** The mesh as a `.way` file, with every prepared size and every change. */
  toBytes(): Uint8Array<ArrayBuffer> {
    return this.handle.call("file.save");
  }

  /** Adds a volume that bodies keep their radius from, and gives its id. */
  addObstacle(shape: Shape): number {
    return this.handle.call("change.addObstacle", [shape]);
  }

  /** Adds a volume that is an obstacle while it is closed, and gives its id. It starts closed unless `isOpen`. */
  addDoor(shape: Shape, isOpen = false): number {
    return this.handle.call("change.addDoor", [shape, isOpen]);
  }

  /** Adds a volume in which the ground counts as the area of this number, from 0 to 255, and gives its id. */
  paintArea(shape: Shape, area: number): number {
    return this.handle.call("change.paintArea", [shape, area]);
  }

  /**
   * Adds a volume in which the cost of this area is added to the ground's own, and gives its id. The ground keeps its
   * area, layers that overlap add up, and a filter that forbids this area keeps out.
   */
  addCostLayer(shape: Shape, area: number): number {
    return this.handle.call("change.addCostLayer", [shape, area]);
  }

  /** It moves no polygon. It throws if the id is not a door's. */
  setDoorOpen(id: number, isOpen: boolean): void {
    this.handle.change("change.setDoorOpen", [id, isOpen]);
  }

  /** Sets who passes a door while it is closed. A world opens it as they come. A new door opens for nobody. */
  setDoorOpensFor(id: number, opensFor: OpensFor): void {
    this.handle.change("change.setDoorOpensFor", [id, opensFor]);
  }

  /** Gives a volume of any role a whole new shape, under the same id. An unknown id throws. */
  moveVolume(id: number, shape: Shape): void {
    this.handle.change("change.moveVolume", [id, shape]);
  }

  /** Leaves the mesh as if that volume had never been added. An unknown id throws. */
  removeVolume(id: number): void {
    this.handle.change("change.removeVolume", [id]);
  }

  /** Every obstacle, door, painted area and cost layer, by its id. A box comes back as a prism. */
  get volumes(): Map<number, Volume> {
    return new Map(this.query<[number, Volume][]>("volumes"));
  }

  /** The cost of a unit of walking in the area of this number, and its flags. Until set they are 1 and 0. */
  getArea(area: number): { cost: number; flags: number } {
    return this.query("area", undefined, area);
  }

  /** For the area of this number: a cost from 0.001 to 10^6, and 32 bits of flags. One that is left out stays. */
  setArea(area: number, options: { cost?: number; flags?: number }): void {
    this.handle.change("change.setArea", [area, options]);
  }

  /** Gives its id. */
  addLink(link: Link): number {
    return this.handle.call("change.addLink", [link]);
  }

  /** An unknown id throws. An agent that is already on the link finishes crossing it. */
  removeLink(id: number): void {
    this.handle.change("change.removeLink", [id]);
  }

  /** Every link, by its id. */
  get links(): Map<number, Link & { from: Vec3; to: Vec3 }> {
    return new Map(this.query<[number, Link & { from: Vec3; to: Vec3 }][]>("links"));
  }

  /** The drops and jumps within some limits, for `addLink`. The level tells walls from gaps. */
  findLinks(level: Level, limits: LinkLimits, options?: QueryOptions): Link[] {
    return this.query("findLinks", options, objectsOf(level), limits);
  }

  /**
   * Finds those drops and jumps, adds them in place of those of an earlier call, and gives their ids. A `rebake` finds
   * them again, even after the mesh is saved and loaded.
   */
  generateLinks(level: Level, limits: LinkLimits, body?: Partial<Body>): number[] {
    return this.handle.call("change.generateLinks", [objectsOf(level), limits, body]);
  }

  /** Bakes again the box between two corners, with the options of the first bake. */
  rebake(level: Level, region: readonly [PointLike, PointLike], options?: BakeOptions): void {
    this.handle.change("change.rebake", [objectsOf(level), region, options]);
  }

  /** A tile's width in world units. Tile `[x, z]` reaches from x to x + 1 times this, and likewise in z. */
  get tileSize(): number {
    return this.query("tileSize");
  }

  /** A copy of the loaded tiles in a range, as a `.way` file. */
  tiles(range: TileRange): Uint8Array<ArrayBuffer> {
    return this.query("tiles", undefined, range);
  }

  /** The tiles that the loaded floor runs on into. */
  missingTiles(): [number, number][] {
    return this.query("missingTiles");
  }

  /** Puts a file from `bakeTiles` or `tiles` in place of what is in its range. It throws if the settings differ. */
  loadTiles(tiles: Bytes): void {
    this.handle.change("change.loadTiles", [tiles]);
  }

  /** The edge of what is left counts as a wall. Volumes and links are kept for when the tiles are back. */
  unloadTiles(range: TileRange): void {
    this.handle.change("change.unloadTiles", [range]);
  }

  /** Frees it now, and not when it is collected. Agents and worlds that are on it keep their share of it. */
  dispose(): void {
    this.handle.dispose();
  }

  private why(verb: string, options: WhyOptions | undefined, ...points: PointLike[]): Explanation | null {
    if (!options?.level) return this.query(verb, options, ...points);
    const { level, bakeOptions, ...asker } = options;
    return this.query(verb, asker, ...points, objectsOf(level), bakeOptions);
  }

  private query<T>(verb: string, options?: QueryOptions, ...values: unknown[]): T {
    return this.handle.call(`navmesh.${verb}`, [options, ...values]);
  }
}
