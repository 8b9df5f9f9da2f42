// Objects that draw navmeshes, paths, cones of sight and markup. A bake leaves them out.

import {
  BufferAttribute,
  BufferGeometry,
  Color,
  type ColorRepresentation,
  DoubleSide,
  Group,
  Line,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
  SphereGeometry,
} from "three";
import { mapDraw } from "../generated/drawing.js";
import type { DrawOptions, DrawnPart } from "../maps/drawing.js";
import type { Mark } from "../maps/markup.js";
import type { NavMesh } from "../maps/navmesh.js";
import type { Surface } from "../maps/surface.js";
import type { QueryOptions } from "../maps/types.js";
import type { PointLike } from "../points.js";

/** How a helper looks. */
export interface HelperOptions {
  /** By default a navmesh is blue, a path orange and a cone yellow, and marks follow their values' names. */
  color?: ColorRepresentation;
  /** Of faces. The default is 0.4. */
  opacity?: number;
  /** How far above the ground it is drawn. The default is 0.05. */
  lift?: number;
}

/** What the helpers have in common. */
export class Helper extends Group {
  constructor(
    /** The object that it was given. `lift` is read once, and the rest each time that it draws. */
    protected readonly options: HelperOptions = {},
  ) {
    super();
    this.userData.isWayfolkHelper = true;
    this.position.y = options.lift ?? 0.05;
  }

  /** Empties it, and frees its geometries and materials. */
  override dispose(): void {
    for (const part of this.children as Mesh<BufferGeometry, MeshBasicMaterial>[]) {
      part.geometry?.dispose();
      part.material?.dispose();
    }
    this.clear();
  }

  /** Adds triangles that show from both sides, at its opacity. Without indices, each three vertices are one. */
  protected addFaces(color: ColorRepresentation, positions: ArrayLike<number>, indices?: Uint32Array): void {
    const { opacity = 0.4 } = this.options;
    // The offset lifts what is on a wall or a ceiling too.
    const look = {
      color,
      opacity,
      transparent: true,
      depthWrite: false,
      side: DoubleSide,
      polygonOffset: true,
      polygonOffsetFactor: -1,
      polygonOffsetUnits: -1,
    };
    this.add(
      new Mesh(
        geometryOf(positions).setIndex(indices ? new BufferAttribute(indices, 1) : null),
        new MeshBasicMaterial(look),
      ),
    );
  }

  /** Adds a segment for each two points, or with three.js's `Line` as the kind, one line through them all. */
  protected addLines(color: ColorRepresentation, positions: ArrayLike<number>, Kind: typeof Line = LineSegments): void {
    this.add(new Kind(geometryOf(positions), new LineBasicMaterial({ color })));
  }
}

const drawingOf = (map: NavMesh | Surface, options: DrawOptions): DrawnPart[] => mapDraw(map.handle, options) as never;

function geometryOf(positions: ArrayLike<number>): BufferGeometry {
  return new BufferGeometry().setAttribute("position", new BufferAttribute(Float32Array.from(positions), 3));
}

function coordinates(point: PointLike): number[] {
  if ("x" in point) return "z" in point ? [point.x, point.y ?? 0, point.z] : [point.x, 0, point.y];
  return point.length === 2 ? [point[0], 0, point[1]] : [point[0], point[1], point[2]];
}

/** The ground that one body can stand on, with its walls outlined. */
export class NavMeshHelper extends Helper {
  constructor(
    /** A change to it shows only after `update`. Disposing of the helper does not free it. */
    readonly navmesh: NavMesh,
    /** Its look, and the body whose ground it draws. `update` reads them again, but for `lift`. */
    protected override readonly options: HelperOptions & QueryOptions = {},
  ) {
    super(options);
    if (navmesh) this.update();
  }

  /** Draws it again, after a change. */
  update(): this {
    const { color = 0x2fa8d8, radius, height, filter } = this.options;
    this.navmesh.prepare({ radius, height });
    const parts = drawingOf(this.navmesh, { radius, height, filter, edits: false, marks: false });
    this.dispose();
    this.addFaces(
      color,
      parts.flatMap(({ triangles }) => Array.from(triangles)),
    );
    this.addLines(new Color(color).multiplyScalar(0.3), parts.find(({ kind }) => kind === "walls")?.lines ?? []);
    return this;
  }
}

/** A line through some points, with a dot at each. */
export class PathHelper extends Helper {
  constructor(points: Iterable<PointLike> = [], options?: HelperOptions) {
    super(options);
    this.setPath(points);
  }

  /** Draws these in place of the last, or with `null`, nothing. A point with no height is at 0. */
  setPath(points: Iterable<PointLike> | null): this {
    const { color = 0xf08a24 } = this.options;
    const corners = Array.from(points ?? [], coordinates);
    const [dot, material] = [new SphereGeometry(0.08, 12, 8), new MeshBasicMaterial({ color })];
    this.dispose();
    if (corners.length > 0) this.addLines(color, corners.flat(), Line);
    for (const [x, y, z] of corners) this.add(new Mesh(dot, material).translateX(x).translateY(y).translateZ(z));
    return this;
  }
}

/** What an eye sees. */
export class ConeHelper extends Helper {
  /** Draws a `visibilityPolygon` round its eye. */
  setPolygon(eye: PointLike, polygon: Iterable<PointLike>): this {
    const [apex, rim] = [coordinates(eye), Array.from(polygon, coordinates)];
    this.dispose();
    this.addFaces(
      this.options.color ?? 0xf5d547,
      rim.flatMap((point, at) => [...apex, ...point, ...rim[(at + 1) % rim.length]]),
    );
    return this;
  }
}

/** If both are given, `colorOf` counts and `color` does not. */
export interface MarkupHelperOptions extends HelperOptions {
  /** A mark's colour, or null to leave it out. By default it follows the names of its values. */
  colorOf?: (mark: Mark) => ColorRepresentation | null;
}

/** The marks of a navmesh or a surface. */
export class MarkupHelper extends Helper {
  constructor(
    /** Whose marks it draws. A change to them shows only after `update`. */
    readonly map: NavMesh | Surface,
    /** `update` reads them again, but for `lift`. */
    protected override readonly options: MarkupHelperOptions = {},
  ) {
    super(options);
    if (map) this.update();
  }

  /** Draws them again, after a change. */
  update(): this {
    const { markup } = this.map;
    const marks = new Map(markup.marks.map((mark) => [mark.id, mark]));
    this.dispose();
    for (const { number, triangles, lines, ...part } of drawingOf(this.map, { ground: false, edits: false })) {
      const { colorOf = () => this.options.color ?? part.color } = this.options;
      const color = colorOf(marks.get(number)!);
      if (color === null) continue;
      if (triangles.length > 0) this.addFaces(color, triangles);
      if (lines.length > 0) this.addLines(color, lines);
    }
    return this;
  }
}

/** Whatever `draw` of `wayfolk/tools` gives: a map with its doors and links, or a world with its routes and cones. */
export class DrawingHelper extends Helper {
  /** Draws these in place of the last, each in its own colour unless the options have one. */
  setParts(parts: Iterable<DrawnPart>): this {
    this.dispose();
    for (const { triangles, lines, ...part } of parts) {
      const { color = part.color } = this.options;
      if (triangles.length > 0) this.addFaces(color, triangles);
      if (lines.length > 0) this.addLines(color, lines);
    }
    return this;
  }
}
