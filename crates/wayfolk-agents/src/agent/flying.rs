//! The step of an agent that flies in a world.

use wayfolk_core::math::max;
use wayfolk_core::{Map, Traveler};

use super::state::Agent;
use super::update::Surroundings;
use crate::crowd::{Disc, Hindrance};
use crate::event::{Blocker, EventKind};
use crate::flight::{Aloft, Leg, Near, Pilot};
use crate::grounds::Grounds;
use crate::order::Task;
use crate::profile::Avoidance;
use crate::walker::Settled;

/// The seconds of stalling between two reports that it is blocked.
const BLOCKED_AFTER: f32 = 4.5;
/// It looks this many seconds ahead for platforms, which no airspace holds.
const PLATFORM_HORIZON: f64 = 0.5;

impl Agent {
    pub(crate) fn aloft(&self) -> Aloft {
        let (walker, route) = (&self.walker, &self.walker.route);
        let is_settled = walker.settled != Settled::No && route.is_empty();
        let left = route.ahead(0).map_or(f64::INFINITY, |next| next.point().distance(walker.point()) + route.beyond());
        let rise = walker.occasional.get().map_or(0.0, |own| own.rise);
        Aloft { rise, left: left as f32, goal: walker.goal, is_settled }
    }

    /// `aloft` is by row, and `clock` is the world's time and the length of this step.
    #[inline]
    pub(crate) fn fly<M: Map>(
        &mut self,
        around: &mut Surroundings<'_, Grounds<M>>,
        disc: &Disc,
        aloft: &[Aloft],
        (time, seconds): (f64, f64),
    ) {
        let Some((others, _)) = around.world else { return };
        self.let_memories_fade(seconds);
        // A steering leaf has moved it already.
        if let Some(thinking) = self.thinking.get_mut().filter(|thinking| thinking.steered > 0.0) {
            thinking.steered = max(thinking.steered - seconds, 0.0);
            return;
        }
        self.track_target(around.map, others);
        self.execute(around, None, &mut { seconds });
        if self.place().is_none() {
            return;
        }

        let mut near = Near::default();
        if self.profile.avoidance != Avoidance::None {
            near.find(&Disc { at: self.walker.point(), ..*disc }, self.aloft(), others, aloft, seconds);
        }
        let (here, radius) = (self.walker.point(), f64::from(disc.radius));
        let mut too_low = 0.0;
        if let Some(platforms) = &around.map.platforms {
            let range = 2.0 * radius + PLATFORM_HORIZON * self.walker.speed;
            platforms.solids_near(here, range, &mut |at, velocity| near.add_solid(at - here, velocity, radius));
            let least = self.profile.filter.flight_filter().altitude.map(|[least, _]| least);
            too_low = least.and_then(|least| Some(least - platforms.drop_to_solid(here, least)?)).unwrap_or(0.0);
        }
        let leg = match self.task() {
            Some(&Task::Follow { distance, .. }) => Leg::Target(max(distance, self.walker.chase().least_distance)),
            Some(Task::March { .. }) => Leg::Target(0.0),
            Some(Task::Patrol { .. } | Task::Wander { .. } | Task::Flee { .. }) => Leg::Waypoint,
            _ => Leg::Goal,
        };
        let (told, stalled_for) = (self.told_facing(Some(others)), self.course.stalled_for);
        let (map, profile) = (around.map, &*self.profile);
        let traveler = Traveler::new(profile.size.on(map), &profile.filter);
        let (walker, course) = (&mut self.walker, &mut self.course);
        Pilot {
            walker,
            course,
            profile,
            map,
            traveler,
            near: &near,
            too_low,
            leg,
            told,
            slot: disc.slot,
            time,
            seconds,
        }
        .step();

        if (self.course.stalled_for / BLOCKED_AFTER) as u32 > (stalled_for / BLOCKED_AFTER) as u32 {
            let other = if let Hindrance::Body(slot) = self.course.hindrance { others.id_in(slot) } else { None };
            self.walker.route.is_astray = !self.walker.route.is_empty();
            self.report(EventKind::Blocked(other.map_or(Blocker::Wall, Blocker::Agent)));
        }
    }
}
