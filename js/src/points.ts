/** A point on the ground: `[x, z]`. */
export type Point2 = [number, number];

/** A point in space, with y up. */
export interface Vec3 {
  x: number;
  y: number;
  z: number;
}

/** `{x, y, z}` or `[x, y, z]`; or with no height, `{x, z}` or `[x, z]`. */
export type PointLike = { readonly x: number; readonly y?: number; readonly z: number } | ArrayLike<number>;

/** A circle on the ground. */
export interface Obstacle {
  x: number;
  z: number;
  radius: number;
}

/** The contents of a file. */
export type Bytes = Uint8Array | ArrayBuffer;
