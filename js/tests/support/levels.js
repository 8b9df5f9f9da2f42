// Levels, public data and measures that the tests share.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const ROOT = join(import.meta.dirname, "../../..");

/** The options of a test that reads public data. */
export const withData = { skip: !process.env.WAYFOLK_DATA && "WAYFOLK_DATA is not set" };

export const readData = (path) => readFileSync(join(process.env.WAYFOLK_DATA, path));

export function seeded(seed) {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}

export function box(name, [x0, y0, z0], [x1, y1, z1]) {
  const positions = [x0, y0, z0, x1, y0, z0, x1, y0, z1, x0, y0, z1, x0, y1, z0, x1, y1, z0, x1, y1, z1, x0, y1, z1];
  const sides = [
    [0, 1, 2, 3],
    [7, 6, 5, 4],
    [0, 4, 5, 1],
    [1, 5, 6, 2],
    [2, 6, 7, 3],
    [3, 7, 4, 0],
  ];
  return { name, positions, indices: sides.flatMap(([a, b, c, d]) => [a, b, c, a, c, d]) };
}

/** 20 by 20, with its floor at a height of 1. A wall along x = 10 leaves a gap where z is over 16. */
export const yard = () => [box("floor", [0, 0, 0], [20, 1, 20]), box("wall", [9.5, 0, 0], [10.5, 2.5, 16])];

export const at = (x, y, z) => ({ x, y, z });

export function near(actual, expected, tolerance = 1e-6) {
  const [first, second] = [actual, expected].map((value) =>
    typeof value === "number" ? [value] : Object.values(value),
  );
  const isNear =
    first.length === second.length && first.every((value, at) => Math.abs(value - second[at]) <= tolerance);
  assert(isNear, `${JSON.stringify(actual)} is not within ${tolerance} of ${JSON.stringify(expected)}`);
}

export function lengthInPlan(points) {
  return points
    .slice(1)
    .reduce((sum, point, at) => sum + Math.hypot(point.x - points[at].x, point.z - points[at].z), 0);
}

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "wayfolk-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function run(folder, program, ...words) {
  try {
    return execFileSync(program, words, { cwd: folder, encoding: "utf8", stdio: "pipe" }).trim();
  } catch (error) {
    throw new Error(`${program} ${words.join(" ")} failed:\n${error.stdout}\n${error.stderr}`, { cause: error });
  }
}

/** The native command line. */
export const wayfolk = (folder, ...words) => run(folder, join(ROOT, "target/debug/wayfolk"), ...words);
