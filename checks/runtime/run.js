// Checks that the small runtime gives the native build's answers, bit for bit, and that it is small:
// node run.js MODULE SAMPLE_FOLDER MAX_GZIPPED_BYTES
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { argv } from "node:process";
import { gzipSync } from "node:zlib";

const [modulePath, folder, limit] = argv.slice(2);
const code = readFileSync(modulePath);
const { instance } = await WebAssembly.instantiate(code);
const memory = /** @type {WebAssembly.Memory} */ (instance.exports.memory);
const runtime = /** @type {Record<string, (...numbers: number[]) => number>} */ (instance.exports);

/** @param {Uint8Array} file */
function load(file) {
  const address = runtime.file_address(file.length);
  new Uint8Array(memory.buffer, address, file.length).set(file);
  return runtime.load() === 1;
}

/** @param {number} length */
function answer(length) {
  return [...new Float64Array(memory.buffer, runtime.answer_address(), length)];
}

const file = readFileSync(join(folder, "sample.way"));
assert(!load(file.subarray(0, -1)), "a truncated file was loaded");
assert(load(file), "the sample was refused");

/** @type {Record<string, number[]>[]} */
const answers = JSON.parse(readFileSync(join(folder, "answers.json"), "utf8"));
assert(answers.some(({ path }) => path.length > 6), "no path in the sample turns a corner");
for (const [seed, { from, to, locate, path, slide, raycast }] of answers.entries()) {
  assert.deepEqual(answer(runtime.random_point(seed)), from);
  assert.deepEqual(answer(runtime.locate(...from)), locate);
  assert.deepEqual(answer(runtime.path(...from, ...to)), path);
  assert.deepEqual(answer(runtime.slide(...from, ...to.map((value, axis) => value - from[axis]))), slide);
  assert.deepEqual(answer(runtime.raycast(...from, ...to)), raycast);
}

const gzipped = gzipSync(code, { level: 9 }).length;
console.log(`${answers.length} sets of answers match. The runtime is ${gzipped} bytes gzipped, of ${limit} allowed.`);
assert(gzipped <= Number(limit), "the runtime is too large");
