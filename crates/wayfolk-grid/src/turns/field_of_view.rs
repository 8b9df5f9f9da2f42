//! Symmetric shadowcasting, by Albert Ford's method, in whole numbers.
//!
//! Each quarter of the view is scanned row by row outward, between two slopes that walls narrow. A floor cell is seen
//! if its centre is between them, which is what makes sight mutual. A wall is seen if any part of it is.

use super::{Position, Terrain, offset};

/// Columns over rows.
#[derive(Clone, Copy)]
struct Slope(i64, i64);

impl Slope {
    /// Through the low side of a cell, halfway along it.
    fn before(column: i64, row: i64) -> Self {
        Self(2 * column - 1, 2 * row)
    }
}

/// The positions on its own storey that `from` sees within a circle of `range` cells, itself and walls included,
/// sorted by y and then x. Between floor cells, A sees B exactly when B sees A.
pub fn field_of_view(terrain: &(impl Terrain + ?Sized), from: Position, range: u32) -> Vec<Position> {
    let (range, mut seen) = (i64::from(range.min(1 << 30)), Vec::from_iter(terrain.contains(from).then_some(from)));
    for [x, y] in [[1, 0], [0, 1], [-1, 0], [0, -1]] {
        let mut spans = vec![(1, Slope(-1, 1), Slope(1, 1))];
        while let Some((row, mut low, high)) = spans.pop() {
            let first = (2 * row * low.0 + low.1).div_euclid(2 * low.1);
            let last = -(high.1 - 2 * row * high.0).div_euclid(2 * high.1);
            let mut was_wall = None;
            for column in (first..=last).filter(|_| row <= range) {
                let step = [(x * row - y * column) as i32, (y * row + x * column) as i32, 0];
                let at = offset(from, step).filter(|&at| terrain.contains(at));
                let is_wall = at.is_none_or(|at| terrain.is_opaque(at));
                let is_centre_seen = column * low.1 >= row * low.0 && column * high.1 <= row * high.0;
                if (is_wall || is_centre_seen) && row * row + column * column <= range * range {
                    seen.extend(at);
                }
                match (was_wall.replace(is_wall), is_wall) {
                    (Some(true), false) => low = Slope::before(column, row),
                    (Some(false), true) => spans.push((row + 1, low, Slope::before(column, row))),
                    _ => {}
                }
            }
            if was_wall == Some(false) {
                spans.push((row + 1, low, high));
            }
        }
    }
    seen.sort_unstable_by_key(|&[x, y, _]| [y, x]);
    seen.dedup();
    seen
}
