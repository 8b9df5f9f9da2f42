// A guard walks its beat round two walls: npx vite js/examples/guard

import { Canvas } from "@react-three/fiber";
import { type ReactElement, StrictMode, useState } from "react";
import { createRoot } from "react-dom/client";
import { BoxGeometry, Group, Mesh, MeshStandardMaterial } from "three";
import { NPCWalker, type Point2, createAgent, createBehaviorTree, patrolAction } from "wayfolk/react";
import { NavMeshHelper, PathHelper, bakeObject } from "wayfolk/three";

function block(size: [number, number, number], at: [number, number, number], color: string): Mesh {
  const mesh = new Mesh(new BoxGeometry(...size), new MeshStandardMaterial({ color }));
  mesh.position.set(...at);
  return mesh;
}

const level = new Group().add(
  block([16, 1, 11], [0, 0, 0], "#e8e0cc"),
  block([0.6, 1.5, 7], [-2.5, 1.2, -2], "#a5adba"),
  block([0.6, 1.5, 7], [2.5, 1.2, 2], "#a5adba"),
);
const navmesh = bakeObject(level);
const ground = new NavMeshHelper(navmesh);
const beat: Point2[] = [
  [-6, -3.5],
  [6, 3.5],
];
const route = new PathHelper(navmesh.findPath(beat[0], beat[1]).points, { lift: 0.1 });

const guard = createAgent({ grid: navmesh, position: beat[0], speed: 3 });
const mind = createBehaviorTree(patrolAction(guard, beat, { pauseMs: 600 }));

function Keep(): ReactElement {
  const [arrivals, setArrivals] = useState(0);
  return (
    <>
      <Canvas camera={{ position: [0, 12, 11], fov: 45 }}>
        <ambientLight intensity={1.2} />
        <directionalLight position={[4, 9, 6]} intensity={2} />
        <primitive object={level} />
        <primitive object={ground} />
        <primitive object={route} />
        <NPCWalker agent={guard} tree={mind} onArrive={() => setArrivals((count) => count + 1)}>
          <mesh position={[0, 0.85, 0]}>
            <capsuleGeometry args={[0.35, 1]} />
            <meshStandardMaterial color="#d8402f" />
          </mesh>
          <mesh position={[0, 1.3, 0.35]}>
            <boxGeometry args={[0.4, 0.15, 0.3]} />
            <meshStandardMaterial color="#222" />
          </mesh>
        </NPCWalker>
      </Canvas>
      <p style={{ position: "fixed", top: 0, left: 16, fontFamily: "sans-serif" }}>Posts reached: {arrivals}</p>
    </>
  );
}

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <Keep />
  </StrictMode>,
);
