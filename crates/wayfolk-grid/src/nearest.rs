//! The walkable cells nearest to a point: row by row outward from it, a run at a time.

use glam::{DVec2, IVec2};
use wayfolk_core::Point;
use wayfolk_core::math::{clamp, min};

use crate::walls::WAYS;
use crate::{Cell, Grid};

/// Squared distances, in cells, that differ by less than this are equal.
const SAME: f64 = 1e-9;

/// A cell that was found, and whether it is nearer than all before it, or only as near.
pub(crate) struct Found {
    pub cell: IVec2,
    pub is_nearer: bool,
}

impl Grid {
    /// The walkable cell whose centre is nearest to `point`, if one is within `radius` cells of the point's own cell.
    /// Of equals it is the first, row by row.
    pub fn nearest_walkable(&self, point: impl Point, radius: u32) -> Option<Cell> {
        self.fallback(self.frame.spot(point), radius.into(), |_| true).map(Cell::from)
    }

    /// The cell at `spot` if it is walkable, and otherwise the nearest one. Of equals, a preferred one comes first.
    pub(crate) fn fallback(&self, spot: DVec2, radius: f64, is_preferred: impl Fn(IVec2) -> bool) -> Option<IVec2> {
        if let Some(cell) = self.frame.cell_at(spot).filter(|&cell| self.walls.is_open(cell)) {
            return Some(cell);
        }
        let (mut best, rank) = (None, |cell: IVec2| (!is_preferred(cell), cell.y, cell.x));
        self.find_nearest(spot, radius, None, |Found { cell, is_nearer }| {
            if is_nearer || best.is_none_or(|best| rank(cell) < rank(best)) {
                best = Some(cell);
            }
        });
        best
    }

    /// Reports ever nearer cells, on one island if that is given. The last nearer one and those after it are nearest.
    pub(crate) fn find_nearest(&self, spot: DVec2, radius: f64, island: Option<u32>, mut report: impl FnMut(Found)) {
        if !spot.is_finite() {
            return;
        }
        // From farther off, all cells would seem equally near.
        let spot = spot.map(|coordinate| clamp(coordinate, -4e9, 4e9));
        let (size, own) = (self.frame.size, self.frame.cell_at(spot).map_or(spot.floor(), |cell| cell.as_dvec2()));
        let (middle, mut least) = (own.as_ivec2().clamp(IVec2::ZERO, size - 1), f64::INFINITY);
        let mut search_row = |z: i32| {
            let (from_spot, from_own) = (f64::from(z) + 0.5 - spot.y, f64::from(z) - own.y);
            let (to_beat, in_radius) = (least + SAME - from_spot * from_spot, radius * radius - from_own * from_own);
            if !(0..size.y).contains(&z) || to_beat < 0.0 || in_radius < 0.0 {
                return false;
            }
            let reach = min(to_beat.sqrt() + 1.0, in_radius.sqrt());
            let [left, right] = [(own.x - reach).ceil() as i32, (own.x + reach).floor() as i32];
            let (left, right) = (left.max(0), right.min(size.x - 1));
            let sides =
                [(middle.x, 0, right.saturating_sub(middle.x).saturating_add(1)), (middle.x - 1, 2, middle.x - left)];
            for (x, way, length) in sides.into_iter().filter(|_| left <= right) {
                let Some(cell) = self.first_on_island(IVec2::new(x, z), way, length, island) else { continue };
                let distance = (cell.as_dvec2() + 0.5).distance_squared(spot);
                if distance <= least + SAME {
                    report(Found { cell, is_nearer: distance < least - SAME });
                    least = min(least, distance);
                }
            }
            true
        };
        for offset in 0.. {
            if [middle.y + offset, middle.y - offset - 1].map(&mut search_row) == [false; 2] {
                break;
            }
        }
    }

    /// The first such cell among `length` along `way`.
    fn first_on_island(&self, mut cell: IVec2, way: usize, mut length: i32, island: Option<u32>) -> Option<IVec2> {
        for open in [false, true].into_iter().cycle() {
            if length <= 0 {
                break;
            } else if open && (island.is_none() || self.island(cell.into()) == island) {
                return Some(cell);
            }
            let run = self.walls.run(cell, way, open, length);
            (cell, length) = (cell + WAYS[way] * run, length - run);
        }
        None
    }
}
