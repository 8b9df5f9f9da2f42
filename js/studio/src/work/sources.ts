// Makes a source of the files that the user chose, or that the server was given.

import { kindOfFile } from "wayfolk/slim";
import type { Source } from "./work.js";

export type NamedBytes = Pick<Source, "name" | "bytes">;

/** Among several files, the map is the first of these. The others are its companions. */
const MAPS = [/\.(way|gltf|glb|obj|tmx|tmj|ldtk)$/i, /\.(mesh|map|json)$/i, /\.txt$/i];

export const isMap = ({ name }: NamedBytes): boolean => MAPS.some((extensions) => extensions.test(name));

export function withCompanions(source: Source, files: NamedBytes[]): Source {
  const added = files.map(({ name, bytes }) => [name, bytes] as const);
  return { ...source, companions: new Map([...source.companions, ...added]) };
}

export function sourceOf(files: NamedBytes[]): Source {
  const main = MAPS.flatMap((extensions) => files.filter(({ name }) => extensions.test(name)))[0] ?? files[0];
  const source = { ...main, companions: new Map(), kind: kindOfFile(main.name, main.bytes) };
  return withCompanions(
    source,
    files.filter((file) => file !== main),
  );
}

export function readFiles(files: Iterable<File>): Promise<NamedBytes[]> {
  const read = async (file: File): Promise<NamedBytes> => {
    const contents = await file.arrayBuffer().catch(() => {
      throw new Error(`${file.name} cannot be read. If it is a folder, drop the files in it.`);
    });
    return { name: file.name, bytes: new Uint8Array(contents) };
  };
  return Promise.all(Array.from(files, read));
}

/** What `wayfolk studio FILE` serves: the file first, and then its companions. A static site has none. */
export interface Given {
  launch: string;
  names: string[];
}

export async function given(): Promise<Given | null> {
  const response = await fetch("given.json");
  return response.ok ? response.json() : null;
}

export async function fetchGiven({ names }: Given): Promise<Source> {
  const read = async (name: string, at: number): Promise<[string, Uint8Array]> => {
    const response = await fetch(`given/${at}`);
    if (!response.ok) throw new Error(`${name}: ${await response.text()}`);
    return [name, new Uint8Array(await response.arrayBuffer())];
  };
  const [[name, bytes], ...companions] = await Promise.all(names.map(read));
  return { ...sourceOf([{ name, bytes }]), companions: new Map(companions) };
}
