// The open project: every change to it comes through here, to be checked, played, saved and undone.

import type { ScenarioEdit } from "wayfolk/tools/slim";
import { clearDesk, desk } from "./desk.js";
import type { Baker, Built } from "./maps/baker.js";
import type { Ground } from "./maps/ground.js";
import { notices } from "./notices.js";
import { type Doc, type Table, docOf, edited, nameOf, numberOr, rescaling, thingsOf } from "./project/document.js";
import { Drafts } from "./project/drafts.js";
import { type Files, type Project, bytesOf, differing } from "./project/files.js";
import { History } from "./project/history.js";
import type { Sync } from "./project/sync.js";
import { Player, Run } from "./run/player.js";

/** It stays the same while points on the map keep their meaning. */
export const placeOf = ({ settings: { file, up, scale }, map }: Built): string =>
  JSON.stringify([file, up, scale, map.kind]);

let opened = 0;

export class Studio {
  /** It tells this from the studios before it. */
  readonly serial = ++opened;
  readonly history = new History();
  readonly drafts: Drafts;
  readonly player: Player;
  /** Why the project cannot be run as it is. Meanwhile the picture is of the last that could. */
  fault: string | null = null;
  /** Keys of `[map]` that are changed in the panel, and not yet baked. */
  settingsDraft: Table = {};
  /** What a handle that is being dragged would make of the files. */
  private previewed: Files | null = null;
  private shown: Doc;

  /** `built` is the project's map, or if that cannot be made, any other. */
  constructor(
    readonly name: string,
    readonly sync: Sync,
    readonly baker: Baker,
    built: Built,
  ) {
    this.drafts = new Drafts(sync.store.id);
    this.shown = this.doc;
    const bare = { scenario: "bare.toml", files: new Map([["bare.toml", bytesOf('seconds = 1\nmap.file = "none"')]]) };
    this.player = new Player(new Run(bare, built));
    clearDesk(this.ground.queries.body.height);
    sync.onChange = () => this.follow();
    this.follow();
  }

  get project(): Project {
    return { scenario: this.sync.scenario, files: this.previewed ?? this.sync.files };
  }

  get files(): Files {
    return this.sync.files;
  }

  get doc(): Doc {
    return docOf(this.project);
  }

  get run(): Run {
    return this.player.run;
  }

  get ground(): Ground {
    return this.run.ground;
  }

  /** What is typed, and no part of the project or of an export yet. */
  get unapplied(): string[] {
    return [
      ...(Object.keys(this.settingsDraft).length > 0 ? ["the settings under Map"] : []),
      ...this.drafts.files.map((file) => `the text of ${file}`),
    ];
  }

  /** It throws if the edits would keep the project from running, and then nothing has changed. */
  edit(...edits: ScenarioEdit[]): void {
    this.commit(this.edited(edits));
  }

  edited(edits: ScenarioEdit[], files = this.files): Files {
    return edited({ scenario: this.sync.scenario, files }, edits);
  }

  /** Likewise. A project that has a fault already takes anything, since it may need several steps to mend. */
  commit(files: Files): void {
    const project = { scenario: this.sync.scenario, files };
    const built = this.baker.find(project);
    const run = built && this.fault === null ? new Run(project, built) : undefined;
    this.previewed = null;
    if (differing(this.files, files).length > 0) this.history.push(this.files, files);
    this.sync.files = files;
    this.follow(run);
  }

  /** Shows edits without making them, or with none, the project again. One that cannot be run is passed over. */
  preview(edits: ScenarioEdit[] | null): void {
    const project = { scenario: this.sync.scenario, files: this.edited(edits ?? []) };
    try {
      this.player.restart(new Run(project, this.ground.built));
      this.previewed = edits && project.files;
    } catch {
      this.previewed = edits && this.previewed;
    }
    notices.changed();
  }

  /** For a change that may need a new map. It is made only once that is ready, to the files as they then are. */
  async rebuild(change: (files: Files) => Files): Promise<boolean> {
    if (!(await this.baker.bake({ scenario: this.sync.scenario, files: change(this.files) }))) return false;
    this.commit(change(this.files));
    return true;
  }

  async applySettings(): Promise<void> {
    const draft = this.settingsDraft;
    const change = (files: Files): Files => {
      const doc = docOf({ scenario: this.sync.scenario, files });
      const ratio = "scale" in draft ? numberOr(draft.scale, 1) / numberOr(doc.map.scale, 1) : 1;
      return this.edited(
        [...Object.entries(draft).map(([key, value]) => ({ path: ["map", key], value })), ...rescaling(doc, ratio)],
        files,
      );
    };
    if (!(await this.rebuild(change))) return;
    this.settingsDraft = Object.fromEntries(
      Object.entries(this.settingsDraft).filter(([key, value]) => !(key in draft) || draft[key] !== value),
    );
    notices.changed();
  }

  travel(way: "undo" | "redo"): void {
    this.sync.files = this.history.travel(way, this.files);
    desk.clicks = [];
    this.follow();
  }

  /** Brings the run and the selection into line with the files, baking first if need be. */
  follow(ready?: Run): void {
    const { project } = this;
    this.keepSelection();
    const built = this.baker.find(project);
    if (!built) return void this.bakeAndFollow(project);
    const before = this.ground.built;
    try {
      this.player.restart(ready ?? new Run(project, built));
      this.fault = null;
    } catch (error) {
      this.fault = (error as Error).message;
    }
    const now = this.ground.built;
    if (placeOf(now) !== placeOf(before)) clearDesk(this.ground.queries.body.height);
    // The path's radius is the new map's own.
    if (now !== before) desk.radius = undefined;
    desk.answer = null;
    notices.changed();
  }

  private async bakeAndFollow(project: Project): Promise<void> {
    try {
      if (await this.baker.bake(project)) return this.follow();
      if (!this.baker.job)
        this.fault = "The bake was cancelled, so this is not the project's map. Bake, under Map, makes that.";
    } catch (error) {
      if (project.files === this.project.files) this.fault = (error as Error).message;
    }
    notices.changed();
  }

  /** A table's index changes when one before it goes, so the selection is found again by its name. */
  private keepSelection(): void {
    const [before, { doc }, { selected }] = [this.shown, this, desk];
    this.shown = doc;
    if (!selected || before[selected.list].length === doc[selected.list].length) return;
    const text = (doc: Doc, index: number): unknown =>
      doc[selected.list][index]?.name && selected.list !== "mark"
        ? nameOf(doc, { ...selected, index })
        : JSON.stringify(doc[selected.list][index]);
    desk.selected =
      thingsOf(doc, selected.list).find(({ index }) => text(doc, index) === text(before, selected.index)) ?? null;
  }
}
