// The library's drawing, as objects of the scene.

import { DoubleSide, Mesh, MeshLambertMaterial, type Object3D } from "three";
import type { DrawOptions, DrawnPart } from "wayfolk/tools/slim";
import { cssColor } from "./colors.js";
import { geometryOf, material, segments, tint } from "./shapes.js";

export const NOTHING: DrawOptions = {
  ground: false,
  edits: false,
  marks: false,
  bodies: false,
  routes: false,
  cones: false,
  tactics: false,
  queries: false,
  platforms: false,
  airspace: false,
};

/** In pixels. What is not listed has no lines drawn. */
const LINE_WIDTHS: Partial<Record<DrawnPart["kind"], number>> = {
  link: 3,
  mark: 5,
  open_door: 2,
  route: 3,
  goal: 2.5,
  body: 2.5,
  lane: 2,
  free_slots: 2,
  held_slots: 3,
  candidates: 2.5,
  rejected: 1.5,
  stops: 1.5,
  gangways: 3,
  airspace: 1,
};
const SOLIDS = ["obstacle", "open_door", "closed_door", "platform"];
/** These show through walls. */
const ON_TOP = ["route", "goal", "body"];

export function joined(arrays: Float32Array[]): Float32Array {
  const all = new Float32Array(arrays.reduce((sum, { length }) => sum + length, 0));
  arrays.reduce((at, array) => (all.set(array, at), at + array.length), 0);
  return all;
}

/** Parts that look alike are drawn together, since a survey or a bake makes thousands. */
export function objectsOf(parts: DrawnPart[]): Object3D[] {
  const piles = new Map<string, DrawnPart[]>();
  for (const part of parts) {
    const look = part.kind + part.color;
    if (!piles.has(look)) piles.set(look, []);
    piles.get(look)!.push(part);
  }
  return [...piles.values()].flatMap((pile) => {
    const [{ kind, opacity }, color] = [pile[0], cssColor(pile[0].color)];
    const [corners, width] = [joined(pile.map(({ triangles }) => triangles)), LINE_WIDTHS[kind]];
    const look = {
      color,
      opacity,
      transparent: opacity < 1,
      depthWrite: opacity === 1,
      flatShading: true,
      side: DoubleSide,
    };
    const faces = SOLIDS.includes(kind)
      ? new Mesh(geometryOf(corners), material(MeshLambertMaterial, look))
      : tint(corners, () => color, kind === "cone" ? 0.55 : opacity, kind === "cone" ? 3 : 2);
    return width
      ? [faces, segments(joined(pile.map(({ lines }) => lines)), color, width, ON_TOP.includes(kind))]
      : [faces];
  });
}
