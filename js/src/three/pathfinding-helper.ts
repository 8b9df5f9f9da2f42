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
  private readonly player = this.marker(new SphereGeometry(0.25, 20, 12), 0xe4572e);
  private readonly target = this.marker(new OctahedronGeometry(0.25), 0xf5c518);
  private readonly node = this.marker(new CylinderGeometry(0.05, 0.05, 0.8, 8), 0x3d5a80);
  private readonly step = this.marker(new ConeGeometry(0.08, 1, 8), 0xe0e0d0);
  private readonly path = new PathHelper([], { color: 0x17bebb, lift: 0.2 });

  constructor() {
    super({ lift: 0 });
    this.add(this.path);
  }

  /** The line begins at the player. */
  setPath(path: readonly Vec3[]): this {
    this.path.setPath([this.player.position, ...(path ?? [])]);
    return this;
  }

  setPlayerPosition(position: Vec3): this {
    return this.show(this.player, position);
  }

  setTargetPosition(position: Vec3): this {
    return this.show(this.target, position);
  }

  setNodePosition(position: Vec3): this {
    return this.show(this.node, position);
  }

  setStepPosition(position: Vec3): this {
    return this.show(this.step, position);
  }

  /** Hides them all. */
  reset(): this {
    for (const marker of [this.player, this.target, this.node, this.step]) marker.visible = false;
    this.path.setPath([]);
    return this;
  }

  override dispose(): void {
    this.path.dispose();
    super.dispose();
  }

  private marker(geometry: BufferGeometry, color: number): Mesh {
    const marker = new Mesh(geometry, new MeshBasicMaterial({ color }));
    marker.visible = false;
    this.add(marker);
    return marker;
  }

  private show(marker: Mesh, position: Vec3): this {
    marker.position.copy(position);
    marker.visible = true;
    return this;
  }
}
