// What a world takes and gives.

import type { NavGrid } from "../grids/nav-grid.js";
import type { NavMesh } from "../maps/navmesh.js";
import type { Filter, Shortfall } from "../maps/types.js";
import type { PlaneOptions, PointLike, Vec2, Vec3 } from "../points.js";
import type { AvoidOptions } from "./sidestep.js";
import type { BlackboardValue, Face, WorldAgent } from "./world-agent.js";

/** The type of the points that agents on such a map give. */
export type PointOfMap<M> = [M] extends [NavMesh<Vec3>]
  ? Vec3
  : [M] extends [NavGrid<Vec2> | NavMesh<Vec2>]
    ? Vec2
    : Vec3;

/** Settings for a whole world. The same ones and the same calls give the same `stateHash`. */
export interface WorldOptions extends PlaneOptions {
  /** Of every random number that agents and trees draw. The default is 0. */
  seed?: number;
  /** With this many in it, `spawn` throws. The default is a million. */
  maxAgents?: number;
  /** The work that agents' searches may take in a step. By default it grows with their number. */
  planningBudget?: number;
}

/** How an agent of a world starts out. */
export interface SpawnOptions {
  /** It is put on the ground close by. If there is none, `spawn` throws. */
  position: PointLike;
  /** In units a second. The default is 1.5. */
  speed?: number;
  /** In radians: 0, the default, is +Z, and π/2 is +X. */
  heading?: number;
  /** The distance that it keeps from walls. The default is the map's. */
  radius?: number;
  /** The headroom that it needs. The default is the map's. */
  height?: number;
  /** It flies, as a ball round its position. The world needs an airspace: see `setAirspace`. */
  flies?: boolean;
  /** Its own costs and forbidden ground. By default it takes the map as it is. */
  filter?: Filter;
  /** The default is none. */
  avoid?: "none" | "sidestep" | "crowd" | Omit<AvoidOptions, "obstacles">;
  /** In a crowd it makes way for a higher one. From 0, the default, to 255. */
  priority?: number;
  /** In a crowd, the most that its velocity changes in a second. The default is four times its speed. */
  acceleration?: number;
  /** The fastest that it turns, in radians a second. By default a crowd agent turns at 3π, and any other at once. */
  turnRate?: number;
  /** Makes it a vehicle of the crowd, which moves only forward and back, on curves no tighter than this. */
  turnRadius?: number;
  /** What it faces, whichever way it walks. By default it faces the way that it goes. */
  face?: Face;
  /** The game moves it, by its `velocity`, and answers with `moveTo`. */
  movedByHost?: boolean;
  /** It waits on each link until `finishLink`. */
  hostCrossesLinks?: boolean;
  /** It waits at each door that opens for it until the world's `finishOpening`. */
  hostOpensDoors?: boolean;
  /** From 0 to 63. By default it is on none. */
  team?: number;
  /** The teams whose members are its targets, as well as the blackboard's `target`. */
  watches?: readonly number[];
  /** The seconds between two ticks of its tree. By default it is ticked in every step. */
  thinkInterval?: number;
  /** The seconds between two looks for its targets. By default it looks in every step. */
  senseInterval?: number;
  /** How far it sees, in three dimensions. By default there is no limit. */
  sightRange?: number;
  /** The full width of its cone, in radians and at most 2π. By default it sees all round. */
  fieldOfView?: number;
  /** How far above its feet it sees from, and is seen. The default is nine tenths of its height. */
  eyeHeight?: number;
  /** The farthest that it hears any noise. By default it hears each as far as that carries. */
  hearingRange?: number;
  /** How near a goal counts as there, for steering leaves and when others are in the way. The default is 0.1. */
  arriveRadius?: number;
  /** A whole number, for its own random numbers. By default the world draws one. */
  seed?: number;
  /** The marks that it goes to or learns on its way, by the names of their values. */
  discover?: {
    take?: readonly string[];
    learn?: readonly string[];
    within?: number;
    forgetAfter?: number;
    remember?: number;
  };
  /** Its first entries, which are copied. It walks to `goal`, and watches for `target`. */
  blackboard?: Record<string, BlackboardValue>;
}

/** Each order ends with exactly one of the first four. */
export type WorldEvent<P = Vec3> = {
  /** To whom it happened. One that was despawned has a last `cancelled`, so check `exists` before you read it. */
  agent: WorldAgent<P>;
  /** The agent's `orderId` when it happened. */
  order: number;
} & (
  | { type: "arrived"; fallback: boolean }
  | { type: "failed"; reason: Shortfall | "start_off_map" | "no_path" | "stuck" | "cornered" | "target_gone" }
  | { type: "replaced" | "cancelled" }
  | { type: "reached" | "skipped"; index: number }
  | { type: "entered_link" | "left_link"; link: number }
  | { type: "blocked"; reason: "agent" | "wall" | "planning" | "own_speed"; by?: WorldAgent<P> }
  | { type: "discovered"; mark: number; taken: boolean }
  | { type: "seen" | "lost_sight"; target: WorldAgent<P> | null }
  | { type: "heard"; by: WorldAgent<P> | null }
  | { type: "displaced" }
  | { type: "opening_door" | "closed_door"; door: number }
  | { type: "waiting"; platform: number; stop: number }
);

/** An agent that had to move, since the map has changed under the place where it was saved. */
export interface Displaced<P = Vec3> {
  /** Who had to move. */
  agent: WorldAgent<P>;
  /** Where it stood; on a link, where it was to land. */
  from: P;
  /** Where it stands, or will land, now. */
  to: P;
}

/** What `restorePatched` could not restore as it was. */
export interface Restored<P = Vec3> {
  /** The agents that had to move, since their ground has gone or is now too near a wall. */
  displaced: Displaced<P>[];
  /** The agents whose trees have changed, and start afresh. */
  restarted: WorldAgent<P>[];
}
