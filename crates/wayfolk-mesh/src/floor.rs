//! The floor: all that can be stood on, not eroded by any radius, as triangles with a height, a headroom and an area.
//!
//! Every face has a positive area from above. Edge `3 * face + i` runs from the face's corner `i` to the next. Its twin
//! has the same ends in x and z, reversed, though their heights may differ a little. An edge with no twin is a wall,
//! and so is a seam whose other tile is not loaded.
//!
//! Face indices and tile slots depend on the order of loading. Anything that must not depend on that goes through the
//! tiles by `order`.

use std::ops::Range;

use glam::{DVec2, IVec2};

use crate::NONE;
use crate::arena::Arena;
use crate::box_index::BoxIndex;
use crate::face::{Face, Vertex, contains, height_and_depth, height_at, next_edge};
use crate::islands::{Islands, PartId, PartNode};
use crate::lattice::{Bounds, square_of};
use crate::tile::{FloorTileData, Seam, edge_key, row_major_key};

/// How far rounding can put a view's polygon outside the faces it came from, in steps.
pub(crate) const OVERHANG: i32 = 8;

/// A square of the map. A ready-made mesh's faces are not clipped to it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tile {
    pub coordinates: IVec2,
    /// In the floor's `order`.
    pub position: u32,
    pub faces: Range<u32>,
    /// Of its faces, counted from the first.
    pub index: BoxIndex,
    pub bounds: Bounds,
    pub seams: Vec<Seam>,
    pub notes: Option<Vec<u8>>,
    /// For each part, the shorter side of its box, or `i32::MAX` if it has a seam. A wider body cannot stand on it.
    pub widths: Vec<i32>,
    /// The slots of the loaded tiles that its seams lead to, in their order.
    pub neighbors: Vec<u32>,
    /// The parts with a seam to a tile that is not loaded.
    pub parts_by_unloaded: Vec<u32>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Floor {
    pub faces: Arena<Face>,
    /// By slot.
    pub tiles: Vec<Tile>,
    /// The slots in use, row after row.
    pub order: Vec<u32>,
    /// Of the tiles, by their positions in `order`.
    index: BoxIndex,
    pub islands: Islands,
}

/// The floor at a horizontal position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GroundSample {
    pub y: f64,
    /// `NONE` if there is no floor near.
    pub face: u32,
}

impl Floor {
    #[inline]
    pub fn corners(&self, face: u32) -> [Vertex; 3] {
        self.faces[face as usize].corners
    }

    #[inline]
    pub fn twin(&self, edge: u32) -> u32 {
        self.faces[edge as usize / 3].twins[edge as usize % 3]
    }

    #[inline]
    pub fn ends(&self, edge: u32) -> [Vertex; 2] {
        [edge, next_edge(edge)].map(|edge| self.faces[edge as usize / 3].corners[edge as usize % 3])
    }

    #[inline]
    pub fn tile(&self, slot: u32) -> &Tile {
        &self.tiles[slot as usize]
    }

    pub fn part_of(&self, face: u32) -> PartId {
        let Face { tile, part, .. } = self.faces[face as usize];
        PartId { tile, part }
    }

    pub fn island_of(&self, face: u32) -> u32 {
        self.islands.node(self.part_of(face)).label
    }

    /// Whether an edge is a seam whose other tile is not loaded.
    #[cfg(feature = "build")]
    pub fn leads_to_unloaded(&self, edge: u32) -> bool {
        let tile = self.tile(self.faces[edge as usize / 3].tile);
        let is_this = |seam: &Seam| 3 * tile.faces.start + seam.edge == edge;
        !tile.parts_by_unloaded.is_empty()
            && tile.seams.iter().any(|seam| is_this(seam) && self.slot_of(seam.toward).is_none())
    }

    /// Where a tile is in `order`, or would be.
    pub fn position_of(&self, coordinates: IVec2) -> Result<usize, usize> {
        self.order.binary_search_by_key(&row_major_key(coordinates), |&slot| row_major_key(self.tile(slot).coordinates))
    }

    pub fn slot_of(&self, coordinates: IVec2) -> Option<u32> {
        self.position_of(coordinates).ok().map(|position| self.order[position])
    }

    /// Calls `visit` with the slot of each tile whose faces or polygons may intersect `query`.
    pub fn tiles_near(&self, query: Bounds, visit: &mut dyn FnMut(u32)) {
        self.index.near(query, &mut |position| visit(self.order[position as usize]));
    }

    /// The slots of the tiles whose faces or polygons may hold a point.
    #[inline]
    pub fn tiles_at(&self, point: IVec2) -> impl Iterator<Item = u32> {
        self.index.at(point).map(|position| self.order[position as usize])
    }

    /// Calls `visit` with each face whose box intersects `query`.
    #[inline]
    pub fn faces_near(&self, query: Bounds, mut visit: impl FnMut(u32)) {
        self.tiles_near(query, &mut |slot| self.tile(slot).faces_near(query, &mut visit));
    }

    /// Calls `visit` with each face that is within about a step of a horizontal point, and its height there.
    #[cfg(feature = "agents")]
    pub fn faces_at(&self, at: DVec2, mut visit: impl FnMut(u32, f64)) {
        self.faces_near(Bounds::around(at, 1.0), |face| {
            let (y, depth) = height_and_depth(self.corners(face), at);
            if depth >= -1.0 {
                visit(face, y);
            }
        });
    }

    /// The faces of a tile that hold a horizontal point. One may come more than once.
    #[inline]
    pub fn faces_containing(&self, slot: u32, at: DVec2) -> impl Iterator<Item = u32> {
        // Testing the face's box first would seldom rule it out, and would add a branch that is hard to predict.
        let tile = self.tile(slot);
        let faces = tile.index.candidates(square_of(at)).iter().map(|face| tile.faces.start + face);
        faces.filter(move |&face| contains(&self.faces[face as usize].corners, at))
    }

    /// The floor at a point, among those faces of a tile that `counts`. They must not overlap.
    #[inline]
    pub fn ground(&self, slot: u32, at: DVec2, counts: impl Fn(u32) -> bool) -> GroundSample {
        let tile = self.tile(slot);
        let mut ground = GroundSample { y: 0.0, face: NONE };
        let mut deepest = f64::NEG_INFINITY;
        if let Some(face) = self.faces_containing(slot, at).find(|&face| counts(face)) {
            return GroundSample { y: height_at(self.corners(face), at), face };
        }
        // Rounding has left the point just off the floor. Take the face that it is least far outside.
        tile.faces_near(Bounds::around(at, OVERHANG.into()), |face| {
            if counts(face) {
                let (height, depth) = height_and_depth(self.corners(face), at);
                if depth > deepest {
                    ground = GroundSample { y: height, face };
                    deepest = depth;
                }
            }
        });
        ground
    }

    /// Puts a tile in a free slot, or the next one. [`join_tiles`](Self::join_tiles) must follow.
    pub fn insert(&mut self, slot: u32, FloorTileData { coordinates, faces: tile_data, seams, notes }: FloorTileData) {
        debug_assert!(self.slot_of(coordinates).is_none(), "a tile is removed before it is replaced");
        debug_assert!(slot as usize <= self.tiles.len(), "slots are used in order");
        let faces = self.faces.take(tile_data.len(), Face::default());
        let mut boxes = Vec::with_capacity(tile_data.len());
        let mut bounds = Bounds::default();
        for (number, face) in faces.clone().zip(tile_data) {
            let twins = face.twins.map(|twin| if twin == NONE { NONE } else { 3 * faces.start + twin });
            debug_assert!(
                {
                    let [a, b, c] = face.corners;
                    crate::lattice::orient(a.at, b.at, c.at) > 0
                },
                "a face has an area"
            );
            self.faces[number as usize] = Face { twins, tile: slot, part: NONE, ..face };
            boxes.push(Bounds::of(face.corners.map(|corner| corner.at)));
            bounds = bounds.with(boxes[boxes.len() - 1]);
        }
        // Flood-fill the faces into parts. A wall's twin is `NONE`, which is no face.
        let mut widths = Vec::new();
        let mut pending = Vec::new();
        for seed in faces.clone() {
            let mut extent = Bounds::default();
            pending.push(seed);
            while let Some(number) = pending.pop() {
                if let Some(face) = self.faces.get_mut(number as usize).filter(|face| face.part == NONE) {
                    face.part = widths.len() as u32;
                    extent = extent.with(boxes[(number - faces.start) as usize]);
                    pending.extend_from_slice(&face.twins.map(|twin| twin / 3));
                }
            }
            if extent != Bounds::default() {
                widths.push((extent.high - extent.low).min_element());
            }
        }
        for seam in &seams {
            widths[self.faces[(faces.start + seam.edge / 3) as usize].part as usize] = i32::MAX;
        }
        if slot as usize == self.tiles.len() {
            self.tiles.push(Tile::default());
        }
        let (Ok(position) | Err(position)) = self.position_of(coordinates);
        self.order.insert(position, slot);
        let index = BoxIndex::new(boxes);
        let neighbors = Vec::new();
        let parts_by_unloaded = Vec::new();
        self.tiles[slot as usize] = Tile {
            coordinates,
            position: position as u32,
            faces,
            index,
            bounds,
            seams,
            notes,
            widths,
            neighbors,
            parts_by_unloaded,
        };
    }

    /// Joins the seams of some tiles, which must include all that were inserted and all that border on one that was
    /// inserted or removed.
    pub fn join_tiles(&mut self, slots: &[u32]) {
        for &slot in slots {
            self.join_seams(slot);
        }
        for &slot in slots {
            let tile = self.tile(slot);
            let mut parts_by_unloaded = Vec::new();
            let mut nodes = vec![PartNode::default(); tile.widths.len()];
            for seam in &tile.seams {
                let edge = 3 * tile.faces.start + seam.edge;
                let part = self.faces[edge as usize / 3].part;
                if self.twin(edge) != NONE {
                    nodes[part as usize].join(self.part_of(self.twin(edge) / 3));
                } else if self.slot_of(seam.toward).is_none() && !parts_by_unloaded.contains(&part) {
                    parts_by_unloaded.push(part);
                }
            }
            self.tiles[slot as usize].parts_by_unloaded = parts_by_unloaded;
            self.islands.set(slot, nodes);
        }
        self.islands.relabel(&self.order);
        for (position, &slot) in (0..).zip(&self.order) {
            self.tiles[slot as usize].position = position;
        }
        self.index = BoxIndex::new(self.order.iter().map(|&slot| self.tile(slot).bounds.grown(OVERHANG)).collect());
    }

    /// Joins a tile's seams to those of its neighbours. Both sides list a border in the same order, so one pass down
    /// the two lists finds the edges that have the same ends.
    fn join_seams(&mut self, slot: u32) {
        let own = self.tile(slot).coordinates;
        let first = 3 * self.tile(slot).faces.start;
        let mut neighbors = Vec::new();
        let mut next = 0;
        for position in 0..self.tile(slot).seams.len() {
            let seam = self.tile(slot).seams[position];
            let Some(other) = self.slot_of(seam.toward).filter(|&other| other != slot) else { continue };
            if neighbors.last() != Some(&other) {
                neighbors.push(other);
                next = 0;
            }
            let edge = first + seam.edge;
            let [from, to] = self.ends(first + seam.edge).map(|end| end.at);
            while let Some(&theirs) = self.tile(other).seams.get(next) {
                let twin = 3 * self.tile(other).faces.start + theirs.edge;
                let [their_from, their_to] = self.ends(twin).map(|end| end.at);
                if (row_major_key(theirs.toward), edge_key(their_from, their_to))
                    > (row_major_key(own), edge_key(from, to))
                {
                    break;
                }
                next += 1;
                if theirs.toward == own && (their_from, their_to) == (to, from) {
                    if self.twin(edge) == NONE && self.twin(twin) == NONE {
                        self.faces[edge as usize / 3].twins[edge as usize % 3] = twin;
                        self.faces[twin as usize / 3].twins[twin as usize % 3] = edge;
                    }
                    break;
                }
            }
        }
        self.tiles[slot as usize].neighbors = neighbors;
    }

    /// A copy of a tile that refers to no other.
    pub fn tile_data(&self, slot: u32) -> FloorTileData {
        let Tile { coordinates, faces, seams, notes, .. } = self.tile(slot);
        let local = |twin: u32| if faces.contains(&(twin / 3)) { twin - 3 * faces.start } else { NONE };
        let detached = |face: &Face| Face { twins: face.twins.map(local), tile: 0, part: 0, ..*face };
        let faces = self.faces[faces.start as usize..faces.end as usize].iter().map(detached).collect();
        FloorTileData { coordinates: *coordinates, faces, seams: seams.clone(), notes: notes.clone() }
    }

    /// Takes a tile out, and frees its slot. [`join_tiles`](Self::join_tiles) must follow.
    #[cfg(feature = "build")]
    pub fn remove(&mut self, slot: u32) {
        if let Ok(position) = self.position_of(self.tile(slot).coordinates) {
            self.order.remove(position);
        }
        let tile = std::mem::take(&mut self.tiles[slot as usize]);
        for seam in tile.seams {
            let twin = self.twin(3 * tile.faces.start + seam.edge);
            if twin != NONE {
                self.faces[twin as usize / 3].twins[twin as usize % 3] = NONE;
            }
        }
        self.faces.give_back(tile.faces);
        self.islands.set(slot, Vec::new());
    }
}

impl Tile {
    /// Calls `visit` with each of its faces whose box intersects `query`.
    #[inline]
    pub fn faces_near(&self, query: Bounds, mut visit: impl FnMut(u32)) {
        self.index.near(query, &mut |face| visit(self.faces.start + face));
    }
}
