//! Gathers patches of floor, from the baker or from a ready-made mesh, into tiles.

use std::collections::BTreeMap;

use glam::IVec2;

use super::{Across, Note, Pruning, TileRange, Tiles, Triangle, notes};
use crate::NONE;
use crate::floor::{Face, Vertex};
use crate::navmesh::Specification;
use crate::tile::{LooseTile, Seam, rank, span};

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

/// A face in the making, whose corners are the numbers of vertices.
#[derive(Clone, Copy, Debug)]
pub(super) struct Draft {
    pub corners: [u32; 3],
    pub twins: [u32; 3],
    pub area: u8,
    pub headroom: u8,
}

/// A floor in the making.
#[derive(Debug, Default)]
pub struct FloorBuilder {
    pub(super) vertices: Vec<Vertex>,
    pub(super) faces: Vec<Draft>,
    /// For each face, its tile.
    pub(super) tiles: Vec<IVec2>,
    /// The tiles that have notes, by rank.
    pub(super) noted: BTreeMap<i64, LooseTile>,
}

impl FloorBuilder {
    /// Adds a patch to a tile.
    pub fn add(&mut self, tile: IVec2, patch: &Patch) {
        let (first_vertex, first_edge) = (self.vertices.len() as u32, 3 * self.faces.len() as u32);
        self.vertices.extend(&patch.vertices);
        self.faces.extend(patch.triangles.iter().map(|triangle| Draft {
            corners: triangle.corners.map(|corner| first_vertex + corner),
            twins: triangle.links.map(|link| match link {
                Across::Wall => NONE,
                Across::Inner(edge) => first_edge + edge,
                Across::Open(_) => OPEN,
            }),
            area: patch.area,
            headroom: patch.headroom,
        }));
        self.tiles.resize(self.faces.len(), tile);
    }

    /// Gives a tile its notes on what was left out.
    pub fn add_notes(&mut self, coordinates: IVec2, notes: &[Note]) {
        let tile = LooseTile { coordinates, notes: Some(notes::pack(notes)), ..LooseTile::default() };
        self.noted.insert(rank(coordinates), tile);
    }

    /// The tiles within `range`. It comes after [`join`](Self::join).
    pub fn finish(mut self, specification: Specification, range: TileRange, pruning: Pruning) -> Tiles {
        let mut order: Vec<_> = (0..self.faces.len()).filter(|&face| range.holds(self.tiles[face])).collect();
        order.sort_by_key(|&face| rank(self.tiles[face]));
        let (mut tiles, mut numbers) = (std::mem::take(&mut self.noted), vec![NONE; self.faces.len()]);
        for members in order.chunk_by(|&a, &b| self.tiles[a] == self.tiles[b]) {
            (0..).zip(members).for_each(|(number, &face)| numbers[face] = number);
            let coordinates = self.tiles[members[0]];
            let tile = tiles.entry(rank(coordinates)).or_insert(LooseTile { coordinates, ..LooseTile::default() });
            self.fill(tile, members, &numbers);
        }
        let has_content =
            |tile: &LooseTile| !tile.faces.is_empty() || tile.notes.as_ref().is_some_and(|notes| !notes.is_empty());
        let tiles = tiles.into_values().filter(|tile| range.holds(tile.coordinates) && has_content(tile)).collect();
        Tiles { specification, range, pruning, tiles }
    }

    fn fill(&self, tile: &mut LooseTile, members: &[usize], numbers: &[u32]) {
        let mut seams = Vec::new();
        tile.faces.reserve_exact(members.len());
        for &member in members {
            let Draft { corners, twins, area, headroom } = self.faces[member];
            let mut face = Face {
                corners: corners.map(|corner| self.vertices[corner as usize]),
                area,
                headroom,
                ..Face::default()
            };
            for (side, twin) in twins.into_iter().enumerate() {
                let toward = self.tiles.get(twin as usize / 3).copied();
                face.twins[side] =
                    if toward == Some(tile.coordinates) { 3 * numbers[twin as usize / 3] + twin % 3 } else { NONE };
                if let Some(toward) = toward.filter(|&toward| toward != tile.coordinates) {
                    let [from, to] = self.ends(3 * member as u32 + side as u32);
                    let seam = Seam { toward, edge: 3 * numbers[member] + side as u32 };
                    // Seams that run both ways at one place are listed in the order of the lesser tile's directions.
                    let direction = (rank(from.at) < rank(to.at)) == (rank(toward) < rank(tile.coordinates));
                    seams.push(((rank(toward), span(from.at, to.at), direction), from.y + to.y, seam));
                }
            }
            tile.faces.push(face);
        }
        seams.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        tile.seams = seams.into_iter().map(|seam| seam.2).collect();
    }
}
