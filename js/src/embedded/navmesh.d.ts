/** The WebAssembly, from text that `js/tools/build.js` writes beside the compiled code. */
export function bytes(): Uint8Array<ArrayBuffer>;
