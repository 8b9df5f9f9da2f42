// `wayfolk studio`, and the static site.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { preview } from "vite";
import { ROOT, run, scratchFolder } from "../support/levels.js";
import { PROGRAM, startServer, useStudio } from "./user.js";

const asUser = useStudio();

async function withServer(context, file) {
  const server = await startServer([file]);
  context.after(server.stop);
  // Unlike `fetch`, it sends the path as it is written.
  const ask = async (path, options) => {
    const [response] = await once(request(server.url, { path, host: "127.0.0.1", ...options }).end(), "response");
    return [response.statusCode, await text(response)];
  };
  return { url: server.url, ask };
}

test("it serves its own files, the one it was given and that one's companions, and nothing else", async (context) => {
  const folder = scratchFolder();
  cpSync(join(ROOT, "examples/village"), folder, { recursive: true });
  const { url, ask } = await withServer(context, join(folder, "village.tmx"));
  assert.deepEqual(JSON.parse((await ask("/given.json"))[1]).names, ["village.tmx", "tiles.tsx"]);
  assert.deepEqual(await ask("/given/1"), [200, readFileSync(join(folder, "tiles.tsx"), "utf8")]);
  const others = ["/village.toml", "/given/2", "/given/../village.toml", "/../bin.js", "/%2e%2e/bin.js", "/assets/"];
  for (const path of [...others, join(folder, "village.toml")]) assert.equal((await ask(path))[0], 404, path);
  assert.equal((await ask("/given/0", { headers: { host: "example.test" } }))[0], 403);
  assert.equal((await ask("/given/0", { method: "PUT" }))[0], 405);
  await asUser((user) => user.reads("Legend", /\d+ × \d+ cells/), url);
});

test("a map cannot name a private file outside its folder as a companion", async (context) => {
  const folder = scratchFolder();
  mkdirSync(join(folder, "maps"));
  writeFileSync(join(folder, "diary.txt"), "private");
  symlinkSync(join(folder, "diary.txt"), join(folder, "maps/link.tsx"));
  writeFileSync(join(folder, "maps/a.tmx"), "");
  const { ask } = await withServer(context, join(folder, "maps/a.tmx"));
  for (const name of ["../diary.txt", "link.tsx", join(folder, "diary.txt")]) {
    const map = readFileSync(join(ROOT, "examples/village/village.tmx"), "utf8").replace("tiles.tsx", name);
    writeFileSync(join(folder, "maps/a.tmx"), map);
    assert.deepEqual(JSON.parse((await ask("/given.json"))[1]).names, ["a.tmx"]);
  }
});

test("wrong arguments and a port in use are explained", async (context) => {
  const { url } = await withServer(context, join(ROOT, "examples/stealth/gallery.obj"));
  for (const [words, status, cause] of [
    [["bake"], 2, /one command, `studio`/],
    [["studio", "--port", "x"], 2, /--port takes a number/],
    [["studio", "absent.obj"], 1, /absent.obj: there is no such file/],
    [["studio", "--port", new URL(url).port], 1, /is in use/],
    [["studio", "--site", ROOT], 1, /not empty/],
  ]) {
    const result = spawnSync(PROGRAM, words, { encoding: "utf8" });
    assert.equal(result.status, status);
    assert.match(result.stderr, cause);
  }
});

test("it works as a static site, in a folder of any server", async (context) => {
  const outDir = scratchFolder();
  run(outDir, PROGRAM, "studio", "--site", "tools/studio");
  const server = await preview({
    configFile: false,
    appType: "mpa",
    build: { outDir },
    preview: { host: "127.0.0.1", port: 0 },
  });
  context.after(() => server.close());
  await asUser((user) => user.reads("Legend", /\d+ polygons/), `${server.resolvedUrls.local[0]}tools/studio/`);
});

test("it reaches the library only through the package's public entries", () => {
  const folder = join(ROOT, "js/studio");
  for (const file of readdirSync(folder, { recursive: true }).filter((file) => /\.tsx?$/.test(file))) {
    for (const [, path] of readFileSync(join(folder, file), "utf8").matchAll(/ from "(\.[^"]*)"/g))
      assert(join(folder, file, "..", path).startsWith(`${folder}/`), `${file} imports ${path}`);
  }
});
