// Changes to the project that several panels and tools make.

import type { Actor } from "wayfolk/tools/slim";
import { desk, select } from "./desk.js";
import { notices } from "./notices.js";
import { type ListName, type Table, type Thing, adding, nameOf, numberOr, pathOf, tidy } from "./project/document.js";
import { removal, renaming } from "./project/references.js";
import type { Studio } from "./studio.js";

/** The selected table, if it is still there. */
export const selectedTable = ({ doc }: Studio): Table | undefined =>
  desk.selected ? doc[desk.selected.list][desk.selected.index] : undefined;

export function selectedActor({ run }: Studio): Actor | undefined {
  const members =
    desk.selected?.list === "agent" ? run.actors.filter(({ group }) => group === desk.selected?.index) : [];
  return members[desk.member] ?? members[0];
}

export function add(studio: Studio, list: ListName, table: Table): void {
  const index = studio.doc[list].length;
  studio.edit(adding(studio.doc, list, table));
  select({ list, index });
}

export function change(studio: Studio, thing: Thing, keys: Table): void {
  studio.edit(...Object.entries(keys).map(([key, value]) => ({ path: [...pathOf(thing), key], value })));
}

export function remove(studio: Studio, thing: Thing): void {
  const [{ edits, others }, name] = [removal(studio.doc, thing), nameOf(studio.doc, thing)];
  studio.edit(...edits);
  if (others.length > 0)
    notices.tell(`Removed ${name}, and with it ${others.join("; ")}.`, {
      label: "Undo that",
      act: () => studio.travel("undo"),
    });
}

export const rename = (studio: Studio, thing: Thing, name: string): void =>
  studio.edit(...renaming(studio.doc, thing, name.trim()));

export const tickOf = ({ run }: Studio, { time }: Table): number => Math.round(numberOr(time, 0) * run.tickRate);

/** At the start it is the agent's first order. Later it is a change, which replaces only one for the same tick. */
export function giveOrder(studio: Studio, order: unknown): void {
  const [{ doc, player, run }, thing] = [studio, desk.selected];
  if (thing?.list !== "agent") throw new Error("Select an agent first.");
  player.nudge(0);
  if (player.tick === 0 && doc.agent[thing.index].phase === undefined) return change(studio, thing, { order });
  const agent = nameOf(doc, thing);
  const index = doc.change.findIndex(
    (table) => table.agent === agent && table.order !== undefined && tickOf(studio, table) === player.tick,
  );
  studio.edit(
    index < 0
      ? adding(doc, "change", { time: tidy(player.tick / run.tickRate), agent, order })
      : { path: ["change", index, "order"], value: order },
  );
}

/** By the file and the clock, whoever may be holding it open. */
export function isDoorOpen(studio: Studio, door: Table): boolean {
  const made = studio.doc.change.filter(
    (table) => (table.open ?? table.close) === door.name && tickOf(studio, table) < studio.player.tick,
  );
  const last = made.toSorted((a, b) => tickOf(studio, a) - tickOf(studio, b)).at(-1);
  return last ? last.open !== undefined : door.open === true;
}

/** Later than the start it is a change in the tick that is shown. A second in that tick takes back the first. */
export function swingDoor(studio: Studio, thing: Thing): void {
  const { doc, player, run } = studio;
  const [door, tick] = [doc.door[thing.index], player.tick - 1];
  const isOpen = isDoorOpen(studio, door);
  if (tick < 0) return change(studio, thing, { open: !isOpen });
  const index = doc.change.findLastIndex(
    (table) => (table.open ?? table.close) === door.name && tickOf(studio, table) === tick,
  );
  studio.edit(
    index < 0
      ? adding(doc, "change", { time: tidy(tick / run.tickRate), [isOpen ? "close" : "open"]: door.name })
      : { path: ["change", index] },
  );
}
