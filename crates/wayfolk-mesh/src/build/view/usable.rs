//! The floor less the faces that are of no use to a body. Their edges count as walls.

use glam::IVec2;

use crate::NONE;
use crate::floor::{Floor, next_edge};
use crate::lattice::Bounds;
use crate::navmesh::SizeClass;

/// For each face, whether it has the headroom. Islands narrower than the body, such as the tops of walls and trims, are
/// left out too: their margins would take all of them, at some cost.
pub(super) fn usable_faces(floor: &Floor, class: SizeClass) -> Vec<bool> {
    let mut extents = vec![Bounds::of([]); floor.faces.len()];
    for (face, &island) in (0..).zip(&floor.islands) {
        let (extent, bounds) = (&mut extents[island as usize], floor.index.bounds(face));
        *extent = Bounds { low: extent.low.min(bounds.low), high: extent.high.max(bounds.high) };
    }
    let is_wide = |extent: Bounds| (extent.high - extent.low).min_element() >= 2 * class.offset;
    let faces = floor.faces.iter().zip(&floor.islands);
    faces.map(|(face, &island)| face.headroom >= class.headroom && is_wide(extents[island as usize])).collect()
}

#[derive(Clone, Copy)]
pub(super) struct UsableFloor<'a> {
    pub floor: &'a Floor,
    pub faces: &'a [bool],
}

impl UsableFloor<'_> {
    #[inline]
    pub fn has(self, face: u32) -> bool {
        self.faces[face as usize]
    }

    /// The edge across this one; none at a wall.
    #[inline]
    pub fn twin(self, edge: u32) -> Option<u32> {
        Some(self.floor.faces[edge as usize / 3].twins[edge as usize % 3])
            .filter(|&twin| twin != NONE && self.has(twin / 3))
    }

    #[inline]
    pub fn from(self, edge: u32) -> IVec2 {
        self.floor.vertices[self.floor.faces[edge as usize / 3].corners[edge as usize % 3] as usize].at
    }

    #[inline]
    pub fn ends(self, edge: u32) -> [IVec2; 2] {
        [self.from(edge), self.from(next_edge(edge))]
    }

    #[inline]
    pub fn triangle(self, face: u32) -> [IVec2; 3] {
        self.floor.corners(face).map(|corner| corner.at)
    }

    /// The edges that start where a wall ends, clockwise round that vertex. The last is the next wall.
    pub fn fan_after(self, wall: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(next_edge(wall)), move |&edge| self.twin(edge).map(next_edge))
    }

    /// The wall that ends where this one starts.
    pub fn wall_before(self, wall: u32) -> u32 {
        let previous = |edge| next_edge(next_edge(edge));
        std::iter::successors(Some(previous(wall)), |&edge| self.twin(edge).map(previous)).last().unwrap_or(wall)
    }

    /// The number of the tile that a face is in.
    pub fn tile_of(self, face: u32) -> usize {
        self.floor.tiles.partition_point(|tile| tile.faces_end <= face)
    }
}
