//! One platform of a world, and the questions that are turned into its frame.

use std::ops::Range;
use std::sync::Arc;

use wayfolk_core::math::xz;
use wayfolk_core::{DVec3, Map, Place, Traveler, stored};

use super::definition::Platform;
use super::outline::Outline;
use super::pose::PlatformPose;
use crate::error::AgentError;
use crate::geometry::TINY_MOVE;
use crate::grounds::{LIVE, MOST_CELLS, link_of_deck, on_deck, own_cell};

/// On a ramp of a tilted platform, a slide is corrected up to this many times.
const CORRECTIONS: u32 = 6;

/// The far end of a gangway.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shore {
    /// The platform that it is on, if it is not on the host's map.
    pub deck: Option<u32>,
    /// In that one's frame.
    pub at: DVec3,
}

stored!(struct Shore { deck, at });

/// The gangways of a platform at one pose.
#[derive(Clone, Default)]
pub(crate) struct Berth {
    /// By hatch.
    pub shores: Vec<Option<Shore>>,
    /// Runs of hatches that lead to the same ground side by side.
    pub joins: Vec<Range<u32>>,
}

/// All of a platform that steps change, but its gangways.
#[derive(Clone, Default)]
pub(crate) struct State {
    pub pose: PlatformPose,
    /// Where it was a step ago, that step's seconds, and where the host wants it after the next.
    pub previous: PlatformPose,
    pub seconds: f64,
    pub target: PlatformPose,
    pub is_closed: bool,
    /// How many more may board, and whether those who have ridden to this stop are still getting off.
    pub room: u32,
    pub lets_off: bool,
    /// The next hatch to look out from, and how many are still to be, since something has moved.
    pub cursor: u32,
    pub unswept: u32,
    /// For how many more hatches it counts as being over other ground.
    pub overhangs: u32,
}

stored!(struct State { pose, previous, seconds, target, is_closed, room, lets_off, cursor, unswept, overhangs });

#[derive(Clone)]
pub(crate) struct Deck {
    pub number: u32,
    pub definition: Platform,
    pub outline: Arc<Outline>,
    pub state: State,
    /// By stop, and then the one where it now is.
    pub berths: Vec<Berth>,
}

impl Deck {
    pub fn new(number: u32, mut definition: Platform) -> Result<Self, AgentError> {
        let fault = |what| Err(AgentError::BadPlatform(what));
        if definition.stops.len() > LIVE as usize {
            return fault("it may have up to 63 stops");
        }
        definition.stops.iter().try_for_each(|stop| stop.checked().map(drop))?;
        let pose = definition.pose.or(definition.stops.first().copied()).unwrap_or_default().checked()?;
        let body = definition.mesh.default_body();
        if definition.mesh.check(body).is_err() {
            Arc::make_mut(&mut definition.mesh).prepare(body)?;
        }
        let view = definition.mesh.agent_view(body)?;
        if view.polygon_count() >= MOST_CELLS as usize / 2 {
            return fault("its navmesh may have up to 131,000 polygons");
        }
        let Some(outline) = Outline::new(view, definition.scenery.as_ref()) else {
            return fault("its navmesh has no ground");
        };
        let berths =
            vec![Berth { shores: vec![None; outline.hatches.len()], joins: Vec::new() }; definition.stops.len() + 1];
        let state =
            State { pose, previous: pose, target: pose, unswept: outline.hatches.len() as u32, ..State::default() };
        let mut deck = Self { number, definition, outline: outline.into(), state, berths };
        deck.state.room = deck.capacity();
        Ok(deck)
    }

    pub fn capacity(&self) -> u32 {
        self.definition.capacity.unwrap_or(self.outline.spots.len().max(1) as u32)
    }

    pub fn berth(&self, stop: u32) -> Option<&Berth> {
        if stop == LIVE { self.berths.last() } else { self.berths[..self.berths.len() - 1].get(stop as usize) }
    }

    pub fn pose_at(&self, stop: u32) -> &PlatformPose {
        self.definition.stops.get(stop as usize).unwrap_or(&self.state.pose)
    }

    /// Whether a ball may meet it.
    #[inline]
    pub fn is_near(&self, point: DVec3, range: f64) -> bool {
        let reach = self.outline.radius + range;
        self.state.pose.to_world(self.outline.center).distance_squared(point) <= reach * reach
    }

    #[inline]
    pub fn to_local(&self, place: Place) -> Place {
        Place::new(self.state.pose.to_local(place), own_cell(place.cell()))
    }

    #[inline]
    pub fn to_world(&self, place: Place) -> Place {
        let link = place.link().map(|link| link_of_deck(self.number, link));
        Place::new(self.state.pose.to_world(place), on_deck(self.number, place.cell())).reached_by(link)
    }

    /// Straight down is the world's, however it tilts.
    pub fn locate(&self, traveler: Traveler<'_>, point: DVec3) -> Option<Place> {
        let (mesh, pose) = (&self.definition.mesh, &self.state.pose);
        let found = self.to_world(mesh.locate(traveler, pose.to_local(point))?);
        let is_tilted = pose.axes()[1] != DVec3::Y && found.point().distance(point) > TINY_MOVE;
        Some(if is_tilted { self.slide(traveler, found, point - found.point()) } else { found })
    }

    /// It covers the displacement's x and z in the world, as a slide on level ground does.
    pub fn slide(&self, traveler: Traveler<'_>, from: Place, displacement: DVec3) -> Place {
        let (mesh, pose, aim) = (&self.definition.mesh, &self.state.pose, from.point() + displacement);
        let (mut place, mut left) = (self.to_local(from), displacement);
        for _ in 0..CORRECTIONS {
            let step = pose.along_deck(left);
            let end = mesh.slide(traveler, place, step);
            let is_stopped = xz(place.point() + step - end.point()).length() > TINY_MOVE;
            (place, left) = (end, aim - pose.to_world(end));
            if is_stopped || xz(left).length() <= 0.1 * TINY_MOVE {
                break;
            }
        }
        self.to_world(place)
    }

    pub fn cast(&self, traveler: Traveler<'_>, from: Place, to: DVec3) -> DVec3 {
        let (from, pose) = (self.to_local(from), &self.state.pose);
        let step = pose.along_deck(to - pose.to_world(from));
        pose.to_world(self.definition.mesh.cast(traveler, from, from.point() + step))
    }
}
