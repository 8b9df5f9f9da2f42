// Numbers and values, as the panels write them.

import type { Vec3 } from "wayfolk/slim";
import type { Cast } from "../run/cast.js";
import { isPoint } from "../work/values.js";
import { TICK_RATE } from "../work/work.js";

export function counted(count: number, one: string): string {
  return `${count.toLocaleString("en")} ${one}${count === 1 ? "" : "s"}`;
}

export const rounded = (number: number): string => String(Number(number.toFixed(2)) + 0);

export const pointText = ({ x, y, z }: Vec3): string => [x, y, z].map(rounded).join(", ");

export const clockText = (tick: number): string => `${(tick / TICK_RATE).toFixed(2)} s`;

export const sentence = (text: string): string =>
  text.charAt(0).toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");

/** An agent is given by its name. */
export function valueText(value: unknown, cast: Cast): string {
  if (typeof value === "number") return rounded(value);
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (isPoint(value)) return `(${pointText(value)})`;
  if (Array.isArray(value)) return `[${value.map((item) => valueText(item, cast)).join(", ")}]`;
  const member = cast.members.find(({ agent }) => agent === value);
  return (
    member?.name ??
    `{ ${Object.entries(value)
      .map(([name, item]) => `${name} = ${valueText(item, cast)}`)
      .join(", ")} }`
  );
}
