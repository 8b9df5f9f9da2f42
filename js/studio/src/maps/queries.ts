// The questions that the studio asks of a map, alike for each kind. A radius of `undefined` is the map's own.

import {
  type Body,
  type Explanation,
  type NavGrid,
  type NavMesh,
  type Path,
  type Surface,
  type Triangles,
  type Vec3,
  findPath,
  nearestWalkableCell,
} from "wayfolk/tools/slim";

export interface Queries {
  body: Body;
  path(from: Vec3, to: Vec3, radius?: number): Path;
  /** The place to stand that is nearest to a point, however far away. */
  nearest(point: Vec3, radius?: number): Vec3 | null;
  triangles(radius?: number): Triangles;
  whyAt?(point: Vec3, radius?: number): Explanation | null;
  whyBetween?(from: Vec3, to: Vec3, radius?: number): Explanation | null;
}

export function distance(a: Vec3, b: Vec3): number {
  return Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);
}

export function onNavMesh(navmesh: NavMesh): Queries {
  return {
    body: navmesh.bodies[0],
    path: (from, to, radius) => navmesh.findPath(from, to, { radius, followGround: true }),
    nearest: (point, radius) => navmesh.locate(point, { radius }) ?? navmesh.nearest(point, { radius }),
    triangles: (radius) => navmesh.toTriangles({ radius }),
    whyAt: (point, radius) => navmesh.whyAt(point, { radius }),
    whyBetween: (from, to, radius) => navmesh.whyBetween(from, to, { radius }),
  };
}

export function onGrid(grid: NavGrid): Queries {
  const lifted = ([x, z]: [number, number]): Vec3 => ({ x, y: 0, z });
  return {
    body: { radius: 0.4 * grid.cellSize, height: 1.8 * grid.cellSize },
    path(from, to, radius) {
      const points = findPath(grid, from, to, { radius, orNearest: true })?.map(lifted) ?? [];
      const length = points.slice(1).reduce((sum, point, at) => sum + distance(point, points[at]), 0);
      if (points.length === 0) return { outcome: "start_off_map", reason: null, points, length };
      if (distance(points.at(-1)!, { ...to, y: 0 }) < grid.cellSize / 1000)
        return { outcome: "complete", reason: null, points, length };
      const reason = grid.whyAt(to, { radius }) ? "goal_off_map" : "disconnected";
      return { outcome: "partial", reason, points, length };
    },
    nearest(point) {
      if (!grid.whyAt(point)) return { ...point, y: 0 };
      const cell = nearestWalkableCell(grid, point, Infinity);
      return cell && lifted(grid.cellToWorld(cell));
    },
    triangles: (radius) => grid.toTriangles({ radius }),
    whyAt: (point, radius) => grid.whyAt(point, { radius }),
    whyBetween: (from, to, radius) => grid.whyBetween(from, to, { radius }),
  };
}

/** On a surface a character is a point, so the body is only for drawing it. */
export function onSurface(surface: Surface): Queries {
  return {
    body: { radius: 0.25, height: 0.7 },
    path: (from, to) => surface.findPath(from, to),
    nearest: (point) => surface.nearest(point)?.point ?? null,
    triangles: () => surface.toTriangles(),
  };
}
