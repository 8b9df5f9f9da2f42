// One moment of the recording as a picture: characters, trails and cones in the level, with labels and lines of sight
// on top.

import { Camera } from "./camera.js";
import { Overlays } from "./overlays.js";
import { Poses, Voyage, channels, entryAt, entrySince, fanAt, noteAt, unpackMesh } from "./recording.js";
import { Renderer } from "./renderer.js";

/** With more characters than this, only the chosen one has a name and a trail. */
const MAX_LABELS = 24;
const LABEL_WIDTH = 220;
const TRAIL_DOTS = 22;
const TRAIL_DOT_SECONDS = 0.18;
/** On a large level characters are drawn larger than life, to be at least this high. */
const MIN_PIXELS = 12;
const CLICK_PIXELS = 20;

/** @typedef {{ time: number, chosen: number | null, isFollowed: boolean, cut: number, showNavmesh: boolean, showCones: boolean }} Moment */

/**
 * The vertices that the camera takes in: the level's, or on open ground, the tracks.
 * @param {import("./recording.js").Recording} recording
 * @param {Poses} poses
 */
function framedBy({ levels }, { tracks }) {
  const { vertices } = unpackMesh(levels[0].mesh);
  if (vertices.length > 0) return vertices;
  return Float32Array.from([-1, 0, -1, 1, 2, 1, ...tracks.flatMap((track) => [...track.filter((_, at) => at % 4 < 3)])]);
}

export class Viewport {
  /**
   * @param {import("./recording.js").Recording} recording
   * @param {HTMLCanvasElement} scene
   * @param {HTMLCanvasElement} labels
   */
  constructor(recording, scene, labels) {
    const [gl, context] = [scene.getContext("webgl2"), labels.getContext("2d")];
    if (!gl || !context) throw new Error("this browser has no WebGL 2");
    this.poses = new Poses(recording);
    const vertices = framedBy(recording, this.poses);
    const heights = vertices.filter((_, index) => index % 3 === 1);
    this.bottom = heights.reduce((a, b) => Math.min(a, b));
    this.top = heights.reduce((a, b) => Math.max(a, b));
    this.actors = recording.actors;
    this.cones = recording.cones;
    this.voyages = recording.platforms.map((platform) => new Voyage(platform));
    this.isSurface = recording.actors.some(({ stances }) => stances !== null);
    this.camera = new Camera(vertices, 0.42, 0.66);
    if (this.isSurface) this.camera.minPitch = -Math.PI / 2;
    const bodyHeight = recording.actors[0]?.height ?? 1;
    this.levels = recording.levels;
    this.navmeshes = recording.navmeshes;
    this.overlays = new Overlays(recording.overlays, bodyHeight);
    this.renderer = new Renderer(gl, vertices, bodyHeight, this.isSurface);
    this.scene = scene;
    this.context = context;
  }

  /** @param {Moment} moment `cut` runs from 0 at the level's foot to 1 at its top. */
  show({ time, chosen, isFollowed, cut, showNavmesh, showCones }) {
    const { clientWidth: width, clientHeight: height } = this.scene;
    for (const canvas of [this.scene, this.context.canvas]) {
      const size = [width, height].map((length) => Math.round(length * devicePixelRatio));
      if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    }
    const everyone = [...this.actors.keys()].filter((index) => this.poses.isPresent(index, time));
    const isChosenThere = chosen !== null && everyone.includes(chosen);
    if (isChosenThere && isFollowed) this.camera.center = this.poses.at(chosen, time).position;
    const watchers = this.cones.filter(({ actor }) => showCones && this.poses.isPresent(actor, time));
    const labelled = everyone.filter((index) => everyone.length <= MAX_LABELS || index === chosen);
    const overlays = this.overlays.at(time);
    this.renderer.set({ level: entryAt(this.levels, time), navmesh: entryAt(this.navmeshes, time).mesh, overlays });
    this.renderer.draw(this.camera, {
      pawns: everyone.flatMap((index) => (this.actors[index].flies ? [] : this.pawn(index, time))),
      birds: everyone.flatMap((index) => (this.actors[index].flies ? this.pawn(index, time) : [])),
      platforms: this.voyages.map((voyage) => ({ shape: voyage.shape, instance: voyage.at(time) })),
      footprints: labelled.flatMap((index) => this.trail(index, time)),
      cones: watchers.map((watcher) => this.cone(watcher, time, watchers.length)),
      cut: cut < 1 ? this.bottom + (this.top - this.bottom) * cut : Infinity,
      showNavmesh,
    });
    this.context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.context.clearRect(0, 0, width, height);
    const named = overlays.entries.filter(({ name }) => name !== null);
    if (named.length <= MAX_LABELS) for (const overlay of named) this.drawCaption(overlay);
    if (isChosenThere) this.drawRoute(chosen, time);
    for (const index of labelled) this.drawSight(index, time);
    /** @type {DOMRect[]} */
    const taken = [];
    const chosenFirst = labelled.toSorted((a, b) => Number(b === chosen) - Number(a === chosen));
    for (const index of chosenFirst) this.drawName(index, time, taken, index === chosen);
  }

  /**
   * The character that is nearest to a pixel, if any is near.
   * @param {number} x
   * @param {number} y
   * @param {number} time
   */
  actorAt(x, y, time) {
    let [nearest, least] = [/** @type {number | null} */ (null), CLICK_PIXELS];
    for (const index of [...this.actors.keys()].filter((index) => this.poses.isPresent(index, time))) {
      const [ownX, ownY] = this.pixel(index, time, 0.5);
      if (Math.hypot(ownX - x, ownY - y) < least) [nearest, least] = [index, Math.hypot(ownX - x, ownY - y)];
    }
    return nearest;
  }

  /**
   * It shows through walls, with a ring at the goal.
   * @param {number} index
   * @param {number} time
   */
  drawRoute(index, time) {
    const [{ context }, actor] = [this, this.actors[index]];
    const project = (/** @type {import("./recording.js").Vector} */ point) => this.camera.project(point, this.scene.clientWidth, this.scene.clientHeight);
    const { goal } = noteAt(actor, time);
    context.beginPath();
    context.moveTo(...this.pixel(index, time, 0));
    for (const corner of entrySince(actor.routes, time)?.points ?? []) context.lineTo(...project(corner));
    if (goal) {
      const [x, y] = project(goal);
      context.moveTo(x + 9, y);
      context.ellipse(x, y, 9, 6, 0, 0, 2 * Math.PI);
    }
    context.setLineDash([]);
    context.lineJoin = "round";
    for (const [color, width] of /** @type {const} */ ([["#fff", 4.5], [actor.color, 2.5]])) {
      [context.strokeStyle, context.lineWidth] = [color, width];
      context.stroke();
    }
  }

  /**
   * The radius and height at which a character is drawn.
   * @param {number} index
   */
  size(index) {
    const { radius, height } = this.actors[index];
    const pixels = height * this.camera.scale(this.scene.clientWidth, this.scene.clientHeight);
    return [Math.max(radius, height / 8), height].map((length) => length * Math.max(1, MIN_PIXELS / pixels));
  }

  /**
   * @param {number} index
   * @param {number} time
   */
  pawn(index, time) {
    const { position, up, ahead } = this.poses.at(index, time);
    return [...position, ...up, ...ahead, ...this.size(index), ...channels(this.actors[index].color), 1];
  }

  /**
   * @param {number} index
   * @param {number} time
   */
  trail(index, time) {
    const [radius, height] = this.size(index);
    const color = channels(this.actors[index].color);
    const newest = Math.floor(time / TRAIL_DOT_SECONDS);
    return Array.from({ length: Math.min(TRAIL_DOTS, newest) }, (_, age) => {
      const { position, up, ahead } = this.poses.at(index, (newest - age) * TRAIL_DOT_SECONDS);
      return [...position, ...up, ...ahead, radius * 0.33, height * 0.1, ...color, 1 - age / TRAIL_DOTS];
    }).flat();
  }

  /**
   * A cone is stronger while its owner sees its target, and fainter among many, which overlap.
   * @param {import("./recording.js").PackedCones} watcher
   * @param {number} time
   * @param {number} count
   */
  cone(watcher, time, count) {
    const actor = this.actors[watcher.actor];
    const opacity = (noteAt(actor, time).sees === null ? 0.3 : 0.55) * Math.max(0.25, Math.min(1, 2 / count));
    return { shape: fanAt(watcher, this.poses, time), paint: [...channels(actor.color), opacity] };
  }

  /**
   * The pixel at a share of a character's height.
   * @param {number} index
   * @param {number} time
   * @param {number} share
   */
  pixel(index, time, share) {
    const { position, up } = this.poses.at(index, time);
    const [x, y, z] = position.map((part, axis) => part + (up[axis] / Math.hypot(...up)) * this.size(index)[1] * share);
    return this.camera.project([x, y, z], this.scene.clientWidth, this.scene.clientHeight);
  }

  /** @param {import("./recording.js").Overlay} overlay */
  drawCaption(overlay) {
    const { context } = this;
    const text = `${overlay.name}${overlay.kind.endsWith("_door") ? ` · ${overlay.kind.split("_")[0]}` : ""}`;
    const [x, y] = this.camera.project(overlay.anchor, this.scene.clientWidth, this.scene.clientHeight);
    context.font = "italic 11px system-ui, sans-serif";
    const left = x - Math.min(context.measureText(text).width, LABEL_WIDTH) / 2;
    context.setLineDash([]);
    context.lineWidth = 3;
    context.lineJoin = "round";
    context.strokeStyle = "#171c26";
    context.strokeText(text, left, y - 10, LABEL_WIDTH);
    context.fillStyle = "#fff";
    context.fillText(text, left, y - 10, LABEL_WIDTH);
  }

  /**
   * @param {number} index
   * @param {number} time
   */
  drawSight(index, time) {
    const { sees } = noteAt(this.actors[index], time);
    if (sees === null || !this.poses.isPresent(sees, time)) return;
    const { context } = this;
    context.beginPath();
    context.moveTo(...this.pixel(index, time, 0.85));
    context.lineTo(...this.pixel(sees, time, 0.6));
    context.setLineDash([6, 4]);
    context.lineWidth = 2;
    context.strokeStyle = this.actors[index].color;
    context.stroke();
  }

  /**
   * @param {number} index
   * @param {number} time
   * @param {DOMRect[]} taken The names drawn so far, which this one goes above.
   * @param {boolean} isChosen
   */
  drawName(index, time, taken, isChosen) {
    const { context } = this;
    const actor = this.actors[index];
    const { sees, doing, branch, stuck } = noteAt(actor, time);
    const text = `${actor.name}${sees === null ? "" : " !"} · ${stuck ? "stuck" : (branch ?? doing.split(/ [$\d"]/)[0])}`;
    // On a wall or a ceiling the head is not the highest point.
    const [head, feet] = [1, 0].map((share) => this.pixel(index, time, share));
    const radiusPixels = this.size(index)[0] * this.camera.scale(this.scene.clientWidth, this.scene.clientHeight);
    const [x, y] = [head[0], this.isSurface ? Math.min(head[1] - radiusPixels / 2, feet[1] - radiusPixels) : head[1]];
    context.font = "600 11px system-ui, sans-serif";
    const width = Math.min(context.measureText(text).width, LABEL_WIDTH) + 12;
    const box = new DOMRect(x - width / 2, y - 23, width, 17);
    /** @param {DOMRect} other */
    const overlaps = (other) => box.left < other.right && other.left < box.right && Math.abs(box.y - other.y) < 18;
    while (taken.some(overlaps)) box.y -= 3;
    taken.push(box);
    context.beginPath();
    context.roundRect(box.x, box.y, box.width, box.height, 8);
    context.fillStyle = actor.color;
    context.fill();
    context.setLineDash([]);
    [context.strokeStyle, context.lineWidth] = ["#fff", 2];
    if (isChosen) context.stroke();
    const [red, green, blue] = channels(actor.color);
    context.fillStyle = red * 0.3 + green * 0.6 + blue * 0.1 > 0.6 ? "#171c26" : "#fff";
    context.fillText(text, box.x + 6, box.y + 12.5, LABEL_WIDTH);
  }
}
