// Turns the mouse and the keys, over the picture, into a cursor on the map and the use of a tool.

import { Plane, Vector2, Vector3 } from "three";
import type { Vec3 } from "wayfolk/tools/slim";
import { remove } from "../actions.js";
import { desk, select, setDesk, takeTool } from "../desk.js";
import { distance } from "../maps/queries.js";
import { notices } from "../notices.js";
import type { Studio } from "../studio.js";
import { TOOLS, isBrush, stroke } from "../tools.js";
import type { Handle } from "./handles.js";
import { actorAt, thingAt } from "./picking.js";
import type { Viewport } from "./viewport.js";

/** In pixels: how far a click may slip, and the step of an arrow key. */
const [SLIP, ARROW_STEP] = [5, 16];
const ARROWS = new Map(Object.entries({ ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }));

export class Input {
  private press: { pixel: Vector2; isStroke: boolean } | null = null;

  constructor(
    private readonly viewport: Viewport,
    private readonly studio: Studio,
  ) {
    const { canvas } = viewport;
    // Before the camera's own listener, which must not turn the view under a stroke.
    canvas.addEventListener("pointerdown", (event) => this.down(event), { capture: true });
    canvas.addEventListener("pointermove", (event) => this.move(event));
    canvas.addEventListener("pointerup", (event) => this.up(event));
    canvas.addEventListener("pointercancel", () => (this.press = null));
    canvas.addEventListener("keydown", (event) => this.key(event) && event.preventDefault());
  }

  /** For a point that was typed. */
  putCursor(cursor: Vec3): void {
    this.viewport.camera.reveal(cursor);
    setDesk({ cursor, isCursorDrawn: true });
  }

  useAtCursor(): void {
    if (desk.cursor) this.use(desk.cursor, this.viewport.camera.pixelOf(desk.cursor));
  }

  private use(point: Vec3, pixel: Vector2): void {
    const [{ studio }, { camera }] = [this, this.viewport];
    const thing = desk.tool === "select" ? thingAt(studio, camera, pixel, point) : null;
    notices.attempt(() => TOOLS[desk.tool].use(studio, { point, actor: actorAt(studio, camera, pixel), thing }));
  }

  private down(event: PointerEvent): void {
    const [pixel, isStroke] = [
      pixelOf(event),
      event.button === 0 && isBrush(desk.tool) && !event.altKey && !event.shiftKey,
    ];
    this.viewport.camera.controls.enableRotate = !isStroke;
    this.press = event.button === 0 ? { pixel, isStroke } : null;
    if (isStroke) this.extendStroke(pixel);
  }

  private move(event: PointerEvent): void {
    if (this.press?.isStroke) this.extendStroke(pixelOf(event));
    else if (event.buttons === 0) setDesk({ cursor: this.pointAt(pixelOf(event)), isCursorDrawn: false });
  }

  private up(event: PointerEvent): void {
    const [{ press }, { clicks }, pixel] = [this, desk, pixelOf(event)];
    this.press = null;
    if (press?.isStroke) {
      setDesk({ clicks: [] });
      if (clicks.length > 0) notices.attempt(() => stroke(this.studio, clicks));
    } else if (press && press.pixel.distanceTo(pixel) <= SLIP) {
      this.use(this.pointAt(pixel), pixel);
    }
  }

  private extendStroke(pixel: Vector2): void {
    const hit = this.viewport.level.hit(this.viewport.camera.rayThrough(pixel), desk.cut);
    const [brush, last] = [this.studio.doc.brush[desk.brush], desk.clicks.at(-1)];
    const spacing = typeof brush?.radius === "number" ? brush.radius / 2 : this.studio.ground.queries.body.height / 4;
    if (hit && (!last || distance(last, hit) >= spacing))
      setDesk({ clicks: [...desk.clicks, tidy(hit)], cursor: tidy(hit) });
  }

  /** It tells whether the key was for the picture. */
  private key({ key, code, shiftKey, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
    const { camera, canvas, level } = this.viewport;
    if (ctrlKey || metaKey || altKey) return false;
    if (ARROWS.has(key)) {
      const size = new Vector2(canvas.clientWidth, canvas.clientHeight);
      const from = desk.cursor ? camera.pixelOf(desk.cursor) : size.clone().divideScalar(2);
      const to = from
        .addScaledVector(new Vector2().fromArray(ARROWS.get(key)!), shiftKey ? 2 : ARROW_STEP)
        .clamp(new Vector2(), size);
      setDesk({ cursor: this.pointAt(to), isCursorDrawn: true });
    } else if (key === "Enter") this.useAtCursor();
    else if (key === "Escape" && desk.tool === "select") select(null);
    else if (key === "Escape") takeTool(desk.clicks.length === 0 && desk.tab !== "Paths" ? "select" : desk.tool);
    else if (key === "Delete" && desk.selected) notices.attempt(() => remove(this.studio, desk.selected!));
    else if (key === " ") notices.attempt(() => this.studio.player.toggle());
    else if (key === "Home") camera.frame(level.bounds);
    else if (camera.press(code)) notices.changed();
    else return false;
    return true;
  }

  /** Off the level, it is on a plane at the height that the camera turns about. */
  private pointAt(pixel: Vector2): Vec3 {
    const { camera, level } = this.viewport;
    const [ray, { target }] = [camera.rayThrough(pixel), camera.controls];
    const beyond = ray.intersectPlane(new Plane(new Vector3(0, 1, 0), -target.y), new Vector3());
    return tidy(level.hit(ray, desk.cut) ?? beyond ?? ray.closestPointToPoint(target, new Vector3()));
  }

  /** Where a handle would be, if it were dragged to a pixel. */
  dragged({ at, along }: Handle, pixel: Vector2): Vec3 {
    const { camera, level } = this.viewport;
    const ray = camera.rayThrough(pixel);
    const normal = along === "up" ? ray.direction.clone().setY(0).normalize() : new Vector3(0, 1, 0);
    const onPlane = ray.intersectPlane(
      new Plane().setFromNormalAndCoplanarPoint(normal, new Vector3().copy(at)),
      new Vector3(),
    );
    return (along === "level" ? level.hit(ray, desk.cut) : undefined) ?? onPlane ?? at;
  }
}

const pixelOf = ({ offsetX, offsetY }: PointerEvent): Vector2 => new Vector2(offsetX, offsetY);

/** To a thousandth, so that it reads well in a scenario. */
function tidy(point: Vec3): Vec3 {
  const [x, y, z] = [point.x, point.y, point.z].map((value) => Math.round(1000 * value) / 1000 + 0);
  return { x, y, z };
}
