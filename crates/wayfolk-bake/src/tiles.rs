//! Sorts the level's triangles into the square tiles that they touch. Tiles with nothing in them do not exist.

use std::collections::BTreeMap;

use glam::{DVec3, IVec2};
use wayfolk_core::math::{max, min};
use wayfolk_mesh::TileRange;
use wayfolk_mesh::build::floor;

use crate::BakeError;
use crate::scene::{Scene, Surface};

/// The width of a tile, in cells.
pub(crate) const TILE: i32 = 128;
/// The cells of its neighbours that a tile sees: one to know what is across its border, and one more to judge that.
pub(crate) const APRON: i32 = 2;
/// The width of a tile with its apron.
pub(crate) const WIDTH: usize = (TILE + 2 * APRON) as usize;

pub(crate) struct Tile {
    pub coordinates: IVec2,
    /// Those that touch the tile or its apron.
    pub triangles: Vec<u32>,
}

impl Tile {
    /// The first cell of the apron.
    pub fn origin(&self) -> IVec2 {
        self.coordinates * TILE - APRON
    }
}

/// The tiles in a range that hold anything which is not upright, row after row.
pub(crate) fn sort_into_tiles(scene: &Scene<'_>, within: TileRange, max_columns: u64) -> Result<Vec<Tile>, BakeError> {
    let too_large = || Err(BakeError::TooLarge { limit: max_columns });
    let tile_of = |cell: f64, apron: i32| (floor(cell) + apron).div_euclid(TILE);
    let mut tiles = BTreeMap::<(i32, i32), Vec<u32>>::new();
    for triangle in
        (0..scene.level.triangles().len() as u32).filter(|&triangle| scene.surface(triangle) != Surface::Degenerate)
    {
        let corners = scene.corners(triangle);
        let range = |[a, b, c]: [f64; 3]| (min(a, min(b, c)), max(a, max(b, c)));
        let (near, far) = range(corners.map(|corner| corner.z));
        let (first, last) = (tile_of(near, -APRON), tile_of(far, APRON));
        for z in first.max(within.first[1])..=last.min(within.last[1]) {
            let (left, right) = if first == last {
                range(corners.map(|corner| corner.x))
            } else {
                span_between(corners, f64::from(z * TILE - APRON), f64::from((z + 1) * TILE + APRON))
            };
            for x in
                tile_of(left - 0.01, -APRON).max(within.first[0])..=tile_of(right + 0.01, APRON).min(within.last[0])
            {
                tiles.entry((z, x)).or_default().push(triangle);
            }
            if tiles.len() as u64 * (TILE * TILE) as u64 > max_columns {
                return too_large();
            }
        }
    }
    let has_top = |&triangle: &u32| scene.surface(triangle) != Surface::Steep || scene.normal(triangle).y != 0.0;
    let tiles = tiles.into_iter().filter(|tile| tile.1.iter().any(has_top));
    Ok(tiles.map(|((z, x), triangles)| Tile { coordinates: IVec2::new(x, z), triangles }).collect())
}

/// The least and the greatest x of the part of a triangle between two values of z.
fn span_between(corners: [DVec3; 3], near: f64, far: f64) -> (f64, f64) {
    let (mut left, mut right) = (1e9, -1e9);
    let mut include = |x: f64| (left, right) = (min(left, x), max(right, x));
    for (a, b) in [(0, 1), (1, 2), (2, 0)].map(|(a, b)| (corners[a], corners[b])) {
        if (near..=far).contains(&a.z) {
            include(a.x);
        }
        for z in [near, far].into_iter().filter(|&z| (a.z < z) != (b.z < z)) {
            include(a.x + (b.x - a.x) * ((z - a.z) / (b.z - a.z)));
        }
    }
    (left, right)
}
