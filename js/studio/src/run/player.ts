// Plays a project. Each change to it begins a new run, which is played up to where the clock stands.

import { Scenario } from "wayfolk/tools/slim";
import type { Built } from "../maps/baker.js";
import { Ground } from "../maps/ground.js";
import { notices } from "../notices.js";
import type { Project } from "../project/files.js";

/** The most of a frame that steps may take. A run that needs more slows down, and the page does not. */
const BUDGET_MS = 30;
/** The same on the way to a far tick, when drawing each frame would only delay it. */
const SEEKING_BUDGET_MS = 150;

export class Run extends Scenario {
  readonly ground: Ground;
  readonly warnings: string[];

  /** It throws if the project has a mistake. */
  constructor({ scenario, files }: Project, built: Built) {
    const warnings: string[] = [];
    super(scenario, files, {
      built: built.map,
      lenient: true,
      rewinds: true,
      onWarning: (text) => warnings.push(text),
    });
    this.ground = new Ground(built, this);
    this.warnings = warnings;
  }

  override dispose(): void {
    this.ground.dispose();
    super.dispose();
  }
}

export class Player {
  isPlaying = false;
  speed = 1;
  /** The tick that it is on its way to. It has a fraction while it plays. */
  goal = 0;

  constructor(public run: Run) {}

  get tick(): number {
    return Math.floor(this.goal);
  }

  /** Whether the picture has yet to reach the clock. */
  get isBehind(): boolean {
    return this.run.tick !== this.tick;
  }

  restart(run: Run): void {
    this.run.dispose();
    this.run = run;
    this.seek(this.goal);
    this.catchUp(BUDGET_MS);
  }

  toggle(): void {
    if (!this.isPlaying && this.run.tick >= this.run.ticks) this.seek(0);
    if (this.isPlaying) this.goal = this.run.tick;
    this.isPlaying = !this.isPlaying;
  }

  seek(tick: number): void {
    this.goal = Math.max(0, Math.min(this.run.ticks, tick));
  }

  /** Pauses, and moves by a number of ticks. */
  nudge(ticks: number): void {
    this.isPlaying = false;
    this.seek(this.tick + ticks);
  }

  /** For each frame. It tells whether the world moved. */
  advance(seconds: number): boolean {
    const { run } = this;
    const from = run.tick;
    const isSeeking = Math.abs(this.goal - run.tick) >= run.tickRate;
    if (this.isPlaying && !isSeeking) this.seek(this.goal + Math.min(seconds, 0.2) * this.speed * run.tickRate);
    this.catchUp(isSeeking ? SEEKING_BUDGET_MS : BUDGET_MS);
    if (this.isPlaying && run.tick >= run.ticks) {
      this.isPlaying = false;
      notices.tell('The run is over. "Seconds to run", under Export, makes it longer.');
    }
    return run.tick !== from;
  }

  private catchUp(budgetMs: number): void {
    const deadline = performance.now() + budgetMs;
    while (this.isBehind && performance.now() < deadline) this.run.seek(this.tick, 1);
  }
}
