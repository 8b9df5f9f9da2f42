// A scenario under way. It runs the code that `wayfolk run` does, to the same hash.

import type { WorldAgent } from "../agents/world-agent.js";
import { World } from "../agents/world.js";
import * as abi from "../generated/tools.js";
import { NavGrid, gridHandle } from "../grids/nav-grid.js";
import { objectsOf } from "../maps/level.js";
import { NavMesh, navMeshHandle } from "../maps/navmesh.js";
import { Surface } from "../maps/surface.js";
import { optionsOf } from "../wasm/checks.js";
import { Handle } from "../wasm/engine.js";
import { type BuiltMap, type ScenarioFileOptions, type ScenarioFiles, callbacksOf } from "./scenario-files.js";

/** How a scenario is started. */
export interface ScenarioOptions extends ScenarioFileOptions {
  /** Its map, from `buildScenarioMap`, to save the bake. */
  built?: BuiltMap;
  /** For an editor: an agent that starts off the map is put on the nearest ground, with a warning for an error. */
  lenient?: boolean;
  /** Keep checkpoints, so that `seek` can go back, and each agent's history. Only the scenario may change the world. */
  rewinds?: boolean;
}

/** An agent, as a scenario knows it. */
export interface Actor {
  /** In the scenario's world. */
  agent: WorldAgent;
  /** A member of a group has its number after the group's name. */
  name: string;
  /** The index of its `[[agent]]` table. */
  group: number;
  /** As `0xrrggbb`. */
  color: number;
  /** The name of its tree's file. */
  tree: string | null;
}

/** One thing that happened to an agent. */
export interface HistoryEntry {
  /** In seconds. */
  time: number;
  /** As in `saw thief`, or `GoTo $post failed`, with the reason. */
  text: string;
  /** Whether it is of the agent's tree, and not an event. */
  isTransition: boolean;
}

const loadedMaps = new WeakMap<BuiltMap, Handle>();

function handleFor(built: BuiltMap): Handle {
  const { bytes, level, isBaked } = built;
  if (!loadedMaps.has(built))
    loadedMaps.set(built, new Handle(abi.builtMapCreate(bytes, objectsOf(level), isBaked), "built map"));
  return loadedMaps.get(built)!;
}

/** A world that is made from a scenario's files, and changed as they say. */
export class Scenario {
  /** Step it through the scenario, so that the file's changes are made. */
  readonly world: World<NavMesh | NavGrid | Surface>;
  /** In the order of the file. */
  readonly actors: readonly Actor[];
  /** How many the file asks for. It can be stepped beyond them. */
  readonly ticks: number;
  /** Ticks a second. */
  readonly tickRate: number;
  private reached = 0;

  /** It throws with the file, the place and the cause of any mistake. */
  constructor(path: string, files: ScenarioFiles, options?: ScenarioOptions) {
    const { built, lenient, rewinds } = optionsOf("options", options, [
      "built",
      "lenient",
      "rewinds",
      "onWarning",
      "onProgress",
    ]);
    const loaded = abi.scenarioLoad(path, callbacksOf(files, options), built && handleFor(built), { lenient, rewinds });
    const map =
      loaded.kind === "grid"
        ? new NavGrid(gridHandle(loaded.map, false))
        : loaded.kind === "surface"
          ? new Surface(loaded.map)
          : new NavMesh(navMeshHandle(loaded.map));
    this.world = new World(map, new Handle(loaded.world, "world") as never);
    this.actors = abi.scenarioActors(this.world.handle) as never;
    this.ticks = loaded.ticks;
    this.tickRate = loaded.tickRate;
  }

  /** How many ticks have run. */
  get tick(): number {
    return this.reached;
  }

  /** A warning for each link that no agent could use so far, and each obstacle or door that is far from their ground. */
  get unusable(): string[] {
    return abi.scenarioUnusable(this.world.handle) as never;
  }

  /** It changes whenever the map or its marks do, so that a drawing can follow. */
  get mapRevision(): number {
    return abi.worldMapRevision(this.world.handle);
  }

  /** Runs one tick. */
  step(): void {
    this.seek(this.reached + 1);
  }

  /** Goes to a tick, or toward it by no more than `mostSteps`. Only one that `rewinds` goes back. */
  seek(tick: number, mostSteps = 2 ** 32 - 1): void {
    const { world } = this;
    const seek = (handle: Handle): void => {
      try {
        this.reached = abi.scenarioSeek(handle, tick, mostSteps);
      } finally {
        world.map.handle.edited();
        world.poses.forgetViews();
      }
    };
    world.stepBy(seek, tick);
  }

  /** Of one that `rewinds`: an agent's latest events, and then its tree's latest transitions, each oldest first. */
  historyOf(agent: WorldAgent): HistoryEntry[] {
    return abi.scenarioHistory(this.world.handle, agent) as never;
  }

  /** Frees its world and its map now, and not when they are collected. */
  dispose(): void {
    this.world.dispose();
    this.world.map.dispose();
  }
}
