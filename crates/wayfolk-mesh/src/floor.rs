//! The floor: all that can be stood on, not shrunk by any radius, as triangles with height, headroom and area.
//!
//! Every face has a positive area in plan. Edge `3 * face + i` runs from the face's corner `i` to the next; its twin
//! has the same ends in plan, reversed, though their heights may differ a little. An edge with no twin is a wall, and
//! so is a seam whose other tile is not loaded.
//!
//! The numbers of faces and the slots of tiles depend on the order of loading. Whatever must not goes by `order`.

use std::ops::Range;

use glam::{DVec2, IVec2};
use wayfolk_core::math::{clamp, max, min};

use crate::NONE;
use crate::arena::Arena;
use crate::index::BoxIndex;
use crate::islands::{Islands, Node, PartId};
use crate::lattice::{Bounds, square_of};
use crate::tile::{LooseTile, Seam, rank, span};

/// How far rounding can put a view's polygon outside the faces it came from, in steps.
pub(crate) const OVERHANG: i32 = 8;

/// A corner of the floor.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vertex {
    /// The position in plan, in lattice steps.
    pub at: IVec2,
    /// The height, in world units.
    pub y: f32,
}

/// A triangle of the floor.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Face {
    /// Anticlockwise in plan.
    pub corners: [Vertex; 3],
    /// The edge across each of its own.
    pub twins: [u32; 3],
    /// The area that the level's designer gave it.
    pub area: u8,
    /// The clear height above it, in steps of the mesh's headroom step, rounded down.
    pub headroom: u8,
    /// Its island was pruned. It is in no view, and is kept to explain that, and for a rebake to take back.
    pub is_pruned: bool,
    /// The slot of its tile, and its part there; both 0 in a loose tile.
    pub tile: u32,
    pub part: u32,
}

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
    /// For each part, the lesser side of its box; the greatest number if it has a seam.
    pub widths: Vec<i32>,
    /// The slots of the loaded tiles that its seams lead to, in their order.
    pub neighbors: Vec<u32>,
    /// The parts with a seam to a tile that is not loaded.
    pub frontier: Vec<u32>,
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

    /// Where a tile is in `order`, or would be.
    pub fn position_of(&self, coordinates: IVec2) -> Result<usize, usize> {
        self.order.binary_search_by_key(&rank(coordinates), |&slot| rank(self.tile(slot).coordinates))
    }

    pub fn slot_of(&self, coordinates: IVec2) -> Option<u32> {
        self.position_of(coordinates).ok().map(|position| self.order[position])
    }

    /// Calls `visit` with the slot of each tile whose faces or polygons may meet `query`.
    pub fn tiles_near(&self, query: Bounds, visit: &mut dyn FnMut(u32)) {
        self.index.near(query, &mut |position| visit(self.order[position as usize]));
    }

    /// The slots of the tiles whose faces or polygons may hold a point.
    #[inline]
    pub fn tiles_at(&self, point: IVec2) -> impl Iterator<Item = u32> {
        self.index.at(point).map(|position| self.order[position as usize])
    }

    /// Calls `visit` with each face whose box meets `query`.
    #[inline]
    pub fn faces_near(&self, query: Bounds, mut visit: impl FnMut(u32)) {
        self.tiles_near(query, &mut |slot| self.tile(slot).faces_near(query, &mut visit));
    }

    /// Calls `visit` with each face that is within about a step of a point in plan, and its height there.
    pub fn faces_at(&self, at: DVec2, mut visit: impl FnMut(u32, f64)) {
        self.faces_near(Bounds::around(at, 1.0), |face| {
            let (y, depth) = height_and_depth(self.corners(face), at);
            if depth >= -1.0 {
                visit(face, y);
            }
        });
    }

    /// The faces of a tile that hold a point in plan. One may come more than once.
    #[inline]
    pub fn faces_holding(&self, slot: u32, at: DVec2) -> impl Iterator<Item = u32> {
        // The face is tested at once: its box would seldom rule it out, and would be one more toss-up.
        let tile = self.tile(slot);
        let faces = tile.index.candidates(square_of(at)).iter().map(|face| tile.faces.start + face);
        faces.filter(move |&face| holds(&self.faces[face as usize].corners, at))
    }

    /// The height at a point of some faces of a tile that do not overlap, and the face there.
    #[inline]
    pub fn ground(&self, slot: u32, at: DVec2, counts: impl Fn(u32) -> bool) -> (f64, u32) {
        let (tile, mut ground, mut deepest) = (self.tile(slot), (0.0, NONE), f64::NEG_INFINITY);
        if let Some(face) = self.faces_holding(slot, at).find(|&face| counts(face)) {
            return (height_and_depth(self.corners(face), at).0, face);
        }
        tile.faces_near(Bounds::around(at, OVERHANG.into()), |face| {
            if counts(face) {
                let (height, depth) = height_and_depth(self.corners(face), at);
                if depth > deepest {
                    (ground, deepest) = ((height, face), depth);
                }
            }
        });
        ground
    }

    /// Puts a tile in a free slot, or the next one. [`settle`](Self::settle) must follow.
    pub fn insert(&mut self, slot: u32, LooseTile { coordinates, faces: loose, seams, notes }: LooseTile) {
        let faces = self.faces.take(loose.len(), Face::default());
        let (mut boxes, mut bounds) = (Vec::with_capacity(loose.len()), Bounds::default());
        for (number, face) in faces.clone().zip(loose) {
            let twins = face.twins.map(|twin| if twin == NONE { NONE } else { 3 * faces.start + twin });
            self.faces[number as usize] = Face { twins, tile: slot, part: NONE, ..face };
            boxes.push(Bounds::of(face.corners.map(|corner| corner.at)));
            bounds = bounds.with(boxes[boxes.len() - 1]);
        }
        let (mut widths, mut pending) = (Vec::new(), Vec::new());
        for seed in faces.clone() {
            let mut extent = Bounds::default();
            pending.push(seed);
            while let Some(number) = pending.pop() {
                if let Some(face) = self.faces.get_mut(number as usize).filter(|face| face.part == NONE) {
                    (face.part, extent) = (widths.len() as u32, extent.with(boxes[(number - faces.start) as usize]));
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
        let (index, neighbors, frontier) = (BoxIndex::new(boxes), Vec::new(), Vec::new());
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
            frontier,
        };
    }

    /// Joins the seams of some tiles, which must include all that were inserted and all that border on one that was
    /// inserted or removed.
    pub fn settle(&mut self, slots: &[u32]) {
        slots.iter().for_each(|&slot| self.join_seams(slot));
        for &slot in slots {
            let (tile, mut frontier) = (self.tile(slot), Vec::new());
            let mut nodes = vec![Node::default(); tile.widths.len()];
            for seam in &tile.seams {
                let edge = 3 * tile.faces.start + seam.edge;
                let part = self.faces[edge as usize / 3].part;
                if self.twin(edge) != NONE {
                    nodes[part as usize].join(self.part_of(self.twin(edge) / 3));
                } else if self.slot_of(seam.toward).is_none() && !frontier.contains(&part) {
                    frontier.push(part);
                }
            }
            self.tiles[slot as usize].frontier = frontier;
            self.islands.set(slot, nodes);
        }
        self.islands.settle(&self.order);
        (0..).zip(&self.order).for_each(|(position, &slot)| self.tiles[slot as usize].position = position);
        self.index = BoxIndex::new(self.order.iter().map(|&slot| self.tile(slot).bounds.grown(OVERHANG)).collect());
    }

    /// Goes down the two lists of each border side by side, and joins the edges that have the same ends.
    fn join_seams(&mut self, slot: u32) {
        let (own, first) = (self.tile(slot).coordinates, 3 * self.tile(slot).faces.start);
        let (mut neighbors, mut next) = (Vec::new(), 0);
        for position in 0..self.tile(slot).seams.len() {
            let seam = self.tile(slot).seams[position];
            let Some(other) = self.slot_of(seam.toward).filter(|&other| other != slot) else { continue };
            if neighbors.last() != Some(&other) {
                neighbors.push(other);
                next = 0;
            }
            let (edge, [from, to]) = (first + seam.edge, self.ends(first + seam.edge).map(|end| end.at));
            while let Some(&theirs) = self.tile(other).seams.get(next) {
                let twin = 3 * self.tile(other).faces.start + theirs.edge;
                let [their_from, their_to] = self.ends(twin).map(|end| end.at);
                if (rank(theirs.toward), span(their_from, their_to)) > (rank(own), span(from, to)) {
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

    /// A copy of a tile that names no other.
    pub fn loose(&self, slot: u32) -> LooseTile {
        let Tile { coordinates, faces, seams, notes, .. } = self.tile(slot);
        let local = |twin: u32| if faces.contains(&(twin / 3)) { twin - 3 * faces.start } else { NONE };
        let loosened = |face: &Face| Face { twins: face.twins.map(local), tile: 0, part: 0, ..*face };
        let faces = self.faces[faces.start as usize..faces.end as usize].iter().map(loosened).collect();
        LooseTile { coordinates: *coordinates, faces, seams: seams.clone(), notes: notes.clone() }
    }

    /// Takes a tile out, and frees its slot. [`settle`](Self::settle) must follow.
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
    /// Calls `visit` with each of its faces whose box meets `query`.
    #[inline]
    pub fn faces_near(&self, query: Bounds, mut visit: impl FnMut(u32)) {
        self.index.near(query, &mut |face| visit(self.faces.start + face));
    }
}

#[inline]
fn holds([a, b, c]: &[Vertex; 3], point: DVec2) -> bool {
    let (to_a, to_b, to_c) = (a.at.as_dvec2() - point, b.at.as_dvec2() - point, c.at.as_dvec2() - point);
    min(to_b.perp_dot(to_c), min(to_c.perp_dot(to_a), to_a.perp_dot(to_b))) >= 0.0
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

/// The edge that follows `edge` round its triangle.
#[inline]
pub(crate) fn next_edge(edge: u32) -> u32 {
    if edge % 3 == 2 { edge - 2 } else { edge + 1 }
}
