// The shapes that stand for characters. Each is 1 high, has a radius of 1, and faces +Z.

/** @typedef {{ vertices: Float32Array, triangles: Uint32Array }} Shape */

const SIDES = 14;

/**
 * Turns an outline round the upright axis.
 * @param {number[][]} outline Radius and height, from the foot up.
 */
function lathe(outline) {
  const vertices = [];
  const triangles = [];
  for (const [ring, [radius, height]] of outline.entries()) {
    for (let side = 0; side < SIDES; side++) {
      const angle = (2 * Math.PI * side) / SIDES;
      vertices.push(radius * Math.sin(angle), height, radius * Math.cos(angle));
      const [here, next] = [ring * SIDES + side, ring * SIDES + ((side + 1) % SIDES)];
      if (ring > 0) triangles.push(here - SIDES, next - SIDES, next, here - SIDES, next, here);
    }
  }
  return { vertices, triangles };
}

/** @returns {Shape} A chess pawn, with an arrow at its feet. */
export function pawn() {
  const body = [[1, 0], [1.05, 0.08], [0.7, 0.45], [0.85, 0.62], [0.3, 0.7]];
  const head = [[0.6, 0.75], [0.7, 0.84], [0.55, 0.94], [0, 1]];
  const { vertices, triangles } = lathe([...body, ...head]);
  const arrow = vertices.length / 3;
  vertices.push(-0.8, 0.1, 0.7, 0, 0.1, 2.2, 0.8, 0.1, 0.7);
  triangles.push(arrow, arrow + 1, arrow + 2);
  return { vertices: new Float32Array(vertices), triangles: new Uint32Array(triangles) };
}

/** @returns {Shape} A dart with wings, round its centre. */
export function bird() {
  const vertices = [0, 0, 1.5, 1.9, 0.2, -0.7, 0, 0, -0.6, -1.9, 0.2, -0.7, 0, 0.25, 0, 0, -0.25, 0];
  const triangles = [0, 1, 2, 3].flatMap((corner) => [4, corner, (corner + 1) % 4, 5, (corner + 1) % 4, corner]);
  return { vertices: new Float32Array(vertices), triangles: new Uint32Array(triangles) };
}

/** @returns {Shape} A low cone, for the dots of a trail. */
export function footprint() {
  const { vertices, triangles } = lathe([[1, 0.6], [0, 1]]);
  return { vertices: new Float32Array(vertices), triangles: new Uint32Array(triangles) };
}
