//! The names by which people mark what is solid.

const SOLID: [&str; 10] =
    ["collision", "collide", "collider", "wall", "obstacle", "solid", "block", "blocked", "blocking", "impassable"];

fn is_solid(word: &str) -> bool {
    SOLID.contains(&word.strip_suffix('s').unwrap_or(word))
}

/// Whether a word of the name is such a one: `Walls`, `ground_collision`, `SolidTiles`.
pub(super) fn is_collision_layer(name: &str) -> bool {
    let (mut spaced, mut was_lower) = (String::new(), false);
    for letter in name.chars() {
        spaced.extend((was_lower && letter.is_uppercase()).then_some(' '));
        spaced.push(letter.to_ascii_lowercase());
        was_lower = letter.is_lowercase();
    }
    spaced.split(|letter: char| !letter.is_alphabetic()).any(is_solid)
}

/// Whether the whole name is such a one, after any prefix. `ge_collide` is, and the one-way `ge_collide_down` is not.
pub(super) fn is_collision_property(name: &str) -> bool {
    let name = name.to_ascii_lowercase().replace(['_', '-', ' '], "");
    ["", "is", "has", "ge"].iter().any(|prefix| name.strip_prefix(prefix).is_some_and(is_solid))
}
