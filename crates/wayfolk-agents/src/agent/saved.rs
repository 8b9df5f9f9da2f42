//! An agent in a snapshot. The lasting part is read by every release, and the exact part only by the one that wrote it.

use wayfolk_core::stored::{Stored, write_list};
use wayfolk_core::way::{Reader, Writer};
use wayfolk_core::{AgentId, DVec3, Map, Place, Traveler, stored};

use super::{Agent, Standing};
use crate::walker::{SAME_PLACE, across, place_after_change};
use crate::{AgentDef, Event, OpenGround, OrderKind};

/// An agent that had to move, since the map has changed under the place where it was saved.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Displaced {
    /// The agent.
    pub agent: AgentId,
    /// Where it stood; on a link, where it was to land.
    pub from: DVec3,
    /// Where it stands, or will land, now.
    pub to: DVec3,
}

/// Ground that has risen or sunk by less than this share of a body's height has not moved the body.
const SETTLING: f64 = 0.125;

stored!(struct Standing { id, order, progress, is_for_goal });
stored!(in Agent, write_mind, read_mind {
    id, senses, blackboard, arrive_radius, upsets, size, filter, has_new_filter, link_order, random, standing,
    orders_given, last_finished, reached
});

impl Agent {
    pub(crate) fn write_lasting(&self, out: &mut Writer) {
        self.walker.write_lasting(out);
        self.write_mind(out);
        self.curiosity.is_some().write(out);
        self.curiosity.iter().for_each(|curiosity| curiosity.write(out));
        write_list(self.unpublished_events(), out);
    }

    pub(crate) fn read_lasting(input: &mut Reader<'_>) -> Self {
        let mut agent = Self::on(&OpenGround, AgentDef::at(DVec3::ZERO)).expect("the defaults are valid");
        agent.walker.read_lasting(input);
        agent.read_mind(input);
        if bool::read(input) {
            agent.curiosity.get_or_insert_default().read(input);
        }
        agent.events.extend(Vec::<Event>::read(input));
        input.require(agent.is_sound(), "an agent is not valid");
        agent
    }

    fn is_sound(&self) -> bool {
        let walker = &self.walker;
        let definition = AgentDef {
            size: self.size,
            avoidance: walker.avoidance,
            acceleration: walker.acceleration.map(f64::from),
            moved_by_host: walker.moved_by_host,
            discovery: self.curiosity.as_ref().map(|curiosity| curiosity.discovery.clone()),
            ..AgentDef::at(walker.point()).speed(walker.speed).arrive_radius(self.arrive_radius)
        };
        definition.check().is_ok()
            && self.orders_given < 1 << 63
            && self
                .curiosity
                .as_ref()
                .and_then(|curiosity| curiosity.errand)
                .is_none_or(|(_, spot)| spot.as_vec3().is_finite() && self.status().order == OrderKind::GoTo)
            && walker.crossing.is_none_or(|crossing| crossing.done >= 0.0)
            && self.standing.as_ref().is_none_or(|standing| standing.progress.fits(&standing.order.task))
    }

    pub(crate) fn write_exact(&self, map: &impl Map, out: &mut Writer) {
        self.walker.write_exact(out);
        self.reins.get().link.write(out);
        let places = self.walker.places().enumerate();
        // Those of the corners behind it are not kept up to date, and off the map its own means nothing.
        let is_kept = |index: usize| match index {
            0 => self.place().is_some(),
            _ => index > self.walker.corners_passed().min(self.walker.route.len()),
        };
        for (index, place) in places {
            is_kept(index)
                .then(|| {
                    map.features()
                        .cell_names
                        .map_or(place.cell().into(), |names| names.name_of(self.body(map), place.cell()))
                })
                .write(out);
        }
    }

    /// Gives the names of its places' cells, which mean something only once the map is restored.
    pub(crate) fn read_exact(&mut self, input: &mut Reader<'_>) -> Vec<Option<u64>> {
        self.walker.read_exact(input);
        Option::read(input).into_iter().for_each(|link| self.reins.to_mut().link = Some(link));
        self.walker.places().map(|_| Stored::read(input)).collect()
    }

    /// Where it stood or was to land, if that was on the map.
    pub(crate) fn saved_footing(&self) -> Option<DVec3> {
        self.walker.place().ok().map(Place::point)
    }

    /// Stands on a map that is not the one that it was saved on, as near to its place as it can.
    pub(crate) fn stand_on_patched(&mut self, map: &impl Map) -> Option<Displaced> {
        let body = self.body(map);
        let traveler = Traveler::new(body, &self.filter).knowing(&self.blackboard);
        let moved = self.saved_footing().and_then(|from| {
            let near = place_after_change(map, traveler, from);
            Some((from, near.or_else(|| map.nearest(traveler, from))?))
        });
        match (moved, &mut self.walker.crossing) {
            (Some((_, place)), Some(crossing)) => crossing.to = place,
            (Some((_, place)), None) => self.walker.stand_on(place),
            (None, _) => {}
        }
        self.stand_again(map, None);
        let (from, place) = moved?;
        let offset = place.point() - from;
        (across(map, place, offset) > SAME_PLACE || offset.length() > SETTLING * f64::from(body.height))
            .then_some(Displaced { agent: self.id, from, to: place.point() })
    }

    /// Stands on the restored map: in the cells with these names, or with none, wherever its position is.
    pub(crate) fn stand_again(&mut self, map: &impl Map, names: Option<Vec<Option<u64>>>) {
        let Some(names) = names else {
            self.upsets = self.upsets.wrapping_add(1);
            self.ask_to_plan();
            return self.look_again(map);
        };
        let body = self.body(map);
        for (place, name) in self.walker.places_mut().zip(names) {
            *place = Place::new(
                place.point(),
                name.map_or(0, |name| {
                    map.features().cell_names.map_or(name as u32, |names| names.cell_named(body, name))
                }),
            )
            .reached_by(place.link());
        }
        self.walker.revision = Some(map.revision());
        self.curiosity.iter_mut().for_each(|curiosity| curiosity.revision = None);
    }
}
