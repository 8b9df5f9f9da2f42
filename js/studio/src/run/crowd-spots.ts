// Where the members of a new crowd start.

import type { Vec3 } from "wayfolk/slim";
import { type Queries, distance } from "../maps/queries.js";

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** Up to `count` places that do not overlap, and can be walked to from the centre. They lie as a sunflower's seeds do. */
export function crowdSpots(queries: Queries, center: Vec3, count: number, spread: number): Vec3[] {
  const [spots, gap] = [[center], 2.1 * Math.max(queries.body.radius, queries.body.height / 10)];
  // Each round is denser, to make up for the seeds that fell on walls.
  for (const seeds of [count, 2 * count, 6 * count]) {
    for (let seed = 1; seed < seeds && spots.length < count; seed++) {
      const [angle, reach] = [seed * GOLDEN_ANGLE, spread * Math.sqrt(seed / seeds)];
      const spot = queries.nearest({
        ...center,
        x: center.x + reach * Math.cos(angle),
        z: center.z + reach * Math.sin(angle),
      });
      if (!spot || spots.some((other) => distance(other, spot) < gap)) continue;
      const { outcome, length } = queries.path(center, spot);
      if (outcome === "complete" && length <= 2 * spread) spots.push(spot);
    }
  }
  return spots;
}
