// The little of Cocos Creator that the manual's component uses.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Vector3 } from "three";

export const _decorator = { ccclass: () => () => {}, property: (_, name) => (name ? undefined : () => {}) };

export class Vec3 extends Vector3 {
  static moveTowards(out, from, to, most) {
    return from.distanceTo(to) <= most ? out.copy(to) : out.subVectors(to, from).setLength(most).add(from);
  }
}

export class BufferAsset {
  constructor(file) {
    this.buffer = () => readFileSync(file);
  }
}

export class Component {
  node = { worldPosition: new Vec3(7, 0, 7), setWorldPosition: (position) => this.node.worldPosition.copy(position) };
}

/** Sends a component upstairs in the demo's keep. */
export async function walk(Walker) {
  const [walker, goal] = [new Walker(), new Vec3(-10, 3.6, -8)];
  Object.assign(walker, { wasm: new BufferAsset("navmesh.wasm"), map: new BufferAsset("keep.way") });
  await walker.start();
  walker.walkTo(goal);
  for (let frame = 0; frame < 2000; frame++) walker.update(1 / 60);
  assert(walker.node.worldPosition.distanceTo(goal) < 0.01, `it stopped at ${walker.node.worldPosition.toArray()}`);
}
