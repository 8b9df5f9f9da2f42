// What an agent can be told to do.

import type { Point2, PointLike } from "../points.js";

export type Behavior = "idle" | "patrol" | "wander" | "follow" | "goTo";

export interface PatrolOptions {
  /** False walks back and forth. The default is true. */
  loop?: boolean;
  /** At each waypoint. The default is 0. */
  pauseMs?: number;
}

export interface WanderOptions {
  center: PointLike;
  radius: number;
  /** The least and the greatest pause between legs. */
  pauseMsRange?: readonly [number, number];
  /** In place of the agent's own source. */
  random?: () => number;
}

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
