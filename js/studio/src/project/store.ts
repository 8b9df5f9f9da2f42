// Where a project is kept: a folder that the server has open, or the browser.

/** What a store holds just now. */
export interface Listing {
  id: string;
  name: string;
  /** It is null if the server was given only a level. */
  scenario: string | null;
  /** The level to begin a project with, if there is no scenario yet. */
  level?: string;
  /** Each file's name, and something that changes whenever its contents do. */
  versions: [string, string][];
}

export interface StoredFile {
  bytes: Uint8Array;
  version: string;
}

export interface Store {
  readonly id: string;
  readonly place: "folder" | "browser";
  list(): Promise<Listing>;
  read(name: string): Promise<StoredFile | undefined>;
  /** Replaces a file, or without `bytes` deletes it. It does nothing, and gives false, unless that is still as `expected`. */
  write(
    name: string,
    bytes: Uint8Array | undefined,
    expected: string | undefined,
  ): Promise<StoredFile | undefined | false>;
}
