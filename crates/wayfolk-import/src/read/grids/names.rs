//! The names by which people mark what is solid.

const SOLID: [&str; 10] =
    ["collision", "collide", "collider", "wall", "obstacle", "solid", "block", "blocked", "blocking", "impassable"];

/// With one of these, a name says that something is not solid, or is only drawn on what is.
const NOT_SOLID: [&str; 9] = ["no", "non", "not", "shadow", "decoration", "decor", "deco", "top", "background"];

fn singular(word: &str) -> &str {
    word.strip_suffix('s').unwrap_or(word)
}

fn is_solid(word: &str) -> bool {
    SOLID.contains(&singular(word))
}

/// Whether a word of the name is such a one: `Walls`, `ground_collision`, `SolidTiles`.
pub(super) fn is_collision_layer(name: &str) -> bool {
    let (mut spaced, mut was_lower) = (String::new(), false);
    for letter in name.chars() {
        spaced.extend((was_lower && letter.is_uppercase()).then_some(' '));
        spaced.push(letter.to_ascii_lowercase());
        was_lower = letter.is_lowercase();
    }
    let words = || spaced.split(|letter: char| !letter.is_alphabetic());
    words().any(is_solid) && !words().any(|word| NOT_SOLID.contains(&singular(word)))
}

/// Whether the whole name is such a one, after any prefix. `ge_collide` is, and the one-way `ge_collide_down` is not.
pub(super) fn is_collision_property(name: &str) -> bool {
    let name = name.to_ascii_lowercase().replace(['_', '-', ' '], "");
    ["", "is", "has", "ge"].iter().any(|prefix| name.strip_prefix(prefix).is_some_and(is_solid))
}
