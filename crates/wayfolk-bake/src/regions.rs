//! Gathers a tile's cells into regions: connected, of one area and headroom, and flat enough to draw in plan.
//!
//! A region has at most one cell in a column, and two of its cells are side by side only if they are linked.

use std::ops::Range;

use glam::DVec3;

use crate::NONE;
use crate::error::Tally;
use crate::footing::{Cell, Footing};
use crate::scene::Scene;
use crate::tiles::{Tile, WIDTH};

/// In place of a region: floor that belongs to the next tile.
pub(crate) const NEXT_TILE: u32 = NONE - 1;
/// In place of a region, while they grow: floor that has none yet.
const FREE: u32 = NONE - 2;

#[derive(Default)]
pub(crate) struct Regions {
    /// For each cell, its region.
    of_cells: Vec<u32>,
    /// The cells, region after region.
    members: Vec<u32>,
    ranges: Vec<Range<usize>>,
    /// For each column, the cell in it of the region that is growing.
    claims: Vec<u32>,
    /// The tile's triangles that are part of a closed piece.
    pub closed: Vec<u32>,
}

impl Regions {
    pub fn grow(&mut self, scene: &Scene<'_>, tile: &Tile, footing: &Footing, tally: &mut Tally) {
        let label = |cell: &Cell| match cell.headroom {
            0 => NONE,
            _ if cell.is_own() => FREE,
            _ => NEXT_TILE,
        };
        self.of_cells.clear();
        self.of_cells.extend(footing.cells.iter().map(label));
        self.members.clear();
        self.ranges.clear();
        self.claims.resize(WIDTH * WIDTH, NONE);
        self.closed.clear();
        self.closed.extend(tile.triangles.iter().filter(|&&triangle| scene.solids.includes(triangle)));

        for (seed, cell) in footing.cells.iter().enumerate() {
            if self.of_cells[seed] != FREE {
                continue;
            }
            let first = self.members.len();
            self.flood(footing, seed as u32, scene.rules.specification.min_height / 2.0);
            // A solid's skin cuts the floor, so connected cells are all inside it or all outside.
            let center = (footing.origin + cell.position()).as_dvec2() + 0.5;
            let waist = DVec3::new(center.x, (cell.top + scene.rules.specification.min_height / 2.0).into(), center.y);
            if scene.solids.contain(scene, &self.closed, waist) {
                tally.inside_solid += (self.members.len() - first) as u64;
                self.members.drain(first..).for_each(|member| self.of_cells[member as usize] = NONE);
            } else {
                self.ranges.push(first..self.members.len());
            }
        }
    }

    /// The region of the cell that a link leads to; none if it leads to no floor.
    #[inline]
    pub fn across(&self, link: u32) -> u32 {
        self.of_cells.get(link as usize).copied().unwrap_or(NONE)
    }

    /// Each region's cells.
    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        self.ranges.iter().map(|range| &self.members[range.clone()])
    }

    /// Cells that touch at a corner will share a vertex, so their heights must be within `rise`.
    fn flood(&mut self, footing: &Footing, seed: u32, rise: f32) {
        let (cells, first, region) = (&footing.cells[..], self.members.len(), self.ranges.len() as u32);
        let kind = |cell: &Cell| (cell.area, cell.headroom);
        let wanted = kind(&cells[seed as usize]);
        self.claim(seed, &cells[seed as usize], region);
        let mut done = first;
        while let Some(&member) = self.members.get(done) {
            for link in cells[member as usize].links {
                if self.across(link) != FREE {
                    continue;
                }
                let cell = &cells[link as usize];
                let (column, links) = (cell.column(), cell.links);
                let around = |row: usize| [self.claims[row - 1], self.claims[row], self.claims[row + 1]];
                let (before, level, after) = (around(column - WIDTH), around(column), around(column + WIDTH));
                let is_linked = |claim: u32, direction: usize| (claim == NONE) | (claim == links[direction]);
                // A corner cell next to a claimed side cell is linked through it, however steep the ground.
                let is_level = |claim: u32, one: u32, other: u32| {
                    (claim == NONE) | ((one & other) != NONE) || (cells[claim as usize].top - cell.top).abs() <= rise
                };
                if (kind(cell) == wanted)
                    & (level[1] == NONE)
                    & is_linked(level[2], 0)
                    & is_linked(after[1], 1)
                    & is_linked(level[0], 2)
                    & is_linked(before[1], 3)
                    && is_level(before[0], before[1], level[0])
                    && is_level(before[2], before[1], level[2])
                    && is_level(after[0], after[1], level[0])
                    && is_level(after[2], after[1], level[2])
                {
                    self.claim(link, cell, region);
                }
            }
            done += 1;
        }
        for &member in &self.members[first..] {
            self.claims[cells[member as usize].column()] = NONE;
        }
    }

    #[inline]
    fn claim(&mut self, number: u32, cell: &Cell, region: u32) {
        self.of_cells[number as usize] = region;
        self.claims[cell.column()] = number;
        self.members.push(number);
    }
}
