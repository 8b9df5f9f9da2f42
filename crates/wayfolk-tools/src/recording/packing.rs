//! Numbers as a recording holds them.

use base64::prelude::{BASE64_STANDARD, Engine};
use wayfolk::Point;

/// Base64 of little-endian words.
pub fn packed<const N: usize>(words: impl IntoIterator<Item = [u8; N]>) -> String {
    BASE64_STANDARD.encode(words.into_iter().flatten().collect::<Vec<_>>())
}

pub fn floats(numbers: impl IntoIterator<Item = f32>) -> String {
    packed(numbers.into_iter().map(f32::to_le_bytes))
}

/// To a thousandth, which keeps the page small.
pub fn rounded(point: impl Point) -> [f64; 3] {
    ((point.coordinates() * 1e3).round() / 1e3).into()
}

/// To a microsecond, so that a sum of steps is the round number that it is meant to be.
pub fn seconds(time: f64) -> f64 {
    (time * 1e6).round() / 1e6
}

pub fn color_text(color: u32) -> String {
    format!("#{color:06x}")
}

/// Drops every other item, but not the first.
pub fn thin<T>(items: &mut Vec<T>) {
    *items = std::mem::take(items).into_iter().step_by(2).collect();
}
