//! The floor: all that can be stood on, not shrunk by any radius, as triangles with height, headroom and area.
//!
//! Every face has a positive area in plan. Edge `3 * face + i` runs from the face's corner `i` to the next; its twin
//! has the same ends in plan, reversed, though their heights may differ a little. An edge with no twin is a wall.

use glam::{DVec2, IVec2};
use wayfolk_core::math::{clamp, max, min};

use crate::NONE;
use crate::index::BoxIndex;
use crate::lattice::Bounds;

/// How far rounding can put a view's polygon outside the faces it came from, in steps.
pub(crate) const OVERHANG: i32 = 8;

/// A corner of the floor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    /// The position in plan, in lattice steps.
    pub at: IVec2,
    /// The height, in world units.
    pub y: f32,
}

/// A triangle of the floor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Face {
    /// Its vertices, anticlockwise in plan.
    pub corners: [u32; 3],
    /// The edge across each of its own.
    pub twins: [u32; 3],
    /// The area that the level's designer gave it.
    pub area: u8,
    /// The clear height above it, in steps of the mesh's headroom step, rounded down.
    pub headroom: u8,
}

/// A square of the map. Its faces follow those of the tile before it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tile {
    pub coordinates: IVec2,
    pub faces_end: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Floor {
    pub vertices: Vec<Vertex>,
    pub faces: Vec<Face>,
    pub tiles: Vec<Tile>,
    pub index: BoxIndex,
    /// For each face, a label shared by the faces that it is connected to.
    pub islands: Vec<u32>,
}

impl Floor {
    pub fn new(vertices: Vec<Vertex>, faces: Vec<Face>, tiles: Vec<Tile>) -> Self {
        let bounds = |face: &Face| Bounds::of(face.corners.map(|corner| vertices[corner as usize].at));
        let index = BoxIndex::new(faces.iter().map(bounds).collect());
        Self { islands: label_islands(&faces), vertices, faces, tiles, index }
    }

    #[inline]
    pub fn corners(&self, face: u32) -> [Vertex; 3] {
        let [a, b, c] = self.faces[face as usize].corners;
        [self.vertices[a as usize], self.vertices[b as usize], self.vertices[c as usize]]
    }
}

/// The height of a face's plane at `point`, held within the heights of its corners, and how far inside the face
/// the point is: negative when it is outside, and then roughly the distance.
#[inline]
pub(crate) fn height_and_depth([a, b, c]: [Vertex; 3], point: DVec2) -> (f64, f64) {
    let (to_a, to_b, to_c) = (a.at.as_dvec2() - point, b.at.as_dvec2() - point, c.at.as_dvec2() - point);
    let (weight_a, weight_b, weight_c) = (to_b.perp_dot(to_c), to_c.perp_dot(to_a), to_a.perp_dot(to_b));
    let (y_a, y_b, y_c) = (f64::from(a.y), f64::from(b.y), f64::from(c.y));
    let height = y_a + (weight_b * (y_b - y_a) + weight_c * (y_c - y_a)) / (weight_a + weight_b + weight_c);
    let mut depth = min(weight_a, min(weight_b, weight_c));
    if depth < 0.0 {
        let per_length = |weight: f64, edge: DVec2| weight / (edge.x.abs() + edge.y.abs());
        depth = min(
            per_length(weight_a, to_c - to_b),
            min(per_length(weight_b, to_a - to_c), per_length(weight_c, to_b - to_a)),
        );
    }
    // Written so that a sliver's 0 / 0 gives the lowest corner.
    let lowest = min(y_a, min(y_b, y_c));
    (clamp(max(lowest, height), lowest, max(y_a, max(y_b, y_c))), depth)
}

pub(crate) fn label_islands(faces: &[Face]) -> Vec<u32> {
    let mut labels = vec![NONE; faces.len()];
    let mut pending = Vec::new();
    for seed in 0..faces.len() as u32 {
        pending.push(seed);
        while let Some(face) = pending.pop() {
            if labels.get(face as usize) == Some(&NONE) {
                labels[face as usize] = seed;
                for twin in faces[face as usize].twins {
                    pending.push(twin / 3);
                }
            }
        }
    }
    labels
}

/// The edge that follows `edge` round its triangle.
#[inline]
pub(crate) fn next_edge(edge: u32) -> u32 {
    if edge % 3 == 2 { edge - 2 } else { edge + 1 }
}
