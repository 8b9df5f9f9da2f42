// A project as a zip, and back.

import { unzipSync, zipSync } from "fflate";
import { docOf } from "./document.js";
import { type Project, plainPath } from "./files.js";

const MOST_BYTES = 2 ** 31;

/** If the project names files above its own folder, it goes that many folders down. */
export function zipOf({ files }: Project): Uint8Array<ArrayBuffer> {
  const depth = Math.max(...[...files.keys()].map((name) => name.split("../").length - 1));
  return zipSync(
    Object.fromEntries([...files].map(([name, bytes]) => [plainPath("project/".repeat(depth) + name), bytes])),
  );
}

/** The scenario among some files, with the others named from its folder; or null if there is none. */
export function projectAmong(all: [string, Uint8Array][]): Project | null {
  const isScenario = ([scenario, bytes]: [string, Uint8Array]): boolean =>
    /\.toml$/i.test(scenario) && docOf({ scenario, files: new Map([[scenario, bytes]]) }).map.file !== undefined;
  const tomls = all.filter(([name]) => /\.toml$/i.test(name)).sort(([a], [b]) => a.length - b.length);
  const [path] = tomls.find(isScenario) ?? tomls[0] ?? [];
  if (path === undefined) return null;
  const folder = path.split("/").slice(0, -1);
  const fromFolder = (name: string): string => {
    const parts = name.split("/");
    const shared = folder.findIndex((part, at) => part !== parts[at]);
    return shared < 0
      ? parts.slice(folder.length).join("/")
      : "../".repeat(folder.length - shared) + parts.slice(shared).join("/");
  };
  return { scenario: fromFolder(path), files: new Map(all.map(([name, bytes]) => [fromFolder(name), bytes])) };
}

export function projectInZip(name: string, zip: Uint8Array): Project {
  let total = 0;
  const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean => {
    if ((total += originalSize) > MOST_BYTES) throw new Error("it unpacks to more than 2 GB");
    return !/(^|\/)(__MACOSX\/|\.[^./])|\/$/.test(name);
  };
  try {
    const project = projectAmong(
      Object.entries(unzipSync(zip, { filter })).map(([name, bytes]) => [plainPath(name), bytes]),
    );
    if (!project) throw new Error("it holds no scenario");
    return project;
  } catch (error) {
    throw new Error(`${name}: ${(error as Error).message}`, { cause: error });
  }
}
