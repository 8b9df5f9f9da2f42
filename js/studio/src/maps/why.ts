// Answers "why?" at once from the map, and then again with advice that a worker has tried by baking.

import type { Explanation } from "wayfolk/tools/slim";
import { desk, setDesk } from "../desk.js";
import { notices } from "../notices.js";
import { bakeOptionsOf } from "./baker.js";
import type { Ground } from "./ground.js";
import { inWorker } from "./jobs.js";
import type { WhyJob } from "./worker.js";

let asking: AbortController | undefined;

/** `first` is the map's own answer about the points. */
export function showWhy(ground: Ground, points: WhyJob["points"], first: Explanation | null): void {
  asking?.abort();
  const answer = { at: points.at(-1)!, why: first };
  setDesk({ answer });
  const [{ level, isBaked }, bakeOptions] = [ground.built.map, bakeOptionsOf(ground.built)];
  if (!first || !ground.navmesh || !isBaked) return;
  asking = new AbortController();
  const job = { navmesh: ground.navmesh.toBytes(), level, bakeOptions, points, radius: desk.radius };
  inWorker(job, asking.signal).then((why) => {
    if (why && desk.answer === answer) setDesk({ answer: { ...answer, why } });
  }, notices.fail);
}
