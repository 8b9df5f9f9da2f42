//! The values of the map's flags, as a command line gives them.

pub const GRID_FILES: &str = "Grid files";
pub const TERRAIN: &str = "Terrain";

fn finite(text: &str) -> Option<f32> {
    text.trim().parse().ok().filter(|number: &f32| number.is_finite())
}

pub fn not_negative(text: &str) -> Result<f32, &'static str> {
    finite(text).filter(|&number| number >= 0.0).ok_or("expected a finite number, 0 or more")
}

pub fn positive(text: &str) -> Result<f32, &'static str> {
    finite(text).filter(|&number| number > 0.0).ok_or("expected a finite number above 0")
}

pub fn whole(text: &str) -> Result<u32, &'static str> {
    text.trim().parse().map_err(|_| "expected whole numbers, with commas between, and not names")
}

pub fn point(text: &str) -> Result<[f32; 3], &'static str> {
    let numbers: Option<Vec<_>> = text.split(',').map(finite).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or("expected three finite numbers: x,y,z")
}

pub fn named_area(text: &str) -> Result<(String, u8), &'static str> {
    let parts = text.rsplit_once('=').and_then(|(name, area)| Some((name.to_owned(), area.parse().ok()?)));
    parts.ok_or("expected an object's name, `=` and a number from 0 to 255")
}
