// The agents, and for the selected one its route, its cone and its order.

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
import type { Body } from "wayfolk/slim";
import type { Member } from "../run/cast.js";
import type { Run } from "../run/run.js";
import type { Group, Order } from "../work/work.js";
import { COLORS, groupColor } from "./colors.js";
import { Layer, dots, flat, material, polyline, ring, tint } from "./shapes.js";

const UP = new Vector3(0, 1, 0);

/** An agent on a grid or a ready-made navmesh may have no size of its own. */
export function drawnBody({ agent }: Member, { ground }: Run): Body {
  const { radius, height } = ground.navmesh ? agent.body : { ...ground.queries.body, radius: agent.body.radius };
  const usual = ground.queries.body;
  return { radius: ground.built.kind === "surface" ? usual.radius : radius || usual.radius || height / 5, height };
}

export class FigureLayer extends Layer {
  private bodies: Body[] = [];
  private posedAt = -1;

  update(run: Run): boolean {
    const { members } = run.cast;
    const isNew = this.show([run, members.length], () => {
      this.bodies = members.map((member) => drawnBody(member, run));
      const trunk = new CapsuleGeometry(1, 2, 4, 10).translate(0, 2, 0).scale(1, 1 / 4, 1);
      const visor = new BoxGeometry(1.1, 0.1, 0.7).translate(0, 0.76, 0.75);
      const [trunks, visors] = [trunk, visor].map(
        (geometry) => new InstancedMesh(geometry, material(MeshLambertMaterial, {}), members.length),
      );
      members.forEach(({ group }, at) => {
        trunks.setColorAt(at, new Color(groupColor(group)));
        visors.setColorAt(at, new Color("white"));
      });
      return members.length > 0 ? [trunks, visors] : [];
    });
    if (!isNew && this.posedAt === run.tick) return false;
    this.posedAt = run.tick;
    this.pose(run);
    return true;
  }

  private pose({ world, cast, ground }: Run): void {
    const [{ positions, headings }, figure, tilt] = [world, new Object3D(), new Quaternion()];
    cast.members.forEach(({ agent }, at) => {
      const { radius, height } = this.bodies[at];
      figure.position.fromArray(positions, 3 * agent.index);
      figure.quaternion.setFromAxisAngle(UP, headings[agent.index]);
      if (ground.built.kind === "surface")
        figure.quaternion.premultiply(tilt.setFromUnitVectors(UP, new Vector3().copy(agent.normal ?? UP)));
      figure.scale.set(radius, height, radius);
      figure.updateMatrix();
      for (const mesh of this.children as InstancedMesh[]) mesh.setMatrixAt(at, figure.matrix);
    });
    for (const mesh of this.children as InstancedMesh[])
      [mesh.instanceMatrix.needsUpdate, mesh.frustumCulled] = [true, false];
  }
}

export const hasCone = ({ sightRange, fieldOfView }: Group): boolean => sightRange !== null || fieldOfView !== null;

export function drawSelected(member: Member, run: Run, group: Group, order?: Order): Object3D[] {
  const [{ agent }, { radius, height }, color] = [member, drawnBody(member, run), groupColor(group.id)];
  const [{ position, route }, rim] = [agent, hasCone(group) ? agent.visibilityPolygon() : []];
  const fan = flat(rim.flatMap((point, at) => [position, point, rim[(at + 1) % rim.length]]));
  const waypoints = !order ? [] : "points" in order ? order.points : "point" in order ? [order.point] : [];
  return [
    tint(Float32Array.from(fan), () => (agent.seesTarget ? COLORS.bad : COLORS.cone), 0.55, 3).translateY(height / 30),
    ring(position, 1.5 * radius, COLORS.cursor, 2.5),
    polyline([position, ...route], color),
    dots(route.slice(-1), height / 12, color),
    ...waypoints.map((point) => ring(point, order?.type === "wander" ? order.radius : radius, color)),
  ];
}
