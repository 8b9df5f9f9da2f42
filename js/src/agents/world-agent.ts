// One agent of a world.

import type { PathReplanningOptions } from "../behavior/follower.js";
import type { NodeSnapshot, NodeTransition } from "../behavior/runner.js";
import type { Value } from "../maps/markup.js";
import type { Body, Filter } from "../maps/types.js";
import type { PointLike, Vec3 } from "../points.js";
import { fieldsOf, handleOf, listed } from "../wasm/checks.js";
import { Entire } from "../wasm/wire.js";
import type { Behavior, FollowOptions, PatrolOptions, ScheduleBehavior, WanderOptions } from "./orders.js";
import type { WorldTree } from "./world-tree.js";
import type { World } from "./world.js";

/** What an agent's blackboard can hold. */
export type BlackboardValue = Value | WorldAgent | readonly BlackboardValue[];

/** What an agent faces: another agent, a point, or a heading in radians. */
export type Face = WorldAgent | PointLike | number;

/** What every order of a world's agent takes. */
export interface OrderOptions {
  /** An agent or a point to face while the order lasts, or the heading to end at. */
  face?: Face;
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
    | ({ type: "follow"; target: WorldAgent | PointLike; options?: FollowOptions } & FollowOptions)
    | { type: "flee"; target: WorldAgent | PointLike; distance?: number }
  );

/** What an agent remembers of a sighting or a noise. */
export interface Perception {
  /** None for a noise that no agent made. */
  source: WorldAgent | null;
  /** Where the source was then. It does not follow the source. */
  position: Vec3;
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

/** Made by `world.spawn`. The world gives the same object for it each time. */
export class WorldAgent {
  /** @internal */
  constructor(
    /** The one that spawned it. No other world accepts it. */
    readonly world: World,
    /** Its slot in `world.positions` and `world.headings`. A later agent may have it. */
    readonly index: number,
    /** How many agents had that slot before it. */
    readonly generation: number,
  ) {}

  /** False once it is despawned, when all else that is asked of it throws. */
  get exists(): boolean {
    return this.world.has(this);
  }

  get position(): Vec3 {
    return this.world.positionInStep(this) ?? this.ask("position");
  }

  /** Teleports it. Its order stands. */
  set position(position: PointLike) {
    this.change("setPosition", position);
  }

  /** In radians: 0 is +Z, and π/2 is +X. */
  get heading(): number {
    return this.ask("heading");
  }

  set heading(heading: number) {
    this.change("setHeading", heading);
  }

  /** What it may walk at, in units a second. `velocity` tells how fast it is going. */
  get speed(): number {
    return this.ask("speed");
  }

  set speed(speed: number) {
    this.change("setSpeed", speed);
  }

  /** The kind of its order. It turns to `"idle"` by itself when that ends. */
  get behavior(): Behavior | "flee" {
    return this.ask("behavior");
  }

  /** The number of the order that it is carrying out, as events give it, or null if it is idle. */
  get orderId(): number | null {
    return this.ask("orderId");
  }

  /** Whether it covered any ground in the last step. */
  get isMoving(): boolean {
    return this.ask("isMoving");
  }

  /** If the game moves it, this is the velocity that it wants. */
  get velocity(): Vec3 {
    return this.ask("velocity");
  }

  /** Its speeds, its turn rate, its next turn and the distance that it has left. */
  get motion(): Motion {
    return this.ask("motion");
  }

  /** The team that it was spawned on, if any. */
  get team(): number | null {
    return this.ask("team");
  }

  /** The direction in which it faces, tilted up or down as it last walked. */
  get direction(): Vec3 {
    return this.ask("direction");
  }

  /** On a surface, the direction from its feet to its head. */
  get normal(): Vec3 | null {
    return this.ask("normal");
  }

  /** Its size, with the map's for any measure that it was spawned without. */
  get body(): Body {
    return this.ask("body");
  }

  /** The corners that it has yet to reach. */
  get route(): Vec3[] {
    return this.ask("route");
  }

  /** The link that it is crossing. */
  get link(): { id: number; from: Vec3; to: Vec3 } | null {
    return this.ask("link");
  }

  /** Whether it saw a target in the last step. */
  get seesTarget(): boolean {
    return this.ask("seesTarget");
  }

  /** Its target when that was last in sight; `null` before then, and after `forget`. */
  get lastSeen(): Perception | null {
    return this.ask("lastSeen");
  }

  /** The last noise, and of several in a step, the nearest; `null` before any, and after `forget`. */
  get lastHeard(): Perception | null {
    return this.ask("lastHeard");
  }

  /** Its target in sight, or a noise that its target made. */
  get lastSensed(): Perception | null {
    return this.ask("lastSensed");
  }

  /** A frozen copy. `set` changes it. */
  get blackboard(): Readonly<Record<string, BlackboardValue>> {
    return Object.freeze(this.ask<Record<string, BlackboardValue>>("blackboard"));
  }

  /** A copy of an entry of its blackboard, or `null` if there is none. */
  get(name: string): BlackboardValue {
    return this.ask("get", name);
  }

  /** `null` removes the name. */
  set(name: string, value: BlackboardValue): void {
    this.change("set", name, new Entire(this.world.own(name, value)));
  }

  /** Walks there, or to the nearest walkable point, and goes idle. `world.events` tells how it ended. */
  goTo(point: PointLike, options?: OrderOptions): void {
    this.give(options, { type: "goTo", point });
  }

  /** Visits waypoints, and skips any that cannot be reached. */
  patrol(waypoints: Iterable<PointLike>, options?: PatrolOptions & OrderOptions): void {
    this.give(options, { type: "patrol", waypoints: listed("waypoints", waypoints) });
  }

  /** It draws from its own source, which snapshots hold. */
  wander(options: Omit<WanderOptions, "random"> & OrderOptions): void {
    this.give(options, { type: "wander" });
  }

  /** Chases another agent, or a point that `moveTarget` moves. */
  follow(target: WorldAgent | PointLike, options?: FollowOptions & OrderOptions): void {
    this.give(options, { type: "follow", target: this.world.own("target", target, null) });
  }

  /** Gets to where the threat would have to walk `distance`, by default 10. */
  flee(threat: WorldAgent | PointLike, options?: { distance?: number } & OrderOptions): void {
    this.give(options, { type: "flee", target: this.world.own("threat", threat, null) });
  }

  /** Drops its order. It stands still and keeps its heading. */
  idle(options?: OrderOptions): void {
    this.give(options, { type: "idle" });
  }

  /** Faces it whichever way it walks, until this is called with `null`. An order's own `face` comes first. */
  face(face: Face | null): void {
    this.change("face", this.world.own("face", face, null));
  }

  /** Tells a `follow` or a `flee` of a point where that is now. Other orders take no notice. */
  moveTarget(point: PointLike): void {
    this.change("moveTarget", point);
  }

  /** Replaces its filter whole. In the next step it is moved clear of what that forbids, and plans again. */
  setFilter(filter: Filter): void {
    this.change("setFilter", filter);
  }

  /** Moves it at once, along any wall in the way: a step of the player's, or a knock-back. */
  push(displacement: PointLike): void {
    this.change("world.push", displacement);
  }

  /** Tells where the game's own physics has put it, whatever walls lie between. Its route stands. */
  moveTo(position: PointLike): void {
    this.change("world.moveTo", position);
  }

  /** For one that was spawned with `hostCrossesLinks`: where the game's animation has it. */
  moveOnLink(position: PointLike): void {
    this.change("moveOnLink", position);
  }

  /** Lands it at the end of the link that it is crossing. If it is on none, nothing happens. */
  finishLink(): void {
    this.change("finishLink");
  }

  /** Makes a noise where it stands, which others hear in the next step. */
  makeNoise(range: number): void {
    this.change("makeNoise", range);
  }

  /** Forgets all that it has seen, heard and discovered. */
  forget(): void {
    this.change("forget");
  }

  /** Copies the values that are marked under its feet to its blackboard. */
  learn(): void {
    this.change("world.learn");
  }

  /** Marks the map where it stands with these entries of its blackboard. */
  write(names: Iterable<string>): void {
    this.change("world.write", listed("names", names));
  }

  /** Where it would see someone: a fan round it, at its feet. */
  visibilityPolygon(): Vec3[] {
    return this.ask("world.visibilityPolygon");
  }

  /** Lets a tree run it from the start, or with `null`, none. */
  setTree(tree: WorldTree | null, options?: WorldTreeOptions): void {
    const id = tree === null ? null : handleOf("tree", tree, "tree from `compileTree`").id;
    if (tree) this.world.leaves.add(tree);
    this.world.leaves.mayHaveUnused = true;
    this.change("world.setTree", id, options);
  }

  /** Halts its tree's running leaves, and returns the tree to its start. With no tree it does nothing. */
  resetTree(): void {
    this.change("world.resetTree");
  }

  /** Every node's state now, or `null` if it has no tree. */
  getTreeSnapshot(): NodeSnapshot | null {
    return this.ask("world.treeSnapshot");
  }

  /** Oldest first. There are none unless `setTree` was given a `traceCapacity`. */
  getRecentTransitions(): NodeTransition[] {
    return this.ask("world.transitions");
  }

  /** What `JSON.stringify` writes for it. */
  toJSON(): { index: number; generation: number } {
    return { index: this.index, generation: this.generation };
  }

  /** @internal */
  order(order: WorldScheduleBehavior): void {
    this.change("order", this.flattened(order));
  }

  /** @internal */
  check(order: WorldScheduleBehavior): void {
    this.ask("checkOrder", this.flattened(order));
  }

  private give(options: OrderOptions | undefined, order: object): void {
    const fields = fieldsOf("options", options);
    this.world.own("face", fields.face, null);
    this.change("order", { ...fields, ...order });
  }

  private flattened(order: WorldScheduleBehavior): object {
    const { options, ...beside } = fieldsOf<{ options?: object; target?: unknown; face?: unknown }>(
      "order",
      order as object,
    );
    this.world.own("target", beside.target, null);
    this.world.own("face", beside.face, null);
    return { ...beside, ...fieldsOf("options", options) };
  }

  private ask<T>(verb: string, ...values: unknown[]): T {
    return this.world.call(`member.${verb}`, [this, ...values]);
  }

  private change(verb: string, ...values: unknown[]): void {
    this.world.change(`member.${verb}`, [this, ...values], this);
  }
}
