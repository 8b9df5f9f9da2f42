// Opens projects and files. What is open changes only when the new map is ready, so a failure loses nothing.

import { brushFromBytes, replayPage } from "wayfolk/tools/slim";
import { openTab, setDesk } from "./desk.js";
import { Baker } from "./maps/baker.js";
import { notices } from "./notices.js";
import { projectAmong, projectInZip } from "./project/archive.js";
import { BrowserStore, type ProjectRecord, browserProjects } from "./project/browser-store.js";
import { adding, freshName, nameOf, thingsOf } from "./project/document.js";
import { Drafts } from "./project/drafts.js";
import {
  type Files,
  type Project,
  differing,
  freshFileName,
  isSame,
  stemOf,
  textOf,
  withFile,
} from "./project/files.js";
import { FolderStore, servedListing } from "./project/folder-store.js";
import { FLOOR, SCENARIO, demoProject, kindOf, levelAmong, projectOn, withFilesInPlace } from "./project/starters.js";
import type { Listing, Store } from "./project/store.js";
import { Sync } from "./project/sync.js";
import { brushTable } from "./project/tables.js";
import { type Source, type Work, migrate, oldMap, oldWorkOn } from "./project/version-1.js";
import { Studio } from "./studio.js";

const UNUSABLE = new Map([
  ["voxels", "is a voxel grid, which has no ground to show. The command line finds paths in it."],
  ["snapshot", "is a saved world, and holds no map. Open the map that it ran on."],
]);

export class Opener {
  readonly baker = new Baker();
  studio: Studio | null = null;
  /** What the server was given. */
  served: Listing | null = null;
  projects: ProjectRecord[] = [];
  /** The page of a recording that is being watched. */
  replay: { name: string; page: string } | null = null;
  /** Dropped files that lack a companion. */
  private waiting: Files = new Map();
  /** Follows a level that the server was given alone. */
  private levelSync: Sync | null = null;

  /** A reload keeps the tab's own project. A new tab has the server's, or else the latest. */
  async start(): Promise<void> {
    this.served = await servedListing();
    await this.bringInOldWork().catch(notices.fail);
    await this.listProjects();
    const wanted = [location.hash.slice(1), this.served?.id, this.projects[0]?.id].find(
      (id) => id && (id === this.served?.id || this.projects.some((own) => own.id === id)),
    );
    if (wanted) await this.openById(wanted).catch(notices.fail);
    if (!this.studio) await this.openDemo();
  }

  async listProjects(): Promise<void> {
    this.projects = await browserProjects();
    notices.changed();
  }

  async openById(id: string): Promise<void> {
    const { served } = this;
    if (id !== served?.id) return this.open(new BrowserStore(id));
    if (served.scenario !== null) return this.open(new FolderStore(id));
    const { files } = await Sync.open(new FolderStore(id)).then(async (sync) => (await sync.close(), sync));
    const record = this.projects.find(({ origin }) => origin === `path ${id}`);
    if (record) return this.open(new BrowserStore(record.id));
    await this.open(await BrowserStore.create(served.name, projectOn(served.name, files), `path ${id}`));
    await this.offerOldWork(served.name, files);
  }

  openDemo(): Promise<void> {
    const record = this.projects.find(({ origin }) => origin === "demo");
    return record ? this.openById(record.id) : this.begin("demo", demoProject(), "demo");
  }

  /** A project with a fault opens too, so that it can be mended. */
  private async open(store: Store): Promise<void> {
    const { name, level, scenario } = await store.list();
    const sync = await Sync.open(store);
    if (!sync.files.has(sync.scenario)) {
      const files = level === undefined ? new Map([...sync.files, ...FLOOR]) : sync.files;
      sync.files = projectOn(level ?? levelAmong(FLOOR)!, files, scenario!).files;
    }
    const built =
      (await this.baker.bake({ scenario: sync.scenario, files: sync.files }).catch(() => null)) ??
      (await this.baker.bake(projectOn(levelAmong(FLOOR)!, FLOOR)));
    if (!built) return sync.close();
    await Promise.all([this.studio?.sync.close(), this.levelSync?.close()]);
    this.studio?.run.dispose();
    this.studio = new Studio(name, sync, this.baker, built);
    history.replaceState(null, "", `#${store.id}`);
    await this.listProjects();
    await this.followServedLevel(this.studio);
  }

  private async followServedLevel(studio: Studio): Promise<void> {
    const { served } = this;
    this.levelSync = null;
    if (
      !served ||
      !this.projects.some(({ id, origin }) => id === studio.sync.store.id && origin === `path ${served.id}`)
    )
      return;
    const sync = (this.levelSync = await Sync.open(new FolderStore(served.id)));
    sync.onChange = () => {
      const files = new Map([...studio.files, ...sync.files]);
      if (differing(files, studio.files).length === 0) return;
      studio.sync.files = files;
      studio.follow();
    };
    sync.onChange();
  }

  /** Keeps a new project in the browser, and opens it, unless its map cannot be made. */
  private async begin(name: string, project: Project, origin?: string): Promise<void> {
    if (await this.baker.bake(project)) await this.open(await BrowserStore.create(name, project, origin));
  }

  async deleteProject(): Promise<void> {
    const { sync, drafts } = this.studio!;
    await sync.close();
    for (const file of drafts.files) drafts.set(file, null);
    await new BrowserStore(sync.store.id).delete();
    await this.listProjects();
    await (this.projects[0] ? this.openById(this.projects[0].id) : this.openDemo());
  }

  /** A zip, a scenario or a level with its companions, a recording, trees, or a brush. */
  async openFiles(dropped: Files): Promise<void> {
    const [[name, bytes] = []] = dropped;
    if (name === undefined || bytes === undefined) return;
    if (/\.zip$/i.test(name))
      return this.open(await BrowserStore.create(stemOf(name).replace(/\.scenario$/, ""), projectInZip(name, bytes)));
    if (/\.html?$/i.test(name)) return this.watch(name, bytes);
    const isCompanions =
      this.waiting.size > 0 && !projectAmong([...dropped]) && (projectAmong([...this.waiting]) || !levelAmong(dropped));
    const files = isCompanions ? new Map([...this.waiting, ...dropped]) : dropped;
    this.waiting = new Map();
    const scenario = projectAmong([...files]);
    if (scenario) return this.begin(stemOf(scenario.scenario), this.completed(scenario.scenario, scenario));
    if ([...files.keys()].every((name) => /\.mdsl$/i.test(name))) return this.importTrees(files);
    const level = levelAmong(files) ?? name;
    const kind = kindOf(level, files);
    if (UNUSABLE.has(kind)) throw new Error(`${level} ${UNUSABLE.get(kind)}`);
    if (kind === "brush") return this.addBrush(files.get(level)!);
    return this.openLevel(level, files);
  }

  /** It throws, and waits for the next drop, if the project lacks a file. */
  private completed(name: string, project: Project, dropped = project.files): Project {
    const { project: placed, missing } = withFilesInPlace(project);
    if (missing === undefined) return placed;
    this.waiting = dropped;
    throw new Error(`${name} needs the file "${missing}". Drop it here, with any others that it uses.`);
  }

  /** The very same file leads back to its project. Any other begins one of its own, whatever its name. */
  private async openLevel(level: string, dropped: Files): Promise<void> {
    const project = this.completed(level, projectOn(level, dropped), dropped);
    for (const { id } of this.projects.filter(({ name }) => name === level)) {
      if (isSame((await new BrowserStore(id).read(level))?.bytes, dropped.get(level))) {
        await this.openById(id);
        return notices.tell(`This is your earlier project on ${level}.`);
      }
    }
    const before = this.studio;
    try {
      await this.begin(level, project);
    } catch (error) {
      const act = async (): Promise<void> => (
        await this.open(await BrowserStore.create(level, project)),
        openTab("Map")
      );
      return notices.fail(error, { label: "Try other settings", act });
    }
    if (this.studio === before) return;
    if (before?.doc.map.file === level) {
      const act = async (): Promise<void> => (await this.openById(before.sync.store.id), this.replaceLevel(dropped));
      notices.tell(`This ${level} has a new project.`, { label: `Use it in "${before.name}" instead`, act });
    }
    await this.offerOldWork(level, project.files);
  }

  /** The open project keeps all that is on it. Undo brings back a file of the same name. */
  async replaceLevel(dropped: Files): Promise<void> {
    const [studio, level] = [this.studio!, levelAmong(dropped)];
    if (level === undefined) throw new Error("Choose a level, a navmesh, a tile map or a .way file.");
    const incoming = withFile(withFilesInPlace(projectOn(level, dropped)).project.files, SCENARIO, undefined);
    await studio.rebuild((files) =>
      studio.edited([{ path: ["map", "file"], value: level }], new Map([...files, ...incoming])),
    );
  }

  importTrees(trees: Files): void {
    const studio = this.studio!;
    let [files, name] = [studio.files, ""];
    for (const [own, bytes] of trees) files = withFile(files, (name = freshFileName(own, files)), bytes);
    studio.commit(files);
    openTab("Trees");
    setDesk({ file: name });
  }

  private addBrush(bytes: Uint8Array): void {
    const [studio, brush] = [this.studio!, brushFromBytes(bytes)];
    const { doc } = studio;
    const isTaken = thingsOf(doc, "brush").some((other) => nameOf(doc, other) === brush.name);
    const name = isTaken ? freshName(brush.name, doc, ["brush", "mark"]) : brush.name;
    studio.edit(adding(doc, "brush", { ...brushTable(brush), name }));
    notices.tell(`The brush "${name}" is now under Paint.`);
  }

  /** Only the recording is taken from the file. The page round it is the studio's own. */
  private watch(name: string, bytes: Uint8Array): void {
    const recording = /<script id="recording" type="application\/json">([^<]*)</.exec(
      new TextDecoder().decode(bytes),
    )?.[1];
    if (recording === undefined) throw new Error(`${name} is not a replay that Wayfolk recorded.`);
    this.replay = { name, page: replayPage(recording) };
  }

  private async keepOldWork(source: Source, work: Work, level?: Parameters<typeof migrate>[2]): Promise<BrowserStore> {
    const { drafts, ...migrated } = migrate(source, work, level);
    const { project } = withFilesInPlace(migrated);
    const store = await BrowserStore.create(source.name, project);
    for (const [file, text] of drafts) new Drafts(store.id).set(file, { text, base: textOf(project.files.get(file)) });
    return store;
  }

  /** The map that release 0.1.0 had open becomes a project, once. */
  private async bringInOldWork(): Promise<void> {
    if (localStorage.getItem("wayfolk version 1") !== null) return;
    const map = await oldMap();
    const work = map && (await oldWorkOn(map.source));
    if (!work) return;
    await this.keepOldWork(map.source, work, map.built.level);
    localStorage.setItem("wayfolk version 1", "brought in");
  }

  /** That release kept other work under only a file's name, so the user must say whether this is the file. */
  private async offerOldWork(name: string, files: Files): Promise<void> {
    const source = {
      name,
      bytes: files.get(name)!,
      companions: withFile(files, SCENARIO, undefined),
      kind: kindOf(name, files),
    };
    const work = await oldWorkOn(source);
    const act = async (): Promise<void> => this.open(await this.keepOldWork(source, work!));
    if (work)
      notices.tell(`Release 0.1.0 kept work on a file named ${name}.`, { label: "Open that work on this file", act });
  }
}
