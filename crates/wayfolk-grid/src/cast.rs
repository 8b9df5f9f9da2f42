//! Where a straight walk over a grid stops: at a wall, or at a cell that costs more than the walker's limit.

use glam::{DVec2, IVec2};
use wayfolk_core::math::{clamp, max, min};

use crate::Grid;
use crate::frame::EPSILON;

impl Grid {
    /// The share of a line after which it first touches a wall, or leaves the grid. It scans the strips that
    /// `is_line_clear` does, in their order along the line.
    pub(crate) fn share_to_wall(&self, a: DVec2, b: DVec2) -> f64 {
        let Some(cell) = self.frame.cell_at(a).filter(|_| (b - a).is_finite()) else { return 0.0 };
        let mut share =
            clamp(shares_within(a, b, [DVec2::splat(-EPSILON), self.frame.size.as_dvec2() + EPSILON])[1], 0.0, 1.0);
        let end = a.lerp(b, share);
        if a.abs_diff_eq(end, EPSILON) || self.leaves_by_pinch(a, cell, b) {
            return 0.0;
        }
        let along = usize::from((b.y - a.y).abs() > (b.x - a.x).abs());
        let across = 1 - along;
        let [first, last] = self.cells_between(a, end, along);
        let [first_strip, last_strip] = self.cells_between(a, end, across);
        let is_forward = b[along] > a[along];
        let entry =
            |low: IVec2, high: IVec2| shares_within(a, b, [low.as_dvec2() - EPSILON, high.as_dvec2() + 1.0 + EPSILON]);
        for count in 0..=last_strip - first_strip {
            let strip = if b[across] >= a[across] { first_strip + count } else { last_strip - count };
            let cell = |at| if along == 0 { IVec2::new(at, strip) } else { IVec2::new(strip, at) };
            let [enters, leaves] = entry(cell(first), cell(last));
            if enters > share {
                break;
            }
            let [enters, leaves] =
                [enters, leaves].map(|share| a[along] + (b[along] - a[along]) * clamp(share, 0.0, 1.0));
            let low = ((min(enters, leaves) - EPSILON) as i32).clamp(first, last);
            let high = ((max(enters, leaves) + EPSILON) as i32).clamp(first, last);
            let (start, direction, sign) = if is_forward { (low, along, 1) } else { (high, along + 2, -1) };
            let open = self.walls.run(cell(start), direction, true, high - low + 1);
            if open <= high - low {
                let wall = cell(start + sign * open);
                share = clamp(entry(wall, wall)[0], 0.0, share);
            }
        }
        share
    }

    /// The cheapest of the walkable cells that touch a grid position.
    pub(crate) fn cheapest_at(&self, at: DVec2) -> Option<IVec2> {
        let touching =
            self.frame.window_over([at - EPSILON, at + EPSILON]).cells().filter(|&cell| self.walls.is_open(cell));
        touching.min_by_key(|&cell| self.cost(cell.into()).to_bits())
    }

    /// What a walker with this `max_cost` pays at most, if it starts at a grid position. None if no cell costs more.
    #[inline]
    pub(crate) fn cost_limit(&self, max_cost: f32, from: DVec2) -> Option<f32> {
        if max_cost == f32::INFINITY || self.costs.is_uniform() {
            return None;
        }
        let limit = max(self.cost(self.cheapest_at(from)?.into()), max_cost);
        (limit < self.costs.range()[1]).then_some(limit)
    }

    /// For each cell that a line crosses, the share at which it enters and the cost. It ends at a wall. A cell that is
    /// only touched is left out, and a line along an edge pays for the cheaper side.
    pub(crate) fn costs_along(&self, a: DVec2, b: DVec2) -> impl Iterator<Item = (f64, f32)> {
        let line = b - a;
        let least = EPSILON / line.abs().max_element();
        let mut share = if line.is_finite() { 0.0 } else { 1.0 };
        std::iter::from_fn(move || {
            let enters = Some(share).filter(|&share| share + least < 1.0)?;
            let next_edge = |axis: usize| {
                // Looking a little ahead skips the edge that it is on.
                let at = a[axis] + line[axis] * (enters + least);
                let edge = if line[axis] > 0.0 { at.floor() + 1.0 } else { at.ceil() - 1.0 };
                if line[axis] == 0.0 { 1.0 } else { (edge - a[axis]) / line[axis] }
            };
            share = clamp(min(next_edge(0), next_edge(1)), enters + least, 1.0);
            let middle = a + line * enters.midpoint(share);
            self.frame.cell_at(middle)?;
            Some((enters, self.cost(self.cheapest_at(middle)?.into())))
        })
    }

    /// The share of a line at which it enters a cell that is too dear for a walker with this `max_cost`.
    #[inline]
    pub(crate) fn share_to_dear(&self, a: DVec2, b: DVec2, max_cost: f32) -> Option<f64> {
        let limit = self.cost_limit(max_cost, a)?;
        self.costs_along(a, b).find(|&(_, cost)| cost > limit).map(|(share, _)| share)
    }
}

/// The shares at which the endless line through two points enters and leaves a box. An axis that it does not move
/// along sets no bound.
fn shares_within(a: DVec2, b: DVec2, [low, high]: [DVec2; 2]) -> [f64; 2] {
    (0..2).filter(|&axis| a[axis] != b[axis]).fold([f64::NEG_INFINITY, f64::INFINITY], |[enters, leaves], axis| {
        let [one, other] = [low, high].map(|side| (side[axis] - a[axis]) / (b[axis] - a[axis]));
        [max(enters, min(one, other)), min(leaves, max(one, other))]
    })
}
