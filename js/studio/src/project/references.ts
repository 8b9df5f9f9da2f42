// Renaming and removing things, together with what else in the scenario names them.

import type { ScenarioEdit } from "wayfolk/tools/slim";
import {
  type Doc,
  type ListName,
  PROPS,
  type Path,
  type Thing,
  isTable,
  nameOf,
  pathOf,
  thingsOf,
} from "./document.js";

/** The keys under which each kind of thing is named. */
const NAMED_UNDER: Partial<Record<ListName, string[]>> = {
  agent: ["target", "follow", "flee", "face", "opens_for", "agent"],
  door: ["open", "close"],
  obstacle: ["add", "remove", "move"],
  cost_layer: ["add", "remove", "move"],
  link: ["add", "remove"],
  area: ["area", "forbid"],
  mark: ["paint", "erase", "take", "learn"],
  brush: ["paint", "erase", "take", "learn"],
};

interface Reference {
  path: Path;
  /** For a member of a group, its number with the space before it. */
  suffix: string;
}

function referencesTo(doc: Doc, thing: Thing): Reference[] {
  const [name, keys, own] = [nameOf(doc, thing), NAMED_UNDER[thing.list] ?? [], doc[thing.list][thing.index]];
  const isGroup =
    thing.list === "agent" && (own.count !== undefined || (Array.isArray(own.at) && Array.isArray(own.at[0])));
  const search = (value: unknown, path: Path): Reference[] => {
    if (typeof value === "string") {
      const suffix = value.startsWith(name) ? value.slice(name.length) : null;
      const isUnderKey = keys.includes(String(path.findLast((step) => typeof step === "string")));
      return isUnderKey && suffix !== null && (suffix === "" || (isGroup && /^ \d+$/.test(suffix)))
        ? [{ path, suffix }]
        : [];
    }
    const entries = Array.isArray(value) ? [...value.entries()] : isTable(value) ? Object.entries(value) : [];
    return entries.flatMap(([step, inner]) =>
      step === "blackboard" || step === "values" ? [] : search(inner, [...path, step]),
    );
  };
  return thingsOf(doc, "agent", "change", "mark", ...PROPS).flatMap((other) =>
    search(doc[other.list][other.index], pathOf(other)),
  );
}

/** A brush's new name also goes to its marks. It throws if the name is taken, since two things would become one. */
export function renaming(doc: Doc, thing: Thing, name: string): ScenarioEdit[] {
  const old = nameOf(doc, thing);
  const isPaint = thing.list === "brush" || thing.list === "mark";
  const rivals = thingsOf(
    doc,
    ...(isPaint ? (["brush", "mark"] as const) : PROPS.some((list) => list === thing.list) ? PROPS : [thing.list]),
  );
  if (name === "") throw new Error("Give it a name.");
  if (name !== old && rivals.some((rival) => nameOf(doc, rival) === name))
    throw new Error(`"${name}" is the name of something else already.`);
  const namesakes = isPaint ? rivals.filter((rival) => nameOf(doc, rival) === old) : [thing];
  const color = thing.list === "agent" ? undefined : doc.colors[old];
  return [
    ...namesakes.map((namesake) => ({ path: [...pathOf(namesake), "name"], value: name })),
    ...referencesTo(doc, thing).map(({ path, suffix }) => ({ path, value: name + suffix })),
    ...(color === undefined ? [] : [{ path: ["colors", old] }, { path: ["colors", name], value: color }]),
  ];
}

/** With the edits comes a phrase for each other thing that must go too, to tell the user. */
export function removal(doc: Doc, thing: Thing): { edits: ScenarioEdit[]; others: string[] } {
  const hasNamesake = thingsOf(doc, thing.list).some(
    (other) => other.index !== thing.index && nameOf(doc, other) === nameOf(doc, thing),
  );
  const references = thing.list === "brush" || hasNamesake ? [] : referencesTo(doc, thing);
  const doomed = new Map<string, Path>([[String(pathOf(thing)), pathOf(thing)]]);
  const others: string[] = [];
  for (const { path } of references.filter(({ path }) => String(path.slice(0, 2)) !== String(pathOf(thing)))) {
    const part = partToRemove(doc, path);
    const owner = { list: path[0], index: path[1] } as Thing;
    if (!doomed.has(String(part)))
      others.push(
        owner.list === "change"
          ? `the change at ${doc.change[owner.index].time} s`
          : `its mention in the ${path[2]} of ${nameOf(doc, owner)}`,
      );
    doomed.set(String(part), part);
  }
  // Later items first, so that no removal shifts another's index.
  const sortKey = (path: Path): string => path.map((step) => String(step).padStart(9, "0")).join("/");
  const paths = [...doomed.values()].sort((a, b) => (sortKey(a) < sortKey(b) ? 1 : -1));
  return { edits: paths.map((path) => ({ path })), others };
}

/** The least that must go with a name: an item of a list, a key, the order that it is the subject of, or its change. */
function partToRemove(doc: Doc, path: Path): Path {
  const parent = path.slice(0, -1).reduce<unknown>((value, step) => (value as Record<string, unknown>)[step], doc);
  if (Array.isArray(parent)) return parent.length > 1 ? path : partToRemove(doc, path.slice(0, -1));
  const key = path.at(-1);
  if (path[0] === "change" && key !== "face") return path.slice(0, 2);
  return key === "follow" || key === "flee" ? path.slice(0, -1) : path;
}
