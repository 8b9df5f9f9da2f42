//! Flee: a spatial query for the refuge that the threat would take longest to walk to.
//!
//! It asks the map only for routes, so it works on any map.

use std::f64::consts::TAU;

use wayfolk_core::math::{max, xz};
use wayfolk_core::{DVec2, DVec3, Map, Outcome, Point};

use super::executor::Executor;
use super::progress::{MAX_LEGS, RETRY_SECONDS};
use crate::event::{EventKind, Failure};
use crate::geometry::{ROUNDING, distance_to_leg, facing, place_for};
use crate::search::{Entrant, Judge, Measure, Nobody, Query};
use crate::walker::{Need, Walk};

const DIRECTIONS: u32 = 12;
/// The radii of the rings of refuges, as multiples of the distance to be gained.
const RINGS: [f64; 2] = [1.0, 2.0];
/// A refuge this many times the wanted distance from the threat is as good as any.
const AMPLE: f64 = 1.5;
/// Of refuges that are about as safe, the nearer wins.
const COST_OF_RUNNING: f64 = 0.05;
/// A refuge must be this much farther from the threat than the agent already is.
const LEAST_GAIN: f64 = 0.1;
/// Its way there keeps this share of its present distance from the threat.
const BERTH: f64 = 0.5;
/// A run that costs no more than this many times the wanted distance is nearly straight.
const NEARLY_STRAIGHT: f64 = 1.2;
/// In radii.
const SHORT_OF_WALL: f64 = 1.5;

impl<M: Map> Executor<'_, M> {
    pub(super) fn flee(&mut self, distance: f64) -> Option<EventKind> {
        let threat = self.walker.chase().target?;
        for _ in 0..MAX_LEGS {
            let reconsiders = self.progress.wait <= ROUNDING
                && self.target_has_moved(threat)
                && !self.is_bound_for_safety(threat, distance);
            let need =
                if self.walker.route.is_empty() { Some(Need::Route) } else { reconsiders.then_some(Need::Shortcut) };
            if need.is_some_and(|need| self.may_plan(need)) {
                if let Some(ending) = self.choose_refuge(threat, distance) {
                    return Some(ending);
                }
                self.walker.chase_mut().planned_for = Some(threat);
                self.progress.wait = RETRY_SECONDS;
            }
            if self.walker.route.is_empty() {
                break;
            }
            let before = self.time;
            let walk = self.walker.walk(&self.ground, &mut self.time, None, self.report);
            self.progress.wait = max(self.progress.wait - (before - self.time), 0.0);
            match walk {
                // No walk is shorter than the straight line.
                _ if self.ground.map.distance(threat, self.walker.point()) >= distance => {
                    return Some(EventKind::Arrived { fallback: false });
                }
                Walk::Paused => break,
                Walk::Stuck => return Some(EventKind::Failed(Failure::Stuck)),
                Walk::Finished => {}
            }
        }
        None
    }

    /// Whether its refuge is still far enough from the threat, and its next leg still keeps clear.
    fn is_bound_for_safety(&self, threat: DVec3, distance: f64) -> bool {
        let (here, route) = (self.walker.point(), &self.walker.route);
        route.ahead(0).zip(route.end()).is_some_and(|(next, refuge)| {
            self.ground.map.distance(threat, refuge.point()) >= distance
                && distance_to_leg(threat, here, next.point()) >= BERTH * here.distance(threat)
        })
    }

    /// Plans to the best refuge, or gives the event that ends the order.
    fn choose_refuge(&mut self, threat: DVec3, distance: f64) -> Option<EventKind> {
        let (map, traveler, here) = (self.ground.map, self.ground.traveler, self.walker.point());
        let Some(from) = self.walker.place().ok().or_else(|| place_for(map, traveler, here)) else {
            return Some(EventKind::Failed(Failure::NoPath(Outcome::StartOffMap)));
        };
        let [ahead, aside] = match self.normal() {
            Some(normal) => {
                let away = (here - threat).reject_from_normalized(normal).normalize_or(normal.any_orthonormal_vector());
                [away, normal.cross(away)]
            }
            None => {
                let away = xz(here - threat).normalize_or(self.walker.pose.facing);
                [away, away.perp()].map(DVec2::coordinates)
            }
        };
        let (scratch, planning) = (&mut *self.ground.scratch, &mut *self.ground.planning);
        let mut judge = Judge { map, scratch, planning, traveler, from, witness: &Nobody, snap: 0.0 };
        let away = judge.walk_between(threat, here);
        if away >= distance {
            return Some(EventKind::Arrived { fallback: false });
        }

        // In the open, running straight away is as good as anything.
        let straight = here + ahead * distance;
        let is_open = map.is_clear(traveler, from, straight);
        let berth = (Measure::Berth(threat.into()), BERTH * here.distance(threat)..);
        // Among scattered obstacles, so is running nearly straight.
        let nearly_straight = |judge: &mut Judge<'_, M>| {
            let query = Query::area(straight, 0.0)
                .require(Measure::Distance(threat.into()), distance..)
                .require(Measure::Walk, ..=NEARLY_STRAIGHT * distance)
                .require(berth.0, berth.1.clone());
            judge.best(&query.tests, &mut [Entrant::on(place_for(map, traveler, straight)?)]).map(|best| best.point)
        };
        let refuge = is_open.then_some(straight).or_else(|| nearly_straight(&mut judge)).or_else(|| {
            let query = Query::area(here, RINGS[1] * distance)
                .require(Measure::WalkFrom(threat.into()), away + LEAST_GAIN..)
                .score_up_to(Measure::WalkFrom(threat.into()), 1.0, AMPLE * distance)
                .score(Measure::Walk, -COST_OF_RUNNING)
                .require(berth.0, berth.1.clone());
            let ways = (0..DIRECTIONS).map(|turn| facing(TAU * f64::from(turn) / f64::from(DIRECTIONS)));
            let ways = ways.map(|way| (ahead * way.y + aside * way.x) * distance);
            // The ground nearest to a point may be cut off, so a straight run to just short of a wall is tried too.
            let short = SHORT_OF_WALL * f64::from(map.default_body().radius);
            let stop = |way| map.cast(traveler, from, here + way).move_towards(here, short);
            let ends = ways.flat_map(|way| [here + way * RINGS[0], here + way * RINGS[1], stop(way)]);
            let mut refuges: Vec<_> = ends.filter_map(|end| place_for(map, traveler, end)).map(Entrant::on).collect();
            judge.best(&query.tests, &mut refuges).map(|best| best.point)
        });
        match refuge.map(|refuge| self.plan_whole_way(refuge)) {
            Some(Ok(_)) => None,
            Some(Err(outcome)) => Some(EventKind::Failed(Failure::NoPath(outcome))),
            None => Some(EventKind::Failed(Failure::Cornered)),
        }
    }
}
