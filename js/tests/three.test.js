// `wayfolk/three`, beside three-pathfinding.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  Group,
  InstancedMesh,
  Matrix4,
  Mesh,
  PlaneGeometry,
  Triangle,
  Vector3,
} from "three";
import * as theirs from "three-pathfinding";
import { World, bake, readLevel } from "wayfolk";
import * as ours from "wayfolk/three";
import { lengthInPlan, near, readData, seeded, withData, yard } from "./support/levels.js";

const geometryOf = ({ positions, indices }) =>
  new BufferGeometry()
    .setAttribute("position", new BufferAttribute(positions, 3))
    .setIndex(new BufferAttribute(indices, 1));
const yardGeometry = () => geometryOf(bake(yard()).toTriangles());

/** A game that was written for three-pathfinding. */
function game({ Pathfinding, PathfindingHelper }, geometry) {
  const [pathfinding, helper] = [new Pathfinding(), new PathfindingHelper()];
  pathfinding.setZoneData("level", Pathfinding.createZone(geometry));
  return {
    pathfinding,
    walk(from, to) {
      const group = pathfinding.getGroup("level", from, true);
      const path = pathfinding.findPath(from, to, "level", group);
      helper.reset().setPlayerPosition(from).setTargetPosition(to).setNodePosition(from).setStepPosition(to);
      if (path) helper.setPath(path);
      return path;
    },
  };
}

function compare(geometry) {
  const [old, changed, random] = [game(theirs, geometry), game(ours, geometry), seeded(5)];
  const { groups, vertices } = old.pathfinding.zones.level;
  const sizes = (zone) => zone.groups.map((group) => group.length).filter((size) => size > 3);
  assert.deepEqual(sizes(changed.pathfinding.zones.level), sizes({ groups }));
  const nodes = groups.flat();
  const somewhere = () => {
    const [a, b, c] = nodes[Math.floor(random() * nodes.length)].vertexIds.map((id) => vertices[id]);
    return a
      .clone()
      .lerp(b, 0.1 + 0.8 * random())
      .lerp(c, 0.1 + 0.8 * random());
  };
  const flat = (point) => point.clone().setY(0);
  const triangles = nodes
    .map(({ vertexIds }) => new Triangle(...vertexIds.map((id) => flat(vertices[id]))))
    .filter((triangle) => triangle.getArea() > 0);
  const isOff = (point) =>
    triangles.every((triangle) => triangle.closestPointToPoint(point, new Vector3()).distanceTo(point) > 1e-4);
  const leavesMesh = (path) =>
    path
      .slice(1)
      .some((point, at) =>
        Array.from({ length: 500 }, (_, step) => flat(path[at]).lerp(flat(point), step / 500)).some(isOff),
      );
  let [found, shorter] = [0, 0];
  for (let round = 0; round < 400; round++) {
    const [from, to] = [somewhere(), somewhere()];
    const [before, after] = [old.walk(from, to), changed.walk(from, to)];
    if (!before) continue;
    assert(after, `no path from ${from.toArray()} to ${to.toArray()}`);
    assert(after.every((point) => point.isVector3) && after.at(-1).equals(to));
    const saved = lengthInPlan([from, ...before]) - lengthInPlan([from, ...after]);
    // Its funnel sometimes cuts a corner. Such a path is shorter only because it leaves the mesh.
    if (saved < -1e-9 && leavesMesh([from, ...before])) continue;
    assert(saved > -1e-9, `${-saved} longer from ${from.toArray()} to ${to.toArray()}`);
    found++;
    shorter += saved > 0.01;
  }
  assert(found > 100);
  return shorter;
}

test("changing the import gives paths that are no longer", () => void compare(yardGeometry()));

test("and on public navmeshes, many that are shorter", withData, () => {
  const names = ["three-pathfinding/level.nav.glb", "dive/navmesh.glb"];
  const shorter = names.map((name) => compare(geometryOf(readLevel(name, readData(`levels/${name}`))[0])));
  assert(shorter[0] + shorter[1] > 20, `${shorter}`);
});

test("groups, nodes and nulls are as they were, and stored zones load", () => {
  const [old, changed] = [theirs, ours].map((library) => game(library, yardGeometry()).pathfinding);
  const [here, outside] = [new Vector3(3, 1, 5), new Vector3(-9, 1, 5)];
  const answers = (pathfinding) => {
    const group = pathfinding.getGroup("level", here);
    const node = pathfinding.getClosestNode(here, "level", group, true);
    return [
      [group, pathfinding.getGroup("level", new Vector3(500, 0, 0)), pathfinding.getGroup("none", here)],
      [
        node.centroid,
        node.neighbours.length,
        node.portals.length,
        pathfinding.getClosestNode(outside, "level", group).centroid,
      ],
      [pathfinding.getClosestNode(outside, "level", group, true), pathfinding.findPath(here, outside, "level", group)],
      [
        pathfinding.findPath(here, here, "level", group),
        pathfinding.getRandomNode("level", group, node.centroid, 0.01),
        pathfinding.getRandomNode("none", 0),
      ],
    ];
  };
  assert.deepEqual(answers(changed), answers(old));
  changed.setZoneData("stored", JSON.parse(JSON.stringify(old.zones.level)));
  assert.deepEqual(
    changed.findPath(here, new Vector3(18, 1, 2), "stored", 0),
    changed.findPath(here, new Vector3(18, 1, 2), "level", 0),
  );
  assert.throws(() => changed.findPath(here, here, "none", 0), /no zone "none"/);
});

test("a step never passes a wall, however long it is", () => {
  const { pathfinding } = game(ours, yardGeometry());
  const [position, random] = [new Vector3(3, 1, 5), seeded(6)];
  let node = pathfinding.getClosestNode(position, "level", 0, true);
  for (let step = 0; step < 200; step++) {
    const end = new Vector3(30 * random() - 5, 1, 12 * random() - 2);
    node = pathfinding.clampStep(position.clone(), end, node, "level", 0, position);
    assert(position.x < 9.5 && position.x > 0 && position.z > 0 && node.vertexIds.length === 3);
  }
});

test("a scene is baked in world space, with instances and mirrors, and without what is hidden", async () => {
  const floor = new Mesh(new PlaneGeometry(20, 20).rotateX(-Math.PI / 2));
  floor.scale.x = -1;
  const crates = new InstancedMesh(new BoxGeometry(2, 3, 2), undefined, 2);
  [-4, 4].forEach((x, at) => crates.setMatrixAt(at, new Matrix4().makeTranslation(x, 1, 0)));
  const ghost = Object.assign(new Mesh(new BoxGeometry(2, 3, 2)), { visible: false });
  const scene = Object.assign(new Group().add(floor, crates, ghost), { name: "yard" });
  scene.position.set(100, 5, 0);
  const mesh = ours.bakeObject(scene);
  assert.deepEqual(
    [96, 100, 104].map((x) => mesh.locate({ x, y: 5, z: 0 }) !== null),
    [false, true, false],
  );
  scene.add(new ours.NavMeshHelper(mesh));
  assert.deepEqual(
    ours.levelFromObject(scene).map(({ name }) => name),
    ["yard", "yard", "yard"],
  );
  assert.deepEqual((await ours.bakeObjectInWorker(scene)).toBytes(), mesh.toBytes());
});

test("helpers draw what they are given, and can draw it again", () => {
  const mesh = bake(yard());
  const counts = (helper) => helper.children.map(({ geometry }) => geometry.getAttribute("position").count);
  const [ground, marks] = [new ours.NavMeshHelper(mesh), new ours.MarkupHelper(mesh)];
  const before = counts(ground);
  mesh.addObstacle({ base: [5, 1, 5], radius: 1, height: 2 });
  mesh.markup.paint({ name: "loot", tip: "sphere", radius: 1, values: { loot: true } }, [[15, 1, 5]]);
  assert(counts(ground.update()).every((count, at) => count > before[at]));
  assert.deepEqual([counts(marks).length, counts(marks.update()).length], [0, 1]);
  const path = new ours.PathHelper([[0, 1], new Vector3(2, 3, 4)]);
  near(path.children[0].geometry.getAttribute("position").array, [0, 0, 1, 2, 3, 4]);
  const guard = new World(mesh).spawn({ position: [15, 5], fieldOfView: 1, sightRange: 4 });
  assert.deepEqual(counts(new ours.ConeHelper().setPolygon(guard.position, guard.visibilityPolygon())), [
    3 * guard.visibilityPolygon().length,
  ]);
});
