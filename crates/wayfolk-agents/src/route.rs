//! The path that an agent holds, and how far along it is.

use wayfolk_core::math::max;
use wayfolk_core::stored::{Stored, write_list};
use wayfolk_core::way::{Reader, Writer};
use wayfolk_core::{DVec3, LinkId, Map, Place, stored};

use crate::geometry::path_length;
use crate::grounds::GangwayId;
use crate::lazy::make_room;

/// A compact route's corners are rounded, and may have slipped into the walls that they touch. For a question to the
/// map, they are taken to be this many radii farther out.
pub(crate) const NUDGE: f64 = 0.02;
/// So that planning seldom has to grow a route: room for most, and for the corners that mending one adds.
const USUAL_CORNERS: usize = 8;
const SPARE_CORNERS: usize = 2;
/// How many corners ahead an agent looks for a link.
const LINK_LOOKAHEAD: usize = 6;

/// A corner of a crowd agent's route, in half the room of a [`Place`]. Such an agent never stands exactly on one.
#[derive(Clone, Copy, Debug)]
struct Corner {
    /// From the route's origin.
    offset: [f32; 3],
    /// One more than the number of the link that leads to it, or 0.
    link: u32,
}

stored!(struct Corner { offset, link });

#[derive(Clone, Debug)]
enum Corners {
    Exact(Vec<Place>),
    /// The last is only there to be counted: it is the route's end, which is the origin of the offsets.
    Compact(Vec<Corner>),
}

/// What a crowd agent has worked out about its next corner.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bend {
    /// 1 for a turn from +X toward +Z, -1 for the other way, and 0 for a point that it heads straight for.
    pub side: f32,
    /// The room on the outside, as far as it has looked, and how far that is.
    pub room: f32,
    pub probed: f32,
    /// The square of the fastest that it may pass.
    pub speed_squared: f32,
}

stored!(struct Bend { side, room, probed, speed_squared });

/// A link that a route is about to take.
#[derive(Clone, Copy)]
pub(crate) struct LinkAhead {
    pub link: LinkId,
    pub entrance: DVec3,
    pub exit: Place,
    /// The length of the route from the agent to the entrance.
    pub distance: f64,
    /// How many corners ahead the exit is.
    pub corners: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Route {
    corners: Corners,
    end: Place,
    next: u32,
    /// The length after the next corner.
    beyond: f32,
    /// The highest cost of the ground that it crosses, on a map where that matters, or else 0.
    pub dearest: f32,
    pub bend: Option<Bend>,
    /// It ends short of its goal, so a change anywhere may lead farther.
    pub is_partial: bool,
    /// A better one may have opened since it was planned.
    pub is_outdated: bool,
    /// A change may have cut it.
    pub is_broken: bool,
    /// Avoidance has taken the agent to where it no longer serves.
    pub is_astray: bool,
    /// The agent has been moved off it, so a wall may stand before the next corner.
    pub is_left: bool,
    /// A crowd agent has not got on for some seconds.
    pub is_blocked: bool,
    /// A crowd agent is as near its end as it is going to get.
    pub is_done: bool,
    /// A crowd agent has not yet followed it.
    pub is_new: bool,
}

stored!(in Route, write_progress, read_progress {
    end, next, beyond, dearest, bend, is_partial, is_outdated, is_broken, is_astray, is_left, is_blocked, is_done, is_new
});

impl Route {
    pub fn new(is_compact: bool) -> Self {
        Self {
            corners: if is_compact {
                Corners::Compact(Vec::new())
            } else {
                Corners::Exact(Vec::with_capacity(USUAL_CORNERS))
            },
            end: Place::default(),
            next: 0,
            beyond: 0.0,
            dearest: 0.0,
            bend: None,
            is_partial: false,
            is_outdated: false,
            is_broken: false,
            is_astray: false,
            is_left: false,
            is_blocked: false,
            is_done: false,
            is_new: false,
        }
    }

    /// Replaces its corners. `path` begins where the agent stands.
    pub fn set(&mut self, map: &impl Map, path: &[Place]) {
        self.clear();
        let Some(&end) = path.last() else { return };
        self.end = end;
        self.is_new = true;
        match &mut self.corners {
            Corners::Exact(places) => places.extend(path),
            Corners::Compact(corners) => {
                // Thousands of agents each hold a route, so it grows by what it needs and does not double.
                if path.len() > corners.capacity() {
                    make_room(corners, (path.len() + SPARE_CORNERS).max(USUAL_CORNERS));
                }
                corners.extend(path.iter().map(|place| Corner {
                    offset: (place.point() - end.point()).clamp_length_max(1e30).as_vec3().to_array(),
                    link: place.link().map_or(0, |link| link.number() + 1),
                }));
                self.next = u32::from(path.len() > 1);
            }
        }
        self.beyond = wayfolk_core::math::min(path_length(map, &path[self.next as usize..]), 1e30) as f32;
    }

    pub fn clear(&mut self) {
        match &mut self.corners {
            Corners::Exact(places) => places.clear(),
            Corners::Compact(corners) => corners.clear(),
        }
        self.end = Place::default();
        self.next = 0;
        self.beyond = 0.0;
        self.bend = None;
        self.is_broken = false;
        self.is_astray = false;
        self.is_left = false;
        self.is_blocked = false;
        self.is_done = false;
    }

    #[inline]
    fn len(&self) -> usize {
        match &self.corners {
            Corners::Exact(places) => places.len(),
            Corners::Compact(corners) => corners.len(),
        }
    }

    /// True when the agent has no route. One whose corners are all passed is not yet empty.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many corners the agent has yet to reach.
    #[inline]
    pub fn corners_left(&self) -> usize {
        self.len().saturating_sub(self.next as usize)
    }

    /// Of a compact route, only the end knows its cell.
    #[inline]
    fn corner(&self, index: usize) -> Option<Place> {
        match &self.corners {
            Corners::Exact(places) => places.get(index).copied(),
            Corners::Compact(corners) if index + 1 == corners.len() => Some(self.end),
            Corners::Compact(corners) => corners.get(index).map(|corner| {
                let point = self.end.point() + DVec3::from(corner.offset.map(f64::from));
                Place::new(point, 0).reached_by(corner.link.checked_sub(1).map(LinkId::from_number))
            }),
        }
    }

    /// The corner that is so many after the next.
    #[inline]
    pub fn ahead(&self, count: usize) -> Option<Place> {
        self.corner(self.next as usize + count)
    }

    /// The corner that it last passed.
    #[inline]
    pub fn behind(&self) -> Option<Place> {
        self.corner((self.next as usize).checked_sub(1)?)
    }

    /// The corners that the agent has yet to reach.
    pub fn rest(&self) -> impl ExactSizeIterator<Item = Place> + Clone {
        (0..self.corners_left()).map(|count| self.ahead(count).unwrap_or(self.end))
    }

    pub fn end(&self) -> Option<Place> {
        (!self.is_empty()).then_some(self.end)
    }

    /// The length after the next corner.
    #[inline]
    pub fn beyond(&self) -> f64 {
        self.beyond.into()
    }

    /// The length that is left from a point.
    #[inline]
    pub fn remaining(&self, map: &impl Map, from: DVec3) -> Option<f64> {
        Some(map.distance(from, self.ahead(0)?.point()) + self.beyond())
    }

    pub fn pass_corner(&mut self, map: &impl Map) {
        let leg = self.ahead(0).zip(self.ahead(1)).map_or(0.0, |(from, to)| map.distance(from.point(), to.point()));
        self.next += 1;
        self.beyond = if self.corners_left() > 1 { max(self.beyond() - leg, 0.0) as f32 } else { 0.0 };
        self.bend = None;
    }

    pub fn link_ahead(&self, map: &impl Map, from: DVec3) -> Option<LinkAhead> {
        let mut distance = 0.0;
        let mut entrance = from;
        for (corners, exit) in self.rest().take(LINK_LOOKAHEAD).enumerate() {
            if let Some(link) = exit.link() {
                if let Some(behind) = self.behind().filter(|_| corners == 0) {
                    entrance = behind.point();
                    distance = map.distance(from, entrance);
                }
                return Some(LinkAhead { link, entrance, exit, distance, corners });
            }
            distance += map.distance(entrance, exit.point());
            entrance = exit.point();
        }
        None
    }

    /// The gangway that it ends by.
    #[inline]
    pub fn gangway(&self) -> Option<LinkId> {
        self.end.link().filter(|&link| GangwayId::of(link).is_some())
    }

    /// Moves its corners with the platform that they are on, which is all before any gangway.
    pub fn carry(&mut self, carry: impl Fn(DVec3) -> DVec3) {
        let (aboard, before) =
            (self.len() - if self.gangway().is_some() { self.len().min(2) } else { 0 }, self.end.point());
        let carried = |place: Place| Place::new(carry(place.point()), place.cell()).reached_by(place.link());
        if aboard == self.len() && aboard > 0 {
            self.end = carried(self.end);
        }
        match &mut self.corners {
            Corners::Exact(places) => places[..aboard].iter_mut().for_each(|place| *place = carried(*place)),
            Corners::Compact(corners) => {
                for corner in &mut corners[..aboard] {
                    corner.offset = (carry(before + DVec3::from(corner.offset.map(f64::from))) - self.end.point())
                        .as_vec3()
                        .to_array();
                }
            }
        }
    }

    /// The places ahead whose cells matter.
    pub fn places(&self) -> impl Iterator<Item = &Place> {
        let (ahead, end) = match &self.corners {
            Corners::Exact(places) => (places.get(self.next as usize..).unwrap_or_default(), None),
            Corners::Compact(corners) => (&[][..], (!corners.is_empty()).then_some(&self.end)),
        };
        ahead.iter().chain(end)
    }

    pub fn places_mut(&mut self) -> impl Iterator<Item = &mut Place> {
        let (ahead, end) = match &mut self.corners {
            Corners::Exact(places) => (places.get_mut(self.next as usize..).unwrap_or_default(), None),
            Corners::Compact(corners) => (&mut [][..], (!corners.is_empty()).then_some(&mut self.end)),
        };
        ahead.iter_mut().chain(end)
    }

    pub fn write(&self, out: &mut Writer) {
        self.write_progress(out);
        match &self.corners {
            Corners::Exact(places) => write_list(places, out),
            Corners::Compact(corners) => write_list(corners, out),
        }
    }

    /// It must be of the kind that was written.
    pub fn read(&mut self, input: &mut Reader<'_>) {
        self.read_progress(input);
        match &mut self.corners {
            Corners::Exact(places) => places.extend(Vec::<Place>::read(input)),
            Corners::Compact(corners) => *corners = Stored::read(input),
        }
        input.require(self.next as usize <= self.len(), "a corner does not exist");
    }
}
