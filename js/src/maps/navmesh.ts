// A navmesh: its queries, and the changes that a game makes to it.

import * as abi from "../generated/navmesh.js";
import {
  type Bytes,
  type PlaneOptions,
  type PointFor,
  type PointLike,
  type Vec2,
  type Vec3,
  isPlane2D,
} from "../points.js";
import { draw, fieldsOf, given, optionsOf } from "../wasm/checks.js";
import { Handle, type Id } from "../wasm/engine.js";
import { CostField, type CostFieldOptions } from "./cost-field.js";
import { type Level, type Triangles, objectsOf } from "./level.js";
import { Markup } from "./markup.js";
import { type FloorPlan, type PlanOptions, type PolygonWithHoles, in2D } from "./polygons.js";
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

/** The type of the points that the navmesh of a plan gives. */
export type PointOfPlan<Plan extends FloorPlan> = Plan["floors"][number] extends
  readonly (infer Corner)[] | { outline: readonly (infer Corner)[] }
  ? Corner extends { z: number } | ArrayLike<number>
    ? Corner extends { w: number }
      ? Vec2
      : Vec3
    : Vec2
  : Vec3;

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
export interface Polygon<P = Vec3> {
  /** What `neighbors` know it by. It holds until the mesh changes, and need not be its index in the list. */
  id: number;
  /** On the ground. Seen from above they run clockwise. */
  corners: P[];
  /** For the edge from each corner to the next, the polygon beyond it. */
  neighbors: (number | null)[];
  /** The number of its area, from 0 to 255, and not its size. */
  area: number;
  /** The index in `groups()` of its connected piece. */
  group: number;
  /** False if a closed door or the query's filter keeps the body out. */
  isOpen: boolean;
}

/**
 * The walkable ground of a level, for bodies of many sizes. A query gives `null` for a point that is off it. `P` is the
 * type of the points that it gives.
 */
export class NavMesh<P = Vec3> {
  /** Its marks, and the means to paint them. They stay in place through changes to the mesh. */
  readonly markup: Markup<P>;

  /** @internal */
  constructor(/** @internal */ readonly handle: Handle) {
    this.markup = new Markup(handle);
  }

  /** Loads a `.way` file. */
  static fromBytes<const O extends PlaneOptions = object>(bytes: Bytes, options?: O): NavMesh<PointFor<O, Vec3>> {
    const is2D = isPlane2D(optionsOf("options", options, ["plane"]));
    return new NavMesh(navMeshHandle(abi.navmeshFromBytes(bytes), is2D));
  }

  /** Takes triangles that are already a navmesh, and mends them. */
  static fromTriangles(triangles: Level, options?: ReadyMadeOptions): NavMesh {
    return new NavMesh(navMeshHandle(abi.navmeshFromTriangles(objectsOf(triangles), options)));
  }

  /** The navmesh of a flat level, in any unit. Its walls are exactly the polygons'. If those are `{x, y}`, so are its results. */
  static fromPolygons<Plan extends FloorPlan, const O extends PlanOptions = object>(
    plan: Plan,
    options?: O & PlanOptions,
  ): NavMesh<PointFor<O, PointOfPlan<Plan>>> {
    const floor = plan?.floors?.[0];
    const corners = (floor as PolygonWithHoles | undefined)?.outline ?? floor;
    // An outline whose every z is 0 has no area, unless its y lies on the ground.
    const hasY = (corner: Partial<Vec3> | null): boolean => corner?.y !== undefined && !corner.z;
    const is2D = isPlane2D(options ?? {}, Array.isArray(corners) && corners.every(hasY));
    const id = abi.navmeshFromPolygons(is2D ? in2D(plan) : (plan ?? {}), options, ["plane"]);
    return new NavMesh(navMeshHandle(id, is2D));
  }

  /** Puts files from `bakeTiles` together, into the mesh that one bake gives. */
  static merge(parts: Iterable<Bytes>): NavMesh {
    return new NavMesh(navMeshHandle(abi.navmeshMerge(parts)));
  }

  /** A mesh of just these tiles, to load others into. */
  static streamed(tiles: Bytes): NavMesh {
    return new NavMesh(navMeshHandle(abi.navmeshStreamed(tiles)));
  }

  /** The sizes that it is prepared for. They are saved with it. */
  get bodies(): Body[] {
    return abi.navmeshBodies(this.handle, null);
  }

  /** Makes it ready for a size now, and not at that size's first query. */
  prepare(body: Partial<Body>): void {
    abi.navmeshBodies(this.handle, body);
  }

  /** Builds the path index for each prepared size. It is saved with the mesh, and serves while no ground has a cost. */
  buildIndex(options?: IndexOptions): void {
    abi.navmeshBuildIndex(this.handle, options);
  }

  /** The bytes that its path index takes, if it has one that a file would keep. */
  get indexSize(): number | null {
    return abi.navmeshIndexSize(this.handle);
  }

  /** The horizontally shortest path, or with costs, close to the cheapest. It is never `null`: see its `outcome`. */
  findPath(from: PointLike, to: PointLike, options?: NavMeshPathOptions): NavMeshPath<P> {
    return abi.navmeshFindPath(this.handle, from, to, options) as NavMeshPath<P>;
  }

  /** The path to whichever goal is nearest by walking, in one search. */
  findPathToNearest(from: PointLike, goals: Iterable<PointLike>, options?: NavMeshPathOptions): NavMeshPath<P> {
    return abi.navmeshFindPathToNearest(this.handle, from, goals, options) as NavMeshPath<P>;
  }

  /** The costs between these points and everywhere, for a crowd with one goal, or to choose among many goals. */
  costField(points: Iterable<PointLike>, options?: CostFieldOptions): CostField<P> {
    const { outward, within, ...asker } = fieldsOf("options", options);
    abi.navmeshBodies(this.handle, asker, ["outward", "within"]);
    const field = new Handle(abi.costFieldCreate(this.handle, points, outward, within), "cost field");
    return new CostField(this.handle, field, Object.keys(asker).length > 0 ? asker : undefined);
  }

  /** Whether a path leads from the first to the second, with no search. It is false if either is off the mesh. */
  isReachable(from: PointLike, to: PointLike, options?: NavMeshQueryOptions): boolean {
    return abi.navmeshIsReachable(this.handle, from, to, options);
  }

  /** Where a body at a point stands. */
  locate(point: PointLike, options?: NavMeshQueryOptions): P | null {
    return abi.navmeshLocate(this.handle, point, options) as P | null;
  }

  /** The nearest place, however far away. */
  nearest(point: PointLike, options?: QueryOptions): P | null {
    return abi.navmeshNearest(this.handle, point, options) as P | null;
  }

  /** Moves by a displacement, along any wall in the way. */
  slide(from: PointLike, displacement: PointLike, options?: NavMeshQueryOptions): P | null {
    return abi.navmeshSlide(this.handle, from, displacement, options) as P | null;
  }

  /** Walks in a straight line until a wall stops it. */
  raycast(from: PointLike, to: PointLike, options?: NavMeshQueryOptions): Raycast<P, P> | null {
    return abi.navmeshRaycast(this.handle, from, to, options) as Raycast<P, P> | null;
  }

  /**
   * The nearest wall of the same floor within `range`, or `null`: how far the body can move before it touches, where
   * its centre would then be, and the unit direction away from the wall.
   */
  nearestWall(
    from: PointLike,
    range: number,
    options?: NavMeshQueryOptions,
  ): { distance: number; point: P; normal: P } | null {
    return abi.navmeshNearestWall(this.handle, from, range, options) as never;
  }

  /** A point anywhere, or in one group, uniform over the area. */
  randomPoint(options?: RandomPointOptions & { group?: number }): P | null {
    const random = options?.random ?? Math.random;
    const draws = [draw(random), draw(random), draw(random)];
    return abi.navmeshRandomPoint(this.handle, draws, options?.group, options, ["random", "group"]) as P | null;
  }

  /** A point within `range` of `center` that is joined to it within that circle. */
  randomPointNear(center: PointLike, range: number, options?: RandomPointOptions): P | null {
    const random = (): number => draw(options?.random ?? Math.random);
    return abi.navmeshRandomPointNear(this.handle, center, range, random, options, ["random"]) as P | null;
  }

  /** The connected pieces, each with a point in it. Here `area` is a horizontal size, and not an area's number. */
  groups(options?: QueryOptions): { area: number; point: P }[] {
    return abi.navmeshGroups(this.handle, options) as never;
  }

  /** The index in `groups()` of the piece at a point. Links do not join pieces, and doors do not part them. */
  groupOf(point: PointLike, options?: NavMeshQueryOptions): number | null {
    return abi.navmeshGroupOf(this.handle, point, options);
  }

  /** The number of the area at a point, which is 0 for ground that was given none. */
  areaOf(point: PointLike, options?: NavMeshQueryOptions): number | null {
    return abi.navmeshAreaOf(this.handle, point, options);
  }

  /** Why a body cannot stand at a point; `null` if it can. */
  whyAt(point: PointLike, options?: WhyOptions): Explanation<P> | null {
    return this.why(point, null, options);
  }

  /** Why no path leads from one point to another; `null` if one does. */
  whyBetween(from: PointLike, to: PointLike, options?: WhyOptions): Explanation<P> | null {
    return this.why(from, given("to", to), options);
  }

  /** Every polygon for one size, even those that a door or the filter closes. */
  polygons(options?: QueryOptions): Polygon<P>[] {
    return abi.navmeshPolygons(this.handle, options) as Polygon<P>[];
  }

  /**
   * Triangles that follow the ground, with the numbers of the group and the area of each. Closed doors, and what the
   * filter forbids, are cut out unless `includeClosed` is set.
   */
  toTriangles(
    options?: QueryOptions & { includeClosed?: boolean },
  ): Triangles & { groups: Uint32Array; areas: Uint8Array } {
    return abi.navmeshTriangles(this.handle, options?.includeClosed, options, ["includeClosed"]);
  }

  /** One size's mesh as the text of a JSON file, with its links, doors and areas. `wayfolk/navmesh` also loads it. */
  toJSONText(options?: QueryOptions & { decimals?: number }): string {
    return abi.navmeshToJson(this.handle, options?.decimals, options, ["decimals"]);
  }

  /** The mesh as a `.way` file, with every prepared size and every change. */
  toBytes(): Uint8Array<ArrayBuffer> {
    return abi.navmeshToBytes(this.handle);
  }

  /** Whether, with this obstacle added, any of these places would lose its way to another. Nothing changes. */
  wouldCut(shape: Shape, places: Iterable<PointLike>, options?: NavMeshQueryOptions): boolean {
    return abi.navmeshWouldCut(this.handle, this.upright(shape), places, options);
  }

  /** Adds a volume that bodies keep their radius from, and gives its id. */
  addObstacle(shape: Shape): number {
    return abi.navmeshAddObstacle(this.handle.edited(), this.upright(shape));
  }

  /** Adds a volume that is an obstacle while it is closed, and gives its id. It starts closed unless `isOpen`. */
  addDoor(shape: Shape, isOpen = false): number {
    return abi.navmeshAddDoor(this.handle.edited(), this.upright(shape), isOpen);
  }

  /** Adds a volume in which the ground counts as the area of this number, from 0 to 255, and gives its id. */
  paintArea(shape: Shape, area: number): number {
    return abi.navmeshPaintArea(this.handle.edited(), this.upright(shape), area);
  }

  /**
   * Adds a volume in which the cost of this area is added to the ground's own, and gives its id. The ground keeps its
   * area, layers that overlap add up, and a filter that forbids this area keeps out.
   */
  addCostLayer(shape: Shape, area: number): number {
    return abi.navmeshAddCostLayer(this.handle.edited(), this.upright(shape), area);
  }

  /** It moves no polygon. It throws if the id is not a door's. */
  setDoorOpen(id: number, isOpen: boolean): void {
    abi.navmeshSetDoorOpen(this.handle.edited(), id, given("isOpen", isOpen));
  }

  /** Sets who passes a door while it is closed. A world opens it as they come. A new door opens for nobody. */
  setDoorOpensFor(id: number, opensFor: OpensFor): void {
    abi.navmeshSetDoorOpensFor(this.handle.edited(), id, opensFor);
  }

  /** Gives a volume of any role a whole new shape, under the same id. An unknown id throws. */
  moveVolume(id: number, shape: Shape): void {
    abi.navmeshMoveVolume(this.handle.edited(), id, this.upright(shape));
  }

  /** Leaves the mesh as if that volume had never been added. An unknown id throws. */
  removeVolume(id: number): void {
    abi.navmeshRemoveVolume(this.handle.edited(), id);
  }

  /** Every obstacle, door, painted area and cost layer, by its id. A box comes back as a prism. */
  get volumes(): Map<number, Volume<P>> {
    const volumes = abi.navmeshVolumes(this.handle).map(({ id, role, shape, isOpen, opensFor, area }) => {
      const { base, radius, outline, height } = shape;
      const details = role === "door" ? { isOpen, opensFor } : role === "obstacle" ? {} : { area };
      return [id, { shape: base ? { base, radius, height } : { outline, height }, role, ...details }];
    });
    return new Map(volumes as [number, Volume<P>][]);
  }

  /** The cost of a unit of walking in the area of this number, and its flags. Until set they are 1 and 0. */
  getArea(area: number): { cost: number; flags: number } {
    return abi.navmeshArea(this.handle, area) as never;
  }

  /** For the area of this number: a cost from 0.001 to 10^6, and 32 bits of flags. One that is left out stays. */
  setArea(area: number, options: { cost?: number; flags?: number }): void {
    abi.navmeshSetArea(this.handle.edited(), area, options);
  }

  /** Gives its id. */
  addLink(link: Link): number {
    return abi.navmeshAddLink(this.handle.edited(), link ?? {});
  }

  /** An unknown id throws. An agent that is already on the link finishes crossing it. */
  removeLink(id: number): void {
    abi.navmeshRemoveLink(this.handle.edited(), id);
  }

  /** Every link, by its id. */
  get links(): Map<number, Omit<Link, "from" | "to"> & { from: P; to: P }> {
    return new Map(Object.entries(abi.navmeshLinks(this.handle)).map(([id, link]) => [Number(id), link as never]));
  }

  /** The drops and jumps within some limits, for `addLink`. The level tells walls from gaps. */
  findLinks(level: Level, limits: LinkLimits, options?: QueryOptions): Link[] {
    return abi.navmeshFindLinks(this.handle, objectsOf(level), limits ?? {}, options);
  }

  /**
   * Finds those drops and jumps, adds them in place of those of an earlier call, and gives their ids. A `rebake` finds
   * them again, even after the mesh is saved and loaded.
   */
  generateLinks(level: Level, limits: LinkLimits, body?: Partial<Body>): number[] {
    return abi.navmeshGenerateLinks(this.handle.edited(), objectsOf(level), limits ?? {}, body);
  }

  /** Bakes again the box between two corners, with the options of the first bake. */
  rebake(level: Level, region: readonly [PointLike, PointLike], options?: BakeOptions): void {
    abi.navmeshRebake(this.handle.edited(), objectsOf(level), region?.[0], region?.[1], options);
  }

  /** A tile's width in world units. Tile `[x, z]` reaches from x to x + 1 times this, and likewise in z. */
  get tileSize(): number {
    return abi.navmeshTileSize(this.handle);
  }

  /** A copy of the loaded tiles in a range, as a `.way` file. */
  tiles(range: TileRange): Uint8Array<ArrayBuffer> {
    return abi.navmeshTiles(this.handle, range);
  }

  /** The tiles that the loaded floor runs on into. */
  missingTiles(): [number, number][] {
    return abi.navmeshMissingTiles(this.handle);
  }

  /** Puts a file from `bakeTiles` or `tiles` in place of what is in its range. It throws if the settings differ. */
  loadTiles(tiles: Bytes): void {
    abi.navmeshLoadTiles(this.handle.edited(), tiles);
  }

  /** The edge of what is left counts as a wall. Volumes and links are kept for when the tiles are back. */
  unloadTiles(range: TileRange): void {
    abi.navmeshUnloadTiles(this.handle.edited(), range);
  }

  /** Frees it now, and not when it is collected. Agents and worlds that are on it keep their share of it. */
  dispose(): void {
    this.handle.dispose();
  }

  private why(from: PointLike, to: PointLike | null, options?: WhyOptions): Explanation<P> | null {
    const objects = options?.level && objectsOf(options.level);
    return abi.navmeshWhy(this.handle, from, to, objects, options?.bakeOptions, options, [
      "level",
      "bakeOptions",
    ]) as Explanation<P> | null;
  }

  /** A 2D game's shapes need no height. */
  private upright(shape: Shape): object {
    if (!this.handle.is2D) return shape;
    const {
      size,
      height = this.bodies[0].height,
      ...rest
    } = fieldsOf("shape", shape) as { size?: Partial<Vec2 & ArrayLike<number>>; height?: number };
    const [width, depth] = size?.length === 2 ? [size[0], size[1]] : [size?.x, size?.y];
    return depth === undefined ? { ...rest, size, height } : { ...rest, size: [width, height, depth] };
  }
}

/** @internal */
export function navMeshHandle(id: Id, is2D = false): Handle {
  return new Handle(id, "navmesh", is2D);
}
