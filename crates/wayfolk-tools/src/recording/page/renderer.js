// Draws the level, its navmesh, what is on that, and the characters with WebGL 2, under one sun that casts shadows.
//
// One program draws everything, as instances. A character that something hides shows through it, faintly.

import { Camera } from "./camera.js";
import { bird, footprint, pawn } from "./shapes.js";
import { channels, unpackMesh } from "./recording.js";

/** @typedef {{ array: WebGLVertexArrayObject, corners: WebGLBuffer, indices: number }} Mesh */
/** @typedef {import("./overlays.js").Painted} Layer */
/**
 * @typedef {object} StaticScene What seldom changes. Each part is the same object for as long as it does not.
 * @property {import("./recording.js").PackedLevel} level
 * @property {import("./recording.js").PackedMesh} navmesh
 * @property {{ solids: Layer[], decals: Layer[] }} overlays
 */

const SHADOW_SIZE = 2048;
/** An instance is its position; its up and forward directions; radius and height; red, green, blue and opacity. */
const INSTANCE_PARTS = [3, 3, 3, 2, 4];
const INSTANCE_LENGTH = 15;
/** How much is seen of the back of a surface, such as a ceiling from above. */
const BACK_OPACITY = 0.12;

/** @type {(lift: number, paint: number[]) => number[]} The instance of a mesh that stays where it is, but for a lift. */
const inPlace = (lift, paint) => [0, lift, 0, 0, 1, 0, 0, 0, 1, 1, 1, ...paint];

const VERTEX_SHADER = `#version 300 es
layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 position;
layout(location = 2) in vec3 up;
layout(location = 3) in vec3 ahead;
layout(location = 4) in vec2 size;
layout(location = 5) in vec4 paint;
uniform mat4 view;
out vec3 world;
out vec4 color;
void main() {
  vec3 y = normalize(up), across = cross(y, ahead);
  vec3 x = normalize(length(across) > 1e-3 ? across : cross(y, y.yzx * vec3(1.0, -2.0, 3.0)));
  world = position + mat3(x, y, cross(x, y)) * (corner * size.xyx);
  color = paint;
  gl_Position = view * vec4(world, 1.0);
}`;

const FRAGMENT_SHADER = `#version 300 es
precision highp float;
in vec3 world;
in vec4 color;
uniform mat4 sunView;
uniform vec3 toSun;
uniform highp sampler2DShadow shadows;
uniform float texel, cut, opacity;
out vec4 pixel;
void main() {
  vec3 normal = normalize(cross(dFdx(world), dFdy(world)));
  if (world.y > cut) discard;
  vec3 spot = (sunView * vec4(world + normal * texel * 3.0, 1.0)).xyz * 0.5 + 0.5;
  float lit = 0.0;
  for (int tap = 0; tap < 4; tap++) {
    vec2 offset = (vec2(tap & 1, tap >> 1) - 0.5) * 1.5 / ${SHADOW_SIZE}.0;
    lit += 0.25 * texture(shadows, vec3(spot.xy + offset, spot.z));
  }
  vec3 sky = vec3(0.56, 0.60, 0.70) * (0.9 + 0.14 * normal.y + 0.06 * normal.x);
  vec3 sun = vec3(0.55, 0.49, 0.36) * max(dot(normal, toSun), 0.0) * lit;
  pixel = vec4(color.rgb * (sky + sun), 1.0) * color.a * opacity;
}`;

export class Renderer {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Float32Array} vertices The level's.
   * @param {number} bodyHeight
   * @param {boolean} isSurface
   */
  constructor(gl, vertices, bodyHeight, isSurface) {
    this.isSurface = isSurface;
    this.gl = gl;
    this.program = this.link();
    this.instances = gl.createBuffer();
    /** @type {StaticScene | null} */
    this.staticScene = null;
    this.level = this.upload(footprint());
    this.navmesh = this.upload(footprint());
    /** @type {Mesh[]} One for each of the static scene's solids, and then for each of its decals. */
    this.overlays = [];
    this.navmeshLift = isSurface ? 0 : bodyHeight * 0.06;
    this.pawn = this.upload(pawn());
    this.bird = this.upload(bird());
    /** @type {Map<import("./shapes.js").Shape, Mesh>} */
    this.platforms = new Map();
    this.footprint = this.upload(footprint());
    this.cone = this.upload(footprint());
    this.sun = new Camera(vertices, -0.55, 0.95);
    this.shadowMap = this.depthTexture(SHADOW_SIZE);
    // A texture cannot be read while it is drawn to, so this one stands in for it.
    this.blankMap = this.depthTexture(1);
    this.shadowTarget = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.shadowTarget);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, this.shadowMap, 0);
    /** The cut for which the shadows were cast. */
    this.shadowCut = NaN;
    gl.uniformMatrix4fv(this.uniform("sunView"), false, this.sun.matrix(SHADOW_SIZE, SHADOW_SIZE));
    gl.uniform3fv(this.uniform("toSun"), this.sun.axes()[2]);
    gl.uniform1f(this.uniform("texel"), 1 / this.sun.scale(SHADOW_SIZE, SHADOW_SIZE));
    for (const feature of [gl.DEPTH_TEST, gl.CULL_FACE, gl.BLEND]) gl.enable(feature);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  }

  /** @param {StaticScene} staticScene */
  set(staticScene) {
    const [before, { level, navmesh, overlays }] = [this.staticScene, staticScene];
    this.staticScene = staticScene;
    if (level !== before?.level) this.fill(this.level, unpackMesh(level.mesh));
    if (navmesh !== before?.navmesh) this.fill(this.navmesh, unpackMesh(navmesh));
    if (overlays !== before?.overlays) {
      [...overlays.solids, ...overlays.decals].forEach(({ shape }, index) => {
        this.fill((this.overlays[index] ??= this.upload(footprint())), shape);
      });
    }
    if (level !== before?.level || overlays !== before?.overlays) this.shadowCut = NaN;
  }

  /**
   * @param {Camera} camera
   * @param {{ pawns: number[], birds: number[], platforms: { shape: import("./shapes.js").Shape, instance: number[] }[], footprints: number[], cones: Layer[], cut: number, showNavmesh: boolean }} frame
   */
  draw(camera, { pawns, birds, platforms, footprints, cones, cut, showNavmesh }) {
    const { gl } = this;
    gl.depthMask(true);
    gl.uniform1f(this.uniform("cut"), cut);
    gl.uniform1f(this.uniform("opacity"), 1);
    if (cut !== this.shadowCut) {
      this.shadowCut = cut;
      this.drawLevel(this.shadowTarget, this.sun, SHADOW_SIZE, SHADOW_SIZE);
    }
    this.drawLevel(null, camera, gl.drawingBufferWidth, gl.drawingBufferHeight);
    for (const { shape, instance } of platforms) {
      const mesh = this.platforms.get(shape) ?? this.upload(shape);
      this.platforms.set(shape, mesh);
      this.drawMesh(mesh, instance);
    }
    gl.depthMask(false);
    const { solids = [], decals = [] } = this.staticScene?.overlays ?? {};
    if (this.isSurface) {
      gl.cullFace(gl.FRONT);
      this.drawTriangles(BACK_OPACITY);
      gl.cullFace(gl.BACK);
    }
    gl.disable(gl.CULL_FACE);
    decals.forEach(({ paint }, index) => {
      this.drawMesh(this.overlays[solids.length + index], inPlace(this.navmeshLift / 2, paint));
    });
    this.drawMesh(this.footprint, footprints);
    gl.enable(gl.CULL_FACE);
    if (showNavmesh) this.drawMesh(this.navmesh, inPlace(this.navmeshLift, [0.1, 0.85, 0.9, 0.45]));
    for (const { shape, paint } of cones) {
      this.fill(this.cone, shape);
      this.drawMesh(this.cone, inPlace(this.navmeshLift, paint));
    }
    gl.uniform1f(this.uniform("cut"), Infinity);
    gl.uniform1f(this.uniform("opacity"), 0.35);
    gl.depthFunc(gl.GREATER);
    this.drawMesh(this.pawn, pawns);
    this.drawMesh(this.bird, birds);
    gl.uniform1f(this.uniform("opacity"), 1);
    gl.depthFunc(gl.LESS);
    gl.depthMask(true);
    this.drawMesh(this.pawn, pawns);
    this.drawMesh(this.bird, birds);
  }

  /**
   * @param {WebGLFramebuffer | null} target
   * @param {Camera} camera
   * @param {number} width
   * @param {number} height
   */
  drawLevel(target, camera, width, height) {
    const { gl } = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, target);
    gl.bindTexture(gl.TEXTURE_2D, target ? this.blankMap : this.shadowMap);
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.uniformMatrix4fv(this.uniform("view"), false, camera.matrix(width, height));
    this.drawTriangles(1);
    const solids = this.staticScene?.overlays.solids ?? [];
    solids.forEach(({ paint }, index) => this.drawMesh(this.overlays[index], inPlace(0, paint)));
  }

  /** @param {number} opacity */
  drawTriangles(opacity) {
    let first = 0;
    for (const { triangles, color } of this.staticScene?.level.paints ?? []) {
      this.drawMesh(this.level, inPlace(0, [...channels(color), opacity]), first, triangles * 3);
      first += triangles * 3;
    }
  }

  /**
   * @param {Mesh} mesh
   * @param {number[]} instances
   */
  drawMesh(mesh, instances, first = 0, indices = mesh.indices) {
    const { gl } = this;
    gl.bindVertexArray(mesh.array);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.instances);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(instances), gl.STREAM_DRAW);
    gl.drawElementsInstanced(gl.TRIANGLES, indices, gl.UNSIGNED_INT, first * 4, instances.length / INSTANCE_LENGTH);
  }

  /**
   * @param {import("./shapes.js").Shape} shape
   * @returns {Mesh}
   */
  upload(shape) {
    const { gl } = this;
    const mesh = { array: gl.createVertexArray(), corners: gl.createBuffer(), indices: 0 };
    gl.bindVertexArray(mesh.array);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    this.fill(mesh, shape);
    gl.enableVertexAttribArray(0);
    gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 0, 0);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.instances);
    let offset = 0;
    INSTANCE_PARTS.forEach((length, part) => {
      gl.enableVertexAttribArray(part + 1);
      gl.vertexAttribPointer(part + 1, length, gl.FLOAT, false, INSTANCE_LENGTH * 4, offset * 4);
      gl.vertexAttribDivisor(part + 1, 1);
      offset += length;
    });
    return mesh;
  }

  /**
   * @param {Mesh} mesh
   * @param {import("./shapes.js").Shape} shape
   */
  fill(mesh, { vertices, triangles }) {
    const { gl } = this;
    gl.bindVertexArray(mesh.array);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, triangles, gl.STATIC_DRAW);
    gl.bindBuffer(gl.ARRAY_BUFFER, mesh.corners);
    gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STATIC_DRAW);
    mesh.indices = triangles.length;
  }

  /** @param {number} size */
  depthTexture(size) {
    const { gl } = this;
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, size, size);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    return texture;
  }

  link() {
    const { gl } = this;
    const program = gl.createProgram();
    for (const type of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER]) {
      const shader = gl.createShader(type);
      if (!shader) throw new Error("the browser has lost its graphics context");
      gl.shaderSource(shader, type === gl.VERTEX_SHADER ? VERTEX_SHADER : FRAGMENT_SHADER);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(`${gl.getProgramInfoLog(program)}`);
    gl.useProgram(program);
    return program;
  }

  /** @param {string} name */
  uniform(name) {
    return this.gl.getUniformLocation(this.program, name);
  }
}
