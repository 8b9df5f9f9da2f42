//! The settings for a floor plan. Every default follows the radius and the plan's size, so no unit is assumed.

use glam::DVec2;
use wayfolk_core::Body;
use wayfolk_core::math::{clamp, max, min};

use super::floor_plan::PlanError;
use crate::lattice::RANGE;
use crate::specification::Specification;

/// A step is at most this share of the radius.
const STEPS_PER_RADIUS: f64 = 1024.0;
/// Steps are no finer than this, which a file can still hold.
const MIN_STEP: f64 = 1e-9;
/// For a body with no radius, the defaults are those of one whose radius is this share of the plan's longer side.
const NOMINAL_RADII_PER_SIDE: f64 = 256.0;
/// By default a tile is at least as wide as a bake's, and a body as tall as the default one, in radii.
const RADII_PER_TILE: f64 = 64.0;
const RADII_PER_HEIGHT: f64 = 4.5;
/// Tiles are made wider while they would hold fewer corners than this, and be more than [`FEW_TILES`].
const CORNERS_PER_TILE: f64 = 16.0;
const FEW_TILES: f64 = 64.0;
/// The most tiles, in all and along one side.
const MAX_TILES: f64 = (1 << 20) as f64;
const MAX_TILES_PER_SIDE: f64 = 4096.0;

/// How a [`FloorPlan`](super::FloorPlan) becomes a navmesh. Lengths are in the plan's own unit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlanSettings {
    /// The distance that a body keeps from walls. It may be 0. Default 0.4.
    pub radius: f32,
    /// The body's height. It only sets how far points may be from the mesh. By default 4.5 radii.
    pub height: Option<f32>,
    /// The greatest radius that the mesh serves. By default the width of a tile, or the radius if that is more.
    pub max_radius: Option<f32>,
    /// The width of a tile. By default 64 radii or more, as suits the number of corners.
    pub tile_size: Option<f32>,
    /// The number of threads; 0, the default, means one for each core. The result does not depend on it.
    pub threads: usize,
    /// The host's own threads, to use in place of `threads`. The mesh keeps them for its later changes.
    pub workers: Option<wayfolk_core::Workers>,
}

impl Default for PlanSettings {
    fn default() -> Self {
        Self::for_radius(Body::default().radius)
    }
}

impl PlanSettings {
    /// The defaults, for a body of this radius.
    pub fn for_radius(radius: f32) -> Self {
        Self { radius, height: None, max_radius: None, tile_size: None, threads: 0, workers: None }
    }

    /// For a plan whose floors lie in a box, and which has so many corners.
    pub(super) fn specification(&self, [low, high]: [DVec2; 2], corners: usize) -> Result<Specification, PlanError> {
        let zero_or_more = (0.0..=1e9, "from 0 to 10^9");
        let above_zero = (1e-6..=1e9, "from 10^-6 to 10^9");
        for (setting, value, (range, wanted)) in [
            ("radius", Some(self.radius), zero_or_more.clone()),
            ("height", self.height, above_zero.clone()),
            ("max_radius", self.max_radius, zero_or_more),
            ("tile_size", self.tile_size, above_zero),
        ] {
            if let Some(value) = value.filter(|value| !range.contains(value)) {
                return Err(PlanError::Setting { setting, value, wanted });
            }
        }
        let size = high - low;
        let longer_side = max(size.x, size.y);
        let distance = [low.x, low.y, high.x, high.y].map(f64::abs).into_iter().fold(0.0, max);
        let own = min(self.radius.into(), longer_side);
        let radius = if own > 0.0 { own } else { longer_side / NOMINAL_RADII_PER_SIDE };
        // Half of the lattice's range is left for tiles and margins. A power of two keeps whole pixels exact.
        let half_range = f64::from(RANGE / 2);
        let step = power_of_two_from(max(max(radius / STEPS_PER_RADIUS / 2.0, distance / half_range), MIN_STEP));

        let for_count = |tiles: f64| max((size.x * size.y / tiles).sqrt(), longer_side / MAX_TILES_PER_SIDE);
        let tile_size = match self.tile_size {
            Some(value) if f64::from(value) < for_count(MAX_TILES) => {
                let wanted = "so large that there are at most 2^20 tiles, and 4096 along a side";
                return Err(PlanError::Setting { setting: "tile_size", value, wanted });
            }
            Some(value) => value.into(),
            None => {
                let tiles = clamp(corners as f64 / CORNERS_PER_TILE, FEW_TILES, MAX_TILES);
                power_of_two_from(max(RADII_PER_TILE * radius, for_count(tiles)))
            }
        };
        let tile_size = (clamp(libm::ceil(tile_size / step), 1.0, half_range) * step) as f32;

        let height = self.height.unwrap_or(max(RADII_PER_HEIGHT * radius, MIN_STEP) as f32);
        let specification = Specification {
            body: Body::new(self.radius, height),
            step: step as f32,
            cell: None,
            inset: Some(0.0),
            headroom_step: height / 4.0,
            min_height: 0.0,
            max_height: f32::MAX,
            max_radius: max(self.max_radius.unwrap_or(tile_size), self.radius),
            tile_size,
            climb: 0.0,
            slope: 0.0,
        };
        specification.check()?;
        Ok(specification)
    }
}

/// The least power of two that is not below a positive number.
fn power_of_two_from(value: f64) -> f64 {
    let (fraction, exponent) = libm::frexp(value);
    if fraction == 0.5 { value } else { libm::ldexp(1.0, exponent) }
}
