export {
  ConeHelper,
  DrawingHelper,
  type Helper,
  type HelperOptions,
  MarkupHelper,
  type MarkupHelperOptions,
  NavMeshHelper,
  PathHelper,
} from "../three/helpers.js";
export { type SceneOptions, bakeObject, bakeObjectInWorker, levelFromObject } from "../three/level.js";
export * from "../three/pathfinding-helper.js";
export * from "../three/pathfinding.js";
