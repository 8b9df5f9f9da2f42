// Makes `js/dist/studio` and the program that serves it, from the built package: node js/tools/build-studio.js DEMO_FOLDER

import { chmodSync } from "node:fs";
import { join, resolve } from "node:path";
import { argv } from "node:process";
import { buildSync } from "esbuild";
import { build } from "vite";

const [root, dist] = ["studio", "dist"].map((folder) => join(import.meta.dirname, "..", folder));

await build({
  root,
  base: "./",
  configFile: false,
  logLevel: "warn",
  resolve: { alias: { demo: resolve(argv[2]) } },
  worker: { format: "es" },
  build: {
    outDir: join(dist, "studio"),
    emptyOutDir: true,
    chunkSizeWarningLimit: 2000,
    license: { fileName: "licences.md" },
  },
});

const outfile = join(dist, "bin.js");
buildSync({
  entryPoints: [join(root, "server/main.ts")],
  outfile,
  bundle: true,
  platform: "node",
  format: "esm",
  external: ["wayfolk", "wayfolk/tools"],
});
chmodSync(outfile, 0o755);
