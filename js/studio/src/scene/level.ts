// The level itself, or the map's own ground if there is none. Clicks land on it.

import {
  Box3,
  BufferAttribute,
  Color,
  DoubleSide,
  FrontSide,
  Mesh,
  MeshLambertMaterial,
  type Ray,
  type Vector3,
} from "three";
import { MeshBVH } from "three-mesh-bvh";
import type { Triangles } from "wayfolk/tools/slim";
import { type Ground, mapFromBytes, queriesOn } from "../maps/ground.js";
import type { Doc } from "../project/document.js";
import { COLORS, GRID_COLORS } from "./colors.js";
import { Layer, geometryOf, material } from "./shapes.js";

type LevelObject = Triangles & { name: string };

export class LevelLayer extends Layer {
  readonly bounds = new Box3();
  private index?: MeshBVH;
  private side: typeof FrontSide | typeof DoubleSide = FrontSide;

  update({ colors: chosen, cells }: Doc, ground: Ground): boolean {
    const { map } = ground.built;
    return this.show([map, JSON.stringify([chosen, cells])], () => {
      const colors = new Map([...(ground.grid ? GRID_COLORS : []), ...(Object.entries(chosen) as [string, string][])]);
      const geometry = merged(
        map.level.length > 0 ? map.level : (ground.grid?.toLevel() ?? bareGround(ground)),
        colors,
      );
      // With their backs left out, rooms can be seen into from outside.
      this.side = map.level.length > 0 || map.kind === "surface" ? FrontSide : DoubleSide;
      this.index = new MeshBVH(geometry);
      this.index.getBoundingBox(this.bounds);
      return [
        new Mesh(geometry, material(MeshLambertMaterial, { vertexColors: true, flatShading: true, side: this.side })),
      ];
    });
  }

  /** The first point that a ray meets at or under a height. */
  hit(ray: Ray, cut: number): Vector3 | undefined {
    const hits = this.index?.raycast(ray, this.side).filter(({ point }) => point.y <= cut);
    return hits?.sort((a, b) => a.distance - b.distance)[0]?.point;
  }
}

/** As it was before any edit, so that an obstacle leaves no hole to click through. */
function bareGround({ built }: Ground): LevelObject[] {
  const map = mapFromBytes(built.map.kind, built.map.bytes);
  const triangles = queriesOn(map).triangles();
  map.dispose();
  return [{ name: "", ...triangles }];
}

function merged(objects: LevelObject[], colors?: Map<string, string>) {
  const total = (key: "positions" | "indices"): number => objects.reduce((sum, object) => sum + object[key].length, 0);
  const [positions, indices] = [new Float32Array(total("positions")), new Uint32Array(total("indices"))];
  const tints = new Float32Array(positions.length);
  let [number, corner] = [0, 0];
  for (const object of objects) {
    const color = new Color(colors?.get(object.name) ?? COLORS.level);
    positions.set(object.positions, number);
    for (const index of object.indices) indices[corner++] = index + number / 3;
    for (const end = number + object.positions.length; number < end; number += 3) color.toArray(tints, number);
  }
  return geometryOf(positions)
    .setAttribute("color", new BufferAttribute(tints, 3))
    .setIndex(new BufferAttribute(indices, 1));
}
