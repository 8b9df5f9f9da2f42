//! A view's corners, numbered in a way that does not depend on its history, and the graph of the lines that graze them.

use glam::DVec2;
use wayfolk_core::hubs::{Access, Graph, IndexError};

use super::lookout::{Lookout, Sighting};
use crate::NONE;
use crate::polygons::Spoke;
use crate::view::View;

/// The graph's lengths are in these parts of a step.
pub(super) const PARTS: f64 = 1024.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Atlas {
    /// For each tile in order, where its edges begin in `numbers`.
    firsts: Vec<u32>,
    /// For each edge, the corner at its first point.
    numbers: Vec<u32>,
    pub corners: Vec<Charted>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Charted {
    pub at: DVec2,
    pub is_all_round: bool,
    /// The position of the tile, and the number there of the wall that names it.
    wall: [u32; 2],
}

impl Atlas {
    /// The view must have no bars.
    pub fn of(view: &View<'_>) -> Self {
        let mut atlas = Self::default();
        for &slot in &view.floor.order {
            atlas.firsts.push(atlas.numbers.len() as u32);
            atlas.numbers.extend(view.polygons.tile(slot).edges.clone().map(|_| NONE));
        }
        for (position, &slot) in (0..).zip(&view.floor.order) {
            for edge in 0..view.polygons.tile(slot).edges.len() as u32 {
                let wall = view.polygons.spoke(slot, edge);
                let Some((_, corner)) = view.corner(wall).filter(|corner| corner.0 == wall.edge) else { continue };
                for spoke in view.fan(wall, true) {
                    let row = atlas.row(view, spoke);
                    atlas.numbers[row] = atlas.corners.len() as u32;
                }
                let at = view.polygons.edge(wall.edge).from;
                atlas.corners.push(Charted { at, is_all_round: corner.is_all_round(), wall: [position, edge] });
            }
        }
        atlas
    }

    #[inline]
    fn row(&self, view: &View<'_>, spoke: Spoke) -> usize {
        let slot = view.polygons.convex(spoke.polygon).tile;
        (self.firsts[view.floor.tile(slot).position as usize] + spoke.edge - view.polygons.tile(slot).edges.start)
            as usize
    }

    /// That of the corner at a spoke's vertex, or `NONE`. Its tile must be as it was.
    #[inline]
    pub fn number(&self, view: &View<'_>, spoke: Spoke) -> u32 {
        self.numbers[self.row(view, spoke)]
    }

    /// The corner that is seen, and the length of the line to it.
    #[inline]
    pub fn access(&self, view: &View<'_>, sighting: &Sighting) -> Option<Access> {
        Some((self.number(view, sighting.spoke), in_parts(sighting.onward))).filter(|access| access.0 != NONE)
    }

    #[inline]
    pub fn wall(&self, view: &View<'_>, corner: u32) -> Spoke {
        let [position, edge] = self.corners[corner as usize].wall;
        view.polygons.spoke(view.floor.order[position as usize], edge)
    }

    /// A line through a corner that is all round can go on along either of two floors. A discount makes a way name it.
    pub fn length(&self, a: u32, b: u32) -> u64 {
        let [a, b] = [a, b].map(|corner| self.corners[corner as usize]);
        in_parts(a.at - b.at).saturating_sub(2 * (u64::from(a.is_all_round) + u64::from(b.is_all_round)))
    }

    pub fn graph(&self, view: &View<'_>, max_bytes: u64) -> Result<Graph, IndexError> {
        let (mut lookout, mut pairs) = (Lookout::default(), Vec::new());
        for corner in 0..self.corners.len() as u32 {
            lookout.round_corner(view, self.wall(view, corner));
            let seen = lookout.seen.iter().map(|sighting| self.number(view, sighting.spoke));
            pairs.extend(seen.filter(|&other| other < corner).map(|other| [other, corner]));
            if size_of_val(&pairs[..]) as u64 > max_bytes {
                return Err(IndexError::TooLarge { max_bytes });
            }
        }
        Graph::new(self.corners.len(), pairs, |a, b| self.length(a, b))
    }

    pub fn bytes(&self) -> u64 {
        (size_of_val(&self.numbers[..]) + size_of_val(&self.corners[..])) as u64
    }
}

#[inline]
fn in_parts(line: DVec2) -> u64 {
    (line.length() * PARTS + 0.5) as i64 as u64
}
