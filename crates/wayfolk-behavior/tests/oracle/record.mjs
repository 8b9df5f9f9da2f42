// Runs generated trees in mistreevous, and prints what it did for `tests/mistreevous.rs` to compare with.
//
//     node record.mjs COUNT > recorded.tsv
//     node record.mjs --log LINE
//
// A line has a tree, a subtree, the hash of the tree's JSON, and the hash of its log: every call, random number and
// change of state, and all node states, over 50 steps. The second form prints the JSON and the log of one line.

import process from "node:process";
import * as mistreevous from "mistreevous";
import { record } from "./trial.mjs";

/**
 * 64-bit FNV-1a, in two halves.
 * @param {string} text
 */
function hash(text) {
  let [high, low] = [0xcbf29ce4, 0x84222325];
  for (const byte of new TextEncoder().encode(text)) {
    const mixed = (low ^ byte) >>> 0;
    const product = mixed * 0x1b3;
    high = (Math.imul(high, 0x1b3) + (mixed << 8) + Math.floor(product / 2 ** 32)) >>> 0;
    low = product >>> 0;
  }
  return [high, low].map((half) => half.toString(16).padStart(8, "0")).join("");
}

if (process.argv[2] === "--log") {
  const { json, log } = await record(mistreevous, Number(process.argv[3]));
  process.stdout.write(`${json}\n${log}`);
} else {
  for (let line = 1; line <= Number(process.argv[2]); line++) {
    const { text, subtree, json, log } = await record(mistreevous, line);
    process.stdout.write(`${[text, subtree, hash(json), hash(log)].join("\t")}\n`);
  }
}
