// The package as users get it: from a tarball with no Rust at hand, and from git.

import assert from "node:assert/strict";
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { startServer } from "./studio/user.js";
import { withPage } from "./support/browser.js";
import { ROOT, run, scratchFolder } from "./support/levels.js";

const EXPECTED = "5,6 mistreevous.running 5";
const PLAY = 'import("./imports.js").then(({ result }) => result).then(console.log)';
let folder;

function emptyProject() {
  const folder = scratchFolder();
  cpSync(join(import.meta.dirname, "consumer"), folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  return folder;
}

const node = (code) => run(folder, process.execPath, "--eval", code);

before(() => {
  folder = emptyProject();
  const [{ filename }] = JSON.parse(
    run(ROOT, "npm", "pack", "--ignore-scripts", "--json", "--pack-destination", folder),
  );
  // A cargo that fails shows that none is called.
  writeFileSync(join(folder, "cargo"), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  run(
    folder,
    "env",
    `PATH=${folder}:${process.env.PATH}`,
    "npm",
    "install",
    "--offline",
    "--no-audit",
    `./${filename}`,
  );
});

test("it runs under Node as ESM", () => assert.equal(node(PLAY), EXPECTED));

test("it runs as CommonJS, and the two builds' objects mix", () => {
  const entries = 'require("wayfolk"), require("wayfolk/navmesh"), require("wayfolk/behavior")';
  assert.equal(node(`import("./game.js").then(({ play }) => play(${entries})).then(console.log)`), EXPECTED);
  const grid = 'require("wayfolk").createNavGrid({ bounds: { minX: 0, maxX: 5, minZ: 0, maxZ: 5 } })';
  assert.equal(
    node(`import("wayfolk").then(({ findPath }) => console.log(findPath(${grid}, [1, 1], [4, 2]).join()))`),
    "1,1,4,2",
  );
});

test("slim entries take bytes, a module or a loader", () => {
  const bytes = (name) => `fs.readFileSync(require.resolve("wayfolk/${name}.wasm"))`;
  const code = `const entries = ["wayfolk/slim", "wayfolk/navmesh/slim", "wayfolk/behavior/slim"].map((name) => require(name));
    entries[1].loadWasm(${bytes("navmesh")});
    entries[2].loadWasm(new WebAssembly.Module(${bytes("behavior")}));
    entries[0].loadWasm((imports) => WebAssembly.instantiate(${bytes("wayfolk")}, imports))
      .then(() => import("./game.js")).then(({ play }) => play(...entries)).then(console.log)`;
  assert.equal(node(code), EXPECTED);
  assert.throws(() => node('require("wayfolk/slim").createAgent()'), /until `loadWasm`/);
});

test("each entry holds only the WebAssembly that it needs, and none but two needs a peer", () => {
  const needs = (entry) => {
    const { metafile } = buildSync({
      stdin: { contents: `export * from "${entry}"`, resolveDir: folder },
      bundle: true,
      write: false,
      metafile: true,
      external: ["three", "react", "@react-three/fiber"],
    });
    const inputs = Object.keys(metafile.inputs).map((path) => path.match(/(\w+)-part\.js/)?.[1]);
    const peers = Object.values(metafile.outputs)[0].imports.map(({ path }) => path);
    return [...new Set([...inputs, ...peers])].filter(Boolean).sort().join();
  };
  const [all, ...others] = ["", "/slim", "/behavior", "/navmesh", "/three", "/react"].map((entry) =>
    needs(`wayfolk${entry}`),
  );
  assert.equal(
    all,
    "agents,air,base,files,fliers,grid,hierarchy,leaves,markup,navmesh,platforms,runs,steering,surface,tactics,trees,turns,world",
  );
  assert.deepEqual(others, [
    "",
    "base,runs,steering,trees",
    "",
    "base,drawing,markup,navmesh,three,zones",
    `@react-three/fiber,${all.replace("runs", "react,runs")}`,
  ]);
});

test("it type-checks under strict TypeScript, as ESM, as CommonJS and for a bundler", () => {
  const tsc = (...flags) =>
    run(
      folder,
      join(ROOT, "node_modules/.bin/tsc"),
      "--strict",
      "--noEmit",
      "--target",
      "es2020",
      "--lib",
      "es2020",
      ...flags,
    );
  writeFileSync(join(folder, "typed.cts"), readFileSync(join(folder, "typed.ts")));
  assert.equal(tsc("--module", "node16", "typed.ts", "typed.cts"), "");
  assert.equal(tsc("--module", "esnext", "--moduleResolution", "bundler", "typed.ts"), "");
});

test("it runs in Chromium after a Vite production build, on the page and in a worker", async () => {
  assert.deepEqual(await withPage(folder, (page) => page.evaluate(() => window.results)), [EXPECTED, EXPECTED]);
});

test("with its peers, the other two entries load both ways, and `wayfolk/react` has all that `wayfolk` does", () => {
  for (const peer of ["three", "react", "@react-three"])
    symlinkSync(join(ROOT, "node_modules", peer), join(folder, "node_modules", peer));
  // One at a time: Node cannot `require` three.js, as React Three Fiber does, while an import of it is under way.
  const code = `(async (load) => {
    const [all, react, three] = [await load("wayfolk"), await load("wayfolk/react"), await load("wayfolk/three")];
    console.log(Object.keys(all).every((name) => react[name] === all[name]), typeof react.NPCWalker, typeof three.Pathfinding);
  })(LOAD)`;
  for (const load of ["(name) => import(name)", "(name) => require(name)"])
    assert.equal(node(code.replace("LOAD", load)), "true function function");
});

test("it brings the studio, as the program `wayfolk`", async (context) => {
  const { url, stop } = await startServer([], join(folder, "node_modules/.bin/wayfolk"));
  context.after(stop);
  const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(url)).text());
  assert.equal((await fetch(new URL(script, url))).status, 200);
});

const ifAsked = { skip: !process.env.WAYFOLK_GIT_INSTALL && "it takes minutes; run `cargo xtask check-release`" };

test("from a git URL it builds itself, and runs", ifAsked, () => {
  const project = emptyProject();
  const url = `git+${pathToFileURL(ROOT)}#${run(ROOT, "git", "rev-parse", "HEAD")}`;
  // Optimising is most of a build's time, and no part of what is tested here.
  const quick = [
    "CARGO_PROFILE_WEB_OPT_LEVEL=0",
    "CARGO_PROFILE_WEB_LTO=off",
    "CARGO_PROFILE_WEB_CODEGEN_UNITS=16",
    "CARGO_PROFILE_DEV_OPT_LEVEL=0",
  ];
  run(project, "env", ...quick, "npm", "install", "--no-audit", url);
  assert.equal(run(project, process.execPath, "--eval", PLAY), EXPECTED);
});
