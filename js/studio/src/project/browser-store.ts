// Projects in the browser's database. Each has an id of its own, so two files of one name share nothing.

import { createStore, delMany, get, keys, promisifyRequest, setMany } from "idb-keyval";
import { type Project, randomId } from "./files.js";
import type { Listing, Store, StoredFile } from "./store.js";

/** Version 1 is in `version-1.ts`. */
const VERSION = 2;

export const database = createStore("wayfolk studio", "projects");

/** It is under the key `project ID`, and each file under `file ID NAME`. */
export interface ProjectRecord extends Listing {
  version: number;
  scenario: string;
  /** What it was begun from, so that opening that again leads back to it. */
  origin?: string;
  changedAt: number;
}

function checked(record: ProjectRecord | undefined): ProjectRecord {
  if (!record) throw new Error("this project has been deleted from the browser");
  if (record.version > VERSION) throw new Error("a newer studio stored this project, so this one leaves it alone");
  return record;
}

/** The latest first. */
export async function browserProjects(): Promise<ProjectRecord[]> {
  const range = IDBKeyRange.bound("project ", "project!");
  const records = await database("readonly", (store) => promisifyRequest<ProjectRecord[]>(store.getAll(range)));
  return records.sort((a, b) => b.changedAt - a.changedAt);
}

export class BrowserStore implements Store {
  readonly place = "browser";

  constructor(readonly id: string) {}

  static async create(name: string, { scenario, files }: Project, origin?: string): Promise<BrowserStore> {
    const id = randomId();
    const versions = [...files.keys()].map((name): [string, string] => [name, id]);
    const record: ProjectRecord = { version: VERSION, id, name, scenario, origin, versions, changedAt: Date.now() };
    const stored = [...files].map(([name, bytes]): [string, object] => [`file ${id} ${name}`, { bytes, version: id }]);
    await setMany([[`project ${id}`, record], ...stored], database);
    return new BrowserStore(id);
  }

  async list(): Promise<Listing> {
    return checked(await get(`project ${this.id}`, database));
  }

  read(name: string): Promise<StoredFile | undefined> {
    return get(`file ${this.id} ${name}`, database);
  }

  /** One transaction checks and writes, so no other tab comes between. */
  write(
    name: string,
    bytes: Uint8Array | undefined,
    expected: string | undefined,
  ): Promise<StoredFile | undefined | false> {
    return database("readwrite", async (store) => {
      const record = checked(await promisifyRequest(store.get(`project ${this.id}`)));
      const versions = new Map(record.versions);
      if (versions.get(name) !== expected) return false;
      const file = bytes && { bytes, version: randomId() };
      if (file) versions.set(name, file.version);
      else versions.delete(name);
      if (file) store.put(file, `file ${this.id} ${name}`);
      else store.delete(`file ${this.id} ${name}`);
      store.put({ ...record, versions: [...versions], changedAt: Date.now() }, `project ${this.id}`);
      await promisifyRequest(store.transaction);
      return file;
    });
  }

  async delete(): Promise<void> {
    const own = (await keys<string>(database)).filter(
      (key) => key === `project ${this.id}` || key.startsWith(`file ${this.id} `),
    );
    await delMany(own, database);
  }
}
