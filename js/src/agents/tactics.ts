// Claims on the slots of marks, and spatial queries.

import * as abi from "../generated/tactics.js";
import type { PointLike, Vec3 } from "../points.js";
import { finite, object, optionsOf, wrongType } from "../wasm/checks.js";
import type { Handle } from "../wasm/engine.js";
import type { WorldAgent } from "./world-agent.js";

/** An agent's hold on a slot of a mark, or its place in the line for one. */
export interface Claim<P = Vec3> {
  /** The mark's id. */
  mark: number;
  /** While it is `using` its slot, it holds its ground. */
  state: "queueing" | "going" | "using";
  /** That of its slot, or in a line, how many are ahead of it. */
  number: number;
  /** Where it is to stand. */
  point: P;
}

/** An agent of the same world, or a point. */
export type PlaceTarget = WorldAgent<unknown> | PointLike;

/** A candidate's measure must be from `least` to `most`, and adds `weight` times itself, up to `cap`, to its score. */
export interface PlaceTest {
  /** All but `walk` and `room` need a `target`. */
  measure: "walk" | "room" | "distance" | "bearing" | "exposure" | "lineOfFire" | "walkFrom" | "berth";
  /** Whom it is measured to or from. */
  target?: PlaceTarget;
  /** The default is 0. */
  least?: number;
  /** By default there is no limit. */
  most?: number;
  /** A negative one prefers less. */
  weight?: number;
  /** More counts as this. With a positive weight, it spares most of the searches. */
  cap?: number;
}

/** Only places that the agent can walk to count. The highest score wins, or with no weights the cheapest walk. */
export interface PlaceQuery {
  /** Where the candidates come from. `cover` is along walls. The default is by `name` or `points`, or else `ring`. */
  among?: "ring" | "marks" | "cover" | "points";
  /** A ring's. The default is the agent. */
  center?: PlaceTarget;
  /** A ring's inner radius. The default, 0, makes it a whole area. */
  inner?: number;
  /** A ring's outer radius; or how far from the agent marks and cover may be. */
  range?: number;
  /** That of the marks. */
  name?: string;
  /** The candidates themselves. */
  points?: Iterable<PointLike>;
  /** Between the candidates of a ring or of cover. The default is half the agent's height. */
  spacing?: number;
  /** The agent's there, for one that crouches. */
  eyeHeight?: number;
  /** Takes only places where this could see no part of the agent. */
  hiddenFrom?: PlaceTarget;
  /** Takes only places where this could see it. */
  seenBy?: PlaceTarget;
  /** Takes only places with no wall and no other agent between them and this. */
  lineOfFire?: PlaceTarget;
  /** Further requirements, and the scores. */
  tests?: readonly PlaceTest[];
}

/** A place that has been judged. */
export interface Candidate<P = Vec3> {
  /** Where the agent would stand. */
  point: P;
  /** Its position among the query's candidates. */
  index: number;
  /** It is null if it failed a requirement, or cannot be reached. */
  score: number | null;
}

/** @internal */
export function worldOf(agent: unknown): Handle {
  if (!(agent as WorldAgent | undefined)?.world) throw wrongType("agent", "an agent of a world", agent);
  return (agent as WorldAgent).world.handle;
}

function queryOf(query: PlaceQuery): PlaceQuery {
  const { among, name, points } = object("query", query) as PlaceQuery;
  return { ...query, among: among ?? (points ? "points" : name === undefined ? "ring" : "marks") };
}

/**
 * Claims the free slot that is cheapest to walk to, of the marks of a name, and sends the agent there. If none is free it
 * gives null, or with `queue` joins a line. The claim ends by itself when the agent gets another order, cannot get there
 * or is despawned, or the mark goes.
 */
export function claim<P>(agent: WorldAgent<P>, name: string, options?: { queue?: boolean }): Claim<P> | null {
  return abi.agentClaim(worldOf(agent), agent, name, optionsOf("options", options, ["queue"]).queue ?? false) as never;
}

/** Ends an agent's claim, and its walk there. It tells whether it had one. */
export function release<P>(agent: WorldAgent<P>): boolean {
  return abi.agentRelease(worldOf(agent), agent);
}

/** An agent's claim, if it has one. */
export function claimOf<P>(agent: WorldAgent<P>): Claim<P> | null {
  return abi.agentCurrentClaim(worldOf(agent), agent) as never;
}

/**
 * The best place for an agent, if any will do. `score` gives what to add to a place's score, or null to rule it out.
 * With it every place is judged in full, which takes a search for each.
 */
export function findPlace<P>(
  agent: WorldAgent<P>,
  query: PlaceQuery,
  score?: (point: P) => number | null,
): Candidate<P> | null {
  if (!score) return abi.agentFindPlace(worldOf(agent), agent, queryOf(query)) as never;
  let best: Candidate<P> | null = null;
  for (const place of judgePlaces(agent, query)) {
    const own = place.score === null ? null : score(place.point);
    if (own === null) continue;
    const total = place.score! + finite("score()", own);
    if (total > (best?.score ?? -Infinity)) best = { ...place, score: total };
  }
  return best;
}

/** Every place of a query, with its score. */
export function judgePlaces<P>(agent: WorldAgent<P>, query: PlaceQuery): Candidate<P>[] {
  return abi.agentJudgePlaces(worldOf(agent), agent, queryOf(query)) as never;
}

/**
 * Finds the best place in a later step, within the planning budget, so that many can ask at once. The blackboard's `entry`
 * is removed now, and is then set to the place, or to false. With `"goal"`, the agent walks there.
 */
export function askForPlace<P>(agent: WorldAgent<P>, query: PlaceQuery, entry: string): void {
  abi.agentAskForPlace(worldOf(agent), agent, queryOf(query), entry);
}
