//! Where an agent stands, and what it does about standing anywhere else.

use wayfolk_core::math::{max, min, xz};
use wayfolk_core::{DVec2, DVec3, Map, Place, Traveler, Vec2, stored};

use super::occasional::{Chase, Excursion, LinkTurn, Occasional};
use super::request::{Need, Request};
use crate::crossing::Crossing;
use crate::geometry::{ROUNDING, TINY_MOVE, mix, place_at};
use crate::lazy::Lazy;
use crate::pose::Pose;
use crate::profile::Profile;
use crate::route::Route;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Footing {
    /// It has been put somewhere, and has not yet looked at the map.
    Unknown,
    OnMap,
    /// It stands where it cannot walk. Its next route starts with a straight walk to the map.
    OffMap,
    /// The same, because a change took its ground. A later one may give it back, with something on it.
    Stranded,
}

stored!(enum Footing { 0 => Unknown {}, 1 => OnMap {}, 2 => OffMap {}, 3 => Stranded {} } else Self::Unknown);

/// Whether it has come to the end of its last route, and not been moved since.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Settled {
    No,
    AtGoal,
    /// Others stood there.
    AroundGoal,
}

stored!(enum Settled { 0 => No {}, 1 => AtGoal {}, 2 => AroundGoal {} } else Self::No);

#[derive(Clone, Debug)]
#[repr(C)] // What every step of a crowd reads comes first, in as few cache lines as can be.
pub(crate) struct Walker {
    pub pose: Pose,
    pub occasional: Lazy<Occasional>,
    pub speed: f64,
    pub route: Route,
    pub request: Option<Request>,
    /// A hash of the goal of its last route.
    pub goal: u32,
    pub footing: Footing,
    pub settled: Settled,
    /// It turns by its own rules, and not to the way that it last walked.
    pub turns_apart: bool,
}

stored!(in Walker, write_exact, read_exact { pose.velocity, pose.turn_rate, pose.moved, occasional, request, settled });

impl Walker {
    pub fn new(position: DVec3, facing: DVec2, speed: f64, profile: &Profile) -> Self {
        let mut walker = Self {
            pose: Pose::new(Place::new(position, 0), facing),
            occasional: Lazy::default(),
            speed,
            route: Route::new(profile.is_in_crowd()),
            request: None,
            goal: 0,
            footing: Footing::Unknown,
            settled: Settled::No,
            turns_apart: false,
        };
        // So that no step has to.
        if !profile.is_in_crowd() {
            walker.occasional.or_default();
        }
        walker
    }

    pub fn goal_hash(goal: DVec3) -> u32 {
        mix(goal.to_array().map(f64::to_bits)) as u32
    }

    #[inline]
    pub fn point(&self) -> DVec3 {
        self.pose.point()
    }

    #[inline]
    pub fn crossing(&self) -> Option<&Crossing> {
        self.occasional.get()?.crossing.as_ref()
    }

    #[inline]
    pub fn excursion(&self) -> Option<Excursion> {
        self.occasional.get()?.excursion
    }

    #[inline]
    pub fn is_trespassing(&self) -> bool {
        self.occasional.get().is_some_and(|occasional| matches!(occasional.excursion, Some(Excursion::Exit)))
    }

    #[inline]
    pub fn link_turn(&self) -> LinkTurn {
        self.occasional.get().map_or(LinkTurn::None, |occasional| occasional.link_turn)
    }

    pub fn chase(&self) -> Chase {
        self.occasional.get().map_or_else(Chase::default, |occasional| occasional.chase)
    }

    pub fn chase_mut(&mut self) -> &mut Chase {
        &mut self.occasional.or_default().chase
    }

    /// Its place, or only its point if it is not known to be on the map. On a link, it is the place where that lands.
    #[inline]
    pub fn place(&self) -> Result<Place, DVec3> {
        match self.crossing() {
            Some(crossing) => Ok(crossing.to),
            None if self.footing == Footing::OnMap => Ok(self.pose.place),
            None => Err(self.point()),
        }
    }

    pub fn put_at(&mut self, point: DVec3) {
        self.pose.place = Place::new(point, 0);
        self.pose.velocity = Vec2::ZERO;
        self.footing = Footing::Unknown;
        self.settled = Settled::No;
        self.end_excursion();
        self.drop_route();
    }

    pub fn stand_on(&mut self, place: Place) {
        self.pose.place = place.reached_by(None);
        self.footing = Footing::OnMap;
    }

    /// Moves it to a point that need not be on the map, and leaves its footing as it is.
    pub fn hover_at(&mut self, point: DVec3) {
        self.pose.place = Place::new(point, 0);
    }

    /// Comes down onto the ground, if it was put on or above some.
    pub fn find_footing(&mut self, map: &impl Map, traveler: Traveler<'_>) {
        if self.footing == Footing::Unknown {
            match place_at(map, traveler, self.point()) {
                Some(place) => self.stand_on(place),
                None => self.footing = Footing::OffMap,
            }
        }
    }

    /// Takes a path as its route.
    pub fn set_route(&mut self, map: &impl Map, path: &[Place]) {
        self.route.set(map, path);
        if let Some(occasional) = self.occasional.get_mut() {
            occasional.manoeuvre.clear();
            occasional.link_turn = LinkTurn::None;
        }
    }

    pub fn drop_route(&mut self) {
        self.route.clear();
        if let Some(occasional) = self.occasional.get_mut() {
            occasional.manoeuvre.clear();
            occasional.link_turn = LinkTurn::None;
            occasional.chase.planned_for = None;
        }
    }

    /// Its order plans again, if it has one.
    pub fn end_excursion(&mut self) {
        if self.occasional.get_mut().and_then(|occasional| occasional.excursion.take()).is_some() {
            self.drop_route();
        }
    }

    /// For an excursion whose route has ended, at its end or not. One that makes way goes on waiting.
    pub fn finish_excursion(&mut self, is_there: bool) {
        self.drop_route();
        match self.excursion() {
            Some(Excursion::Yield(_) | Excursion::Ride { .. }) => {}
            _ if is_there => self.end_excursion(),
            _ => self.ask(Need::Excursion),
        }
    }

    /// Joins the queue for a search, or keeps its place there with the more pressing need.
    pub fn ask(&mut self, need: Need) {
        let request = self.request.get_or_insert(Request { need, is_queued: false, since: 0, company: 0 });
        if need < request.need {
            // Its wait for what it could do without gives it no lead.
            let since = if request.need.is_optional() { 0 } else { request.since };
            *request = Request { need, is_queued: false, since, company: 0 };
        }
    }

    /// Notes a move of its own, and takes the time that it used from `time`.
    pub fn record_move(&mut self, toward: DVec3, distance: f64, time: &mut f64) {
        if distance <= ROUNDING {
            return;
        }
        self.pose.moved = true;
        *time = max(*time - distance / self.speed, 0.0);
        let length = xz(toward).length();
        let direction = if length > TINY_MOVE { xz(toward) / length } else { self.pose.facing };
        self.pose.velocity = (direction * min(self.speed, 1e9)).as_vec2();
        self.pose.climb = if toward.y.abs() > TINY_MOVE { (toward.y / toward.length()) as f32 } else { 0.0 };
        if self.turns_apart {
            self.occasional.or_default().turns_to = Some(direction);
        } else {
            self.pose.facing = direction;
        }
    }

    /// Steps straight toward `goal`, or if it is off the map, as far toward the map. It gives the seconds spent.
    pub fn step_toward(&mut self, map: &impl Map, traveler: Traveler<'_>, goal: DVec3) -> f64 {
        let here = self.point();
        let length = here.distance(goal);
        match self.place().map_err(|point| map.nearest(traveler, point)) {
            Ok(place) => self.pose.place = map.slide(traveler, place, goal - here),
            Err(Some(edge)) if edge.point().distance(here) <= length => self.stand_on(edge),
            Err(Some(edge)) => self.hover_at(here + (edge.point() - here).normalize() * length),
            Err(None) => {}
        }
        let toward = if self.place().is_ok() { goal - here } else { self.point() - here };
        self.record_move(toward, self.point().distance(here), &mut 0.0);
        self.settled = Settled::No;
        if self.speed > 0.0 { length / self.speed } else { 0.0 }
    }
}
