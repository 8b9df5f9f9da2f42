// What an agent can be told to do.

import type { Point2, PointLike } from "../points.js";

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
