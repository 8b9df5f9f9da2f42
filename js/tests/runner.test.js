// `BehaviorRunner`, steering and sight.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  BehaviorRunner,
  Obstacles,
  ReplanningPathFollower,
  State,
  canSeeTarget,
  fleeFromTarget,
  followPath,
  isTargetWithin,
  moveTo,
  moveToTarget,
  moveToTargetAvoiding,
  visibilityPolygon,
} from "wayfolk/behavior";
import { near } from "./support/levels.js";

const xy = (x, y) => ({ x, y });

function entity(more = {}) {
  return {
    config: { speed: 2 },
    position: xy(0, 0),
    target: xy(4, 0),
    facing: 0,
    obstacles: null,
    getPosition() {
      return this.position;
    },
    setPosition(position) {
      this.position = position;
    },
    getFacingDeg() {
      return this.facing;
    },
    getTarget() {
      return this.target;
    },
    getObstacles() {
      return this.obstacles;
    },
    getDeltaTime: () => 0.5,
    ...more,
  };
}

test("sight heeds range, cone and obstacles, and the polygon agrees", () => {
  const agent = entity({ facing: 180 });
  assert(canSeeTarget(agent));
  agent.config = { speed: 1, fovDeg: 90, sightRange: 5 };
  assert.deepEqual(
    [180, 46, 44, -44].map((facing) => canSeeTarget({ ...agent, facing })),
    [false, false, true, true],
  );
  assert(
    canSeeTarget({ ...agent, facing: 90, target: xy(0, 5) }) &&
      !canSeeTarget({ ...agent, facing: 90, target: xy(0, 5.1) }),
  );
  const obstacles = new Obstacles();
  Object.assign(agent, { facing: 0, obstacles });
  const adds = [
    () => obstacles.addSegment(xy(2, -9), xy(2, 9)),
    () => obstacles.addRectangle(xy(2, -9), xy(3, 9)),
    () => obstacles.addPolygon([xy(2, -9), xy(3, 0), xy(2, 9)]),
    () => obstacles.addCircle(xy(2, 0), 0.5),
  ];
  for (const add of adds) {
    const id = add();
    assert(!canSeeTarget(agent));
    assert.deepEqual(
      [obstacles.size, obstacles.remove(id), obstacles.remove(id), canSeeTarget(agent)],
      [1, true, false, true],
    );
  }
  adds[0]();
  const polygon = visibilityPolygon(agent);
  assert.deepEqual(polygon[0], xy(0, 0));
  near(polygon[1], xy(2, -2));
  near(polygon.at(-1), xy(2, 2));
  assert(!canSeeTarget({ ...agent, target: null }));
  assert.deepEqual([isTargetWithin(agent, 4), isTargetWithin(agent, 3.9)], [true, false]);
});

test("moves go at the agent's speed, and never overshoot", () => {
  const agent = entity({ target: xy(0, 2.5) });
  assert.deepEqual(
    [1, 2, 3].map(() => moveToTarget(agent)),
    [State.RUNNING, State.RUNNING, State.SUCCEEDED],
  );
  assert.deepEqual(agent.position, xy(0, 2.5));
  assert.equal(moveTo(agent, xy(0, 2)), State.SUCCEEDED);
  assert.equal(moveTo(agent, 3, 2), State.RUNNING);
  agent.target = xy(5, 2);
  assert.equal(fleeFromTarget(agent), State.RUNNING);
  near(agent.position, xy(0, 2));
  assert.equal(moveToTarget({ ...agent, target: null }), State.FAILED);
});

test("followPath keeps its place between calls, and leaves the waypoints alone", () => {
  const agent = entity();
  const states = [1, 2, 3, 4].map(() => followPath(agent, Object.freeze([xy(1.5, 0), xy(1.5, 2.5)])));
  assert.deepEqual([states.indexOf(State.SUCCEEDED), agent.position], [3, xy(1.5, 2.5)]);
});

test("moveToTargetAvoiding follows the planner, fails with no route, and goes straight with no planner", () => {
  const [planned, lost, plain] = [
    entity({ findPath: (from, to) => [from, xy(0, 3), to] }),
    entity({ findPath: () => null }),
    entity(),
  ];
  assert.deepEqual([planned, lost, plain].map(moveToTargetAvoiding), [State.RUNNING, State.FAILED, State.RUNNING]);
  assert.deepEqual([planned.position, lost.position, plain.position], [xy(0, 1), xy(0, 0), xy(1, 0)]);
});

test("a follower plans again for each of its reasons", () => {
  const world = { revision: "a", isOpen: true };
  const agent = entity({ target: xy(100, 0), findPath: (_, to) => (world.isOpen ? [to] : null) });
  const reasons = [];
  const follower = new ReplanningPathFollower({
    maxAgeSeconds: 1.2,
    targetMoveDistance: 2,
    unreachableRetrySeconds: 1,
    getNavigationRevision: () => world.revision,
    onReplan: (replan) => reasons.push(replan.reason),
  });
  const steps = (count) => Array.from({ length: count }, () => follower.step(agent));
  steps(4);
  agent.target = xy(100, 3);
  steps(1);
  assert.deepEqual(follower.route, [xy(100, 3)]);
  Object.assign(world, { revision: "b", isOpen: false });
  assert.deepEqual(steps(2), [State.FAILED, State.FAILED]);
  world.isOpen = true;
  assert.deepEqual(steps(1), [State.RUNNING]);
  assert.deepEqual(reasons, ["noRoute", "expired", "targetMoved", "navigationChanged", "retry"]);
});

test("step drives waits, getDeltaTime drives movement, and custom functions get the agent first", () => {
  const [agent, calls] = [entity(), []];
  const text = 'root { sequence { condition [CanSeeTarget] wait [300] action [MoveTo 0 2] action [Shout, "hey"] } }';
  const runner = new BehaviorRunner(text, agent, { Shout: (...args) => (calls.push(args), State.SUCCEEDED) });
  const positions = [0.1, 0.1, 0.1, 0.1].map((seconds) => (runner.step(seconds), agent.position.y));
  assert.deepEqual([positions, calls, runner.getState()], [[0, 0, 1, 2], [[agent, "hey"]], State.SUCCEEDED]);
  assert.equal(
    new BehaviorRunner("root { condition [CanSeeTarget] }", agent, { CanSeeTarget: () => false }).step(0),
    State.FAILED,
  );
});

test("a runner with replanning options keeps its route", () => {
  let plans = 0;
  const agent = entity({ target: xy(50, 0), findPath: (_, to) => (plans++, [to]) });
  const runner = new BehaviorRunner("root { action [MoveToTargetAvoiding] }", agent, undefined, {
    pathReplanning: { maxAgeSeconds: 100 },
  });
  for (let step = 0; step < 10; step++) runner.step(0.5);
  assert.deepEqual([plans, agent.position], [1, xy(10, 0)]);
});

test("snapshots are deeply frozen, and transitions are numbered and bounded", () => {
  const seen = [];
  const options = {
    random: () => 0.99,
    diagnostics: { traceCapacity: 3, onNodeStateChange: (change) => seen.push(change) },
  };
  const runner = new BehaviorRunner("root { lotto { wait [1] wait [200] } }", entity(), {}, options);
  runner.step(0.1);
  const snapshot = runner.getSnapshot();
  runner.step(0.1);
  const waits = snapshot.children[0].children;
  assert.deepEqual(
    waits.map(({ state }) => state),
    [State.READY, State.RUNNING],
  );
  assert([snapshot, snapshot.children, waits, waits[1]].every(Object.isFrozen));
  assert.deepEqual(
    seen.map(({ sequence, step }) => [sequence, step]),
    [
      [1, 1],
      [2, 1],
      [3, 1],
      [4, 2],
      [5, 2],
      [6, 2],
    ],
  );
  assert.deepEqual(runner.getRecentTransitions(), seen.slice(3));
  assert.equal(seen[0].id, waits[1].id);
  runner.clearTransitions();
  assert.deepEqual(runner.getRecentTransitions(), []);
  const quiet = new BehaviorRunner("root { wait }", entity());
  quiet.step(1);
  assert.deepEqual(quiet.getRecentTransitions(), []);
});

test("unknown names and unfit numbers are errors that say what is wrong", () => {
  assert.throws(() => new BehaviorRunner("root {\n action [Shuot] }", entity(), { Shout() {} }), /2.*Shuot.*Shout/s);
  assert.throws(() => new BehaviorRunner("root { action [MoveTo] }", entity()), /MoveTo/);
  const runner = new BehaviorRunner("root { wait }", entity());
  for (const seconds of [NaN, -1, Infinity, undefined]) assert.throws(() => runner.step(seconds), /`seconds` must be/);
  assert.throws(() => moveToTarget(entity({ config: {} })), /`speed` must be a number/);
  const agent = entity({ getDeltaTime: () => NaN });
  assert.throws(() => moveToTarget(agent), /`getDeltaTime\(\)` must be a finite number/);
  assert.deepEqual(agent.position, xy(0, 0));
});

test("the arrive radius is 0.1 unless the config says otherwise", () => {
  const standing = (x, config) => moveToTarget(entity({ target: xy(x, 0), config: { speed: 0, ...config } }));
  const states = [standing(0.09), standing(0.11), standing(0.9, { arriveRadius: 1 })];
  assert.deepEqual(states, [State.SUCCEEDED, State.RUNNING, State.SUCCEEDED]);
});
