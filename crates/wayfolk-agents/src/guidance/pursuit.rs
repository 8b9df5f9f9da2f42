//! Chasing a target that a straight walk leads to.
//!
//! The agent matches the target's velocity across the line between them, so the bearing stays constant and it cuts the
//! target off. Along that line it adds what closes the gap, which fades as it arrives, so it ends at the target's pace.

use wayfolk_core::math::{clamp, max, min, xz};
use wayfolk_core::{DVec2, DVec3, Map, Vec2};

use super::follower::{Aim, BRAKING, Follower};

/// It heads for this share of its distance, so that it does get within that.
const INSIDE: f64 = 0.96;
/// The share of a small gap that it closes each second.
const GAIN: f64 = 4.0;
/// The same for a slot. Less haste keeps the ranks from jostling.
const SLOT_GAIN: f64 = 2.0;
/// A vehicle steers for a point this many of its turn radii ahead of its slot.
const LEAD: f64 = 1.5;
/// The most of its speed that it spends on matching a target that crosses its line.
const MOST_ACROSS: f64 = 0.85;
/// A target stands if it moves at less than this share of the agent's speed.
const STANDING: f64 = 0.03;
/// It stops within the first of these of its station, in radii, and sets out again beyond the second.
const AT_STATION: [f64; 2] = [0.15, 0.6];
/// It slows within this many radii of its station.
const SHUFFLING: f64 = 3.0;
/// The least angle by which it heads round the ring to its station, as a cosine.
const ROUND_THE_RING: f64 = 0.88;

/// What an agent chases.
#[derive(Clone, Copy)]
pub(crate) struct Quarry {
    pub position: DVec3,
    pub velocity: Vec2,
    /// How near it wants to be.
    pub distance: f64,
    /// The offset from the target of its place among other followers.
    pub station: Option<Vec2>,
    /// It is a slot in a formation, to be stood on as it moves.
    pub is_slot: bool,
}

impl<M: Map> Follower<'_, M> {
    /// There is no aim once it is there and the target stands.
    pub(super) fn pursue(&self, quarry: Quarry) -> Option<Aim> {
        let speed = self.walker.speed;
        let offset = quarry.position - self.walker.point();
        let drift = quarry.velocity.as_dvec2();
        if quarry.is_slot {
            return self.keep_pace(xz(offset), drift);
        }
        let is_standing = drift.length() <= STANDING * speed;
        let (way, gap) = match quarry.station {
            Some(station) => {
                let (way, gap) = way_to_station(-xz(offset), station.as_dvec2());
                let is_front_row = f64::from(station.length()) <= quarry.distance;
                // With others in the way, near enough will do.
                let is_content = !self.course.is_under_way || self.course.stalled_for > 1.0;
                let is_there = gap <= AT_STATION[usize::from(is_content)] * self.ground.radius();
                if is_standing && is_there && (!is_front_row || offset.length() <= quarry.distance) {
                    return None;
                }
                (way, gap)
            }
            None if is_standing && offset.length() <= quarry.distance => return None,
            None => (xz(offset).normalize_or_zero(), offset.length() - INSIDE * quarry.distance),
        };
        let closing = min(GAIN * gap, (BRAKING * self.acceleration() * max(gap, 0.0)).sqrt());
        // Among others that shuffle into a ring, haste only knocks them out of it.
        let is_shuffling = quarry.station.is_some() && is_standing && gap < SHUFFLING * self.ground.radius();
        let closing = if is_shuffling { min(closing, 0.4 * speed) } else { closing };
        let mut across = drift.reject_from_normalized(way).clamp_length_max(MOST_ACROSS * speed);
        let mut along = drift.dot(way) + closing;
        if quarry.station.is_none() {
            // A target that comes nearer is not run from.
            across *= clamp(1.0 + gap / max(0.25 * quarry.distance, f64::MIN_POSITIVE), 0.0, 1.0);
            along = max(along, 0.0);
        }
        let velocity = across + way * min(along, (speed * speed - across.length_squared()).sqrt());
        let is_free = self.ground.map.distance(DVec3::ZERO, DVec3::Y) > 0.0 && gap > 0.0;
        Some(Aim {
            velocity: velocity.clamp_length_max(speed).as_vec2(),
            climb: if is_free { (min(closing, speed) * offset.normalize_or_zero().y) as f32 } else { 0.0 },
            offset: (way * clamp(gap, 0.0, 1e9)).as_vec2(),
            remaining: max(gap, 0.0),
            stop_in: (is_standing && gap < self.stopping_range()).then_some(max(gap, 0.0)),
            ..Aim::default()
        })
    }

    /// A vehicle cannot step sideways. It steers for a point well ahead of its slot, and waits if it is ahead of that.
    fn drive_with_slot(&self, offset: DVec2, drift: DVec2) -> Option<Aim> {
        let ahead = drift.normalize_or(self.walker.pose.facing);
        let lead = LEAD * self.ground.profile.turn_radius;
        let way = offset + ahead * lead;
        let behind = if offset.length() > lead { offset.length() } else { offset.dot(ahead) };
        let speed = min(drift.length() + behind, self.walker.speed);
        let way = way.normalize_or(ahead);
        let aim = Aim {
            velocity: (way * speed).as_vec2(),
            offset: (way * 2.0 * lead).as_vec2(),
            remaining: offset.length(),
            ..Aim::default()
        };
        (speed > STANDING * self.walker.speed).then_some(aim)
    }

    /// It takes its slot's velocity, and adds what closes the gap.
    fn keep_pace(&self, offset: DVec2, drift: DVec2) -> Option<Aim> {
        if self.ground.profile.is_vehicle() {
            return self.drive_with_slot(offset, drift);
        }
        let gap = offset.length();
        let closing = min(SLOT_GAIN * gap, (BRAKING * self.acceleration() * gap).sqrt());
        let velocity = (drift + offset.normalize_or_zero() * closing).clamp_length_max(self.walker.speed).as_vec2();
        let aim = Aim { velocity, offset: velocity, remaining: gap, ..Aim::default() };
        (f64::from(velocity.length()) > STANDING * self.walker.speed).then_some(aim)
    }
}

/// The unit direction and the length of the way to a station, round the target and not through it. Both points are
/// relative to the target.
fn way_to_station(here: DVec2, station: DVec2) -> (DVec2, f64) {
    let ring = station.length();
    let bearing = here.normalize_or(DVec2::X);
    let cos = min(ring / max(here.length(), f64::MIN_POSITIVE), ROUND_THE_RING);
    if bearing.dot(station) >= cos * ring {
        return ((station - here).normalize_or_zero(), station.distance(here));
    }
    let sin = (1.0 - cos * cos).sqrt().copysign(bearing.perp_dot(station));
    let waypoint = bearing.rotate(DVec2::new(cos, sin)) * (1.1 * ring);
    ((waypoint - here).normalize_or_zero(), here.distance(waypoint) + waypoint.distance(station))
}
