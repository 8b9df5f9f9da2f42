// The agents, as figures.

import {
  BoxGeometry,
  CapsuleGeometry,
  Color,
  InstancedMesh,
  MeshLambertMaterial,
  Object3D,
  Quaternion,
  Vector3,
} from "three";
import type { Actor, Body } from "wayfolk/tools/slim";
import type { Run } from "../run/player.js";
import { Layer, material } from "./shapes.js";

const UP = new Vector3(0, 1, 0);

/** `drop` is how far below the agent's position it begins. */
type Figure = Body & { drop: number };

/** An agent on a grid or a ready-made navmesh may have no size of its own. */
function drawnBody({ agent }: Actor, { ground }: Run): Figure {
  if (agent.flies) return { ...agent.body, drop: agent.body.radius };
  const { radius, height } = ground.navmesh ? agent.body : { ...ground.queries.body, radius: agent.body.radius };
  const usual = ground.queries.body;
  return {
    radius: ground.built.map.kind === "surface" ? usual.radius : radius || usual.radius || height / 5,
    height,
    drop: 0,
  };
}

export class FigureLayer extends Layer {
  private bodies: Figure[] = [];
  private posedAt = -1;

  update(run: Run): boolean {
    const members = run.actors;
    const isNew = this.show([run], () => {
      this.bodies = members.map((member) => drawnBody(member, run));
      const trunk = new CapsuleGeometry(1, 2, 4, 10).translate(0, 2, 0).scale(1, 1 / 4, 1);
      const visor = new BoxGeometry(1.1, 0.1, 0.7).translate(0, 0.76, 0.75);
      const [trunks, visors] = [trunk, visor].map(
        (geometry) => new InstancedMesh(geometry, material(MeshLambertMaterial, {}), members.length),
      );
      members.forEach(({ color }, at) => {
        trunks.setColorAt(at, new Color(color));
        visors.setColorAt(at, new Color("white"));
      });
      return members.length > 0 ? [trunks, visors] : [];
    });
    if (!isNew && this.posedAt === run.tick) return false;
    this.posedAt = run.tick;
    this.pose(run);
    return true;
  }

  private pose({ world, actors, ground }: Run): void {
    const [{ positions, headings }, figure, tilt] = [world, new Object3D(), new Quaternion()];
    actors.forEach(({ agent }, at) => {
      const { radius, height, drop } = this.bodies[at];
      figure.position.fromArray(positions, 3 * agent.index);
      figure.position.y -= drop;
      figure.quaternion.setFromAxisAngle(UP, headings[agent.index]);
      if (ground.built.map.kind === "surface")
        figure.quaternion.premultiply(tilt.setFromUnitVectors(UP, new Vector3().copy(agent.normal ?? UP)));
      figure.scale.set(radius, height, radius);
      figure.updateMatrix();
      for (const mesh of this.children as InstancedMesh[]) mesh.setMatrixAt(at, figure.matrix);
    });
    for (const mesh of this.children as InstancedMesh[])
      [mesh.instanceMatrix.needsUpdate, mesh.frustumCulled] = [true, false];
  }
}
