//! Flee: try a fixed pattern of refuges, and run to the one that the threat would take longest to walk to.
//!
//! It asks the map only for routes, so it works on any map.

use std::f64::consts::TAU;

use wayfolk_core::math::{clamp, max, min, xz};
use wayfolk_core::{DVec2, DVec3, Map, Outcome, Place, Point, Shortfall};

use super::executor::Executor;
use super::progress::{MAX_LEGS, RETRY_SECONDS};
use crate::event::{EventKind, Failure};
use crate::geometry::{ROUNDING, path_length, place_for};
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
/// The ground is open if running straight away gains this share of what is run.
const OPEN: f64 = 0.9;

impl<M: Map> Executor<'_, M> {
    pub(super) fn flee(&mut self, distance: f64) -> Option<EventKind> {
        let threat = self.walker.chase().target?;
        for _ in 0..MAX_LEGS {
            let reconsiders = self.progress.wait <= ROUNDING && self.target_has_moved(threat);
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

    /// Plans to the best refuge, or gives the event that ends the order.
    fn choose_refuge(&mut self, threat: DVec3, distance: f64) -> Option<EventKind> {
        let here = self.walker.point();
        let lair = place_for(self.ground.map, self.ground.traveler, threat).ok_or(threat);
        let away = self.walking_distance(lair, here);
        if away >= distance {
            return Some(EventKind::Arrived { fallback: false });
        }
        let straight_away = xz(here - threat).normalize_or(self.walker.pose.facing);
        let tilted = self.normal().map(|normal| {
            let away = (here - threat).reject_from_normalized(normal).normalize_or(normal.any_orthonormal_vector());
            [away, normal.cross(away)]
        });
        let berth = here.distance(threat) / 2.0;
        let mut best: Option<(f64, DVec3)> = None;
        for (ring, turn) in RINGS.into_iter().flat_map(|ring| (0..DIRECTIONS).map(move |turn| (ring, turn))) {
            let angle = TAU * f64::from(turn) / f64::from(DIRECTIONS);
            let turned = DVec2::new(libm::cos(angle), libm::sin(angle));
            let level = || straight_away.rotate(turned).coordinates();
            let direction = tilted.map_or_else(level, |[away, aside]| away * turned.x + aside * turned.y);
            self.ground.plan_as(self.ground.traveler, self.walker.place(), here + direction * (distance * ring));
            let route = &self.ground.planning.path;
            let Some(refuge) = route.last().map(|end| end.point()) else { continue };
            if route.windows(2).any(|leg| distance_to_leg(threat, leg[0].point(), leg[1].point()) < berth) {
                continue;
            }
            let running = path_length(self.ground.map, route);
            let safety = self.walking_distance(lair, refuge);
            let score = min(safety, distance * AMPLE) - running * COST_OF_RUNNING;
            if safety > away + LEAST_GAIN && best.is_none_or(|(top, _)| score > top + ROUNDING) {
                best = Some((score, refuge));
            }
            // In the open, running straight away is as good as anything, and the other searches are saved.
            if (ring, turn) == (RINGS[0], 0) && safety >= away + OPEN * distance && running * OPEN <= distance {
                break;
            }
        }
        match best.map(|(_, refuge)| self.plan_whole_way(refuge)) {
            Some(Ok(_)) => None,
            Some(Err(outcome)) => Some(EventKind::Failed(Failure::NoPath(outcome))),
            None => Some(EventKind::Failed(Failure::Cornered)),
        }
    }

    /// Infinite if there is no way.
    fn walking_distance(&mut self, from: Result<Place, DVec3>, to: DVec3) -> f64 {
        match self.ground.plan_as(self.ground.traveler, from, to) {
            Outcome::Complete | Outcome::Partial(Shortfall::GoalOffMap) => {
                path_length(self.ground.map, &self.ground.planning.path)
            }
            _ => f64::INFINITY,
        }
    }
}

fn distance_to_leg(point: DVec3, from: DVec3, to: DVec3) -> f64 {
    let along = to - from;
    let share = (point - from).dot(along) / max(along.length_squared(), ROUNDING);
    point.distance(from + along * clamp(share, 0.0, 1.0))
}
