// A step of 1,000 agents on the field, and a read of every position, against recast-navigation and navcat.

import assert from "node:assert/strict";
import { DEFAULT_QUERY_FILTER, createFindNearestPolyResult, findNearestPoly } from "navcat";
import { crowd as navcatCrowd } from "navcat/blocks";
import { Crowd } from "recast-navigation";
import { World } from "../../js/dist/esm/entries/wayfolk.js";
import { BODY, LEVELS, bakeNavcat, bakeOurs, bakeRecast, triple, trips } from "./inputs.js";
import { compare, note } from "./measure.js";

const [AGENTS, TICK, SPEED, ACCELERATION] = [1000, 1 / 30, 3.5, 8];
const [WARM_STEPS, RUN, RUNS] = [150, 5, 30];
/** Recast's demo: anticipate turns, avoid obstacles, and optimise the corridor. */
const PARAMETERS = {
  ...BODY,
  maxSpeed: SPEED,
  maxAcceleration: ACCELERATION,
  collisionQueryRange: 12 * BODY.radius,
  pathOptimizationRange: 30 * BODY.radius,
  separationWeight: 0,
  updateFlags: 1 | 2 | 8 | 16,
};

export function crowd() {
  const level = LEVELS.field();
  const mesh = bakeOurs(level);
  const journeys = trips(mesh, AGENTS);

  const world = new World(mesh);
  for (const [position, goal] of journeys)
    world.spawn({ position, speed: SPEED, acceleration: ACCELERATION, avoid: "crowd" }).goTo(goal);

  const recast = new Crowd(bakeRecast(level), { maxAgents: AGENTS, maxAgentRadius: BODY.radius });
  const recastAgents = journeys.map(([position]) => recast.addAgent(position, PARAMETERS));
  recastAgents.forEach((agent, at) => agent.requestMoveTarget(journeys[at][1]));

  const [navMesh, navcat] = [bakeNavcat(level), navcatCrowd.create(BODY.radius)];
  for (const [position, goal] of journeys) {
    const id = navcatCrowd.addAgent(navcat, navMesh, triple(position), {
      ...PARAMETERS,
      queryFilter: DEFAULT_QUERY_FILTER,
    });
    const nearest = findNearestPoly(
      createFindNearestPolyResult(),
      navMesh,
      triple(goal),
      [1, 1, 1],
      DEFAULT_QUERY_FILTER,
    );
    navcatCrowd.requestMoveTarget(navcat, id, nearest.nodeRef, nearest.position);
  }

  /** @type {Record<string, () => ArrayLike<number>>} */
  const steps = {
    wayfolk: () => (world.step(TICK), world.positions),
    "recast-navigation": () => (recast.update(TICK), recastAgents.flatMap((agent) => triple(agent.position()))),
    navcat: () => (
      navcatCrowd.update(navcat, navMesh, TICK),
      Object.values(navcat.agents).flatMap(({ position }) => position)
    ),
  };
  const run = (/** @type {() => unknown} */ step, /** @type {number} */ count) => Array.from({ length: count }, step);
  for (const step of Object.values(steps)) run(step, WARM_STEPS);
  const sides = Object.entries(steps).map(([side, step]) => [side, () => run(step, RUN)]);
  compare("a step of 1,000 agents", { rounds: RUNS, count: RUN, unit: "ms" }, Object.fromEntries(sides));

  const gains = Object.values(steps).map((step) => {
    const now = step();
    const gained = journeys.map(
      ([from, to], at) =>
        Math.hypot(from.x - to.x, from.z - to.z) - Math.hypot(now[3 * at] - to.x, now[3 * at + 2] - to.z),
    );
    return gained.reduce((a, b) => a + b) / AGENTS;
  });
  assert(gains[0] > 0.8 * SPEED * world.time, "our agents did not get on");
  note(
    `mean gain on the goal in ${world.time.toFixed(0)} s: ${gains.map((gain) => `${gain.toFixed(1)} m`).join(", ")}`,
  );
}
