// The library's drawing of obstacles, doors, areas, links and marks, as the renderer takes it.

import { channels, unpack } from "./recording.js";

/** @typedef {import("./recording.js").Vector} Position */
/** @typedef {import("./recording.js").Overlay} Overlay */
/** @typedef {{ shape: import("./shapes.js").Shape, paint: number[] }} Painted */

/** @type {(a: Position, b: Position, share: number) => Position} */
const plus = (a, b, share) => [a[0] + b[0] * share, a[1] + b[1] * share, a[2] + b[2] * share];

/**
 * WebGL's lines are one pixel wide, so a line is drawn as the four sides of a square bar.
 * @param {Position} from
 * @param {Position} to
 * @param {number} radius
 */
function bar(from, to, radius) {
  const [x, y, z] = plus(to, from, -1);
  const [yaw, pitch] = [Math.atan2(x, z), Math.atan2(y, Math.hypot(x, z))];
  /** @type {Position} */
  const side = [Math.cos(yaw), 0, -Math.sin(yaw)];
  /** @type {Position} */
  const up = [-Math.sin(yaw) * Math.sin(pitch), Math.cos(pitch), -Math.cos(yaw) * Math.sin(pitch)];
  /** @type {(end: Position) => Position[]} */
  const ring = (end) => [plus(end, up, radius), plus(end, side, radius), plus(end, up, -radius), plus(end, side, -radius)];
  const [foot, top] = [ring(from), ring(to)];
  return [1, 2, 3, 0].flatMap((next, here) => [foot[here], top[here], top[next], foot[here], top[next], foot[next]]);
}

/**
 * One shape for each colour, since a map may have thousands of links.
 * @param {Overlay[]} entries
 * @param {(overlay: Overlay) => { coordinates: Iterable<number>, opacity: number }} cornersOf
 * @returns {Painted[]}
 */
function painted(entries, cornersOf) {
  /** @type {Map<string, { paint: number[], all: number[] }>} */
  const byPaint = new Map();
  for (const overlay of entries) {
    const { coordinates, opacity } = cornersOf(overlay);
    const pile = byPaint.get(overlay.color + opacity) ?? { paint: [...channels(overlay.color), opacity], all: [] };
    for (const coordinate of coordinates) pile.all.push(coordinate);
    byPaint.set(overlay.color + opacity, pile);
  }
  return [...byPaint.values()].map(({ paint, all }) => {
    const triangles = new Uint32Array(all.length / 3).map((_, index) => index);
    return { shape: { vertices: new Float32Array(all), triangles }, paint };
  });
}

/** What is on the navmesh at any moment. */
export class Overlays {
  /**
   * @param {Overlay[]} entries
   * @param {number} bodyHeight
   */
  constructor(entries, bodyHeight) {
    this.entries = entries;
    this.lineRadius = bodyHeight / 28;
    /** @type {{ entries: Overlay[], solids: Painted[], decals: Painted[] }} */
    this.shown = { entries: [], solids: [], decals: [] };
  }

  /**
   * The same object for as long as nothing changes.
   * @param {number} time
   */
  at(time) {
    const entries = this.entries.filter(({ from, until }) => from <= time && time < (until ?? Infinity));
    const before = this.shown.entries;
    if (entries.length !== before.length || entries.some((overlay, index) => overlay !== before[index])) {
      const faces = (/** @type {Overlay} */ { triangles, opacity }) => ({ coordinates: new Float32Array(unpack(triangles)), opacity });
      const isOpaque = (/** @type {Overlay} */ { opacity, triangles }) => opacity === 1 && triangles !== "";
      const others = entries.filter((overlay) => !isOpaque(overlay));
      const bars = painted(others, (overlay) => ({ coordinates: this.bars(overlay), opacity: 1 }));
      this.shown = { entries, solids: [...painted(entries.filter(isOpaque), faces), ...bars], decals: painted(others, faces) };
    }
    return this.shown;
  }

  /** @param {Overlay} overlay */
  *bars({ lines }) {
    const ends = new Float32Array(unpack(lines));
    /** @type {(at: number) => Position} */
    const end = (at) => [ends[at], ends[at + 1] + this.lineRadius, ends[at + 2]];
    for (let at = 0; at < ends.length; at += 6) yield* bar(end(at), end(at + 3), this.lineRadius).flat();
  }
}
