// Blackboards and the values of brushes, as TOML. As in a scenario, a list of two or three numbers is a point.

import { parse, stringify } from "smol-toml";
import type { Value, Vec3 } from "wayfolk/slim";

export type Values = Record<string, Value>;

export const isPoint = (value: unknown): value is Vec3 =>
  typeof value === "object" && value !== null && Object.keys(value).join() === "x,y,z";

function mapTable<From, To>(table: object, convert: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(table).map(([name, value]) => [name, convert(value)]));
}

export function toToml(value: unknown): unknown {
  if (isPoint(value)) return [value.x, value.y, value.z];
  if (Array.isArray(value)) return value.map(toToml);
  return typeof value === "object" && value !== null ? mapTable(value, toToml) : value;
}

function fromToml(value: unknown): Value {
  if (value instanceof Date || (typeof value === "number" && !Number.isFinite(value)))
    throw new Error("A value is text, a finite number, true, false, a list or a table.");
  if (!Array.isArray(value)) return typeof value === "object" ? mapTable(value!, fromToml) : (value as Value);
  const items = value.map(fromToml);
  if (items.length < 2 || items.length > 3 || !items.every((item) => typeof item === "number")) return items;
  return { x: items[0], y: items.length === 3 ? items[1] : 0, z: items[items.length - 1] };
}

export function readValues(text: string): Values {
  return mapTable(parse(text), fromToml);
}

export function writeValues(values: Values): string {
  return stringify(mapTable(values, toToml)).trim();
}
