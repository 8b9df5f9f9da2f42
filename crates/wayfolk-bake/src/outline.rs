//! Traces the border of each region along the cells' edges, as chains that break wherever what lies across changes.
//!
//! Two regions share the one chain between them, so whatever is done to it later is done for both.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};

use crate::NONE;
use crate::footing::{DIRECTIONS, Footing};
use crate::regions::{NEXT_TILE, Regions};
use crate::scene::Scene;

/// A corner of a cell, on a border.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Post {
    /// In cells.
    pub at: IVec2,
    pub y: f32,
    /// The rise of the ground over a cell, along x and z.
    pub gradient: Vec2,
    /// The straightened border goes through it.
    pub is_kept: bool,
}

pub(crate) struct Chain {
    /// From end to end; the first and the last are one point if it is a whole loop.
    pub posts: Vec<Post>,
    /// Floor lies across it.
    pub is_open: bool,
}

/// A chain as one region passes along it, with the region on the left.
#[derive(Clone, Copy)]
pub(crate) struct Pass {
    pub chain: usize,
    pub is_reversed: bool,
}

#[derive(Default)]
pub(crate) struct Outlines {
    pub chains: Vec<Chain>,
    /// For each region, its loops.
    pub regions: Vec<Vec<Vec<Pass>>>,
}

/// The side of a cell that faces a direction. It runs toward the next direction.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Side {
    cell: u32,
    direction: usize,
}

struct Tracer<'a> {
    scene: &'a Scene<'a>,
    footing: &'a Footing,
    regions: &'a Regions,
    outlines: Outlines,
    /// For each cell, a bit for each side that has been traced.
    traced: Vec<u8>,
    /// Chains that a later region will pass along, by the side that it will begin with.
    shared: BTreeMap<Side, usize>,
}

pub(crate) fn trace(scene: &Scene<'_>, footing: &Footing, regions: &Regions) -> Outlines {
    let traced = vec![0; footing.cells.len()];
    let mut tracer = Tracer { scene, footing, regions, outlines: Outlines::default(), traced, shared: BTreeMap::new() };
    for (region, fringe) in (0..).zip(regions.fringes()) {
        let mut loops = Vec::new();
        for &cell in fringe {
            for (direction, link) in footing.cells[cell as usize].links.into_iter().enumerate() {
                if regions.across(link) != region && tracer.traced[cell as usize] & 1 << direction == 0 {
                    loops.push(tracer.trace_loop(region, Side { cell, direction }));
                }
            }
        }
        tracer.outlines.regions.push(loops);
    }
    tracer.outlines
}

impl Tracer<'_> {
    fn step(&self, cell: u32, direction: usize) -> u32 {
        self.footing.cells[cell as usize].links[direction % 4]
    }

    fn across(&self, side: Side) -> u32 {
        self.regions.across(self.step(side.cell, side.direction))
    }

    /// The side that follows one, and whether a chain must end between them.
    fn next(&self, region: u32, side: Side) -> (Side, bool) {
        let (direction, across) = (side.direction, self.across(side));
        let ahead = self.step(side.cell, direction + 1);
        let mut is_fixed = false;
        let next = if self.regions.across(ahead) != region {
            // The corner of a tile, or a point where the region across this corner touches itself.
            is_fixed = across == NEXT_TILE
                || across != NONE
                    && self.regions.across(self.step(self.step(side.cell, direction), direction + 1)) != across;
            Side { cell: side.cell, direction: (direction + 1) % 4 }
        } else if self.regions.across(self.step(ahead, direction)) != region {
            Side { cell: ahead, direction }
        } else {
            Side { cell: self.step(ahead, direction), direction: (direction + 3) % 4 }
        };
        (next, is_fixed || self.across(next) != across)
    }

    /// The point where a side ends.
    fn end(&self, side: Side) -> IVec2 {
        let corner = (DIRECTIONS[side.direction] + DIRECTIONS[(side.direction + 1) % 4] + 1) / 2;
        self.footing.origin + self.footing.cells[side.cell as usize].position() + corner
    }

    fn post(&self, side: Side) -> Post {
        let cell = &self.footing.cells[side.cell as usize];
        let y = self.footing.corner_height(self.scene, cell, side.direction);
        Post { at: self.end(side), y, gradient: self.scene.gradient(cell.triangle).as_vec2(), is_kept: false }
    }

    fn trace_loop(&mut self, region: u32, first: Side) -> Vec<Pass> {
        let (mut sides, mut side) = (Vec::with_capacity(64), first);
        loop {
            self.traced[side.cell as usize] |= 1 << side.direction;
            let (next, breaks) = self.next(region, side);
            sides.push((side, breaks));
            side = next;
            if side == first {
                break;
            }
        }
        // A loop with no break starts at its least point, which the region on the other side finds too.
        let least = || (0..sides.len()).min_by_key(|&side| self.end(sides[side].0).to_array()).unwrap_or(0);
        let last = sides.iter().position(|side| side.1).unwrap_or_else(least);
        sides.rotate_left(last + 1);
        sides.split_inclusive(|side| side.1).map(|sides| self.pass(sides)).collect()
    }

    fn pass(&mut self, sides: &[(Side, bool)]) -> Pass {
        let (first, last) = (sides[0].0, sides[sides.len() - 1].0);
        if let Some(chain) = self.shared.remove(&first) {
            return Pass { chain, is_reversed: true };
        }
        let (chain, across) = (self.outlines.chains.len(), self.across(first));
        if across < NEXT_TILE {
            self.shared.insert(
                Side { cell: self.step(last.cell, last.direction), direction: (last.direction + 2) % 4 },
                chain,
            );
        }
        let before = Side { cell: first.cell, direction: (first.direction + 3) % 4 };
        let posts = [before].into_iter().chain(sides.iter().map(|side| side.0)).map(|side| self.post(side)).collect();
        self.outlines.chains.push(Chain { posts, is_open: across != NONE });
        Pass { chain, is_reversed: false }
    }
}
