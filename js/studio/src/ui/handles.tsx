// The selected thing's handles, over the picture. A drag shows its effect as it goes, and is one step to undo.

import { type PointerEvent, useLayoutEffect, useRef } from "react";
import { Vector2 } from "three";
import type { ScenarioEdit } from "wayfolk/tools/slim";
import { selectedTable } from "../actions.js";
import { desk } from "../desk.js";
import { notices } from "../notices.js";
import { pathOf } from "../project/document.js";
import { type Handle, handlesOf } from "../scene/handles.js";
import type { Input } from "../scene/input.js";
import type { Viewport } from "../scene/viewport.js";
import type { Studio } from "../studio.js";

/** In pixels. */
const LEAST_DRAG = 3;
const SIGNS = { move: "✥", turn: "↻", resize: "", point: "" };

interface Drag {
  handle: Handle;
  /** Where the pointer went down, and from there to the handle's middle. */
  from: Vector2;
  grip: Vector2;
  edits: ScenarioEdit[] | null;
}

export function Handles({ studio, viewport, input }: { studio: Studio; viewport: Viewport; input: Input }) {
  const [box, drag] = [useRef<HTMLDivElement>(null), useRef<Drag>(null)];
  const [thing, table] = [desk.selected, desk.tool === "select" ? selectedTable(studio) : undefined];
  const handles = thing && table ? handlesOf(thing, table, studio.ground.queries.body.height) : [];
  useLayoutEffect(() => {
    viewport.onDraw = () =>
      handles.forEach(({ at }, index) => {
        const { x, y } = viewport.camera.pixelOf(at);
        (box.current?.children[index] as HTMLElement | undefined)?.style.setProperty("translate", `${x}px ${y}px`);
      });
    viewport.onDraw();
  });
  const pixelOf = ({ clientX, clientY }: PointerEvent): Vector2 => {
    const { left, top } = viewport.canvas.getBoundingClientRect();
    return new Vector2(clientX - left, clientY - top);
  };
  const begin = (event: PointerEvent, handle: Handle): void => {
    event.currentTarget.setPointerCapture(event.pointerId);
    drag.current = {
      handle,
      from: pixelOf(event),
      grip: viewport.camera.pixelOf(handle.at).sub(pixelOf(event)),
      edits: null,
    };
  };
  const move = (event: PointerEvent): void => {
    const own = drag.current;
    if (!own || !thing || (!own.edits && own.from.distanceTo(pixelOf(event)) < LEAST_DRAG)) return;
    const edits = own.handle.edits(input.dragged(own.handle, pixelOf(event).add(own.grip)));
    own.edits = edits.map(({ path, value }) => ({ path: [...pathOf(thing), ...path], value }));
    studio.preview(own.edits);
  };
  const end = (isKept: boolean): void => {
    const edits = drag.current?.edits;
    drag.current = null;
    viewport.canvas.focus();
    if (!edits) return;
    studio.preview(null);
    if (isKept) notices.attempt(() => studio.edit(...edits));
  };
  return (
    <div ref={box} className="handles">
      {handles.map((handle) => (
        <div
          key={handle.label}
          className={`handle ${handle.look}`}
          title={handle.label}
          onPointerDown={(event) => begin(event, handle)}
          onPointerMove={move}
          onPointerUp={() => end(true)}
          onPointerCancel={() => end(false)}
        >
          {SIGNS[handle.look]}
        </div>
      ))}
    </div>
  );
}
