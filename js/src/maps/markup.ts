// Values painted on the triangles and edges of a navmesh or a surface.

import * as abi from "../generated/markup.js";
import type { Bytes, PointLike, Vec3 } from "../points.js";
import { withoutNulls } from "../wasm/conversions.js";
import type { Handle } from "../wasm/engine.js";
import { type Level, objectsOf } from "./level.js";
import type { QueryOptions } from "./types.js";

/** What a mark or a blackboard can hold. */
export type Value = null | boolean | number | string | Vec3 | readonly Value[] | { readonly [name: string]: Value };

/**
 * What a brush takes at its points: the nearest triangle or edge, what is in a sphere or a box round each, what is
 * along the line through them, or all that is reached without crossing a sharper `crease`. Angles are in radians.
 */
export type BrushTip =
  | { tip: "single" }
  | { tip: "sphere" | "stroke"; radius: number }
  | { tip: "box"; size: PointLike; heading?: number }
  | { tip: "flood"; crease: number };

/** A shape and the values to paint with it. Its name is itself a value, by default `true`. */
export type Brush = BrushTip & {
  /** It erases the marks that have a value of this name, and with an empty name, all. */
  name: string;
  /** The value `area` makes the ground count as that area. */
  values?: Record<string, Value>;
  /** The default is triangles. */
  on?: "triangles" | "edges";
};

/** What one use of a brush left, less what has been erased from it. It is a copy. */
export interface Mark<P = Vec3> {
  /** What `paint` gave, and what `remove` and `projection` take. */
  id: number;
  /** Whether it covers the ground itself, or the border and the lines between triangles. */
  on: "triangles" | "edges";
  /** Those of its brush, the brush's name among them. */
  values: Record<string, Value>;
  /** A point of it: where it was painted, unless that has been erased. */
  point: P;
}

/** A mark that can be walked to from the start of a search. */
export interface FoundMark<P = Vec3> {
  /** The whole of it, with all its values and not only the one that was asked for. */
  mark: Mark<P>;
  /** Where a character stands that has gone to it. */
  point: P;
  /** The length of the walk there. */
  distance: number;
}

/** The measures of `markCoverAndLedges`. By default they suit the map's body. */
export type SurveyOptions = Partial<Record<"lowCover" | "highCover" | "drop" | "reach" | "spacing" | "slope", number>>;

/** The `markup` of a navmesh or a surface. It is saved with the map. */
export class Markup<P = Vec3> {
  /** @internal */
  constructor(private readonly map: Handle) {}

  /** Oldest first. Where they overlap, the values of the newer count. */
  get marks(): Mark<P>[] {
    return abi.markupMarks(this.map) as never;
  }

  /** Leaves one mark at or along some points, and gives its id. */
  paint(brush: Brush, points: Iterable<PointLike>): number {
    return abi.markupPaint(this.map.edited(), brush ?? {}, points);
  }

  /** Takes the brush's shape out of the marks of its name, and gives how many it changed. */
  erase(brush: Brush, points: Iterable<PointLike>): number {
    return abi.markupErase(this.map.edited(), brush ?? {}, points);
  }

  /** Removes a whole mark, and tells whether there was one. */
  remove(id: number): boolean {
    return abi.markupRemove(this.map.edited(), id);
  }

  /** Marks edges with `cover` and `ledge`, in place of the last survey's, and gives how many there are. */
  markCoverAndLedges(level: Level, options?: SurveyOptions): number {
    return abi.markupSurvey(this.map.edited(), objectsOf(level), options);
  }

  /** Whether there is an edit to take back. The last 1,024 are kept, and none is saved with the map. */
  get canUndo(): boolean {
    return abi.markupCanUndo(this.map, false);
  }

  /** Whether there is an undone edit to make again. A new edit, or an agent's writing, leaves none. */
  get canRedo(): boolean {
    return abi.markupCanUndo(this.map, true);
  }

  /** Whether there was an edit to take back. */
  undo(): boolean {
    return abi.markupUndo(this.map.edited(), false);
  }

  /** Makes the last undone edit again, and tells whether there was one. */
  redo(): boolean {
    return abi.markupUndo(this.map.edited(), true);
  }

  /** The values on the triangle, or on the nearest edge, at a point. */
  valuesAt(point: PointLike, on?: "triangles" | "edges"): Record<string, Value> {
    return abi.markupValuesAt(this.map, point, on ?? "triangles");
  }

  /** What a mark covers, to draw it by: nine numbers for each triangle, and six for each edge. */
  projection(id: number): { triangles: Float32Array; edges: Float32Array } | null {
    return abi.markupProjection(this.map, id);
  }

  /** Of the marks with a value of this name, the nearest by walking. */
  nearest(from: PointLike, name: string, options?: QueryOptions): FoundMark<P> | null {
    return (abi.markupFind(this.map, from, name, null, options)[0] ?? null) as never;
  }

  /** The marks with a value of this name within a walk of `range`, nearest first. */
  within(from: PointLike, name: string, range: number, options?: QueryOptions): FoundMark<P>[] {
    return abi.markupFind(this.map, from, name, range ?? NaN, options) as never;
  }
}

/** A brush as a `.way` file. */
export function brushToBytes(brush: Brush): Uint8Array<ArrayBuffer> {
  return abi.brushToBytes(brush ?? {});
}

/** Loads what `brushToBytes` gave, and throws if the file holds no brush. */
export function brushFromBytes(bytes: Bytes): Brush {
  const { size, ...brush } = abi.brushFromBytes(bytes);
  return { ...withoutNulls(brush), ...(size && { size: [size.x, size.y, size.z] }) } as Brush;
}
