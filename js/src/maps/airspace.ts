// An airspace: where a ball of any size can fly in a level.

import * as abi from "../generated/air.js";
import type { Bytes, PointLike } from "../points.js";
import { Handle, type Id, handleOf } from "../wasm/engine.js";
import { type Level, objectsOf } from "./level.js";
import type { NavMesh } from "./navmesh.js";
import type { Explanation, Filter, Path, Shape } from "./types.js";

/** How an airspace is found. */
export interface AirspaceOptions {
  /** That of the default body, 0.4. Any other is served too. */
  radius?: number;
  /** The size of the finest cells. Openings under one and a half of these may be missed. The default is 1.25 radii. */
  cell?: number;
  /** Opposite corners of where a body's centre may be. By default they are the level's, with room above it. */
  bounds?: readonly [PointLike, PointLike];
  /** If it would take more cells, the build throws. The default is 20 million. */
  maxCells?: number;
}

/** Who flies. */
export interface FlightOptions {
  /** By default the airspace's own. */
  radius?: number;
  /** Its `minAltitude`, `maxAltitude` and `inside` count. */
  filter?: Filter;
}

/** The free space of a level. Give it to a world with `setAirspace`. */
export class Airspace {
  /** @internal */
  readonly handle: Handle;
  /**
   * Each hands a change on to a world, and tells whether that is still there.
   * @internal
   */
  followers: (() => boolean)[] = [];

  private constructor(id: Id) {
    this.handle = new Handle(id, "airspace").ownedBy(this);
  }

  /** All of the level's triangles are solid, from both sides. */
  static build(level: Level, options?: AirspaceOptions): Airspace {
    return new Airspace(abi.airspaceBuild(objectsOf(level), options));
  }

  /** Loads the airspace of a `.way` file, which may hold another map too. */
  static fromBytes(bytes: Bytes): Airspace {
    return new Airspace(abi.airspaceFromBytes(bytes));
  }

  /** Its points are those of the body's centre. An end that is too near to something is first moved clear. */
  findPath(from: PointLike, to: PointLike, options?: FlightOptions): Path {
    return abi.airspaceFindPath(this.handle, from, to, options);
  }

  /** Why no flight gets there, or null if one does. */
  why(from: PointLike, to: PointLike, options?: FlightOptions): Explanation | null {
    return abi.airspaceWhy(this.handle, from, to, options) as Explanation | null;
  }

  /** The distance from a point to the nearest triangle or obstacle, up to `limit`. */
  clearance(point: PointLike, limit: number): number {
    return abi.airspaceClearance(this.handle, point, limit);
  }

  /** Gives its id. */
  addObstacle(shape: Shape): number {
    return this.changed(abi.airspaceAddObstacle(this.handle, shape));
  }

  /** Gives an obstacle another shape or place. */
  moveObstacle(id: number, shape: Shape): void {
    this.changed(abi.airspaceMoveObstacle(this.handle, id, shape));
  }

  /** It throws for an unknown id. */
  removeObstacle(id: number): void {
    this.changed(abi.airspaceRemoveObstacle(this.handle, id));
  }

  /** Replaces its obstacles with a navmesh's obstacles and closed doors, under the same ids. */
  copyObstacles(navmesh: NavMesh): void {
    this.changed(abi.airspaceCopyObstacles(this.handle, handleOf("navmesh", navmesh, "navmesh")));
  }

  /** A `.way` file that holds it: alone, or after another map, whose file is given. */
  toBytes(beside?: Bytes): Uint8Array<ArrayBuffer> {
    return abi.airspaceToBytes(this.handle, beside ?? "");
  }

  /** Frees it now, and not when it is collected. A world keeps its own copy. */
  dispose(): void {
    this.handle.dispose();
  }

  private changed<T>(result: T): T {
    this.followers = this.followers.filter((follow) => follow());
    return result;
  }
}
