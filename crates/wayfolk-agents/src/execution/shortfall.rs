//! What a path that ends short of its goal means to an agent in a world.

use wayfolk_core::math::{max, xz};
use wayfolk_core::{DVec3, DoorRule, Map, Outcome, Place, Shortfall};

use super::executor::Executor;

use crate::geometry::room_along;
use crate::grounds::deck_of;

/// Furniture is no wider than this many times an agent's height.
const FURNITURE: f64 = 1.5;
/// An agent waits this many radii from a door that does not open for it.
const STANDOFF: f64 = 0.25;

impl<M: Map> Executor<'_, M> {
    /// Whether the last path ends beside furniture that holds or covers `goal`. The map then takes the goal to be on
    /// top of that, or on a scrap of floor inside it.
    pub(super) fn is_in_furniture(&self, goal: DVec3, outcome: Outcome) -> bool {
        let (map, traveler) = (self.ground.map, self.ground.traveler);
        let is_cut_off = matches!(outcome, Outcome::Partial(Shortfall::Disconnected))
            && self.ground.is_in_world()
            && !traveler.body.flies;
        let Some(end) = self.ground.planning.path.last().filter(|_| is_cut_off).map(|end| end.point()) else {
            return false;
        };
        let (size, step) = (FURNITURE * f64::from(traveler.body.height), traveler.body.step_height());
        let is_beside = xz(goal - end).length() <= size && (goal.y - end.y).abs() <= step;
        let Some(taken) = map.locate(traveler, goal).filter(|_| is_beside) else { return false };
        let is_enclosed = || {
            let every_door = traveler.passing(DoorRule::All);
            let room = |way: DVec3| room_along(map, every_door, taken, way * size);
            let mut has_door = false;
            if let Some(doors) = map.features().doors {
                doors.along(traveler, end, taken.point(), &mut |_| has_door = true);
            }
            !has_door && [DVec3::X, DVec3::Z].iter().all(|&way| room(way) + room(-way) < size)
        };
        // Scraps are what is left when walls are set back. A grid's open cell is a room, however small.
        let has_scraps = map.features().wall_margin.is_none();
        taken.point().y - goal.y > step / 2.0 || (has_scraps && is_enclosed())
    }

    /// The last path ends short of `goal`. If a closed door or an obstacle is why, it leaves a path to that instead. It tells
    /// whether what stops the agent may clear.
    pub(super) fn approach_obstruction(&mut self, goal: DVec3) -> bool {
        let (map, traveler) = (self.ground.map, self.ground.traveler);
        if traveler.body.flies || self.walker.place().ok().and_then(deck_of).is_some() {
            return false;
        }
        if let Some(doors) = map.features().doors {
            let outcome = self.ground.plan_as(traveler.passing(DoorRule::All), self.walker.place(), goal);
            let is_whole = outcome.is_whole();
            let path = &self.ground.planning.path;
            let before_door = path.windows(2).filter(|leg| is_whole && leg[1].link().is_none()).find_map(|leg| {
                let [from, to] = [leg[0], leg[1]].map(Place::point);
                let mut nearest = None;
                doors.along(traveler, from, to, &mut |span| {
                    if !span.opens && nearest.is_none_or(|nearest| span.enter < nearest) {
                        nearest = Some(span.enter);
                    }
                });
                let distance = max(nearest? - STANDOFF * self.ground.radius(), 0.0);
                Some(from.lerp(to, distance / max(map.distance(from, to), f64::MIN_POSITIVE)))
            });
            self.ground.plan_as(traveler, self.walker.place(), before_door.unwrap_or(goal));
            if before_door.is_some() {
                return true;
            }
        }
        let Some((edits, &end)) = map.features().edits.zip(self.ground.planning.path.last()) else { return false };
        if edits.may_clear(traveler, end) {
            return true;
        }
        let Some(beside) = edits.obstruction(traveler, end, goal) else { return false };
        self.ground.plan_as(traveler, self.walker.place(), beside);
        true
    }
}
