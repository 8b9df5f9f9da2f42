// Loads the library, and runs slow work in a worker. Each job has its own, so ending it cancels the job and frees its memory.

import wasmUrl from "wayfolk/tools.wasm?url";
import { type Explanation, type Sketch, loadWasm } from "wayfolk/tools/slim";
import type { Project } from "../project/files.js";
import type { Build, Job, Progress, Reply, Result, SketchJob, WhyJob } from "./worker.js";

let module: WebAssembly.Module;

export async function loadLibrary(): Promise<void> {
  module = await WebAssembly.compile(await (await fetch(wasmUrl)).arrayBuffer());
  await loadWasm((imports) => WebAssembly.instantiate(module, imports));
}

/** It gives null if it is cancelled. */
export function inWorker(
  job: Project,
  signal: AbortSignal,
  onProgress: (progress: Progress) => void,
): Promise<Build | null>;
export function inWorker(job: SketchJob, signal: AbortSignal): Promise<Sketch | null>;
export function inWorker(job: WhyJob, signal: AbortSignal): Promise<Explanation | null>;
export function inWorker(job: Job, signal: AbortSignal, onProgress?: (progress: Progress) => void): Promise<Result> {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  return new Promise<Result>((resolve, reject) => {
    signal.addEventListener("abort", () => resolve(null));
    worker.onerror = ({ message }) =>
      reject(new Error(message ?? "The worker did not start. Is the server still running?"));
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ("result" in data) resolve(data.result);
      else if ("error" in data) reject(new Error(data.error));
      else if (!signal.aborted) onProgress?.(data.progress);
    };
    worker.postMessage({ module, job });
  }).finally(() => worker.terminate());
}
