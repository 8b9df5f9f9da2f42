// Serves the studio on this machine alone, and one project's files to the studio's own page.

import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { type IncomingMessage, createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, relative, sep } from "node:path";
import { buffer } from "node:stream/consumers";
import { type Folder, Refusal } from "./folder.js";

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
  "X-Frame-Options": "SAMEORIGIN",
  "Cross-Origin-Resource-Policy": "same-origin",
};

type Answer = [status: number, body: string | Buffer, headers?: Record<string, string | undefined>];

/** `/file?name=…` is read by GET, and changed by PUT or DELETE. `If-Match` has the version that is to be replaced. */
async function answerForFile(request: IncomingMessage, folder: Folder, name: string): Promise<Answer> {
  const { method, headers } = request;
  // Another site's page cannot send this header, and one that was opened on another project has another id.
  if (headers["wayfolk-project"] !== folder.id) return [403, "the server now has another project open"];
  if (method === "GET") {
    const file = folder.read(name);
    return file ? [200, file.bytes, { "Content-Type": "application/octet-stream", ETag: file.version }] : [204, ""];
  }
  if (headers.origin !== `http://${headers.host}`) return [403, "only the studio's own page may change files"];
  if (method !== "PUT" && method !== "DELETE") return [405, "a file is read, put or deleted"];
  const version = folder.write(name, method === "PUT" ? await buffer(request) : null, headers["if-match"] ?? null);
  return [200, version ?? ""];
}

/** It gives the port. */
export async function serve(site: string, folder: Folder | undefined, port: number): Promise<number> {
  const entries = readdirSync(site, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map(({ parentPath, name }) => join(parentPath, name));
  const own = new Map(paths.map((path) => [`/${relative(site, path).replaceAll(sep, "/")}`, path]));

  const answer = async (request: IncomingMessage): Promise<Answer> => {
    const { method, url = "", headers } = request;
    // Another site can point its own name at this machine, and would then pass for the same origin.
    if (!/^(localhost|127\.0\.0\.1)(:\d+)?$/.test(headers.host ?? ""))
      return [403, "the studio answers only as localhost"];
    const [address, query] = url.split("?");
    if (folder && address === "/file")
      return answerForFile(request, folder, new URLSearchParams(query).get("name") ?? "");
    if (method !== "GET" && method !== "HEAD") return [405, "this can only be read"];
    if (folder && address === "/project.json")
      return [200, JSON.stringify(folder.list()), { "Content-Type": TYPES.get(".json") }];
    const path = own.get(address === "/" ? "/index.html" : address);
    return path
      ? [200, readFileSync(path), { "Content-Type": TYPES.get(extname(path)) ?? "text/plain" }]
      : [404, "no such file"];
  };

  const server = createServer(async (request, response) => {
    const [status, body, headers] = await answer(request).catch((error: Error): Answer => [
      error instanceof Refusal ? error.status : 500,
      error.message,
    ]);
    response.writeHead(status, { ...HEADERS, "Content-Type": "text/plain; charset=utf-8", ...headers }).end(body);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return (server.address() as AddressInfo).port;
}
