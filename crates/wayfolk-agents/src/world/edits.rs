//! Following the map's changes: only the agents that one may affect are disturbed.

use wayfolk_core::map::Change;
use wayfolk_core::math::xz;
use wayfolk_core::{Circle, DVec3, Map, Place, Traveler};

use super::state::World;
use crate::agent::Agent;
use crate::crowd::Disc;
use crate::discovery::markup_revision;
use crate::event::EventKind;
use crate::geometry::{SAME_PLACE, is_displaced, own_floor};
use crate::scene::Scene;
use crate::search::Spread;
use crate::sidestep::center;
use crate::walker::{Excursion, Footing, Need, Settled};

/// How many nodes a search for a free spot may reach.
const MOST_NODES: usize = 1500;
/// The room that a free spot has, as a factor on the summed radii.
const ROOMY: f64 = 1.02;
/// After this many agents have been put down, the crowd's index takes them in.
const MOST_UNINDEXED: usize = 48;

impl<M: Map> World<M> {
    /// Changes or replaces the map. An agent whose route is no longer clear plans again, and one for which a better
    /// route may have opened does so as the budget allows. On a navmesh an agent that is now covered is moved to a free
    /// spot at once; on a grid it walks out along its next path.
    pub fn edit_map<R>(&mut self, edit: impl FnOnce(&mut M) -> R) -> R {
        let result = edit(&mut self.scene.map.base);
        self.follow_map();
        result
    }

    /// For an adapter that keeps the map elsewhere between calls. The world notices changes at its next step.
    #[doc(hidden)]
    pub fn map_unnoticed(&mut self) -> &mut M {
        &mut self.scene.map.base
    }

    /// Takes it that all agents know the map as it is.
    pub(super) fn catch_up_with_map(&mut self) {
        self.revision = self.grounds().revision();
        self.markup_revision = markup_revision(self.grounds());
        self.cursor = self.grounds().features().edits.map(|edits| edits.log().cursor());
        self.follow_doors();
    }

    pub(super) fn follow_map(&mut self) {
        self.follow_marks();
        let log = self.grounds().features().edits.map(|edits| edits.log());
        let known = log.zip(self.cursor.as_ref()).and_then(|(log, cursor)| log.since(cursor));
        let may_be_other_map = known.is_none();
        let changes: Vec<Change> = known.map_or_else(|| vec![Change::EVERYWHERE], Iterator::collect);
        if changes.is_empty() {
            self.revision = self.grounds().revision();
            return;
        }
        self.scene.edits += 1;
        let mut displaced = Vec::new();
        for row in 0..self.scene.bodies.owners.len() {
            let Scene { map, bodies, .. } = &mut self.scene;
            let Some(agent) = bodies.owners[row].as_mut().filter(|agent| !agent.flies()) else { continue };
            if may_be_other_map {
                // An agent whose size a new map does not serve finds no footing, and its orders fail as off the map.
                _ = map.prepare(agent.body(map));
            }
            let is_underfoot = changes.iter().any(|change| agent.walker.stands_in(change));
            if is_underfoot && regain_footing(agent, map) {
                displaced.push(row);
            }
            for change in &changes {
                agent.review_route(map, change);
            }
            if is_underfoot || agent.walker.route.is_broken {
                let id = agent.id;
                agent.ask_if_route_is_broken();
                self.touch(id, row);
            }
        }
        self.spread_out(&displaced);
        self.catch_up_with_map();
    }

    /// For an agent whose filter or size may have changed.
    pub(super) fn heed_new_filter(&mut self, row: usize) {
        let Scene { map, bodies, .. } = &mut self.scene;
        let Some(agent) = bodies.owners[row].as_mut().filter(|agent| agent.has_new_filter) else { return };
        agent.has_new_filter = false;
        agent.heed_markup(map);
        let is_displaced = regain_footing(agent, map);
        agent.review_route(map, &Change::EVERYWHERE);
        agent.ask_if_route_is_broken();
        if is_displaced {
            self.spread_out(&[row]);
        }
    }

    /// Moves each of these agents on to the nearest spot where nobody stands, and that it can walk to.
    pub(super) fn spread_out(&mut self, rows: &[usize]) {
        if rows.is_empty() {
            return;
        }
        for row in 0..self.scene.bodies.owners.len() {
            // Those that have yet to be put down are in nobody's way, since they are shown where they were.
            if self.scene.bodies.tags[row] & crate::agent::Duties::TOUCHED.bits() != 0
                && rows.binary_search(&row).is_err()
            {
                self.update_body(row, None);
            }
        }
        for run in rows.chunks(MOST_UNINDEXED) {
            self.scene.bodies.index();
            let mut taken = Vec::new();
            for &row in run {
                let Some(mut agent) = self.scene.bodies.owners[row].take() else { continue };
                if let Some(place) = agent.place().filter(|_| !agent.flies()) {
                    let is_placed = |other: usize, _: &Disc| other < run[0] || rows.binary_search(&other).is_err();
                    let spot = self.free_spot(&agent, place, &taken, is_placed);
                    agent.walker.stand_on(spot);
                    taken.push(Circle::new(spot, agent.body(self.grounds()).radius));
                }
                self.scene.bodies.owners[row] = Some(agent);
            }
            run.iter().for_each(|&row| self.update_body(row, None));
        }
        self.scratch.lattice.work = 0;
    }

    /// The nearest spot to `near` that overlaps none of `taken`, and no body that `counts`; or else `near`. The crowd
    /// must be indexed.
    pub(super) fn free_spot(
        &mut self,
        agent: &Agent,
        near: Place,
        taken: &[Circle],
        counts: impl Fn(usize, &Disc) -> bool,
    ) -> Place {
        let (map, others) = (&self.scene.map, &self.scene.bodies.shown);
        let Some(own) = others.disc_of(agent.id) else { return near };
        let radius = f64::from(own.radius);
        let is_free = |at: DVec3| {
            let mut is_free =
                taken.iter().all(|other| center(other).distance(xz(at)) >= ROOMY * (radius + other.radius));
            others.within(&Disc { at, ..*own }, (ROOMY * ROOMY * radius) as f32, |row, other| {
                is_free &= !counts(row, other);
                is_free
            });
            is_free
        };
        let mut found = near;
        let spread = Spread { map, traveler: agent.traveler(map), from: near, most_nodes: MOST_NODES, goal: None };
        self.scratch.lattice.search(
            spread,
            |_, _| Some(1.0),
            |_, node| {
                let is_found = is_free(node.place.point());
                found = if is_found { node.place } else { found };
                !is_found
            },
        );
        found
    }
}

/// Finds an agent's footing on a map that has changed, and tells whether it has been moved.
fn regain_footing(agent: &mut Agent, map: &impl Map) -> bool {
    let was_standing = agent.place().is_some();
    let (walker, traveler) = agent.walker_on(map);
    let from = walker.point();
    if was_standing {
        if let Some(place) = own_floor(map, traveler, from) {
            // Which cells get new numbers depends on the map's history, so that alone must not move it by a bit.
            let is_same = place.point().distance(from) <= SAME_PLACE / 10.0;
            walker.stand_on(if is_same { Place::new(from, place.cell()) } else { place });
            if walker.is_trespassing() {
                walker.end_excursion();
            }
            return false;
        }
        // The ground is there, but its filter forbids it.
        let unfiltered = Traveler::from(traveler.body);
        if let Some(place) = own_floor(map, unfiltered, from).filter(|_| !traveler.filter.admits_all()) {
            walker.stand_on(place);
            let is_news = !walker.is_trespassing();
            walker.drop_route();
            walker.occasional.or_default().excursion = Some(Excursion::Exit);
            walker.ask(Need::Excursion);
            if is_news {
                agent.report(EventKind::Displaced);
            }
            return false;
        }
    }
    walker.regain_footing(map, traveler);
    let has_moved =
        walker.crossing().is_none() && walker.place().is_ok_and(|place| is_displaced(map, traveler, from, place));
    if has_moved {
        walker.end_excursion();
        walker.settled = Settled::No;
        walker.pose.velocity = Default::default();
        walker.route.is_left = true;
        walker.route.is_broken = !walker.route.is_empty();
    }
    if has_moved || (was_standing && walker.footing == Footing::Stranded) {
        agent.report(EventKind::Displaced);
    }
    has_moved
}
