// Ground that moves: a lift, a ferry, a carriage or a turning bridge.

import * as abi from "../generated/platforms.js";
import { type Level, objectsOf } from "../maps/level.js";
import type { NavMesh } from "../maps/navmesh.js";
import type { PointLike, Vec3 } from "../points.js";
import { listed, optionsOf } from "../wasm/checks.js";
import { type Handle, handleOf } from "../wasm/engine.js";
import type { WorldAgent } from "./world-agent.js";
import type { World, WorldMap } from "./world.js";

/** Where a platform's origin is, and how it is turned, in radians. It may tilt by up to 30°. */
export interface PlatformPose {
  /** That of its origin. */
  position: PointLike;
  /** An engine's quaternion. The angles below turn it further. */
  rotation?: { x: number; y: number; z: number; w: number };
  /** About its own y: π/2 takes its +Z to +X. */
  heading?: number;
  /** About its own x. */
  pitch?: number;
  /** About its own z. */
  roll?: number;
}

/** All of a platform but its navmesh. A point serves as a pose that is not turned. */
export interface PlatformOptions {
  /** Its triangles, in its own coordinates. They block sight and fliers, and its rails keep it from joining other ground. */
  scenery?: Level;
  /** Where it begins. The default is its first stop, or else the origin. */
  pose?: PlatformPose | PointLike;
  /** The poses at which it halts, up to 63. Routes then go by it, and agents wait for it there. */
  stops?: Iterable<PlatformPose | PointLike>;
  /** Nobody boards while so many are on it. The default is as many as have room to stand. */
  capacity?: number;
}

/** How things stand with a platform. */
export interface PlatformStatus<P = Vec3> {
  /** That of its origin. */
  position: P;
  /** The index of the stop at which it is joined to the ground. */
  stop: number | null;
  /** How many are on it. */
  riders: number;
  /** The stops at which somebody waits to board, or that a rider is bound for. */
  calls: number[];
  /** What `close` last set. */
  isClosed: boolean;
  /** Somebody is on a gangway, or is about to get on or off here. A lift would hold its door. */
  isBusy: boolean;
}

function poseOf(pose: PlatformPose | PointLike): object {
  if (typeof pose !== "object" || !pose || !("position" in pose)) return { position: pose };
  // An engine's quaternion has more to it than these.
  const { x, y, z, w } = pose.rotation ?? {};
  return pose.rotation ? { ...pose, rotation: { x, y, z, w } } : pose;
}

/** A navmesh of its own, whose pose the game sets at each step. Whoever is on it is carried. */
export class Platform<P = Vec3> {
  /** What `waiting` events call it. */
  readonly id: number;
  private handle: Handle | null;

  /** Adds it to a world. `navmesh` is in the platform's own coordinates, and is taken as it is now. */
  constructor(
    /** The world that it is in. */
    readonly world: World<WorldMap, P>,
    navmesh: NavMesh<unknown>,
    options?: PlatformOptions,
  ) {
    const { scenery, pose, stops, capacity } = optionsOf("options", options, ["scenery", "pose", "stops", "capacity"]);
    this.handle = handleOf("world", world, "world");
    this.id = abi.worldAddPlatform(this.handle, handleOf("navmesh", navmesh, "navmesh"), {
      scenery: scenery && objectsOf(scenery),
      pose: pose && poseOf(pose),
      stops: stops && listed("stops", stops).map(poseOf),
      capacity,
    });
  }

  /** A later platform may get the same id. */
  private get ofWorld(): Handle {
    if (!this.handle) throw new Error("this platform has been removed");
    return this.handle;
  }

  /** Where it is, and who wants it. */
  get status(): PlatformStatus<P> {
    const { calls, stop, ...rest } = abi.worldPlatformStatus(this.ofWorld, this.id);
    return { ...rest, stop: stop ?? null, calls: [...calls] } as PlatformStatus<P>;
  }

  /** Sets where it is at the end of the next step. */
  moveTo(pose: PlatformPose | PointLike): void {
    abi.worldMovePlatform(this.ofWorld, this.id, poseOf(pose));
  }

  /** Closes its doors, or opens them again. While they are closed, nobody begins to get on or off. */
  close(isClosed = true): void {
    abi.worldClosePlatform(this.ofWorld, this.id, isClosed);
  }

  /** Whether an agent is on it. */
  carries(agent: WorldAgent<P>): boolean {
    return abi.agentPlatform(this.ofWorld, agent) === this.id;
  }

  /** Whoever is on it is put on the nearest ground. */
  remove(): void {
    abi.worldRemovePlatform(this.ofWorld, this.id);
    this.handle = null;
    this.world.poses.writeThrough();
  }
}
