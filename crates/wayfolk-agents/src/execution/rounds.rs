//! Patrol and wander: leg after leg, with a pause between.

use std::f64::consts::TAU;

use wayfolk_core::math::{clamp, max, xz};
use wayfolk_core::{DVec3, Map, Value};

use super::executor::Executor;
use super::progress::{MAX_LEGS, RETRY_SECONDS, RouteEnd, WANDER_DRAWS, legs};
use crate::event::EventKind;
use crate::geometry::{SAME_PLACE, place_for};
use crate::walker::Walk;

/// How near a blocked waypoint a patrol must be able to get, for it to count as reached.
const NEAR_WAYPOINT: f64 = 2.0;

impl<M: Map> Executor<'_, M> {
    pub(super) fn patrol(&mut self, waypoints: &[Value], pause: f64, back_and_forth: bool) {
        let count = waypoints.len() as u32;
        let round = legs(count, back_and_forth);
        for _ in 0..MAX_LEGS {
            if !self.wait_out() || !self.has_route_or_may_plan() {
                return;
            }
            let index = if self.progress.leg < count { self.progress.leg } else { round - self.progress.leg };
            let has_route = !self.walker.route.is_empty() || self.plan_to_waypoint(&waypoints[index as usize]);
            match has_route.then(|| self.walk_leg()) {
                Some(Walk::Paused) => return,
                Some(Walk::Finished) => {
                    (self.report)(EventKind::Reached(index));
                    self.progress.wait = pause;
                }
                Some(Walk::Stuck) | None => (self.report)(EventKind::Skipped(index)),
            }
            self.progress.leg = (self.progress.leg + 1) % round;
            if self.rests_after(round) {
                return;
            }
        }
    }

    fn plan_to_waypoint(&mut self, waypoint: &Value) -> bool {
        let waypoint = waypoint.as_vector().expect("waypoints are checked when the order is given");
        let end = self.plan_whole_way(waypoint);
        let found = end.is_ok_and(|end| self.progress.end == RouteEnd::Goal || end.distance(waypoint) <= NEAR_WAYPOINT);
        if !found {
            self.walker.route.clear();
        }
        found
    }

    pub(super) fn wander(&mut self, center: DVec3, radius: f64, [least, most]: [f64; 2]) {
        for _ in 0..MAX_LEGS {
            if !self.wait_out() || !self.has_route_or_may_plan() {
                return;
            }
            let has_route =
                !self.walker.route.is_empty() || (0..WANDER_DRAWS).any(|_| self.plan_to_random_point(center, radius));
            let walk = has_route.then(|| self.walk_leg());
            if walk == Some(Walk::Paused) {
                return;
            }
            let pause = if most > least { least + self.draw() * (most - least) } else { least };
            if walk != Some(Walk::Finished) {
                self.progress.wait = max(pause, RETRY_SECONDS);
                continue;
            }
            (self.report)(EventKind::Reached(0));
            self.progress.wait = pause;
            if self.rests_after(WANDER_DRAWS) {
                return;
            }
        }
    }

    fn plan_to_random_point(&mut self, center: DVec3, radius: f64) -> bool {
        let angle = self.draw() * TAU;
        let draw = self.draw();
        let distance = self.random.distance_in_disc(draw) * radius;
        let mut offset = DVec3::new(libm::cos(angle), 0.0, libm::sin(angle)) * distance;
        let is_upright = self.normal().is_none() && !self.ground.traveler.body.flies;
        if !is_upright {
            // On a surface or in the air the disc is a ball, so that every height has its share.
            let height = 2.0 * self.draw() - 1.0;
            offset = offset * (1.0 - height * height).sqrt() + DVec3::Y * (height * distance);
            let Some(place) = place_for(self.ground.map, self.ground.traveler, center + offset) else { return false };
            offset = place.point() - center;
        }
        let reach = |offset: DVec3| if is_upright { xz(offset).length() } else { offset.length() };
        let found = self.plan_whole_way(center + offset).is_ok_and(|end| reach(end - center) <= radius + SAME_PLACE);
        if !found {
            self.walker.route.clear();
        }
        found
    }

    /// The source may be the host's, and a NaN from it must not reach a position.
    fn draw(&mut self) -> f64 {
        let drawn = self.random.unit();
        if drawn.is_nan() { 0.0 } else { clamp(drawn, 0.0, 1.0) }
    }

    fn walk_leg(&mut self) -> Walk {
        let before = self.time;
        let walk = self.walker.walk(&self.ground, &mut self.time, None, self.report);
        if walk != Walk::Stuck && self.time < before {
            self.progress.setbacks = 0;
        }
        walk
    }

    /// Counts a leg that has ended. When `limit` in a row have taken no time, the agent stands for a while.
    fn rests_after(&mut self, limit: u32) -> bool {
        self.progress.setbacks = if self.progress.wait > 0.0 { 0 } else { self.progress.setbacks + 1 };
        // One more than the limit, since the leg that last took time is counted too.
        let rests = self.progress.setbacks > limit;
        if rests {
            (self.progress.setbacks, self.progress.wait) = (1, RETRY_SECONDS);
        }
        rests
    }
}
