//! Finds the best of a query's candidates, with as few rays and searches as it can. It is branch and bound:
//!
//! 1. Straight distances give each candidate a score that it cannot exceed.
//! 2. The candidate with the highest such bound takes its next step: it is put on the ground, or its cheapest measure is
//!    taken. That lowers its bound, or rules it out.
//!    Before a search, it is compared with the last few that had one. If a straight walk leads from it to one of those,
//!    it cannot be much cheaper to reach than that was, which may lower its bound with no search.
//! 3. One that is on top with all its measures taken has beaten the bounds of all the others, and so is the best.

use std::collections::BinaryHeap;
use std::f64::consts::PI;

use wayfolk_core::math::{max, min};
use wayfolk_core::{DVec3, Map, Outcome, Place, Target, Traveler};

use super::ground::Planning;
use super::query::{Measure, Test, UNLIMITED};
use super::sharing::Pathfinder;
use crate::geometry::{along_ground, distance_to_leg, path_length, place_for};

/// What a step of a candidate counts as, in the map's units of work, beside any search.
const STEP_WORK: u64 = 8;
/// With how many searched candidates the next is compared.
const RECALLED: usize = 8;
/// A path over ground of several costs may be a little dearer than the cheapest, and one over a single cost is not.
const TRUSTED: [f64; 2] = [0.9, 1.0 - 1e-6];

/// A place that a [`Query`](crate::Query) has judged.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// Where the agent would stand.
    pub point: DVec3,
    /// Its position among the query's candidates.
    pub index: usize,
    /// There is none if it failed a requirement, or cannot be reached.
    pub score: Option<f64>,
}

/// What only a world can tell.
pub(crate) trait Witness {
    fn position_of(&self, target: Target) -> Option<DVec3>;

    /// A bearing, room, an exposure or a line of fire, of which no more than `enough` matters.
    fn measure(&self, measure: Measure, place: Place, enough: f64) -> f64;
}

/// For a query of walks and distances, whose targets are points.
pub(crate) struct Nobody;

impl Witness for Nobody {
    fn position_of(&self, target: Target) -> Option<DVec3> {
        if let Target::Point(point) = target { Some(point) } else { None }
    }

    fn measure(&self, _: Measure, _: Place, _: f64) -> f64 {
        0.0
    }
}

/// A candidate, as far as it has been judged.
#[derive(Clone, Copy)]
pub(crate) struct Entrant {
    pub point: DVec3,
    /// Once it is on the ground.
    pub place: Option<Place>,
    pub score: f64,
    /// How many tests it has passed.
    passed: usize,
    /// The walk to it costs at least this.
    least_walk: f64,
}

impl Entrant {
    /// One that is ruled out already.
    pub const OUT: Self = Self { point: DVec3::ZERO, place: None, score: f64::NAN, passed: 0, least_walk: 0.0 };

    pub fn at(point: DVec3) -> Self {
        Self { point, place: None, score: 0.0, passed: 0, least_walk: 0.0 }
    }

    pub fn on(place: Place) -> Self {
        Self { place: Some(place), ..Self::at(place.point()) }
    }

    pub fn scoring(self, score: f64) -> Self {
        Self { score, ..self }
    }
}

/// A test, with where its target is.
type Aimed = (Test, DVec3);

pub(crate) struct Judge<'a, M: Map> {
    pub map: &'a M,
    pub scratch: &'a mut M::Scratch,
    pub planning: &'a mut Planning,
    pub traveler: Traveler<'a>,
    pub from: Place,
    pub witness: &'a dyn Witness,
    /// How far a candidate may be moved to put it on the ground.
    pub snap: f64,
}

/// Where a body would stand for a point, if that is within `snap`.
pub(crate) fn stand_near(map: &impl Map, traveler: Traveler<'_>, point: DVec3, snap: f64) -> Option<Place> {
    let is_far = snap > traveler.body.height.into();
    let place = if is_far { place_for(map, traveler, point) } else { map.locate(traveler, point) };
    place.filter(|&place| along_ground(map, place, place.point() - point) <= snap)
}

/// The bits of a number, in the order of the numbers.
fn ordered(number: f64) -> i64 {
    let bits = number.to_bits() as i64;
    bits ^ (((bits >> 63) as u64) >> 1) as i64
}

impl<M: Map> Judge<'_, M> {
    /// Of equal ones it is the first. There is none if a target is gone.
    pub fn best(&mut self, tests: &[Test], entrants: &mut [Entrant]) -> Option<Candidate> {
        let tests = self.aim(tests)?;
        let cheapest = self.cheapest();
        let key = |judge: &Self, entrant: &Entrant, index: usize| {
            judge.bound(&tests, entrant, cheapest).map(|bound| (ordered(bound), !index))
        };
        self.planning.work += entrants.len() as u64 / 2;
        let mut heap: BinaryHeap<_> =
            entrants.iter().enumerate().filter_map(|(index, entrant)| key(self, entrant, index)).collect();
        let mut searched = Vec::new();
        while let Some((_, flipped)) = heap.pop() {
            let (index, entrant) = (!flipped, &mut entrants[!flipped]);
            if entrant.place.is_some() && entrant.passed == tests.len() {
                return Some(Candidate { point: entrant.point, index, score: Some(entrant.score) });
            }
            let due = entrant.place.filter(|_| tests[entrant.passed].0.measure == Measure::Walk);
            let stands = match due.and_then(|place| self.least_walk(place, entrant.least_walk, &searched)) {
                Some(least) => {
                    entrant.least_walk = least;
                    least < f64::INFINITY
                }
                None => {
                    let stands = self.advance(&tests, entrant).is_some();
                    searched.extend(due.map(|place| (place.point(), entrant.least_walk)));
                    stands
                }
            };
            if stands {
                heap.extend(key(self, entrant, index));
            }
        }
        None
    }

    /// A higher bound than `known` on the cost of the walk to a place, from the costs of the walks to others.
    fn least_walk(&mut self, place: Place, known: f64, searched: &[(DVec3, f64)]) -> Option<f64> {
        let [least, most] = self.map.features().costs.map_or([1.0; 2], |costs| costs.range(self.traveler));
        let known = max(known, self.cheapest()[0] * self.map.distance(self.from.point(), place.point()));
        // On a grid or a surface a straight walk may cost more than its length, so only a lack of any way carries over.
        let is_exact = self.map.normal(place).is_none() && self.map.features().wall_margin.is_none();
        let trusted = if is_exact { TRUSTED[usize::from(least == most)] } else { f64::MIN_POSITIVE };
        searched.iter().rev().take(RECALLED).find_map(|&(other, cost)| {
            let apart = self.map.distance(place.point(), other);
            let bound = trusted * cost - f64::from(most) * apart;
            self.planning.work += u64::from(bound > known) * STEP_WORK;
            (bound > known && self.map.is_clear(self.traveler, place, other)).then_some(bound)
        })
    }

    /// Judges each in full. Those that are off the map are left out.
    pub fn all(&mut self, tests: &[Test], entrants: &mut [Entrant]) -> Vec<Candidate> {
        let Some(tests) = self.aim(tests) else { return Vec::new() };
        let judged = entrants.iter_mut().enumerate().filter_map(|(index, entrant)| {
            while (entrant.place.is_none() || entrant.passed < tests.len()) && self.advance(&tests, entrant).is_some() {
            }
            let score = (entrant.passed == tests.len()).then_some(entrant.score);
            entrant.place.map(|place| Candidate { point: place.point(), index, score })
        });
        judged.collect()
    }

    fn aim(&self, tests: &[Test]) -> Option<Vec<Aimed>> {
        let is_unscored = tests.iter().all(|test| test.weight == 0.0);
        let aimed = |&test: &Test| {
            let weight = if is_unscored && test.measure == Measure::Walk { -1.0 } else { test.weight };
            let target = test.measure.target().unwrap_or(self.from.point().into());
            Some((Test { weight, ..test }, self.witness.position_of(target)?))
        };
        tests.iter().map(aimed).collect()
    }

    /// The least that a unit of straight distance can cost, and the least that it can be walked in.
    fn cheapest(&self) -> [f64; 2] {
        let features = self.map.features();
        // A link may cost less than its length, and a teleporter has none.
        let cost = features.costs.map_or(1.0, |costs| costs.range(self.traveler)[0].into());
        let length = if features.links.is_some_and(|links| links.has_teleporters()) { 0.0 } else { 1.0 };
        [cost * length, length]
    }

    /// The least and the most that a measure can be.
    fn range(&self, (test, target): &Aimed, entrant: &Entrant, [cost, length]: [f64; 2]) -> [f64; 2] {
        let slack = if entrant.place.is_some() { 0.0 } else { self.snap };
        let straight = self.map.distance(*target, entrant.point);
        let least = max(straight - slack, 0.0);
        match test.measure {
            Measure::Distance(_) => [least, straight + slack],
            Measure::Bearing(_) => [0.0, PI],
            Measure::Room => [0.0, UNLIMITED],
            Measure::Exposure(_) | Measure::LineOfFire(_) => [0.0, 1.0],
            Measure::WalkFrom(_) => [length * least, UNLIMITED],
            Measure::Walk => [max(cost * least, entrant.least_walk), UNLIMITED],
            Measure::Berth(_) => {
                [0.0, min(entrant.point.distance(*target) + slack, self.from.point().distance(*target))]
            }
        }
    }

    /// There is none if it cannot meet a requirement.
    fn bound(&self, tests: &[Aimed], entrant: &Entrant, cheapest: [f64; 2]) -> Option<f64> {
        let known = Some(entrant.score).filter(|score| !score.is_nan())?;
        tests[entrant.passed..].iter().try_fold(known, |bound, aimed @ (test, _)| {
            let [least, most] = self.range(aimed, entrant, cheapest);
            let [least, most] = [max(least, test.least), min(most, test.most)];
            (least <= most).then(|| bound + test.weight * min(if test.weight > 0.0 { most } else { least }, test.cap))
        })
    }

    /// Takes a candidate's next step, and gives none if that rules it out.
    fn advance(&mut self, tests: &[Aimed], entrant: &mut Entrant) -> Option<()> {
        self.planning.work += STEP_WORK;
        let Some(place) = entrant.place else {
            let place = stand_near(self.map, self.traveler, entrant.point, self.snap)?;
            (entrant.point, entrant.place) = (place.point(), Some(place));
            return Some(());
        };
        loop {
            let (test, target) = tests[entrant.passed];
            let value = self.take(test, target, place);
            if test.measure == Measure::Walk {
                entrant.least_walk = value.unwrap_or(f64::INFINITY);
            }
            let value = value.filter(|value| (test.least..=test.most).contains(value))?;
            entrant.score += test.weight * min(value, test.cap);
            entrant.passed += 1;
            // A berth is read off the path that has just been found.
            if !tests.get(entrant.passed).is_some_and(|(next, _)| matches!(next.measure, Measure::Berth(_))) {
                return Some(());
            }
        }
    }

    fn take(&mut self, test: Test, target: DVec3, place: Place) -> Option<f64> {
        let (map, point) = (self.map, place.point());
        let needed = if test.most < UNLIMITED { 2.0 * test.most + 1.0 } else { test.least };
        let enough = max(needed, if test.weight == 0.0 { 0.0 } else { test.cap });
        Some(match test.measure {
            Measure::Distance(_) => map.distance(target, point),
            Measure::WalkFrom(_) if self.cheapest()[1] * map.distance(target, point) >= enough => enough,
            Measure::WalkFrom(_) => self.walk_between(target, point),
            Measure::Walk => {
                let is_whole = self.plan(self.from, point) == Outcome::Complete;
                is_whole
                    .then(|| map.planned_cost(self.scratch).unwrap_or_else(|| path_length(map, &self.planning.path)))?
            }
            Measure::Berth(_) => {
                let legs =
                    self.planning.path.windows(2).map(|leg| distance_to_leg(target, leg[0].point(), leg[1].point()));
                legs.fold(self.from.point().distance(target), min)
            }
            measure => self.witness.measure(measure, place, enough),
        })
    }

    /// The length of a walk, which is unlimited if there is none.
    pub fn walk_between(&mut self, from: DVec3, to: DVec3) -> f64 {
        let outcome = place_for(self.map, self.traveler, from).map(|from| self.plan(from, to));
        let is_whole = outcome.is_some_and(Outcome::is_whole);
        if is_whole { path_length(self.map, &self.planning.path) } else { UNLIMITED }
    }

    fn plan(&mut self, from: Place, to: DVec3) -> Outcome {
        let Planning { work, path, .. } = &mut *self.planning;
        Pathfinder { map: self.map, scratch: self.scratch, traveler: self.traveler, work }.plan(from, to, path)
    }
}
