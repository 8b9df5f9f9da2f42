// One agent of a world.

import type { PathReplanningOptions } from "../behavior/follower.js";
import type { NodeSnapshot, NodeTransition } from "../behavior/runner.js";
import * as abi from "../generated/world.js";
import type { Value } from "../maps/markup.js";
import type { Body, Filter } from "../maps/types.js";
import type { PointLike, Vec2, Vec3 } from "../points.js";
import { fieldsOf, known, renamed } from "../wasm/checks.js";
import type { Node } from "../wasm/conversions.js";
import { type Handle, handleOf } from "../wasm/engine.js";
import {
  type Behavior,
  type FollowOptions,
  type OrderFields,
  type PatrolOptions,
  type ScheduleBehavior,
  type WanderOptions,
  flattened,
  orderOf,
} from "./orders.js";
import type { WorldTree } from "./world-tree.js";
import type { World, WorldMap } from "./world.js";

/** What an agent's blackboard can hold. */
export type BlackboardValue = Value | Vec2 | WorldAgent<unknown> | readonly BlackboardValue[];

/** What an agent faces: another agent, a point, or a heading in radians. */
export type Face = WorldAgent<unknown> | PointLike | number;

/** What every order of a world's agent takes. */
export interface OrderOptions {
  /** An agent or a point to face while the order lasts, or the heading to end at. */
  face?: Face;
}

/** How agents go to one point together. */
export interface MarchOptions {
  /** All of one team who have the same order march as a squad, in this shape. `as_is` is the one that they stand in. */
  formation?: "line" | "column" | "wedge" | "box" | "as_is";
  /** The gap between two bodies in it. The default is their radius. */
  spacing?: number;
}

/** What an animation system needs to know of an agent. */
export interface Motion {
  /** Its horizontal speed in the last step. */
  speed: number;
  /** The part of that along its facing, which is negative when it backs up. */
  forward: number;
  /** The part across it, which is positive on the side to which heading grows. */
  sideways: number;
  /** How fast its heading grew, in radians a second. */
  turnRate: number;
  /** How much the next turn of its route adds to the heading, and how far along the route that begins. */
  nextTurn: { angle: number; distance: number } | null;
  /** The length of the rest of its route, if it has one. */
  distanceLeft: number | null;
}

/** An order as data, for an agent of a world. */
export type WorldScheduleBehavior = OrderOptions &
  (
    | Exclude<ScheduleBehavior, { type: "follow" }>
    | ({ type: "follow"; target: WorldAgent<unknown> | PointLike; options?: FollowOptions } & FollowOptions)
    | { type: "flee"; target: WorldAgent<unknown> | PointLike; distance?: number }
  );

/** What an agent remembers of a sighting or a noise. */
export interface Perception<P = Vec3> {
  /** None for a noise that no agent made. */
  source: WorldAgent<P> | null;
  /** Where the source was then. It does not follow the source. */
  position: P;
  /** The world's time then. */
  time: number;
}

/** Settings for one agent's run of a tree. */
export interface WorldTreeOptions {
  /** With these, `MoveToTargetAvoiding` keeps its route. Otherwise it plans at every step. */
  pathReplanning?: Pick<PathReplanningOptions, "maxAgeSeconds" | "targetMoveDistance" | "unreachableRetrySeconds">;
  /** How many of the latest transitions to keep. The default is 0. */
  traceCapacity?: number;
}

/** The options of each kind of order, and then its arguments. */
const KEYS: Record<string, [options: string[], ...arguments: string[]] | undefined> = {
  idle: [[]],
  goTo: [["formation", "spacing"], "point"],
  patrol: [["loop", "pauseMs"], "waypoints"],
  wander: [["center", "radius", "pauseMsRange"]],
  follow: [["stopDistance", "repathMs"], "target"],
  flee: [["distance"], "target"],
};

/** Made by `world.spawn`. The world gives the same object for it each time. */
export class WorldAgent<P = Vec3> {
  /**
   * It keeps the tree's functions alive, and so all that they capture.
   * @internal
   */
  tree: WorldTree | null = null;

  /** @internal */
  constructor(
    /** The one that spawned it. No other world accepts it. */
    readonly world: World<WorldMap, P>,
    /** Its slot in `world.positions` and `world.headings`. A later agent may have it. */
    readonly index: number,
    /** How many agents had that slot before it. */
    readonly generation: number,
  ) {}

  /** False once it is despawned, when all else that is asked of it throws. If a leaf did that, it answers until the step ends. */
  get exists(): boolean {
    return this.world.has(this);
  }

  /** A frozen copy. To move the agent, assign a point to it. */
  get position(): Readonly<P> {
    const positions = this.poses().exactPositions;
    const at = 3 * this.index;
    const x = positions[at];
    return Object.freeze(
      this.handle.is2D ? { x, y: positions[at + 2] } : { x, y: positions[at + 1], z: positions[at + 2] },
    ) as P;
  }

  /** Teleports it. Its order stands. */
  set position(position: PointLike) {
    abi.agentSetPosition(this.handle, this, position);
    this.moved();
  }

  /** In radians: 0 is +Z, and π/2 is +X. */
  get heading(): number {
    return this.poses().exactHeadings[this.index];
  }

  set heading(heading: number) {
    abi.agentSetHeading(this.handle, this, heading);
    this.moved();
  }

  /** What it may walk at, in units a second. `velocity` tells how fast it is going. */
  get speed(): number {
    return abi.agentState(this.handle, this).speed;
  }

  set speed(speed: number) {
    abi.agentSetSpeed(this.handle, this, speed);
  }

  /** The kind of its order. It turns to `"idle"` by itself when that ends. */
  get behavior(): Behavior | "flee" {
    return abi.agentState(this.handle, this).behavior;
  }

  /** The number of the order that it is carrying out, as events give it, or null if it is idle. */
  get orderId(): number | null {
    return abi.agentState(this.handle, this).orderId;
  }

  /** Whether it covered any ground in the last step. */
  get isMoving(): boolean {
    return abi.agentState(this.handle, this).isMoving;
  }

  /** If the game moves it, this is the velocity that it wants. */
  get velocity(): P {
    const { velocities } = this.poses();
    const at = 3 * this.index;
    const x = velocities[at];
    return (this.handle.is2D ? { x, y: velocities[at + 2] } : { x, y: velocities[at + 1], z: velocities[at + 2] }) as P;
  }

  /** Its speeds, its turn rate, its next turn and the distance that it has left. */
  get motion(): Motion {
    return abi.agentMotion(this.handle, this);
  }

  /** The team that it was spawned on, if any. */
  get team(): number | null {
    return abi.agentState(this.handle, this).team;
  }

  /** The direction in which it faces, tilted up or down as it last walked. */
  get direction(): P {
    return abi.agentPosture(this.handle, this).direction as P;
  }

  /** On a surface, the direction from its feet to its head. */
  get normal(): Vec3 | null {
    return abi.agentPosture(this.handle, this).normal;
  }

  /** Its size, with the map's for any measure that it was spawned without. */
  get body(): Body {
    return abi.agentPosture(this.handle, this).body;
  }

  /** Whether it was spawned with `flies`. Its position is then its centre. */
  get flies(): boolean {
    return abi.agentPosture(this.handle, this).flies;
  }

  /** The corners that it has yet to reach. */
  get route(): P[] {
    return abi.agentRoute(this.handle, this) as P[];
  }

  /** The link that it is crossing. */
  get link(): { id: number; from: P; to: P } | null {
    return abi.agentPosture(this.handle, this).link as never;
  }

  /** Whether it saw a target in the last step. */
  get seesTarget(): boolean {
    return abi.agentState(this.handle, this).seesTarget;
  }

  /** Its target when that was last in sight; `null` before then, and after `forget`. */
  get lastSeen(): Perception<P> | null {
    return abi.agentMemory(this.handle, this).seen as never;
  }

  /** The last noise, and of several in a step, the nearest; `null` before any, and after `forget`. */
  get lastHeard(): Perception<P> | null {
    return abi.agentMemory(this.handle, this).heard as never;
  }

  /** Its target in sight, or a noise that its target made. */
  get lastSensed(): Perception<P> | null {
    return abi.agentMemory(this.handle, this).sensed as never;
  }

  /** A frozen copy. `set` changes it. */
  get blackboard(): Readonly<Record<string, BlackboardValue>> {
    return Object.freeze(abi.agentBlackboard(this.handle, this));
  }

  /** A copy of an entry of its blackboard, or `null` if there is none. `get<number>` says what it holds. */
  get<T extends BlackboardValue = BlackboardValue>(name: string): T {
    return abi.agentGet(this.handle, this, name);
  }

  /** `null` removes the name. */
  set(name: string, value: BlackboardValue): void {
    try {
      abi.agentSet(this.handle, this, name, value);
    } catch (error) {
      throw renamed(error, /^`(value|entries|items)/, `\`${name}`);
    }
  }

  /** Walks there, or to the nearest walkable point, and goes idle. `world.events` tells how it ended. */
  goTo(point: PointLike, options?: MarchOptions & OrderOptions): void {
    this.give(options, { type: "goTo", point });
  }

  /** Visits waypoints, and skips any that cannot be reached. */
  patrol(waypoints: Iterable<PointLike>, options?: PatrolOptions & OrderOptions): void {
    this.give(options, { type: "patrol", waypoints: waypoints });
  }

  /** It draws from its own source, which snapshots hold. */
  wander(options: Omit<WanderOptions, "random"> & OrderOptions): void {
    this.give(options, { type: "wander" });
  }

  /** Chases another agent, or a point that `moveTarget` moves. */
  follow(target: WorldAgent<unknown> | PointLike, options?: FollowOptions & OrderOptions): void {
    this.give(options, { type: "follow", target });
  }

  /** Gets to where the threat would have to walk `distance`, by default 10. */
  flee(threat: WorldAgent<unknown> | PointLike, options?: { distance?: number } & OrderOptions): void {
    this.give(options, { type: "flee", target: threat });
  }

  /** Drops its order. It stands still and keeps its heading. */
  idle(options?: OrderOptions): void {
    this.give(options, { type: "idle" });
  }

  /** Faces it whichever way it walks, until this is called with `null`. An order's own `face` comes first. */
  face(face: Face | null): void {
    abi.agentFace(this.handle, this, face);
  }

  /** Tells a `follow` or a `flee` of a point where that is now. Other orders take no notice. */
  moveTarget(point: PointLike): void {
    abi.agentMoveTarget(this.handle, this, point);
  }

  /** Replaces its filter whole. In the next step it is moved clear of what that forbids, and plans again. */
  setFilter(filter: Filter): void {
    abi.agentSetFilter(this.handle, this, filter);
  }

  /** Moves it at once, along any wall in the way: a step of the player's, or a knock-back. */
  push(displacement: PointLike): void {
    abi.agentPush(this.handle, this, displacement);
    this.moved();
  }

  /** Tells where the game's own physics has put it, whatever walls lie between. Its route stands. */
  moveTo(position: PointLike): void {
    abi.agentMoveTo(this.handle, this, position);
    this.moved();
  }

  /** For one that was spawned with `hostCrossesLinks`: where the game's animation has it. */
  moveOnLink(position: PointLike): void {
    abi.agentMoveOnLink(this.handle, this, position);
    this.moved();
  }

  /** Lands it at the end of the link that it is crossing. If it is on none, nothing happens. */
  finishLink(): void {
    abi.agentFinishLink(this.handle, this);
    this.moved();
  }

  /** Makes a noise where it stands, which others hear in the next step. */
  makeNoise(range: number): void {
    abi.agentMakeNoise(this.handle, this, range);
  }

  /** Forgets all that it has seen, heard and discovered. */
  forget(): void {
    abi.agentForget(this.handle, this);
  }

  /** Copies the values that are marked under its feet to its blackboard. */
  learn(): void {
    abi.agentLearn(this.handle, this);
  }

  /** Marks the map where it stands with these entries of its blackboard. */
  write(names: Iterable<string>): void {
    abi.agentWrite(this.handle, this, names);
  }

  /** Where it would see someone: a fan round it, at its feet. */
  visibilityPolygon(): P[] {
    return abi.agentVisibilityPolygon(this.handle, this) as P[];
  }

  /** Lets a tree run it from the start, or with `null`, none. */
  setTree(tree: WorldTree | null, options?: WorldTreeOptions): void {
    abi.agentSetTree(
      this.handle,
      this,
      tree === null ? null : handleOf("tree", tree, "tree from `compileTree`"),
      options,
    );
    // The rest of its own tick needs the functions of the tree that it has.
    if (this.world.thinker !== this) this.tree = tree;
    else if (this.exists) this.world.waiting.set(this, tree);
  }

  /** Halts its tree's running leaves, and returns the tree to its start. With no tree it does nothing. */
  resetTree(): void {
    abi.agentResetTree(this.handle, this);
  }

  /** Every node's state now, or `null` if it has no tree. */
  getTreeSnapshot(): NodeSnapshot | null {
    const snapshot = (node: Node): NodeSnapshot =>
      ({ ...node, id: String(node.id), children: node.children.map(snapshot) }) as NodeSnapshot;
    const root = abi.agentTreeNodes(this.handle, this);
    return root && snapshot(root);
  }

  /** Oldest first. There are none unless `setTree` was given a `traceCapacity`. */
  getRecentTransitions(): NodeTransition[] {
    return abi
      .agentTransitions(this.handle, this)
      .map((change) => ({ ...change, id: String(change.id) }) as NodeTransition);
  }

  /** What `JSON.stringify` writes for it. */
  toJSON(): { index: number; generation: number } {
    return { index: this.index, generation: this.generation };
  }

  /** @internal */
  order(order: WorldScheduleBehavior): void {
    abi.agentOrder(this.handle, this, checked(order));
  }

  /** @internal */
  check(order: WorldScheduleBehavior): void {
    abi.worldCheckOrder(checked(order));
  }

  private get handle(): Handle {
    return this.world.handle;
  }

  private give(options: OrderOptions | undefined, order: OrderFields & { type: string }): void {
    if (options) known("options", options, KEYS[order.type]?.[0] ?? [], ["face"]);
    abi.agentOrder(this.handle, this, orderOf(options ? { ...fieldsOf("options", options), ...order } : order));
  }

  private poses(): ReturnType<typeof abi.worldPoses> {
    const arrays = this.world.poses.arrays();
    // For an agent that has gone, any call throws.
    if (arrays.generations[this.index] !== this.generation) abi.agentState(this.handle, this);
    return arrays;
  }

  private moved(): void {
    this.world.poses.writeThrough(this.index);
  }
}

function checked(order: WorldScheduleBehavior): object {
  const fields = flattened(order);
  const keys = KEYS[String(fields.type)];
  if (keys) known("order", fields, keys.flat(), ["type", "face"]);
  return orderOf(fields);
}
