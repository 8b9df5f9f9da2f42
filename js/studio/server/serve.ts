// Serves the studio on this machine alone. An address is only ever looked up in a list, and never becomes a path.

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { type IncomingMessage, createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, relative, sep } from "node:path";
import { type GivenFile, givenFiles, readPlainFile } from "./given.js";

const TYPES = new Map(
  Object.entries({
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript",
    ".css": "text/css",
    ".json": "application/json",
    ".wasm": "application/wasm",
  }),
);
const HEADERS = {
  "Cache-Control": "no-store",
  "X-Content-Type-Options": "nosniff",
  "X-Frame-Options": "DENY",
  "Cross-Origin-Resource-Policy": "same-origin",
};

type Answer = [status: number, body: string | Buffer, type?: string];

/** It gives the port. */
export async function serve(site: string, file: string | undefined, port: number): Promise<number> {
  const entries = readdirSync(site, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map(({ parentPath, name }) => join(parentPath, name));
  const own = new Map(paths.map((path) => [`/${relative(site, path).replaceAll(sep, "/")}`, path]));
  const launch = randomUUID();
  let given: GivenFile[] = [];

  const answer = ({ method, url = "", headers }: IncomingMessage): Answer => {
    // Another site can point its own name at this machine, and would then pass for the same origin.
    if (!/^(localhost|127\.0\.0\.1)(:\d+)?$/.test(headers.host ?? ""))
      return [403, "the studio answers only as localhost"];
    if (method !== "GET" && method !== "HEAD") return [405, "the studio only gives files"];
    const address = url.split("?")[0].replace(/^\/$/, "/index.html");
    if (file && address === "/given.json") {
      given = givenFiles(file);
      return [200, JSON.stringify({ launch, names: given.map(({ name }) => name) }), TYPES.get(".json")];
    }
    const asked = given.find((_, at) => address === `/given/${at}`);
    if (asked) return [200, readPlainFile(asked.path), "application/octet-stream"];
    const path = own.get(address);
    return path ? [200, readPlainFile(path), TYPES.get(extname(path))] : [404, "no such file"];
  };

  const server = createServer((request, response) => {
    const send = ([status, body, type = "text/plain; charset=utf-8"]: Answer): void =>
      void response.writeHead(status, { ...HEADERS, "Content-Type": type }).end(body);
    try {
      send(answer(request));
    } catch (error) {
      send([404, (error as Error).message]);
    }
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return (server.address() as AddressInfo).port;
}
