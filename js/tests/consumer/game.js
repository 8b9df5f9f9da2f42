// Uses each entry that needs no peer, however they were imported, and sums up what they gave.
export async function play(wayfolk, runtime, behavior) {
  const floor = { positions: [0, 0, 0, 0, 0, 10, 10, 0, 10, 10, 0, 0], indices: [0, 1, 2, 0, 2, 3] };
  const mesh = await wayfolk.bakeInWorker(floor);
  const agent = wayfolk.createAgent({ grid: mesh, position: [2, 2], speed: 5 });
  agent.goTo([5, 6]);
  const tree = new behavior.BehaviourTree("root { action [Walk] }", { Walk: () => void agent.update(2000) });
  tree.step();
  const path = runtime.NavMesh.fromBytes(mesh.toBytes()).findPath({ x: 2, y: 0, z: 2 }, { x: 5, y: 0, z: 6 });
  return `${agent.position} ${tree.getState()} ${path.length}`;
}
