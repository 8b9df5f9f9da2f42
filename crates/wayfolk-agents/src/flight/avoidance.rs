//! How a flier keeps clear of other bodies.
//!
//! It looks ahead to its closest approach to each, and swerves by what that lacks. Then, as in a crowd, it closes no more
//! than half of any gap in a step, which rules out overlap.
//!
//! Of two that are close, the one with farther to go gives way. That one is pushed back and has farther still, so two
//! streams that meet in a window take turns.

use smallvec::SmallVec;
use wayfolk_core::DVec3;
use wayfolk_core::math::{clamp, max, min};

use crate::crowd::{Disc, Neighborhood};
use crate::geometry::level;

/// It looks this many seconds ahead, but no farther than this many of its radii.
const HORIZON: f64 = 0.7;
const FARTHEST: f64 = 5.0;
/// The room that it wants, in summed radii: from one that it is nearing, and from any other.
const ROOM: [f64; 2] = [1.25, 1.04];
/// A swerve is spread over at least this many seconds.
const SOONEST: f64 = 0.2;
/// It heeds no more than so many, unless they could touch it.
const MOST: usize = 24;
/// One that gives way keeps this share of their summed radii as the gap.
const BERTH: f64 = 0.4;
/// Swerves take away no more than this share of its speed.
const MOST_BRAKING: f64 = 0.5;
const PROJECTIONS: u32 = 3;

/// What the others see of a flier, beside its disc.
#[derive(Clone, Copy, Default)]
pub(crate) struct Aloft {
    pub rise: f32,
    /// The length of the rest of its route.
    pub left: f32,
    /// The hash of its goal, and whether it has settled there.
    pub goal: u32,
    pub is_settled: bool,
}

#[derive(Clone, Copy)]
struct Other {
    /// To its centre, or to the nearest point of a walker's axis.
    offset: DVec3,
    velocity: DVec3,
    radii: f64,
    gap: f64,
    slot: u32,
    goes_first: bool,
    is_settled_fellow: bool,
}

/// The bodies round a flier.
#[derive(Default)]
pub(crate) struct Near(SmallVec<[Other; 8]>);

impl Near {
    #[inline]
    pub fn find(&mut self, own: &Disc, flier: Aloft, others: &Neighborhood, aloft: &[Aloft], seconds: f64) {
        let (radius, speed) = (f64::from(own.radius), f64::from(own.speed));
        let range = max(min(HORIZON * speed, FARTHEST * radius), 2.0 * speed * seconds);
        others.around(own.center(), (radius + max(range / 2.0, 2.0 * speed * seconds)) as f32, |row, other| {
            let mut at = other.at;
            if !other.flies {
                at.y = clamp(own.at.y, at.y + f64::from(other.radius), at.y + f64::from(other.height - other.radius));
            }
            let (offset, radii) = (at - own.at, radius + f64::from(other.radius));
            if offset.length_squared() < (radii + range) * (radii + range) && other.slot != own.slot {
                let Aloft { rise, left, goal, is_settled } =
                    aloft.get(row).copied().filter(|_| other.flies).unwrap_or_default();
                let (gap, velocity) = (offset.length() - radii, level(other.velocity).with_y(rise.into()));
                if self.0.len() < MOST || (gap < 2.0 * speed * seconds && self.0.len() < 2 * MOST) {
                    let goes_first = other.flies && left.is_finite() && (left, other.slot) < (flier.left, own.slot);
                    let (goes_first, is_settled_fellow) =
                        (goes_first && !(flier.is_settled && goal == flier.goal), is_settled && goal == flier.goal);
                    self.0.push(Other {
                        offset,
                        velocity,
                        radii,
                        gap,
                        slot: other.slot,
                        goes_first,
                        is_settled_fellow,
                    });
                }
            }
            self.0.len() < 2 * MOST
        });
    }

    /// Adds the nearest point of something that makes no way. It is kept off as a body of its own size would be.
    pub fn add_solid(&mut self, offset: DVec3, velocity: DVec3, radius: f64) {
        let (radii, gap) = (2.0 * radius, offset.length() - 2.0 * radius);
        self.0.push(Other { offset, velocity, radii, gap, slot: u32::MAX, goes_first: true, is_settled_fellow: false });
    }

    /// What to add to the velocity that it wishes for. `aside` is its own unit direction, for when no other is better.
    #[inline]
    pub fn swerve(&self, wish: DVec3, aside: impl Fn() -> DVec3) -> DVec3 {
        let swerves = self.0.iter().filter(|other| wish != DVec3::ZERO || !other.is_settled_fellow).map(|other| {
            let closing = wish - other.velocity;
            let time =
                clamp(other.offset.dot(closing) / max(closing.length_squared(), f64::MIN_POSITIVE), 0.0, HORIZON);
            let closest = other.offset - closing * time;
            let room = ROOM[usize::from(time == 0.0)] * other.radii;
            if closest.length_squared() >= room * room {
                return DVec3::ZERO;
            }
            // Head on, both keep to their right.
            let right = other.offset.cross(DVec3::Y).try_normalize().filter(|_| time > 0.0).unwrap_or_else(&aside);
            let away = (right * (0.05 * other.radii) - closest).normalize_or(right);
            away * ((room - closest.length()) / max(time, SOONEST))
        });
        // It must not come to rest between several.
        let (swerve, (ahead, pace)): (DVec3, _) = (swerves.sum(), wish.normalize_and_length());
        swerve + ahead * max(-swerve.dot(ahead) - MOST_BRAKING * pace, 0.0)
    }

    /// The nearest velocity to `wanted` that backs off from those that go first.
    #[inline]
    pub fn give_way(&self, mut wanted: DVec3, speed: f64) -> DVec3 {
        for other in self.0.iter().filter(|other| other.goes_first && other.gap < BERTH * other.radii) {
            let toward = other.offset.normalize_or_zero();
            let most = other.velocity.dot(toward) - speed * (1.0 - other.gap / (BERTH * other.radii));
            wanted -= toward * max(wanted.dot(toward) - most, 0.0);
        }
        wanted
    }

    /// The nearest move to `step` that closes no more than half of any gap.
    #[inline]
    pub fn limit(&self, mut step: DVec3) -> DVec3 {
        for _ in 0..PROJECTIONS {
            if self.allows(step) {
                return step;
            }
            for other in &self.0 {
                let toward = other.offset.normalize_or_zero();
                step -= toward * max(step.dot(toward) - 0.499 * max(other.gap, 0.0), 0.0);
            }
        }
        if self.allows(step) { step } else { DVec3::ZERO }
    }

    #[inline]
    pub fn allows(&self, step: DVec3) -> bool {
        let slack = |other: &Other| (0.5 * max(other.gap, 0.0) + 1e-9 * other.radii) * (other.gap + other.radii);
        self.0.iter().all(|other| step.dot(other.offset) <= slack(other))
    }

    /// Whether it is up against one that has settled at its own goal.
    pub fn touches_fellow(&self) -> bool {
        self.0.iter().any(|other| other.is_settled_fellow && other.gap < 0.5 * other.radii)
    }

    /// Whether it is close to another flier that goes first.
    pub fn is_in_line(&self) -> bool {
        self.0.iter().any(|other| other.goes_first && other.gap < other.radii)
    }

    /// The slot of the nearest, if that is close.
    pub fn nearest(&self) -> Option<u32> {
        let close = self.0.iter().filter(|other| other.gap < other.radii);
        close.min_by(|a, b| a.gap.total_cmp(&b.gap)).map(|other| other.slot)
    }
}
