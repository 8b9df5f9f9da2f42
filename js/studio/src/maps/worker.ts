// Does one job away from the page.

import {
  type BakeOptions,
  type BakeStage,
  type BuiltMap,
  type Explanation,
  NavMesh,
  type Sketch,
  type TileRange,
  type Vec3,
  buildScenarioMap,
  loadWasm,
  sketchBake,
} from "wayfolk/tools/slim";
import type { Project } from "../project/files.js";

export type Progress = { done: number; total: number };
/** With the map come the names of the files that were read for it. */
export type Build = { map: BuiltMap; warnings: string[]; inputs: string[] };
export type SketchJob = { level: BuiltMap["level"]; bakeOptions: BakeOptions; stage: BakeStage; range?: TileRange };
export type WhyJob = {
  navmesh: Uint8Array;
  level: BuiltMap["level"];
  bakeOptions: BakeOptions;
  points: [Vec3] | [Vec3, Vec3];
  radius?: number;
};
export type Job = Project | SketchJob | WhyJob;
export type Result = Build | Sketch | Explanation | null;
export type Reply = { progress: Progress } | { result: Result } | { error: string };

const reply = (message: Reply): void => postMessage(message);

function build({ scenario, files }: Project): Build {
  const [warnings, inputs] = [[] as string[], new Set<string>()];
  const read = (name: string): Uint8Array | undefined => (inputs.add(name), files.get(name));
  const list = (folder: string): string[] => {
    const start = folder === "" ? "" : `${folder}/`;
    return [...files.keys()]
      .filter((name) => name.startsWith(start) && !name.includes("/", start.length))
      .map((name) => name.slice(start.length));
  };
  const onProgress = (done: number, total: number): void => reply({ progress: { done, total } });
  const map = buildScenarioMap(scenario, { read, list }, { onWarning: (text) => warnings.push(text), onProgress });
  return { map, warnings, inputs: [...inputs].filter((name) => name !== scenario) };
}

function run(job: Job): Result {
  if ("stage" in job) return sketchBake(job.level, job.stage, { ...job.bakeOptions, range: job.range });
  if ("files" in job) return build(job);
  const { navmesh, points, ...options } = job;
  const mesh = NavMesh.fromBytes(navmesh);
  return points.length === 1 ? mesh.whyAt(points[0], options) : mesh.whyBetween(points[0], points[1], options);
}

onmessage = async ({ data: { module, job } }: MessageEvent<{ module: object; job: Job }>) => {
  try {
    await loadWasm(module);
    reply({ result: run(job) });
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
