// Does one job away from the page.

import { type BakeStage, type Sketch, type TileRange, loadWasm, sketchBake } from "wayfolk/slim";
import type { Built, LevelObject, Settings, Source } from "../work/work.js";
import { type Progress, bakeOptions, build } from "./build.js";

export type BuildJob = { source: Source; settings: Settings };
export type SketchJob = { level: LevelObject[]; settings: Settings; stage: BakeStage; range?: TileRange };
export type Reply = { progress: Progress } | { result: Built | Sketch } | { error: string };

const reply = (message: Reply): void => postMessage(message);

onmessage = async ({ data: { module, job } }: MessageEvent<{ module: object; job: BuildJob | SketchJob }>) => {
  try {
    await loadWasm(module);
    const result =
      "stage" in job
        ? sketchBake(job.level, job.stage, { ...bakeOptions(job.settings), range: job.range })
        : build(job.source, job.settings, (progress) => reply({ progress }));
    reply({ result });
  } catch (error) {
    // A trap is how WebAssembly reports that it could not grow.
    reply({
      error:
        error instanceof WebAssembly.RuntimeError
          ? "It needs more memory than the browser gives."
          : (error as Error).message,
    });
  }
};
