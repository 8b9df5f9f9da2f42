// Keeps the open map in the browser's database, and the work on every file under that file's name.

import { createStore, get, setMany } from "idb-keyval";
import { type Project, type Source, type Work, isWayFile } from "./work.js";

const VERSION = 1;

type StoredMap = Pick<Project, "source" | "built">;
type StoredWork = { work: Work };

const store = createStore("wayfolk studio", "projects");
const digests = new WeakMap<Source, number>();
let savedMap: Project["built"] | undefined;
/** What a later release stored must not be written over. */
let isLocked = false;

/** FNV-1a. */
function digestOf(source: Source): number {
  if (!digests.has(source))
    digests.set(
      source,
      source.bytes.reduce((hash, byte) => Math.imul(hash ^ byte, 16777619), 2166136261),
    );
  return digests.get(source)!;
}

/** A `.way` file that has changed may hold the edits already, so they belong to the very bytes that they were made on. */
function keysOf(source: Source): string[] {
  const key = `work ${source.name}`;
  return isWayFile(source) ? [`${key} ${digestOf(source)}`, key] : [key];
}

async function read<T>(key: string): Promise<T | undefined> {
  const record = await get<T & { version: number }>(key, store);
  if (!record || record.version <= VERSION) return record;
  isLocked = true;
  throw new Error("a newer studio stored the work in this browser, so this one leaves it alone");
}

export async function save({ source, built, work }: Project): Promise<void> {
  if (isLocked) throw new Error("a newer studio stored the work in this browser");
  const records = keysOf(source).map((key): [string, object] => [key, { version: VERSION, work }]);
  if (built !== savedMap) records.push(["map", { version: VERSION, source, built }]);
  await setMany(records, store);
  savedMap = built;
}

export async function lastProject(): Promise<Project | undefined> {
  const map = await read<StoredMap>("map");
  const work = map && (await workOn(map.source))?.work;
  savedMap = map?.built;
  return work && { source: map.source, built: map.built, work };
}

export async function workOn(source: Source): Promise<{ work: Work; lacksEdits: boolean } | undefined> {
  const [own, latest] = await Promise.all(keysOf(source).map((key) => read<StoredWork>(key)));
  if (own) return { work: own.work, lacksEdits: false };
  return latest && { work: { ...latest.work, edits: [] }, lacksEdits: latest.work.edits.length > 0 };
}

/** Whether this is the first page that a run of the server has served. */
export async function isNewLaunch(launch: string): Promise<boolean> {
  const last = await get<string>("launch", store);
  await setMany([["launch", launch]], store);
  return last !== launch;
}
