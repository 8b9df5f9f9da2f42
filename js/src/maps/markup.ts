// Values painted on the triangles and edges of a navmesh or a surface.

import type { Bytes, PointLike, Vec3 } from "../points.js";
import { listed } from "../wasm/checks.js";
import type { Answers, Handle } from "../wasm/engine.js";
import { whole } from "../wasm/modules.js";
import { Entire } from "../wasm/wire.js";
import { type Level, objectsOf } from "./level.js";
import type { QueryOptions } from "./types.js";

/** What a mark or a blackboard can hold. */
export type Value = null | boolean | number | string | Vec3 | readonly Value[] | { readonly [name: string]: Value };

export type BrushTip =
  | { tip: "single" }
  | { tip: "sphere" | "stroke"; radius: number }
  | { tip: "box"; size: PointLike; heading?: number }
  | { tip: "flood"; crease: number };

export type Brush = BrushTip & {
  /** It erases the marks that have a value of this name, and with an empty name, all. */
  name: string;
  /** The value `area` makes the ground count as that area. */
  values?: Record<string, Value>;
  /** The default is triangles. */
  on?: "triangles" | "edges";
};

export interface Mark {
  id: number;
  on: "triangles" | "edges";
  values: Record<string, Value>;
  point: Vec3;
}

export interface FoundMark {
  mark: Mark;
  /** Where a character stands that has gone to it. */
  point: Vec3;
  /** The length of the walk there. */
  distance: number;
}

/** The measures of `markCoverAndLedges`. By default they suit the map's body. */
export type SurveyOptions = Partial<Record<"lowCover" | "highCover" | "drop" | "reach" | "spacing" | "slope", number>>;

/** The `markup` of a navmesh or a surface. It is saved with the map. */
export class Markup {
  /** @internal */
  constructor(
    private readonly map: Handle,
    private readonly answers?: Answers,
  ) {}

  /** Oldest first. Where they overlap, the values of the newer count. */
  get marks(): Mark[] {
    return this.map.call("markup.marks");
  }

  /** Leaves one mark at or along some points, and gives its id. */
  paint(brush: Brush, points: Iterable<PointLike>): number {
    return this.map.call("markup.edit.paint", [new Entire(brush), listed("points", points)]);
  }

  /** Takes the brush's shape out of the marks of its name, and gives how many it changed. */
  erase(brush: Brush, points: Iterable<PointLike>): number {
    return this.map.call("markup.edit.erase", [new Entire(brush), listed("points", points)]);
  }

  remove(id: number): boolean {
    return this.map.call("markup.edit.remove", [id]);
  }

  /** Marks edges with `cover` and `ledge`, in place of the last survey's, and gives how many there are. */
  markCoverAndLedges(level: Level, options?: SurveyOptions): number {
    return this.map.call("markup.edit.survey", [objectsOf(level), options]);
  }

  get canUndo(): boolean {
    return this.map.call<boolean[]>("markup.history")[0];
  }

  get canRedo(): boolean {
    return this.map.call<boolean[]>("markup.history")[1];
  }

  /** Whether there was an edit to take back. */
  undo(): boolean {
    return this.map.call("markup.edit.undo");
  }

  redo(): boolean {
    return this.map.call("markup.edit.redo");
  }

  /** The values on the triangle, or on the nearest edge, at a point. */
  valuesAt(point: PointLike, on?: "triangles" | "edges"): Record<string, Value> {
    return this.map.call("markup.valuesAt", [point, on]);
  }

  /** What a mark covers, to draw it by: nine numbers for each triangle, and six for each edge. */
  projection(id: number): { triangles: Float32Array; edges: Float32Array } | null {
    return this.map.call("markup.projection", [id]);
  }

  /** Of the marks with a value of this name, the nearest by walking. */
  nearest(from: PointLike, name: string, options?: QueryOptions): FoundMark | null {
    return this.map.call<FoundMark[]>("markup.find", [options, from, name], this.answers)[0] ?? null;
  }

  /** The marks with a value of this name within a walk of `range`, nearest first. */
  within(from: PointLike, name: string, range: number, options?: QueryOptions): FoundMark[] {
    return this.map.call("markup.find", [options, from, name, range ?? NaN], this.answers);
  }
}

/** A brush as a `.way` file. */
export function brushToBytes(brush: Brush): Uint8Array<ArrayBuffer> {
  return whole().call("markup.saveBrush", [new Entire(brush)]);
}

export function brushFromBytes(bytes: Bytes): Brush {
  return whole().call("markup.loadBrush", [bytes]);
}
