// Turns the mouse and the keys, over the picture, into a cursor on the map and the use of a tool.

import { Plane, Vector2, Vector3 } from "three";
import type { Vec3 } from "wayfolk/slim";
import { desk, setDesk, takeTool } from "../desk.js";
import { distance } from "../maps/queries.js";
import { notices } from "../notices.js";
import type { Studio } from "../studio.js";
import { TOOLS, isBrush, stroke } from "../tools.js";
import type { MemberId } from "../work/work.js";
import type { Viewport } from "./viewport.js";

/** In pixels: how far a click may slip, how near an agent it must be, and the step of an arrow key. */
const [SLIP, AGENT_REACH, ARROW_STEP] = [5, 14, 16];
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
    notices.attempt(() => TOOLS[desk.tool].use(this.studio, { point, member: this.memberAt(pixel) }));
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
    const [brush, last] = [this.studio.work.brushes[desk.brush], desk.clicks.at(-1)];
    const spacing = brush && "radius" in brush ? brush.radius / 2 : this.studio.ground.queries.body.height / 4;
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
    else if (key === "Escape") takeTool(desk.clicks.length === 0 && desk.tab === "Agents" ? "select" : desk.tool);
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

  private memberAt(pixel: Vector2): MemberId | null {
    const [{ camera }, { cast, world, ground }] = [this.viewport, this.studio.player.run];
    let [nearest, least]: [MemberId | null, number] = [null, Infinity];
    for (const { agent, group, index } of cast.members) {
      const feet = new Vector3().fromArray(world.positions, 3 * agent.index);
      const [low, high] = [feet, feet.clone().setY(feet.y + ground.queries.body.height)].map((point) =>
        camera.pixelOf(point),
      );
      const gap = Math.min(...[0, 0.25, 0.5, 0.75, 1].map((share) => low.clone().lerp(high, share).distanceTo(pixel)));
      if (feet.y <= desk.cut && gap < Math.min(least, Math.max(AGENT_REACH, low.distanceTo(high) / 3)))
        [nearest, least] = [{ group, index }, gap];
    }
    return nearest;
  }
}

const pixelOf = ({ offsetX, offsetY }: PointerEvent): Vector2 => new Vector2(offsetX, offsetY);

/** To a thousandth, so that it reads well in a scenario. */
function tidy(point: Vec3): Vec3 {
  const [x, y, z] = [point.x, point.y, point.z].map((value) => Math.round(1000 * value) / 1000 + 0);
  return { x, y, z };
}
