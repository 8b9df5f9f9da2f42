//! Making way where there is no room to step aside. Backing straight off would end in the first bend, so the agent looks
//! for where the passage leads, or for a bay in its side.

use wayfolk_core::math::{max, xz};
use wayfolk_core::{DVec2, Map, Point, Traveler};

use super::right_of_way::Press;
use super::{STALL, compass};
use crate::Agent;

/// How far it looks, in summed radii.
const SIGHT: f64 = 2.5;
/// The seconds for which it goes on retreating once it is no longer pressed.
const LINGER: f32 = 0.3;
/// The cosine of the nearest that a way may point to the presser.
const PAST_PRESSER: f64 = 0.8;
/// Getting out of the presser's line counts as much as getting this many summed radii away.
const BAY: f64 = 3.0;
/// After this many seconds of being held against a wall it looks for a way, and after this many it is cornered.
const WEDGED: f32 = 0.6;
const CORNERED: f32 = 1.5;
/// The seconds of lead over its presser that a walker gets by being cornered.
const HEAD_START: f32 = 3.0;
/// The seconds for which one that is cornered outranks its presser, to have room to get out.
const REPRIEVE: f32 = 0.7;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Retreat {
    /// The unit direction, and for how many more seconds it holds.
    way: DVec2,
    lasts: f32,
    /// The seconds for which it has not got anywhere.
    held_for: f32,
}

wayfolk_core::stored!(struct Retreat { way, lasts, held_for });

impl Retreat {
    pub fn is_cornered(&self) -> bool {
        self.held_for > CORNERED
    }

    pub fn is_under_way(&self) -> bool {
        self.lasts > 0.0
    }
}

impl Agent {
    /// The unit direction to retreat in, if it is in a passage and must.
    pub(super) fn way_of_retreat(
        &mut self,
        map: &impl Map,
        press: Option<&Press>,
        is_by_wall: bool,
        seconds: f64,
    ) -> Option<DVec2> {
        let (gait, step) = (&self.walker.gait, seconds as f32);
        let (mut retreat, press) = (gait.retreat, press.filter(|_| is_by_wall));
        let is_held = retreat.is_cornered() || (press.is_some() && gait.velocity.length() < STALL * self.walker.speed);
        retreat.held_for =
            if is_held && retreat.held_for < CORNERED + REPRIEVE { retreat.held_for + step } else { 0.0 };
        match press.and_then(|press| self.best_way_from(map, press)) {
            Some(way) => (retreat.way, retreat.lasts) = (way, LINGER),
            None if retreat.is_cornered() => {}
            None => retreat.lasts = max(retreat.lasts - step, 0.0),
        }
        // If there is no way out on this side, it is the other's turn to back off.
        if let Some((press, remaining)) = press.zip(gait.remaining).filter(|_| retreat.is_cornered()) {
            self.walker.gait.age =
                max(gait.age, (press.claim.lead() + f64::from(remaining) / self.walker.speed) as f32 + HEAD_START);
        }
        self.walker.gait.retreat = retreat;
        retreat.is_under_way().then_some(retreat.way)
    }

    fn best_way_from(&self, map: &impl Map, Press { neighbor, ahead, .. }: &Press) -> Option<DVec2> {
        let (body, place) = (self.body(map), self.walker.place().ok()?);
        let (traveler, margin) = (
            Traveler::new(body, &self.filter).knowing(&self.blackboard),
            map.features().wall_margin.map_or(0.0, |walls| walls.wall_margin(body)),
        );
        let room = |way: DVec2, most: f64| {
            let end = map.cast(traveler, place, place.point() + way.coordinates() * (most + margin));
            max(xz(end - place.point()).length() - margin, 0.0)
        };
        let is_narrow =
            || room(ahead.perp(), neighbor.radii) + room(-ahead.perp(), neighbor.radii) < 0.99 * neighbor.radii;
        let retreat = self.walker.gait.retreat;
        if !retreat.is_under_way() && retreat.held_for < WEDGED && !is_narrow() {
            return None;
        }
        // A slide follows a passage that no straight line of these fits into.
        let reach = |way: DVec2| {
            let end = map.slide(traveler, place, way.coordinates() * (SIGHT * neighbor.radii));
            let offset = xz(end.point() - place.point());
            offset.clamp_length_max(max(offset.length() - margin, 0.0))
        };
        let merit = |offset: DVec2| {
            let end = offset - neighbor.toward * (neighbor.radii + neighbor.gap);
            let is_aside = ahead.perp_dot(end).abs() >= neighbor.radii;
            end.length() + 0.5 * ahead.dot(end) + if is_aside { BAY * neighbor.radii } else { 0.0 }
        };
        let ends =
            compass(-neighbor.toward).map(reach).filter(|end| end.dot(neighbor.toward) < PAST_PRESSER * end.length());
        let best = ends.map(|end| (end, merit(end))).reduce(|best, next| if next.1 > best.1 { next } else { best });
        best.map(|best| best.0.normalize_or_zero())
    }
}
