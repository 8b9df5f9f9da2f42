//! A map as one agent uses it for one update.

use wayfolk_core::markup::Explorer;
use wayfolk_core::math::max;
use wayfolk_core::{Circle, DVec3, Map, Outcome, Place, Traveler};

use super::sharing::{Guide, Pathfinder, drop_if_slack, side_at};
use crate::geometry::{SAME_PLACE, outward, place_for};
use crate::open_doors::OpenDoors;
use crate::profile::Profile;
use crate::route::NUDGE;

/// Ground that costs more than this many times the dearest on its route is a wall to a crowd agent. Ground of cost 1
/// never is, or a cheap road would hold a whole army.
const TOLERATED_COST: f32 = 2.0;

/// The most that the ground may cost a crowd agent, if the dearest on its route costs this.
#[inline]
pub(crate) fn cost_ceiling(map: &impl Map, dearest: f32) -> Option<f32> {
    map.features().costs.map(|_| max(TOLERATED_COST * dearest, 1.0))
}

/// Whether an agent may search now.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Permission {
    /// It must ask, and wait for its turn.
    Deferred,
    Granted,
}

/// The memory that an agent's searches work in.
#[derive(Clone, Debug, Default)]
pub(crate) struct Planning {
    /// What the searches have cost, in the map's units.
    pub work: u64,
    /// The result of the last.
    pub path: Vec<Place>,
    /// Whether the agents of this turn share their searches.
    shares: bool,
    guide: Guide,
    /// The last path is the guide's, or follows it.
    is_guided: bool,
}

impl Planning {
    pub fn begin_turn(&mut self, shares: bool) {
        self.shares = shares;
        self.guide.forget();
    }
}

pub(crate) struct Ground<'a, M: Map> {
    pub map: &'a M,
    pub scratch: &'a mut M::Scratch,
    pub planning: &'a mut Planning,
    pub permission: Permission,
    pub traveler: Traveler<'a>,
    pub profile: &'a Profile,
    /// What a sidestep goes round.
    pub circles: &'a [Circle],
    /// A lone agent has none.
    pub open_doors: Option<&'a OpenDoors>,
}

impl<'a, M: Map> Ground<'a, M> {
    pub fn is_in_world(&self) -> bool {
        self.open_doors.is_some()
    }

    pub fn radius(&self) -> f64 {
        self.traveler.body.radius.into()
    }

    /// Finds a path from `from`, or from the nearest place on the map when that is only a point.
    pub fn plan(&mut self, from: Result<Place, DVec3>, to: DVec3) -> Outcome {
        let Some(start) = self.start_for(from) else { return Outcome::StartOffMap };
        let Planning { work, path, shares, guide, is_guided } = &mut *self.planning;
        let mut finder = Pathfinder { map: self.map, scratch: self.scratch, traveler: self.traveler, work };
        if !*shares {
            return finder.plan(start, to, path);
        }
        *is_guided = true;
        guide.lead(&mut finder, start, to, path).unwrap_or_else(|| {
            let outcome = finder.plan(start, to, path);
            guide.set(&finder, path, to, outcome);
            outcome
        })
    }

    /// The same for another traveler, and with no sharing.
    pub fn plan_as(&mut self, traveler: Traveler<'_>, from: Result<Place, DVec3>, to: DVec3) -> Outcome {
        let Some(start) = self.start_for(from) else { return Outcome::StartOffMap };
        let Planning { work, path, .. } = &mut *self.planning;
        Pathfinder { map: self.map, scratch: self.scratch, traveler, work }.plan(start, to, path)
    }

    /// As [`plan`](Self::plan), with the marks on the way shown to `explorer`.
    pub fn explore(&mut self, from: Result<Place, DVec3>, to: DVec3, explorer: &mut dyn Explorer) -> Outcome {
        let Some(start) = self.start_for(from) else { return Outcome::StartOffMap };
        let outcome = self.map.explore(self.scratch, self.traveler, (start, to), explorer, &mut self.planning.path);
        self.planning.work += self.map.work(self.scratch);
        outcome
    }

    /// Finds a path to the second of `corners` and adds the rest to it, if there is one. The first came before that.
    pub fn rejoin(&mut self, from: Place, corners: impl Iterator<Item = Place> + Clone) -> bool {
        let [Some(before), Some(joint), after] = [0, 1, 2].map(|count| corners.clone().nth(count)) else {
            return false;
        };
        let nudge = NUDGE * self.radius();
        let after = after.filter(|after| after.link().is_none());
        let outward = after.map_or(DVec3::ZERO, |after| outward([before, joint, after].map(Place::point)));
        self.plan_as(self.traveler, Ok(from), joint.point() + outward * nudge);
        let Planning { work, path, .. } = &mut *self.planning;
        if path.last().is_none_or(|end| end.point().distance(joint.point()) > 2.0 * nudge + 10.0 * SAME_PLACE) {
            return false;
        }
        let joined_at = path.len() - 1;
        path.extend(corners.clone().skip(2));
        let mut finder = Pathfinder { map: self.map, scratch: self.scratch, traveler: self.traveler, work };
        for ((before, at), after) in corners.clone().zip(corners.clone().skip(1)).zip(corners.skip(2)) {
            if !drop_if_slack(&mut finder, path, joined_at, side_at(&[before, at, after], 1)) {
                break;
            }
        }
        true
    }

    /// The highest cost on the first so many legs of the last path, or 0 if no ground is dear enough to matter.
    pub fn dearest(&self, legs: usize) -> f32 {
        let costs = self.map.features().costs.filter(|costs| costs.range(self.traveler)[1] > 1.0);
        let Some(costs) = costs.filter(|_| self.profile.is_in_crowd()) else { return 0.0 };
        if self.planning.is_guided {
            return self.planning.guide.dearest();
        }
        let walked = self.planning.path.windows(2).take(legs).filter(|leg| leg[1].link().is_none());
        walked.map(|leg| costs.highest(self.traveler, leg[0], leg[1].point())).fold(0.0, max)
    }

    fn start_for(&mut self, from: Result<Place, DVec3>) -> Option<Place> {
        self.planning.path.clear();
        self.planning.is_guided = false;
        from.map_or_else(|point| place_for(self.map, self.traveler, point), Some)
    }
}
