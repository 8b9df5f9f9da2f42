// The clock's slider, with a marker for each order and change. A marker is dragged, or moved with the arrows.

import { type KeyboardEvent, type PointerEvent, useState } from "react";
import { change, remove, tickOf } from "../actions.js";
import { desk, select } from "../desk.js";
import { notices } from "../notices.js";
import { type Table, type Thing, adding, isSameThing, nameOf, thingsOf, tidy } from "../project/document.js";
import { cssColor } from "../scene/colors.js";
import type { Studio } from "../studio.js";
import { changeText } from "./thing-fields.js";
import { clockText } from "./words.js";

/** Markers that would cover each other go in so many rows. */
const ROWS = 3;
/** A marker's width, as a share of the timeline's. */
const WIDTH = 0.012;
const MOST_MARKERS = 300;
const LEAST_DRAG_PIXELS = 3;

/** A change, or an agent's first order. */
type Marker = { thing: Thing; table: Table; tick: number };

export function Timeline({ studio }: { studio: Studio }) {
  const { doc, player, run } = studio;
  const [drag, setDrag] = useState<{ marker: Marker; from: number; tick: number | null } | null>(null);
  const firstOrders = thingsOf(doc, "agent").flatMap((thing): Marker[] => {
    const { order } = doc.agent[thing.index];
    return order === undefined ? [] : [{ thing, table: { agent: nameOf(doc, thing), order }, tick: 0 }];
  });
  const changes = thingsOf(doc, "change").map((thing): Marker => ({
    thing,
    table: doc.change[thing.index],
    tick: tickOf(studio, doc.change[thing.index]),
  }));
  const markers = [...firstOrders, ...changes].sort((a, b) => a.tick - b.tick).slice(0, MOST_MARKERS);
  const shareOf = (tick: number): number => Math.min(1, tick / Math.max(run.ticks, 1));

  const moveTo = ({ thing, table }: Marker, tick: number): void => {
    const time = tidy(Math.max(0, Math.min(run.ticks, tick)) / run.tickRate);
    if (thing.list === "change") return change(studio, thing, { time });
    if (time === 0) return;
    studio.edit({ path: ["agent", thing.index, "order"] }, adding(doc, "change", { time, ...table }));
    select({ list: "change", index: doc.change.length });
  };
  const onKey = (event: KeyboardEvent, marker: Marker): void => {
    const seconds = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (seconds) notices.attempt(() => moveTo(marker, marker.tick + seconds * (event.shiftKey ? 1 : run.tickRate)));
    else if (event.key === "Delete" || event.key === "Backspace")
      notices.attempt(() =>
        marker.thing.list === "change"
          ? remove(studio, marker.thing)
          : change(studio, marker.thing, { order: undefined }),
      );
  };
  const onMove = ({ clientX, currentTarget }: PointerEvent): void => {
    if (!drag || (drag.tick === null && Math.abs(clientX - drag.from) < LEAST_DRAG_PIXELS)) return;
    const { left, width } = currentTarget.parentElement!.getBoundingClientRect();
    setDrag({ ...drag, tick: Math.round(run.ticks * Math.max(0, Math.min(1, (clientX - left) / width))) });
  };
  const onUp = (): void => {
    setDrag(null);
    if (drag && drag.tick !== null) notices.attempt(() => moveTo(drag.marker, drag.tick!));
  };

  let [row, rowStart] = [-1, -Infinity];
  return (
    <div className="timeline">
      <div className="markers" role="group" aria-label="Orders and changes">
        {markers.map((marker) => {
          const { thing, table } = marker;
          [row, rowStart] = shareOf(marker.tick) - rowStart < WIDTH ? [row + 1, rowStart] : [0, shareOf(marker.tick)];
          const tick = (isSameThing(drag?.marker.thing ?? null, thing) ? drag?.tick : null) ?? marker.tick;
          const label = `${changeText(table)}, at ${clockText(tick / run.tickRate)}`;
          const color = run.actors.find(
            ({ group }) => nameOf(doc, { list: "agent", index: group }) === table.agent,
          )?.color;
          const left = `calc(${100 * shareOf(tick)}% + ${10 * Math.floor(row / ROWS)}px)`;
          return (
            <button
              key={thing.list + thing.index}
              type="button"
              className="marker"
              style={{ left, bottom: 10 * (row % ROWS), background: color === undefined ? undefined : cssColor(color) }}
              title={label}
              aria-label={label}
              aria-pressed={isSameThing(thing, desk.selected)}
              onPointerDown={(event) => (
                event.currentTarget.setPointerCapture(event.pointerId),
                setDrag({ marker, from: event.clientX, tick: null })
              )}
              onPointerMove={onMove}
              onPointerUp={onUp}
              onPointerCancel={() => setDrag(null)}
              onClick={() => select(thing)}
              onKeyDown={(event) => onKey(event, marker)}
            />
          );
        })}
      </div>
      <input
        type="range"
        aria-label="Time"
        aria-valuetext={clockText(player.tick / run.tickRate)}
        min={0}
        max={run.ticks}
        value={player.tick}
        onChange={(event) => notices.attempt(() => player.seek(event.target.valueAsNumber))}
      />
    </div>
  );
}
