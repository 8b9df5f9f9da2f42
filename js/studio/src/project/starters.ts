// What a new project begins as: the demo, or a level with nothing on it.

import scenario from "demo/demo.toml?raw";
import guard from "demo/guard.mdsl?raw";
import keep from "demo/keep.obj?raw";
import thief from "demo/thief.mdsl?raw";
import { type FileKind, editScenario, kindOfFile, scenarioInputs } from "wayfolk/tools/slim";
import type { Table } from "./document.js";
import { type Files, type Project, bytesOf, withFile } from "./files.js";

export const SCENARIO = "scenario.toml";
const HEADING = "# Run it with: wayfolk run scenario.toml --html replay.html\n\nseconds = 120\n";
const BRUSHES = [
  { name: "ambush", radius: 1 },
  { name: "cover", stroke: true, radius: 0.8, on: "edges" },
];
/** Among several files, the level is the first of these. The others are its companions. */
const LEVELS = [/\.(way|gltf|glb|obj|tmx|tmj|ldtk)$/i, /\.(mesh|navmesh|map|json)$/i, /\.(txt|bin|bytes)$/i];

export const FLOOR: Files = new Map([
  ["floor.obj", bytesOf("o floor\nv 0 0 0\nv 0 0 20\nv 20 0 20\nv 20 0 0\nf 1 2 3 4\n")],
]);

export function demoProject(): Project {
  const texts = { "demo.toml": scenario, "keep.obj": keep, "guard.mdsl": guard, "thief.mdsl": thief };
  return { scenario: "demo.toml", files: new Map(Object.entries(texts).map(([name, text]) => [name, bytesOf(text)])) };
}

export const levelAmong = (files: Files): string | undefined =>
  LEVELS.flatMap((kind) => [...files.keys()].filter((name) => kind.test(name)))[0];

export function kindOf(name: string, files: Files): FileKind {
  return kindOfFile(name, files.get(name) ?? "", { resolve: (path) => files.get(path), onWarning() {} });
}

/** The text of a scenario with these tables. */
export function scenarioText(map: Table, lists: Record<string, Table[]>, text = HEADING): string {
  const items = Object.entries(lists).flatMap(([list, tables]) =>
    tables.map((value, index) => ({ path: [list, index], value })),
  );
  return editScenario(text, [{ path: ["map"], value: map }, ...items]);
}

export function projectOn(level: string, files: Files, scenario = SCENARIO): Project {
  return { scenario, files: withFile(files, scenario, bytesOf(scenarioText({ file: level }, { brush: BRUSHES }))) };
}

/** Dropped files have no folders, so each is put where the project looks for one of its name. */
export function withFilesInPlace({ scenario, files }: Project): { project: Project; missing?: string } {
  const bare = (path: string): string =>
    path
      .slice(path.lastIndexOf("/") + 1)
      .normalize()
      .toLowerCase();
  for (;;) {
    const { map, others } = scenarioInputs(scenario, files);
    const needed = [...map, ...others];
    const missing = needed.find((name) => !files.has(name));
    const found = [...files.keys()].find((name) => missing !== undefined && bare(name) === bare(missing));
    if (missing === undefined || found === undefined) return { project: { scenario, files }, missing };
    files = withFile(needed.includes(found) ? files : withFile(files, found, undefined), missing, files.get(found));
  }
}
