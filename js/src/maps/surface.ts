// A surface: every face of a level, on which each character's own rule says what can be walked.

import type { Bytes, PointLike, Vec3 } from "../points.js";
import { callable, described } from "../wasm/checks.js";
import type { Answers, Handle } from "../wasm/engine.js";
import { create } from "../wasm/modules.js";
import { Entire } from "../wasm/wire.js";
import { type Level, type Triangles, objectsOf } from "./level.js";
import { Markup, type Value } from "./markup.js";
import type { Path, QueryOptions } from "./types.js";

export interface SurfaceOptions {
  /** The default is +Y. */
  up?: PointLike;
  /** On a planet, its centre: up is away from it. */
  awayFrom?: PointLike;
  /** How far apart two pieces may be, and still be joined. */
  tolerance?: number;
  maxTriangles?: number;
}

export interface SurfaceQueryOptions extends QueryOptions {
  /** What the filter's rule is given. */
  blackboard?: Record<string, Value>;
}

/** A part of a surface, as a rule sees it. */
export interface Feature {
  kind: "vertex" | "triangle" | "edge";
  index: number;
  position: Vec3;
  normal: Vec3;
  /** In radians: 0 on a floor, π/2 on a wall and π on a ceiling. */
  slope: number;
  /** Those of the marks on it. */
  values: Record<string, Value>;
}

/** What a unit of walking costs there. True is 1, and false or `null` bars it. */
export type Rule = (feature: Feature, blackboard: Record<string, Value>) => number | boolean | null;

export interface SurfacePlace {
  point: Vec3;
  normal: Vec3;
}

export class Surface {
  readonly markup: Markup;
  private readonly rules = new Map<string, Rule>();
  /** @internal */
  readonly answers: Answers = {
    rule: (name: string, feature: Feature, blackboard: Record<string, Value>) => {
      const cost = this.rules.get(name)?.(feature, blackboard) ?? false;
      if (typeof cost === "boolean") return cost ? 1 : null;
      if (typeof cost === "number" && !Number.isNaN(cost)) return cost;
      throw new TypeError(`the rule "${name}" must give a cost, true, false or null, not ${described(cost)}`);
    },
  };

  /** @internal */
  constructor(/** @internal */ readonly handle: Handle) {
    this.markup = new Markup(handle, this.answers);
  }

  /** Pieces that share vertices, touch or cut through each other are joined. */
  static build(level: Level, options?: SurfaceOptions): Surface {
    return new Surface(create("surface", "surface.build", [objectsOf(level), options]));
  }

  /** Loads a `.way` file. Rules are not in it. */
  static fromBytes(bytes: Bytes): Surface {
    return new Surface(create("surface", "file.surface", [bytes]));
  }

  /** Keeps a rule for the filters that name it. */
  setRule(name: string, rule: Rule): void {
    callable("rule", rule);
    this.handle.change("surface.setRule", [name]);
    this.rules.set(name, rule);
  }

  /** `normals` has one for each point, to stand a model on. */
  findPath(from: PointLike, to: PointLike, options?: SurfaceQueryOptions): Path & { cost: number; normals: Vec3[] } {
    return this.query("path", options, from, to);
  }

  /** The nearest place that the character may stand on, within its height. */
  locate(point: PointLike, options?: SurfaceQueryOptions): SurfacePlace | null {
    return this.query("locate", options, point);
  }

  /** The same, however far away. */
  nearest(point: PointLike, options?: SurfaceQueryOptions): SurfacePlace | null {
    return this.query("nearest", options, point);
  }

  /** Walks by a displacement, bending with the surface. */
  slide(from: PointLike, displacement: PointLike, options?: SurfaceQueryOptions): SurfacePlace | null {
    return this.query("slide", options, from, displacement);
  }

  toTriangles(): Triangles {
    return this.query("triangles");
  }

  /** The surface as a `.way` file, with its markup. */
  toBytes(): Uint8Array<ArrayBuffer> {
    return this.handle.call("file.save");
  }

  /** Frees it now, and not when it is collected. */
  dispose(): void {
    this.handle.dispose();
  }

  private query<T>(verb: string, options?: SurfaceQueryOptions, ...values: unknown[]): T {
    return this.handle.call(`surface.${verb}`, [new Entire(options), ...values], this.answers);
  }
}
