// The picture, what lies over it, and the bar under it.

import { useEffect, useRef, useState } from "react";
import { type View, desk, setDesk } from "../desk.js";
import { Input } from "../scene/input.js";
import { Viewport } from "../scene/viewport.js";
import type { Studio } from "../studio.js";
import { TOOLS, isBrush } from "../tools.js";
import { Swatch } from "./fields.js";
import { Handles } from "./handles.js";
import { Transport } from "./transport.js";
import { pointText, readNumbers, rounded } from "./words.js";

const KEYS = "Arrows move the cursor · Enter clicks · W A S D pan · Q E turn · R F tilt · Z X zoom · Home shows all";
const MOUSE = "to turn · right-drag to pan · scroll to zoom";
const STAGES: [View, string][] = [
  ["level", "Level"],
  ["voxels", "1. Voxels"],
  ["footing", "2. Footing"],
  ["regions", "3. Regions"],
  ["outlines", "4. Outlines"],
  ["floor", "5. Floor"],
];
const RESULTS: [View, string][] = [
  ["walkable", "Walkable ground"],
  ["islands", "Islands"],
  ["areas", "Areas"],
];

export function Stage({ studio }: { studio: Studio }) {
  const [canvas, crosshair] = [useRef<HTMLCanvasElement>(null), useRef<HTMLDivElement>(null)];
  const [parts, setParts] = useState<{ viewport: Viewport; input: Input } | "no WebGL">();
  useEffect(() => {
    try {
      const viewport = new Viewport(canvas.current!, crosshair.current!, studio);
      setParts({ viewport, input: new Input(viewport, studio) });
      return viewport.dispose;
    } catch {
      setParts("no WebGL");
    }
  }, []);
  const isEmpty = desk.tool === "select" && desk.tab === "Map" && studio.doc.agent.length === 0;
  const hints = isEmpty ? ["Try a path under Paths, or add someone under Agents"] : TOOLS[desk.tool].hints;
  return (
    <>
      <div className="picture">
        <canvas ref={canvas} tabIndex={0} role="application" aria-label="Map" aria-description={KEYS} />
        <div ref={crosshair} className="crosshair" hidden />
        {parts === "no WebGL" && (
          <p role="alert" className="splash">
            The picture needs WebGL 2, which this browser does not give.
          </p>
        )}
        {typeof parts === "object" && <Handles studio={studio} {...parts} />}
        {typeof parts === "object" && <ViewBox studio={studio} viewport={parts.viewport} />}
        <p className="hint">
          <b>{hints[Math.min(desk.clicks.length, hints.length - 1)]}</b>
          <span className="mouse">
            {isBrush(desk.tool) ? "Alt-drag" : "Drag"} {MOUSE}
          </span>
          <span className="keys">{KEYS}</span>
        </p>
      </div>
      <footer>
        <Transport studio={studio} />
        {typeof parts === "object" && <CursorField input={parts.input} />}
      </footer>
    </>
  );
}

function ViewBox({ studio: { ground }, viewport }: { studio: Studio; viewport: Viewport }) {
  const [{ min, max }, { text, keys }] = [viewport.level.bounds, viewport.view.legend];
  const options = (views: [View, string][]) =>
    views.map(([view, name]) => (
      <option key={view} value={view}>
        {name}
      </option>
    ));
  const cutAt = (share: number): number => (share === 100 ? Infinity : min.y + ((max.y - min.y) * share) / 100);
  return (
    <div className="view">
      <label>
        Show
        <select aria-label="Show" value={desk.view} onChange={(event) => setDesk({ view: event.target.value as View })}>
          {ground.built.map.isBaked && <optgroup label="Stages of the bake">{options(STAGES)}</optgroup>}
          <optgroup label="The map">
            {options(ground.built.map.kind === "surface" ? RESULTS.slice(0, 1) : RESULTS)}
          </optgroup>
        </select>
      </label>
      {!ground.grid && max.y > min.y && (
        <label title="Hides what is higher, to see and click the storeys under it">
          {desk.cut === Infinity ? "Cut away" : `Up to ${rounded(desk.cut)}`}
          <input
            type="range"
            aria-label="Cut away"
            min={1}
            max={100}
            value={Math.min(100, Math.round((100 * (desk.cut - min.y)) / (max.y - min.y)))}
            onChange={(event) => setDesk({ cut: cutAt(event.target.valueAsNumber) })}
          />
        </label>
      )}
      <div role="status" aria-label="Legend" className="legend">
        {text}
        {keys.map(([color, meaning], at) => (
          <div key={at}>
            <Swatch color={color} /> {meaning}
          </div>
        ))}
      </div>
    </div>
  );
}

/** It shows the point under the pointer, and takes an exact one. */
function CursorField({ input }: { input: Input }) {
  const [typed, setTyped] = useState<string | null>(null);
  const read = (text: string) => {
    const numbers = readNumbers(text);
    return numbers && { x: numbers[0], y: numbers[1], z: numbers[2] };
  };
  const isUnfit = typed !== null && !read(typed);
  return (
    <label className="cursor" title="Type a point, and press Enter to click there">
      <span>Cursor</span>
      <input
        aria-label="Cursor"
        placeholder="x, y, z"
        aria-invalid={isUnfit}
        value={typed ?? (desk.cursor ? pointText(desk.cursor) : "")}
        onChange={({ target: { value } }) => {
          setTyped(value);
          if (read(value)) input.putCursor(read(value)!);
        }}
        onKeyDown={({ key }) => key === "Enter" && !isUnfit && input.useAtCursor()}
        onBlur={() => setTyped(null)}
      />
    </label>
  );
}
