//! Turn-based games: whole-number positions on several storeys, a step a turn, and field of view.
//!
//! A [`Grid`](crate::Grid) is a level of one storey, whose cell `[cx, cz]` is the position `[cx, cz, 0]`.

mod field_of_view;
mod mover;
mod planner;
mod storeys;
mod terrain;
mod voxel_islands;
mod voxels;

pub use field_of_view::field_of_view;
pub use mover::{Mover, Plan, Turn};
pub use planner::{Planned, Planner};
pub use storeys::Storeys;
pub use terrain::Terrain;
pub use voxels::Voxels;

/// `[x, y, z]`, where z is the storey.
pub type Position = [i32; 3];

/// The sign of the difference on each axis.
pub fn step_toward(from: Position, to: Position) -> [i32; 3] {
    [0, 1, 2].map(|axis| to[axis].cmp(&from[axis]) as i32)
}

/// Whether `to` is in the box that reaches `range` from `from` on each axis, borders included.
pub fn within_range(from: Position, to: Position, range: [u32; 3]) -> bool {
    (0..3).all(|axis| from[axis].abs_diff(to[axis]) <= range[axis])
}

/// Whether `to` is in the column of `from` and within the y range, or in its row and within the x range.
pub fn within_cardinal_range(from: [i32; 2], to: [i32; 2], [range_x, range_y]: [u32; 2]) -> bool {
    let [x, y] = [0, 1].map(|axis| from[axis].abs_diff(to[axis]));
    (x == 0 && y <= range_y) || (y == 0 && x <= range_x)
}

/// The position a step away, unless it is past the range of the numbers.
fn offset(from: Position, step: [i32; 3]) -> Option<Position> {
    Some([from[0].checked_add(step[0])?, from[1].checked_add(step[1])?, from[2].checked_add(step[2])?])
}
