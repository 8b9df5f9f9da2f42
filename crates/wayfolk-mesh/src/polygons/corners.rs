//! Corners: the vertices where the open ground spans more than half a turn, so that a path can turn there.
//!
//! A corner is named by the wall at the clockwise end of its fan. So two fans that meet at one point are two corners,
//! and a corner on a seam has one name in every tile.

use glam::DVec2;

use super::{Edge, Polygons, Spoke};
use crate::NONE;
use crate::lattice::quarter_turns;

/// In place of a corner: polygons of several kinds meet here, so it depends on the filter and the doors.
pub(crate) const DEPENDS: u32 = NONE - 1;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Corner {
    /// The unit directions of the walls at the clockwise and the anticlockwise end of the fan. They are zero if the
    /// fan spans a whole turn or more, as at the tip of a wall with no thickness.
    pub walls: [DVec2; 2],
}

impl Corner {
    #[inline]
    pub fn is_all_round(&self) -> bool {
        self.walls[0] == DVec2::ZERO
    }
}

impl Polygons {
    /// The corner at a spoke's vertex, with its name, if edges that are not `open` count as walls.
    pub fn find_corner(&self, spoke: Spoke, is_open: &dyn Fn(&Edge) -> bool) -> Option<(u32, Corner)> {
        let wall = self.fan(spoke, false, is_open).last().filter(|wall| !is_open(self.edge(wall.edge)))?;
        let first = self.sector(wall).1[0];
        let (mut span, mut last) = (0.0, first);
        for spoke in self.fan(wall, true, is_open) {
            let [from, to] = self.sector(spoke).1;
            span += quarter_turns(from, to);
            last = to;
        }
        let walls = if span > 3.999 { [DVec2::ZERO; 2] } else { [first / first.length(), last / last.length()] };
        (span > 3.0 || (span > 1.0 && first.perp_dot(last) < 0.0)).then_some((wall.edge, Corner { walls }))
    }

    /// Notes on every edge that starts at a spoke's vertex what kind of corner that is.
    pub(super) fn mark_corner(&mut self, spoke: Spoke) {
        let is_open: &dyn Fn(&Edge) -> bool = &Edge::is_joined;
        let first = self.fan(spoke, false, is_open).last().unwrap_or(spoke);
        let mut name = DEPENDS;
        if !self.fan(first, true, is_open).any(|spoke| self.edge(spoke.edge).is_border) {
            name = self.find_corner(first, is_open).map_or(NONE, |(name, corner)| {
                self.corners[name as usize] = corner;
                name
            });
        }
        let mut next = Some(first);
        while let Some(spoke) = next {
            self.edges[spoke.edge as usize].corner = name;
            next = self.fan(spoke, true, is_open).nth(1).filter(|&next| next != first);
        }
    }
}
