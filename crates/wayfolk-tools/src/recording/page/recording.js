// The recorded run, as `recording/mod.rs` writes it, and what it says at any moment.
// In a list of things with a `time`, each holds until the next.

/** @typedef {[number, number, number]} Vector */
/** @typedef {{ vertices: string, triangles: string }} PackedMesh Base64 of 32-bit floats and indices. */
/**
 * @typedef {object} Note
 * @property {number} time
 * @property {string} doing Its running leaves, or else its order.
 * @property {string | null} branch The innermost named one that is running.
 * @property {string} why
 * @property {boolean} stuck
 * @property {Vector | null} goal
 * @property {number | null} sees An actor.
 */
/**
 * @typedef {object} TreeState
 * @property {number} time
 * @property {number | null} tree
 * @property {string} statuses A letter for each node: `r`unning, `s`ucceeded, `f`ailed, or `.` for ready.
 * @property {Record<number, string>} reasons Of failed nodes.
 */
/**
 * @typedef {object} Actor
 * @property {string} name
 * @property {string} color
 * @property {number} radius
 * @property {number} height
 * @property {boolean} flies Its position is then its centre.
 * @property {number} firstFrame
 * @property {number | null} until When it was despawned.
 * @property {string} poses For each of its frames: x, y, z and heading.
 * @property {string | null} stances On a surface, for each of its frames: its normal and its direction, in 127ths.
 * @property {Note[]} notes
 * @property {{ time: number, points: Vector[] }[]} routes
 * @property {TreeState[]} states
 * @property {{ time: number, text: string, isTransition: boolean }[]} entries
 */
/**
 * @typedef {object} PackedCones
 * @property {number} actor
 * @property {number} step The length of one unit of a corner.
 * @property {{ time: number, corners: string }[]} cones Base64 of 16-bit pairs of x and z, from the actor's position.
 */
/**
 * @typedef {object} PackedLevel
 * @property {number} time
 * @property {PackedMesh} mesh
 * @property {{ triangles: number, color: string }[]} paints Runs of its triangles.
 */
/**
 * @typedef {object} Overlay A part of the library's drawing, for as long as it stays as it is.
 * @property {number} from
 * @property {number | null} until
 * @property {string} kind
 * @property {string | null} name
 * @property {string} color
 * @property {number} opacity
 * @property {Vector} anchor
 * @property {string} lines Base64 of 32-bit floats, six for each.
 * @property {string} triangles Likewise, nine for each.
 */
/**
 * @typedef {object} PackedPlatform
 * @property {string} color
 * @property {string} triangles Base64 of 32-bit floats, nine for each, in its own frame.
 * @property {number[]} times
 * @property {string} poses For each of those: its position, its y axis and its z axis.
 * @property {number | null} until When it was removed.
 */
/** @typedef {{ parent: number | null, label: string, hooks: string[], branch: string | null }} TreeNode */
/**
 * @typedef {object} Recording
 * @property {number} version
 * @property {string} title
 * @property {number} seconds
 * @property {number[]} times Of the frames.
 * @property {Actor[]} actors
 * @property {TreeNode[][]} trees
 * @property {{ time: number, name: string }[]} phases
 * @property {PackedCones[]} cones
 * @property {PackedLevel[]} levels
 * @property {{ time: number, mesh: PackedMesh }[]} navmeshes
 * @property {Overlay[]} overlays
 * @property {PackedPlatform[]} platforms
 */

export const VERSION = 1;
const LEANING_SECONDS = 0.15;

/** @param {string} base64 */
export function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes.buffer;
}

/**
 * @param {PackedMesh} mesh
 * @returns {import("./shapes.js").Shape}
 */
export function unpackMesh({ vertices, triangles }) {
  return { vertices: new Float32Array(unpack(vertices)), triangles: new Uint32Array(unpack(triangles)) };
}

/**
 * @param {string} color As `#rrggbb`.
 * @returns {Vector}
 */
export function channels(color) {
  const value = parseInt(color.slice(1), 16);
  return [(value >> 16) / 255, ((value >> 8) & 255) / 255, (value & 255) / 255];
}

/**
 * The index of the last of some times that is not after `time`, or else 0.
 * @param {number} count
 * @param {(index: number) => number} timeOf
 * @param {number} time
 */
function indexAt(count, timeOf, time) {
  let [low, high] = [0, count];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (timeOf(middle) <= time) low = middle;
    else high = middle;
  }
  return low;
}

/**
 * The entry that holds at a time, or else the first.
 * @template {{ time: number }} T
 * @param {T[]} entries
 * @param {number} time
 */
export function entryAt(entries, time) {
  return entries[indexAt(entries.length, (index) => entries[index].time, time)];
}

/**
 * The same, or nothing before the first.
 * @template {{ time: number }} T
 * @param {T[]} entries
 * @param {number} time
 */
export function entrySince(entries, time) {
  return entries.length > 0 && entries[0].time <= time ? entryAt(entries, time) : undefined;
}

/** @type {Note} A long recording drops its oldest notes. */
const NO_NOTE = { time: 0, doing: "", branch: null, why: "", stuck: false, goal: null, sees: null };

/**
 * @param {Actor} actor
 * @param {number} time
 */
export function noteAt({ notes }, time) {
  return entrySince(notes, time) ?? NO_NOTE;
}

/** Where a platform is, between its poses too. */
export class Voyage {
  /** @param {PackedPlatform} platform */
  constructor({ color, triangles, times, poses, until }) {
    const vertices = new Float32Array(unpack(triangles));
    this.shape = { vertices, triangles: new Uint32Array(vertices.length / 3).map((_, index) => index) };
    this.paint = [...channels(color), 1];
    this.times = times;
    this.poses = new Float32Array(unpack(poses));
    this.until = until ?? Infinity;
  }

  /**
   * As the renderer's instance. It is empty while the platform is not there.
   * @param {number} time
   */
  at(time) {
    const { times, poses } = this;
    if (time < times[0] || time >= this.until) return [];
    const frame = indexAt(times.length, (index) => times[index], time);
    const next = Math.min(frame + 1, times.length - 1);
    const share = times[next] > times[frame] ? (time - times[frame]) / (times[next] - times[frame]) : 0;
    const pose = poses.subarray(9 * frame, 9 * frame + 9).map((part, at) => part + (poses[9 * next + at] - part) * share);
    return [...pose, 1, 1, ...this.paint];
  }
}

/** Where everyone is, between frames too. */
export class Poses {
  /** @param {Recording} recording */
  constructor({ actors, times }) {
    this.times = times;
    this.actors = actors;
    this.tracks = actors.map(({ poses }) => new Float32Array(unpack(poses)));
    this.stances = actors.map(({ stances }) => (stances === null ? null : new Int8Array(unpack(stances))));
  }

  /**
   * @param {number} actor
   * @param {number} time
   */
  isPresent(actor, time) {
    const { firstFrame, until } = this.actors[actor];
    return this.tracks[actor].length > 0 && this.times[firstFrame] <= time && time < (until ?? Infinity);
  }

  /**
   * @param {number} actor
   * @param {number} time
   * @returns {{ position: Vector, up: number[], ahead: number[] }} The two directions are not of unit length.
   */
  at(actor, time) {
    const [track, { firstFrame }, stances] = [this.tracks[actor], this.actors[actor], this.stances[actor]];
    const timeOf = (/** @type {number} */ frame) => this.times[firstFrame + frame];
    const frame = indexAt(track.length / 4, timeOf, time);
    const next = Math.min(frame + 1, track.length / 4 - 1);
    const span = timeOf(next) - timeOf(frame);
    const share = span > 0 ? Math.max(0, Math.min((time - timeOf(frame)) / span, 1)) : 0;
    /** @param {number} part */
    const change = (part) => track[4 * next + part] - track[4 * frame + part];
    /** @param {number} part */
    const blend = (part) => track[4 * frame + part] + change(part) * share;
    /** @type {Vector} */
    const position = [blend(0), blend(1), blend(2)];
    const heading = track[4 * frame + 3] + Math.atan2(Math.sin(change(3)), Math.cos(change(3))) * share;
    if (!stances) return { position, up: [0, 1, 0], ahead: [Math.sin(heading), 0, Math.cos(heading)] };
    const stance = meanStance(stances, frame + share, span > 0 ? Math.max(1, LEANING_SECONDS / span) : 1);
    return { position, up: stance.slice(0, 3), ahead: stance.slice(3) };
  }
}

/**
 * The mean over the nearest frames, so that a character leans into a fold and does not snap round it.
 * @param {Int8Array} stances
 * @param {number} moment In frames.
 * @param {number} reach Likewise.
 */
function meanStance(stances, moment, reach) {
  const sums = [0, 0, 0, 0, 0, 0];
  const last = Math.min(moment + reach, stances.length / 6 - 1);
  for (let frame = Math.max(Math.ceil(moment - reach), 0); frame <= last; frame++) {
    const weight = reach - Math.abs(frame - moment);
    sums.forEach((sum, part) => (sums[part] = sum + weight * stances[6 * frame + part]));
  }
  return sums;
}

/**
 * A cone of sight, as a fan of triangles round its owner's feet.
 * @param {PackedCones} watcher
 * @param {Poses} poses
 * @param {number} time
 * @returns {import("./shapes.js").Shape}
 */
export function fanAt({ actor, step, cones }, poses, time) {
  const corners = new Int16Array(unpack(entryAt(cones, time).corners));
  const [x, y, z] = poses.at(actor, time).position;
  const count = corners.length / 2;
  const vertices = [x, y, z];
  const triangles = [];
  for (let corner = 0; corner < count; corner++) {
    vertices.push(x + corners[2 * corner] * step, y, z + corners[2 * corner + 1] * step);
    triangles.push(0, 1 + ((corner + 1) % count), 1 + corner);
  }
  return { vertices: new Float32Array(vertices), triangles: new Uint32Array(triangles) };
}
