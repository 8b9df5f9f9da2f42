// Prints what a game downloads for what it imports, from Vite builds, and fails if any of them has grown.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "vite";

const root = join(import.meta.dirname, "../..");
const folder = join(root, "target/weighed");

/** What is imported, from where, the file that a slim entry is given, and the most that it all may be: KB, gzipped. */
const BUNDLES = [
  { imports: "{ createNavGrid, findPath }", most: 112 },
  {
    imports: "{ createNavGrid, findPath, createAgent, createBehaviorTree, sequence, goToAction, createSchedule }",
    most: 233,
  },
  { imports: "{ bake, NavMesh, World }", most: 1235 },
  { imports: "*", most: 2330 },
  { imports: "*", entry: "/tools", most: 2748 },
  { imports: "*", entry: "/behavior", most: 172 },
  { imports: "*", entry: "/navmesh", most: 52 },
  { imports: "*", entry: "/slim", wasm: "wayfolk", most: 2004 },
  { imports: "*", entry: "/behavior/slim", wasm: "behavior", most: 163 },
  { imports: "*", entry: "/navmesh/slim", wasm: "navmesh", most: 51 },
];

mkdirSync(folder, { recursive: true });
for (const { imports, entry = "", wasm, most } of BUNDLES) {
  const [input, source] = [join(folder, "main.js"), `export ${imports} from "wayfolk${entry}";`];
  writeFileSync(input, source);
  const rolldownOptions = { input, preserveEntrySignatures: /** @type {const} */ ("strict") };
  const settings = { write: false, chunkSizeWarningLimit: Infinity, rolldownOptions };
  const built = await build({ root: folder, configFile: false, logLevel: "warn", build: settings });
  assert("output" in built && built.output.length === 1);
  const files = [built.output[0].code, ...(wasm ? [readFileSync(join(root, `js/dist/${wasm}.wasm`))] : [])];
  const raw = files.reduce((sum, file) => sum + file.length, 0) / 1000;
  const gzipped = files.reduce((sum, file) => sum + gzipSync(file, { level: 9 }).length, 0) / 1000;
  console.log(`${raw.toFixed(0).padStart(5)} KB, ${gzipped.toFixed(1).padStart(7)} gzipped: ${source}`);
  assert(gzipped <= most, `it may be ${most} KB gzipped`);
}
