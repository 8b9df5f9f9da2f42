//! An agent's legs: where it stands, the route it holds, and walking along that route.
//!
//! On the map, every displacement is a slide, a link or a step onto a corner that the map itself gave, so nobody
//! leaves it.

use wayfolk_core::math::{max, min, plan};
use wayfolk_core::{DVec2, DVec3, LinkKind, Map, Outcome, Place, StableHasher, Traveler};

use crate::EventKind;
use crate::crossing::Crossing;

/// Points this close are the same place: it covers a host's rounding to `f32`.
pub(crate) const SAME_PLACE: f64 = 1e-3;
/// A distance or a time this small is only rounding.
pub(crate) const ROUNDING: f64 = 1e-9;
/// A move this short has no trustworthy direction.
pub(crate) const TINY_MOVE: f64 = 1e-6;
/// Room for the corners of most routes, so that planning seldom has to grow the list.
const USUAL_CORNERS: usize = 16;

/// A map as one body uses it. All of an agent's searches go through here.
pub(crate) struct Ground<'a, M: Map> {
    pub map: &'a M,
    pub scratch: &'a mut M::Scratch,
    pub traveler: Traveler<'a>,
}

impl<M: Map> Ground<'_, M> {
    /// Plans from `from`, or from the nearest place on the map when `from` is only a point.
    pub fn plan(&mut self, from: Result<Place, DVec3>, to: DVec3, route: &mut Vec<Place>) -> Outcome {
        let Some(start) = from.map_or_else(|point| self.place_for(point), Some) else {
            route.clear();
            return Outcome::StartOffMap;
        };
        self.map.plan(self.scratch, self.traveler, start, to, route)
    }

    pub fn place_for(&self, point: DVec3) -> Option<Place> {
        self.map.locate(self.traveler, point).or_else(|| self.map.nearest(self.traveler, point))
    }

    pub fn length(&self, route: &[Place]) -> f64 {
        route.windows(2).map(|leg| self.map.distance(leg[0].point(), leg[1].point())).sum()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Footing {
    /// It has been put somewhere, and has not yet looked at the map.
    Unknown,
    OnMap,
    /// It stands where it cannot walk. Its next route starts with a straight walk to the map.
    OffMap,
}

/// Why a walk stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Walk {
    /// Time ran out, or the agent came near enough.
    Paused,
    /// It is at the route's end. The route is dropped.
    Finished,
    /// The map would not let it on. The route is dropped.
    Stuck,
}

/// A ball that a walk stops at, unless a wall lies between there and its centre.
#[derive(Clone, Copy)]
pub(crate) struct Nearness {
    pub center: DVec3,
    pub radius: f64,
}

impl Nearness {
    pub fn holds(self, point: DVec3) -> bool {
        point.distance(self.center) <= self.radius + TINY_MOVE
    }

    /// The share of the way from `from` to `to` at which it enters the ball, if it does.
    fn entry(self, from: DVec3, to: DVec3) -> Option<f64> {
        if self.holds(from) {
            return Some(0.0);
        }
        let (along, toward) = (to - from, self.center - from);
        let (length_squared, projected) = (along.length_squared(), along.dot(toward));
        let outside = toward.length_squared() - self.radius * self.radius;
        let discriminant = projected * projected - length_squared * outside;
        (projected > 0.0 && discriminant >= 0.0)
            .then(|| (projected - discriminant.sqrt()) / length_squared)
            .filter(|&share| share < 1.0)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Walker {
    place: Place,
    footing: Footing,
    /// A unit vector in plan.
    pub facing: DVec2,
    pub speed: f64,
    /// Whether it has covered ground in this update.
    pub moved: bool,
    /// Empty when it has none.
    pub route: Vec<Place>,
    next_corner: u32,
    /// The revision of the map when it last checked its footing and its route.
    pub revision: Option<u64>,
    /// What the route was planned toward.
    pub goal: DVec3,
    /// A better route may have opened since it planned.
    pub is_outdated: bool,
    pub crossing: Option<Crossing>,
    pub host_crosses_links: bool,
}

impl Walker {
    pub fn new(position: DVec3, heading: f64, speed: f64) -> Self {
        Self {
            place: Place::new(position, 0),
            footing: Footing::Unknown,
            facing: facing(heading),
            speed,
            moved: false,
            route: Vec::with_capacity(USUAL_CORNERS),
            next_corner: 0,
            revision: None,
            goal: position,
            is_outdated: false,
            crossing: None,
            host_crosses_links: false,
        }
    }

    pub fn point(&self) -> DVec3 {
        self.place.point()
    }

    /// Its place, or only its point if it is not known to be on the map. On a link, it is the place where that lands.
    pub fn place(&self) -> Result<Place, DVec3> {
        let own = if self.footing == Footing::OnMap { Ok(self.place) } else { Err(self.point()) };
        self.crossing.map_or(own, |crossing| Ok(crossing.to))
    }

    pub fn corners_ahead(&self) -> &[Place] {
        self.route.get(self.next_corner as usize..).unwrap_or_default()
    }

    pub fn put_at(&mut self, point: DVec3) {
        (self.place, self.footing) = (Place::new(point, 0), Footing::Unknown);
        self.route.clear();
    }

    pub fn stand_on(&mut self, place: Place) {
        (self.place, self.footing) = (place.reached_by(None), Footing::OnMap);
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

    /// Finds its footing on a map that has changed, and drops its route if that is no longer clear.
    pub fn look_again(&mut self, map: &impl Map, traveler: Traveler<'_>) {
        let regained = |point| place_at(map, traveler, point).or_else(|| map.move_clear(traveler, point));
        if let Some(crossing) = &mut self.crossing {
            crossing.to = regained(crossing.to.point()).unwrap_or(crossing.to);
        } else if let Some(place) = self.place().ok().and_then(|place| regained(place.point())) {
            self.stand_on(place);
        } else {
            self.footing = Footing::Unknown;
            self.find_footing(map, traveler);
        }
        let mut from = self.place().ok();
        // The corners' cells may have new numbers.
        let is_clear = |corner: &mut Place| {
            let Some((start, end)) = from.zip(place_at(map, traveler, corner.point())) else { return false };
            (from, *corner) = (Some(end), end.reached_by(corner.link()));
            if corner.link().is_some() {
                map.can_cross(traveler, start, *corner)
            } else {
                map.is_clear(traveler, start, end.point())
            }
        };
        if !self.route.iter_mut().skip(self.next_corner as usize).all(is_clear) {
            self.route.clear();
        }
    }

    pub fn plan_to(&mut self, ground: &mut Ground<impl Map>, goal: DVec3) -> Outcome {
        (self.next_corner, self.goal, self.is_outdated) = (0, goal, false);
        ground.plan(self.place(), goal, &mut self.route)
    }

    /// Sets out across the link that a route's corner names, if it names one.
    pub fn enter_link(&mut self, map: &impl Map, to: Place) -> Option<EventKind> {
        let link = to.link()?;
        let kind = map.link(link).map_or(LinkKind::Jump, |link| link.kind);
        self.crossing = Some(Crossing { link, kind, from: self.point(), to: to.reached_by(None), done: 0.0 });
        Some(EventKind::EnteredLink(link))
    }

    /// Comes off its link, if it is on one, at the far end.
    pub fn leave_link(&mut self) -> Option<EventKind> {
        let crossing = self.crossing.take()?;
        self.stand_on(crossing.to);
        Some(EventKind::LeftLink(crossing.link))
    }

    pub fn hover_at(&mut self, point: DVec3) {
        self.place = Place::new(point, 0);
    }

    /// Goes on across its link, and takes the time that it used from `time`. It tells whether it is now on none.
    pub fn cross(&mut self, time: &mut f64, report: &mut dyn FnMut(EventKind)) -> bool {
        let Some(mut crossing) = self.crossing.filter(|_| !self.host_crosses_links) else {
            return self.crossing.is_none();
        };
        let (left, reach) = (crossing.length() - crossing.done, self.speed * *time);
        self.record_move(crossing.to.point() - crossing.from, min(left, reach), time);
        if left <= reach + ROUNDING {
            self.leave_link().into_iter().for_each(report);
            return true;
        }
        crossing.done += reach;
        self.hover_at(crossing.point());
        self.crossing = Some(crossing);
        false
    }

    /// Whether, after a `displacement`, no wall would be between it and the ground at `goal`.
    pub fn could_walk_to(&self, ground: &Ground<impl Map>, displacement: DVec3, goal: DVec3) -> bool {
        let Ground { map, traveler, .. } = *ground;
        let ends = self.place().ok().zip(map.locate(traveler, goal));
        ends.is_none_or(|(place, goal)| map.is_clear(traveler, map.slide(traveler, place, displacement), goal.point()))
    }

    /// Walks on, and takes the time that it used from `time`.
    pub fn walk(
        &mut self,
        ground: &Ground<impl Map>,
        time: &mut f64,
        stop: Option<Nearness>,
        report: &mut dyn FnMut(EventKind),
    ) -> Walk {
        while self.cross(time, report) {
            let Some(&corner) = self.route.get(self.next_corner as usize) else {
                self.route.clear();
                return Walk::Finished;
            };
            if let Some(entered) = self.enter_link(ground.map, corner) {
                report(entered);
                self.next_corner += 1;
                continue;
            }
            let (here, offset) = (self.point(), corner.point() - self.point());
            let length = ground.map.distance(here, corner.point());
            let stop_at = stop.and_then(|ball| {
                ball.entry(here, corner.point())
                    .filter(|&share| self.could_walk_to(ground, offset * share, ball.center))
            });
            let reach = self.speed * *time;
            if stop_at.is_none() && length <= reach + ROUNDING {
                self.stand_on(corner);
                self.next_corner += 1;
                self.record_move(offset, length, time);
                continue;
            }
            let step = min(reach, length * stop_at.unwrap_or(1.0));
            if step <= 0.0 {
                return Walk::Paused;
            }
            let displacement = offset * (step / length);
            self.place = match self.place() {
                Ok(place) => ground.map.slide(ground.traveler, place, displacement),
                Err(point) => Place::new(point + displacement, 0),
            };
            let gained = length - ground.map.distance(self.point(), corner.point());
            self.record_move(offset, step, time);
            if step > TINY_MOVE && gained < step * 0.1 {
                self.route.clear();
                return Walk::Stuck;
            }
            return Walk::Paused;
        }
        Walk::Paused
    }

    /// Steps straight toward `goal`, or if it is off the map, as far toward the map. It gives the seconds spent.
    pub fn steer(&mut self, map: &impl Map, traveler: Traveler<'_>, goal: DVec3) -> f64 {
        let (here, length) = (self.point(), self.point().distance(goal));
        match self.place().map_err(|point| map.nearest(traveler, point)) {
            Ok(place) => self.place = map.slide(traveler, place, goal - here),
            Err(Some(edge)) if edge.point().distance(here) <= length => self.stand_on(edge),
            Err(Some(edge)) => self.place = Place::new(here + (edge.point() - here).normalize() * length, 0),
            Err(None) => {}
        }
        self.record_move(goal - here, self.point().distance(here), &mut 0.0);
        if self.speed > 0.0 { length / self.speed } else { 0.0 }
    }

    /// Turns on the spot, the way that heading grows, if `angle` is finite.
    pub fn turn(&mut self, angle: f64) -> bool {
        if angle.is_finite() {
            self.facing = facing(libm::atan2(self.facing.x, self.facing.y) + angle);
        }
        angle.is_finite()
    }

    fn record_move(&mut self, toward: DVec3, distance: f64, time: &mut f64) {
        if distance > ROUNDING {
            self.moved = true;
            *time = max(*time - distance / self.speed, 0.0);
            let length = plan(toward).length();
            if length > TINY_MOVE {
                self.facing = plan(toward) / length;
            }
        }
    }

    pub fn hash_into(&self, hasher: &mut StableHasher) {
        let flags =
            [self.moved, self.route.is_empty(), self.is_outdated, self.host_crosses_links, self.crossing.is_some()];
        hasher.bytes(&[self.footing as u8]);
        hasher.bytes(&flags.map(u8::from));
        hasher.point(self.facing.extend(self.speed));
        hasher.point(self.goal);
        self.crossing.iter().for_each(|crossing| crossing.hash_into(hasher));
        hasher.integer(self.corners_ahead().len() as u64);
        // Cells are left out: a navmesh's numbers depend on the changes that it has been through.
        for place in [self.place].iter().chain(self.corners_ahead()) {
            hasher.point(place.point());
            hasher.integer(place.link().map_or(0, |link| u64::from(link.number()) + 1));
        }
    }
}

/// The ground right under or over a point, and not merely near it.
fn place_at(map: &impl Map, traveler: Traveler<'_>, point: DVec3) -> Option<Place> {
    map.locate(traveler, point).filter(|place| plan(place.point() - point).length() <= SAME_PLACE)
}

pub(crate) fn facing(heading: f64) -> DVec2 {
    DVec2::new(libm::sin(heading), libm::cos(heading))
}
