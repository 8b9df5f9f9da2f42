// The picture of the project. It is drawn only when something in it has changed.

import { Color, DirectionalLight, HemisphereLight, type Object3D, Plane, Scene, Vector3, WebGLRenderer } from "three";
import { type DrawnPart, draw } from "wayfolk/tools/slim";
import { selectedActor } from "../actions.js";
import { desk } from "../desk.js";
import { probedPath } from "../maps/probe.js";
import { notices } from "../notices.js";
import { numberOr } from "../project/document.js";
import { type Studio, placeOf } from "../studio.js";
import { isBrush } from "../tools.js";
import { FigureLayer } from "./agents.js";
import { Camera } from "./camera.js";
import { COLORS } from "./colors.js";
import { LevelLayer } from "./level.js";
import { NOTHING, objectsOf } from "./parts.js";
import { Layer, dots, polyline, ring } from "./shapes.js";
import { ViewLayer } from "./view-layer.js";

/** While the world moves, the panels follow it this often. */
const PANEL_INTERVAL_MS = 100;

export class Viewport {
  readonly dispose: () => void;
  readonly camera: Camera;
  readonly level = new LevelLayer();
  readonly view = new ViewLayer();
  private readonly figures = new FigureLayer();
  private readonly layers = {
    edits: new Layer(),
    selected: new Layer(),
    probe: new Layer(),
    clicks: new Layer(),
  };
  private readonly scene = new Scene();
  private readonly renderer: WebGLRenderer;
  private readonly cut = new Plane(new Vector3(0, -1, 0));
  /** Is told whenever the picture has been drawn, so that what lies over it can follow. */
  onDraw: () => void = () => {};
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
    const observer = new ResizeObserver(() => this.resize());
    observer.observe(canvas);
    this.camera.controls.addEventListener("change", () => (this.needsDrawing = true));
    this.camera.controls.addEventListener("end", () => (this.isStale = true));
    canvas.addEventListener("webglcontextrestored", () => (this.needsDrawing = true));
    const unsubscribe = notices.subscribe(() => (this.isStale = true));
    this.renderer.setAnimationLoop((time) => this.frame(time));
    this.dispose = () => {
      unsubscribe();
      observer.disconnect();
      this.renderer.dispose();
      this.renderer.forceContextLoss();
    };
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
    if (this.needsDrawing) this.onDraw();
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
    const { doc, ground, run } = this.studio;
    const [{ height }, { edits, selected, probe, clicks }] = [ground.queries.body, this.layers];
    const [actor, path] = [selectedActor(this.studio), probedPath(ground)];
    const isCursorShown = desk.clicks.length > 0 || isBrush(desk.tool);
    const mind = (): DrawnPart[] =>
      actor ? draw(actor.agent, { ...NOTHING, bodies: true, routes: true, cones: true, queries: true }) : [];
    const changes = [
      this.level.update(doc, ground),
      this.frameNewLevel(),
      this.view.update(this.studio, this.camera.controls.target, this.level.bounds),
      this.figures.update(run),
      edits.show([run, ground.revision, String(run.world.openedDoors)], () =>
        objectsOf(draw(run.world, { ...NOTHING, edits: true, marks: true, airspace: true })),
      ),
      selected.show([run, run.tick, actor], () =>
        objectsOf([...mind(), ...draw(run.world, { ...NOTHING, tactics: true, platforms: true })]),
      ),
      probe.show([path, desk.tab, desk.answer], () => this.drawProbe()),
      clicks.show([desk.clicks, desk.tool, isCursorShown && desk.cursor, doc.brush[desk.brush]], () =>
        this.drawClicks(),
      ),
    ];
    // A baked floor may lie a little under the level's own triangles.
    this.view.position.y =
      edits.position.y =
      selected.position.y =
        ground.built.map.kind === "surface" ? 0 : height / 40;
    this.level.visible = !this.view.hidesLevel;
    const cut = Math.min(desk.cut, 1e30);
    this.needsDrawing ||= changes.includes(true) || this.cut.constant !== cut;
    this.cut.constant = cut;
  }

  private frameNewLevel(): boolean {
    // A changed level of the same name keeps the view, unless its size is quite another.
    const { min, max } = this.level.bounds;
    const key = placeOf(this.studio.ground.built) + Math.round(Math.log2(min.distanceTo(max)));
    if (key === this.framed) return false;
    this.framed = key;
    this.camera.frame(this.level.bounds);
    return true;
  }

  private drawProbe(): Object3D[] {
    const { ground } = this.studio;
    const [{ body }, path, { ends }] = [ground.queries, probedPath(ground), desk];
    const answer = desk.tab === "Paths" ? desk.answer : null;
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
    const brush = isBrush(tool) ? this.studio.doc.brush[desk.brush] : undefined;
    if (!brush)
      return [
        dots(clicks, height / 10, COLORS.cursor),
        polyline(cursor && clicks.length > 0 ? [...clicks, cursor] : [], COLORS.cursor, 1.5),
      ];
    const color = tool === "erase" ? COLORS.cursor : COLORS.path;
    return [polyline(clicks, color, 6), ...(cursor ? [ring(cursor, numberOr(brush.radius, height / 8), color)] : [])];
  }
}
