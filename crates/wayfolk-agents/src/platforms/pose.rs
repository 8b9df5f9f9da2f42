//! Where a platform is, and how it has moved.

use wayfolk_core::math::xz;
use wayfolk_core::{DVec2, DVec3, Point, stored};

use crate::error::AgentError;

/// The cosine of the most that a platform may tilt, 30°.
const MOST_TILT: f64 = 0.866;

/// Where a platform's origin is, and how it is turned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlatformPose {
    position: DVec3,
    /// Its own x, y and z, in the world.
    axes: [DVec3; 3],
}

stored!(struct PlatformPose { position, axes });

impl Default for PlatformPose {
    fn default() -> Self {
        Self::at(DVec3::ZERO)
    }
}

impl<P: Point> From<P> for PlatformPose {
    fn from(position: P) -> Self {
        Self::at(position)
    }
}

impl PlatformPose {
    /// Level, and not turned.
    pub fn at(position: impl Point) -> Self {
        Self { position: position.coordinates(), axes: DVec3::AXES }
    }

    /// Turned further about its own y, in radians: π/2 takes its +Z to +X.
    #[must_use]
    pub fn heading(self, heading: impl Into<f64>) -> Self {
        self.turned([2, 0], heading.into())
    }

    /// Tilted further, in radians: about its own x, and then about its own z.
    #[must_use]
    pub fn tilt(self, pitch: impl Into<f64>, roll: impl Into<f64>) -> Self {
        self.turned([1, 2], pitch.into()).turned([0, 1], roll.into())
    }

    fn turned(mut self, [from, to]: [usize; 2], angle: f64) -> Self {
        let ((sin, cos), [a, b]) = (libm::sincos(angle), [self.axes[from], self.axes[to]]);
        self.axes[from] = a * cos + b * sin;
        self.axes[to] = b * cos - a * sin;
        self
    }

    /// With this rotation in place of its own: an engine's quaternion, as x, y, z and w.
    #[must_use]
    pub fn rotation(self, quaternion: [impl Into<f64>; 4]) -> Self {
        let [x, y, z, w] = quaternion.map(Into::into);
        let (part, scale) = (DVec3::new(x, y, z), 2.0 / (x * x + y * y + z * z + w * w));
        Self { axes: DVec3::AXES.map(|axis| axis + part.cross(part.cross(axis) + axis * w) * scale), ..self }
    }

    /// Its origin.
    pub fn position(&self) -> DVec3 {
        self.position
    }

    /// Its own x, y and z, as unit vectors of the world.
    pub fn axes(&self) -> [DVec3; 3] {
        self.axes
    }

    /// Where a point of the platform is in the world.
    #[inline]
    pub fn to_world(&self, point: impl Point) -> DVec3 {
        self.position + self.rotate(point.coordinates())
    }

    /// Where a point of the world is on the platform.
    #[inline]
    pub fn to_local(&self, point: impl Point) -> DVec3 {
        self.unrotate(point.coordinates() - self.position)
    }

    #[inline]
    pub(crate) fn rotate(&self, offset: DVec3) -> DVec3 {
        self.axes[0] * offset.x + self.axes[1] * offset.y + self.axes[2] * offset.z
    }

    #[inline]
    pub(crate) fn unrotate(&self, offset: DVec3) -> DVec3 {
        DVec3::from_array(self.axes.map(|axis| axis.dot(offset)))
    }

    /// The offset in its own level plane that covers this much of the world's x and z.
    #[inline]
    pub(crate) fn along_deck(&self, offset: DVec3) -> DVec3 {
        let up = self.axes[1];
        self.unrotate(offset.with_y(-xz(offset).dot(xz(up)) / up.y))
    }

    pub(crate) fn checked(self) -> Result<Self, AgentError> {
        let is_finite = self.position.as_vec3().is_finite() && self.axes.iter().all(|axis| axis.is_normalized());
        let fault = if is_finite { "it may tilt by up to 30°" } else { "its pose must be finite" };
        (is_finite && self.axes[1].y >= MOST_TILT).then_some(self).ok_or(AgentError::BadPlatform(fault))
    }
}

/// A platform's move in one step.
#[derive(Clone, Copy)]
pub(crate) struct Motion {
    poses: [PlatformPose; 2],
    /// The cosine and the sine of its turn from +X toward +Z.
    turn: DVec2,
}

impl Motion {
    pub fn new(from: PlatformPose, to: PlatformPose) -> Self {
        let [before, after] = [from, to].map(|pose| xz(pose.axes[2]));
        Self { poses: [from, to], turn: DVec2::new(before.dot(after), before.perp_dot(after)).normalize() }
    }

    #[inline]
    pub fn carry(&self, point: DVec3) -> DVec3 {
        self.poses[1].to_world(self.poses[0].to_local(point))
    }

    /// Turns a horizontal vector.
    #[inline]
    pub fn turn(&self, direction: DVec2) -> DVec2 {
        self.turn.rotate(direction)
    }
}
