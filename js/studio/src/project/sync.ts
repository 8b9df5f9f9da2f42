// Keeps the open files and their store alike. A file is only ever replaced by one who has seen its latest version.

import { delMany, get, keys, promisifyRequest } from "idb-keyval";
import { notices } from "../notices.js";
import { database } from "./browser-store.js";
import { type Files, differing, freshFileName, isSame, randomId, stemOf, withFile } from "./files.js";
import { CONFLICT, isText, likeliestBase, mergeFile } from "./merge.js";
import type { Store, StoredFile } from "./store.js";

const POLL_MS = 400;
const MOST_REPLACED = 200;

/** A change that is not known to be saved. `sent` is a write that had no answer, and may yet have been made. */
interface Unsaved {
  name: string;
  base?: Uint8Array;
  sent?: Uint8Array;
  ours?: Uint8Array;
}

export class Sync {
  /** Why the last try failed. */
  failure: string | null = null;
  /** Is told of files that were changed elsewhere. */
  onChange: () => void = () => {};
  private readonly stored = new Map<string, StoredFile>();
  private readonly unanswered = new Map<string, Uint8Array | undefined>();
  /** Those of closed pages whose work this one has taken up. Such a write may land after its page has gone. */
  private readonly unansweredElsewhere = new Map<string, Uint8Array | undefined>();
  /** The versions of each text that this page has written over, since anyone else last changed it. */
  private readonly replaced = new Map<string, Uint8Array[]>();
  private readonly unsavedKey: string;
  private readonly adoptedKeys: string[] = [];
  private hasUnsavedRecord = false;
  private current: Files = new Map();
  private round = Promise.resolve();
  private timer?: ReturnType<typeof setTimeout>;
  private isClosed = false;

  private constructor(
    readonly store: Store,
    readonly scenario: string,
  ) {
    this.unsavedKey = `unsaved ${store.id} ${randomId()}`;
  }

  /** It also takes up what an earlier page could not save. */
  static async open(store: Store): Promise<Sync> {
    const sync = new Sync(store, (await store.list()).scenario ?? "");
    await sync.takeIn();
    const left = (await keys<string>(database).catch(() => [])).filter((key) => key.startsWith(`unsaved ${store.id} `));
    const held = (await navigator.locks?.query())?.held?.map(({ name }) => name) ?? [];
    for (const key of left) {
      if (!held.includes(key)) await sync.adopt(key);
      // A page that is closing may still hold its lock.
      else void navigator.locks.request(key, () => (sync.round = sync.round.then(() => sync.adopt(key))));
    }
    // While this page lives, no other takes up its unsaved work.
    void navigator.locks?.request(sync.unsavedKey, () => new Promise<void>((release) => (sync.release = release)));
    sync.schedule(0);
    return sync;
  }

  private release = (): void => {};

  private async adopt(key: string): Promise<void> {
    const changes = await get<Unsaved[]>(key, database).catch(() => undefined);
    if (!changes || this.isClosed) return;
    for (const change of changes) {
      this.join(change, this.current.get(change.name));
      this.unansweredElsewhere.set(change.name, change.sent);
    }
    this.adoptedKeys.push(key);
    this.onChange();
  }

  get files(): Files {
    return this.current;
  }

  set files(files: Files) {
    this.current = files;
    this.keepUnsaved().catch(notices.fail);
    this.schedule(0);
  }

  private unsavedNames(): string[] {
    return differing(this.current, new Map([...this.stored].map(([name, { bytes }]) => [name, bytes])));
  }

  get isSaved(): boolean {
    return this.unsavedNames().length === 0;
  }

  /** It ends after one more try, which keeps in the browser what cannot be saved. */
  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.timer);
    await this.round.then(() => this.exchange());
    this.release();
  }

  private schedule(delay: number): void {
    clearTimeout(this.timer);
    const run = async (): Promise<void> => {
      await (this.round = this.round.then(() => this.exchange()));
      this.schedule(this.isSaved || this.failure ? POLL_MS : 0);
    };
    if (!this.isClosed) this.timer = setTimeout(run, delay);
  }

  private async exchange(): Promise<void> {
    const before = this.failure;
    let wasSaved = this.isSaved;
    try {
      await this.takeIn();
      wasSaved &&= this.isSaved;
      await this.sendOut();
      this.failure = null;
    } catch (error) {
      this.failure = (error as Error).message;
    }
    await this.keepUnsaved().catch(notices.fail);
    if (this.failure !== before || this.isSaved !== wasSaved) notices.changed();
  }

  private async takeIn(): Promise<void> {
    const versions = new Map((await this.store.list()).versions);
    const changed = [...new Set([...versions.keys(), ...this.stored.keys()])].filter(
      (name) => versions.get(name) !== this.stored.get(name)?.version,
    );
    const files = await Promise.all(changed.map((name) => this.store.read(name)));
    changed.forEach((name, at) => this.receive(name, files[at]));
    if (changed.length > 0) this.onChange();
  }

  /** New files go first and deletions last, so that the stored scenario never names a file that is missing. */
  private async sendOut(): Promise<void> {
    const files = this.current;
    const rank = (name: string): number => (!files.has(name) ? 2 : name === this.scenario ? 1 : 0);
    for (const name of this.unsavedNames().sort((a, b) => rank(a) - rank(b))) {
      this.unanswered.set(name, files.get(name));
      const written = await this.store.write(name, files.get(name), this.stored.get(name)?.version);
      this.unanswered.delete(name);
      if (written === false) {
        this.receive(name, await this.store.read(name));
        return this.onChange();
      }
      const old = isText(name) && this.stored.get(name)?.bytes;
      if (old) this.replaced.set(name, [...(this.replaced.get(name) ?? []), old].slice(-MOST_REPLACED));
      if (written) this.stored.set(name, written);
      else this.stored.delete(name);
    }
  }

  private changeTo(name: string): Unsaved {
    return { name, base: this.stored.get(name)?.bytes, sent: this.unanswered.get(name), ours: this.current.get(name) };
  }

  private receive(name: string, theirs: StoredFile | undefined): void {
    const change = this.changeTo(name);
    const late = this.unansweredElsewhere.get(name);
    if (late && isSame(late, theirs?.bytes)) change.sent = late;
    this.unansweredElsewhere.delete(name);
    this.unanswered.delete(name);
    if (theirs) this.stored.set(name, theirs);
    else this.stored.delete(name);
    this.join(change, theirs?.bytes);
    if (change.base && theirs) this.noticeOldCopy(name, change.base, theirs.bytes);
    this.replaced.delete(name);
  }

  /** An editor may save a copy from before this page's changes. So does a revert in git, so the user must choose. */
  private noticeOldCopy(name: string, ours: Uint8Array, theirs: Uint8Array): void {
    const base = likeliestBase([...(this.replaced.get(name) ?? []), ours], theirs);
    if (base === ours) return;
    const act = (): void => {
      this.join({ name, base, ours }, this.current.get(name));
      this.schedule(0);
      this.onChange();
    };
    notices.fail(`${name} was replaced by a copy that lacks changes made here.`, { label: "Bring them back", act });
  }

  private join({ name, base, sent, ours }: Unsaved, theirs: Uint8Array | undefined): void {
    const merged = mergeFile(name, sent && isSame(sent, theirs) ? sent : base, ours, theirs);
    this.current = withFile(this.current, name, merged === CONFLICT ? theirs : merged);
    if (merged !== CONFLICT) return;
    const copy = freshFileName(`${stemOf(name)}.conflict${name.slice(stemOf(name).length)}`, this.current);
    this.current = withFile(this.current, copy, ours);
    notices.fail(
      `The same part of ${name} was changed here and elsewhere. The other's is shown, and yours is kept as ${copy}.`,
    );
  }

  /** What the store has not taken yet waits in the browser, for the next page that opens this project. */
  private async keepUnsaved(): Promise<void> {
    const unsaved = this.unsavedNames().map((name) => this.changeTo(name));
    if (unsaved.length > 0 && this.store.place !== "folder") return;
    const done = this.adoptedKeys.splice(0);
    if (unsaved.length === 0 && this.hasUnsavedRecord) done.push(this.unsavedKey);
    this.hasUnsavedRecord = unsaved.length > 0;
    if (this.hasUnsavedRecord) {
      await database("readwrite", (records) => {
        records.put(unsaved, this.unsavedKey);
        // Left to commit by itself, it would be lost if the page closed before the database answered.
        records.transaction.commit();
        return promisifyRequest(records.transaction);
      });
    }
    if (done.length > 0) await delMany(done, database);
  }
}
