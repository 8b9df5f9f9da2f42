// Numbers and values, as the panels write them.

import type { Actor, Vec3 } from "wayfolk/tools/slim";

export function counted(count: number, one: string): string {
  return `${count.toLocaleString("en")} ${one}${count === 1 ? "" : "s"}`;
}

export const rounded = (number: number): string => String(Number(number.toFixed(2)) + 0);

export const pointText = ({ x, y, z }: Vec3): string => [x, y, z].map(rounded).join(", ");

export const clockText = (seconds: number): string => `${seconds.toFixed(2)} s`;

export const sentence = (text: string): string =>
  text.charAt(0).toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");

/** An agent is given by its name. */
export function valueText(value: unknown, actors: readonly Actor[]): string {
  if (typeof value === "number") return rounded(value);
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (Object.keys(value).join() === "x,y,z") return `(${pointText(value as Vec3)})`;
  if (Array.isArray(value)) return `[${value.map((item) => valueText(item, actors)).join(", ")}]`;
  const member = actors.find(({ agent }) => agent === value);
  return (
    member?.name ??
    `{ ${Object.entries(value)
      .map(([name, item]) => `${name} = ${valueText(item, actors)}`)
      .join(", ")} }`
  );
}

/** Three numbers, with whatever between them. */
export function readNumbers(text: string): number[] | null {
  const numbers = text
    .split(/[\s,;()[\]]+/)
    .filter(Boolean)
    .map(Number);
  return numbers.length === 3 && numbers.every((number) => Math.abs(number) < 1e9) ? numbers : null;
}
