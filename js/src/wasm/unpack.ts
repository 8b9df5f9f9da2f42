// WebAssembly as printable text, which gzip shrinks almost as well as the bytes. `js/tools/pack.js` writes it.

/** The digits are the characters from `#` to `~`, without the backslash. Those below this stand for a byte alone. */
const SINGLES = 89;

/** `ranked` lists the byte values, commonest first. A rarer one is two digits. */
export function unpack(text: string, ranked: number[]): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text.length);
  let length = 0;
  for (let at = 0, base = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const digit = code - (code > 92 ? 36 : 35);
    if (digit < SINGLES) bytes[length++] = ranked[base + digit];
    base = digit < SINGLES ? 0 : SINGLES * (digit - SINGLES + 1);
  }
  return bytes.subarray(0, length);
}
