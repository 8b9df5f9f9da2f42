//! Notes the tops of a tile that did not become floor, and why.

use std::collections::BTreeMap;

use glam::{DVec3, IVec2};
use wayfolk_core::math::plan;
use wayfolk_mesh::build::{Note, Refusal, floor};

use crate::NONE;
use crate::footing::Footing;
use crate::regions::Regions;
use crate::scene::{Scene, Surface};
use crate::tiles::{APRON, TILE, WIDTH};
use crate::voxels::{Span, Voxels};

/// A surface steeper than this, in degrees, is a wall, and its top edge needs no note.
const UPRIGHT: f64 = 88.0;
/// How many of the latest notes a cell may lengthen: one for each floor in its column.
const MOST_OPEN: usize = 8;

struct Clerk<'a> {
    scene: &'a Scene<'a>,
    voxels: &'a Voxels,
    closed: &'a [u32],
    /// Whether low ground is inside a solid, by its own triangle and the one on top of what hangs over it.
    is_solid: BTreeMap<[u32; 2], bool>,
    /// The latest triangle that was no floor, and what it was.
    last_cover: (u32, Option<(Refusal, u8)>),
}

pub(crate) fn take(scene: &Scene<'_>, voxels: &Voxels, footing: &Footing, regions: &Regions) -> Vec<Note> {
    let mut clerk =
        Clerk { scene, voxels, closed: &regions.closed, is_solid: BTreeMap::new(), last_cover: (NONE, None) };
    let (mut notes, per_unit) = (Vec::<Note>::new(), 1.0 / (scene.rules.cell * f64::from(Note::UNIT)));
    for position in (0..TILE * TILE).map(|cell| IVec2::new(cell % TILE, cell / TILE) + APRON) {
        let mut cells = footing.cells_in(position).peekable();
        for span in voxels.column(position.y as usize * WIDTH + position.x as usize) {
            let refused = match cells.next_if(|&cell| footing.cells[cell].top == span.top) {
                Some(cell) if regions.across(cell as u32) != NONE => continue,
                Some(cell) => {
                    Some((if footing.cells[cell].headroom == 0 { Refusal::Ledge } else { Refusal::Solid }, 0))
                }
                None => clerk.refusal(span, position),
            };
            if let Some((refusal, measure)) = refused {
                let (cell, height) = (
                    (position - APRON).to_array().map(|value| value as u8),
                    floor(f64::from(span.top) * per_unit + 0.5),
                );
                add(&mut notes, Note { refusal, measure, cell, length: 1, heights: [height; 2] });
            }
        }
    }
    notes
}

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
    fn refusal(&mut self, span: &Span, position: IVec2) -> Option<(Refusal, u8)> {
        let scene = self.scene;
        if span.top - span.surface_top > scene.rules.climb {
            if self.last_cover.0 != span.cover {
                self.last_cover = (span.cover, self.slant(span.cover));
            }
            return self.last_cover.1;
        }
        let Some(above) = self.voxels.above(span).filter(|_| scene.surface(span.surface) != Surface::Barred) else {
            return Some((Refusal::Marked, 0));
        };
        let center = (self.voxels.origin + position).as_dvec2() + 0.5;
        let inside = DVec3::new(center.x, span.top.midpoint(above.bottom).into(), center.y);
        let test = || scene.solids.contain(scene, self.closed, inside);
        if scene.solids.is_skin(above.cover) && *self.is_solid.entry([span.surface, above.cover]).or_insert_with(test) {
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
