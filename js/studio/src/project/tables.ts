// The library's shapes, links and brushes as a scenario's tables, and back.

import type { Brush, Link, NavMesh, Shape, Value, Vec3, Volume } from "wayfolk/tools/slim";
import { type ListName, type Table, isTable, numberOr, pointOf } from "./document.js";

export const degrees = (radians: number): number => Number(((radians * 180) / Math.PI).toPrecision(12));
export const radians = (degrees: number): number => (degrees * Math.PI) / 180;

/** With each point as a list of numbers. */
export function tableValue(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(tableValue);
  if (!isTable(value)) return value;
  if (Object.keys(value).join() === "x,y,z") return Object.values(value);
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, tableValue(item)]));
}

function libraryValue(value: unknown): Value {
  if (Array.isArray(value)) return pointOf(value) ?? value.map(libraryValue);
  return isTable(value)
    ? Object.fromEntries(Object.entries(value).map(([name, item]) => [name, libraryValue(item)]))
    : (value as Value);
}

export function shapeTable(shape: Shape): Table {
  if ("outline" in shape) return { corners: tableValue(shape.outline), height: shape.height };
  if ("size" in shape)
    return {
      at: tableValue(shape.base),
      size: shape.size,
      heading: shape.heading ? degrees(shape.heading) : undefined,
    };
  return { at: tableValue(shape.base), radius: shape.radius, height: shape.height };
}

export function linkTable({ kind, from, to, bothWays, cost, area, maxRadius, capacity, tag }: Link): Table {
  const rest = {
    both_ways: bothWays || undefined,
    cost,
    area: area || undefined,
    max_radius: maxRadius,
    capacity,
    tag: tag || undefined,
  };
  return { kind, from: tableValue(from), to: tableValue(to), ...rest };
}

function volumeTable(volume: Volume): [ListName, Table] {
  const shape = shapeTable(volume.shape);
  if (volume.role === "door")
    return ["door", { ...shape, open: volume.isOpen, opens_for: volume.opensFor === "all" ? "all" : undefined }];
  if (volume.role === "area") return ["area", { ...shape, number: volume.area }];
  return volume.role === "costLayer" ? ["cost_layer", { ...shape, area: volume.area }] : ["obstacle", shape];
}

/** Takes the volumes and links off a navmesh, and gives each as a table. A door with a game's own keys stays on it. */
export function liftEdits(navmesh: NavMesh): Map<string, [ListName, Table]> {
  const lifted = new Map<string, [ListName, Table]>();
  for (const [id, volume] of navmesh.volumes) {
    if (volume.role === "door" && Array.isArray(volume.opensFor)) continue;
    const [list, table] = volumeTable(volume);
    lifted.set(`volume ${id}`, [
      list,
      list === "area" ? table : { name: `map's ${list.replace("_", " ")} ${id}`, ...table },
    ]);
    navmesh.removeVolume(id);
  }
  for (const [id, link] of navmesh.links) {
    lifted.set(`link ${id}`, ["link", { name: `map's link ${id}`, ...linkTable(link) }]);
    navmesh.removeLink(id);
  }
  return lifted;
}

export function brushTable(brush: Brush): Table {
  const { area, ...values } = brush.values ?? {};
  const tip =
    brush.tip === "box"
      ? { size: brush.size, heading: brush.heading ? degrees(brush.heading) : undefined }
      : brush.tip === "flood"
        ? { crease: degrees(brush.crease) }
        : brush.tip === "single"
          ? {}
          : { radius: brush.radius, stroke: brush.tip === "stroke" || undefined };
  const others = Object.fromEntries(
    Object.entries(values).filter(([name, value]) => name !== brush.name || value !== true),
  );
  return {
    name: brush.name,
    ...tip,
    on: brush.on === "edges" ? "edges" : undefined,
    area,
    values: Object.keys(others).length > 0 ? tableValue(others) : undefined,
  };
}

export function tipOf({ stroke, radius, size, crease }: Table): Brush["tip"] {
  return radius !== undefined
    ? stroke
      ? "stroke"
      : "sphere"
    : size
      ? "box"
      : crease !== undefined
        ? "flood"
        : "single";
}

export function brushOf(table: Table): Brush {
  const { name, radius, size, on, area, heading, crease } = table;
  const tips = {
    sphere: { radius },
    stroke: { radius },
    box: { size, heading: radians(numberOr(heading, 0)) },
    flood: { crease: radians(numberOr(crease, 0)) },
    single: {},
  };
  const values = { ...(libraryValue(table.values ?? {}) as object), ...(typeof area === "number" && { area }) };
  return { name, on, values, tip: tipOf(table), ...tips[tipOf(table)] } as Brush;
}

/** One use of a brush. */
export function markTable({ stroke, ...brush }: Table, points: Vec3[], isEraser: boolean): Table {
  const place = tableValue(points.length === 1 ? points[0] : points);
  return { ...brush, [stroke && points.length > 1 ? "line" : "at"]: place, erase: isEraser || undefined };
}
