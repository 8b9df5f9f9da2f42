//! One search for many agents. Those that take a turn together start near each other and have goals near each other,
//! so the first one's path guides the rest. Each joins it some way along, and leaves it some way before its end.

use wayfolk_core::math::{max, xz};
use wayfolk_core::{DVec3, Map, Outcome, Place, Shortfall, Traveler};

use crate::geometry::{SAME_PLACE, path_length, place_at};

/// A guide serves if the two starts and the two goals are together within this share of its length. That bounds the
/// detour.
const NEAR_GUIDE: f64 = 0.2;
/// An agent joins its guide no sooner than this many times its distance from the guide's start, and leaves it likewise.
const JOIN_AFTER: f64 = 2.0;
/// What a raycast counts as, in the map's units of work.
const RAYCAST_WORK: u64 = 30;

/// A map's searches, with their cost added up.
pub(super) struct Pathfinder<'a, M: Map> {
    pub map: &'a M,
    pub scratch: &'a mut M::Scratch,
    pub traveler: Traveler<'a>,
    pub work: &'a mut u64,
}

impl<M: Map> Pathfinder<'_, M> {
    pub fn plan(&mut self, from: Place, to: DVec3, path: &mut Vec<Place>) -> Outcome {
        let outcome = self.map.plan(self.scratch, self.traveler, from, to, path);
        *self.work += self.map.work(self.scratch);
        outcome
    }

    /// Whether a straight walk between the ends of two legs is clear, and no dearer than they are.
    fn may_cut(&mut self, legs: &[Place]) -> bool {
        *self.work += RAYCAST_WORK;
        let highest = |from: Place, to: Place| {
            self.map.features().costs.map_or(0.0, |costs| costs.highest(self.traveler, from, to.point()))
        };
        self.map.is_clear(self.traveler, legs[0], legs[2].point())
            && highest(legs[0], legs[2]) <= max(highest(legs[0], legs[1]), highest(legs[1], legs[2]))
    }

    /// Whether a straight walk will do in place of some legs of a guide with these costs: no wall stops it, and it is no
    /// dearer than any of them.
    fn may_go_straight(&mut self, from: Place, to: DVec3, replaced: &[f32]) -> bool {
        *self.work += RAYCAST_WORK;
        // A map that cannot say what the ground costs may have reasons for its paths that a raycast does not show.
        let Some(costs) = self.map.features().costs else { return false };
        let own = costs.highest(self.traveler, from, to);
        replaced.iter().all(|&highest| own <= highest) && self.map.is_clear(self.traveler, from, to)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Guide {
    /// Empty if there is none.
    path: Vec<Place>,
    /// The highest cost on each leg, on a map that has costs. That of a link is 0.
    costs: Vec<f32>,
    goal: DVec3,
    is_fallback: bool,
    /// Scratch for the part after it.
    tail: Vec<Place>,
}

impl Guide {
    pub fn forget(&mut self) {
        self.path.clear();
    }

    pub fn dearest(&self) -> f32 {
        self.costs.iter().copied().fold(0.0, max)
    }

    pub fn set(&mut self, finder: &Pathfinder<'_, impl Map>, path: &[Place], goal: DVec3, outcome: Outcome) {
        let costs = finder.map.features().costs;
        let highest = |leg: &[Place]| {
            costs
                .filter(|_| leg[1].link().is_none())
                .map_or(0.0, |costs| costs.highest(finder.traveler, leg[0], leg[1].point()))
        };
        self.costs.clear();
        self.costs.extend(path.windows(2).map(highest));
        self.is_fallback = outcome == Outcome::Partial(Shortfall::GoalOffMap);
        self.goal = goal;
        self.path.clear();
        // One that ends by a link may end by a gangway, and then is not the whole way.
        if (self.is_fallback || outcome == Outcome::Complete) && path.last().is_some_and(|end| end.link().is_none()) {
            self.path.extend(path);
        }
    }

    /// Fills `path` with one from `start` to `goal` along this one, if that is nearly as good as its own would be.
    pub fn lead(
        &mut self,
        finder: &mut Pathfinder<'_, impl Map>,
        start: Place,
        goal: DVec3,
        path: &mut Vec<Place>,
    ) -> Option<Outcome> {
        let (map, guide) = (finder.map, &self.path[..]);
        let apart = [start.point().distance(guide.first()?.point()), goal.distance(self.goal)];
        if apart[0] + apart[1] > NEAR_GUIDE * path_length(map, guide) {
            return None;
        }
        let inner = 1..guide.len() - 1;
        let joint = inner.clone().find(|&corner| path_length(map, &guide[..=corner]) >= JOIN_AFTER * apart[0])?;
        let parting = inner.rev().find(|&corner| path_length(map, &guide[corner..]) >= JOIN_AFTER * apart[1])?;
        if parting < joint {
            return None;
        }

        // A path that is longer than this allows means that a wall stands between the two agents, or their goals.
        let is_short = |own: &[Place], guided: &[Place], apart: f64| {
            path_length(map, own) <= path_length(map, guided) + 1.5 * apart + SAME_PLACE
        };
        let (head, tail) = (&guide[..=joint], &guide[parting..]);
        if finder.may_go_straight(start, guide[joint].point(), &self.costs[..joint]) {
            path.extend([start, guide[joint].reached_by(None)]);
        } else if finder.plan(start, guide[joint].point(), path) != Outcome::Complete || !is_short(path, head, apart[0])
        {
            return None;
        }
        let joined_at = path.len() - 1;
        path.extend(&guide[joint + 1..=parting]);
        let parted_at = path.len() - 1;
        let mut outcome = if self.is_fallback { Outcome::Partial(Shortfall::GoalOffMap) } else { Outcome::Complete };
        if goal == self.goal {
            path.extend(&tail[1..]);
        } else if let Some(end) = place_at(map, finder.traveler, goal)
            && finder.may_go_straight(tail[0], end.point(), &self.costs[parting..])
        {
            path.push(end);
            outcome = Outcome::Complete;
        } else {
            outcome = finder.plan(tail[0].reached_by(None), goal, &mut self.tail);
            let is_whole = outcome.is_whole();
            if !is_whole || !is_short(&self.tail, tail, apart[1]) {
                return None;
            }
            path.extend(self.tail.iter().skip(1));
        }

        // A corner at which the path now turns the other way no longer has anything on its inside.
        let sides = (joint..parting + 1).map(|corner| side_at(guide, corner));
        let slack_at_end = (joined_at..parted_at + 1).zip(sides.clone()).rev();
        let mut kept = parted_at + 1;
        for (corner, side) in slack_at_end {
            if !drop_if_slack(finder, path, corner, side) {
                break;
            }
            kept = corner;
        }
        for side in sides.take(kept - joined_at) {
            if !drop_if_slack(finder, path, joined_at, side) {
                break;
            }
        }
        Some(outcome)
    }
}

/// Positive if a path turns from +X toward +Z at a corner, and 0 at its ends.
pub(super) fn side_at(path: &[Place], corner: usize) -> f64 {
    let Some([before, at, after]) = corner.checked_sub(1).and_then(|before| path[before..].first_chunk()) else {
        return 0.0;
    };
    xz(at.point() - before.point()).perp_dot(xz(after.point() - at.point()))
}

/// Drops a corner of a path that was joined from two, if that turns against the `side` that it had in its own, and a
/// straight walk does without it.
pub(super) fn drop_if_slack(
    finder: &mut Pathfinder<'_, impl Map>,
    path: &mut Vec<Place>,
    corner: usize,
    side: f64,
) -> bool {
    let is_slack = side * side_at(path, corner) < 0.0
        && path[corner..=corner + 1].iter().all(|place| place.link().is_none())
        && finder.may_cut(&path[corner - 1..=corner + 1]);
    if is_slack {
        path.remove(corner);
    }
    is_slack
}
