// Shows the chosen view. A stage of the bake is fetched from a worker, for the tiles round the middle of the picture.

import type { Box3, Vector3 } from "three";
import type { BakeStage, TileRange } from "wayfolk/tools/slim";
import { desk } from "../desk.js";
import { bakeOptionsOf } from "../maps/baker.js";
import { inWorker } from "../maps/jobs.js";
import { notices } from "../notices.js";
import type { Studio } from "../studio.js";
import { Layer } from "./shapes.js";
import { type Drawing, type Legend, drawGround, drawSketch, isStage } from "./views.js";

/** How many tiles each way a stage is drawn for. */
const WINDOW = 5;

const words = (text: string): Drawing => ({ parts: [], legend: { text, keys: [] } });

export class ViewLayer extends Layer {
  legend: Legend = { text: "", keys: [] };
  private job?: AbortController;
  private fetched?: { key: string; built: object; drawing?: Drawing };

  /** Voxels fill the space that the level does. */
  get hidesLevel(): boolean {
    return desk.view === "voxels" && this.children.length > 0;
  }

  update(studio: Studio, middle: Vector3, bounds: Box3): boolean {
    const [{ view }, { ground }] = [desk, studio];
    const radius = desk.tab === "Paths" ? desk.radius : undefined;
    if (isStage(view) && ground.built.map.isBaked) {
      const drawing = this.fetch(studio, view, windowOf(ground.navmesh!.tileSize, middle, bounds));
      return this.draw([drawing], () => drawing ?? words("Working it out…"));
    }
    this.job?.abort();
    this.fetched = undefined;
    return this.draw([ground, ground.revision, view, radius], () =>
      isStage(view) || view === "level" ? words("") : drawGround(ground, view, radius),
    );
  }

  private draw(inputs: unknown[], make: () => Drawing): boolean {
    return this.show(inputs, () => {
      let drawing: Drawing;
      try {
        drawing = make();
      } catch (error) {
        drawing = words((error as Error).message);
      }
      this.legend = drawing.legend;
      queueMicrotask(() => notices.changed());
      return drawing.parts;
    });
  }

  private fetch({ ground: { built } }: Studio, stage: BakeStage, range?: TileRange): Drawing | undefined {
    const key = JSON.stringify([stage, range]);
    if (this.fetched?.key === key && this.fetched.built === built) return this.fetched.drawing;
    const fetched: ViewLayer["fetched"] = (this.fetched = { key, built });
    this.job?.abort();
    this.job = new AbortController();
    inWorker({ level: built.map.level, bakeOptions: bakeOptionsOf(built), stage, range }, this.job.signal).then(
      (sketch) => {
        fetched.drawing = sketch ? drawSketch(sketch, stage) : undefined;
        if (fetched.drawing && range) fetched.drawing.legend.text += ", near the middle of the view";
        notices.changed();
      },
      notices.fail,
    );
    return undefined;
  }
}

function windowOf(tileSize: number, middle: Vector3, { min, max }: Box3): TileRange | undefined {
  const tileOf = (coordinate: number): number => Math.floor(coordinate / tileSize);
  const axes = ["x", "z"] as const;
  if (axes.every((axis) => tileOf(max[axis]) - tileOf(min[axis]) < WINDOW)) return undefined;
  const [x, z] = axes.map((axis) =>
    Math.max(tileOf(min[axis]), Math.min(tileOf(middle[axis]) - (WINDOW >> 1), tileOf(max[axis]) + 1 - WINDOW)),
  );
  return { first: [x, z], last: [x + WINDOW - 1, z + WINDOW - 1] };
}
