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
  const ask = async (path, { body, ...options } = {}) => {
    const sent = request(server.url, { path, host: "127.0.0.1", ...options }).end(body);
    const [response] = await once(sent, "response");
    return [response.statusCode, await text(response)];
  };
  const list = async () => JSON.parse((await ask("/project.json"))[1]);
  const own = { "wayfolk-project": (await list()).id, host: "localhost", origin: "http://localhost" };
  const askFor = (name, options, headers) =>
    ask(`/file?${new URLSearchParams({ name })}`, { ...options, headers: { ...own, ...headers } });
  const names = async () => (await list()).versions.map(([name]) => name);
  return { url: server.url, ask, askFor, names };
}

test("given a level, it serves that and its companions, and writes nothing", async (context) => {
  const folder = scratchFolder();
  cpSync(join(ROOT, "examples/village"), folder, { recursive: true });
  const { url, ask, askFor, names } = await withServer(context, join(folder, "village.tmx"));
  assert.deepEqual(await names(), ["village.tmx", "tiles.tsx"]);
  assert.deepEqual(await askFor("tiles.tsx"), [200, readFileSync(join(folder, "tiles.tsx"), "utf8")]);
  assert.deepEqual(await askFor("village.toml"), [204, ""]);
  for (const path of ["/village.toml", "/../bin.js", "/%2e%2e/bin.js", "/assets/", join(folder, "village.toml")])
    assert.equal((await ask(path))[0], 404, path);
  assert.equal((await askFor("new.toml", { method: "PUT", body: "" }))[0], 403);
  await asUser((user) => user.reads("Legend", /\d+ × \d+ cells/), url);
});

test("a map cannot name a private file outside its folder as a companion", async (context) => {
  const folder = scratchFolder();
  mkdirSync(join(folder, "maps"));
  writeFileSync(join(folder, "diary.txt"), "private");
  symlinkSync(join(folder, "diary.txt"), join(folder, "maps/link.tsx"));
  writeFileSync(join(folder, "maps/a.tmx"), "");
  const { askFor, names } = await withServer(context, join(folder, "maps/a.tmx"));
  for (const name of ["../diary.txt", "link.tsx", join(folder, "diary.txt")]) {
    const map = readFileSync(join(ROOT, "examples/village/village.tmx"), "utf8").replace("tiles.tsx", name);
    writeFileSync(join(folder, "maps/a.tmx"), map);
    assert.deepEqual(await names(), ["a.tmx"]);
    assert.deepEqual(await askFor(name), [204, ""]);
  }
});

test("it writes only a project's files, inside its folder, for its own page, over the version seen", async (context) => {
  const outer = scratchFolder();
  const folder = join(outer, "project");
  mkdirSync(join(folder, ".git"), { recursive: true });
  writeFileSync(join(outer, "other.toml"), "theirs");
  symlinkSync(outer, join(folder, "up"));
  symlinkSync(join(outer, "other.toml"), join(folder, "link.toml"));
  const { askFor } = await withServer(context, folder);
  const put = (name, headers) => askFor(name, { method: "PUT", body: "ours" }, headers);
  const names = ["../new.toml", "up/new.toml", "link.toml", join(outer, "new.toml"), ".git/config.toml", "run.sh"];
  for (const name of names) assert.equal((await put(name))[0], 403, name);
  for (const headers of [{ origin: "http://example.test" }, { host: "example.test" }, { "wayfolk-project": "other" }])
    assert.equal((await put("a.mdsl", headers))[0], 403);
  assert.deepEqual(readdirSync(outer).sort(), ["other.toml", "project"]);
  assert.deepEqual(readdirSync(folder).sort(), [".git", "link.toml", "up"]);
  assert.equal(readFileSync(join(outer, "other.toml"), "utf8"), "theirs");

  const [status, version] = await put("a.mdsl");
  assert.deepEqual(
    [status, (await put("a.mdsl"))[0], (await put("a.mdsl", { "if-match": version }))[0]],
    [200, 412, 200],
  );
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
