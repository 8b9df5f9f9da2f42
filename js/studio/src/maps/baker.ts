// Makes the map that a project asks for, and keeps the last few, so that an undo needs no new bake.

import type { BakeOptions } from "wayfolk/tools/slim";
import { notices } from "../notices.js";
import { type Table, docOf, listOf, numberOr } from "../project/document.js";
import { type Files, type Project, isSame } from "../project/files.js";
import { radians } from "../project/tables.js";
import { inWorker } from "./jobs.js";
import type { Build, Progress } from "./worker.js";

const KEPT = 3;

export interface Built extends Build {
  /** The `[map]` table that it was made by, and the files that were there then. */
  settings: Table;
  files: Files;
}

const textOf = (settings: Table): string =>
  JSON.stringify(Object.entries(settings).sort(), (_, value) => (typeof value === "bigint" ? String(value) : value));

export class Baker {
  job: { name: string; control: AbortController; progress: Progress | null } | null = null;
  private kept: Built[] = [];

  /** One that is made already. */
  find(project: Project): Built | undefined {
    const settings = textOf(docOf(project).map);
    const hasSameFiles = ({ inputs, files }: Built): boolean =>
      inputs.every((name) => isSame(files.get(name), project.files.get(name)));
    return this.kept.find((built) => textOf(built.settings) === settings && hasSameFiles(built));
  }

  /** It ends any other bake, and gives null if it is cancelled itself. */
  async bake(project: Project): Promise<Built | null> {
    const found = this.find(project);
    if (found) return found;
    this.cancel();
    const settings = docOf(project).map;
    const job: Baker["job"] = (this.job = {
      name: String(settings.file ?? ""),
      control: new AbortController(),
      progress: null,
    });
    notices.changed();
    try {
      const build = await inWorker(project, job.control.signal, (progress) => {
        job.progress = progress;
        notices.changed();
      });
      if (build) this.kept = [{ ...build, settings, files: project.files }, ...this.kept].slice(0, KEPT);
      return build && this.kept[0];
    } finally {
      if (this.job === job) this.job = null;
      notices.changed();
    }
  }

  cancel(): void {
    this.job?.control.abort();
  }
}

/** For looking into a bake: its stages, and what other settings would do. Its level is in world units already. */
export function bakeOptionsOf({ settings }: Built): BakeOptions {
  const number = (key: string): number | undefined => numberOr(listOf(settings[key])[0], undefined);
  const slope = number("slope");
  return {
    ...{ radius: number("radius"), height: number("height"), climb: number("climb"), cell: number("cell") },
    ...{ minHeight: number("min_height"), maxHeight: number("max_height"), maxRadius: number("max_radius") },
    slope: slope === undefined ? undefined : radians(slope),
    solids: settings.no_solids !== true,
    areas: Object.fromEntries(listOf(settings.area) as [string, number][]),
    unwalkable: listOf(settings.unwalkable) as string[],
  };
}
