//! Follow: keep near a moving target, planning no more often than is worthwhile.

use wayfolk_core::math::{max, min};
use wayfolk_core::{DVec3, Map};

use super::Conduct;
use crate::walker::{Nearness, ROUNDING, Walk};

impl<M: Map> Conduct<'_, M> {
    pub(super) fn follow(&mut self, distance: f64, interval: f64) {
        let Some(target) = self.progress.target else { return };
        let near = Nearness { center: target, radius: max(distance, self.progress.least_distance) };
        if self.wants_plan(near) && self.progress.wait <= self.time + ROUNDING {
            self.approach(near, min(self.progress.wait, self.time));
            if self.wants_plan(near) && self.may_plan() {
                // A partial route is kept: it leads as near as the agent can get.
                self.walker.plan_to(&mut self.ground, target);
                (self.progress.planned_for, self.progress.wait) = (Some(target), interval);
            }
        }
        self.approach(near, self.time);
    }

    fn wants_plan(&self, near: Nearness) -> bool {
        self.progress.target_has_moved(near.center)
            && !(near.holds(self.walker.point()) && self.walker.could_walk_to(&self.ground, DVec3::ZERO, near.center))
    }

    /// Spends all of `seconds`, walking for as long as there is a route and the target is not near.
    fn approach(&mut self, near: Nearness, mut seconds: f64) {
        self.time -= seconds;
        self.progress.wait = max(self.progress.wait - seconds, 0.0);
        if self.walker.walk(&mut self.ground, &mut seconds, Some(near), self.report) == Walk::Stuck {
            self.progress.planned_for = None;
        }
    }
}
