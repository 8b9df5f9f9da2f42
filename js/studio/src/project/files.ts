// A project's files. They are never changed in place, so undo keeps old versions.

import { fileText } from "wayfolk/tools/slim";

export type Files = ReadonlyMap<string, Uint8Array>;

/** A scenario, and all that it names, by their paths from its folder. */
export interface Project {
  scenario: string;
  files: Files;
}

const texts = new WeakMap<Uint8Array, string>();

export const bytesOf = (text: string): Uint8Array => new TextEncoder().encode(text);

/** It is empty for a file that is missing. */
export function textOf(bytes: Uint8Array | undefined): string {
  if (!bytes) return "";
  if (!texts.has(bytes)) texts.set(bytes, fileText(bytes).replaceAll("\r\n", "\n"));
  return texts.get(bytes)!;
}

/** With the line ends of the file that it replaces, so that git sees only what has changed. */
export function likeFile(text: string, old: Uint8Array | undefined): Uint8Array {
  return bytesOf(old?.includes("\r".charCodeAt(0)) ? text.replaceAll("\n", "\r\n") : text);
}

/** Without `bytes` the file is removed. */
export function withFile(files: Files, name: string, bytes: Uint8Array | undefined): Files {
  const changed = new Map(files);
  if (bytes) changed.set(name, bytes);
  else changed.delete(name);
  return changed;
}

export const withText = (files: Files, name: string, text: string): Files =>
  withFile(files, name, likeFile(text, files.get(name)));

export function isSame(a: Uint8Array | undefined, b: Uint8Array | undefined): boolean {
  return a === b || (a !== undefined && a.length === b?.length && a.every((byte, at) => byte === b[at]));
}

export const differing = (a: Files, b: Files): string[] =>
  [...new Set([...a.keys(), ...b.keys()])].filter((name) => !isSame(a.get(name), b.get(name)));

export const stemOf = (name: string): string => name.replace(/\.[^./]*$/, "");

/** `name`, or if that is taken, the same with the first free number. Some file systems take no notice of case. */
export function freshFileName(name: string, files: Files): string {
  const taken = new Set([...files.keys()].map((own) => own.toLowerCase()));
  for (let number = 1; ; number++) {
    const fresh = number === 1 ? name : `${stemOf(name)}-${number}${name.slice(stemOf(name).length)}`;
    if (!taken.has(fresh.toLowerCase())) return fresh;
  }
}

/** A path with no `.`, and `..` only at its start. */
export function plainPath(path: string): string {
  const parts: string[] = [];
  for (const part of path.split(/[\\/]/)) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return parts.join("/");
}

/** It needs no secure context, which a static site may lack. */
export const randomId = (): string =>
  crypto.getRandomValues(new Uint32Array(3)).reduce((id, word) => id + word.toString(36), "");

export async function readFiles(files: Iterable<File>): Promise<Files> {
  const read = async (file: File): Promise<[string, Uint8Array]> => {
    const contents = await file.arrayBuffer().catch(() => {
      throw new Error(`${file.name} cannot be read. If it is a folder, drop the files in it, or a zip of it.`);
    });
    return [file.name, new Uint8Array(contents)];
  };
  return new Map(await Promise.all(Array.from(files, read)));
}
