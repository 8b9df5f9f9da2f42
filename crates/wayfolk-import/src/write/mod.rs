//! Writes levels and navmeshes for other programs, and draws them. Each writer returns a file's contents.

mod glb;
mod obj;

pub use glb::glb;
pub use obj::obj;

/// A number in its shortest form: rounded to `decimals` places if given, and otherwise with every bit kept.
fn number(value: f32, decimals: Option<u8>) -> f32 {
    let rounded = decimals.and_then(|decimals| format!("{value:.*}", usize::from(decimals)).parse().ok());
    // Adding zero turns -0 into 0.
    rounded.unwrap_or(value) + 0.0
}
