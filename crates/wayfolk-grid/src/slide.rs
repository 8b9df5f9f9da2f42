//! The swept move: from cell to cell across their sides, and along any wall in the way.

use glam::{DVec2, IVec2};
use wayfolk_core::math::clamp;

use crate::Grid;
use crate::frame::EPSILON;

/// How far short of a wall a move stops, in cells, so that a position rounded to `f32` is still outside it.
pub(crate) const SKIN: f64 = 1e-3;

/// For each axis, the share of `along` after which a line from `from` leaves `cell`.
#[inline]
fn exit(cell: IVec2, from: DVec2, along: DVec2) -> DVec2 {
    DVec2::from_array([0, 1].map(|axis| {
        let edge = f64::from(cell[axis] + i32::from(along[axis] > 0.0));
        if along[axis] == 0.0 { f64::INFINITY } else { (edge - from[axis]) / along[axis] }
    }))
}

/// Where a slide ends.
pub(crate) struct SlideEnd {
    pub cell: IVec2,
    pub grid_pos: DVec2,
    /// Whether it met a wall.
    pub has_hit: bool,
}

impl Grid {
    #[inline]
    pub(crate) fn can_enter(&self, cell: IVec2, limit: Option<f32>) -> bool {
        self.walls.is_open(cell) && limit.is_none_or(|limit| self.cost(cell.into()) <= limit)
    }

    /// Moves by `remaining`, in cells, from a grid position in a walkable cell. A cell that costs more than `limit` is a wall.
    pub(crate) fn slide_from(
        &self,
        mut cell: IVec2,
        mut grid_pos: DVec2,
        mut remaining: DVec2,
        limit: Option<f32>,
    ) -> SlideEnd {
        debug_assert!(self.walls.is_open(cell));
        let mut has_hit = false;
        loop {
            let shares = exit(cell, grid_pos, remaining);
            let next = |axis: usize| cell + IVec2::AXES[axis] * if remaining[axis] > 0.0 { 1 } else { -1 };
            let mut axis = usize::from(shares.y < shares.x);
            if shares[axis] > 1.0 {
                return SlideEnd { cell, grid_pos: grid_pos + remaining, has_hit };
            }
            // A line through a cell's corner may leave by either side, so it takes the open one.
            let is_at_corner = ((shares[1 - axis] - shares[axis]) * remaining[1 - axis]).abs() <= EPSILON;
            if is_at_corner && !self.can_enter(next(axis), limit) && self.can_enter(next(1 - axis), limit) {
                axis = 1 - axis;
            }
            let next = next(axis);
            let share = clamp(shares[axis], 0.0, 1.0);
            grid_pos += remaining * share;
            remaining *= 1.0 - share;
            if self.can_enter(next, limit) {
                cell = next;
            } else {
                // Stop just short of the wall, and keep only the part of the move that runs along it.
                grid_pos[axis] = f64::from(cell[axis]) + if next[axis] > cell[axis] { 1.0 - SKIN } else { SKIN };
                remaining[axis] = 0.0;
                has_hit = true;
            }
        }
    }
}
