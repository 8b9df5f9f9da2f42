// The levels that the suites share, and each library's bake of them at the Recast demo's settings.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { env } from "node:process";
import { generateSoloNavMesh as generateNavcat } from "navcat/blocks";
import { init } from "recast-navigation";
import { generateSoloNavMesh as generateRecast } from "recast-navigation/generators";
import { BoxGeometry, Mesh, PlaneGeometry, Scene } from "three";
import { levelFromObject } from "../../js/dist/esm/entries/three.js";
import { bake, readLevel } from "../../js/dist/esm/entries/wayfolk.js";

await init();

/** @typedef {{ positions: Float32Array, indices: Uint32Array }} Soup */

export const BODY = { radius: 0.6, height: 2 };
const [CLIMB, CELL, CELL_HEIGHT] = [0.9, 0.3, 0.2];
const VOXELS = { radius: 2, height: 10, climb: 4 };

/** @param {number} seed */
export function seeded(seed) {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}

/** @param {string} path */
export function readData(path) {
  if (!env.WAYFOLK_DATA) throw new Error("set WAYFOLK_DATA to the folder of public levels");
  return readFileSync(join(env.WAYFOLK_DATA, path));
}

/** @param {Soup[]} objects */
export function merged(objects) {
  let vertices = 0;
  const indices = objects.flatMap(({ positions, indices }) => {
    const first = vertices;
    vertices += positions.length / 3;
    return Array.from(indices, (index) => first + index);
  });
  return {
    positions: Float32Array.from(objects.flatMap(({ positions }) => [...positions])),
    indices: Uint32Array.from(indices),
  };
}

/** 300 m square, with 400 turned boxes. */
function field() {
  const [scene, random] = [new Scene().add(new Mesh(new PlaneGeometry(300, 300).rotateX(-Math.PI / 2))), seeded(1)];
  for (let count = 0; count < 400; count++) {
    const box = new Mesh(new BoxGeometry(2 + 6 * random(), 5 + 6 * random(), 2 + 6 * random()));
    scene.add(
      box
        .translateX(288 * random() - 144)
        .translateZ(288 * random() - 144)
        .rotateY(Math.PI * random()),
    );
  }
  return merged(levelFromObject(scene));
}

/** @type {Record<string, () => Soup>} */
export const LEVELS = { field };
for (const name of ["dungeon", "nav_test", "undulating"]) {
  LEVELS[name] = () => merged(readLevel(`${name}.obj`, readData(`levels/recast/${name}.obj`)));
}

/** @param {Soup} level */
export const bakeOurs = (level) => bake(level, { ...BODY, climb: CLIMB, cell: CELL });

/** @param {Soup} level */
export function bakeRecast({ positions, indices }) {
  const sizes = { walkableRadius: VOXELS.radius, walkableHeight: VOXELS.height, walkableClimb: VOXELS.climb };
  const { navMesh } = generateRecast(positions, indices, {
    ...sizes,
    cs: CELL,
    ch: CELL_HEIGHT,
    walkableSlopeAngle: 45,
    maxEdgeLen: 40,
  });
  if (!navMesh) throw new Error("recast-navigation made no mesh");
  return navMesh;
}

/** @param {Soup} level */
export function bakeNavcat(level) {
  return generateNavcat(level, {
    cellSize: CELL,
    cellHeight: CELL_HEIGHT,
    walkableRadiusWorld: BODY.radius,
    walkableRadiusVoxels: VOXELS.radius,
    walkableClimbWorld: CLIMB,
    walkableClimbVoxels: VOXELS.climb,
    walkableHeightWorld: BODY.height,
    walkableHeightVoxels: VOXELS.height,
    walkableSlopeAngleDegrees: 45,
    borderSize: 0,
    minRegionArea: 64,
    mergeRegionArea: 400,
    maxSimplificationError: 1.3,
    maxEdgeLength: 40,
    maxVerticesPerPoly: 6,
    detailSampleDistance: 6 * CELL,
    detailSampleMaxError: CELL_HEIGHT,
  }).navMesh;
}

/**
 * Pairs of points in the largest group of our mesh.
 * @param {ReturnType<typeof bakeOurs>} mesh
 * @param {number} count
 */
export function trips(mesh, count) {
  const areas = mesh.groups().map(({ area }) => area);
  const options = { group: areas.indexOf(Math.max(...areas)), random: seeded(2) };
  const somewhere = () => /** @type {{ x: number, y: number, z: number }} */ (mesh.randomPoint(options));
  return Array.from({ length: count }, () => [somewhere(), somewhere()]);
}

/** @type {(point: { x: number, y: number, z: number }) => [number, number, number]} */
export const triple = ({ x, y, z }) => [x, y, z];
