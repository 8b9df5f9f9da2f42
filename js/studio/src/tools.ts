// What a click on the map does with each tool.

import type { Actor, Vec3 } from "wayfolk/tools/slim";
import { add, giveOrder } from "./actions.js";
import { type Tool, desk, select, setDesk } from "./desk.js";
import { distance } from "./maps/queries.js";
import { showWhy } from "./maps/why.js";
import { type ListName, PROPS, type Table, type Thing, adding, freshName, tidy, written } from "./project/document.js";
import { degrees, markTable } from "./project/tables.js";
import type { Studio } from "./studio.js";

export interface Click {
  point: Vec3;
  /** The agent under it, and whatever else has been placed there. */
  actor: Actor | null;
  thing: Thing | null;
}

interface ToolUse {
  /** One for each click that it takes. The last stands for any more. */
  hints: string[];
  use(studio: Studio, click: Click): void;
}

export const TOOLS: Record<Tool, ToolUse> = {
  select: {
    hints: ["Click an agent to look into its mind, or anything else to change it"],
    use({ run }, { actor, thing }) {
      if (!actor) return select(thing);
      select(
        { list: "agent", index: actor.group },
        run.actors.filter(({ group }) => group === actor.group).indexOf(actor),
      );
    },
  },
  path: {
    hints: ["Click where the path starts", "Click where it ends"],
    use: withTwoClicks((_, ends) => setDesk({ ends })),
  },
  why: {
    hints: ["Click any spot to ask why it is not walkable"],
    use({ ground }, { point }) {
      const { whyAt } = ground.queriesFor(desk.radius);
      if (whyAt) showWhy(ground, [point], whyAt(point, desk.radius));
    },
  },
  cylinder: {
    hints: ["Click to stand a cylinder there"],
    use: (studio, { point }) =>
      place(studio, "obstacle", { at: written(point), radius: desk.obstacleRadius, height: desk.propHeight }),
  },
  box: {
    hints: ["Click to stand a box there"],
    use: (studio, { point }) =>
      place(studio, "obstacle", {
        at: written(point),
        size: [desk.boxWidth, desk.propHeight, desk.boxDepth],
        heading: desk.boxHeading || undefined,
      }),
  },
  door: {
    hints: ["Click the floor at one side of the doorway", "Click the other side"],
    use: withTwoClicks((studio, [a, b]) => {
      const at = written({ x: (a.x + b.x) / 2, y: Math.min(a.y, b.y), z: (a.z + b.z) / 2 });
      const size = [studio.ground.queries.body.height / 8, desk.propHeight, Math.hypot(b.x - a.x, b.z - a.z)].map(tidy);
      place(studio, "door", { at, size, heading: tidy(degrees(Math.atan2(b.x - a.x, b.z - a.z))) || undefined });
    }),
  },
  link: {
    hints: ["Click where the link starts", "Click where it leads"],
    use: withTwoClicks((studio, ends) => {
      const [from, to] = ends.map((end) => standing(studio, end));
      place(studio, "link", { kind: desk.linkKind, from, to, both_ways: desk.isLinkTwoWay || undefined });
    }),
  },
  block: {
    hints: ["Click to make walls of the cells there"],
    use: (studio, { point }) => add(studio, "cells", { at: written(point), radius: desk.obstacleRadius }),
  },
  unblock: {
    hints: ["Click to open the cells there"],
    use: (studio, { point }) =>
      add(studio, "cells", { at: written(point), radius: desk.obstacleRadius, blocked: false }),
  },
  paint: {
    hints: ["Click or drag to paint"],
    use: (studio, { point }) => stroke(studio, [point]),
  },
  erase: {
    hints: ["Click or drag to erase this brush's marks"],
    use: (studio, { point }) => stroke(studio, [point]),
  },
  agent: {
    hints: ["Click to put an agent there"],
    use: (studio, { point }) => spawn(studio, "agent", { at: standing(studio, point) }),
  },
  crowd: {
    hints: ["Click to put a crowd round that spot"],
    use: (studio, { point }) =>
      spawn(studio, "crowd", { at: standing(studio, point), count: desk.crowdSize, spread: desk.crowdSpread }),
  },
  goTo: {
    hints: ["Click where to go"],
    use: (studio, { point }) => giveOrder(studio, { go_to: written(point), formation: desk.formation || undefined }),
  },
  patrol: {
    hints: ["Click the first waypoint", "Click more waypoints. The patrol follows them as you add them"],
    use(studio, { point }) {
      setDesk({ clicks: [...desk.clicks, point] });
      giveOrder(studio, { patrol: desk.clicks.map(written) });
    },
  },
  wander: {
    hints: ["Click the middle of where to wander"],
    use: (studio, { point }) => giveOrder(studio, { wander: written(point), radius: desk.wanderRadius }),
  },
  follow: { hints: ["Click the agent to follow"], use: (studio, click) => giveOrder(studio, { follow: other(click) }) },
  flee: { hints: ["Click the agent to flee from"], use: (studio, click) => giveOrder(studio, { flee: other(click) }) },
};

export const isBrush = (tool: Tool): tool is "paint" | "erase" => tool === "paint" || tool === "erase";

export function stroke(studio: Studio, points: Vec3[]): void {
  const brush = studio.doc.brush[desk.brush];
  if (!brush) throw new Error("Choose a brush first, or make a new one.");
  studio.edit(adding(studio.doc, "mark", markTable(brush, points, desk.tool === "erase")));
}

function withTwoClicks(finish: (studio: Studio, ends: [Vec3, Vec3]) => void): ToolUse["use"] {
  return (studio, { point }) => {
    const [first] = desk.clicks;
    setDesk({ clicks: first ? [] : [point] });
    if (first) finish(studio, [first, point]);
  };
}

/** The place to stand at a click, or just beside it. */
function standing({ ground: { queries } }: Studio, point: Vec3): number[] {
  const place = queries.nearest(point);
  if (place && distance(place, point) <= queries.body.radius + queries.body.height / 2) return written(place);
  throw new Error(`Nobody can stand there: ${queries.whyAt?.(point)?.message ?? "it is off the map"}`);
}

function place(studio: Studio, list: ListName, table: Table): void {
  add(studio, list, { name: freshName(list, studio.doc, PROPS), ...table });
}

function spawn(studio: Studio, stem: string, table: Table): void {
  // A group's members are numbered after it, so its own name ends in a letter.
  const taken = new Set(studio.doc.agent.map(({ name }) => name));
  const lettered = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"]
    .map((letter) => `${stem} ${letter}`)
    .find((name) => !taken.has(name));
  add(studio, "agent", { name: (table.count && lettered) ?? freshName(stem, studio.doc, ["agent"]), ...table });
}

function other({ actor }: Click): string {
  if (!actor || actor.group === desk.selected?.index) throw new Error("Click another agent.");
  return actor.name;
}
