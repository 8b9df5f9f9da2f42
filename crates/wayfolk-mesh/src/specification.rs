//! The settings that a mesh was made with, and the sizes of body that they serve.

use wayfolk_core::{Body, BodyError, math};

use crate::lattice::{RANGE, floor};

/// A rounded corner is a polygon round the true arc. Its vertices are at most this many radii from the wall.
#[cfg(feature = "build")]
pub(crate) const CORNER_BULGE: f64 = 1.04;
/// Keeps whether a body just fits under a volume from depending on the last bits of two heights.
#[cfg(feature = "agents")]
pub(crate) const JUST_UNDER: f64 = 0.999;
/// A size that is a whole number of units but for its last bits is not rounded up to the next. In units.
const SIZE_SLACK: f64 = 1e-3;

/// What a mesh was made with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Specification {
    /// The size that queries have unless they ask for another.
    pub body: Body,
    /// The spacing of the lattice.
    pub step: f32,
    /// The bake's cell size; none for a ready-made mesh.
    pub cell: Option<f32>,
    /// How far the floor's border already is from the true walls; none if that is not known.
    pub inset: Option<f32>,
    /// The unit of a face's headroom.
    pub headroom_step: f32,
    /// The least height served.
    pub min_height: f32,
    /// The greatest height served.
    pub max_height: f32,
    /// The greatest radius served.
    pub max_radius: f32,
    /// The width of a tile.
    pub tile_size: f32,
    /// The bake's climb; 0 for a ready-made mesh.
    pub climb: f32,
    /// The bake's slope, in radians; 0 for a ready-made mesh.
    pub slope: f32,
}

/// A body size rounded to the mesh's units. Bodies of one class share a view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SizeClass {
    /// How far walls are grown, in lattice steps.
    pub wall_radius: i32,
    /// How far obstacles and doors are grown. It exceeds `wall_radius` on a ready-made mesh, whose walls are inset already.
    pub volume_radius: i32,
    /// The least headroom of a usable face.
    pub headroom: u8,
}

impl Specification {
    /// Whether its own body is among the sizes that it serves.
    pub fn check(&self) -> Result<(), BodyError> {
        self.class(self.body).map(drop)
    }

    pub(crate) fn class(&self, body: Body) -> Result<SizeClass, BodyError> {
        if !(body.radius >= 0.0 && body.height > 0.0 && (body.radius + body.height).is_finite()) {
            return Err(BodyError::Invalid);
        }
        let out_of_range = |asked, setting, limit| Err(BodyError::OutOfRange { asked, setting, limit });
        if body.radius > self.max_radius {
            return out_of_range(body.radius, "max_radius", self.max_radius);
        }
        if body.height < self.min_height {
            return out_of_range(body.height, "min_height", self.min_height);
        }
        if body.height > self.max_height {
            return out_of_range(body.height, "max_height", self.max_height);
        }

        let round_up = |size: f32, unit: f32| floor(SIZE_SLACK - f64::from(size) / f64::from(unit)).saturating_neg();
        let steps = |radius: f32| round_up(math::max(radius, 0.0), self.step).min(RANGE / 4);
        let headroom = round_up(body.height, self.headroom_step).clamp(0, 255) as u8;
        Ok(SizeClass {
            wall_radius: steps(body.radius - self.inset.unwrap_or(0.0)),
            volume_radius: steps(body.radius),
            headroom,
        })
    }

    /// The furthest that an off-mesh link's end is moved to lie on a view, in world units.
    #[cfg(feature = "agents")]
    pub(crate) fn max_link_snap(&self) -> f32 {
        // A little more than a rounded corner sticks out.
        const RADII: f32 = 1.05;
        RADII * self.max_radius + self.headroom_step
    }

    /// The coordinates of the tile that a horizontal point is in.
    pub(crate) fn tile_at(&self, point: glam::DVec2) -> glam::IVec2 {
        let tile = point / f64::from(self.tile_size);
        glam::IVec2::new(floor(tile.x), floor(tile.y))
    }
}
