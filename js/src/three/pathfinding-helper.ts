// The debugging markers of three-pathfinding.

import {
  type BufferGeometry,
  ConeGeometry,
  CylinderGeometry,
  Mesh,
  MeshBasicMaterial,
  OctahedronGeometry,
  SphereGeometry,
} from "three";
import type { Vec3 } from "../points.js";
import { Helper, PathHelper } from "./helpers.js";

/** Each marker is hidden until it is set. */
export class PathfindingHelper extends Helper {
  private readonly playerPart = this.addPart(new SphereGeometry(0.25, 20, 12), 0xe4572e);
  private readonly targetPart = this.addPart(new OctahedronGeometry(0.25), 0xf5c518);
  private readonly nodePart = this.addPart(new CylinderGeometry(0.05, 0.05, 0.8, 8), 0x3d5a80);
  private readonly stepPart = this.addPart(new ConeGeometry(0.08, 1, 8), 0xe0e0d0);
  private readonly pathPart = new PathHelper([], { color: 0x17bebb, lift: 0.2 });

  constructor() {
    super({ lift: 0 });
    this.add(this.pathPart);
  }

  /** The line begins at the player. */
  setPath(path: readonly Vec3[]): this {
    this.pathPart.setPath([this.playerPart.position, ...(path ?? [])]);
    return this;
  }

  /** Shows a red ball there. Call it before `setPath`, whose line begins at it. */
  setPlayerPosition(position: Vec3): this {
    return this.showPart(this.playerPart, position);
  }

  /** Shows a yellow octahedron there. */
  setTargetPosition(position: Vec3): this {
    return this.showPart(this.targetPart, position);
  }

  /** Shows a blue post there, as for the centroid of a `ZoneNode`. */
  setNodePosition(position: Vec3): this {
    return this.showPart(this.nodePart, position);
  }

  /** Shows a pale cone there, as for the end of a `clampStep`. */
  setStepPosition(position: Vec3): this {
    return this.showPart(this.stepPart, position);
  }

  /** Hides them all. */
  reset(): this {
    for (const marker of [this.playerPart, this.targetPart, this.nodePart, this.stepPart]) marker.visible = false;
    this.pathPart.setPath([]);
    return this;
  }

  override dispose(): void {
    this.pathPart.dispose();
    super.dispose();
  }

  private addPart(geometry: BufferGeometry, color: number): Mesh {
    const marker = new Mesh(geometry, new MeshBasicMaterial({ color }));
    marker.visible = false;
    this.add(marker);
    return marker;
  }

  private showPart(marker: Mesh, position: Vec3): this {
    marker.position.copy(position);
    marker.visible = true;
    return this;
  }
}
