//! Points and turns between Bevy's axes and the core's, in which Y is always up.

use bevy::prelude::*;
use wayfolk::Point;

/// The plane that agents walk in.
#[derive(Resource, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Resource)]
pub enum Plane {
    /// For 3D: Y is up, and an agent faces along its `forward`, which is −Z.
    Xz,
    /// For 2D: Z only orders the drawing, and an agent faces along its +X.
    Xy,
}

impl Plane {
    /// A point or a direction of Bevy's, as the core takes it.
    pub fn to_core(self, point: Vec3) -> wayfolk::DVec3 {
        self.upright(point).to_array().coordinates()
    }

    /// A point or a direction of the core's, as Bevy takes it. In 2D its Z is 0.
    pub fn from_core(self, point: impl Point) -> Vec3 {
        let [x, y, z] = point.coordinates().as_vec3().to_array();
        match self {
            Self::Xz => Vec3::new(x, y, z),
            Self::Xy => Vec3::new(x, z, 0.0),
        }
    }

    /// As [`to_core`](Self::to_core), but still in Bevy's type.
    pub(crate) fn upright(self, point: Vec3) -> Vec3 {
        match self {
            Self::Xz => point,
            Self::Xy => Vec3::new(point.x, 0.0, point.y),
        }
    }

    pub(crate) fn heading_of(self, rotation: Quat) -> f32 {
        self.heading_along(rotation * if self == Self::Xz { Vec3::NEG_Z } else { Vec3::X })
    }

    pub(crate) fn heading_along(self, direction: Vec3) -> f32 {
        let ahead = self.upright(direction);
        // The platform's own function would make the simulation differ between machines.
        libm::atan2f(ahead.x, ahead.z)
    }

    /// The turn about the up axis that faces a direction of the core's.
    pub(crate) fn facing(self, direction: wayfolk::Vec3) -> Quat {
        let wayfolk::Vec3 { x, z, .. } = direction;
        let (sin, cos) = if self == Self::Xz { (-x, -z) } else { (z, x) };
        // A quaternion holds half the angle. Bisecting this direction and that of angle 0 gives it without
        // trigonometry.
        let half = Vec2::new(sin, cos + Vec2::new(sin, cos).length()).normalize_or(Vec2::X);
        match self {
            Self::Xz => Quat::from_xyzw(0.0, half.x, 0.0, half.y),
            Self::Xy => Quat::from_xyzw(0.0, 0.0, half.x, half.y),
        }
    }
}
