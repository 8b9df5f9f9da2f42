//! An agent's legs: where it stands, and the route that it holds.
//!
//! On the map, every displacement is a slide, a link or a step onto a corner that the map itself gave, so nobody
//! leaves it.

mod links;
mod walk;

use wayfolk_core::math::{max, xz};
use wayfolk_core::stored::{Stored, write_list};
use wayfolk_core::way::{Reader, Writer};
use wayfolk_core::{DVec2, DVec3, Map, Outcome, Place, Traveler, stored};

pub(crate) use self::walk::{Nearness, Walk};
use crate::crossing::Crossing;
use crate::crowd::Gait;
use crate::ground::Ground;
use crate::{AgentDef, Avoidance};

/// Points this close are the same place: it covers a host's rounding to `f32`.
pub(crate) const SAME_PLACE: f64 = 1e-3;
/// A distance or a time this small is only rounding.
pub(crate) const ROUNDING: f64 = 1e-9;
/// A move this short has no trustworthy direction.
pub(crate) const TINY_MOVE: f64 = 1e-6;
/// Room for the corners of most routes, so that planning seldom has to grow the list.
const USUAL_CORNERS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Footing {
    /// It has been put somewhere, and has not yet looked at the map.
    Unknown,
    OnMap,
    /// It stands where it cannot walk. Its next route starts with a straight walk to the map.
    OffMap,
    /// The same, because a change took its ground. A later one may give it back, with something on it.
    Stranded,
}

stored!(enum Footing { 0 => Unknown {}, 1 => OnMap {}, 2 => OffMap {}, 3 => Stranded {} } else Self::Unknown);

#[derive(Clone, Debug)]
pub(crate) struct Walker {
    place: Place,
    footing: Footing,
    /// A unit vector in plan.
    pub facing: DVec2,
    /// The sine of the angle at which it last walked upward.
    pub climb: f32,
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
    pub avoidance: Avoidance,
    pub priority: u8,
    pub acceleration: Option<f32>,
    pub moved_by_host: bool,
    /// Avoidance has taken it to where its route no longer serves.
    pub is_astray: bool,
    /// It has been moved off its route since it planned, so a wall may stand before the next corner.
    pub has_left_route: bool,
    /// The seconds for which a sidestep has found every way blocked.
    pub held_for: f64,
    /// If it is waiting for its turn to plan, how many steps it has waited.
    pub waited: Option<u32>,
    pub gait: Gait,
}

stored!(in Walker, write_lasting, read_lasting {
    place, footing, facing, climb, speed, goal, crossing, host_crosses_links, avoidance, priority, acceleration,
    moved_by_host, gait.is_settled
});
stored!(in Walker, write_motion, read_motion {
    moved, next_corner, is_outdated, is_astray, has_left_route, held_for, waited, gait
});

impl Walker {
    pub fn new(definition: &AgentDef) -> Self {
        let AgentDef { position, speed, host_crosses_links, avoidance, priority, moved_by_host, .. } = *definition;
        Self {
            place: Place::new(position, 0),
            footing: Footing::Unknown,
            facing: facing(definition.heading),
            climb: 0.0,
            speed,
            moved: false,
            route: Vec::with_capacity(USUAL_CORNERS),
            next_corner: 0,
            revision: None,
            goal: position,
            is_outdated: false,
            crossing: None,
            host_crosses_links,
            avoidance,
            priority,
            acceleration: definition.acceleration.map(|acceleration| acceleration as f32),
            moved_by_host,
            is_astray: false,
            has_left_route: false,
            held_for: 0.0,
            waited: None,
            gait: Gait::default(),
        }
    }

    pub fn redefine(&mut self, definition: &AgentDef) {
        let Self { speed, host_crosses_links, avoidance, priority, acceleration, moved_by_host, .. } =
            Self::new(definition);
        if avoidance != self.avoidance {
            (self.gait, self.waited, self.is_astray) = (Gait::default(), None, false);
            self.route.clear();
        }
        (self.speed, self.priority, self.acceleration) = (speed, priority, acceleration);
        (self.host_crosses_links, self.avoidance, self.moved_by_host) = (host_crosses_links, avoidance, moved_by_host);
    }

    #[inline]
    pub fn prefetch(&self) {
        let own =
            (self.place.cell(), self.is_in_crowd(), self.crossing.is_some(), self.revision, self.goal.x, self.waited);
        std::hint::black_box((own, self.route.len(), self.gait.prefetch()));
    }

    pub fn is_in_crowd(&self) -> bool {
        matches!(self.avoidance, Avoidance::Crowd)
    }

    pub fn corners_passed(&self) -> usize {
        self.next_corner as usize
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
        (self.gait.velocity, self.gait.post, self.gait.is_settled) = (DVec2::ZERO, None, false);
        self.gait.forget_walls();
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
        self.gait.forget_walls();
        let regained = |point| place_after_change(map, traveler, point);
        if let Some(crossing) = &mut self.crossing {
            crossing.to = regained(crossing.to.point()).unwrap_or(crossing.to);
        } else if matches!(self.footing, Footing::OnMap | Footing::Stranded) {
            self.footing = Footing::Stranded;
            regained(self.point()).into_iter().for_each(|place| self.stand_on(place));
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
                map.features().links.is_some_and(|links| links.can_cross(traveler, start, *corner))
            } else {
                map.is_clear(traveler, start, end.point())
            }
        };
        if !self.route.iter_mut().skip(self.next_corner as usize).all(is_clear) {
            self.route.clear();
        }
    }

    pub fn plan_to(&mut self, ground: &mut Ground<impl Map>, goal: DVec3) -> Outcome {
        self.head_for(goal);
        ground.plan(self.place(), goal, &mut self.route)
    }

    /// Begins a route that is planned toward `goal`.
    pub fn head_for(&mut self, goal: DVec3) {
        self.begin_route();
        // What a new route gains or loses is not the agent's doing.
        (self.goal, self.is_outdated, self.gait.remaining, self.gait.is_near_enough) = (goal, false, None, false);
    }

    pub fn begin_route(&mut self) {
        (self.next_corner, self.is_astray, self.has_left_route, self.gait.beyond_corner) = (0, false, false, None);
    }

    pub fn pass_corner(&mut self) {
        (self.next_corner, self.gait.beyond_corner) = (self.next_corner + 1, None);
    }

    /// Turns on the spot, the way that heading grows, if `angle` is finite.
    pub fn turn(&mut self, angle: f64) -> bool {
        if angle.is_finite() {
            self.facing = facing(libm::atan2(self.facing.x, self.facing.y) + angle);
        }
        angle.is_finite()
    }

    pub fn record_move(&mut self, toward: DVec3, distance: f64, time: &mut f64) {
        if distance > ROUNDING {
            self.moved = true;
            *time = max(*time - distance / self.speed, 0.0);
            let length = xz(toward).length();
            if length > TINY_MOVE {
                self.facing = xz(toward) / length;
            }
            self.climb = if toward.y.abs() > TINY_MOVE { (toward.y / toward.length()) as f32 } else { 0.0 };
        }
    }

    /// Its own place, those of its route, and where its link lands.
    pub fn places(&self) -> impl Iterator<Item = &Place> {
        [&self.place].into_iter().chain(&self.route).chain(self.crossing.as_ref().map(|crossing| &crossing.to))
    }

    pub fn places_mut(&mut self) -> impl Iterator<Item = &mut Place> {
        [&mut self.place]
            .into_iter()
            .chain(&mut self.route)
            .chain(self.crossing.as_mut().map(|crossing| &mut crossing.to))
    }

    pub fn write_exact(&self, out: &mut Writer) {
        self.write_motion(out);
        write_list(&self.route, out);
    }

    pub fn read_exact(&mut self, input: &mut Reader<'_>) {
        self.read_motion(input);
        self.route.extend(Vec::<Place>::read(input));
        input.require(self.route.is_empty() || self.corners_passed() <= self.route.len(), "a corner does not exist");
    }
}

/// The ground right under or over a point, and not merely near it. On a surface, that may be in any direction.
pub(crate) fn place_at(map: &impl Map, traveler: Traveler<'_>, point: DVec3) -> Option<Place> {
    map.locate(traveler, point).filter(|&place| across(map, place, place.point() - point) <= SAME_PLACE)
}

/// Where a body that stood at `point` stands, now that the map has changed.
pub(crate) fn place_after_change(map: &impl Map, traveler: Traveler<'_>, point: DVec3) -> Option<Place> {
    let over = place_at(map, traveler, point);
    // Ground that is over a step higher may be the top of what has covered it.
    let is_own = |place: &Place| place.point().y - point.y <= traveler.body.step_height();
    over.filter(is_own).or_else(|| map.features().edits?.move_clear(traveler, point)).or(over)
}

/// The length of an offset along the ground at a place.
pub(crate) fn across(map: &impl Map, place: Place, offset: DVec3) -> f64 {
    map.normal(place).map_or_else(|| xz(offset).length(), |normal| offset.reject_from_normalized(normal).length())
}

pub(crate) fn facing(heading: f64) -> DVec2 {
    DVec2::new(libm::sin(heading), libm::cos(heading))
}
