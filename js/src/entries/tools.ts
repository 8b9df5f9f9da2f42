// `wayfolk/tools`: scenarios, recordings, drawings, and why an agent stands still.

export * from "../tools/inspection.js";
export * from "../tools/recording.js";
export {
  type BuiltMap,
  type FileSource,
  type ScenarioEdit,
  type ScenarioFileOptions,
  type ScenarioFiles,
  type TreeCheck,
  type TreeFault,
  buildScenarioMap,
  checkTree,
  editScenario,
  fileText,
  scenarioInputs,
} from "../tools/scenario-files.js";
export * from "../tools/scenario.js";
