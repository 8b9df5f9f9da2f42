// What navmeshes and surfaces take and give. Angles are in radians.

import type { PointLike, Vec3 } from "../points.js";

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
  /** On a surface. A wall is π/2, and a ceiling π. */
  maxSlope?: number;
  /** On a surface, a unit of walking costs one more than this on a wall. */
  slopePenalty?: number;
  /** On a surface, the name of a rule that it was given. */
  rule?: string;
}

/** Who asks. The size is by default the map's own, and another is prepared when it is first used. */
export interface QueryOptions extends Partial<Body> {
  filter?: Filter;
}

export type Outcome = "complete" | "partial" | "start_off_map" | "no_path";
export type Shortfall = "disconnected" | "too_narrow" | "filtered" | "not_loaded" | "goal_off_map";

export interface Path<Point = Vec3> {
  /** A partial path ends at the reachable point that is nearest to the goal. The last two have no points. */
  outcome: Outcome;
  /** Why it is partial. */
  reason: Shortfall | null;
  /** The start, each turn and the end. */
  points: Point[];
  /** On a navmesh it is measured in plan. */
  length: number;
}

export interface Raycast<Point = Vec3> {
  end: Point;
  /** It got to the goal, on the goal's own floor. */
  reached: boolean;
  /** The way that the wall faces, if one stopped it. */
  wallNormal: Vec3 | null;
}

/** A cylinder, a box, or a prism over a convex outline. `base` is the middle of the bottom. */
export type Shape =
  | { base: PointLike; radius: number; height: number }
  | { base: PointLike; size: PointLike; heading?: number }
  | { outline: readonly PointLike[]; height: number };

export type Volume = {
  shape: { base: Vec3; radius: number; height: number } | { outline: Vec3[]; height: number };
} & ({ role: "obstacle" } | { role: "door"; isOpen: boolean } | { role: "area"; area: number });

export interface Link {
  kind: "jump" | "drop" | "ladder" | "teleporter";
  from: PointLike;
  to: PointLike;
  bothWays?: boolean;
  /** In units of walking. By default it is the distance, and for a teleporter 0. */
  cost?: number | null;
  area?: number;
  /** The widest body that may use it. */
  maxRadius?: number | null;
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
  | "one_way";

/** What is in the way, and the sizes or bake settings that would do. */
export interface Explanation {
  cause: Cause;
  message: string;
  at: Vec3;
  beyond: Vec3 | null;
  radius: number | null;
  height: number | null;
  climb: number | null;
  slope: number | null;
}

/** The tiles from `first` to `last`, both included, each as `[x, z]`. */
export interface TileRange {
  first: readonly [number, number];
  last: readonly [number, number];
}

export interface BakeOptions {
  /** The default is 0.4. */
  radius?: number;
  /** The default is 1.8. */
  height?: number;
  /** The highest step. The default is 0.4. */
  climb?: number;
  /** The steepest slope. The default is π/4. */
  slope?: number;
  /** The width of a voxel column. By default it is half the radius. */
  cell?: number;
  up?: "y" | "z";
  /** What the level is multiplied by. */
  scale?: number;
  /** Leave out the floor inside closed pieces. The default is true. */
  solids?: boolean;
  /** The area of the floor on each named object. A name that ends in `*` matches all that begin so. */
  areas?: Record<string, number>;
  /** The objects that nobody stands on. */
  unwalkable?: readonly string[];
  minIslandArea?: number;
  /** Keep only the island nearest to each. */
  seeds?: readonly PointLike[];
  /** The range of bodies that the mesh serves: by default half to twice the height, and a radius of 4. */
  minHeight?: number;
  maxHeight?: number;
  maxRadius?: number;
  /** Keep what `whyAt` needs. The default is true. */
  notes?: boolean;
  maxColumns?: number;
}

export interface ReadyMadeOptions {
  /** The distance from the true walls that the mesh was made with. */
  inset?: number;
  /** Vertices this close in plan become one. The default is 0.001. */
  weld?: number;
  /** Edges are joined if their heights differ by no more. The default is 0.05. */
  weldHeight?: number;
  /** The height of the bodies that use it. The default is 1.8. */
  height?: number;
  maxRadius?: number;
}

export interface IndexOptions {
  /** The most memory that a path index may take, for each size. The default is 256 MB. */
  maxBytes?: number;
}
