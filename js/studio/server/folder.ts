// The files of one project on disk: which they are, and how they are read and safely replaced.

import { createHash, randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { scenarioInputs } from "wayfolk/tools";
import type { Listing } from "../src/project/store.js";

/** What a project is made of. Nothing else is read or written. */
const PROJECT_FILE =
  /\.(toml|mdsl|json|way|obj|gltf|glb|bin|mesh|map|txt|tmx|tmj|tsx|tsj|tx|tj|ldtk|ldtkl|tiled-project|xml|png|raw|r16|r32)$/i;
/** A stranger's project could name any file. Levels and tilesets often do lie elsewhere, so those are let through. */
const READ_ANYWHERE =
  /(\.(mdsl|way|obj|gltf|glb|bin|tmx|tmj|tsx|tsj|tx|tj|ldtk|ldtkl|tiled-project)|propertytypes\.json|objecttypes\.xml)$/i;
const LEVEL = /\.(way|obj|gltf|glb|tmx|tmj|ldtk)$/i;
/** A file that is larger than this is hashed again only when its size or its times change. */
const SMALL_BYTES = 1 << 18;

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

const hashOf = (contents: string | Uint8Array): string =>
  createHash("sha256").update(contents).digest("hex").slice(0, 32);

export class Folder {
  readonly id: string;
  private readonly root: string;
  /** Every file that the page has been told of, or has written. */
  private readonly known = new Set<string>();
  private readonly hashes = new Map<string, { stamp: string; hash: string }>();
  private searchedAt = "";

  /** `file` is a scenario, which need not exist yet; or a level, which is only read. */
  constructor(
    folder: string,
    private readonly file: string,
  ) {
    this.root = fs.realpathSync(folder);
    this.id = hashOf(join(this.root, file));
    this.known.add(file);
  }

  /** A folder, a scenario in one, or a level. */
  static of(path: string): Folder {
    if (!fs.statSync(path).isDirectory()) return new Folder(dirname(path), basename(path));
    const isScenario = (name: string): boolean =>
      /\.toml$/i.test(name) && /^\s*(\[map\]|map\s*[.=])/m.test(fs.readFileSync(join(path, name), "utf8"));
    const names = fs
      .readdirSync(path)
      .filter(
        (name) => !name.includes(".conflict") && fs.statSync(join(path, name), { throwIfNoEntry: false })?.isFile(),
      );
    const scenarios = names.includes("scenario.toml") ? [] : names.filter(isScenario);
    if (scenarios.length > 1) throw new Error(`${path} holds several scenarios; name one of ${scenarios.join(", ")}`);
    return new Folder(path, scenarios[0] ?? "scenario.toml");
  }

  private get isProject(): boolean {
    return /\.toml$/i.test(this.file);
  }

  list(): Listing {
    const own = this.isProject ? fs.readdirSync(this.root).filter((name) => !name.startsWith(".")) : [];
    const isNew = this.isProject && this.versionOf(this.file) === null;
    for (const name of own) if (/\.mdsl$/i.test(name)) this.known.add(name);
    const level = isNew ? own.find((name) => LEVEL.test(name)) : this.isProject ? undefined : this.file;
    // Finding a level's companions means reading it, so that is done only when something has changed.
    const stamp = (): string => JSON.stringify([level, [...this.known].map((name) => this.versionOf(name))]);
    if (stamp() !== this.searchedAt) {
      this.findInputs(level);
      this.searchedAt = stamp();
    }
    const versions = [...this.known].flatMap((name): [string, string][] => {
      const version = this.versionOf(name);
      return version === null ? [] : [[name, version]];
    });
    const [name, scenario] = this.isProject ? [basename(this.root), this.file] : [this.file, null];
    return { id: this.id, name, scenario, level, versions };
  }

  private findInputs(level: string | undefined): void {
    const scenario = level === undefined ? this.file : "scenario.toml";
    const read = (name: string): Uint8Array | string | null => {
      if (name === scenario && level !== undefined) return `map.file = ${JSON.stringify(level)}`;
      return this.read(name, true)?.bytes ?? null;
    };
    const list = (folder: string): string[] =>
      fs.existsSync(join(this.root, folder)) ? fs.readdirSync(join(this.root, folder)) : [];
    try {
      const { map, others } = scenarioInputs(scenario, { read, list });
      for (const name of [...map, ...others]) this.known.add(name);
    } catch {
      // The page reads it too, and shows what is wrong.
    }
  }

  /** The real path of a file that may be read, if it exists. One outside the folder must be named by the project. */
  private readablePath(name: string, isNamed: boolean): string | null {
    try {
      const path = fs.realpathSync(join(this.root, name));
      const isAllowed = this.holds(path)
        ? PROJECT_FILE.test(path) && (isNamed || this.isProject)
        : isNamed && READ_ANYWHERE.test(path);
      return isAllowed && !isAbsolute(name) && fs.statSync(path).isFile() ? path : null;
    } catch {
      return null;
    }
  }

  private holds(path: string): boolean {
    const inner = relative(this.root, path);
    return !isAbsolute(inner) && inner.split(sep).every((part) => !part.startsWith("."));
  }

  private versionOf(name: string): string | null {
    const path = this.readablePath(name, true);
    if (path === null) return null;
    const { size, mtimeMs, ctimeMs, ino } = fs.statSync(path);
    const stamp = [size, mtimeMs, ctimeMs, ino].join();
    if (size < SMALL_BYTES || this.hashes.get(path)?.stamp !== stamp)
      this.hashes.set(path, { stamp, hash: hashOf(fs.readFileSync(path)) });
    return this.hashes.get(path)!.hash;
  }

  read(name: string, isNamed = this.known.has(name)): { bytes: Buffer; version: string } | null {
    const path = this.readablePath(name, isNamed);
    if (path === null) return null;
    const bytes = fs.readFileSync(path);
    return { bytes, version: hashOf(bytes) };
  }

  /** Replaces a file whole, or with no `bytes` deletes it, if it is still as `expected`. It gives the new version. */
  write(name: string, bytes: Uint8Array | null, expected: string | null): string | null {
    const path = this.writablePath(name);
    if (this.versionOf(name) !== expected) throw new Refusal(412, `${name} has changed`);
    this.known.add(name);
    if (bytes === null) {
      fs.rmSync(join(this.root, name), { force: true });
      return null;
    }
    fs.mkdirSync(dirname(path), { recursive: true });
    const temporary = join(dirname(path), `.wayfolk-${randomUUID()}`);
    try {
      const mode = fs.statSync(path, { throwIfNoEntry: false })?.mode;
      fs.writeFileSync(temporary, bytes, { flag: "wx", flush: true, mode });
      fs.renameSync(temporary, path);
    } finally {
      fs.rmSync(temporary, { force: true });
    }
    return hashOf(bytes);
  }

  /** Through any symbolic links, it must be inside the folder, and not hidden. */
  private writablePath(name: string): string {
    const resolved = (path: string): string =>
      fs.lstatSync(path, { throwIfNoEntry: false })
        ? fs.realpathSync(path)
        : join(resolved(dirname(path)), basename(path));
    const path = resolved(join(this.root, name));
    if (!this.isProject) throw new Refusal(403, "the studio was given a level, and writes nothing beside it");
    if (isAbsolute(name) || !this.holds(path))
      throw new Refusal(403, `${name} is outside the project's folder, so it is not written`);
    if (!PROJECT_FILE.test(path)) throw new Refusal(403, `${name} is no kind of file that a project has`);
    return path;
  }
}
