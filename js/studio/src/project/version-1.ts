// Turns the work that release 0.1.0 kept in the browser into a project. Its records are only ever read.

import { get } from "idb-keyval";
import {
  type Brush,
  type FileKind,
  type Link,
  NavMesh,
  type Shape,
  type Triangles,
  type Vec3,
  levelToOBJ,
} from "wayfolk/tools/slim";
import { database } from "./browser-store.js";
import type { ListName, Table } from "./document.js";
import { type Files, type Project, bytesOf } from "./files.js";
import { SCENARIO, scenarioText } from "./starters.js";
import { brushTable, liftEdits, linkTable, markTable, shapeTable, tableValue } from "./tables.js";

const TICK_RATE = 30;
/** That of the first volume, and of the first link, on a new navmesh. */
const FIRST_ID = 0;

interface Settings {
  use: "level" | "navmesh" | "grid" | "surface";
  radius: number;
  height: number;
  climb: number;
  slope: number;
  cell: number | null;
  up: "y" | "z";
  scale: number;
  layers: string[];
  /** An object's area, or null if nobody stands on it. */
  objects: [string, number | null][];
}

type Edit =
  | { type: "obstacle" | "door"; shape: Shape }
  | { type: "link"; link: Link }
  | { type: "removeVolume" | "removeLink"; id: number }
  | { type: "setDoor"; id: number; isOpen: boolean }
  | { type: "cost"; area: number; cost: number }
  | { type: "paint" | "erase"; brush: Brush; points: Vec3[] };

interface Group {
  id: number;
  name: string;
  starts: Vec3[];
  speed: number;
  radius: number | null;
  sightRange: number | null;
  fieldOfView: number | null;
  targets: number[];
  seeks: string[];
  blackboard: Table;
  tree: string | null;
}

type Order =
  | { type: "idle" }
  | { type: "goTo"; point: Vec3 }
  | { type: "patrol"; points: Vec3[] }
  | { type: "wander"; point: Vec3; radius: number }
  | { type: "follow" | "flee"; whom: { group: number; index: number } };

export interface Work {
  settings: Settings;
  edits: Edit[];
  brushes: Brush[];
  groups: Group[];
  cues: ({ tick: number } & ({ group: number; order: Order } | { door: number; isOpen: boolean }))[];
  trees: { name: string; text: string; draft?: string }[];
  seconds: number;
}

export interface Source {
  name: string;
  bytes: Uint8Array;
  companions: Files;
  kind: FileKind;
}

type Lists = Partial<Record<ListName, Table[]>>;

/** FNV-1a, by which the work on a `.way` file was kept with its very bytes. */
const digestOf = (bytes: Uint8Array): number =>
  bytes.reduce((hash, byte) => Math.imul(hash ^ byte, 16777619), 2166136261);

export async function oldWorkOn({ name, bytes }: Pick<Source, "name" | "bytes">): Promise<Work | undefined> {
  const read = async (key: string) => (await get<{ work: Work }>(key, database))?.work;
  const latest = await read(`work ${name}`);
  if (!latest || !/\.way$/i.test(name)) return latest;
  return (await read(`work ${name} ${digestOf(bytes)}`)) ?? { ...latest, edits: [] };
}

/** The map that was open last. */
export const oldMap = (): Promise<{ source: Source; built: { level: Triangles[] | null } } | undefined> =>
  get("map", database);

/** With the project comes each tree's unapplied text. `level` is what a grid was baked from, if that is known. */
export function migrate(
  source: Source,
  work: Work,
  level?: Triangles[] | null,
): Project & { drafts: [string, string][] } {
  const files = new Map([...source.companions, [source.name, source.bytes]]);
  const map = mapTable(source, work.settings);
  if (source.kind === "grid" && work.settings.use === "level" && level) {
    files.set("level.obj", bytesOf(levelToOBJ(level)));
    Object.assign(map, mapTable({ name: "level.obj", kind: "level" }, { ...work.settings, scale: 1, layers: [] }));
  }
  const lists: Lists = { brush: work.brushes.map(brushTable) };
  const placed = placedBy(source, work, files, lists);
  for (const [list, table] of placed.values()) (lists[list] ??= []).push(table);

  const nameOf = (id: number, index?: number): string | undefined => {
    const group = work.groups.find((group) => group.id === id);
    return group && index !== undefined && group.starts.length > 1 ? `${group.name} ${index + 1}` : group?.name;
  };
  const orderTable = (order: Order): unknown =>
    tableValue(
      order.type === "idle"
        ? "idle"
        : order.type === "goTo"
          ? { go_to: order.point }
          : order.type === "patrol"
            ? { patrol: order.points }
            : order.type === "wander"
              ? { wander: order.point, radius: order.radius }
              : { [order.type]: nameOf(order.whom.group, order.whom.index) },
    );
  lists.agent = work.groups.map((group) => {
    const first = work.cues.find((cue) => "order" in cue && cue.group === group.id && cue.tick === 0);
    const orEmpty = <T extends object>(items: T): T | undefined => (Object.keys(items).length > 0 ? items : undefined);
    return {
      name: group.name,
      at: tableValue(group.starts.length === 1 ? group.starts[0] : group.starts),
      speed: group.speed,
      radius: group.radius,
      sight_range: group.sightRange,
      field_of_view: group.fieldOfView,
      target: orEmpty(group.targets.flatMap((id) => nameOf(id) ?? [])),
      tree: group.tree === null ? undefined : `${group.tree}.mdsl`,
      discover: orEmpty(group.seeks) && { take: group.seeks },
      blackboard: tableValue(orEmpty(group.blackboard)),
      order: first && "order" in first ? orderTable(first.order) : undefined,
    };
  });
  lists.change = work.cues.flatMap((cue): Table[] => {
    const time = Number((cue.tick / TICK_RATE).toFixed(3));
    if ("order" in cue) return cue.tick > 0 ? [{ time, agent: nameOf(cue.group), order: orderTable(cue.order) }] : [];
    const door = placed.get(`volume ${cue.door}`)?.[1].name;
    return door ? [{ time, [cue.isOpen ? "open" : "close"]: door }] : [];
  });

  for (const { name, text } of work.trees) files.set(`${name}.mdsl`, bytesOf(text));
  files.set(SCENARIO, bytesOf(scenarioText(map, lists, `seconds = ${work.seconds}\n`)));
  const drafts = work.trees.flatMap(({ name, draft }): [string, string][] =>
    draft === undefined ? [] : [[`${name}.mdsl`, draft]],
  );
  return { scenario: SCENARIO, files, drafts };
}

function mapTable({ name: file, kind }: Pick<Source, "name" | "kind">, settings: Settings): Table {
  const { use, radius, height, climb, slope, cell, up, scale, layers, objects } = settings;
  if (/\.way$/i.test(file)) return { file };
  const shared = { file, scale: scale === 1 ? undefined : scale, layer: layers.length > 0 ? layers : undefined };
  if (kind === "grid") return use === "grid" ? shared : { ...shared, bake: true, radius };
  const model = { ...shared, up: up === "z" ? up : undefined };
  if (use !== "level") return { ...model, [use]: true };
  const [area, unwalkable] = [
    objects.filter(([, area]) => area !== null),
    objects.filter(([, area]) => area === null).map(([name]) => name),
  ];
  const treated = {
    area: area.length > 0 ? area : undefined,
    unwalkable: unwalkable.length > 0 ? unwalkable : undefined,
  };
  return { ...model, bake: kind === "level" ? undefined : true, radius, height, climb, slope, cell, ...treated };
}

/**
 * The volumes and links that are left after the edits, by the numbers that the map gave them in turn. Cells, costs and
 * marks go into `lists`. A `.way` file's own are taken off it only if the work removes or opens one.
 */
function placedBy(
  source: Source,
  { edits, cues, settings }: Work,
  files: Map<string, Uint8Array>,
  lists: Lists,
): Map<string, [ListName, Table]> {
  let placed = new Map<string, [ListName, Table]>();
  const next = { volume: FIRST_ID, link: FIRST_ID };
  if (source.kind === "navmesh" && /\.way$/i.test(source.name)) {
    const probe = NavMesh.fromBytes(source.bytes);
    next.volume = probe.addObstacle({ base: [0, 0, 0], radius: 1, height: 1 });
    next.link = probe.addLink({ kind: "teleporter", from: [0, 0, 0], to: [1, 0, 0] });
    const touchesOwn =
      edits.some((edit) => "id" in edit && edit.id < (edit.type === "removeLink" ? next.link : next.volume)) ||
      cues.some((cue) => "door" in cue && cue.door < next.volume);
    if (touchesOwn) {
      const navmesh = NavMesh.fromBytes(source.bytes);
      placed = liftEdits(navmesh);
      files.set(source.name, navmesh.toBytes());
    }
  }
  const costs = new Map<number, number>();
  for (const edit of edits) {
    if ("brush" in edit)
      (lists.mark ??= []).push(markTable(brushTable(edit.brush), edit.points, edit.type === "erase"));
    else if ("cost" in edit) costs.set(edit.area, edit.cost);
    else if ("link" in edit)
      placed.set(`link ${next.link}`, ["link", { name: `link ${next.link++}`, ...linkTable(edit.link) }]);
    else if ("shape" in edit && settings.use === "grid")
      (lists.cells ??= []).push({ ...shapeTable(edit.shape), height: undefined });
    else if ("shape" in edit)
      placed.set(`volume ${next.volume}`, [
        edit.type,
        { name: `${edit.type} ${next.volume++}`, ...shapeTable(edit.shape) },
      ]);
    else if (edit.type === "setDoor") Object.assign(placed.get(`volume ${edit.id}`)?.[1] ?? {}, { open: edit.isOpen });
    else placed.delete(`${edit.type === "removeLink" ? "link" : "volume"} ${edit.id}`);
  }
  lists.area = [...costs].map(([number, cost]) => ({ number, cost }));
  return placed;
}
