//! Writes levels, navmeshes and grids for other programs, and draws them. Each writer returns a file's contents.

mod cell_kinds;
mod edits;
mod glb;
mod grid_json;
mod grid_level;
mod json;
mod obj;
mod svg;

pub use edits::lost_in_triangles;
pub use glb::glb;
pub use grid_json::grid_json;
pub use grid_level::{grid_floor, grid_level, voxel_level};
pub use json::json;
pub use obj::obj;
pub use svg::{Picture, grid_svg, svg};

/// A number in its shortest form: rounded to `decimals` places if given, and otherwise with every bit kept.
fn number(value: f32, decimals: Option<u8>) -> f32 {
    let rounded = decimals.and_then(|decimals| format!("{value:.*}", usize::from(decimals)).parse().ok());
    // Adding zero turns -0 into 0.
    rounded.unwrap_or(value) + 0.0
}
