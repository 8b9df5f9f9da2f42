// Makes the objects that the layers draw, and frees them.

import {
  BufferAttribute,
  BufferGeometry,
  Color,
  DoubleSide,
  Group,
  InstancedMesh,
  type Material,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  type Object3D,
  SphereGeometry,
  Vector3,
} from "three";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { LineSegments2 } from "three/addons/lines/LineSegments2.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";
import type { Triangles, Vec3 } from "wayfolk/tools/slim";

/** A part of the scene that is made again when what it shows has changed. */
export class Layer extends Group {
  private inputs: unknown[] | null = null;

  /** It tells whether it made anything. */
  show(inputs: unknown[], make: () => Object3D[]): boolean {
    if (this.inputs?.length === inputs.length && this.inputs.every((input, at) => input === inputs[at])) return false;
    const old = [...this.children] as Mesh<BufferGeometry, Material>[];
    this.inputs = inputs;
    this.clear();
    for (const part of old) {
      part.geometry.dispose();
      if (part instanceof InstancedMesh) part.dispose();
    }
    for (const part of make()) this.add(part);
    return true;
  }
}

const materials = new Map<string, Material>();

/** Materials are kept, since freeing the last of a kind would make the next compile its shader again. */
export function material<Options extends object>(Kind: new (options: Options) => Material, options: Options): Material {
  const key = Kind.name + JSON.stringify(options);
  if (!materials.has(key)) materials.set(key, new Kind(options));
  return materials.get(key)!;
}

export const flat = (points: readonly Vec3[]): number[] => points.flatMap(({ x, y, z }) => [x, y, z]);

export function geometryOf(positions: Float32Array): BufferGeometry {
  return new BufferGeometry().setAttribute("position", new BufferAttribute(positions, 3));
}

/** Nine numbers for each triangle. */
export function unindexed({ positions, indices }: Triangles): Float32Array {
  return new Float32Array(3 * indices.length).map((_, at) => positions[3 * indices[Math.floor(at / 3)] + (at % 3)]);
}

/** Triangles that lie on the ground, and show over it. A higher `rank` shows over a lower one. */
export function tint(corners: Float32Array, colorOf: (triangle: number) => string, opacity: number, rank = 1): Mesh {
  const [colors, parsed] = [new Float32Array(corners.length), new Map<string, Color>()];
  for (let corner = 0; corner < corners.length / 3; corner++) {
    const name = colorOf(Math.floor(corner / 3));
    if (!parsed.has(name)) parsed.set(name, new Color(name));
    parsed.get(name)!.toArray(colors, 3 * corner);
  }
  const offset = { polygonOffset: true, polygonOffsetFactor: -rank, polygonOffsetUnits: -4 * rank };
  const look = {
    vertexColors: true,
    transparent: true,
    opacity,
    depthWrite: false,
    side: DoubleSide,
    forceSinglePass: true,
    ...offset,
  };
  const mesh = new Mesh(
    geometryOf(corners).setAttribute("color", new BufferAttribute(colors, 3)),
    material(MeshBasicMaterial, look),
  );
  mesh.renderOrder = rank;
  return mesh;
}

/** Six numbers for each segment. The width is in pixels. */
export function segments(ends: ArrayLike<number>, color: string, width: number, isOnTop = false): Object3D {
  const look = {
    color,
    linewidth: width,
    depthTest: !isOnTop,
    transparent: true,
    polygonOffset: true,
    polygonOffsetFactor: -2,
    polygonOffsetUnits: -8,
  };
  const lines = new LineSegments2(
    new LineSegmentsGeometry().setPositions(Float32Array.from(ends)),
    material(LineMaterial, look) as LineMaterial,
  );
  return Object.assign(lines, { renderOrder: isOnTop ? 9 : 4, visible: ends.length > 0 });
}

/** It shows through walls. */
export function polyline(points: readonly Vec3[], color: string, width = 3): Object3D {
  return segments(flat(points.slice(1).flatMap((point, at) => [points[at], point])), color, width, true);
}

export function ring({ x, y, z }: Vec3, radius: number, color: string, width = 2): Object3D {
  const angles = Array.from({ length: 33 }, (_, step) => (step * Math.PI) / 16);
  return polyline(
    angles.map((angle) => ({ x: x + radius * Math.cos(angle), y, z: z + radius * Math.sin(angle) })),
    color,
    width,
  );
}

export function dots(points: readonly Vec3[], radius: number, color: string): Object3D {
  const look = material(MeshBasicMaterial, { color, depthTest: false, transparent: true });
  const mesh = new InstancedMesh(new SphereGeometry(radius, 12, 8), look, points.length);
  points.forEach((point, at) => mesh.setMatrixAt(at, new Matrix4().setPosition(new Vector3().copy(point))));
  return Object.assign(mesh, { renderOrder: 10 });
}
