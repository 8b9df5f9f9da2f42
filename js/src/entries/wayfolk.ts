// `wayfolk`: the whole library.

import { loadWhole } from "../wasm/engine.js";
import type { WasmSource } from "../wasm/source.js";

export { Agent, type AgentConfig, type AgentOptions, type AgentStatus, createAgent } from "../agents/agent.js";
export {
  type BehaviorTree,
  type StepAgentOptions,
  type TickedTree,
  createBehaviorTree,
  stepAgent,
  tickTreeWithAgent,
} from "../agents/code-tree.js";
export { setAirspace } from "../agents/fliers.js";
export {
  action,
  alwaysSucceed,
  condition,
  cooldown,
  goToAction,
  idleAction,
  invert,
  isNearCondition,
  parallel,
  patrolAction,
  reactiveSelector,
  reactiveSequence,
  repeat,
  selector,
  sequence,
  timeout,
  wait,
} from "../agents/nodes.js";
export type { BehaviorContext, BehaviorNode, BehaviorStatus, BTNode } from "../agents/code-tree.js";
export type * from "../agents/orders.js";
export * from "../agents/platform.js";
export * from "../agents/schedule.js";
export * from "../agents/sidestep.js";
export {
  type Candidate,
  type Claim,
  type PlaceQuery,
  type PlaceTarget,
  type PlaceTest,
  askForPlace,
  claim,
  claimOf,
  findPlace,
  judgePlaces,
  release,
} from "../agents/tactics.js";
export * from "../agents/world-agent.js";
export type * from "../agents/world-types.js";
export { type CompileTreeOptions, type WorldTree, compileTree } from "../agents/world-tree.js";
export * from "../agents/world.js";
export * from "../behavior/index.js";
export * from "../maps/airspace.js";
export { NavGrid, collidersToObstacles, createNavGrid, createNavGridFromCells } from "../grids/nav-grid.js";
export type {
  Bounds,
  Bounds2D,
  CellSource,
  Collider,
  GridBodyOptions,
  NavGridFromCellsOptions,
  NavGridOptions,
} from "../grids/nav-grid.js";
export {
  createHierarchicalGrid,
  findPath,
  findPathHierarchical,
  hasLineOfSight,
  nearestWalkableCell,
  smoothPath,
} from "../grids/paths.js";
export type { FindPathOptions, HierarchicalGrid, HierarchyEdge, HierarchyNode } from "../grids/paths.js";
export * from "../grids/turns.js";
export * from "../maps/bake.js";
export * from "../maps/cost-field.js";
export type * from "../maps/drawing.js";
export * from "../maps/files.js";
export type { Geometry, Level, LevelObject, Terrain, Triangles } from "../maps/level.js";
export type { WarningOptions } from "../maps/warnings.js";
export { brushFromBytes, brushToBytes } from "../maps/markup.js";
export type { Brush, BrushTip, FoundMark, Mark, Markup, SurveyOptions, Value } from "../maps/markup.js";
export { NavMesh } from "../maps/navmesh.js";
export type {
  LinkLimits,
  NavMeshPathOptions,
  NavMeshQueryOptions,
  PointOfPlan,
  Polygon,
  RandomPointOptions,
  WhyOptions,
} from "../maps/navmesh.js";
export type * from "../maps/polygons.js";
export * from "../maps/surface.js";
export type * from "../maps/types.js";
export * from "../maps/worker.js";
export type {
  Bytes,
  Obstacle,
  Obstacle2D,
  PathPoint,
  PlaneOptions,
  Point2,
  PointFor,
  PointLike,
  Vec3,
} from "../points.js";
export type { WasmSource };

/** Hands over `wayfolk.wasm`. With bytes or a module it is ready at once, and with a loader when the promise is. */
export function loadWasm(source: WasmSource): Promise<void> {
  return loadWhole(source, "wayfolk.wasm", "wayfolk_world_step");
}
