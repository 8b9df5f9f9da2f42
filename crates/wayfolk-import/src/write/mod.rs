//! Writes levels and navmeshes for other programs, and draws them. Each writer returns a file's contents.

mod glb;
mod json;
mod obj;
mod svg;
mod walls;

pub use glb::glb;
pub use json::json;
pub use obj::obj;
pub use svg::{Picture, svg};

/// A number in its shortest form: rounded to `decimals` places if given, and otherwise with every bit kept.
fn number(value: f32, decimals: Option<u8>) -> f32 {
    let rounded = decimals.and_then(|decimals| format!("{value:.*}", usize::from(decimals)).parse().ok());
    // Adding zero turns -0 into 0.
    rounded.unwrap_or(value) + 0.0
}
