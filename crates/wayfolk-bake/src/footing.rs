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
use crate::voxels::{Span, Voxels};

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
    pub is_level: bool,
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
    /// The spans with no cell on top, in the same order, each with its column.
    pub refused: Vec<(u32, Span)>,
    /// Where each column's cells begin, and where the last column's end.
    starts: Vec<u32>,
}

impl Footing {
    pub fn find(&mut self, scene: &Scene<'_>, voxels: &Voxels, tally: &mut Tally) {
        self.origin = voxels.origin;
        self.cells.clear();
        self.refused.clear();
        self.cells.reserve(WIDTH * WIDTH);
        self.starts.resize(WIDTH * WIDTH + 1, 0);
        for z in 0..WIDTH {
            self.collect_row(scene, voxels, z, tally);
        }
        // Plain slices stay in registers, where the fields of `self` would be read again after each write.
        let (cells, starts) = (&mut self.cells[..], &self.starts[..]);
        for number in 0..cells.len() {
            let (x, z) = (usize::from(cells[number].x), usize::from(cells[number].z));
            for (direction, is_inside, stride) in [(0, x + 1 < WIDTH, 1), (1, z + 1 < WIDTH, WIDTH)] {
                if is_inside {
                    let next = z * WIDTH + x + stride;
                    link(
                        scene,
                        self.origin,
                        cells,
                        number,
                        starts[next] as usize..starts[next + 1] as usize,
                        direction,
                    );
                }
            }
        }
        let (mut floors, mut roomy) = (0, 0);
        for number in 0..cells.len() {
            let headroom = headroom(scene, voxels, cells, &cells[number]);
            // Headroom is counted in quarters of the bake's height.
            (cells[number].headroom, floors, roomy) =
                (headroom, floors + u64::from(headroom > 0), roomy + u64::from(headroom >= 4));
        }
        (tally.too_low, tally.roomy) = (tally.too_low + floors - roomy, tally.roomy + roomy);
    }

    /// The height of the ground at the corner of a cell that lies between `direction` and the next one.
    ///
    /// It is that of the highest source triangle there, of those that the cells round the corner stand on.
    #[inline(always)]
    pub fn corner_height(&self, scene: &Scene<'_>, cell: &Cell, direction: usize) -> f32 {
        let turned = (direction + 1) % 4;
        let corner = (self.origin + cell.position() + (DIRECTIONS[direction] + DIRECTIONS[turned] + 1) / 2).as_dvec2();
        let step = |from: &Cell, direction: usize| self.cells.get(from.links[direction] as usize);
        let (ahead, beside) = (step(cell, direction), step(cell, turned));
        let diagonal =
            ahead.and_then(|cell| step(cell, turned)).or_else(|| beside.and_then(|cell| step(cell, direction)));
        let around = [cell, ahead.unwrap_or(cell), beside.unwrap_or(cell), diagonal.unwrap_or(cell)];
        if around.iter().all(|other| other.is_level & (other.top == cell.top)) {
            return cell.top;
        }
        if around.iter().all(|other| other.triangle == cell.triangle) {
            return scene.height(cell.triangle, corner);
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

    fn collect_row(&mut self, scene: &Scene<'_>, voxels: &Voxels, z: usize, tally: &mut Tally) {
        let (extent, starts) = (voxels.extent(z), &mut self.starts[z * WIDTH..=(z + 1) * WIDTH]);
        starts[..extent.start].fill(self.cells.len() as u32);
        for x in extent.clone() {
            starts[x] = self.cells.len() as u32;
            let mut next = voxels.column(z * WIDTH + x).next();
            while let Some(span) = next {
                next = voxels.above(span);
                let (top, triangle, bump) = (span.top, span.surface, span.top - span.surface_top);
                if bump > scene.rules.climb {
                    self.refused.push(((z * WIDTH + x) as u32, *span));
                    continue;
                }
                let ceiling = next.map_or(f32::INFINITY, |above| above.bottom);
                match scene.surface(triangle) {
                    Surface::Floor { area } if fits(scene, ceiling - top) => {
                        let is_level = (bump == 0.0) & (scene.gradient(triangle) == DVec2::ZERO);
                        let (x, z, links) = (x as u8, z as u8, [NONE; 4]);
                        self.cells.push(Cell {
                            top,
                            ceiling,
                            triangle,
                            bump,
                            is_level,
                            links,
                            x,
                            z,
                            area,
                            headroom: 0,
                        });
                    }
                    surface => {
                        *(if surface == Surface::Barred { &mut tally.marked } else { &mut tally.too_low }) += 1;
                        self.refused.push(((z * WIDTH + x) as u32, *span));
                    }
                }
            }
        }
        starts[extent.end..].fill(self.cells.len() as u32);
    }

    /// The numbers of the cells in some columns.
    pub fn cells_in(&self, columns: Range<usize>) -> Range<u32> {
        self.starts[columns.start]..self.starts[columns.end]
    }
}

/// Links a cell to the one of the next column with which it shares the most headroom, unless that one has better.
#[inline(always)]
fn link(scene: &Scene<'_>, origin: IVec2, cells: &mut [Cell], number: usize, column: Range<usize>, direction: usize) {
    let opening = |a: &Cell, b: &Cell| min(a.ceiling, b.ceiling) - max(a.top, b.top);
    let (cell, mut best, mut widest) = (&cells[number], usize::MAX, 0.0);
    for other in column {
        let (shared, rise) = (opening(cell, &cells[other]), (cell.top - cells[other].top).abs());
        let is_sloped = || rise <= scene.rules.max_rise && slope_joins(scene, origin, cell, &cells[other], direction);
        if shared > widest && fits(scene, shared) && (rise <= scene.rules.climb || is_sloped()) {
            (best, widest) = (other, shared);
        }
    }
    let Some(other) = cells.get(best) else { return };
    let rival = other.links[direction + 2] as usize;
    if let Some(rival_cell) = cells.get(rival) {
        if opening(rival_cell, other) >= widest {
            return;
        }
        cells[rival].links[direction] = NONE;
    }
    cells[number].links[direction] = best as u32;
    cells[best].links[direction + 2] = number as u32;
}

/// A slope may rise by more than the climb over a cell. So the two triangles are compared where the cells meet, and for
/// a crest, the lower one is followed on into the higher cell.
#[inline(never)]
fn slope_joins(scene: &Scene<'_>, origin: IVec2, from: &Cell, to: &Cell, direction: usize) -> bool {
    let (climb, ahead) = (scene.rules.climb, DIRECTIONS[direction].as_dvec2());
    let meeting = (origin + from.position()).as_dvec2() + DVec2::splat(0.5) + ahead / 2.0;
    let at_meeting = |cell: &Cell| {
        let height = max(scene.height(cell.triangle, meeting), scene.heights(cell.triangle)[0]);
        min(height + cell.bump, cell.top)
    };
    let (lower, higher, uphill) = if from.top < to.top { (from, to, ahead) } else { (to, from, -ahead) };
    let crest = lower.top + scene.gradient(lower.triangle).dot(uphill) as f32;
    (at_meeting(from) - at_meeting(to)).abs() <= climb
        || higher.top - min(crest, scene.heights(lower.triangle)[1]) <= climb
}

#[inline(always)]
fn headroom(scene: &Scene<'_>, voxels: &Voxels, cells: &[Cell], cell: &Cell) -> u8 {
    let rules = &scene.rules;
    if cell.links.contains(&NONE) && is_ledge(voxels, cell, rules.climb) {
        return 0;
    }
    if cell.ceiling == f32::INFINITY {
        return rules.max_headroom;
    }
    // A body that steps up must still clear the ceiling that it steps out from under.
    let highest = cell.links.iter().fold(cell.top, |top, &link| max(top, cells.get(link as usize).unwrap_or(cell).top));
    (((cell.ceiling - highest) / rules.specification.headroom_step + 1e-3) as u8).clamp(1, rules.max_headroom)
}

/// Whether on some side it has neither a step nor a wall.
#[inline(never)]
fn is_ledge(voxels: &Voxels, cell: &Cell, climb: f32) -> bool {
    let is_wall = |span: &Span| span.top >= cell.top - climb && span.bottom <= cell.top + climb;
    cell.links.into_iter().zip(DIRECTIONS).filter(|side| side.0 == NONE).any(|(_, direction)| {
        let beside = cell.position() + direction;
        beside.min_element() < 0
            || beside.max_element() >= WIDTH as i32
            || !voxels.column(beside.y as usize * WIDTH + beside.x as usize).any(is_wall)
    })
}

/// The shortest body that the mesh serves fits in an opening of this height.
#[inline]
fn fits(scene: &Scene<'_>, opening: f32) -> bool {
    opening >= scene.rules.specification.min_height * 0.9999
}
