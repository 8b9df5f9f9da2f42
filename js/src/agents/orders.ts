// What an agent can be told to do.

import type { Point2, PointLike } from "../points.js";
import { fieldsOf, object, seconds, truth, wrongType } from "../wasm/checks.js";

/** The kind of an agent's order. One that has no order is `"idle"`. */
export type Behavior = "idle" | "patrol" | "wander" | "follow" | "goTo";

/** What a patrol does at each waypoint, and after the last. */
export interface PatrolOptions {
  /** False walks back and forth. The default is true. */
  loop?: boolean;
  /** At each waypoint. The default is 0. */
  pauseMs?: number;
}

/** The circle to wander in, and the pauses on the way. */
export interface WanderOptions {
  /** The middle of the circle. The agent need not start inside it. */
  center: PointLike;
  /** How far from `center` its destinations may be. A route between them may leave the circle. */
  radius: number;
  /** The least and the greatest pause between legs. */
  pauseMsRange?: readonly [number, number];
  /** In place of the agent's own source. */
  random?: () => number;
}

/** How near a follower comes, and how often it plans. */
export interface FollowOptions {
  /** The default is 1. */
  stopDistance?: number;
  /** The least time between two plans. The default is 500. */
  repathMs?: number;
}

/** It is read at every update. While it gives nothing, the agent makes for where it last was. */
export type FollowTarget =
  { readonly current: PointLike | null | undefined } | (() => Point2 | PointLike | null | undefined);

/** An order as data. Its options may stand beside its arguments, or under `options`. */
export type ScheduleBehavior =
  | { type: "idle" }
  | { type: "goTo"; point: PointLike }
  | ({ type: "patrol"; waypoints: readonly PointLike[]; options?: PatrolOptions } & PatrolOptions)
  | ({ type: "wander" } & (WanderOptions | { options: WanderOptions }))
  | ({ type: "follow"; target: FollowTarget; options?: FollowOptions } & FollowOptions);

/**
 * An order's arguments and options, side by side.
 * @internal
 */
export type OrderFields = Partial<PatrolOptions & WanderOptions & FollowOptions> & {
  type?: string;
  waypoints?: unknown;
  point?: unknown;
  target?: unknown;
  distance?: number;
  face?: unknown;
  formation?: string;
  spacing?: number;
};

/** @internal */
export function flattened(order: object): OrderFields {
  const { options, ...beside } = fieldsOf<{ options?: object }>("order", object("order", order));
  return { ...beside, ...fieldsOf("options", options) };
}

/**
 * As the C library takes it, in seconds.
 * @internal
 */
export function orderOf(fields: OrderFields, target = fields.target): object {
  const { type, point, waypoints, center, radius, loop, pauseMsRange: range, face, formation, spacing } = fields;
  if (range && range.length !== 2) throw wrongType("pauseMsRange", "an array of 2", range);
  const backAndForth = !truth("loop", loop ?? true);
  const pause = range ? seconds("pauseMsRange[0]", range[0]) : seconds("pauseMs", fields.pauseMs);
  const longestPause = seconds("pauseMsRange[1]", range?.[1]);
  const distance = fields.stopDistance ?? fields.distance;
  const interval = seconds("repathMs", fields.repathMs);
  return {
    type,
    point,
    waypoints,
    backAndForth,
    center,
    radius,
    pause,
    longestPause,
    target,
    distance,
    interval,
    face,
    formation,
    spacing,
  };
}
