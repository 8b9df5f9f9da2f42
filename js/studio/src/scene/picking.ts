// Which of the placed things is under a pixel.

import { Box3, Matrix4, Vector2, Vector3 } from "three";
import type { Actor, Vec3 } from "wayfolk/tools/slim";
import { desk } from "../desk.js";
import { distance } from "../maps/queries.js";
import { type Table, type Thing, listOf, numberOr, pointOf, pointsIn, thingsOf } from "../project/document.js";
import { radians } from "../project/tables.js";
import type { Studio } from "../studio.js";
import type { Camera } from "./camera.js";

/** In pixels: how near a click must be to an agent, a link or a mark. */
const REACH = 14;

export function actorAt({ run }: Studio, camera: Camera, pixel: Vector2): Actor | null {
  let [nearest, least]: [Actor | null, number] = [null, Infinity];
  for (const actor of run.actors) {
    const feet = new Vector3().fromArray(run.world.positions, 3 * actor.agent.index);
    const [low, high] = [feet, feet.clone().setY(feet.y + run.ground.queries.body.height)].map((point) =>
      camera.pixelOf(point),
    );
    const gap = Math.min(...[0, 0.25, 0.5, 0.75, 1].map((share) => low.clone().lerp(high, share).distanceTo(pixel)));
    if (feet.y <= desk.cut && gap < Math.min(least, Math.max(REACH, low.distanceTo(high) / 3)))
      [nearest, least] = [actor, gap];
  }
  return nearest;
}

/** A box round a shape, and the frame that it is in. */
function boundsOf(table: Table): [Box3, Matrix4] | null {
  const [at, height, radius] = [pointOf(table.at), numberOr(table.height, 0), numberOr(table.radius, 0)];
  if (!at) {
    const box = new Box3().setFromPoints(pointsIn(table).map(({ point }) => new Vector3().copy(point)));
    box.max.y = box.min.y + height;
    return table.corners ? [box, new Matrix4()] : null;
  }
  const [x, y, z] = table.size ? (listOf(table.size) as number[]) : [2 * radius, height, 2 * radius];
  const frame = new Matrix4().makeRotationY(radians(numberOr(table.heading, 0))).setPosition(at.x, at.y, at.z);
  return [new Box3(new Vector3(-x / 2, 0, -z / 2), new Vector3(x / 2, y, z / 2)), frame];
}

/** A solid comes before a link, and that before what lies on the ground. `ground` is where the pixel meets the level. */
export function thingAt({ doc }: Studio, camera: Camera, pixel: Vector2, ground: Vec3): Thing | null {
  const ray = camera.rayThrough(pixel);
  const depthOf = (table: Table): number => {
    const [box, frame] = boundsOf(table) ?? [];
    const hit = box && frame && ray.clone().applyMatrix4(frame.clone().invert()).intersectBox(box, new Vector3());
    return hit ? hit.applyMatrix4(frame).distanceTo(ray.origin) : Infinity;
  };
  const gapOf = (table: Table): number => {
    const points = pointsIn(table).map(({ point }) => point);
    const middles = points.slice(1).map((point, at) => new Vector3().copy(point).lerp(points[at], 0.5));
    const gaps = [...points, ...middles].map((point) =>
      distance(point, ground) <= numberOr(table.radius, 0) ? REACH : camera.pixelOf(point).distanceTo(pixel),
    );
    return gaps.reduce((least, gap) => (gap <= REACH ? Math.min(least, gap) : least), Infinity);
  };
  const best = (things: Thing[], measure: (table: Table) => number): Thing | null => {
    const measured = things.reverse().map((thing) => ({ thing, amount: measure(doc[thing.list][thing.index]) }));
    return measured.filter(({ amount }) => amount < Infinity).sort((a, b) => a.amount - b.amount)[0]?.thing ?? null;
  };
  return (
    best(thingsOf(doc, "obstacle", "door"), depthOf) ??
    best(thingsOf(doc, "link"), gapOf) ??
    best(thingsOf(doc, "mark", "cells"), gapOf) ??
    best(thingsOf(doc, "area", "cost_layer"), depthOf)
  );
}
