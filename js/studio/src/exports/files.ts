// The files that the user can take away.

import { Scenario, Surface, levelToGLB, levelToOBJ, record } from "wayfolk/tools/slim";
import { zipOf } from "../project/archive.js";
import { stemOf } from "../project/files.js";
import type { Studio } from "../studio.js";

type Contents = string | Uint8Array<ArrayBuffer>;

export interface Format {
  label: string;
  suffix: string;
  about: string;
  write(studio: Studio): Contents;
}

export const FORMATS: Format[] = [
  {
    label: "Scenario",
    suffix: ".scenario.zip",
    about: "The whole project. Drop it here to open it again, or unzip it for git and for wayfolk run.",
    write: ({ project }) => zipOf(project),
  },
  {
    label: "Replay",
    suffix: ".html",
    about: "The whole run, as one page for any browser.",
    write({ project: { scenario, files }, ground, name }) {
      const run = new Scenario(scenario, files, { built: ground.built.map, lenient: true, onWarning() {} });
      const recording = record(run.world, { title: name });
      run.seek(run.ticks);
      const page = recording.toHTML();
      run.dispose();
      return page;
    },
  },
  {
    label: ".way",
    suffix: ".way",
    about: "The map for your game, as it is on the screen, ready for each agent's size.",
    write: ({ ground }) => ground.map.toBytes(),
  },
  {
    label: "JSON",
    suffix: ".nav.json",
    about: "The polygons or cells, for the small web runtime or your own tools. A surface has none.",
    write({ ground: { map } }) {
      if (map instanceof Surface) throw new Error("A surface has no JSON form. Export it as .way, OBJ or GLB.");
      return map.toJSONText();
    },
  },
  {
    label: "OBJ",
    suffix: ".nav.obj",
    about: "The walkable ground as triangles, with closed doors cut out. It cannot hold links, doors, areas or marks.",
    write: ({ ground }) => levelToOBJ(ground.queries.triangles()),
  },
  {
    label: "GLB",
    suffix: ".nav.glb",
    about: "The same, as binary glTF.",
    write: ({ ground }) => levelToGLB(ground.queries.triangles()),
  },
];

/** It gives a sentence on what the file holds, and what it lacks. */
export function exportAs(format: Format, studio: Studio): string {
  const [name, { unapplied, fault, baker }] = [stemOf(studio.name) + format.suffix, studio];
  download(name, format.write(studio));
  const lacks = unapplied.length > 0 ? ` It lacks what is not yet applied: ${unapplied.join(", ")}.` : "";
  const isBehind = format.label !== "Scenario" && (fault !== null || baker.job !== null);
  return `Downloaded ${name}.${lacks}${isBehind ? " It has the map that is on the screen, which is behind the project's files." : ""}`;
}

export function download(name: string, contents: Contents): void {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
