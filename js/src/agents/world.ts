// Many agents on one map, stepped together.

import { Actions } from "../behavior/results.js";
import * as abi from "../generated/world.js";
import type { NavGrid } from "../grids/nav-grid.js";
import { type Level, objectsOf } from "../maps/level.js";
import type { NavMesh } from "../maps/navmesh.js";
import type { Surface } from "../maps/surface.js";
import { type Bytes, type PointLike, isPlane2D } from "../points.js";
import { fieldsOf, listed, object, optionsOf, seconds } from "../wasm/checks.js";
import { Handle, handleOf } from "../wasm/engine.js";
import { Poses } from "./poses.js";
import type { AvoidOptions } from "./sidestep.js";
import { WorldAgent } from "./world-agent.js";
import type { WorldTree } from "./world-tree.js";
import type { PointOfMap, Restored, SpawnOptions, WorldEvent, WorldOptions } from "./world-types.js";

/** What a world can be on. */
export type WorldMap = NavGrid<unknown> | NavMesh<unknown> | Surface | null;

/** A slot's last few agents keep their objects, for their last events and for a snapshot that brings them back. */
const REMEMBERED = 16;

/** By an event's type, the name of its number. */
const NUMBERS: Record<string, string | undefined> = {
  reached: "index",
  skipped: "index",
  entered_link: "link",
  left_link: "link",
  discovered: "mark",
  opening_door: "door",
  closed_door: "door",
  waiting: "platform",
};

/** It notices changes to its map by itself. On a 2D map its points are `{x, y}`. */
export class World<M extends WorldMap = NavGrid | NavMesh | Surface | null, P = PointOfMap<M>> {
  /** The map itself, and not a copy; `null` if agents walk in straight lines. */
  readonly map: M;
  /** @internal */
  readonly handle: Handle;
  /** @internal */
  readonly poses: Poses;
  /** @internal */
  readonly actions = new Actions();
  /**
   * The agent whose leaf is running.
   * @internal
   */
  thinker?: object;
  /**
   * During a step, those who are to go or to change trees when it ends, each with the tree that it is to have.
   * @internal
   */
  readonly waiting = new Map<WorldAgent<P>, WorldTree | null | "gone">();
  /** By slot, newest first. */
  private readonly members: WorldAgent<P>[][] = [];

  /** With no map, agents walk in straight lines. */
  constructor(map: M = null as M, options?: WorldOptions) {
    this.map = map;
    const ground = map ? handleOf("map", map, "grid", "navmesh", "surface") : undefined;
    const create = (): Handle =>
      new Handle(abi.worldCreate(ground, options, ["plane"]), "world", isPlane2D(options ?? {}, ground?.is2D));
    // A scenario hands over the world that it has loaded.
    this.handle = (options instanceof Handle ? options : create()).ownedBy(this);
    this.poses = new Poses(this.handle, ground);
  }

  /**
   * x, y and z for each slot, and NaN where there is nobody. Each step and each change writes to the same array,
   * until the number of slots changes. A 2D game finds its y in the z.
   */
  get positions(): Float32Array<ArrayBuffer> {
    return this.poses.get("positions");
  }

  /** x, y and z for each slot, likewise. */
  get velocities(): Float32Array<ArrayBuffer> {
    return this.poses.get("velocities");
  }

  /** One for each slot, likewise. */
  get headings(): Float32Array<ArrayBuffer> {
    return this.poses.get("headings");
  }

  /** The seconds that it has run. */
  get time(): number {
    return abi.worldTime(this.handle);
  }

  /** How many agents there are. */
  get size(): number {
    return abi.worldSize(this.handle);
  }

  /** In the order of their slots. */
  get agents(): WorldAgent<P>[] {
    return abi.worldAgents(this.handle);
  }

  /** What happened in the last step, and in the calls before it. */
  get events(): WorldEvent<P>[] {
    return abi.worldEvents(this.handle).map(({ kind: type, agent, order, reason, other, number, stop, flag }) => {
      const event: Record<string, unknown> = { type, agent, order };
      const numbered = NUMBERS[type];
      if (numbered) event[numbered] = number;
      if (type === "waiting") event.stop = stop;
      if (reason !== "none") event.reason = reason;
      if (type === "arrived" || type === "discovered") event[type === "arrived" ? "fallback" : "taken"] = flag;
      if (type === "seen" || type === "lost_sight") event.target = other;
      else if (type === "heard" || other) event.by = other;
      return event as WorldEvent<P>;
    });
  }

  /** The ids of the doors that agents hold open just now. The navmesh still has them as closed. */
  get openedDoors(): number[] {
    return abi.worldOpenedDoors(this.handle);
  }

  /** A hash of all that a step can change. It is the same in Rust, and on every platform. */
  get stateHash(): string {
    return abi.worldStateHash(this.handle);
  }

  /** Adds an agent, and prepares the map for its size. It throws for a place off the map, or if the world is full. */
  spawn(options: SpawnOptions): WorldAgent<P> {
    const agent: WorldAgent<P> = abi.worldSpawn(this.handle, definitionOf(object("options", options)));
    this.poses.forgetViews();
    this.poses.writeThrough(agent.index);
    return agent;
  }

  /** Halts its tree, cancels its order and frees its slot. From a leaf, that waits until the step ends, but no query finds it any more. */
  despawn(agent: WorldAgent<P>): void {
    abi.worldDespawn(this.handle, agent);
    if (this.thinker) return void this.waiting.set(agent, "gone");
    agent.tree = null;
    this.poses.writeThrough(agent.index);
  }

  /** False for an agent that has been despawned, and for one of another world. */
  has(agent: WorldAgent<P>): boolean {
    if ((agent?.world as unknown) !== this || this.poses.arrays().generations[agent.index] !== agent.generation)
      return false;
    return this.waiting.size === 0 || this.waiting.get(agent) !== "gone";
  }

  /** If a function of a tree throws, its leaf fails, the step is finished, and then the error is thrown. */
  step(seconds: number): void {
    this.stepBy(abi.worldStep, seconds);
  }

  /** @internal */
  stepBy<T>(step: (world: Handle, amount: number) => T, amount: number): T {
    if (this.thinker) throw new Error("a world's own leaf cannot step it");
    try {
      return step(this.handle, amount);
    } finally {
      this.waiting.forEach((tree, agent) => (agent.tree = tree === "gone" ? null : tree));
      if (this.waiting.size > 0) this.waiting.clear();
      this.poses.writeThrough();
    }
  }

  /** The agents whose feet are within `radius` of `center`, horizontally and on any floor, nearest first. */
  agentsInCircle(center: PointLike, radius: number): WorldAgent<P>[] {
    return abi.worldAgentsInCircle(this.handle, center, radius);
  }

  /** The agents whose feet are in the upright box with these corners. If those are at one height, it takes any floor. */
  agentsInBox(corner: PointLike, opposite: PointLike): WorldAgent<P>[] {
    return abi.worldAgentsInBox(this.handle, corner, opposite);
  }

  /** The agent nearest to a point in a straight line: of one `team` if that is given, and never `except`. */
  nearestAgent(point: PointLike, options?: { team?: number | null; except?: WorldAgent<P> }): WorldAgent<P> | null {
    const { team, except } = optionsOf("options", options, ["team", "except"]);
    return abi.worldNearestAgent(this.handle, point, team, except);
  }

  /** Tells that the game's animation has opened a door for an agent that was spawned with `hostOpensDoors`. */
  finishOpening(door: number): void {
    abi.worldFinishOpening(this.handle, door);
  }

  /** Agents hear it in the next step. */
  makeNoise(position: PointLike, range: number): void {
    abi.worldMakeNoise(this.handle, position, range);
  }

  /** Lets a level's triangles and the navmesh's closed doors block sight, in place of whatever stops a walk. */
  setScenery(level: Level): void {
    abi.worldSetScenery(this.handle, objectsOf(level));
  }

  /** Adds an upright shape that blocks sight and not movement, and gives its id. */
  addSightBlocker(shape: { center: PointLike; radius: number } | { outline: readonly PointLike[] }): number {
    const { center, radius, outline } = optionsOf("shape", shape as Record<string, unknown>, [
      "center",
      "radius",
      "outline",
    ]);
    return abi.worldAddSightBlocker(this.handle, {
      kind: outline ? "polygon" : "circle",
      points: outline ?? [center],
      radius,
    });
  }

  /** Takes the id that `addSightBlocker` gave. An unknown one changes nothing. */
  removeSightBlocker(id: number): void {
    abi.worldRemoveSightBlocker(this.handle, id);
  }

  /** The world as a `.way` file, with any bytes of the game's own. */
  snapshot(attachment?: Bytes): Uint8Array<ArrayBuffer> {
    return abi.worldSnapshot(this.handle, attachment ?? "");
  }

  /** The game's own bytes in a snapshot. */
  static attachmentOf(snapshot: Bytes): Uint8Array<ArrayBuffer> {
    return abi.snapshotAttachment(snapshot);
  }

  /**
   * Goes to a snapshot of a world on the same map, which is changed to match. `trees` are those that its agents run,
   * unless an agent here runs them too. If it fails, nothing has changed.
   */
  restore(snapshot: Bytes, trees: Iterable<WorldTree> = []): void {
    this.restoreBy(abi.worldRestore, snapshot, trees);
  }

  /** As `restore`, in a game whose map or trees may have been patched since the snapshot. */
  restorePatched(snapshot: Bytes, trees: Iterable<WorldTree> = []): Restored<P> {
    return this.restoreBy(abi.worldRestorePatched, snapshot, trees) as never;
  }

  private restoreBy<T>(
    restore: (world: Handle, snapshot: Bytes, trees: Handle[]) => T,
    snapshot: Bytes,
    trees: Iterable<WorldTree>,
  ): T {
    const given = listed("trees", trees);
    const result = restore(
      this.handle,
      snapshot,
      given.map((tree, at) => handleOf(`trees[${at}]`, tree, "tree from `compileTree`")),
    );
    const byIdentity = new Map(given.map((tree) => [tree.identity, tree]));
    for (const agent of this.members.flat()) {
      if (agent.tree) byIdentity.set(agent.tree.identity, agent.tree);
      agent.tree = null;
    }
    for (const agent of byIdentity.size > 0 ? this.agents : [])
      agent.tree = byIdentity.get(abi.agentTreeIdentity(this.handle, agent) ?? 0) ?? null;
    this.actions.clear();
    this.map?.handle.edited();
    this.poses.forgetViews();
    this.poses.writeThrough();
    return result;
  }

  /** Frees it now, and not when it is collected. */
  dispose(): void {
    this.handle.dispose();
  }

  /** @internal */
  member(index: number, generation: number): WorldAgent<P> {
    const known = (this.members[index] ??= []);
    for (const agent of known) if (agent.generation === generation) return agent;
    known.unshift(new WorldAgent(this as World<WorldMap, P>, index, generation));
    known.length = Math.min(known.length, REMEMBERED);
    return known[0];
  }
}

/** The C library has the sidestep's settings apart, and in seconds. */
function definitionOf(options: SpawnOptions): object {
  if (typeof options.avoid !== "object" || !options.avoid) return options;
  const { stuckAfterMs, ...rest } = optionsOf<AvoidOptions>("avoid", options.avoid, [
    "lookahead",
    "agentRadius",
    "stuckAfterMs",
  ]);
  const sidestep = { ...rest, stuckAfter: seconds("stuckAfterMs", stuckAfterMs) };
  return { ...fieldsOf("options", options), avoid: "sidestep", sidestep };
}
