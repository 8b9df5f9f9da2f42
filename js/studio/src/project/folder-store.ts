// The project that `wayfolk studio` was given.

import type { Listing, Store, StoredFile } from "./store.js";

async function ask(address: string, request?: RequestInit): Promise<Response> {
  const response = await fetch(address, request).catch(() => {
    throw new Error("the server does not answer");
  });
  if (!response.ok && response.status !== 412) throw new Error(await response.text());
  return response;
}

/** A static site has none, and nor has a server that was given nothing. */
export async function servedListing(): Promise<Listing | null> {
  const response = await fetch("project.json");
  return response.ok ? response.json() : null;
}

export class FolderStore implements Store {
  readonly place = "folder";

  constructor(readonly id: string) {}

  async list(): Promise<Listing> {
    const listing: Listing | null = await (await ask("project.json")).json();
    if (listing?.id !== this.id) throw new Error("the server now has another project open");
    return listing;
  }

  private askFor(name: string, method: string, headers?: object, body?: Uint8Array): Promise<Response> {
    const request = { method, headers: { "Wayfolk-Project": this.id, ...headers }, body: body as BodyInit | undefined };
    return ask(`file?${new URLSearchParams({ name })}`, request);
  }

  async read(name: string): Promise<StoredFile | undefined> {
    const response = await this.askFor(name, "GET");
    const version = response.headers.get("ETag");
    return version === null ? undefined : { bytes: new Uint8Array(await response.arrayBuffer()), version };
  }

  async write(
    name: string,
    bytes: Uint8Array | undefined,
    expected: string | undefined,
  ): Promise<StoredFile | undefined | false> {
    const response = await this.askFor(name, bytes ? "PUT" : "DELETE", expected ? { "If-Match": expected } : {}, bytes);
    const version = await response.text();
    return response.ok && bytes && { bytes, version };
  }
}
