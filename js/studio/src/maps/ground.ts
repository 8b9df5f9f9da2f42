// A run's map, as the studio asks questions of it.

import { NavGrid, NavMesh, type Scenario, Surface } from "wayfolk/tools/slim";
import type { Built } from "./baker.js";
import { type Queries, onGrid, onNavMesh, onSurface } from "./queries.js";

type AnyMap = NavMesh | NavGrid | Surface;

const KINDS = { navmesh: NavMesh, grid: NavGrid, surface: Surface };

export const mapFromBytes = (kind: keyof typeof KINDS, bytes: Uint8Array): AnyMap =>
  KINDS[kind].fromBytes(bytes) as AnyMap;

export const queriesOn = (map: AnyMap): Queries =>
  map instanceof NavMesh ? onNavMesh(map) : map instanceof Surface ? onSurface(map) : onGrid(map);

export class Ground {
  readonly map: AnyMap;
  readonly navmesh?: NavMesh;
  readonly grid?: NavGrid;
  readonly queries: Queries;
  private copy?: { revision: number; map: AnyMap };

  constructor(
    readonly built: Built,
    private readonly run: Scenario,
  ) {
    this.map = run.world.map;
    this.navmesh = this.map instanceof NavMesh ? this.map : undefined;
    this.grid = this.map instanceof NavGrid ? this.map : undefined;
    this.queries = queriesOn(this.map);
  }

  get revision(): number {
    return this.run.mapRevision;
  }

  /** To prepare another size changes a map, and a run must depend only on the project. So that is done on a copy. */
  mapFor(radius: number | undefined): AnyMap {
    if (radius === undefined) return this.map;
    if (this.copy?.revision !== this.revision) {
      this.dispose();
      this.copy = { revision: this.revision, map: mapFromBytes(this.built.map.kind, this.map.toBytes()) };
    }
    return this.copy.map;
  }

  queriesFor(radius: number | undefined): Queries {
    return queriesOn(this.mapFor(radius));
  }

  dispose(): void {
    this.copy?.map.dispose();
  }
}
