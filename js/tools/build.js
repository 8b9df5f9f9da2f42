// Makes `js/dist` from the TypeScript and the WebAssembly: node js/tools/build.js MODULES_FOLDER

import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { argv, execPath } from "node:process";
import { build, transformSync } from "esbuild";
import { pack } from "./pack.js";

const js = join(import.meta.dirname, "..");
const dist = join(js, "dist");
const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
const FORMATS = /** @type {const} */ (["esm", "cjs"]);

/**
 * A class whose constructor is stripped as internal would seem to have one that takes nothing.
 * @param {string} folder
 */
function closeConstructors(folder) {
  for (const source of readdirSync(join(js, "src"), { recursive: true, encoding: "utf8" })) {
    if (!/(?<!\.d)\.ts$/.test(source)) continue;
    const classes = readFileSync(join(js, "src", source), "utf8").split(/^export class /m);
    const file = join(folder, source.replace(/ts$/, "d.ts"));
    for (const text of classes.slice(1).filter((text) => /@internal \*\/\s+constructor/.test(text))) {
      const heading = new RegExp(`^export declare class ${/^\w+/.exec(text)}\\b.*\\{$`, "m");
      writeFileSync(file, readFileSync(file, "utf8").replace(heading, "$&\n    private constructor();"));
    }
  }
}

/**
 * Writes a module of `generated/` that the TypeScript only declares.
 * @param {string} name
 * @param {string} code
 */
function writeGenerated(name, code) {
  writeFileSync(join(dist, "esm/generated", name), code);
  writeFileSync(join(dist, "cjs/generated", name), transformSync(code, { format: "cjs" }).code);
}

const UNPACK = 'import { unpack } from "../wasm/unpack.js";';

/**
 * The source of a function that gives a module's bytes.
 * @param {string} name
 */
const packed = (name) => `() => unpack(${pack(readFileSync(join(argv[2], `${name}.wasm`)))})`;

/**
 * @param {string} name
 * @param {string[]} needs
 */
function partSource(name, needs) {
  const imports = needs.map((need) => `import { part as ${need} } from "./${need}-part.js";\n`);
  return `${imports.join("")}${UNPACK}
export const part = { name: "${name}", needs: [${needs}], bytes: ${packed(`part-${name}`)} };\n`;
}

/**
 * Makes one file of a compiled module and all that it imports, but for the parts.
 * @param {string} module
 * @param {{ isApart?: boolean } & import("esbuild").BuildOptions} options One that `isApart` shares nothing with other
 *   entries.
 */
async function bundled(module, { isApart, ...options }) {
  /** @param {import("esbuild").PluginBuild} bundler */
  const setup = (bundler) => {
    bundler.onResolve({ filter: /-part\.js$/ }, () => ({ path: "part", namespace: "part" }));
    bundler.onLoad({ filter: /^/, namespace: "part" }, () => ({ contents: "export const part = undefined;" }));
    if (isApart) bundler.onLoad({ filter: /home\.js$/ }, () => ({ contents: "export const home = {};" }));
  };
  const settings = { entryPoints: [join(dist, "esm", module)], plugins: [{ name: "parts", setup }], target: "es2017" };
  const { outputFiles } = await build({ ...settings, bundle: true, ...options, write: false });
  return outputFiles[0].text;
}

rmSync(dist, { recursive: true, force: true });
for (const format of FORMATS) {
  const flags = format === "cjs" ? ["--module", "commonjs"] : [];
  execFileSync(execPath, [tsc, "--project", js, "--outDir", join(dist, format), ...flags], { stdio: ["ignore", 2, 2] });
  closeConstructors(join(dist, format));
  // Bundlers read the nearest package.json.
  const manifest = { type: format === "cjs" ? "commonjs" : "module", sideEffects: false };
  writeFileSync(join(dist, format, "package.json"), JSON.stringify(manifest));
}

const parts = JSON.parse(readFileSync(join(js, "src/generated/parts.json"), "utf8"));
for (const [name, needs] of Object.entries(parts)) writeGenerated(`${name}-part.js`, partSource(name, needs));
writeGenerated("runtime-code.js", `${UNPACK}\nexport const bytes = ${packed("navmesh")};\n`);
for (const name of ["wayfolk", "behavior", "navmesh", "tools"])
  copyFileSync(join(argv[2], `${name}.wasm`), join(dist, `${name}.wasm`));

const worker = await bundled("maps/worker-main.js", { isApart: true, minify: true, globalName: "wayfolk" });
writeGenerated("worker-code.js", `export const code = ${JSON.stringify(worker)};\n`);

// Each of these is one file, which an engine with no bundler can take as it is.
const SINGLE_FILES = {
  "entries/wayfolk-slim.js": {},
  "entries/tools-slim.js": {},
  "entries/behavior-slim.js": { isApart: true },
  "entries/navmesh-slim.js": { minify: true },
  "entries/navmesh.js": { minify: true },
};
const files = Object.entries(SINGLE_FILES).flatMap(([module, options]) =>
  FORMATS.map(async (format) => {
    const platform = format === "cjs" ? "node" : "neutral";
    return [join(dist, format, module), await bundled(module, { ...options, format, platform })];
  }),
);
for (const [file, code] of await Promise.all(files)) writeFileSync(file, code);
