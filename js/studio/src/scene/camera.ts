// The camera, and how the mouse and the keys move it.

import { type Box3, MOUSE, PerspectiveCamera, Ray, Raycaster, Sphere, Spherical, Vector2, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Vec3 } from "wayfolk/tools/slim";

/** By the key's place, so that it holds on any layout: sideways, ahead, turn, tilt and zoom. */
const MOVES = new Map<string, number[]>([
  ["KeyA", [-1, 0, 0, 0, 0]],
  ["KeyD", [1, 0, 0, 0, 0]],
  ["KeyW", [0, 1, 0, 0, 0]],
  ["KeyS", [0, -1, 0, 0, 0]],
  ["KeyQ", [0, 0, -1, 0, 0]],
  ["KeyE", [0, 0, 1, 0, 0]],
  ["KeyR", [0, 0, 0, -1, 0]],
  ["KeyF", [0, 0, 0, 1, 0]],
  ["KeyZ", [0, 0, 0, 0, -1]],
  ["KeyX", [0, 0, 0, 0, 1]],
]);

export class Camera extends PerspectiveCamera {
  readonly controls: OrbitControls;
  private reach = 1;

  constructor(private readonly canvas: HTMLElement) {
    super(35);
    this.controls = Object.assign(new OrbitControls(this, canvas), { zoomToCursor: true, screenSpacePanning: false });
    this.controls.mouseButtons = { LEFT: MOUSE.ROTATE, MIDDLE: MOUSE.ROTATE, RIGHT: MOUSE.PAN };
    this.controls.addEventListener("change", () => this.settle());
  }

  /** Takes in the whole of a box, from the south-east. */
  frame(bounds: Box3): void {
    const { center, radius } = bounds.getBoundingSphere(new Sphere());
    this.reach = Math.max(radius, 1e-3);
    const slope = Math.tan((this.fov * Math.PI) / 360);
    const distance = this.reach / (slope * Math.min(1.05, 0.95 * this.aspect));
    this.controls.target.copy(center).setY(bounds.min.y + Math.min(center.y - bounds.min.y, radius / 12));
    this.position.setFromSphericalCoords(distance, 0.78, 0.3).add(this.controls.target);
    this.controls.update();
    this.settle();
  }

  /** It tells whether the key moves the camera. */
  press(code: string): boolean {
    if (!MOVES.has(code)) return false;
    const [[sideways, ahead, turn, tilt, zoom], { target }] = [MOVES.get(code)!, this.controls];
    const { radius, phi, theta } = new Spherical().setFromVector3(this.position.clone().sub(target));
    target.add(new Vector3(sideways, 0, -ahead).applyAxisAngle(this.up, theta).multiplyScalar(radius / 30));
    this.position
      .setFromSpherical(new Spherical(radius * 1.15 ** zoom, phi + tilt / 10, theta + turn / 10).makeSafe())
      .add(target);
    this.controls.update();
    return true;
  }

  /** Pans to a point if it is out of the picture. */
  reveal(point: Vec3): void {
    const { x, y, z } = new Vector3().copy(point).project(this);
    if (Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) <= 1) return;
    this.position.add(point).sub(this.controls.target);
    this.controls.target.copy(point);
    this.controls.update();
  }

  /** In pixels from the canvas's top left. */
  pixelOf(point: Vec3): Vector2 {
    const { x, y } = new Vector3().copy(point).project(this);
    return new Vector2(((1 + x) * this.canvas.clientWidth) / 2, ((1 - y) * this.canvas.clientHeight) / 2);
  }

  rayThrough({ x, y }: Vector2): Ray {
    const caster = new Raycaster();
    caster.setFromCamera(
      new Vector2((2 * x) / this.canvas.clientWidth - 1, 1 - (2 * y) / this.canvas.clientHeight),
      this,
    );
    return caster.ray;
  }

  /** The depth range follows the zoom, so that what lies on the ground stays over it at any scale. */
  settle(): void {
    const distance = this.position.distanceTo(this.controls.target);
    [this.near, this.far] = [distance / 20, 4 * (distance + this.reach)];
    this.updateProjectionMatrix();
    this.updateMatrixWorld();
  }
}
