//! Notes the tops of a tile that did not become floor, and why.

use std::collections::BTreeMap;

use glam::{DVec3, IVec2};
use wayfolk_core::math::plan;
use wayfolk_mesh::build::{Note, Refusal, floor};

use crate::NONE;
use crate::footing::Footing;
use crate::regions::Regions;
use crate::scene::{Scene, Surface};
use crate::solids::Lid;
use crate::tiles::{APRON, TILE, WIDTH};
use crate::voxels::{Span, Voxels};

/// A surface steeper than this, in degrees, is a wall, and its top edge needs no note.
const UPRIGHT: f64 = 88.0;
/// How many of the latest notes a cell may lengthen: one for each floor in its column.
const MOST_OPEN: usize = 8;
const MEMOS: usize = 512;

struct Clerk<'a> {
    scene: &'a Scene<'a>,
    voxels: &'a Voxels,
    lids: &'a [Lid],
    /// Whether low ground is inside a solid, by its own triangle and the one on top of what hangs over it.
    is_solid: BTreeMap<[u32; 2], bool>,
    /// The latest answers, each in the place that its triangles give. Most cells ask what the last few did.
    solid_memos: [([u32; 2], bool); MEMOS],
    slant_memos: [(u32, Option<(Refusal, u8)>); MEMOS],
}

pub(crate) fn take(scene: &Scene<'_>, voxels: &Voxels, footing: &Footing, regions: &Regions) -> Vec<Note> {
    let (solid_memos, slant_memos) = ([([NONE; 2], false); MEMOS], [(NONE, None); MEMOS]);
    let mut clerk = Clerk { scene, voxels, lids: &regions.lids, is_solid: BTreeMap::new(), solid_memos, slant_memos };
    let (mut notes, per_unit) = (Vec::<Note>::new(), 1.0 / (scene.rules.cell * f64::from(Note::UNIT)));
    let mut note = |column: usize, top: f32, (refusal, measure)| {
        let cell = [column % WIDTH, column / WIDTH].map(|value| (value - APRON as usize) as u8);
        let height = floor(f64::from(top) * per_unit + 0.5);
        add(&mut notes, Note { refusal, measure, cell, length: 1, heights: [height; 2] });
    };
    for first in (APRON..APRON + TILE).map(|z| z as usize * WIDTH + APRON as usize) {
        let row = first..first + TILE as usize;
        let [start, end] =
            [row.start, row.end].map(|column| footing.refused.partition_point(|span| (span.0 as usize) < column));
        for &(column, ref span) in &footing.refused[start..end] {
            if let Some(refusal) = clerk.refusal(span, column as usize) {
                note(column as usize, span.top, refusal);
            }
        }
        for cell in footing.cells_in(row).filter(|&cell| regions.across(cell) == NONE) {
            let cell = &footing.cells[cell as usize];
            note(cell.column(), cell.top, (if cell.headroom == 0 { Refusal::Ledge } else { Refusal::Solid }, 0));
        }
    }
    notes
}

#[inline]
fn add(notes: &mut Vec<Note>, new: Note) {
    // The height of a step must be known closely. Elsewhere it only has to tell one floor from another.
    let spread = if new.refusal == Refusal::Ledge { 1 } else { (2.0 / Note::UNIT) as u32 };
    let continues = |note: &&mut Note| {
        [note.cell[0] + note.length, note.cell[1]] == new.cell
            && (note.refusal, note.measure) == (new.refusal, new.measure)
            && note.heights.iter().all(|height| height.abs_diff(new.heights[0]) <= spread)
    };
    match notes.iter_mut().rev().take(MOST_OPEN).find(continues) {
        Some(note) => {
            note.length += 1;
            note.heights = [note.heights[0].min(new.heights[0]), note.heights[1].max(new.heights[0])];
        }
        None => notes.push(new),
    }
}

impl Clerk<'_> {
    /// Why the top of a span has no cell.
    fn refusal(&mut self, span: &Span, column: usize) -> Option<(Refusal, u8)> {
        let scene = self.scene;
        if span.top - span.surface_top > scene.rules.climb {
            let place = span.cover as usize % MEMOS;
            if self.slant_memos[place].0 != span.cover {
                self.slant_memos[place] = (span.cover, self.slant(span.cover));
            }
            return self.slant_memos[place].1;
        }
        let Some(above) = self.voxels.above(span).filter(|_| scene.surface(span.surface) != Surface::Barred) else {
            return Some((Refusal::Marked, 0));
        };
        let test = || {
            let position = IVec2::new((column % WIDTH) as i32, (column / WIDTH) as i32);
            let center = (self.voxels.origin + position).as_dvec2() + 0.5;
            scene.solids.contain(
                scene,
                self.lids,
                DVec3::new(center.x, span.top.midpoint(above.bottom).into(), center.y),
            )
        };
        let (pair, memo) = ([span.surface, above.cover], &mut self.solid_memos[above.cover as usize % MEMOS]);
        if memo.0 != pair {
            *memo = (pair, scene.solids.is_skin(above.cover) && *self.is_solid.entry(pair).or_insert_with(test));
        }
        if memo.1 {
            return Some((Refusal::Solid, 0));
        }
        Some((Refusal::Low, ((above.bottom - span.top) / scene.rules.specification.headroom_step * 16.0 + 1e-2) as u8))
    }

    fn slant(&self, triangle: u32) -> Option<(Refusal, u8)> {
        let normal = self.scene.normal(triangle);
        let degrees = libm::atan2(plan(normal).length(), normal.y.abs()).to_degrees();
        match normal.y > 0.0 {
            _ if degrees > UPRIGHT => None,
            true => Some((Refusal::Steep, (degrees + 0.999) as u8)),
            false => Some((if self.scene.solids.is_skin(triangle) { Refusal::Solid } else { Refusal::Underside }, 0)),
        }
    }
}
