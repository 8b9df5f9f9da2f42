// Many agents on one map, stepped together.

import type { NavGrid } from "../grids/nav-grid.js";
import { type Level, objectsOf } from "../maps/level.js";
import type { NavMesh } from "../maps/navmesh.js";
import type { Surface } from "../maps/surface.js";
import type { Filter, Shortfall } from "../maps/types.js";
import type { Bytes, PointLike, Vec3 } from "../points.js";
import { fieldsOf, handleOf, listed, object, wrongType } from "../wasm/checks.js";
import type { Answers, Handle } from "../wasm/engine.js";
import { create, whole } from "../wasm/modules.js";
import { Entire } from "../wasm/wire.js";
import type { AvoidOptions } from "./agent.js";
import { type BlackboardValue, type Face, WorldAgent } from "./world-agent.js";
import { WorldLeaves, type WorldTree } from "./world-tree.js";

/** Settings for a whole world. The same ones and the same calls give the same `stateHash`. */
export interface WorldOptions {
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
export type WorldEvent = {
  /** To whom it happened. */
  agent: WorldAgent;
  /** The agent's `orderId` when it happened. */
  order: number;
} & (
  | { type: "arrived"; fallback: boolean }
  | { type: "failed"; reason: Shortfall | "start_off_map" | "no_path" | "stuck" | "cornered" | "target_gone" }
  | { type: "replaced" | "cancelled" }
  | { type: "reached" | "skipped"; index: number }
  | { type: "entered_link" | "left_link"; link: number }
  | { type: "blocked"; reason: "agent" | "wall" | "planning" | "own_speed"; by?: WorldAgent }
  | { type: "discovered"; mark: number; taken: boolean }
  | { type: "seen" | "lost_sight"; target: WorldAgent | null }
  | { type: "heard"; by: WorldAgent | null }
  | { type: "displaced" }
  | { type: "opening_door" | "closed_door"; door: number }
);

/** An agent that had to move, since the map has changed under the place where it was saved. */
export interface Displaced {
  /** Who had to move. */
  agent: WorldAgent;
  /** Where it stood; on a link, where it was to land. */
  from: Vec3;
  /** Where it stands, or will land, now. */
  to: Vec3;
}

/** What `restorePatched` could not restore as it was. */
export interface Restored {
  /** The agents that had to move, since their ground has gone or is now too near a wall. */
  displaced: Displaced[];
  /** The agents whose trees have changed, and start afresh. */
  restarted: WorldAgent[];
}

interface Poses {
  positions: Float32Array<ArrayBuffer>;
  headings: Float32Array<ArrayBuffer>;
  generations: Uint32Array;
  time: number;
  size: number;
}

/** A slot's last few agents keep their objects, for their last events and for a snapshot that brings them back. */
const REMEMBERED = 16;

/** It notices changes to its map by itself. */
export class World<M extends NavGrid | NavMesh | Surface | null = NavGrid | NavMesh | Surface | null> {
  /** @internal */
  readonly handle: Handle;
  /** @internal */
  readonly leaves = new WorldLeaves();
  private readonly answers: Answers;
  /** By slot, newest first. */
  private readonly members: WorldAgent[][] = [];
  private readonly poses: Poses = {
    positions: new Float32Array(0),
    headings: new Float32Array(0),
    generations: new Uint32Array(0),
    time: 0,
    size: 0,
  };
  private arePosesStale = false;
  private isStepping = false;

  /** With no map, agents walk in straight lines. */
  constructor(
    /** The map itself, and not a copy; `null` if agents walk in straight lines. */
    readonly map: M = null as M,
    options?: WorldOptions,
  ) {
    this.handle = create("world", "world.new", [map && handleOf("map", map, "grid", "navmesh", "surface").id, options]);
    const agent = (index: number, generation: number): WorldAgent => this.member(index, generation);
    this.answers = { ...(map as Surface | null)?.answers, ...this.leaves.answers, agent };
  }

  /**
   * x, y and z for each slot, and NaN where there is nobody. Each step writes to the same array, until the number of
   * slots changes.
   */
  get positions(): Float32Array<ArrayBuffer> {
    return this.currentPoses().positions;
  }

  /** One for each slot, likewise. */
  get headings(): Float32Array<ArrayBuffer> {
    return this.currentPoses().headings;
  }

  /** The seconds that it has run. */
  get time(): number {
    return this.currentPoses().time;
  }

  /** How many agents there are. */
  get size(): number {
    return this.currentPoses().size;
  }

  /** In the order of their slots. */
  get agents(): WorldAgent[] {
    return this.call("world.agents");
  }

  /** What happened in the last step, and in the calls before it. */
  get events(): WorldEvent[] {
    return this.call("world.events");
  }

  /** The ids of the doors that agents hold open just now. The navmesh still has them as closed. */
  get openedDoors(): number[] {
    return this.call("world.openedDoors");
  }

  /** A hash of all that a step can change. It is the same in Rust, and on every platform. */
  get stateHash(): string {
    return this.call("world.stateHash");
  }

  /** Adds an agent, and prepares the map for its size. It throws for a place off the map, or if the world is full. */
  spawn(options: SpawnOptions): WorldAgent {
    const { blackboard, ...rest } = fieldsOf("options", options);
    for (const [name, value] of Object.entries(blackboard ?? {})) this.own(name, value);
    this.own("face", rest.face, null);
    const agent = this.call<WorldAgent>("world.spawn", [{ ...rest, blackboard: new Entire(blackboard) }]);
    this.arePosesStale = true;
    return agent;
  }

  /** Halts its tree, cancels its order and frees its slot. It throws if the agent has already gone. */
  despawn(agent: WorldAgent): void {
    if (!agent?.world) throw wrongType("agent", "an agent of this world", agent);
    this.change("member.world.despawn", [this.own("agent", agent)], agent);
    this.leaves.mayHaveUnused = true;
    // It goes when the step ends, and until then other leaves must see that it will.
    if (this.isStepping && this.has(agent)) this.poses.generations.fill(-1, agent.index, agent.index + 1);
  }

  /** False for an agent that has been despawned, and for one of another world. */
  has(agent: WorldAgent): boolean {
    if (agent?.world !== this) return false;
    if (!this.isStepping) return this.call("member.world.exists", [agent]);
    return this.poses.generations[agent.index] === agent.generation;
  }

  /** If a function of a tree throws, its leaf fails, the step is finished, and then the error is thrown. */
  step(seconds: number): void {
    const wasStepping = this.isStepping;
    this.currentPoses();
    this.isStepping = true;
    try {
      this.call("world.step", [seconds]);
    } finally {
      this.isStepping = wasStepping;
      this.arePosesStale = true;
      this.currentPoses();
    }
    this.leaves.releaseUnused(() => this.call("world.addressesOfTrees"));
  }

  /** The agents whose feet are within `radius` of `center`, horizontally and on any floor, nearest first. */
  agentsInCircle(center: PointLike, radius: number): WorldAgent[] {
    return this.call("world.agentsInCircle", [center, radius]);
  }

  /** The agents whose feet are in the upright box with these corners. If those are at one height, it takes any floor. */
  agentsInBox(corner: PointLike, opposite: PointLike): WorldAgent[] {
    return this.call("world.agentsInBox", [corner, opposite]);
  }

  /** The agent nearest to a point in a straight line: of one `team` if that is given, and never `except`. */
  nearestAgent(point: PointLike, options?: { team?: number; except?: WorldAgent }): WorldAgent | null {
    const { team, except } = object("options", options ?? {});
    return this.call("world.nearestAgent", [point, team, this.own("except", except, null)]);
  }

  /** Tells that the game's animation has opened a door for an agent that was spawned with `hostOpensDoors`. */
  finishOpening(door: number): void {
    this.change("world.finishOpening", [door]);
  }

  /** Agents hear it in the next step. */
  makeNoise(position: PointLike, range: number): void {
    this.change("world.makeNoise", [position, range]);
  }

  /** Lets a level's triangles and the navmesh's closed doors block sight, in place of whatever stops a walk. */
  setScenery(level: Level): void {
    this.change("world.setScenery", [objectsOf(level)]);
  }

  /** Adds an upright shape that blocks sight and not movement, and gives its id. */
  addSightBlocker(shape: { center: PointLike; radius: number } | { outline: readonly PointLike[] }): number {
    if ("outline" in object("shape", shape))
      return this.call("world.sight.addPolygon", [(shape as { outline: unknown }).outline]);
    const { center, radius } = shape as { center: PointLike; radius: number };
    return this.call("world.sight.addCircle", [center, radius]);
  }

  /** Takes the id that `addSightBlocker` gave. An unknown one changes nothing. */
  removeSightBlocker(id: number): void {
    this.change("world.sight.remove", [id]);
  }

  /** The world as a `.way` file, with any bytes of the game's own. */
  snapshot(attachment?: Bytes): Uint8Array<ArrayBuffer> {
    return this.call("world.snapshot", [attachment]);
  }

  /** The game's own bytes in a snapshot. */
  static attachmentOf(snapshot: Bytes): Uint8Array<ArrayBuffer> {
    return whole().call("world.attachment", [snapshot]);
  }

  /**
   * Goes to a snapshot of a world on the same map, which is changed to match. `trees` are those that its agents run,
   * unless an agent here runs them too. If it fails, nothing has changed.
   */
  restore(snapshot: Bytes, trees: Iterable<WorldTree> = []): void {
    this.restoreBy("world.restore", snapshot, trees);
  }

  /** As `restore`, in a game whose map or trees may have been patched since the snapshot. */
  restorePatched(snapshot: Bytes, trees: Iterable<WorldTree> = []): Restored {
    return this.restoreBy("world.restorePatched", snapshot, trees);
  }

  private restoreBy<T>(request: string, snapshot: Bytes, trees: Iterable<WorldTree>): T {
    const given = listed("trees", trees);
    const ids = given.map((tree, at) => handleOf(`trees[${at}]`, tree, "tree from `compileTree`").id);
    given.forEach((tree) => this.leaves.add(tree));
    const result = this.call<T>(request, [snapshot, ids]);
    this.leaves.actions.clear();
    this.leaves.mayHaveUnused = true;
    this.arePosesStale = true;
    this.currentPoses();
    return result;
  }

  /** Frees it now, and not when it is collected. */
  dispose(): void {
    this.handle.dispose();
  }

  /** @internal */
  call<T>(operation: string, values?: unknown[]): T {
    return this.handle.call(operation, values, this.answers);
  }

  /**
   * A change that has waited is dropped if its agent has gone meanwhile.
   * @internal
   */
  change(operation: string, values: unknown[], agent?: WorldAgent): void {
    this.handle.engine.change(values, (values, isLate) => {
      if (!(isLate && agent) || this.call("member.world.exists", [agent])) this.call(operation, values);
      this.arePosesStale = true;
    });
  }

  /**
   * Refuses an agent of another world, whose number would name a stranger. Unless `holders` is null, it looks inside.
   * @internal
   */
  own<T>(name: string, value: T, holders: unknown[] | null = []): T {
    const { world, generation } = (value ?? {}) as Partial<WorldAgent>;
    if (generation !== undefined && world && world !== this)
      throw new RangeError(`\`${name}\` is an agent of another world`);
    if (holders && value && (Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype)) {
      if (holders.includes(value)) throw new TypeError(`\`${name}\` holds itself`);
      for (const item of Object.values(value)) this.own(name, item, [...holders, value]);
    }
    return value;
  }

  /**
   * While trees are ticked, where an agent stood when the step began.
   * @internal
   */
  positionInStep(agent: WorldAgent): Vec3 | undefined {
    if (!this.isStepping || !this.has(agent)) return undefined;
    const [x, y, z] = this.poses.positions.subarray(3 * agent.index, 3 * agent.index + 3);
    return { x, y, z };
  }

  private member(index: number, generation: number): WorldAgent {
    const known = (this.members[index] ??= []);
    const agent = known.find((other) => other.generation === generation) ?? new WorldAgent(this, index, generation);
    if (!known.includes(agent)) this.members[index] = [agent, ...known].slice(0, REMEMBERED);
    return agent;
  }

  private currentPoses(): Poses {
    const { poses } = this;
    if (!this.arePosesStale || this.isStepping) return poses;
    const [positions, headings, generations, time, size] =
      this.call<[Poses["positions"], Poses["headings"], Uint32Array, number, number]>("world.poses");
    if (headings.length === poses.headings.length) {
      poses.positions.set(positions);
      poses.headings.set(headings);
    } else {
      Object.assign(poses, { positions, headings });
    }
    this.arePosesStale = false;
    return Object.assign(poses, { generations, time, size });
  }
}
