//! The tops of spans that can be stood on, and which of them a body can step between.
//!
//! Steps are mutual: if one cell links to another, that one links back.

use std::ops::Range;

use glam::{DVec2, IVec2};
use wayfolk_core::math::{max, min};

use crate::NONE;
use crate::error::Tally;
use crate::scene::{Scene, Surface};
use crate::tiles::{APRON, TILE, WIDTH};
use crate::voxels::Voxels;

/// The four directions, anticlockwise in plan.
pub(crate) const DIRECTIONS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// A patch of floor one cell wide.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cell {
    pub top: f32,
    ceiling: f32,
    /// The source triangle that gives its height.
    pub triangle: u32,
    /// How far something that is stepped over stands above that triangle.
    bump: f32,
    /// The triangle is level, and nothing stands on it.
    is_level: bool,
    /// The cell that a step in each direction leads to.
    pub links: [u32; 4],
    /// Its column, counted from the corner of the apron.
    pub x: u8,
    pub z: u8,
    pub area: u8,
    /// In steps. It is 0 at a ledge, where part of the cell may be thin air, so that it is no floor.
    pub headroom: u8,
}

impl Cell {
    #[inline]
    pub fn position(&self) -> IVec2 {
        IVec2::new(self.x.into(), self.z.into())
    }

    #[inline]
    pub fn column(&self) -> usize {
        usize::from(self.z) * WIDTH + usize::from(self.x)
    }

    /// It is the tile's own, and not of the apron.
    #[inline]
    pub fn is_own(&self) -> bool {
        (self.x.wrapping_sub(APRON as u8) < TILE as u8) & (self.z.wrapping_sub(APRON as u8) < TILE as u8)
    }
}

#[derive(Default)]
pub(crate) struct Footing {
    pub origin: IVec2,
    /// Column after column, from the lowest up.
    pub cells: Vec<Cell>,
    /// Where each column's cells begin, and where the last column's end.
    starts: Vec<u32>,
}

impl Footing {
    pub fn find(&mut self, scene: &Scene<'_>, voxels: &Voxels, tally: &mut Tally) {
        self.origin = voxels.origin;
        self.collect_cells(scene, voxels, tally);
        for cell in 0..self.cells.len() {
            for direction in [0, 1] {
                self.link(scene, cell, direction);
            }
        }
        for cell in 0..self.cells.len() {
            self.cells[cell].headroom = self.headroom(scene, voxels, &self.cells[cell]);
            // Headroom is counted in quarters of the bake's height.
            match self.cells[cell].headroom {
                0 => {}
                1..4 => tally.too_low += 1,
                _ => tally.roomy += 1,
            }
        }
    }

    /// The height of the ground at the corner of a cell that lies between `direction` and the next one.
    ///
    /// It is that of the highest source triangle there, of those that the cells round the corner stand on.
    #[inline]
    pub fn corner_height(&self, scene: &Scene<'_>, cell: &Cell, direction: usize) -> f32 {
        let turned = (direction + 1) % 4;
        let corner = (self.origin + cell.position() + (DIRECTIONS[direction] + DIRECTIONS[turned] + 1) / 2).as_dvec2();
        let step = |from: &Cell, direction: usize| self.cells.get(from.links[direction] as usize);
        let (ahead, beside) = (step(cell, direction), step(cell, turned));
        let diagonal =
            ahead.and_then(|cell| step(cell, turned)).or_else(|| beside.and_then(|cell| step(cell, direction)));
        let around = [cell, ahead.unwrap_or(cell), beside.unwrap_or(cell), diagonal.unwrap_or(cell)];
        if around.iter().all(|other| other.triangle == cell.triangle) {
            return scene.height(cell.triangle, corner);
        }
        if around.iter().all(|other| other.is_level & (other.top == cell.top)) {
            return cell.top;
        }
        let (mut highest, mut sum) = (f32::MIN, 0.0);
        for other in around {
            let height = scene.height(other.triangle, corner);
            sum += min(height, other.top);
            if height > highest && scene.covers(other.triangle, corner) {
                highest = height;
            }
        }
        if highest > f32::MIN { highest } else { sum / 4.0 }
    }

    fn collect_cells(&mut self, scene: &Scene<'_>, voxels: &Voxels, tally: &mut Tally) {
        self.cells.clear();
        self.cells.reserve(WIDTH * WIDTH);
        self.starts.resize(WIDTH * WIDTH, 0);
        for (column, start) in self.starts.iter_mut().enumerate() {
            *start = self.cells.len() as u32;
            for span in voxels.column(column) {
                let (top, triangle, bump) = (span.top, span.surface, span.top - span.surface_top);
                if bump > scene.rules.climb {
                    continue;
                }
                let ceiling = voxels.above(span).map_or(f32::INFINITY, |above| above.bottom);
                match scene.surface(triangle) {
                    Surface::Floor { area } if fits(scene, ceiling - top) => {
                        self.cells.push(Cell {
                            top,
                            ceiling,
                            triangle,
                            bump,
                            is_level: bump == 0.0 && scene.gradient(triangle) == DVec2::ZERO,
                            links: [NONE; 4],
                            x: (column % WIDTH) as u8,
                            z: (column / WIDTH) as u8,
                            area,
                            headroom: 0,
                        });
                    }
                    Surface::Floor { .. } => tally.too_low += 1,
                    _ => tally.marked += 1,
                }
            }
        }
        self.starts.push(self.cells.len() as u32);
    }

    #[inline]
    pub fn cells_in(&self, position: IVec2) -> Range<usize> {
        if position.max_element() >= WIDTH as i32 {
            return 0..0;
        }
        let column = position.y as usize * WIDTH + position.x as usize;
        self.starts[column] as usize..self.starts[column + 1] as usize
    }

    /// Links a cell to the one in the next column with which it shares the most headroom, unless that one has better.
    #[inline]
    fn link(&mut self, scene: &Scene<'_>, number: usize, direction: usize) {
        let cell = self.cells[number];
        let opening = |a: &Cell, b: &Cell| min(a.ceiling, b.ceiling) - max(a.top, b.top);
        let (mut best, mut widest) = (None, 0.0);
        for other in self.cells_in(cell.position() + DIRECTIONS[direction]) {
            let shared = opening(&cell, &self.cells[other]);
            if shared > widest && fits(scene, shared) && self.can_step(scene, &cell, &self.cells[other], direction) {
                (best, widest) = (Some(other), shared);
            }
        }
        let Some(other) = best else { return };
        let rival = self.cells[other].links[direction + 2] as usize;
        if let Some(rival_cell) = self.cells.get(rival) {
            if opening(rival_cell, &self.cells[other]) >= widest {
                return;
            }
            self.cells[rival].links[direction] = NONE;
        }
        self.cells[number].links[direction] = other as u32;
        self.cells[other].links[direction + 2] = number as u32;
    }

    #[inline]
    fn can_step(&self, scene: &Scene<'_>, from: &Cell, to: &Cell, direction: usize) -> bool {
        let rise = (from.top - to.top).abs();
        rise <= scene.rules.climb || (rise <= scene.rules.max_rise && self.slope_joins(scene, from, to, direction))
    }

    #[inline(never)]
    fn slope_joins(&self, scene: &Scene<'_>, from: &Cell, to: &Cell, direction: usize) -> bool {
        // A slope may rise by more than the climb over a cell. So the two triangles are compared where the cells meet,
        // and for a crest, the lower one is followed on into the higher cell.
        let (climb, ahead) = (scene.rules.climb, DIRECTIONS[direction].as_dvec2());
        let meeting = (self.origin + from.position()).as_dvec2() + DVec2::splat(0.5) + ahead / 2.0;
        let at_meeting = |cell: &Cell| {
            let height = max(scene.height(cell.triangle, meeting), scene.heights(cell.triangle)[0]);
            min(height + cell.bump, cell.top)
        };
        let (lower, higher, uphill) = if from.top < to.top { (from, to, ahead) } else { (to, from, -ahead) };
        let crest = lower.top + scene.gradient(lower.triangle).dot(uphill) as f32;
        (at_meeting(from) - at_meeting(to)).abs() <= climb
            || higher.top - min(crest, scene.heights(lower.triangle)[1]) <= climb
    }

    #[inline]
    fn headroom(&self, scene: &Scene<'_>, voxels: &Voxels, cell: &Cell) -> u8 {
        let rules = &scene.rules;
        let mut highest = cell.top;
        for (link, direction) in cell.links.into_iter().zip(DIRECTIONS) {
            if let Some(neighbor) = self.cells.get(link as usize) {
                // A body that steps up must still clear the ceiling that it steps out from under.
                highest = max(highest, neighbor.top);
                continue;
            }
            let beside = cell.position() + direction;
            let is_walled = |column| {
                voxels
                    .column(column)
                    .any(|span| span.top >= cell.top - rules.climb && span.bottom <= cell.top + rules.climb)
            };
            if beside.min_element() < 0
                || beside.max_element() >= WIDTH as i32
                || !is_walled(beside.y as usize * WIDTH + beside.x as usize)
            {
                return 0;
            }
        }
        (((cell.ceiling - highest) / rules.specification.headroom_step + 1e-3) as u8).clamp(1, rules.max_headroom)
    }
}

/// The shortest body that the mesh serves fits in an opening of this height.
#[inline]
fn fits(scene: &Scene<'_>, opening: f32) -> bool {
    opening >= scene.rules.specification.min_height * 0.9999
}
