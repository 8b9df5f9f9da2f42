//! A body as the others see it.

use wayfolk_core::math::{max, min, xz};
use wayfolk_core::{DVec2, DVec3, Vec2, stored};

use super::claim::Claim;

/// The seconds between two times that a body steers.
pub(crate) const STEERING_INTERVAL: f32 = 1.0 / 6.0;
/// A crowd cannot move in longer steps than this, in seconds.
pub(super) const LONGEST_STEP: f32 = 0.05;
/// How many seconds ahead bodies steer clear of each other.
pub(super) const HORIZON: f32 = 0.42;
/// However fast it is, a body steers by nobody farther ahead than this many of its radii.
const FARTHEST_HEEDED: f32 = 4.0;
/// Floor that rises more steeply than this between two bodies is not one floor.
const STEEPEST: f32 = 1.5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A row that holds no body.
    #[default]
    Vacant,
    /// Its owner moves it. The others keep clear of it.
    Kinematic,
    /// It moves in any direction, and makes way.
    Walker,
    /// It moves only along its facing, and makes no way.
    Vehicle,
}

stored!(enum Kind { 0 => Vacant {}, 1 => Kinematic {}, 2 => Walker {}, 3 => Vehicle {} } else Self::Vacant);

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Disc {
    pub at: DVec3,
    pub velocity: Vec2,
    /// The velocity that it would take if those that it outranks made way.
    pub wish: Vec2,
    pub claim: Claim,
    pub radius: f32,
    pub height: f32,
    /// Its top speed.
    pub speed: f32,
    pub slot: u32,
    /// A hash of what it is heading for, or has settled at.
    pub group: u32,
    /// The unit direction that it prefers, in 127ths, or zero.
    pub heading: [u8; 2],
    /// In 255ths, how much oncoming traffic holds it up, or those ahead of it.
    pub opposition: u8,
    /// How wide it takes its next corner, in halves of its radius, and on which side, as an `i8`.
    pub lane: u8,
    /// In 255ths, how much reason it has to wait for those who come out of a passage.
    pub deference: u8,
    pub kind: Kind,
    /// It is in a passage with no room for two, or has just come out of one.
    pub is_emerging: bool,
    pub is_settled: bool,
    /// It has settled beside its goal, since others stood there.
    pub is_gathered: bool,
    /// It has been held up for a while.
    pub is_stalled: bool,
    pub is_asleep: bool,
    /// It is a ball round `at`.
    pub flies: bool,
}

stored!(struct Disc {
    at, velocity, wish, claim, radius, height, speed, slot, group, heading, opposition, lane, deference, kind,
    is_emerging, is_settled, is_gathered, is_stalled, is_asleep, flies
});

impl Disc {
    #[inline]
    pub fn center(&self) -> DVec2 {
        xz(self.at)
    }

    /// Two bodies notice each other within the sum of these. It covers all that can touch before either steers again.
    #[inline]
    pub(super) fn reach(&self) -> f32 {
        let foresight = self.foresight();
        let heeded = foresight * min(self.speed * HORIZON, FARTHEST_HEEDED * self.radius);
        self.radius + max(heeded, self.speed * (STEERING_INTERVAL + 2.0 * LONGEST_STEP))
    }

    /// The factor on how far ahead it looks.
    #[inline]
    pub(super) fn foresight(&self) -> f32 {
        if self.kind == Kind::Vehicle { 3.0 } else { 1.0 }
    }

    /// Whether it steps aside for those that outrank it.
    #[inline]
    pub fn gives_way(&self) -> bool {
        self.kind == Kind::Walker && self.speed > 0.0
    }

    #[inline]
    pub(super) fn heading(&self) -> Vec2 {
        Vec2::from(self.heading.map(|part| f32::from(part as i8))) * (1.0 / 127.0)
    }

    #[inline]
    pub(super) fn set_heading(&mut self, direction: Vec2) {
        self.heading = direction.to_array().map(|part| (part * 127.0) as i8 as u8);
    }

    /// Positive for a corner at which it turns from +X toward +Z.
    #[inline]
    pub(super) fn lane(&self) -> f32 {
        f32::from(self.lane as i8) * 0.5 * self.radius
    }

    #[inline]
    pub(super) fn set_lane(&mut self, lane: f32) {
        self.lane = if lane == 0.0 { 0 } else { (2.0 * lane / self.radius + 0.5f32.copysign(lane)) as i8 as u8 };
    }

    /// `squared` is the square of the horizontal distance between the two.
    #[inline]
    pub fn shares_floor(&self, other: &Self, squared: f32) -> bool {
        let rise = (other.at.y - self.at.y) as f32;
        let beyond_step = rise.abs() - 0.4 * min(self.height, other.height);
        beyond_step <= 0.0
            || (rise < self.height
                && -rise < other.height
                && beyond_step * beyond_step <= STEEPEST * STEEPEST * squared)
    }
}
