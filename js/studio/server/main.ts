#!/usr/bin/env node
// `npx wayfolk studio`.

import { cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { parseArgs } from "node:util";
import { Folder } from "./folder.js";
import { serve } from "./serve.js";

/** A browser keeps work by port, so it is the same each time. */
const USUAL_PORT = 5799;
const SITE = join(import.meta.dirname, "studio");
const USAGE = `Usage: wayfolk studio [FOLDER | FILE] [--port PORT]
       wayfolk studio --site FOLDER

Serves the studio on localhost. It opens the scenario in FOLDER, or begins one there, and saves to it.
FILE is a scenario; or a level, a navmesh, a tile map or a .way file, whose project the browser keeps.

  --port PORT    The default is ${USUAL_PORT}; 0 takes any that is free
  --site FOLDER  Writes the studio into a new folder, as a static site, and does not serve it`;

function stop(status: 1 | 2, message: string): never {
  console.error(`error: ${message}${status === 2 ? `\n\n${USAGE}` : ""}`);
  process.exit(status);
}

function readArguments() {
  try {
    return parseArgs({
      allowPositionals: true,
      options: { port: { type: "string" }, site: { type: "string" }, help: { type: "boolean", short: "h" } },
    });
  } catch (error) {
    stop(2, (error as Error).message.split(". ")[0]);
  }
}

async function main(): Promise<void> {
  const { values, positionals } = readArguments();
  const [[command, file, ...more], { port = String(USUAL_PORT), site, help }] = [positionals, values];
  if (help) return console.log(USAGE);
  if (command !== "studio")
    stop(2, "the npm package has one command, `studio`; the others belong to the native program, wayfolk-cli");
  if (more.length > 0 || (file !== undefined && site !== undefined)) stop(2, "give one FOLDER or FILE, or --site");
  if (!/^\d+$/.test(port) || Number(port) > 65535) stop(2, "--port takes a number from 0 to 65535");
  if (file !== undefined && !existsSync(file)) stop(1, `${file}: there is no such file or folder`);
  if (site === undefined) {
    console.log(
      `The studio is at http://localhost:${await serve(SITE, file === undefined ? undefined : Folder.of(file), Number(port))}/`,
    );
    return console.error("Press Ctrl+C to stop.");
  }
  if (existsSync(site) && readdirSync(site).length > 0) stop(1, `${site}: the folder is not empty`);
  cpSync(SITE, site, { recursive: true });
  console.log(`Wrote the studio to ${site}`);
}

main().catch((error: NodeJS.ErrnoException & { port?: number }) =>
  stop(
    1,
    error.code === "EADDRINUSE"
      ? `port ${error.port} is in use, perhaps by another studio; choose one with --port`
      : error.message,
  ),
);
