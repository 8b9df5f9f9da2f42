//! A sparse octree of the free space, and which of its leaves are neighbours.

use wayfolk_core::DVec3;
use wayfolk_core::math::{max, min};
use wayfolk_core::space::Extent;
use wayfolk_sight::Scenery;

use super::Ball;
use crate::space::within;

/// A finest cell counts if its centre is this share of a cell from every triangle.
const LEAST_CLEARANCE: f64 = 0.24;

#[derive(Clone, Copy)]
enum Cube {
    Solid,
    Leaf(u32),
    /// The first of its eight children.
    Divided(u32),
}

pub(super) struct Octree {
    cubes: Vec<Cube>,
    pub leaves: Vec<Ball>,
    /// By leaf: its least corner, in cells, and the logarithm of its size.
    places: Vec<([u32; 3], u8)>,
    depth: u8,
    bounds: Extent,
    cell: f64,
    most: usize,
}

impl Octree {
    /// There is none if it would have more than `most` cubes.
    pub fn new(scenery: &Scenery, bounds: Extent, cell: f64, most: u32) -> Option<Self> {
        let size = bounds.high - bounds.low;
        let across = (max(max(size.x, size.y), size.z) / cell).ceil() as u32;
        let depth = across.next_power_of_two().ilog2() as u8;
        let (leaves, places) = Default::default();
        let mut tree = Self { cubes: vec![Cube::Solid], leaves, places, depth, bounds, cell, most: most as usize };
        tree.cubes[0] = tree.divide(scenery, [0; 3], depth, None)?;
        Some(tree)
    }

    /// `known` is a point of some triangle, which bounds the search for the nearest.
    fn divide(&mut self, scenery: &Scenery, corner: [u32; 3], level: u8, known: Option<DVec3>) -> Option<Cube> {
        let size = self.cell * f64::from(1_u32 << level);
        let low = self.bounds.low + DVec3::from_array(corner.map(f64::from)) * self.cell;
        if (0..3).any(|axis| corner[axis] > 0 && low[axis] >= self.bounds.high[axis]) {
            return Some(Cube::Solid);
        }
        let high = within(self.bounds, low + size);
        let at = low.midpoint(high).as_vec3().as_dvec3();
        let limit = known.map_or(self.bounds.diagonal(), |known| known.distance(at));
        let nearest = scenery.nearest(at, limit);
        let clearance = nearest.map_or(limit, |contact| contact.distance);
        // Even an empty airspace has some nodes, for flights round obstacles.
        let is_free = clearance > low.distance(high) / 2.0 && level + 2 <= self.depth;
        if level == 0 || is_free {
            if clearance < LEAST_CLEARANCE * self.cell {
                return Some(Cube::Solid);
            }
            self.leaves.push(Ball { at, clearance: min(clearance, self.bounds.diagonal()) });
            self.places.push((corner, level));
            return Some(Cube::Leaf(self.leaves.len() as u32 - 1));
        }
        let first = Some(self.cubes.len()).filter(|&count| count + 8 <= self.most)?;
        self.cubes.resize(first + 8, Cube::Solid);
        for child in 0..8 {
            let corner = [0, 1, 2].map(|axis| corner[axis] + ((child >> axis & 1) << (level - 1)));
            self.cubes[first + child as usize] =
                self.divide(scenery, corner, level - 1, nearest.map(|contact| contact.theirs).or(known))?;
        }
        Some(Cube::Divided(first as u32))
    }

    /// The leaf that holds a cell, if it is of this level or larger.
    fn leaf_at(&self, cell: [u32; 3], least_level: u8) -> Option<u32> {
        let (mut cube, mut level) = (self.cubes[0], self.depth);
        while let Cube::Divided(first) = cube {
            level = level.checked_sub(1).filter(|&level| level >= least_level)?;
            let child: u32 = (0..3).map(|axis| (cell[axis] >> level & 1) << axis).sum();
            cube = self.cubes[(first + child) as usize];
        }
        if let Cube::Leaf(leaf) = cube { Some(leaf) } else { None }
    }

    /// Each pair of leaves that share a face, with nothing between their centres.
    pub fn neighbors(&self, scenery: &Scenery) -> Vec<[u32; 2]> {
        let mut pairs = Vec::new();
        for (leaf, &(corner, level)) in (0..).zip(&self.places) {
            for (axis, step) in (0..3).flat_map(|axis| [(axis, -1), (axis, 1 << level)]) {
                let mut cell = corner;
                cell[axis] = corner[axis].wrapping_add_signed(step);
                let other = self.leaf_at(cell, level).filter(|_| cell[axis] >> self.depth == 0);
                // Of two of one size, only the first lists the pair.
                let Some(other) = other.filter(|&other| step > 0 || self.places[other as usize].1 > level) else {
                    continue;
                };
                let [a, b] = [leaf, other].map(|leaf| self.leaves[leaf as usize]);
                let do_overlap = a.clearance + b.clearance > 1.01 * a.at.distance(b.at);
                if do_overlap || scenery.is_clear(a.at, b.at, 0.5 * LEAST_CLEARANCE * self.cell) {
                    pairs.push([leaf, other]);
                }
            }
        }
        pairs
    }
}
