// Joins two sets of changes to one file: this tab's, and those of another tab or of an editor.

import { diff3Merge } from "node-diff3";
import { PROPS, docOf, edited, freshName, thingsOf } from "./document.js";
import { type Files, isSame, likeFile, textOf } from "./files.js";

type Contents = Uint8Array | undefined;

export const CONFLICT = Symbol();

export const isText = (name: string): boolean => /\.(toml|mdsl)$/i.test(name);

/** Of some versions of a text, oldest first, the newest of those that differ from `changed` in the fewest lines. */
export function likeliestBase(versions: Uint8Array[], changed: Uint8Array): Uint8Array {
  if (versions.length === 1) return versions[0];
  const lines = new Set(textOf(changed).split("\n"));
  const distances = versions.map((version) => {
    const own = new Set(textOf(version).split("\n"));
    return own.size + lines.size - 2 * [...own].filter((line) => lines.has(line)).length;
  });
  return versions[distances.lastIndexOf(Math.min(...distances))];
}

export function mergeText(base: string, ours: string, theirs: string): string | typeof CONFLICT {
  const lines: string[] = [];
  for (const { ok, conflict } of diff3Merge(ours.split("\n"), base.split("\n"), theirs.split("\n"))) {
    if (conflict && conflict.o.length > 0) return CONFLICT;
    // Where both have only added lines, both are kept.
    lines.push(...(ok ?? [...conflict!.b, ...conflict!.a]));
  }
  return lines.join("\n");
}

/** `undefined` is a file that is not there. */
export function mergeFile(name: string, base: Contents, ours: Contents, theirs: Contents): Contents | typeof CONFLICT {
  if (isSame(base, ours)) return theirs;
  if (isSame(base, theirs) || isSame(ours, theirs)) return ours;
  // What one has changed and the other deleted is kept.
  if (!ours || !theirs) return ours ?? theirs;
  if (!base || !isText(name)) return CONFLICT;
  const text = mergeText(textOf(base), textOf(ours), textOf(theirs));
  if (text === CONFLICT) return CONFLICT;
  return /\.toml$/i.test(name) ? soundScenario(name, likeFile(text, theirs)) : likeFile(text, theirs);
}

/** Two who add a thing at once give it the same name, so the later gets another. It must also still be TOML. */
function soundScenario(scenario: string, bytes: Uint8Array): Uint8Array | typeof CONFLICT {
  let files: Files = new Map([[scenario, bytes]]);
  if (docOf({ scenario, files }).map.file === undefined) return CONFLICT;
  for (const lists of [PROPS, ["agent"], ["brush"]] as const) {
    const seen = new Set<unknown>();
    for (const { list, index } of thingsOf(docOf({ scenario, files }), ...lists)) {
      const doc = docOf({ scenario, files });
      const { name } = doc[list][index];
      if (typeof name === "string" && seen.has(name))
        files = edited({ scenario, files }, [
          { path: [list, index, "name"], value: freshName(name.replace(/ \d+$/, ""), doc, lists) },
        ]);
      seen.add(name);
    }
  }
  return files.get(scenario)!;
}
