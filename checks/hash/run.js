// Prints the hash that a WebAssembly build gives: node run.js MODULE
import { readFileSync } from "node:fs";
import { argv } from "node:process";

const { instance } = await WebAssembly.instantiate(readFileSync(argv[2]));
const hash = /** @type {(threads: number) => bigint} */ (instance.exports.hash_of_everything);
console.log(BigInt.asUintN(64, hash(1)).toString(16).padStart(16, "0"));
