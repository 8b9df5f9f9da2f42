/** A point on the ground: `[x, z]`. */
export type Point2 = [number, number];

/** A point in space, with y up. */
export interface Vec3 {
  /** In world units. A heading of π/2 faces +X. */
  x: number;
  /** The height, in world units. */
  y: number;
  /** In world units. A heading of 0 faces +Z. */
  z: number;
}

/** `{x, y, z}` or `[x, y, z]`; or with no height, `{x, z}` or `[x, z]`. */
export type PointLike = { readonly x: number; readonly y?: number; readonly z: number } | ArrayLike<number>;

/** A circle on the ground. */
export interface Obstacle {
  /** Of its centre, in world units. */
  x: number;
  /** Of its centre, in world units. */
  z: number;
  /** Its own, 0 or more. A grid or a sidestep adds its `agentRadius`. */
  radius: number;
}

/** The contents of a file. */
export type Bytes = Uint8Array | ArrayBuffer;
