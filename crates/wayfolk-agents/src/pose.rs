//! Where a body is, which way it faces, and how it has just moved.

use wayfolk_core::math::{clamp, min};
use wayfolk_core::{DVec2, DVec3, Place, Vec2};

use crate::geometry::{facing, heading};

/// An eased turn closes this share of the angle that is left, each second.
const EASING: f64 = 10.0;
/// The share of the turning speed that it lacks which it gains each second.
const GATHERING: f64 = 12.0;
/// An angle this small, in radians, is closed at once.
const SNAP: f64 = 0.004;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pose {
    pub place: Place,
    /// A unit vector in x and z.
    pub facing: DVec2,
    pub velocity: Vec2,
    /// How fast its heading grew in the last update, in radians a second.
    pub turn_rate: f32,
    /// The sine of the angle at which it last walked upward.
    pub climb: f32,
    /// Whether it has covered ground in this update.
    pub moved: bool,
}

impl Pose {
    pub fn new(place: Place, facing: DVec2) -> Self {
        Self { place, facing, velocity: Vec2::ZERO, turn_rate: 0.0, climb: 0.0, moved: false }
    }

    #[inline]
    pub fn point(&self) -> DVec3 {
        self.place.point()
    }

    /// Turns toward a unit vector at up to `rate`, for any span of time.
    pub fn turn_toward(&mut self, wanted: DVec2, rate: f64, seconds: f64) {
        let angle = libm::atan2(wanted.perp_dot(self.facing), wanted.dot(self.facing));
        let most = rate * seconds;
        if rate == f64::INFINITY || angle.abs() <= most {
            self.facing = wanted;
        } else {
            self.facing = facing(heading(self.facing) + most.copysign(angle));
        }
        if seconds > 0.0 {
            self.turn_rate = min(min(angle.abs(), most) / seconds, 1e30).copysign(angle) as f32;
        }
    }

    /// The same for a short step. It slows toward the end of the turn, so that small swerves do not show.
    #[inline]
    pub fn ease_toward(&mut self, wanted: DVec2, rate: f64, seconds: f64) {
        let sin = self.facing.perp_dot(wanted);
        // It grows with the angle all the way to a half turn, and is close to it where that matters.
        let angle = if self.facing.dot(wanted) >= 0.0 { sin } else { (2.0 - sin.abs()).copysign(sin) };
        let most = rate * seconds;
        if angle.abs() <= min(SNAP, most) {
            self.facing = wanted;
            self.turn_rate = (-angle / seconds) as f32;
        } else {
            let full = clamp(angle * min(EASING * seconds, 1.0), -most, most);
            // Its aim moves in jumps, each time that it steers, so a turn gathers speed gradually.
            let last = if full == 0.0 { 0.0 } else { clamp(-f64::from(self.turn_rate) * seconds / full, 0.0, 1.0) };
            self.rotate(full * (last + (1.0 - last) * min(GATHERING * seconds, 1.0)), seconds);
        }
    }

    /// Turns by a small angle, from +X toward +Z.
    #[inline]
    pub fn rotate(&mut self, angle: f64, seconds: f64) {
        self.facing = self.facing.rotate(small_rotation(angle));
        self.turn_rate = (-angle / seconds) as f32;
    }
}

/// The cosine and sine of a hair under `angle`, from the tangent of its half.
#[inline]
pub(crate) fn small_rotation(angle: f64) -> DVec2 {
    let tan = angle * (0.5 + angle * angle / 24.0);
    DVec2::new(1.0 - tan * tan, 2.0 * tan) / (1.0 + tan * tan)
}
