// Writes bytes as the text that `js/src/wasm/unpack.ts` reads.

const SINGLES = 89;

/** @param {number} digit */
const character = (digit) => String.fromCharCode(digit + (digit < 57 ? 35 : 36));

/**
 * The arguments of `unpack`, as source code.
 * @param {Uint8Array} bytes
 */
export function pack(bytes) {
  const counts = new Uint32Array(256);
  for (const byte of bytes) counts[byte]++;
  const ranked = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
  /** @type {string[]} */
  const codes = [];
  ranked.forEach((byte, rank) => {
    codes[byte] =
      (rank < SINGLES ? "" : character(SINGLES - 1 + Math.floor(rank / SINGLES))) + character(rank % SINGLES);
  });
  return `"${Array.from(bytes, (byte) => codes[byte]).join("")}", [${ranked}]`;
}
