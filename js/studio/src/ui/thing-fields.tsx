// The numbers of a placed thing, or of a change.

import type { Link } from "wayfolk/tools/slim";
import { change, rename } from "../actions.js";
import { type Table, type Thing, isTable, listOf, nameOf, numberOr, pathOf, pointsIn } from "../project/document.js";
import { pointLabel } from "../scene/handles.js";
import type { Studio } from "../studio.js";
import { Check, Choice, NamesField, NumberField, TextField, ThreeNumbersField, ValuesField } from "./fields.js";

export const LINK_KINDS: [Link["kind"], string][] = [
  ["jump", "Jump"],
  ["drop", "Drop"],
  ["ladder", "Ladder"],
  ["teleporter", "Teleporter"],
];

const MOST_POINTS = 12;

export function PointFields({ studio, thing, keep }: { studio: Studio; thing: Thing; keep?(key: unknown): boolean }) {
  const points = pointsIn(studio.doc[thing.list][thing.index]).filter(({ path }) => keep?.(path[0]) ?? true);
  return points
    .slice(0, MOST_POINTS)
    .map(({ path, point: { x, y, z } }) => (
      <ThreeNumbersField
        key={String(path)}
        label={pointLabel(path)}
        value={[x, y, z]}
        onChange={(value) => studio.edit({ path: [...pathOf(thing), ...path], value })}
      />
    ));
}

/** What a change does, in a few words. */
export function changeText({ agent, order, ...rest }: Table): string {
  const [key, value] = Object.entries(isTable(order) ? order : order ? { [String(order)]: "" } : rest).find(
    ([key]) => key !== "time",
  ) ?? ["", ""];
  const words = `${key.replace("_", " ")} ${typeof value === "string" ? value : ""}`.trim();
  return agent ? `${listOf(agent).join(", ")}: ${words}` : words;
}

export function ThingFields({ studio, thing }: { studio: Studio; thing: Thing }) {
  const [{ list }, table] = [thing, studio.doc[thing.list][thing.index]];
  const set = (key: string) => (value: unknown) => change(studio, thing, { [key]: value });
  const number = (key: string, label: string, min?: number) =>
    typeof table[key] === "number" && <NumberField label={label} min={min} value={table[key]} onChange={set(key)} />;
  const flag = (key: string, label: string, usual = false) => (
    <Check
      label={label}
      value={(table[key] ?? usual) === true}
      onChange={(value) => set(key)(value === usual ? undefined : value)}
    />
  );
  const setOpeners = (names: string[]): void =>
    set("opens_for")(names.length === 0 ? undefined : String(names) === "all" ? "all" : names);
  return (
    <section aria-label="Numbers">
      {!["change", "cells"].includes(list) && (
        <TextField
          label={list === "mark" ? "All named" : "Its name"}
          value={nameOf(studio.doc, thing)}
          onChange={(name) => rename(studio, thing, name)}
        />
      )}
      {number("time", "At second", 0)}
      {list === "link" && (
        <Choice label="Kind" value={table.kind as Link["kind"]} options={LINK_KINDS} onChange={set("kind")} />
      )}
      <PointFields studio={studio} thing={thing} keep={(key) => key !== "values"} />
      {Array.isArray(table.size) && (
        <>
          <ThreeNumbersField label="Size" value={table.size} onChange={set("size")} />
          <NumberField
            label="Heading, °"
            min={-360}
            max={360}
            value={numberOr(table.heading, 0)}
            onChange={set("heading")}
          />
        </>
      )}
      {number("radius", "Its radius", 0)}
      {number("height", "Its height")}
      {number("range", "Range", 0)}
      {number("cost", "Cost", 0)}
      {list === "link" && flag("both_ways", "Both ways")}
      {list === "obstacle" && flag("blocks_sight", "Blocks sight")}
      {list === "cells" && flag("blocked", "Blocked", true)}
      {list === "door" && flag("open", "Open at the start")}
      {list === "door" && (
        <NamesField
          label="Opens for"
          placeholder="nobody; or all"
          value={listOf(table.opens_for) as string[]}
          onChange={setOpeners}
        />
      )}
      {list === "mark" && <ValuesField label="Its values" value={table.values} onChange={set("values")} />}
    </section>
  );
}
