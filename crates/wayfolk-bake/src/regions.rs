//! Gathers a tile's cells into regions: connected, of one area and headroom, and flat enough to draw in plan.
//!
//! A region has at most one cell in a column, and two of its cells are side by side only if they are linked.

use std::ops::Range;

use glam::DVec3;

use crate::NONE;
use crate::error::Tally;
use crate::footing::{Cell, Footing};
use crate::scene::Scene;
use crate::solids::Lid;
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
    /// Those of each region's cells that may lie on its border, region after region, and where each region's end.
    fringe: Vec<u32>,
    fringe_ends: Vec<usize>,
    pub lids: Vec<Lid>,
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
        self.fringe.clear();
        self.fringe_ends.clear();
        self.lids.clear();
        self.lids.extend(tile.triangles.iter().filter_map(|&triangle| Lid::of(scene, triangle)));

        for (seed, cell) in footing.cells.iter().enumerate() {
            if self.of_cells[seed] != FREE {
                continue;
            }
            let first = self.members.len();
            self.flood(footing, seed as u32, scene.rules.specification.min_height / 2.0);
            // A solid's skin cuts the floor, so connected cells are all inside it or all outside.
            let center = (footing.origin + cell.position()).as_dvec2() + 0.5;
            let waist = DVec3::new(center.x, (cell.top + scene.rules.specification.min_height / 2.0).into(), center.y);
            if scene.solids.contain(scene, &self.lids, waist) {
                tally.inside_solid += (self.members.len() - first) as u64;
                self.members.drain(first..).for_each(|member| self.of_cells[member as usize] = NONE);
                self.fringe.truncate(self.fringe_ends.last().copied().unwrap_or(0));
            } else {
                self.ranges.push(first..self.members.len());
                self.fringe_ends.push(self.fringe.len());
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

    /// For each region, some of its cells, among which are all that lie on its border.
    pub fn fringes(&self) -> impl Iterator<Item = &[u32]> {
        let firsts = [0].into_iter().chain(self.fringe_ends.iter().copied());
        firsts.zip(&self.fringe_ends).map(|(first, &end)| &self.fringe[first..end])
    }

    /// It takes whole runs along x at a time, so that it and the later stages read memory in order.
    fn flood(&mut self, footing: &Footing, seed: u32, rise: f32) {
        let Self { of_cells, members, claims, fringe, ranges, .. } = self;
        let (cells, first, region) = (&footing.cells[..], members.len(), ranges.len() as u32);
        let mut growth = Growth { cells, of_cells, claims, members, seed: &cells[seed as usize], region, rise };
        growth.take_run(seed);
        let mut done = first;
        while let Some(&member) = growth.members.get(done) {
            let links = &cells[member as usize].links;
            let mut is_inner = true;
            for &link in links {
                if growth.across(link) != region {
                    growth.take_run(link);
                    is_inner &= growth.across(link) == region;
                }
            }
            if !is_inner {
                fringe.push(member);
            }
            done += 1;
        }
        for &member in &members[first..] {
            claims[cells[member as usize].column()] = NONE;
        }
    }
}

/// One region as it grows.
struct Growth<'a> {
    cells: &'a [Cell],
    of_cells: &'a mut [u32],
    claims: &'a mut [u32],
    members: &'a mut Vec<u32>,
    seed: &'a Cell,
    region: u32,
    /// Cells that touch at a corner will share a vertex, so their heights must be within this.
    rise: f32,
}

impl Growth<'_> {
    #[inline]
    fn across(&self, link: u32) -> u32 {
        self.of_cells.get(link as usize).copied().unwrap_or(NONE)
    }

    #[inline(never)]
    fn take_run(&mut self, first: u32) {
        let mut next = first;
        while self.take(next) {
            next = self.cells[next as usize].links[0];
        }
        if next != first {
            next = self.cells[first as usize].links[2];
            while self.take(next) {
                next = self.cells[next as usize].links[2];
            }
        }
    }

    /// Adds a cell if it may join.
    #[inline(always)]
    fn take(&mut self, number: u32) -> bool {
        if self.across(number) != FREE {
            return false;
        }
        let cell = &self.cells[number as usize];
        let around = &mut self.claims[cell.column() - WIDTH - 1..][..2 * WIDTH + 3];
        let row = |row: usize| [around[row * WIDTH], around[row * WIDTH + 1], around[row * WIDTH + 2]];
        let (before, level, after) = (row(0), row(1), row(2));
        let is_linked = |claim: u32, direction: usize| (claim == NONE) | (claim == cell.links[direction]);
        // A corner cell next to a claimed side cell is linked through it, however steep the ground.
        let is_level = |claim: u32, one: u32, other: u32| {
            (claim == NONE) | ((one & other) != NONE) || (self.cells[claim as usize].top - cell.top).abs() <= self.rise
        };
        let may_join = (cell.area == self.seed.area)
            & (cell.headroom == self.seed.headroom)
            & (level[1] == NONE)
            & is_linked(level[2], 0)
            & is_linked(after[1], 1)
            & is_linked(level[0], 2)
            & is_linked(before[1], 3)
            && is_level(before[0], before[1], level[0])
            && is_level(before[2], before[1], level[2])
            && is_level(after[0], after[1], level[0])
            && is_level(after[2], after[1], level[2]);
        if may_join {
            (around[WIDTH + 1], self.of_cells[number as usize]) = (number, self.region);
            self.members.push(number);
        }
        may_join
    }
}
