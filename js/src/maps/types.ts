// What navmeshes and surfaces take and give. Angles are in radians.

import type { PointLike, Vec3 } from "../points.js";

/** A character's size, as an upright cylinder in world units. */
export interface Body {
  /** The distance that it keeps from walls. */
  radius: number;
  /** The headroom that it needs. */
  height: number;
}

/** Where a character will go, and what the ground costs it. */
export interface Filter {
  /** By area: what a unit of walking costs, in place of the map's cost. */
  costs?: Record<number, number>;
  /** Areas to keep out of. */
  forbid?: readonly number[];
  /** Keep out of each area that has any of these flags. */
  forbidFlags?: number;
  /** It passes the closed doors that open for any of these names. */
  keys?: readonly string[];
  /** On a surface. A wall is π/2, and a ceiling π. */
  maxSlope?: number;
  /** On a surface, a unit of walking costs one more than this on a wall. */
  slopePenalty?: number;
  /** On a surface, the name of a rule that it was given. */
  rule?: string;
  /** In the air, the least height above the ground. */
  minAltitude?: number;
  /** In the air, the most. */
  maxAltitude?: number;
  /** In the air, it keeps to the box round these points, as a swimmer keeps to its water. */
  inside?: readonly PointLike[];
}

/** Who asks. The size is by default the map's own, and another is prepared when it is first used. */
export interface QueryOptions extends Partial<Body> {
  /** Its own costs and forbidden ground. By default it takes the map as it is. */
  filter?: Filter;
}

/** How a search ended. Only `"complete"` reaches the goal, and `"partial"` leads as near as it can. */
export type Outcome = "complete" | "partial" | "start_off_map" | "no_path";
/**
 * Why a path stops short: no floor joins its ends, a gap is too narrow or too low, a closed door or the filter blocks
 * it, it may lie in missing tiles, or the goal is off the map.
 */
export type Shortfall = "disconnected" | "too_narrow" | "filtered" | "not_loaded" | "goal_off_map";

/** What a search gives, whether or not it got to the goal. */
export interface Path<Point = Vec3> {
  /** A partial path ends at the reachable point that is nearest to the goal. The last two have no points. */
  outcome: Outcome;
  /** Why it is partial. */
  reason: Shortfall | null;
  /** The start, each turn and the end. */
  points: Point[];
  /** On a navmesh it is measured horizontally. */
  length: number;
}

/** The result of a straight walk along the ground. */
export interface Raycast<Point = Vec3, Normal = Vec3> {
  /** Where the body's centre stopped, on the ground. */
  end: Point;
  /** It got to the goal, on the goal's own floor. */
  reached: boolean;
  /** The direction that the wall faces, if one stopped it. */
  wallNormal: Normal | null;
}

/** A cylinder, a box, or a prism over an outline, which may be concave. `base` is the middle of the bottom. On a 2D map it needs no height. */
export type Shape =
  | { base: PointLike; radius: number; height?: number }
  | { base: PointLike; size: PointLike; heading?: number }
  | { outline: readonly PointLike[]; height?: number };

/** Who passes a closed door: everyone, those whose filter has one of these `keys`, or nobody. */
export type OpensFor = "all" | readonly string[] | null;

/** An obstacle, a door, a painted area or a cost layer of a navmesh. `area` is an area's number, and not a size. */
export type Volume<P = Vec3> = {
  shape: { base: P; radius: number; height: number } | { outline: P[]; height: number };
} & (
  | { role: "obstacle" }
  | { role: "door"; isOpen: boolean; opensFor: OpensFor }
  | { role: "area"; area: number }
  | { role: "costLayer"; area: number }
);

/** An off-mesh link: a connection between two places of a navmesh that is not walked. */
export interface Link {
  /** How an agent crosses: in an arc, out and down, up and across, or at once. */
  kind: "jump" | "drop" | "ladder" | "teleporter";
  /** Its entrance. For each size it moves to the ground close by, and with none the link is not used. */
  from: PointLike;
  /** Its exit, which moves to the ground as `from` does. */
  to: PointLike;
  /** It also leads from `to` to `from`. The default is false. */
  bothWays?: boolean;
  /** In units of walking. By default it is the distance, and for a teleporter 0. */
  cost?: number | null;
  /** The number of the area that filters take it for, whose cost multiplies its own. The default is 0. */
  area?: number;
  /** The widest body that may use it. */
  maxRadius?: number | null;
  /** How many agents may be on it at once. By default it is 1 on a ladder, and otherwise any number. */
  capacity?: number | null;
  /** A number of the game's own. */
  tag?: number;
}

/** Why a point cannot be stood on, or two are not connected. Later releases may add causes. */
export type Cause =
  | "no_ground"
  | "too_steep"
  | "faces_down"
  | "too_low"
  | "too_near_wall"
  | "inside_solid"
  | "obstacle"
  | "closed_door"
  | "filtered"
  | "unwalkable"
  | "pruned"
  | "not_loaded"
  | "unknown"
  | "too_narrow"
  | "step_too_high"
  | "gap"
  | "one_way"
  | "outside_airspace"
  | "outside_limits"
  | "enclosed";

/** What is in the way, and the sizes or bake settings that would do. */
export interface Explanation<P = Vec3> {
  /** For code to act on. For two points of which one is off the map, it is the cause for that one. */
  cause: Cause;
  /** All of this as a sentence, for people to read. */
  message: string;
  /** Where the trouble is, which for two points may be anywhere on the route. */
  at: P;
  /** The other side of a gap or a step, or the wall that is too near; otherwise `null`. */
  beyond: P | null;
  /** The name of the level's object that is in the way, if the question gave the `level`. */
  object: string | null;
  /** A body's radius that would do, if one is known. */
  radius: number | null;
  /** A body's height that would do, if one is known. */
  height: number | null;
  /** A `climb` to bake with that should do, if one is known. It has been tried if the question gave the `level`. */
  climb: number | null;
  /** A `slope` to bake with that should do, in radians, if one is known. It is tried as `climb` is. */
  slope: number | null;
}

/** The tiles from `first` to `last`, both included, each as `[x, z]`. */
export interface TileRange {
  /** The least x and z, in tiles and not in world units. They may be negative. */
  first: readonly [number, number];
  /** The greatest x and z. For one tile it is the same as `first`. */
  last: readonly [number, number];
}

/** How a level is baked. Lengths are in world units, after `scale`, and angles are in radians. */
export interface BakeOptions {
  /** The default is 0.4. */
  radius?: number;
  /** The default is 1.8. A radius under 0.1 or over 3 is taken not to be in metres, and then it is 4.5 radii. */
  height?: number;
  /** The highest step. The default is 0.4, and in proportion to a height under 0.45 or over 13.5. */
  climb?: number;
  /** The steepest slope. The default is π/4. */
  slope?: number;
  /** The width of a voxel column. By default it is half the radius. */
  cell?: number;
  /** The level's up axis, by default y. The mesh always has y up. */
  up?: "y" | "z";
  /** What the level is multiplied by. */
  scale?: number;
  /** Leave out the floor inside closed pieces. The default is true. */
  solids?: boolean;
  /** The area's number for the floor on each named object. A name that ends in `*` matches all that begin so. */
  areas?: Record<string, number>;
  /** The objects that nobody stands on. */
  unwalkable?: readonly string[];
  /** A size in square units: islands of floor that are smaller are left out. The default is 0. */
  minIslandArea?: number;
  /** Keep only the island nearest to each. */
  seeds?: readonly PointLike[];
  /** The height of the shortest body that the mesh serves. The default is half of `height`. */
  minHeight?: number;
  /** The height of the tallest body that it serves: by default twice `height`, and at most 63 times. */
  maxHeight?: number;
  /** The greatest radius that it serves. The default is ten default climbs, and it is never less than `radius`. */
  maxRadius?: number;
  /** Keep what `whyAt` needs. The default is true. */
  notes?: boolean;
  /** A level that covers more voxel columns, counted in whole tiles, is refused. The default is 2^32. */
  maxColumns?: number;
}

/** How triangles that are already a navmesh are mended, and which bodies they serve. */
export interface ReadyMadeOptions {
  /** The distance from the true walls that the mesh was made with. */
  inset?: number;
  /** Vertices this close horizontally become one. The default is 0.001. */
  weld?: number;
  /** Edges are joined if their heights differ by no more. The default is 0.05. */
  weldHeight?: number;
  /** The height of the bodies that use it. The default is 1.8. */
  height?: number;
  /** The greatest radius that the mesh serves. The default is 4. */
  maxRadius?: number;
}

/** The limit on what `buildIndex` makes. */
export interface IndexOptions {
  /** The most memory that a path index may take, for each size. The default is 256 MB. */
  maxBytes?: number;
}

/** A path on a navmesh. If there is no path to the goal, `outcome` says so and nothing throws. */
export interface NavMeshPath<Point = Vec3> extends Path<Point> {
  /** The length in each area times its cost, and the costs of the links. */
  cost: number;
  /** The links that it takes, each with the index in `points` of its entrance. */
  links: { index: number; id: number }[];
  /** Which of several goals it leads to. */
  goal: number | null;
}
