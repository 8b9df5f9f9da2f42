// Looking into a world: why an agent stands still, its tree as it stands, and lines and triangles to draw.

import { worldOf } from "../agents/tactics.js";
import type { WorldAgent } from "../agents/world-agent.js";
import type { World, WorldMap } from "../agents/world.js";
import { mapDraw } from "../generated/drawing.js";
import * as abi from "../generated/tools.js";
import type { DrawOptions, DrawnPart } from "../maps/drawing.js";
import type { Explanation } from "../maps/types.js";
import type { Vec3 } from "../points.js";
import { optionsOf } from "../wasm/checks.js";
import { handleOf } from "../wasm/engine.js";

/** The kinds of cause. */
export type Reason =
  | "moving"
  | "idle"
  | "arrived"
  | "goal_off_map"
  | "pausing"
  | "at_target"
  | "starting"
  | "no_path"
  | "gave_up"
  | "blocked"
  | "wall"
  | "yielding"
  | "queueing"
  | "host_crosses"
  | "host_opens"
  | "host_moves"
  | "no_speed"
  | "off_map"
  | "tree"
  | "in_formation"
  | "using"
  | "in_line"
  | "waiting"
  | "riding";

/** What an agent is doing, and why it stands still if it does. */
export interface Why<P = Vec3> {
  /** It is `moving` for one that does not. */
  reason: Reason;
  /** It names the door, the blocker, the missing `$property` or the absent target. */
  sentence: string;
  /** Whether something is wrong, or in its way. A pause, an arrival or a tree's `wait` is not. */
  isStuck: boolean;
  /** Where it is bound for, or last gave up on. */
  goal: P | null;
  /** What bars its path, if the map can tell. */
  obstruction: Explanation<P> | null;
  /** The named branches of its tree that are running, outermost first. */
  branches: string[];
  /** The leaves that are running, with their arguments. */
  running: string[];
}

/** One node of a tree. In a list of them parents come first. */
export interface DiagramNode {
  /** The index of its parent. */
  parent: number | null;
  /** Its keyword in MDSL. */
  kind: string;
  /** As in `GoTo $post`, or `wait 800 to 1600`. */
  label: string;
  /** Its guards and callbacks, as in `until CanSeeTarget`. */
  hooks: string[];
  /** The name of the branch that it begins. */
  branch: string | null;
  /** How it stands. */
  status: "ready" | "running" | "succeeded" | "failed";
  /** Why it has failed. */
  reason: string | null;
}

/** What sentences, drawings and recordings call the things on a world's map, by their ids. */
export interface MapNames {
  /** Obstacles, doors and cost layers. */
  volumes?: Record<number, string>;
  /** Off-mesh links. */
  links?: Record<number, string>;
  /** Areas, by their numbers. */
  areas?: Record<number, string>;
}

/** What a tree can be made of. */
export interface TreeHelp {
  /** Of MDSL's nodes. */
  keywords: string[];
  /** Those that a world gives its trees. A parameter in brackets may be left out. */
  functions: { name: string; isCondition: boolean; parameters: string; about: string }[];
}

/** Why an agent stands still, or where it is going. It may search the map, so do not ask of everyone in each step. */
export function why<P>(agent: WorldAgent<P>): Why<P> {
  return abi.agentWhy(worldOf(agent), agent) as never;
}

/** An agent's tree as it stands, with the reason of each leaf that has failed. With no tree it is empty. */
export function diagramOf<P>(agent: WorldAgent<P>): DiagramNode[] {
  return abi.agentDiagram(worldOf(agent), agent) as never;
}

/** Gives an agent the name that sentences, drawings and recordings call it by. */
export function nameAgent<P>(agent: WorldAgent<P>, name: string): void {
  abi.agentSetName(worldOf(agent), agent, name);
}

/** The same for what is on a world's map. Names that are left out stay. */
export function nameThings<M extends WorldMap, P>(world: World<M, P>, names: MapNames): void {
  const handle = handleOf("world", world, "world");
  const { volumes = {}, links = {}, areas = {} } = optionsOf("names", names, ["volumes", "links", "areas"]);
  for (const [id, name] of Object.entries(volumes)) abi.worldNameVolume(handle, Number(id), name);
  for (const [id, name] of Object.entries(links)) abi.worldNameLink(handle, Number(id), name);
  for (const [area, name] of Object.entries(areas)) abi.worldNameArea(handle, Number(area), name);
}

/** A map, a world, or one agent with its world's map, as lines and triangles for any renderer. */
export function draw<M extends WorldMap, P>(
  subject: NonNullable<WorldMap> | World<M, P> | WorldAgent<P>,
  options?: DrawOptions,
): DrawnPart[] {
  if ("world" in Object(subject)) return abi.worldDraw(worldOf(subject), subject, options) as never;
  const handle = handleOf("subject", subject, "world", "navmesh", "grid", "surface");
  return (handle.noun === "world" ? abi.worldDraw(handle, null, options) : mapDraw(handle, options)) as never;
}

/** For an editor. */
export function treeHelp(): TreeHelp {
  return abi.treeHelp() as never;
}
