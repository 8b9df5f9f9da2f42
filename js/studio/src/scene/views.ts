// The ways to look at a map: its walkable ground, islands and areas, and each stage of its bake.

import {
  BoxGeometry,
  BufferAttribute,
  Color,
  InstancedMesh,
  LineBasicMaterial,
  LineSegments,
  Matrix4,
  MeshLambertMaterial,
  type Object3D,
  WireframeGeometry,
} from "three";
import { type BakeStage, type NavGrid, NavMesh, type Sketch, draw } from "wayfolk/tools/slim";
import type { Ground } from "../maps/ground.js";
import { counted, rounded } from "../ui/words.js";
import { COLORS, GRID_COLORS, cssColor, labelColor } from "./colors.js";
import { NOTHING, joined } from "./parts.js";
import { geometryOf, material, segments, tint, unindexed } from "./shapes.js";

export interface Legend {
  text: string;
  keys: [color: string, meaning: string][];
}

export type Drawing = { parts: Object3D[]; legend: Legend };

const MOST_KEYS = 8;

export function drawGround(ground: Ground, view: "walkable" | "islands" | "areas", radius?: number): Drawing {
  if (ground.grid && view === "islands") return drawGridIslands(ground.grid);
  if (ground.grid && view === "areas") {
    const keys = [...GRID_COLORS].map(([name, color]): [string, string] => [color, name]);
    return { parts: [], legend: { text: "The cells, by their cost", keys } };
  }
  const map = ground.mapFor(radius);
  if (map instanceof NavMesh) map.prepare({ radius });
  else if (radius !== undefined) ground.queriesFor(radius).triangles(radius);
  const drawn = draw(map, { ...NOTHING, ground: true, radius });
  const floors = drawn.filter(({ triangles }) => triangles.length > 0);
  const corners = joined(floors.map(({ triangles }) => triangles));
  const isSurface = ground.built.map.kind === "surface";
  const lines = hairlines(
    drawn.find(({ kind }) => kind === (isSurface ? "edges" : "walls"))?.lines ?? [],
    isSurface ? 0.35 : 0.8,
  );
  const plain = (opacity: number, text: string): Drawing => ({
    parts: [tint(corners, () => COLORS.walkable, opacity), lines],
    legend: { text, keys: [] },
  });
  if (ground.grid) return plain(0.3, `${ground.grid.cols} × ${ground.grid.rows} cells`);
  if (!(map instanceof NavMesh)) return plain(0.15, counted(corners.length / 9, "triangle"));
  if (view === "islands") return drawIslands(map, radius, lines);
  if (view === "walkable")
    return plain(
      0.36,
      `${counted(map.polygons({ radius }).length, "polygon")} for a radius of ${rounded(radius ?? map.bodies[0].radius)}`,
    );
  const areas = floors.filter(({ kind }) => kind === "ground").sort((a, b) => a.number - b.number);
  const keys = areas.map(({ number, color }): [string, string] => [
    cssColor(color),
    `area ${number}, cost ${rounded(map.getArea(number).cost)}`,
  ]);
  return {
    parts: [...floors.map(({ triangles, color }) => tint(triangles, () => cssColor(color), 0.75)), lines],
    legend: { text: counted(areas.length, "area"), keys: keys.slice(0, MOST_KEYS) },
  };
}

function hairlines(ends: ArrayLike<number>, opacity: number): Object3D {
  const look = material(LineBasicMaterial, { color: COLORS.outline, opacity, transparent: true, depthWrite: false });
  return Object.assign(new LineSegments(geometryOf(Float32Array.from(ends)), look), { renderOrder: 3 });
}

function drawIslands(navmesh: NavMesh, radius: number | undefined, walls: Object3D): Drawing {
  const triangles = navmesh.toTriangles({ radius, includeClosed: true });
  const islands = [...navmesh.groups({ radius }).entries()].sort((a, b) => b[1].area - a[1].area);
  const ranks = new Map(islands.map(([group], rank) => [group, rank]));
  const keys = islands.map(([, { area }], rank): [string, string] => [
    labelColor(rank),
    `${rounded(area)} square units`,
  ]);
  return {
    parts: [
      tint(unindexed(triangles), (triangle) => labelColor(ranks.get(triangles.groups[triangle]) ?? 0), 0.75),
      walls,
    ],
    legend: {
      text: `${counted(islands.length, "island")}: ground that is joined on foot`,
      keys: keys.slice(0, MOST_KEYS),
    },
  };
}

function drawGridIslands(grid: NavGrid): Drawing {
  const [cells, { cols, cellSize, bounds }] = [grid.islands(), grid];
  const [corners, islands] = [[] as number[], [] as number[]];
  // Each run of like cells in a row is one rectangle.
  for (let first = 0, end = 1; first < cells.length; first = end++) {
    while (end % cols !== 0 && cells[end] === cells[first]) end++;
    if (cells[first] === 0) continue;
    const [left, near] = [bounds.minX + (first % cols) * cellSize, bounds.minZ + Math.floor(first / cols) * cellSize];
    const [right, far] = [left + (end - first) * cellSize, near + cellSize];
    corners.push(left, 0, near, left, 0, far, right, 0, far, left, 0, near, right, 0, far, right, 0, near);
    islands.push(cells[first] - 1);
  }
  const text = `${counted(new Set(islands).size, "island")}: cells that are joined`;
  return {
    parts: [tint(Float32Array.from(corners), (triangle) => labelColor(islands[triangle >> 1]), 0.75)],
    legend: { text, keys: [] },
  };
}

/** For the stages whose labels are not regions, the key of each label. */
const STAGES: Record<BakeStage, { about: string; keys?: Legend["keys"] }> = {
  voxels: {
    about: "The level as solid columns of cells",
    keys: [
      ["#8d949e", "too steep, or unwalkable"],
      [COLORS.walkable, "ground on top"],
    ],
  },
  footing: {
    about: "The tops that could be stood on",
    keys: [
      [COLORS.bad, "at a ledge"],
      ["#e9b117", "under a low ceiling"],
      [COLORS.walkable, "enough headroom"],
    ],
  },
  regions: { about: "Joined cells with one area and headroom, tile by tile" },
  outlines: {
    about: "The regions' borders, straightened",
    keys: [
      [COLORS.bad, "a wall or a ledge"],
      ["#1747c9", "more floor beyond"],
    ],
  },
  floor: { about: "Triangles that follow the ground, before any radius is taken off" },
};

export const isStage = (view: string): view is BakeStage => Object.hasOwn(STAGES, view);

export function drawSketch({ boxes, lines, triangles, labels }: Sketch, stage: BakeStage): Drawing {
  const { about, keys } = STAGES[stage];
  const colorOf = (shape: number): string => keys?.[labels[shape]][0] ?? labelColor(labels[shape]);
  const legend = (amount: string): Legend => ({ text: `${about}: ${amount}`, keys: keys ?? [] });
  if (stage === "outlines") {
    const parts = keys!.map(([color], label) =>
      segments(
        lines.filter((_, at) => labels[Math.floor(at / 6)] === label),
        color,
        2,
      ),
    );
    return { parts, legend: legend(counted(labels.length, "segment")) };
  }
  if (stage === "floor") {
    const edges = new WireframeGeometry(geometryOf(triangles)).attributes.position.array;
    return {
      parts: [tint(triangles, colorOf, 0.7), hairlines(edges, 0.7)],
      legend: legend(counted(labels.length, "triangle")),
    };
  }
  const amount = stage === "regions" ? counted(new Set(labels).size, "region") : counted(labels.length, "block");
  if (stage === "voxels") return { parts: [blocks(boxes, colorOf)], legend: legend(amount) };
  // The six corners of a box's top, as its own numbers.
  const top = [0, 4, 2, 0, 4, 5, 3, 4, 5, 0, 4, 2, 3, 4, 5, 3, 4, 2];
  const corners = new Float32Array(3 * boxes.length).map((_, at) => boxes[6 * Math.floor(at / 18) + top[at % 18]]);
  return { parts: [tint(corners, (triangle) => colorOf(triangle >> 1), 0.85)], legend: legend(amount) };
}

function blocks(boxes: Float32Array, colorOf: (box: number) => string): Object3D {
  const cube = new BoxGeometry().translate(0.5, 0.5, 0.5);
  // Sides are darker than tops, which alone can be ground.
  const shades = cube.attributes.normal.array.map((_, at, normals) => (normals[at - (at % 3) + 1] > 0 ? 1 : 0.4));
  cube.setAttribute("color", new BufferAttribute(shades, 3));
  const mesh = new InstancedMesh(cube, material(MeshLambertMaterial, { vertexColors: true }), boxes.length / 6);
  const [matrix, color] = [new Matrix4(), new Color()];
  for (let box = 0; box < mesh.count; box++) {
    const [x, y, z, endX, endY, endZ] = boxes.subarray(6 * box, 6 * box + 6);
    // A box with no height has no normals.
    mesh.setMatrixAt(box, matrix.makeScale(endX - x, Math.max(endY - y, 1e-4), endZ - z).setPosition(x, y, z));
    mesh.setColorAt(box, color.set(colorOf(box)));
  }
  return mesh;
}
