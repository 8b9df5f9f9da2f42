// A scenario's text as tables, for showing and changing it. What the tables mean is the library's business.

import { parse } from "smol-toml";
import { type ScenarioEdit, type Vec3, editScenario } from "wayfolk/tools/slim";
import { type Files, type Project, textOf, withText } from "./files.js";

export type Table = Record<string, unknown>;
export type Path = (string | number)[];

export const LISTS = [
  "obstacle",
  "door",
  "cost_layer",
  "area",
  "link",
  "cells",
  "mark",
  "brush",
  "agent",
  "change",
] as const;
export type ListName = (typeof LISTS)[number];
export type Doc = Table & Record<ListName, Table[]> & Record<"map" | "colors" | "stand_ins" | "subtrees", Table>;

/** One table of a list. */
export interface Thing {
  list: ListName;
  index: number;
}

/** These lists share their names. */
export const PROPS = ["obstacle", "door", "cost_layer", "link"] as const;
/** Under these keys a list of two or three numbers is a point. */
const POINT_KEYS = new Set(
  "at from to corners line go_to patrol wander follow flee face target noise unload load region blackboard".split(" "),
);

export const isTable = (value: unknown): value is Table =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const docs = new WeakMap<object, Doc>();

/** Text that is not TOML, and a list that is no list, read as empty. The library says what is wrong with them. */
export function docOf({ scenario, files }: Project): Doc {
  const bytes = files.get(scenario) ?? files;
  if (!docs.has(bytes)) {
    let top: Table = {};
    try {
      top = parse(textOf(files.get(scenario)), { integersAsBigInt: "asNeeded" });
    } catch {
      // It is shown as the project's fault.
    }
    for (const key of LISTS) top[key] = Array.isArray(top[key]) && top[key].every(isTable) ? top[key] : [];
    for (const key of ["map", "colors", "stand_ins", "subtrees"]) top[key] = isTable(top[key]) ? top[key] : {};
    docs.set(bytes, top as Doc);
  }
  return docs.get(bytes)!;
}

export function edited({ scenario, files }: Project, edits: readonly ScenarioEdit[]): Files {
  return edits.length === 0 ? files : withText(files, scenario, editScenario(textOf(files.get(scenario)), edits));
}

export const pathOf = ({ list, index }: Thing): Path => [list, index];
export const adding = (doc: Doc, list: ListName, value: Table): ScenarioEdit => ({
  path: [list, doc[list].length],
  value,
});
export const isSameThing = (a: Thing | null, b: Thing | null): boolean => a?.list === b?.list && a?.index === b?.index;
export const thingsOf = (doc: Doc, ...lists: readonly ListName[]): Thing[] =>
  lists.flatMap((list) => doc[list].map((_, index) => ({ list, index })));

export function nameOf(doc: Doc, { list, index }: Thing): string {
  const { name, kind, blocked } = doc[list][index] ?? {};
  if (list === "cells") return `${blocked === false ? "opened" : "blocked"} cells ${index + 1}`;
  return typeof name === "string" ? name : `${kind ?? list.replace("_", " ")} ${index + 1}`;
}

/** The first of `stem 1`, `stem 2` and so on that nothing in these lists has. */
export function freshName(stem: string, doc: Doc, lists: readonly ListName[]): string {
  const taken = new Set(thingsOf(doc, ...lists).map((thing) => nameOf(doc, thing)));
  for (let number = 1; ; number++) if (!taken.has(`${stem} ${number}`)) return `${stem} ${number}`;
}

export const numberOr = <T>(value: unknown, otherwise: T): number | T =>
  typeof value === "number" ? value : otherwise;
export const listOf = (value: unknown): unknown[] =>
  Array.isArray(value) ? value : value === undefined ? [] : [value];

/** To a thousandth, so that it reads well. */
export const tidy = (number: number): number => Math.round(1000 * number) / 1000 + 0;
export const written = ({ x, y, z }: Vec3): number[] => [x, y, z].map(tidy);

export function pointOf(value: unknown): Vec3 | null {
  if (!Array.isArray(value) || value.length < 2 || value.length > 3 || !value.every((part) => typeof part === "number"))
    return null;
  return { x: value[0], y: value.length === 3 ? value[1] : 0, z: value.at(-1)! };
}

/** Every point in a table, with its path from there. */
export function pointsIn(value: unknown, path: Path = []): { path: Path; point: Vec3 }[] {
  const point = path.some((step) => POINT_KEYS.has(String(step))) ? pointOf(value) : null;
  if (point) return [{ path, point }];
  const entries = Array.isArray(value) ? [...value.entries()] : isTable(value) ? Object.entries(value) : [];
  return entries.flatMap(([step, inner]) => pointsIn(inner, [...path, step]));
}

/** At another scale each point moves with the map. Sizes stay, but a patch of cells covers the same cells. */
export function rescaling(doc: Doc, ratio: number): ScenarioEdit[] {
  const scaled = (number: number): number => Number((ratio * number).toPrecision(9));
  return (ratio === 1 ? [] : thingsOf(doc, ...LISTS)).flatMap((thing) => {
    const table = doc[thing.list][thing.index];
    const edits: ScenarioEdit[] = pointsIn(table).map(({ path, point: { x, y, z } }) => ({
      path,
      value: [x, y, z].map(scaled),
    }));
    if (thing.list === "cells" && typeof table.radius === "number")
      edits.push({ path: ["radius"], value: scaled(table.radius) });
    return edits.map(({ path, value }) => ({ path: [...pathOf(thing), ...path], value }));
  });
}
