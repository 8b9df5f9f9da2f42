// An orthographic camera that orbits a level. The sun is one too.

/** @typedef {import("./recording.js").Vector} Point */

/** @type {(a: Point, b: Point) => number} */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

export class Camera {
  /**
   * @param {Float32Array} vertices What it is to look at.
   * @param {number} yaw 0 looks from +Z, and π/2 from +X.
   * @param {number} pitch Above the horizon.
   */
  constructor(vertices, yaw, pitch) {
    this.yaw = yaw;
    this.pitch = pitch;
    this.minPitch = 0.05;
    this.zoom = 1;
    const axes = this.axes();
    const low = [Infinity, Infinity, Infinity];
    const high = [-Infinity, -Infinity, -Infinity];
    for (let index = 0; index < vertices.length; index += 3) {
      for (let axis = 0; axis < 3; axis++) {
        const along = dot(axes[axis], [vertices[index], vertices[index + 1], vertices[index + 2]]);
        low[axis] = Math.min(low[axis], along);
        high[axis] = Math.max(high[axis], along);
      }
    }
    /** The size of the level across, up and into the first view. */
    this.extent = high.map((value, axis) => Math.max(value - low[axis], 1e-3));
    /** @type {Point} */
    this.center = [0, 0, 0];
    axes.forEach((axis, index) => this.move(axis, (low[index] + high[index]) / 2));
  }

  /** @returns {Point[]} Right, up, and toward the camera. */
  axes() {
    const [sinYaw, cosYaw] = [Math.sin(this.yaw), Math.cos(this.yaw)];
    const [sinPitch, cosPitch] = [Math.sin(this.pitch), Math.cos(this.pitch)];
    return [
      [cosYaw, 0, -sinYaw],
      [-sinYaw * sinPitch, cosPitch, -cosYaw * sinPitch],
      [sinYaw * cosPitch, sinPitch, cosYaw * cosPitch],
    ];
  }

  /**
   * @param {Point} direction
   * @param {number} distance
   */
  move(direction, distance) {
    for (let axis = 0; axis < 3; axis++) this.center[axis] += direction[axis] * distance;
  }

  /**
   * Pixels to a unit, in a view of this size.
   * @param {number} width
   * @param {number} height
   */
  scale(width, height) {
    return 0.95 * this.zoom * Math.min(width / this.extent[0], height / this.extent[1]);
  }

  /**
   * From the world to clip space, by columns.
   * @param {number} width
   * @param {number} height
   */
  matrix(width, height) {
    const scale = 2 * this.scale(width, height);
    const factors = [scale / width, scale / height, -0.5 / Math.hypot(...this.extent)];
    const matrix = new Float32Array(16);
    this.axes().forEach((axis, row) => {
      [...axis, -dot(axis, this.center)].forEach((value, column) => (matrix[column * 4 + row] = value * factors[row]));
    });
    matrix[15] = 1;
    return matrix;
  }

  /**
   * The pixel at which `point` appears.
   * @param {Point} point
   * @param {number} width
   * @param {number} height
   * @returns {[number, number]}
   */
  project(point, width, height) {
    const scale = this.scale(width, height);
    const [right, up] = this.axes().map((axis) => (dot(axis, point) - dot(axis, this.center)) * scale);
    return [width / 2 + right, height / 2 - up];
  }

  /**
   * Lets the pointer turn, pan and zoom.
   * @param {HTMLElement} view
   * @param {() => void} changed
   */
  steerFrom(view, changed) {
    view.oncontextmenu = (event) => event.preventDefault();
    let [lastX, lastY] = [0, 0];
    view.onpointerdown = (event) => {
      view.setPointerCapture(event.pointerId);
      [lastX, lastY] = [event.clientX, event.clientY];
    };
    view.onpointermove = (event) => {
      if (!event.buttons || !event.isPrimary) return;
      const [across, down] = [event.clientX - lastX, event.clientY - lastY];
      [lastX, lastY] = [event.clientX, event.clientY];
      if (event.shiftKey || event.buttons > 1) {
        const [right, up] = this.axes();
        const scale = this.scale(view.clientWidth, view.clientHeight);
        this.move(right, -across / scale);
        this.move(up, down / scale);
      } else {
        this.yaw -= across / 200;
        this.pitch = Math.min(Math.max(this.pitch + down / 200, this.minPitch), Math.PI / 2);
      }
      changed();
    };
    view.onwheel = (event) => {
      event.preventDefault();
      this.zoom = Math.min(Math.max(this.zoom * Math.exp(-event.deltaY / 600), 0.3), 500);
      changed();
    };
  }
}
