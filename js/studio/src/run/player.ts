// Keeps a run in line with the project, and plays, steps and rewinds it.

import { Ground } from "../maps/ground.js";
import { notices } from "../notices.js";
import { type Project, TICK_RATE } from "../work/work.js";
import { Run } from "./run.js";

/** The most of a frame that steps may take. A run that needs more slows down, and the page does not. */
const BUDGET_MS = 30;

export class Player {
  run: Run;
  isPlaying = false;
  speed = 1;
  /** The tick that it is on its way to. It has a fraction while it plays. */
  goal = 0;

  constructor(private project: Project) {
    this.run = new Run(new Ground(project.built, project.work.edits), project.work);
  }

  get lastTick(): number {
    return Math.round(this.project.work.seconds * TICK_RATE);
  }

  follow(project: Project): void {
    const { run } = this;
    const isSameMap = project.built === this.project.built;
    this.project = project;
    if (isSameMap && run.tick > 0 && run.tick <= this.lastTick && run.adopt(project.work)) return;
    const keepsGround = isSameMap && !run.hasStarted && run.ground.catchUp(project.work.edits);
    this.restart(keepsGround ? run.ground : undefined);
    this.isPlaying &&= isSameMap;
    this.goal = 0;
  }

  toggle(): void {
    if (!this.isPlaying && this.run.tick >= this.lastTick) this.seek(0);
    if (this.isPlaying) this.goal = this.run.tick;
    this.isPlaying = !this.isPlaying;
  }

  seek(tick: number): void {
    this.goal = Math.max(0, Math.min(this.lastTick, tick));
    if (!this.run.jumpToward(this.goal)) this.restart();
  }

  /** Pauses, and moves by a number of ticks. */
  nudge(ticks: number): void {
    this.isPlaying = false;
    this.seek(Math.floor(this.goal) + ticks);
  }

  /** For each frame. It tells whether the world moved. */
  advance(seconds: number): boolean {
    const { run } = this;
    const [from, deadline] = [run.tick, performance.now() + BUDGET_MS];
    const isSeeking = this.goal - run.tick >= TICK_RATE;
    if (this.isPlaying && !isSeeking)
      this.goal = Math.min(this.lastTick, this.goal + Math.min(seconds, 0.2) * this.speed * TICK_RATE);
    while (run.tick + 1 <= this.goal && performance.now() < deadline) run.step();
    if (this.isPlaying && run.tick >= this.lastTick) {
      this.isPlaying = false;
      notices.tell('The run is over. "Seconds to run", under Export, makes it longer.');
    }
    return run.tick !== from;
  }

  private restart(ground?: Ground): void {
    const [{ built, work }, old] = [this.project, this.run];
    this.run = new Run(ground ?? new Ground(built, work.edits), work);
    old.world.dispose();
    if (!ground) old.ground.map.dispose();
  }
}
