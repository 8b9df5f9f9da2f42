// The open project: every change to it comes through here, to be played, stored and undone.

import { clearDesk, desk } from "./desk.js";
import type { Ground } from "./maps/ground.js";
import { notices } from "./notices.js";
import { Player } from "./run/player.js";
import { History } from "./work/history.js";
import { save } from "./work/storage.js";
import { type Edit, type Project, type Work, placeOf } from "./work/work.js";

export class Studio {
  readonly history: History<Project>;
  readonly player: Player;
  saving: "Saved" | "Saving…" | "Not saved" = "Saved";

  constructor(project: Project) {
    this.history = new History(project);
    this.player = new Player(project);
    clearDesk(this.ground.queries.body.height);
    this.store();
  }

  get project(): Project {
    return this.history.present;
  }

  get work(): Work {
    return this.project.work;
  }

  get ground(): Ground {
    return this.player.run.ground;
  }

  replace(project: Project): void {
    this.show(project, this.project);
    this.history.push(project);
    this.store();
  }

  commit(work: Work): void {
    this.replace({ ...this.project, work });
  }

  /** A change that is stored, but is no step to undo and nothing to the run. */
  amend(work: Work): void {
    this.history.present = { ...this.project, work };
    this.store();
  }

  /** It throws if the map cannot take the edit. */
  edit(edit: Edit): void {
    this.ground.make(edit);
    this.commit({ ...this.work, edits: [...this.work.edits, edit] });
  }

  travel(way: "undo" | "redo"): void {
    const before = this.project;
    this.history[way]();
    this.show(this.project, before);
    desk.clicks = [];
    this.store();
  }

  private show(project: Project, before: Project): void {
    const wasUnderWay = this.player.run.tick > 0;
    this.player.follow(project);
    if (placeOf(project) !== placeOf(before)) clearDesk(this.ground.queries.body.height);
    else if (wasUnderWay && this.player.run.tick === 0)
      notices.tell("That changes the set-up, so the clock is back at 0.");
    desk.answer = null;
  }

  private store(): void {
    const { project } = this;
    this.saving = "Saving…";
    save(project).then(
      () => {
        if (project === this.project) this.saving = "Saved";
        notices.changed();
      },
      (error: Error) => {
        this.saving = "Not saved";
        notices.fail(`This work will not survive a reload, so export it: ${error.message}`);
      },
    );
    notices.changed();
  }
}
