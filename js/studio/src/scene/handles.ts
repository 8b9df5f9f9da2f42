// The handles of a selected thing, and what dragging each does to its table.

import type { ScenarioEdit, Vec3 } from "wayfolk/tools/slim";
import {
  type Path,
  type Table,
  type Thing,
  listOf,
  numberOr,
  pointOf,
  pointsIn,
  tidy,
  written,
} from "../project/document.js";
import { degrees, radians } from "../project/tables.js";

export interface Handle {
  label: string;
  look: "move" | "point" | "turn" | "resize";
  at: Vec3;
  /** Whether it slides over the level, in its own horizontal plane, or straight up. */
  along: "level" | "plane" | "up";
  /** Their paths start at the table. */
  edits(to: Vec3): ScenarioEdit[];
}

/** A long stroke has too many points to drag one by one. */
const MOST_POINTS = 24;
const LEAST_SIZE = 0.001;

export const pointLabel = (path: Path): string =>
  path
    .filter((step) => step !== "order" && step !== "blackboard")
    .map((step) => (typeof step === "number" ? step + 1 : step.replace("_", " ")))
    .join(" ")
    .replace(/^./, (letter) => letter.toUpperCase());

/** `height` is a body's, by which handles stand off. */
export function handlesOf({ list }: Thing, table: Table, height: number): Handle[] {
  const points = pointsIn(table);
  // An agent is moved by its start alone. Its goals stay.
  const body = points.filter(({ path }) => (list === "agent" ? path[0] === "at" : path[0] !== "values"));
  const apart = points.filter((point) => body.length !== 1 || point !== body[0]);
  const handles = (apart.length > MOST_POINTS ? [] : apart).map(({ path, point }): Handle => ({
    label: pointLabel(path),
    look: "point",
    at: point,
    along: "level",
    edits: (to) => [{ path, value: written(to) }],
  }));
  if (body.length === 0) return handles;
  const mean = (axis: keyof Vec3): number => body.reduce((sum, { point }) => sum + point[axis], 0) / body.length;
  const middle = { x: mean("x"), y: mean("y"), z: mean("z") };
  const movedTo = (to: Vec3): ScenarioEdit[] =>
    body.map(({ path, point: { x, y, z } }) => ({
      path,
      value: written({ x: x + to.x - middle.x, y: y + to.y - middle.y, z: z + to.z - middle.z }),
    }));
  const move: Handle = {
    label: "Move",
    look: "move",
    at: middle,
    along: body.length === 1 ? "level" : "plane",
    edits: movedTo,
  };
  return [...handles, ...shapeHandles(table, pointOf(table.at) ?? body[0].point, list === "agent", height), move];
}

function shapeHandles(table: Table, at: Vec3, isAgent: boolean, bodyHeight: number): Handle[] {
  const heading = radians(numberOr(table.heading, 0));
  const [sin, cos] = [Math.sin(heading), Math.cos(heading)];
  const offset = (x: number, y: number, z: number): Vec3 => ({
    x: at.x + x * cos + z * sin,
    y: at.y + y,
    z: at.z - x * sin + z * cos,
  });
  const size = (length: number): number => Math.max(LEAST_SIZE, tidy(length));
  const [width, tall, depth] = listOf(table.size) as (number | undefined)[];
  const [round, top] = [
    isAgent ? "spread" : "radius",
    tall ?? (isAgent ? undefined : numberOr(table.height, undefined)),
  ];
  const handles: Handle[] = [];
  if (width !== undefined && depth !== undefined) {
    const edits = ({ x, z }: Vec3): ScenarioEdit[] => [
      { path: ["size", 0], value: size(2 * Math.abs((x - at.x) * cos - (z - at.z) * sin)) },
      { path: ["size", 2], value: size(2 * Math.abs((x - at.x) * sin + (z - at.z) * cos)) },
    ];
    handles.push({ label: "Resize", look: "resize", at: offset(width / 2, 0, depth / 2), along: "plane", edits });
  }
  if (typeof table[round] === "number") {
    const edits = ({ x, z }: Vec3): ScenarioEdit[] => [{ path: [round], value: size(Math.hypot(x - at.x, z - at.z)) }];
    handles.push({ label: "Resize", look: "resize", at: offset(table[round], 0, 0), along: "plane", edits });
  }
  if (depth !== undefined || isAgent) {
    const edits = ({ x, z }: Vec3): ScenarioEdit[] => [
      { path: ["heading"], value: Math.round(degrees(Math.atan2(x - at.x, z - at.z))) + 0 },
    ];
    handles.push({
      label: "Turn",
      look: "turn",
      at: offset(0, 0, (depth ?? 0) / 2 + bodyHeight),
      along: "plane",
      edits,
    });
  }
  if (top !== undefined) {
    const edits = ({ y }: Vec3): ScenarioEdit[] => [
      { path: tall === undefined ? ["height"] : ["size", 1], value: size(y - at.y) },
    ];
    handles.push({ label: "Raise", look: "resize", at: offset(0, top, 0), along: "up", edits });
  }
  return handles;
}
