//! Gathers patches of floor, from the baker or from a ready-made mesh, into a navmesh.

use glam::{DVec3, IVec2};
use wayfolk_core::BodyError;
use wayfolk_core::math::plan;

use super::{Link, Triangle};
use crate::floor::{Face, Floor, Tile, Vertex, label_islands};
use crate::lattice::orient;
use crate::navmesh::{NavMesh, Specification};
use crate::{NONE, Workers};

/// In a face's twins: an edge that is still to be joined.
pub(super) const OPEN: u32 = NONE - 1;

/// Triangles of one tile with one area and one headroom.
#[derive(Clone, Debug, Default)]
pub struct Patch {
    /// The vertices that the triangles index.
    pub vertices: Vec<Vertex>,
    /// Each has a positive area. An open edge is joined to whichever open edge lies along it.
    pub triangles: Vec<Triangle>,
    /// The area of them all.
    pub area: u8,
    /// The headroom over them all.
    pub headroom: u8,
}

/// A floor in the making.
#[derive(Debug, Default)]
pub struct FloorBuilder {
    pub(super) vertices: Vec<Vertex>,
    pub(super) faces: Vec<Face>,
    /// For each face, its tile; none once it is pruned.
    pub(super) tiles: Vec<Option<IVec2>>,
}

impl FloorBuilder {
    /// Adds a patch to a tile.
    pub fn add(&mut self, tile: IVec2, patch: &Patch) {
        let (first_vertex, first_edge) = (self.vertices.len() as u32, 3 * self.faces.len() as u32);
        self.vertices.extend(&patch.vertices);
        self.faces.extend(patch.triangles.iter().map(|triangle| Face {
            corners: triangle.corners.map(|corner| first_vertex + corner),
            twins: triangle.links.map(|link| match link {
                Link::Wall => NONE,
                Link::Inner(edge) => first_edge + edge,
                Link::Open(_) => OPEN,
            }),
            area: patch.area,
            headroom: patch.headroom,
        }));
        self.tiles.resize(self.faces.len(), Some(tile));
    }

    /// Whether no face is left.
    pub fn is_empty(&self) -> bool {
        self.tiles.iter().all(Option::is_none)
    }

    /// Drops the islands smaller than `min_area`, and, if there are seeds, those that are not the nearest to one.
    /// It comes after [`join`](Self::join). The error is the number of a seed with no floor within `reach`.
    pub fn prune(&mut self, step: f64, min_area: f64, seeds: &[DVec3], reach: f64) -> Result<(), usize> {
        let islands = label_islands(&self.faces);
        let corners = |face: &Face| face.corners.map(|corner| self.vertices[corner as usize]);
        let mut areas = vec![0.0; islands.len()];
        for (face, &island) in self.faces.iter().zip(&islands) {
            let [a, b, c] = corners(face);
            areas[island as usize] += orient(a.at, b.at, c.at) as f64 * step * step / 2.0;
        }
        let mut seeded = vec![seeds.is_empty(); islands.len()];
        for (number, &seed) in seeds.iter().enumerate() {
            let distances = self.faces.iter().map(|face| distance_to_face(corners(face), step, seed));
            let nearest = distances.zip(&islands).min_by(|a, b| a.0.total_cmp(&b.0));
            let (_, &island) = nearest.filter(|nearest| nearest.0 <= reach).ok_or(number)?;
            seeded[island as usize] = true;
        }
        for (tile, &island) in self.tiles.iter_mut().zip(&islands) {
            if areas[island as usize] < min_area || !seeded[island as usize] {
                *tile = None;
            }
        }
        Ok(())
    }

    /// Puts the faces in the order of their tiles, and derives the view for the specification's body.
    pub fn finish(self, specification: Specification, workers: &Workers) -> Result<NavMesh, BodyError> {
        let tile_of = |face: usize| self.tiles[face].map(|tile| (tile.y, tile.x, face));
        let mut order: Vec<_> = (0..self.faces.len()).filter_map(tile_of).collect();
        order.sort();
        let mut face_numbers = vec![NONE; self.faces.len()];
        for (number, &(_, _, face)) in order.iter().enumerate() {
            face_numbers[face] = number as u32;
        }

        let mut vertex_numbers = vec![NONE; self.vertices.len()];
        let (mut vertices, mut faces, mut tiles) = (Vec::new(), Vec::with_capacity(order.len()), Vec::new());
        for tile in order.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            for &(_, _, face) in tile {
                let face = self.faces[face];
                let corners = face.corners.map(|corner| {
                    let number = &mut vertex_numbers[corner as usize];
                    if *number == NONE {
                        *number = vertices.len() as u32;
                        vertices.push(self.vertices[corner as usize]);
                    }
                    *number
                });
                let twins = face
                    .twins
                    .map(|twin| if twin >= OPEN { NONE } else { 3 * face_numbers[twin as usize / 3] + twin % 3 });
                faces.push(Face { corners, twins, ..face });
            }
            tiles.push(Tile { coordinates: IVec2::new(tile[0].1, tile[0].0), faces_end: faces.len() as u32 });
        }
        drop((self, order, face_numbers, vertex_numbers));

        let mut mesh = NavMesh { specification, floor: Floor::new(vertices, faces, tiles), views: Vec::new() };
        mesh.prepare_with(specification.body, workers)?;
        Ok(mesh)
    }
}

/// The distance from a point to the point of a face that is nearest to it in plan.
fn distance_to_face(corners: [Vertex; 3], step: f64, point: DVec3) -> f64 {
    let at = plan(point) / step;
    let sides = [0, 1, 2].map(|side| (corners[side].at.as_dvec2(), corners[(side + 1) % 3].at.as_dvec2()));
    let nearest = if sides.iter().all(|&(a, b)| (b - a).perp_dot(at - a) >= 0.0) {
        at
    } else {
        let on_sides = sides.map(|(a, b)| wayfolk_core::math::nearest_on_segment(at, a, b));
        on_sides.into_iter().min_by(|a, b| a.distance_squared(at).total_cmp(&b.distance_squared(at))).unwrap_or(at)
    };
    let height = crate::floor::height_and_depth(corners, nearest).0;
    point.distance(DVec3::new(nearest.x * step, height, nearest.y * step))
}
