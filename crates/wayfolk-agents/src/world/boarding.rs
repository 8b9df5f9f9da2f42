//! Waiting for a platform, getting on and off it, and where its riders stand.

use wayfolk_core::map::Change;
use wayfolk_core::math::{min, xz};
use wayfolk_core::{DVec3, LinkId, Map, Place, PlatformId};
use wayfolk_sight::Scenery;

use super::state::World;
use crate::agent::{Agent, Duties};
use crate::crowd::Disc;
use crate::event::EventKind;
use crate::geometry::{SAME_PLACE, distance_to_leg};
use crate::grounds::{GangwayId, LIVE, deck_of};
use crate::platforms::{Deck, Platforms};
use crate::walker::{Excursion, LinkTurn, Need};

/// A rider goes up to this many of its radii to a spot.
const FARTHEST_SPOT: f64 = 30.0;
/// A gangway is clear if nobody is within this share of their summed radii of it.
const SNUG: f64 = 0.98;
/// One who is getting off is hemmed in if it has lately lost this share of its speed. Another is then in its way within
/// this many times their summed radii of its line.
const HEMMED_IN: f32 = 0.55;
const IN_WAY: f64 = 1.1;
/// An agent changes to one of so many gangways to each side of its own, if that is within this many radii.
const NEIGHBORS: u32 = 12;
const SWITCH_WITHIN: f64 = 6.0;
/// A rider that is held up for this many seconds on the way to its spot stays where it is.
const PATIENCE: f32 = 1.0;

impl<M: Map> World<M> {
    pub(super) fn with_decks<R>(
        &mut self,
        change: impl FnOnce(&mut Platforms, &M, Option<&Scenery>) -> R,
    ) -> Option<R> {
        let (map, walls) = (&mut self.scene.map, self.scene.occlusion.scenery.as_ref());
        Some(change(map.platforms.as_mut()?.as_any_mut().downcast_mut()?, &map.base, walls))
    }

    pub(super) fn survey_stops(&mut self) {
        self.with_decks(Platforms::follow_ground);
    }

    /// Those whose routes stop short, or go a long way round, may now have a better one.
    pub(super) fn note_new_join(&mut self, number: u32) {
        let Some(deck) = self.decks().and_then(|decks| decks.deck(number)) else { return };
        let (center, radius) = (xz(deck.state.pose.to_world(deck.outline.center)), deck.outline.radius);
        let change =
            Change { ground: [center - radius, center + radius], renumbered: Change::NOWHERE, may_shorten: true };
        for row in 0..self.scene.bodies.owners.len() {
            self.with_agent(row, |agent, map| {
                if !agent.flies() && agent.walker.route.gangway().is_none() && agent.walker.excursion().is_none() {
                    agent.review_route(map, &change);
                }
            });
        }
    }

    /// Gives where the agent of a row lands, if it can take a gangway now. If others stand there, it reserves the
    /// spot for this step, which moves them off it.
    pub(super) fn board(&mut self, row: usize, link: LinkId) -> Option<Place> {
        self.scene.bodies.index();
        let (decks, id, bodies) = (self.decks()?, GangwayId::of(link)?, &self.scene.bodies);
        let (agent, own) = (bodies.owners[row].as_ref()?, &bodies.shown.discs[row]);
        let is_forward = deck_of(agent.place()?) != Some(id.deck);
        let exit = decks
            .landing(self.map(), agent.traveler(self.map()), (id, is_forward), agent.point())
            .filter(|_| self.scene.map.lets_on(link, is_forward))?;
        let (from, to, boarded) = (agent.point(), exit.point(), decks.destination(id, is_forward));

        let mut is_clear = true;
        if agent.profile.is_in_crowd() {
            let around = Disc { at: from.midpoint(to), ..*own };
            bodies.shown.within(&around, own.radius + from.distance(to) as f32, |_, other| {
                let apart = distance_to_leg(other.at.with_y(to.y), from.with_y(to.y), to);
                is_clear =
                    (other.at - from).dot(to - from) <= 0.0 || apart >= SNUG * f64::from(own.radius + other.radius);
                is_clear
            });
        }
        if !is_clear {
            self.scene.bodies.reserve_spot(row, to);
            return None;
        }
        if let Some(deck) = boarded.and_then(|deck| self.decks_mut()?.deck_mut(deck)) {
            deck.state.room -= 1;
        }
        Some(exit)
    }

    /// After the platforms have moved: sees to all who are on one or wait for one, and counts the room that is left.
    pub(super) fn attend_to_passengers(&mut self) {
        let mut rows = std::mem::take(&mut self.scratch.rows);
        rows.clear();
        self.for_each_with(Duties::RIDES | Duties::AT_LINK, |_, row| rows.push(row as u32));
        for &row in &rows {
            self.take_nearest_gangway(row as usize);
            self.let_out(row as usize, &rows);
        }
        let Some(mut layer) = self.scene.map.platforms.take() else { return };
        if let Some(decks) = layer.as_any_mut().downcast_mut::<Platforms>() {
            for deck in decks.decks.iter_mut().flatten() {
                (deck.state.room, deck.state.lets_off) = (deck.capacity(), false);
            }
            rows.iter().for_each(|&row| self.attend_to(row as usize, decks, &rows));
        }
        self.scene.map.platforms = Some(layer);
        self.scratch.rows = rows;
    }

    /// A crowd takes a join as one wide door, so whoever is jostled along it changes to the gangway that is nearest.
    fn take_nearest_gangway(&mut self, row: usize) -> Option<()> {
        let (agent, map) = (self.scene.bodies.owners[row].as_ref()?, self.grounds());
        let id = GangwayId::of(agent.walker.route.gangway()?).filter(|_| agent.walker.link_turn() != LinkTurn::None)?;
        let here = agent.place().filter(|_| agent.profile.is_in_crowd() && agent.walker.excursion().is_none())?;
        let (traveler, is_forward) = (agent.traveler(map), deck_of(here) != Some(id.deck));
        let (radius, ahead) = (f64::from(traveler.body.radius), agent.walker.route.link_ahead(map, here.point())?);
        let (nearest, route) = self.way_across(agent, id, is_forward)?;
        let distance = route[1].point().distance(here.point());
        (nearest != id && distance < min(ahead.distance - radius / 2.0, SWITCH_WITHIN * radius)).then_some(())?;
        let goal = agent.walker.route.end()?.reached_by(Some(nearest.link()));
        self.with_agent(row, |agent, map| agent.walker.route.set(map, &[route[0], route[1], route[2], goal]))
    }

    /// The nearest gangway beside `id`, if an agent can walk straight to it. With it come the agent's place and its two ends.
    fn way_across(&self, agent: &Agent, id: GangwayId, is_forward: bool) -> Option<(GangwayId, [Place; 3])> {
        let (decks, map, here) = (self.decks()?, self.grounds(), agent.place()?);
        let traveler = agent.traveler(map);
        let ends = decks.beside(id, NEIGHBORS).filter_map(|other| Some((other, decks.ends(other, is_forward)?)));
        let distance = |(_, [entrance, _]): &(_, [DVec3; 2])| entrance.distance(here.point());
        let (nearest, [entrance, exit]) = ends.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        let fits = decks.is_joined(nearest) && decks.gangway(nearest)?.1.widest >= traveler.body.radius;
        let reached = fits.then(|| map.slide(traveler, here, entrance - here.point()))?;
        // An exit's cell is found when the gangway is taken.
        let route = [here, reached, Place::new(exit, 0).reached_by(Some(nearest.link()))];
        (reached.point().distance(entrance) < f64::from(traveler.body.radius) / 4.0).then_some((nearest, route))
    }

    /// If the agent of a row cannot get off for those who stay on, they step off first. They then board again.
    fn let_out(&mut self, row: usize, rows: &[u32]) -> Option<()> {
        let agent = self.scene.bodies.owners[row].as_ref().filter(|agent| agent.course.jam > HEMMED_IN)?;
        let (id, here) = (GangwayId::of(agent.walker.route.gangway()?)?, agent.place()?);
        let is_leaving = deck_of(here) == Some(id.deck) && agent.walker.link_turn() == LinkTurn::Called;
        let [entrance, _] = self.decks().filter(|decks| is_leaving && decks.is_open(id))?.ends(id, false)?;
        let radius = f64::from(agent.body(self.map()).radius);
        for &other in rows {
            let Some(rider) = &self.scene.bodies.owners[other as usize] else { continue };
            let (at, width) = (rider.point(), radius + f64::from(rider.body(self.map()).radius));
            let is_in_way = rider.place().and_then(deck_of) == Some(id.deck)
                && rider.walker.route.gangway().is_none()
                && rider.order_id().is_some()
                && at.distance(entrance) < here.point().distance(entrance)
                && distance_to_leg(at, here.point(), entrance) < IN_WAY * width;
            let Some((_, [from, edge, exit])) = is_in_way.then(|| self.way_across(rider, id, false)).flatten() else {
                continue;
            };
            self.with_agent(other as usize, |rider, map| {
                rider.walker.end_excursion();
                rider.walker.request = None;
                rider.walker.route.set(map, &[from, edge, exit, exit]);
            });
            self.update_body(other as usize, None);
            self.scene.bodies.wake(other as usize);
        }
        Some(())
    }

    /// `rows` are those of all the passengers.
    fn attend_to(&mut self, row: usize, decks: &mut Platforms, rows: &[u32]) {
        let Some(agent) = &self.scene.bodies.owners[row] else { return };
        let (walker, aboard) = (&agent.walker, agent.walker.place().ok().and_then(deck_of));
        let riding = if let Some(Excursion::Ride { link, .. }) = walker.excursion() { Some(link) } else { None };
        let is_near = aboard.is_some() || walker.link_turn() != LinkTurn::None;
        let wanted = riding.or(walker.route.gangway().filter(|_| is_near && walker.crossing().is_none()));
        let gangway = wanted.and_then(GangwayId::of);
        let is_gone =
            gangway.is_some_and(|id| decks.gangway(id).is_none() || (id.stop == LIVE && !decks.is_joined(id)));
        let is_open = gangway.is_some_and(|id| decks.is_open(id));
        let is_stranded =
            walker.crossing().and_then(|crossing| GangwayId::of(crossing.link)).is_some_and(|id| !decks.holds(id));

        let awaited = walker.occasional.get().and_then(|own| own.awaited);
        let is_getting_off =
            awaited.and_then(GangwayId::of).is_some_and(|id| Some(id.deck) == aboard && decks.is_open(id));
        let must_ride = gangway.is_some_and(|id| Some(id.deck) == aboard && !decks.is_joined(id))
            && !is_gone
            && walker.excursion().is_none();
        let spot =
            aboard.and_then(|deck| decks.deck(deck)).filter(|_| must_ride).map(|deck| self.spot_for(agent, deck, rows));
        let gives_up = riding.is_some() && !is_open && agent.course.stalled_for > PATIENCE;
        let spot = spot.or(gives_up.then(|| agent.point()));
        if let Some(deck) = aboard.and_then(|deck| decks.deck_mut(deck)) {
            deck.state.room = deck.state.room.saturating_sub(1);
            deck.state.lets_off |= is_getting_off && agent.speed() > 0.0;
        }

        let is_changed = self.with_agent(row, |agent, _| {
            let has_order = agent.order_id().is_some();
            // While it plans again it still waits, and once it has waited it goes on calling until it is across.
            let is_planning = has_order
                && wanted.is_none()
                && agent.walker.crossing().is_none()
                && (agent.walker.route.is_empty() || agent.walker.excursion().is_some());
            let waits = gangway.is_some_and(|id| {
                !is_gone && has_order && (awaited.is_some() || !decks.is_joined(id) || aboard.is_none())
            });
            let now = if is_planning { awaited } else { wanted.filter(|_| waits) };
            if now != awaited {
                agent.walker.occasional.or_default().awaited = now;
                let stop_of = |link: Option<LinkId>| link.and_then(GangwayId::of).map(|id| (id.deck, id.stop));
                if let Some((deck, stop)) =
                    stop_of(now).filter(|&call| Some(call) != stop_of(awaited) && call.1 != LIVE && !is_open)
                {
                    agent.report(EventKind::Waiting { platform: PlatformId::from_number(deck), stop });
                }
            }
            match spot.zip(wanted) {
                Some((spot, link)) => {
                    agent.walker.drop_route();
                    agent.course.rest();
                    agent.walker.occasional.or_default().excursion = Some(Excursion::Ride { link, spot });
                    agent.walker.ask(Need::Excursion);
                }
                None if is_stranded => _ = agent.finish_link(),
                None if riding.is_some() && (is_open || is_gone || !has_order) => agent.walker.end_excursion(),
                None if is_gone => agent.walker.drop_route(),
                None => return false,
            }
            true
        });
        if is_changed == Some(true) {
            self.update_body(row, None);
            self.scene.bodies.wake(row);
        }
    }

    /// The farthest free spot within a short walk, so that those who come after need not pass it. With none it stays.
    fn spot_for(&self, agent: &Agent, deck: &Deck, rows: &[u32]) -> DVec3 {
        let (Some(here), traveler) = (agent.place().map(|place| deck.to_local(place)), agent.traveler(self.map()))
        else {
            return agent.point();
        };
        let others = rows.iter().filter_map(|&row| self.scene.bodies.owners[row as usize].as_ref());
        let held = others
            .filter(|other| other.id != agent.id && other.place().and_then(deck_of) == Some(deck.number))
            .filter_map(|other| match other.walker.excursion() {
                Some(Excursion::Ride { spot, .. }) => Some(spot),
                _ => other.order_id().is_none().then(|| other.point()),
            });
        let held: Vec<_> = held.map(|spot| deck.state.pose.to_local(spot)).collect();
        let (radius, view) = (f64::from(traveler.body.radius), deck.definition.mesh.view());
        let is_free = |spot: &&Place| {
            held.iter().all(|other| other.distance(spot.point()) > 2.0 * radius + SAME_PLACE)
                && view.is_reachable(view.locate(here).unwrap_or(**spot), **spot)
        };
        // One that is out at sea already stays near where it is.
        let is_boarding = deck.state.pose == deck.state.previous
            || agent.walker.occasional.get().is_some_and(|own| own.awaited.is_none());
        let wanted = if is_boarding { FARTHEST_SPOT * radius } else { 0.0 };
        let misfit = |spot: &Place| (spot.point().distance(here.point()) - wanted).abs();
        let mut best: Option<&Place> = None;
        for spot in &deck.outline.spots {
            if best.is_none_or(|best| misfit(spot) < misfit(best)) && is_free(&spot) {
                best = Some(spot);
            }
        }
        best.map_or(agent.point(), |&spot| deck.state.pose.to_world(spot))
    }
}
