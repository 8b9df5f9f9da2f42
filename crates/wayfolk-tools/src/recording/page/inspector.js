// The chosen character's mind: why it does what it does, its tree, and what has lately happened to it.
//
// Names come from the user's files, so they are only ever set as text.

import { entrySince, noteAt } from "./recording.js";

const [MOST_ENTRIES, MOST_NODES] = [7, 300];
/** @type {Record<string, string>} */
const STATUSES = { r: "running", s: "succeeded", f: "failed", ".": "ready" };

/**
 * @param {string} tag
 * @param {string} className
 * @param {(string | Node)[]} children
 */
function make(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

export class Inspector {
  /**
   * @param {import("./recording.js").Recording} recording
   * @param {HTMLElement} panel
   */
  constructor(recording, panel) {
    this.recording = recording;
    this.panel = panel;
    /** @type {unknown[]} What it shows. */
    this.shown = [];
  }

  /**
   * @param {number | null} index
   * @param {number} time
   */
  show(index, time) {
    this.panel.hidden = index === null;
    if (index === null) return;
    const actor = this.recording.actors[index];
    const [note, state] = [noteAt(actor, time), entrySince(actor.states, time)];
    const count = actor.entries.findLastIndex((entry) => entry.time <= time) + 1;
    const isGone = time >= (actor.until ?? Infinity);
    const inputs = [actor, note, state, count, isGone];
    if (inputs.every((input, at) => input === this.shown[at])) return;
    this.shown = inputs;
    const entries = actor.entries.slice(Math.max(0, count - MOST_ENTRIES), count).reverse();
    const rows = entries.map(({ time, text }) => make("li", "", make("time", "", `${time.toFixed(1)} s`), text));
    const facts = [
      ["Branch", note.branch],
      ["Goal", note.goal?.map((part) => Number(part.toFixed(2))).join(", ")],
      ["Sees", note.sees === null ? null : this.recording.actors[note.sees].name],
    ].flatMap(([name, value]) => (value ? [make("dt", "", `${name}`), make("dd", "", value)] : []));
    this.panel.style.borderColor = actor.color;
    this.panel.replaceChildren(
      make("h2", "", actor.name),
      make("p", note.stuck ? "why alert" : "why", isGone ? "It has been despawned." : note.why),
      make("dl", "", ...facts),
      make("ol", "tree", ...(state ? this.nodes(state) : [])),
      make("ol", "log", ...rows),
    );
  }

  /** @param {import("./recording.js").TreeState} state */
  nodes({ tree, statuses, reasons }) {
    /** @type {number[]} */
    const depths = [];
    const nodes = tree === null ? [] : this.recording.trees[tree].slice(0, MOST_NODES);
    // Every tree has a root, so that is left out.
    return nodes.flatMap(({ parent, label, hooks, branch }, at) => {
      depths.push(parent === null ? -1 : depths[parent] + 1);
      if (parent === null) return [];
      const guards = hooks.filter((hook) => /^(while|until) /.test(hook));
      const row = make("li", STATUSES[statuses[at]], ...(branch === null ? [] : [make("b", "", branch), " "]), label);
      row.append(...guards.map((guard) => make("i", "", ` ${guard}`)), ...(reasons[at] ? [make("small", "", reasons[at])] : []));
      row.style.marginLeft = `${10 * depths[at]}px`;
      row.title = [STATUSES[statuses[at]], ...hooks].join(", ");
      return [row];
    });
  }
}
