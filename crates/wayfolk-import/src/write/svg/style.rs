//! The picture's colours, and its text.

pub const PAPER: &str = "#fbfaf7";
pub const VOID: &str = "#eceae4";
pub const INK: &str = "#24303a";
pub const FAINT_INK: &str = "#6b7680";
/// Ground of the storeys under the one that a panel shows.
pub const BELOW: &str = "#d9d7d1";
pub const ROUTE: &str = "#d81e5b";
/// The walls of the largest island, and of the others.
pub const WALLS: [&str; 2] = [INK, "#8a7f96"];

/// From the lowest ground to the highest. It grows lighter all the way, so it also reads in grey.
const RAMP: [[f64; 3]; 5] =
    [[84.0, 142.0, 186.0], [92.0, 178.0, 184.0], [140.0, 204.0, 160.0], [208.0, 222.0, 140.0], [252.0, 228.0, 150.0]];
const WASH: [f64; 3] = [214.0, 205.0, 222.0];

/// The colour of ground at `height`, from 0 to 1. Islands other than the largest are washed out.
pub fn ground(height: f64, is_lesser_island: bool) -> String {
    let position = height * (RAMP.len() - 1) as f64;
    let stop = (position as usize).min(RAMP.len() - 2);
    let mix = |from: f64, to: f64, share: f64| from + (to - from) * share;
    let [red, green, blue] = [0, 1, 2].map(|channel| {
        let pure = mix(RAMP[stop][channel], RAMP[stop + 1][channel], position - stop as f64);
        mix(pure, WASH[channel], if is_lesser_island { 0.72 } else { 0.0 }) as u8
    });
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// `text` as XML character data.
pub fn escaped(text: &str) -> String {
    let is_forbidden = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(is_forbidden, "\u{fffd}")
}

pub fn label(x: f64, y: f64, text: &str) -> String {
    format!("<text x=\"{x:.0}\" y=\"{y:.0}\" fill=\"{FAINT_INK}\">{}</text>\n", escaped(text))
}

/// A length or height to two decimals at most.
pub fn measure(value: f64) -> f64 {
    (value * 100.0).round() / 100.0 + 0.0
}
