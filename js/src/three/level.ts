// Bakes what a three.js scene holds.

import { type BufferGeometry, type InstancedMesh, Matrix4, type Mesh, type Object3D, Vector3 } from "three";
import { type BakeProgressOptions, type WorkerBakeOptions, bake, bakeInWorker } from "../maps/bake.js";
import type { Triangles } from "../maps/level.js";
import type { NavMesh } from "../maps/navmesh.js";
import { wrongType } from "../wasm/checks.js";

/** What is taken from a scene. This package's helpers are always left out. */
export interface SceneOptions {
  /** Which meshes count. By default those do that are visible, and whose ancestors are. */
  include?: (mesh: Mesh) => boolean;
}

/** Every mesh and instance under an object, in world space, named as it is or as its nearest named ancestor. */
export function levelFromObject(root: Object3D, { include }: SceneOptions = {}): (Triangles & { name: string })[] {
  if (!root?.isObject3D) throw wrongType("object", "an Object3D", root);
  root.updateWorldMatrix(true, true);
  const level: (Triangles & { name: string })[] = [];
  const visit = (object: Object3D, inherited: string): void => {
    if (object.userData.isWayfolkHelper || !(include || object.visible)) return;
    const name = object.name || inherited;
    const mesh = object as InstancedMesh;
    if (mesh.isMesh && mesh.geometry.hasAttribute("position") && (include?.(mesh) ?? true)) {
      if ("isBatchedMesh" in mesh)
        throw new TypeError(`the BatchedMesh "${name}" cannot be read; leave it out with \`include\``);
      for (const matrix of placements(mesh)) level.push({ name, ...trianglesOf(mesh.geometry, matrix) });
    }
    for (const child of object.children) visit(child, name);
  };
  visit(root, "");
  return level;
}

function placements(mesh: InstancedMesh): Matrix4[] {
  if (!mesh.isInstancedMesh) return [mesh.matrixWorld];
  return Array.from({ length: mesh.count }, (_, at) =>
    new Matrix4().fromArray(mesh.instanceMatrix.array, 16 * at).premultiply(mesh.matrixWorld),
  );
}

/** @internal */
export function trianglesOf(geometry: BufferGeometry, matrix = new Matrix4()): Triangles {
  const { index, drawRange } = geometry;
  const attribute = geometry.getAttribute("position");
  const positions = new Float32Array(3 * attribute.count);
  const point = new Vector3();
  for (let at = 0; at < attribute.count; at++)
    point
      .fromBufferAttribute(attribute, at)
      .applyMatrix4(matrix)
      .toArray(positions, 3 * at);
  const count = Math.max(0, Math.min(drawRange.count, (index ?? attribute).count - drawRange.start));
  // A mirror turns the faces over.
  const order = matrix.determinant() < 0 ? [0, 1, -1] : [0, 0, 0];
  const indices = new Uint32Array(count - (count % 3)).map((_, at) => {
    const corner = drawRange.start + at + order[at % 3];
    return index ? index.getX(corner) : corner;
  });
  return { positions, indices };
}

/** Bakes the meshes and instances under an object, in world space. Moving them later does not change the result. */
export function bakeObject(object: Object3D, options?: SceneOptions & BakeProgressOptions): NavMesh {
  return bake(levelFromObject(object, options), options);
}

/** The same, on another thread. */
export async function bakeObjectInWorker(
  object: Object3D,
  options?: SceneOptions & WorkerBakeOptions,
): Promise<NavMesh> {
  return bakeInWorker(levelFromObject(object, options), options);
}
