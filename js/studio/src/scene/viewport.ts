// The picture of the project. It is drawn only when something in it has changed.

import { Color, DirectionalLight, HemisphereLight, type Object3D, Plane, Scene, Vector3, WebGLRenderer } from "three";
import { desk } from "../desk.js";
import { probedPath } from "../maps/probe.js";
import { notices } from "../notices.js";
import type { Studio } from "../studio.js";
import { isBrush } from "../tools.js";
import { lastOrder, placeOf } from "../work/work.js";
import { FigureLayer, drawSelected } from "./agents.js";
import { Camera } from "./camera.js";
import { COLORS, brushColor } from "./colors.js";
import { drawMarks, drawProps } from "./fixtures.js";
import { LevelLayer } from "./level.js";
import { Layer, dots, polyline, ring } from "./shapes.js";
import { ViewLayer } from "./view-layer.js";

/** While the world moves, the panels follow it this often. */
const PANEL_INTERVAL_MS = 100;

export class Viewport {
  readonly camera: Camera;
  readonly level = new LevelLayer();
  readonly view = new ViewLayer();
  private readonly figures = new FigureLayer();
  private readonly layers = {
    props: new Layer(),
    marks: new Layer(),
    selected: new Layer(),
    probe: new Layer(),
    clicks: new Layer(),
  };
  private readonly scene = new Scene();
  private readonly renderer: WebGLRenderer;
  private readonly cut = new Plane(new Vector3(0, -1, 0));
  private isStale = true;
  private needsDrawing = true;
  private framed = "";
  private times = { frame: 0, panels: 0 };

  constructor(
    readonly canvas: HTMLCanvasElement,
    private readonly crosshair: HTMLElement,
    private readonly studio: Studio,
  ) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true });
    this.renderer.clippingPlanes = [this.cut];
    this.camera = new Camera(canvas);
    const sun = new DirectionalLight("white", 1.7);
    sun.position.set(-2, 5, 3);
    this.scene.background = new Color(COLORS.sky);
    this.scene.add(
      sun,
      new HemisphereLight("white", "#6b7280", 1.5),
      this.level,
      this.view,
      this.figures,
      ...Object.values(this.layers),
    );
    this.resize();
    new ResizeObserver(() => this.resize()).observe(canvas);
    this.camera.controls.addEventListener("change", () => (this.needsDrawing = true));
    this.camera.controls.addEventListener("end", () => (this.isStale = true));
    canvas.addEventListener("webglcontextrestored", () => (this.needsDrawing = true));
    notices.subscribe(() => (this.isStale = true));
    this.renderer.setAnimationLoop((time) => this.frame(time));
  }

  private resize(): void {
    const { clientWidth, clientHeight } = this.canvas;
    this.renderer.setPixelRatio(devicePixelRatio);
    this.renderer.setSize(clientWidth, clientHeight, false);
    this.camera.aspect = clientWidth / Math.max(clientHeight, 1);
    this.camera.settle();
    this.needsDrawing = true;
  }

  private frame(time: number): void {
    const { player } = this.studio;
    try {
      const hasMoved = player.advance((time - this.times.frame) / 1000);
      if (hasMoved && (!player.isPlaying || time - this.times.panels > PANEL_INTERVAL_MS)) {
        this.times.panels = time;
        notices.changed();
      }
      if (hasMoved || this.isStale) this.update();
    } catch (error) {
      [player.isPlaying, player.goal] = [false, player.run.tick];
      notices.fail(error);
    }
    [this.times.frame, this.isStale] = [time, false];
    if (this.needsDrawing) this.renderer.render(this.scene, this.camera);
    this.needsDrawing = false;
    this.crosshair.hidden = !desk.cursor || !desk.isCursorDrawn;
    if (desk.cursor)
      this.crosshair.style.translate = this.camera
        .pixelOf(desk.cursor)
        .toArray()
        .map((pixels) => `${pixels}px`)
        .join(" ");
  }

  private update(): void {
    const { project, ground, work, player } = this.studio;
    const [{ run }, { height }, { props, marks, selected, probe, clicks }] = [player, ground.queries.body, this.layers];
    const member = desk.selected && run.cast.find(desk.selected);
    const group = work.groups.find(({ id }) => id === member?.group);
    const path = desk.tab === "Paths" ? probedPath(ground) : null;
    const isCursorShown = desk.clicks.length > 0 || isBrush(desk.tool);
    const changes = [
      this.level.update(project, ground),
      this.frameNewLevel(),
      this.view.update(this.studio, this.camera.controls.target, this.level.bounds),
      this.figures.update(run),
      props.show([ground, ground.revision], () => (ground.navmesh ? drawProps(ground.navmesh, height) : [])),
      marks.show([ground, ground.revision, work.brushes], () =>
        ground.markup ? drawMarks(ground.markup, work.brushes, height) : [],
      ),
      selected.show([run, run.tick, member, work], () =>
        member && group ? drawSelected(member, run, group, lastOrder(work, group.id, run.tick)) : [],
      ),
      probe.show([path, desk.tab, desk.answer], () => (desk.tab === "Paths" ? this.drawProbe() : [])),
      clicks.show([desk.clicks, desk.tool, isCursorShown && desk.cursor, work.brushes[desk.brush]], () =>
        this.drawClicks(),
      ),
    ];
    // A baked floor may lie a little under the level's own triangles.
    this.view.position.y = marks.position.y = ground.built.kind === "surface" ? 0 : height / 40;
    this.level.visible = !this.view.hidesLevel;
    const cut = Math.min(desk.cut, 1e30);
    this.needsDrawing ||= changes.includes(true) || this.cut.constant !== cut;
    this.cut.constant = cut;
  }

  private frameNewLevel(): boolean {
    // A changed level of the same name keeps the view, unless its size is quite another.
    const { min, max } = this.level.bounds;
    const key = placeOf(this.studio.project) + Math.round(Math.log2(min.distanceTo(max)));
    if (key === this.framed) return false;
    this.framed = key;
    this.camera.frame(this.level.bounds);
    return true;
  }

  private drawProbe(): Object3D[] {
    const { ground } = this.studio;
    const [{ body }, path, { ends, answer }] = [ground.queries, probedPath(ground), desk];
    const [points, size] = [typeof path === "object" ? (path?.points ?? []) : [], body.height / 10];
    const [spot, verdict] = [answer?.why?.at ?? answer?.at, answer?.why ? COLORS.bad : COLORS.good];
    return [
      polyline(points, COLORS.path, 4),
      dots(ends ?? [], size, COLORS.path),
      ...points.slice(0, 1).map((start) => ring(start, desk.radius ?? body.radius, COLORS.path)),
      ...(spot ? [ring(spot, 4 * size, verdict, 3), dots([spot], size / 2, verdict)] : []),
    ];
  }

  private drawClicks(): Object3D[] {
    const [{ clicks, cursor, tool }, { height }] = [desk, this.studio.ground.queries.body];
    const brush = isBrush(tool) ? this.studio.work.brushes[desk.brush] : undefined;
    if (!brush)
      return [
        dots(clicks, height / 10, COLORS.cursor),
        polyline(cursor && clicks.length > 0 ? [...clicks, cursor] : [], COLORS.cursor, 1.5),
      ];
    const color = tool === "erase" ? COLORS.cursor : brushColor(desk.brush);
    return [
      polyline(clicks, color, 6),
      ...(cursor ? [ring(cursor, "radius" in brush ? brush.radius : height / 8, color)] : []),
    ];
  }
}
