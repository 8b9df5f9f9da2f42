// Gives a world the air that its fliers move in.

import { worldSetAirspace } from "../generated/fliers.js";
import type { Airspace } from "../maps/airspace.js";
import { handleOf } from "../wasm/engine.js";
import type { World, WorldMap } from "./world.js";

const airspaces = /* @__PURE__ */ new WeakMap<object, Airspace>();

/** Lets a world have agents that are spawned with `flies`. It follows later changes to the airspace's obstacles. */
export function setAirspace<P>(world: World<WorldMap, P>, airspace: Airspace): void {
  const hand = (to: World<WorldMap, P>): void => {
    worldSetAirspace(handleOf("world", to, "world"), handleOf("airspace", airspace, "airspace"));
    to.poses.writeThrough();
  };
  hand(world);
  if (airspaces.get(world) === airspace) return;
  airspaces.set(world, airspace);
  const reference = new WeakRef(world);
  airspace.followers.push(() => {
    const follower = reference.deref();
    if (!follower || follower.handle.generation === 0 || airspaces.get(follower) !== airspace) return false;
    hand(follower);
    return true;
  });
}
