// A world that plays the work from its start, and goes back by snapshots.

import { World, type WorldEvent } from "wayfolk/slim";
import type { Ground } from "../maps/ground.js";
import { type Cue, TICK_RATE, type Work } from "../work/work.js";
import { Cast } from "./cast.js";

const TICKS_BETWEEN_CHECKPOINTS = 60;
const EVENTS_KEPT = 20_000;

interface Checkpoint {
  tick: number;
  snapshot: Uint8Array;
}

export class Run {
  readonly world: World;
  readonly cast: Cast;
  tick = 0;
  hasStarted = false;
  events: (WorldEvent & { tick: number })[] = [];
  /** Null once the set-up has changed under way, since that past is no longer the work's. */
  private checkpoints: Checkpoint[] | null = [];
  private hasScenery = false;

  constructor(
    readonly ground: Ground,
    private work: Work,
  ) {
    this.world = new World(ground.map);
    this.cast = new Cast(this.world, ground);
    this.cast.add(work.groups);
    this.cast.setTrees(work, 0);
    this.blockSight();
  }

  /** Takes in new edits, agents, trees and cues without a break. It is false if the change needs a new run. */
  adopt(work: Work): boolean {
    const { groups, cues, edits } = this.work;
    const setUp = (group?: object): string => JSON.stringify({ ...group, tree: null });
    const past = (cues: Cue[]): string => JSON.stringify(cues.filter(({ tick }) => tick < this.tick));
    const isDoorUndone = cues.some(
      (cue) =>
        "door" in cue &&
        cue.tick === this.tick &&
        !work.cues.some((own) => "door" in own && own.door === cue.door && own.tick === cue.tick),
    );
    if (groups.some((group, at) => group !== work.groups[at] && setUp(group) !== setUp(work.groups[at]))) return false;
    if (isDoorUndone || past(cues) !== past(work.cues) || !this.ground.catchUp(work.edits)) return false;

    this.work = work;
    this.cast.add(work.groups.slice(groups.length));
    const hasNewTree = this.cast.setTrees(work, this.tick);
    if (hasNewTree || work.groups.length > groups.length || work.edits.length > edits.length) this.checkpoints = null;
    this.checkpoints &&= this.checkpoints.filter(({ tick }) => tick <= this.tick);
    this.moveDoors();
    this.blockSight();
    return true;
  }

  step(): void {
    if (!this.hasStarted) this.keepCheckpoint();
    this.hasStarted = true;
    for (const cue of this.dueCues()) if ("order" in cue) this.cast.order(cue.group, cue.order);
    this.world.step(1 / TICK_RATE);
    const tick = ++this.tick;
    for (const event of this.world.events) this.events.push({ ...event, tick });
    if (this.events.length > EVENTS_KEPT) this.events.splice(0, EVENTS_KEPT / 2);
    if (tick % TICKS_BETWEEN_CHECKPOINTS === 0) this.keepCheckpoint();
    this.moveDoors();
  }

  /** Goes as near to a tick as it can without steps. It is false if that needs a new run. */
  jumpToward(tick: number): boolean {
    const checkpoint = this.checkpoints?.findLast((checkpoint) => checkpoint.tick <= tick);
    if (!checkpoint || (checkpoint.tick <= this.tick && this.tick <= tick)) return this.tick <= tick;
    this.world.restore(checkpoint.snapshot);
    this.tick = checkpoint.tick;
    this.events = this.events.filter((event) => event.tick <= this.tick);
    this.ground.revision++;
    this.moveDoors();
    return true;
  }

  private keepCheckpoint(): void {
    if (!this.checkpoints || this.checkpoints.some(({ tick }) => tick === this.tick)) return;
    this.checkpoints.push({ tick: this.tick, snapshot: this.world.snapshot() });
  }

  private dueCues(): Cue[] {
    return this.work.cues.filter(({ tick }) => tick === this.tick);
  }

  private moveDoors(): void {
    for (const cue of this.dueCues()) {
      if (!("door" in cue) || this.ground.navmesh?.volumes.get(cue.door)?.role !== "door") continue;
      this.ground.navmesh.setDoorOpen(cue.door, cue.isOpen);
      this.ground.revision++;
    }
  }

  /** With a level, its triangles and the closed doors block sight. Without one, whatever stops a walk does. */
  private blockSight(): void {
    const { navmesh, built } = this.ground;
    if (!navmesh || !built.level || this.cast.members.length === 0) return;
    if (!this.hasScenery) this.world.setScenery(built.level);
    this.hasScenery = true;
  }
}
