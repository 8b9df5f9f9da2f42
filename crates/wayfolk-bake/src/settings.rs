//! The settings of a bake, and the checked configuration that the stages read.

use std::borrow::Cow;

use wayfolk_core::math::{clamp, max, min};
use wayfolk_core::{Body, Level, Up};
use wayfolk_mesh::builder::Specification;

use crate::error::BakeError;
use crate::units::{BORDER, HEADROOM_STEPS_PER_BODY, STEPS_PER_CELL, TILE_CELLS};

/// Added to the slope, in radians, so that rounding error does not reject a ramp of exactly that slope.
const SLOPE_SLACK: f64 = 1e-4;
/// Ground is one across a crack as wide as this share of the body's height.
const CRACK: f64 = 0.1;
/// The range of that, in cells. The voxels bridge any crack that is narrower than a cell, and the outline must agree.
const CRACK_CELLS: [f64; 2] = [0.9, 16.0];
/// However gentle the steepest ground, a step across a steep face is no longer than this many cracks.
const MAX_STEP_IN_CRACKS: f64 = 3.0;

/// What an object of the level is, beyond its shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Treatment {
    /// It is an obstacle, and nobody stands on it.
    Unwalkable,
    /// The floor on it is of this area. Other floor is area 0.
    Area(u8),
}

/// How a level is baked. Lengths are in world units, after `scale`.
///
/// ```
/// # use wayfolk_bake::{BakeSettings, bake};
/// # use wayfolk_core::Body;
/// # let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 10.0], [10.0, 0.0, 10.0], [10.0, 0.0, 0.0]];
/// # let yard = wayfolk_core::Level::from_triangles(&corners, &[[0, 1, 2], [0, 2, 3]])?;
/// let mut settings = BakeSettings::for_body(Body::new(1.0, 2.5));
/// settings.slope = 30_f32.to_radians();
/// let mesh = bake(&yard, &settings)?;
/// assert_eq!(mesh.cell(), Some(0.5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BakeSettings {
    /// The distance that a body keeps from walls: the agent radius. Default 0.4.
    pub radius: f32,
    /// The headroom that it needs. Default 1.8.
    pub height: f32,
    /// The highest step that it takes. By default 0.4, [in the body's units](Self::for_body). No more than nine tenths of the height counts.
    pub climb: f32,
    /// The steepest slope that it walks, in radians. Default 45°.
    pub slope: f32,
    /// The cell size: the width of a voxel column. By default half the radius, and at least a fortieth of the height.
    /// For a wide body the default is capped at the distance over which the steepest slope rises by the climb, or at an
    /// eighth of the height if that is more.
    pub cell: Option<f32>,
    /// The level's up axis.
    pub up: Up,
    /// What the level is multiplied by: 0.01 for one made in centimetres.
    pub scale: f32,
    /// Leave out the floor inside closed pieces that face outward or are double-sided. Default true.
    pub solids: bool,
    /// Marks for objects, by their name or a group's. A name that ends in `*` matches all that begin so. The last match counts.
    pub treatments: Vec<(String, Treatment)>,
    /// Islands of floor with less area than this are left out. Default 0.
    pub min_island_area: f32,
    /// If there are any, only the island of floor nearest to each is kept. Each must be within the height of a floor.
    pub seeds: Vec<[f32; 3]>,
    /// The least height of a body that the mesh serves. By default half the height.
    pub min_height: Option<f32>,
    /// The greatest height of a body that it serves: by default twice the height, and at most 63 times.
    pub max_height: Option<f32>,
    /// The greatest radius that it serves. By default 4 in the body's units, or the radius if that is more.
    pub max_radius: f32,
    /// Keep notes on what was left out, for [`View::why_at`](wayfolk_mesh::View::why_at) and the like. Default true.
    pub notes: bool,
    /// The most columns that the geometry may cover, counted in whole tiles. Default 2^32.
    pub max_columns: u64,
    /// The number of threads; 0, the default, means one for each core. The result does not depend on it.
    pub threads: usize,
    /// The host's own threads, to use in place of `threads`. The mesh keeps them for its later changes.
    pub workers: Option<wayfolk_core::Workers>,
}

impl Default for BakeSettings {
    fn default() -> Self {
        Self::for_body(Body::default())
    }
}

/// The settings, checked and in the form that the stages use, like Recast's `rcConfig`. Lengths are in world units.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Config {
    /// What the finished mesh stores of its settings.
    pub specification: Specification,
    /// The width of a cell.
    pub cell: f64,
    /// The highest step, with a little slack.
    pub climb: f32,
    /// Adjacent spans whose floors differ by more than this are never connected: a step, plus two cells of slope.
    pub max_rise: f32,
    /// The square of the tangent of the steepest walkable slope.
    pub max_gradient_squared: f64,
    /// The headroom of open sky, in headroom steps.
    pub max_headroom: u8,
    /// How far the floor may be from the heights sampled at the cells' corners, like Recast's `detailSampleMaxError`.
    pub height_tolerance: f32,
    /// The widest crack that is no ledge, and the longest step across a steep face, in cells.
    pub max_crack: f64,
    pub max_step_across: f64,
}

impl Config {
    /// How many cells beyond a tile the level can bear on it.
    pub fn reach(&self) -> i32 {
        BORDER + max(self.max_crack, self.max_step_across) as i32 + 1
    }
}

impl BakeSettings {
    /// The defaults, for a body of this radius and [the height that goes with it](Body::for_radius). A level in
    /// centimetres or pixels needs nothing more.
    pub fn for_radius(radius: f32) -> Self {
        Self::for_body(Body::for_radius(radius))
    }

    /// The defaults, for a body of this size. A height from 0.45 to 13.5 is taken to be in metres. With any other, the
    /// climb and the greatest radius are in proportion to it: a height of 180 climbs 40.
    pub fn for_body(body: Body) -> Self {
        Self {
            radius: body.radius,
            height: body.height,
            climb: body.in_own_units(0.4),
            slope: std::f32::consts::FRAC_PI_4,
            cell: None,
            up: Up::Y,
            scale: 1.0,
            solids: true,
            treatments: Vec::new(),
            min_island_area: 0.0,
            seeds: Vec::new(),
            min_height: None,
            max_height: None,
            max_radius: body.in_own_units(4.0),
            notes: true,
            max_columns: 1 << 32,
            threads: 0,
            workers: None,
        }
    }

    /// The width of a tile: 128 cells.
    pub fn tile_size(&self) -> Result<f32, BakeError> {
        Ok(self.config()?.specification.tile_size)
    }

    /// The level with Y up and in world units. It is copied only if it needs converting.
    pub(crate) fn in_world_units<'a>(&self, level: &'a Level) -> Result<Cow<'a, Level>, BakeError> {
        if self.up == Up::Y && self.scale == 1.0 {
            return Ok(Cow::Borrowed(level));
        }
        Ok(Cow::Owned(level.converted(self.up, self.scale)?))
    }

    /// Fills in the defaults, checks every range, and derives what the stages need.
    pub(crate) fn config(&self) -> Result<Config, BakeError> {
        // Over a wider cell the steepest ground would rise by more than a step, and its creases could pass for ledges.
        let widest = max(self.height / 8.0, self.climb / libm::tanf(self.slope));
        let cell = self.cell.unwrap_or(max(min(self.radius / 2.0, widest), self.height / 40.0));
        let min_height = self.min_height.unwrap_or(self.height / 2.0);
        let max_height = self.max_height.unwrap_or(self.height * 2.0);
        // The first coordinate of a seed that is not finite; with none, 0, which passes the check below.
        let bad_seed = self.seeds.as_flattened().iter().copied().find(|value| !value.is_finite()).unwrap_or(0.0);
        let zero_or_more = (0.0..=1e9, "from 0 to 10^9");
        let above_zero = (1e-6..=1e9, "from 10^-6 to 10^9");
        for (setting, value, (range, wanted)) in [
            ("radius", self.radius, zero_or_more.clone()),
            ("height", self.height, above_zero.clone()),
            ("climb", self.climb, zero_or_more.clone()),
            ("slope", self.slope, (0.0..=1.57, "from 0 up to a right angle, in radians")),
            ("cell", cell, above_zero.clone()),
            ("scale", self.scale, above_zero),
            ("min_island_area", self.min_island_area, zero_or_more.clone()),
            ("min_height", min_height, (self.height / 64.0..=self.height, "from a 64th of the height to the height")),
            ("max_height", max_height, (self.height..=self.height * 63.0, "from the height to 63 times the height")),
            ("max_radius", self.max_radius, zero_or_more),
            ("seeds", bad_seed, (0.0..=0.0, "finite")),
        ] {
            if !range.contains(&value) {
                return Err(BakeError::Setting { setting, value, wanted });
            }
        }
        let headroom_step = self.height / f32::from(HEADROOM_STEPS_PER_BODY);
        let specification = Specification {
            body: Body::new(self.radius, self.height),
            step: cell / STEPS_PER_CELL as f32,
            cell: Some(cell),
            inset: Some(0.0),
            headroom_step,
            min_height,
            max_height,
            max_radius: max(self.max_radius, self.radius),
            tile_size: cell * TILE_CELLS as f32,
            climb: self.climb,
            slope: self.slope,
        };
        specification.check()?;
        let tangent = libm::tan(f64::from(self.slope) + SLOPE_SLACK);
        // So that rounding error does not reject a step of exactly the climb.
        let climb_slack = cell / 1000.0;
        let max_crack = clamp(CRACK * f64::from(self.height / cell), CRACK_CELLS[0], CRACK_CELLS[1]);
        Ok(Config {
            specification,
            cell: cell.into(),
            climb: min(self.climb, 0.9 * self.height) + climb_slack,
            max_rise: self.climb + 2.0 * cell * tangent as f32 + climb_slack,
            max_gradient_squared: tangent * tangent,
            // Rounded up, unless it is a whole number of steps but for rounding error.
            max_headroom: libm::ceilf(max_height / headroom_step - 1e-3) as u8,
            max_crack,
            max_step_across: min(f64::from(self.climb / cell) / tangent, MAX_STEP_IN_CRACKS * max_crack),
            height_tolerance: min(0.25 * cell, min_height / 8.0),
        })
    }
}
