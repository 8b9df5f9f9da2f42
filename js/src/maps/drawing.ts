// The types of debug drawing.

import type { Vec3 } from "../points.js";
import type { QueryOptions } from "./types.js";

/** What to draw. By default all is but the airways. `radius`, `height` and `filter` say whose ground it is. */
export interface DrawOptions extends Pick<QueryOptions, "radius" | "height" | "filter"> {
  /** The walkable ground, its walls, and the edges within it. */
  ground?: boolean;
  /** Obstacles, doors, painted areas, cost layers and off-mesh links. */
  edits?: boolean;
  /** The marks of a navmesh or a surface. */
  marks?: boolean;
  /** Each agent's footprint and heading. */
  bodies?: boolean;
  /** What is left of each agent's route, and its goal. */
  routes?: boolean;
  /** What each agent sees, if it watches for anyone or its sight is limited. */
  cones?: boolean;
  /** The lanes of squads, and the slots of marks. */
  tactics?: boolean;
  /** For one agent, the candidates of its last query. They are all judged again, which takes a search for each. */
  queries?: boolean;
  /** A world's moving platforms, with their stops and their gangways. */
  platforms?: boolean;
  /** The bounds and the obstacles of a world's airspace. */
  airspace?: boolean;
  /** The graph that its flights are searched on. */
  airways?: boolean;
}

/** `forbidden` is ground that the filter or a closed door shuts off, and `area` the floor that one shape paints. */
export type PartKind =
  | "ground"
  | "forbidden"
  | "walls"
  | "edges"
  | "area"
  | "cost_layer"
  | "obstacle"
  | "open_door"
  | "closed_door"
  | "link"
  | "mark"
  | "body"
  | "route"
  | "goal"
  | "cone"
  | "lane"
  | "free_slots"
  | "held_slots"
  | "candidates"
  | "rejected"
  | "platform"
  | "stops"
  | "gangways"
  | "airspace"
  | "airways";

/** One thing in a drawing. Its lines and triangles have y up, on a 2D map too. */
export interface DrawnPart {
  /** What it shows. */
  kind: PartKind;
  /** That of its area, volume, link or mark, or the index of its agent. */
  number: number;
  /** It is empty if there is none. */
  name: string;
  /** As `0xrrggbb`. */
  color: number;
  /** That of its triangles. */
  opacity: number;
  /** Where a caption belongs. */
  anchor: Vec3;
  /** Six numbers for each. */
  lines: Float32Array<ArrayBuffer>;
  /** Nine numbers for each, counter-clockwise from above or from outside. */
  triangles: Float32Array<ArrayBuffer>;
}
