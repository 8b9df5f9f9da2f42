// Undo and redo. A step takes back only its own change, so what another tab or an editor has done since stays.

import { type Files, differing, withFile } from "./files.js";
import { CONFLICT, mergeFile } from "./merge.js";

const MOST_STEPS = 500;

type Step = [from: Files, to: Files];

export class History {
  private readonly steps: Record<"undo" | "redo", Step[]> = { undo: [], redo: [] };

  can(way: "undo" | "redo"): boolean {
    return this.steps[way].length > 0;
  }

  push(before: Files, after: Files): void {
    if (this.steps.undo.push([after, before]) > MOST_STEPS) this.steps.undo.shift();
    this.steps.redo = [];
  }

  /** Gives the files after the step. One that clashes with a later change from elsewhere is dropped, and it throws. */
  travel(way: "undo" | "redo", present: Files): Files {
    const [from, to] = this.steps[way].pop() ?? [present, present];
    let files = present;
    for (const name of differing(from, to)) {
      const merged = mergeFile(name, from.get(name), to.get(name), present.get(name));
      if (merged === CONFLICT)
        throw new Error(`That step was left as it is, since the same lines of ${name} have been changed elsewhere.`);
      files = withFile(files, name, merged);
    }
    if (from !== to) this.steps[way === "undo" ? "redo" : "undo"].push([files, present]);
    return files;
  }
}
