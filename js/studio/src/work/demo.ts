// The keep of the command line's demo, with a smaller cast.

import scenario from "demo/demo.toml?raw";
import guard from "demo/guard.mdsl?raw";
import keep from "demo/keep.obj?raw";
import thief from "demo/thief.mdsl?raw";
import { parse } from "smol-toml";
import type { Vec3 } from "wayfolk/slim";
import { type Group, type Source, type Work, emptyWork, newGroup } from "./work.js";

export const DEMO: Source = {
  name: "demo-keep.obj",
  bytes: new TextEncoder().encode(keep),
  companions: new Map(),
  kind: "level",
};

/** By the name of an object of its level. */
export const DEMO_COLORS = new Map(Object.entries(parse(scenario).colors as Record<string, string>));

const at = (x: number, y: number, z: number): Vec3 => ({ x, y, z });

function guardOn(id: number, name: string, beat: Vec3[]): Group {
  const senses = { sightRange: 6, fieldOfView: 110, targets: [3] };
  return { ...newGroup(id, name, [beat[0]]), ...senses, tree: "guard", blackboard: { post: beat[0], beat } };
}

export function demoWork(): Work {
  const hideout = at(-11, 0, 15.5);
  const loot = { gold: at(13.7, 3.6, -12.4), hideout, has_gold: false };
  return {
    ...emptyWork(DEMO),
    edits: [
      { type: "door", shape: { base: at(-10, 0, 7.7), size: [0.3, 1.9, 2.2] } },
      { type: "link", link: { kind: "drop", from: at(10.3, 3.6, -5.6), to: at(10.3, 0, -2.8) } },
    ],
    groups: [
      guardOn(1, "gate guard", [at(-2.5, 0, -2), at(-3, 0, 6), at(7, 0, 7.5), at(13, 0, 6.5), at(5.5, 0, -3)]),
      guardOn(2, "bridge guard", [at(-10, 3.6, -8), at(-15, 3.6, -11.5), at(-15, 3.6, -4), at(10, 3.6, -7.5)]),
      { ...newGroup(3, "thief", [hideout]), sightRange: 3, targets: [1, 2], tree: "thief", blackboard: loot },
      { ...newGroup(4, "servants", [at(2, 0, -3), at(0, 0, -4.5)]), speed: 1 },
    ],
    cues: [{ tick: 0, group: 4, order: { type: "wander", point: at(2, 0, 0), radius: 8 } }],
    trees: [
      { name: "guard", text: guard },
      { name: "thief", text: thief },
    ],
  };
}
