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
import { Ground } from "../maps/ground.js";
import { DEMO, DEMO_COLORS } from "../work/demo.js";
import type { LevelObject, Project } from "../work/work.js";
import { COLORS, GRID_COLORS } from "./colors.js";
import { Layer, geometryOf, material } from "./shapes.js";

export class LevelLayer extends Layer {
  readonly bounds = new Box3();
  private index?: MeshBVH;
  private side: typeof FrontSide | typeof DoubleSide = FrontSide;

  update({ source, built }: Project, ground: Ground): boolean {
    return this.show(ground.grid ? [ground, ground.revision] : [built], () => {
      const colors = source.name === DEMO.name ? DEMO_COLORS : source.kind === "grid" ? GRID_COLORS : undefined;
      const geometry = merged(built.level ?? ground.grid?.toLevel() ?? bareGround(ground), colors);
      // With their backs left out, rooms can be seen into from outside.
      this.side = built.level || built.kind === "surface" ? FrontSide : DoubleSide;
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
  const { queries, map } = new Ground(built, []);
  const triangles = queries.triangles();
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
