// The page's controls: play, pause, scrub, and the list of characters. An address that ends in `#12.5` opens paused
// at that second.
//
// Names come from the user's files, so they are only ever set as text.

import { Inspector } from "./inspector.js";
import { VERSION, noteAt } from "./recording.js";
import { Viewport } from "./viewport.js";

/** The list of characters stops here. */
const MAX_LISTED = 100;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * In a large crowd, those who are ever stuck come first.
 * @param {import("./recording.js").Recording} recording
 */
function listed({ actors }) {
  const isEverStuck = actors.map(({ notes }) => Number(actors.length > MAX_LISTED && notes.some(({ stuck }) => stuck)));
  return [...actors.keys()].sort((a, b) => isEverStuck[b] - isEverStuck[a]).slice(0, MAX_LISTED);
}

/**
 * Whom a newcomer should watch: one who ends up stuck, or else the one whom the most others see.
 * @param {import("./recording.js").Recording} recording
 */
function mostTelling({ actors }) {
  const scores = actors.map(({ notes }) => (notes.at(-1)?.stuck ? actors.length : 0));
  for (const { notes } of actors) for (const seen of new Set(notes.map(({ sees }) => sees))) if (seen !== null) scores[seen]++;
  return scores.length > 0 ? scores.indexOf(scores.reduce((a, b) => Math.max(a, b))) : null;
}

class Player {
  /** @param {import("./recording.js").Recording} recording */
  constructor(recording) {
    this.recording = recording;
    this.viewport = new Viewport(recording, element("scene", HTMLCanvasElement), element("labels", HTMLCanvasElement));
    for (const id of this.viewport.isSurface ? ["navmesh", "cones"] : []) {
      element(id, HTMLInputElement).closest("label")?.style.setProperty("display", "none");
    }
    this.slider = element("time", HTMLInputElement);
    this.slider.max = String(recording.seconds);
    const opensAt = parseFloat(location.hash.slice(1));
    this.time = opensAt >= 0 ? Math.min(opensAt, recording.seconds) : 0;
    this.playing = Number.isNaN(opensAt) && !matchMedia("(prefers-reduced-motion)").matches;
    this.inspector = new Inspector(recording, element("inspector", HTMLElement));
    /** @type {number | null} */
    this.chosen = mostTelling(recording);
    this.stale = true;
    this.rows = listed(recording).map((index) => this.addRow(recording.actors[index], index));
    this.markSightings();
    this.listen();
  }

  /**
   * @param {import("./recording.js").Actor} actor
   * @param {number} index
   */
  addRow(actor, index) {
    const button = document.createElement("button");
    const doing = document.createElement("small");
    button.style.borderColor = actor.color;
    button.append(actor.name, doing);
    button.onclick = () => (this.chosen = this.chosen === index ? null : index);
    element("cast", HTMLElement).appendChild(document.createElement("li")).append(button);
    return { actor, index, button, doing };
  }

  markSightings() {
    const strip = element("sightings", HTMLCanvasElement);
    const context = strip.getContext("2d");
    if (!context) return;
    const { actors, seconds } = this.recording;
    context.scale(strip.width / seconds, 1);
    for (const { notes, color } of actors) {
      context.fillStyle = color;
      notes.forEach(({ time, sees }, index) => {
        if (sees !== null) context.fillRect(time, 0, (notes[index + 1]?.time ?? seconds) - time, 1);
      });
    }
  }

  listen() {
    const redraw = () => (this.stale = true);
    for (const type of ["input", "click", "keydown", "resize"]) addEventListener(type, redraw);
    this.viewport.camera.steerFrom(this.viewport.scene, redraw);
    let pressedAt = [0, 0];
    this.viewport.scene.addEventListener("pointerdown", ({ offsetX, offsetY }) => (pressedAt = [offsetX, offsetY]));
    this.viewport.scene.onclick = ({ offsetX, offsetY }) => {
      const isDrag = Math.hypot(offsetX - pressedAt[0], offsetY - pressedAt[1]) > 4;
      if (!isDrag) this.chosen = this.viewport.actorAt(offsetX, offsetY, this.time) ?? this.chosen;
    };
    element("play", HTMLElement).onclick = () => this.toggle();
    this.slider.oninput = () => {
      this.playing = false;
      this.time = this.slider.valueAsNumber;
    };
    addEventListener("keydown", (event) => {
      if (event.key === " " && (event.target === document.body || event.target === this.slider)) this.toggle();
    });
  }

  toggle() {
    this.playing = !this.playing;
    if (this.playing && this.time >= this.recording.seconds) this.time = 0;
  }

  /** @param {number} before When the last frame was shown, in milliseconds. */
  run(before) {
    if (this.stale) this.show();
    requestAnimationFrame((now) => {
      if (this.playing) {
        // A hidden tab gets no frames, and should not skip ahead when it is back.
        const elapsed = Math.min(Math.max(now - before, 0) / 1000, 0.5);
        const rate = Number(element("rate", HTMLSelectElement).value);
        this.time = Math.min(this.time + elapsed * rate, this.recording.seconds);
        this.playing = this.time < this.recording.seconds;
        this.stale = true;
      }
      this.run(now);
    });
  }

  show() {
    const { time, chosen, recording } = this;
    this.stale = false;
    const cut = element("cut", HTMLInputElement).valueAsNumber;
    const [showNavmesh, showCones, isFollowed] = ["navmesh", "cones", "follow"].map((id) => element(id, HTMLInputElement).checked);
    this.inspector.show(chosen, time);
    this.viewport.show({ time, chosen, isFollowed, cut, showNavmesh, showCones });
    this.slider.value = String(time);
    setText(element("play", HTMLElement), this.playing ? "Pause" : "Play");
    setText(element("clock", HTMLElement), `${time.toFixed(1)} / ${recording.seconds.toFixed(1)} s`);
    const phase = recording.phases.findLast((phase) => phase.time <= time)?.name ?? "";
    setText(element("phase", HTMLElement), phase);
    document.body.classList.toggle("night", phase.toLowerCase() === "night");
    for (const { actor, index, button, doing } of this.rows) {
      const note = noteAt(actor, time);
      const seen = note.sees === null ? null : `sees ${recording.actors[note.sees].name}`;
      const parts = this.viewport.poses.isPresent(index, time) ? [note.branch ?? note.doing, seen] : ["not there"];
      setText(doing, note.stuck ? note.why : parts.filter(Boolean).join(" · "));
      doing.classList.toggle("alert", note.sees !== null || note.stuck);
      button.ariaPressed = String(index === chosen);
    }
  }
}

/**
 * Leaves unchanged text alone: replacing it between a press and a release would lose the click.
 * @param {HTMLElement} target
 * @param {string} text
 */
function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

try {
  /** @type {import("./recording.js").Recording} */
  const recording = JSON.parse(element("recording", HTMLScriptElement).text);
  if (recording.version !== VERSION) throw new Error("it was recorded by another release");
  const count = recording.actors.length;
  const shown = count > MAX_LISTED ? `, ${MAX_LISTED} of them listed` : "";
  document.title = `${recording.title} · Wayfolk replay`;
  setText(element("title", HTMLElement), recording.title);
  setText(element("summary", HTMLElement), `Wayfolk replay of ${count} character${count === 1 ? "" : "s"}${shown}`);
  new Player(recording).run(performance.now());
} catch (error) {
  const notice = element("notice", HTMLElement);
  notice.textContent = `The replay cannot be shown: ${error instanceof Error ? error.message : error}.`;
  notice.hidden = false;
}
