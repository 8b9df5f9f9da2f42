//! One update of one order: what all kinds of order share.

use wayfolk_core::math::max;
use wayfolk_core::{DVec3, Map, Outcome, Place, Random, Shortfall};

use super::progress::{Progress, RETRY_SECONDS, RouteEnd};
use crate::discovery::Discoverer;
use crate::event::EventKind;
use crate::geometry::ROUNDING;
use crate::order::Task;
use crate::search::{Ground, Permission};
use crate::walker::{Need, Settled, Walker};

pub(crate) struct Executor<'a, M: Map> {
    pub walker: &'a mut Walker,
    pub progress: &'a mut Progress,
    pub discoverer: Option<&'a mut Discoverer>,
    pub ground: Ground<'a, M>,
    pub random: &'a mut dyn Random,
    /// Takes the events that do not end the order.
    pub report: &'a mut dyn FnMut(EventKind),
    /// The seconds not yet spent.
    pub time: f64,
}

impl<M: Map> Executor<'_, M> {
    /// Gives the event that ends the order, if it has ended.
    pub fn carry_out(&mut self, task: &Task) -> Option<EventKind> {
        self.review_route(task);
        let mut ending = None;
        match *task {
            Task::GoTo { goal } => ending = self.go_to(goal),
            Task::Flee { distance, .. } => ending = self.flee(distance),
            Task::Patrol { ref waypoints, pause, back_and_forth } => self.patrol(waypoints, pause, back_and_forth),
            Task::Wander { center, radius, pause } => self.wander(center, radius, pause),
            Task::Follow { distance, interval, .. } => self.follow(distance, interval),
            Task::March { goal, .. } if !self.ground.is_in_world() => ending = self.go_to(goal),
            Task::March { .. } => self.keep_to_slot(),
            Task::Idle => {}
        }
        if ending.is_none() && self.walker.route.is_astray && self.may_plan(Need::Route) && !self.mend_route() {
            self.plan_again(task);
        }
        ending
    }

    /// Plans again if the map has cut its route, or may have opened a better one. A follow and a flee look for a better
    /// one by their own rules.
    fn review_route(&mut self, task: &Task) {
        self.progress.settled_for = max(self.progress.settled_for - self.time as f32, 0.0);
        let route = &self.walker.route;
        let has_fixed_goal = matches!(task, Task::GoTo { .. } | Task::Patrol { .. } | Task::Wander { .. });
        let is_due = route.is_outdated && !route.is_empty() && has_fixed_goal && self.progress.settled_for < 1e-6;
        if (route.is_broken && self.may_plan(Need::Route)) || (is_due && self.may_plan(Need::Shortcut)) {
            self.progress.settled_for = RETRY_SECONDS as f32;
            self.plan_again(task);
        }
    }

    /// Plans only as far as the corner after next, which costs much less than the whole way.
    fn mend_route(&mut self) -> bool {
        let route = &self.walker.route;
        let skipped = usize::from(route.ahead(1).is_some_and(|after| after.link().is_none()));
        let Some(from) = self.walker.place().ok().filter(|_| self.ground.profile.is_in_crowd()) else { return false };
        let corners = [route.behind().unwrap_or(from)].into_iter().chain(route.rest()).skip(skipped);
        if !self.ground.rejoin(from, corners) {
            return false;
        }
        let mended_legs = (self.ground.planning.path.len() + skipped).saturating_sub(route.corners_left());
        // A path from the very edge of dear ground shaves that, which is no reason to let the agent onto it.
        if self.ground.dearest(mended_legs) > max(route.dearest, 1.0) && route.is_blocked {
            return false;
        }
        self.walker.set_route(self.ground.map, &self.ground.planning.path);
        true
    }

    /// With no path it drops its route, and the order's own rules take over.
    fn plan_again(&mut self, task: &Task) {
        let Some(end) = self.walker.route.end() else { return };
        match task {
            Task::GoTo { goal } => _ = self.plan_to_goal(*goal),
            Task::March { goal, .. } if !self.ground.is_in_world() => _ = self.plan_to_goal(*goal),
            Task::Follow { .. } | Task::March { .. } => {
                self.plan_to_target(self.walker.chase().target.unwrap_or(end.point()))
            }
            _ => {
                let goal = self.walker.goal;
                _ = self.plan_whole_way(end.point());
                self.walker.goal = goal;
            }
        }
    }

    /// That of the ground under it, on a map where not all stand upright.
    pub(super) fn normal(&self) -> Option<DVec3> {
        self.ground.map.normal(self.walker.place().unwrap_or_else(|point| Place::new(point, 0)))
    }

    pub(super) fn has_route_or_may_plan(&mut self) -> bool {
        !self.walker.route.is_empty() || self.may_plan(Need::Route)
    }

    /// If it may not, it joins the queue.
    pub(super) fn may_plan(&mut self, need: Need) -> bool {
        if self.ground.permission == Permission::Deferred {
            self.walker.ask(need);
        }
        self.ground.permission == Permission::Granted
    }

    /// Stands through as much of the wait as there is time for. True if it is over.
    pub(super) fn wait_out(&mut self) -> bool {
        let left = self.progress.wait - self.time;
        self.time = max(0.0, -left);
        self.progress.wait = if left > ROUNDING { left } else { 0.0 };
        self.progress.wait == 0.0
    }

    /// Takes the last path as its route to `goal`.
    pub(super) fn set_out(&mut self, goal: DVec3, is_partial: bool) {
        self.walker.set_route(self.ground.map, &self.ground.planning.path);
        self.walker.goal = Walker::goal_hash(goal);
        self.walker.settled = Settled::No;
        self.walker.route.dearest = self.ground.dearest(usize::MAX);
        self.walker.route.is_outdated = false;
        self.walker.route.is_partial = is_partial;
    }

    /// Plans to `goal`, or to the nearest point if that is not walkable, and gives the route's end.
    pub(super) fn plan_whole_way(&mut self, goal: DVec3) -> Result<DVec3, Outcome> {
        let outcome = self.ground.plan(self.walker.place(), goal);
        self.accept_whole(goal, outcome)
    }

    /// Takes the last path if it leads all the way, and gives its end. If not, it drops its route.
    pub(super) fn accept_whole(&mut self, goal: DVec3, outcome: Outcome) -> Result<DVec3, Outcome> {
        let is_fallback = outcome == Outcome::Partial(Shortfall::GoalOffMap) || self.is_in_furniture(goal, outcome);
        self.progress.end = if is_fallback { RouteEnd::Fallback } else { RouteEnd::Goal };
        match self.ground.planning.path.last().copied() {
            Some(end) if outcome == Outcome::Complete || is_fallback => {
                self.set_out(goal, is_fallback);
                Ok(end.point())
            }
            _ => {
                self.walker.drop_route();
                Err(outcome)
            }
        }
    }
}
