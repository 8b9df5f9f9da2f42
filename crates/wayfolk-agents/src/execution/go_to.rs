//! Go to: one walk, with a few tries at finding a path.

use wayfolk_core::{DVec3, Map, Outcome, Shortfall};

use super::executor::Executor;
use super::progress::{PATIENT_TRIES, RETRY_SECONDS, RouteEnd, TRIES};
use crate::discovery::Discoverer;
use crate::event::{EventKind, Failure};
use crate::geometry::path_length;
use crate::walker::{Settled, Walk};

/// An agent that waits at an obstruction walks on only if a new path leads this many of its radii farther.
const FARTHER: f64 = 2.0;

impl<M: Map> Executor<'_, M> {
    pub(super) fn go_to(&mut self, goal: DVec3) -> Option<EventKind> {
        if let Some(fallback) = self.progress.arrives_as {
            return Some(EventKind::Arrived { fallback });
        }
        while self.wait_out() && self.has_route_or_may_plan() {
            let planned = if self.walker.route.is_empty() { self.plan_to_goal(goal) } else { Ok(()) };
            let before = self.time;
            let walked = planned.map(|()| self.walker.walk(&self.ground, &mut self.time, None, self.report));
            let failure = match (walked, self.progress.end) {
                (Ok(Walk::Paused), end) => {
                    // Each new hold-up on the way gets its own tries.
                    if self.time < before && !matches!(end, RouteEnd::Short { .. }) {
                        self.progress.setbacks = 0;
                    }
                    break;
                }
                (Ok(Walk::Finished), RouteEnd::Short { why, .. }) => Failure::NoPath(Outcome::Partial(why)),
                (Ok(Walk::Finished), end) => return Some(EventKind::Arrived { fallback: end == RouteEnd::Fallback }),
                (Ok(Walk::Stuck), _) => Failure::Stuck,
                (Err(outcome), _) => Failure::NoPath(outcome),
            };
            self.progress.setbacks += 1;
            let may_clear = matches!(self.progress.end, RouteEnd::Short { may_clear: true, .. });
            if self.progress.setbacks >= if may_clear { PATIENT_TRIES } else { TRIES } {
                return Some(EventKind::Failed(failure));
            }
            self.progress.wait = RETRY_SECONDS;
        }
        None
    }

    /// Plans to the goal, or to a mark that it turns aside to, or as near as it can get.
    pub(super) fn plan_to_goal(&mut self, goal: DVec3) -> Result<(), Outcome> {
        let (goal, outcome) = match self.discoverer.as_deref_mut() {
            None => (goal, self.ground.plan(self.walker.place(), goal)),
            Some(discoverer) => {
                let aim = |discoverer: &Discoverer| discoverer.errand.map_or(goal, |errand| errand.1);
                let outcome = self.ground.explore(self.walker.place(), aim(discoverer), discoverer);
                discoverer.news.drain(..).for_each(&mut *self.report);
                (aim(discoverer), outcome)
            }
        };
        let waited =
            (self.progress.setbacks > 0).then_some(self.walker.settled).filter(|&settled| settled != Settled::No);
        let why = match self.accept_whole(goal, outcome) {
            Ok(_) => return Ok(()),
            // A lone agent walks only toward tiles that are not loaded.
            Err(Outcome::Partial(why)) if why == Shortfall::NotLoaded || self.ground.is_in_world() => why,
            Err(outcome) => return Err(outcome),
        };
        let may_clear = why != Shortfall::NotLoaded && self.approach_obstruction(goal);
        self.progress.end = RouteEnd::Short { why, may_clear };
        let path = &self.ground.planning.path;
        let is_as_near = |settled| {
            settled == Settled::AroundGoal || path_length(self.ground.map, path) <= FARTHER * self.ground.radius()
        };
        if path.is_empty() || (why != Shortfall::NotLoaded && waited.is_some_and(is_as_near)) {
            return Err(outcome);
        }
        // Each obstruction that is nearer to the goal gets its own tries.
        let gain = path.last().map_or(0.0, |end| self.walker.point().distance(goal) - end.point().distance(goal));
        if gain > FARTHER * self.ground.radius() {
            self.progress.setbacks = 0;
        }
        self.set_out(goal, true);
        Ok(())
    }
}
