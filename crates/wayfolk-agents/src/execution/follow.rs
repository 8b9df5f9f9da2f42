//! Follow: keep near a moving target, planning no more often than is worthwhile.

use wayfolk_core::math::{max, min};
use wayfolk_core::{DVec3, Map, Outcome, Place};

use super::executor::Executor;
use crate::geometry::ROUNDING;
use crate::search::cost_ceiling;
use crate::walker::{Nearness, Need, Walk};

/// How far a target must move before it is worth a new plan.
const TARGET_MOVED: f64 = 0.1;
/// A follower with no route goes straight for a target that has left it by no more than it walks in this many seconds.
const JUST_LEFT: f64 = 0.5;
/// The least seconds between two plans for a slot.
const SLOT_INTERVAL: f64 = 0.5;

impl<M: Map> Executor<'_, M> {
    pub(super) fn follow(&mut self, distance: f64, interval: f64) {
        let chase = self.walker.chase();
        let Some(target) = chase.target else { return };
        let near = Nearness { center: target, radius: max(distance, chase.least_distance) };
        if self.wants_plan(near) && self.progress.wait <= self.time + ROUNDING {
            self.keep_in_sight(near);
            self.approach(near, min(self.progress.wait, self.time));
            let has_route = !self.walker.route.is_empty();
            let need = if self.walker.chase().is_direct { Need::Shortcut } else { Need::Route };
            let wants_plan = self.wants_plan(near);
            if wants_plan && self.may_plan(need) {
                self.plan_to_target(target);
                self.progress.wait = interval;
            } else if wants_plan && !has_route {
                // It spends the rest of its time in its turn to plan.
                return;
            }
        }
        self.keep_in_sight(near);
        self.approach(near, self.time);
    }

    /// A squad's member follows its slot, and plans only when no straight walk leads there.
    pub(super) fn keep_to_slot(&mut self) {
        let Some(slot) = self.walker.chase().target else { return };
        let near = Nearness { center: slot, radius: 0.0 };
        self.keep_in_sight(near);
        if self.walker.chase().is_direct {
            self.walker.chase_mut().planned_for = None;
            self.approach(near, self.time);
        } else {
            self.follow(0.0, SLOT_INTERVAL);
        }
    }

    /// A partial route is kept: it leads as near as the agent can get.
    pub(super) fn plan_to_target(&mut self, target: DVec3) {
        let outcome = self.ground.plan(self.walker.place(), target);
        self.set_out(target, outcome != Outcome::Complete);
        self.walker.chase_mut().planned_for = Some(target);
    }

    pub(super) fn target_has_moved(&self, target: DVec3) -> bool {
        self.walker.chase().planned_for.is_none_or(|before| before.distance(target) > TARGET_MOVED)
    }

    fn wants_plan(&self, near: Nearness) -> bool {
        self.target_has_moved(near.center)
            && !(near.holds(self.walker.point()) && self.walker.could_walk_to(&self.ground, DVec3::ZERO, near.center))
    }

    /// In a world, the last leg of its route follows the target between two plans. Or else it would stop at each place
    /// where the target had been.
    fn keep_in_sight(&mut self, near: Nearness) {
        let (map, route) = (self.ground.map, &self.walker.route);
        let is_on_last_leg = route.corners_left() == 1 && route.ahead(0).is_some_and(|end| end.link().is_none());
        let range = near.radius + 2.0 * self.ground.radius() + JUST_LEFT * self.walker.speed;
        let station = self.walker.chase().station.map_or(0.0, |station| f64::from(station.length()));
        let is_close = self.walker.point().distance(near.center) <= range + station;
        let may_go = self.ground.is_in_world() && self.walker.crossing().is_none() && (is_on_last_leg || is_close);
        let ceiling = cost_ceiling(map, route.dearest).unwrap_or(f32::INFINITY);
        let traveler = self.ground.traveler.up_to_cost(ceiling);
        let ends = self
            .walker
            .place()
            .ok()
            .filter(|_| may_go)
            .and_then(|from| Some([from, map.locate(traveler, near.center)?]));
        let direct = ends.filter(|[from, to]| map.is_clear(traveler, *from, to.point()));
        self.walker.chase_mut().is_direct = direct.is_some();
        let is_needed = !self.walker.route.is_empty() || !near.holds(self.walker.point());
        if let Some(path) =
            direct.filter(|[_, to]| is_needed && self.walker.route.end().map(Place::point) != Some(to.point()))
        {
            self.walker.set_route(map, &path);
        }
    }

    /// Spends all of `seconds`, walking for as long as there is a route and the target is not near.
    fn approach(&mut self, near: Nearness, mut seconds: f64) {
        self.time -= seconds;
        self.progress.wait = max(self.progress.wait - seconds, 0.0);
        if self.walker.walk(&self.ground, &mut seconds, Some(near), self.report) == Walk::Stuck {
            self.walker.chase_mut().planned_for = None;
        }
    }
}
