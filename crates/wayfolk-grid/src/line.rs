//! Straight lines over a grid: whether one is clear, and what it costs.

use glam::{DVec2, IVec2};
use wayfolk_core::Point;
use wayfolk_core::math::{clamp, max, min};

use crate::Grid;
use crate::frame::EPSILON;

impl Grid {
    /// Whether the segment between two points of the grid touches no wall, not even at a corner.
    ///
    /// The grid's outline blocks nothing, and nor does a wall that touches only an end of the segment.
    pub fn has_line_of_sight(&self, from: impl Point, to: impl Point) -> bool {
        self.is_line_clear(self.frame.to_grid(from), self.frame.to_grid(to))
    }

    pub(crate) fn is_line_clear(&self, a: DVec2, b: DVec2) -> bool {
        let (Some(cell_a), Some(cell_b)) = (self.frame.cell_at(a), self.frame.cell_at(b)) else { return false };
        if a.abs_diff_eq(b, EPSILON) {
            return self.walls.is_open(cell_a) && self.walls.is_open(cell_b);
        }
        if self.leaves_by_pinch(a, cell_a, b) || self.leaves_by_pinch(b, cell_b, a) {
            return false;
        }
        // Split the line into strips, one cell wide, along the axis that it mostly follows. One bit scan tests each.
        // The ends are put in a fixed order, so that rounding is the same from either end.
        let along = usize::from((b.y - a.y).abs() > (b.x - a.x).abs());
        let across = 1 - along;
        let (a, b) = if (a[across], a[along]) <= (b[across], b[along]) { (a, b) } else { (b, a) };
        let [first, last] = self.cells_between(a, b, along);
        let [first_strip, last_strip] = self.cells_between(a, b, across);
        let slope = (b[along] - a[along]) / (b[across] - a[across]);
        (first_strip..=last_strip).all(|strip| {
            let position = |edge: f64| a[along] + (clamp(edge, a[across], b[across]) - a[across]) * slope;
            let [low, high] = if b[across] - a[across] <= 2.0 * EPSILON {
                [first, last]
            } else {
                let enters = position(f64::from(strip) - EPSILON);
                let leaves = position(f64::from(strip + 1) + EPSILON);
                [first.max((min(enters, leaves) - EPSILON) as i32), last.min((max(enters, leaves) + EPSILON) as i32)]
            };
            let start = if along == 0 { IVec2::new(low, strip) } else { IVec2::new(strip, low) };
            self.walls.run(start, along, true, high - low + 1) > high - low
        })
    }

    /// The first and last cell that a segment covers on one axis, without those that only an end touches. A segment
    /// that runs along an edge covers the cells on both sides.
    pub(crate) fn cells_between(&self, a: DVec2, b: DVec2, axis: usize) -> [i32; 2] {
        let first = (min(a[axis], b[axis]) + EPSILON) as i32;
        let last = (max(a[axis], b[axis]) - EPSILON) as i32;
        [first.min(last), first.max(last)].map(|cell| cell.min(self.frame.size[axis] - 1))
    }

    /// Whether `from`, at the low corner of its cell, would slip out of it between two diagonal walls.
    pub(crate) fn leaves_by_pinch(&self, from: DVec2, cell: IVec2, to: DVec2) -> bool {
        from.abs_diff_eq(cell.as_dvec2(), EPSILON)
            && to.cmplt(from - EPSILON).all()
            && self.walls.is_open(cell)
            && !self.walls.is_open(cell - IVec2::X)
            && !self.walls.is_open(cell - IVec2::Y)
    }

    /// The distance in each cell that the line between two grid positions crosses, times the cell's cost.
    pub(crate) fn line_cost(&self, from: DVec2, to: DVec2) -> f64 {
        let (Some(cost_regions), Some(first), Some(last)) =
            (self.cost_regions(), self.frame.cell_at(from), self.frame.cell_at(to))
        else {
            return from.distance(to);
        };
        let cost_of = |cell| f64::from(self.costs.get(self.frame.window().index(cell)));
        if first == last || from == to {
            return from.distance(to) * cost_of(first);
        }
        // The line is taken in strips, up the axis that it mostly follows, and measured along that axis.
        let along = usize::from((to.y - from.y).abs() > (to.x - from.x).abs());
        let across = 1 - along;
        let (a, b, first, last) =
            if from[along] <= to[along] { (from, to, first, last) } else { (to, from, last, first) };
        let slope = (b[along] - a[along]) / (b[across] - a[across]);
        let turn = (last[across] - first[across]).signum();
        let final_cell = last[along];
        let mut strip = first[across];
        let mut low = first[along];
        let mut enters = a[along];
        // The cost of the last strip, if all its cells were interior. The next strip touches it, so starts at that cost
        // too.
        let mut region_cost = None;
        let mut sum = 0.0;
        loop {
            let is_last = strip == last[across];
            let edge = f64::from(strip + i32::from(turn > 0));
            let leaves =
                if is_last { b[along] } else { clamp(a[along] + (edge - a[across]) * slope, enters, b[along]) };
            let high = (leaves as i32).min(final_cell).max(low);
            let cell = |at| if along == 0 { IVec2::new(at, strip) } else { IVec2::new(strip, at) };
            // A strip of interior cells has one cost. Any other is added up cell by cell.
            if cost_regions.interior.run(cell(low), along, true, high - low + 1) > high - low {
                sum += (leaves - enters) * *region_cost.get_or_insert_with(|| cost_of(cell(low)));
            } else {
                region_cost = None;
                for at in low..=high {
                    let until = if at == high { leaves } else { f64::from(at + 1) };
                    sum += (until - enters) * cost_of(cell(at));
                    enters = until;
                }
            }
            if is_last {
                // Scale from the length along the axis to the length along the line.
                return sum * (a.distance(b) / (b[along] - a[along]));
            }
            strip += turn;
            low = high;
            enters = leaves;
        }
    }
}
