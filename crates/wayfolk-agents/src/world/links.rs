//! The queues for off-mesh links. One agent at a time is called up to each, and the two directions take turns.

use wayfolk_core::math::max;
use wayfolk_core::sort::CompactSort;
use wayfolk_core::{Circle, Link, LinkKind, Map};

use super::state::{AtLink, LinkDirection, Worker, World};
use crate::agent::{Duties, Surroundings};
use crate::crossing::Crossing;
use crate::crowd::{Disc, STEERING_INTERVAL};
use crate::grounds::GangwayId;
use crate::search::Permission;
use crate::walker::LinkTurn;

/// How many go one way in a row while others wait to come the other.
const LONGEST_RUN: u32 = 3;
/// How many wait in each row of a queue, and how deep a row is, in radii.
const ABREAST: usize = 3;
const ROW_DEPTH: f32 = 2.2;
/// A crossing of more than this many seconds leaves those who stand at the exit the time to step off it.
const TIME_TO_CLEAR: f64 = 0.7;
/// The distance between two on a link, in summed radii. A ladder's bend brings them nearer.
const SPACING: f64 = 1.5;
/// The agent that has been called keeps its turn against any that is less than this many radii nearer.
const INCUMBENCY: f64 = 2.0;
/// A gangway is taken from this many radii away, which is anywhere along its join.
const GANGWAY_REACH: f64 = 1.5;

impl<M: Map> World<M> {
    /// Tells the steering leaves, which do not queue, who is on the links.
    pub(super) fn note_boarded_links(&mut self) {
        self.scene.for_leaves_mut().boarded.clear();
        self.for_each_with(Duties::AT_LINK, |world, row| {
            let link = world.scene.bodies.owners[row].as_ref().and_then(|agent| agent.link());
            world.scene.for_leaves_mut().boarded.extend(link.map(|(link, _)| link));
        });
    }

    /// Frees all spots but those that agents on links will land on.
    pub(super) fn release_spots(&mut self) {
        self.scene.bodies.release_spots(|bodies, spot| {
            let owner = bodies.row_in(spot.slot as usize).and_then(|row| bodies.owners[row].as_ref());
            owner.and_then(|agent| agent.walker.crossing()).is_some_and(|crossing| crossing.to.point() == spot.at)
        });
    }

    pub(super) fn serve_links(&mut self, seconds: f64) {
        self.release_spots();
        let mut all = std::mem::take(&mut self.scratch.at_links);
        all.clear();
        self.for_each_with(Duties::AT_LINK, |world, row| all.extend(world.at_link(row)));
        all.compact_sort_unstable_by(|a, b| {
            a.link.cmp(&b.link).then(a.distance.total_cmp(&b.distance)).then(a.row.cmp(&b.row))
        });
        self.link_directions.retain(|direction| all.binary_search_by_key(&direction.link, |at| at.link).is_ok());
        let mut landings = Vec::new();
        for queue in all.chunk_by(|a, b| a.link == b.link) {
            if let Some(link) = self.grounds().features().links.and_then(|links| links.link(queue[0].link)) {
                self.serve_link(&link, queue, &mut landings, seconds);
            }
        }
        self.scratch.at_links = all;
    }

    fn at_link(&mut self, row: usize) -> Option<AtLink> {
        let found = self.with_agent(row, |agent, map| {
            let here = agent.walker.point();
            let radius = f64::from(agent.body(map).radius);
            let (link, entrance, distance) = match agent.walker.crossing() {
                Some(crossing) => (crossing.link, crossing.from, here.distance(crossing.from)),
                None => {
                    let Some(ahead) = agent.walker.route.link_ahead(map, here) else {
                        agent.walker.occasional.or_default().link_turn = LinkTurn::None;
                        return None;
                    };
                    let lead = if agent.walker.link_turn() == LinkTurn::Called { INCUMBENCY * radius } else { 0.0 };
                    (ahead.link, ahead.entrance, ahead.distance - lead)
                }
            };
            let ends = map.features().links?.link(link)?;
            let is_forward = entrance.distance_squared(ends.from) <= entrance.distance_squared(ends.to);
            Some(AtLink { link, is_forward, is_crossing: agent.walker.crossing().is_some(), distance, row })
        });
        found.flatten()
    }

    /// `queue` holds all who are on the link or wait for it, nearest to their entrance first.
    fn serve_link(&mut self, link: &Link, queue: &[AtLink], landings: &mut Vec<Circle>, seconds: f64) {
        let crossing = || queue.iter().filter(|at| at.is_crossing);
        let waiting = |is_forward: bool| queue.iter().filter(move |at| !at.is_crossing && at.is_forward == is_forward);
        let position =
            self.link_directions.iter().position(|direction| direction.link == queue[0].link).unwrap_or_else(|| {
                self.link_directions.push(LinkDirection {
                    link: queue[0].link,
                    is_forward: queue[0].is_forward,
                    run: 0,
                });
                self.link_directions.len() - 1
            });
        let lets_on = [false, true].map(|is_forward| self.scene.map.lets_on(queue[0].link, is_forward));
        let could_go = |is_forward: bool| lets_on[usize::from(is_forward)] && waiting(is_forward).next().is_some();
        let direction = &mut self.link_directions[position];
        let is_spent = direction.run >= LONGEST_RUN || !could_go(direction.is_forward);
        if is_spent && could_go(!direction.is_forward) {
            direction.is_forward = !direction.is_forward;
            direction.run = 0;
        }
        let direction = direction.is_forward;
        let is_opposed = crossing().any(|at| at.is_forward != direction) || !lets_on[usize::from(direction)];

        for is_forward in [direction, !direction] {
            // On a link with room for all and nobody to come the other way, there is no need to stand in line.
            let is_wide = link.agents_at_once().is_none() || link.kind == LinkKind::Gangway;
            let is_free = is_wide && waiting(!direction).next().is_none();
            let called = if is_forward != direction || is_opposed { 0 } else { if is_free { usize::MAX } else { 1 } };
            for (place, at) in waiting(is_forward).enumerate() {
                let radius = self.scene.bodies.shown.discs[at.row].radius;
                let turn = match place.checked_sub(called) {
                    None => LinkTurn::Called,
                    Some(place) => LinkTurn::Waiting((place / ABREAST) as f32 * ROW_DEPTH * radius),
                };
                self.with_agent(at.row, |agent, _| agent.walker.occasional.or_default().link_turn = turn);
            }
        }

        let has_room = link.agents_at_once().is_none_or(|most| crossing().count() < most as usize);
        let Some(next) = waiting(direction).next().filter(|_| has_room && !is_opposed) else { return };
        let (discs, length) = (&self.scene.bodies.shown.discs, link.from.distance(link.to));
        // It must not catch up with one that is slower.
        let is_ahead = |at: &AtLink| {
            let (other, own) = (&discs[at.row], &discs[next.row]);
            let lead = at.distance - SPACING * f64::from(other.radius + own.radius);
            lead >= (length - at.distance) * max(f64::from(own.speed / other.speed) - 1.0, 0.0)
        };
        let is_clear = crossing().all(is_ahead);
        if is_clear && self.let_on(next.row, landings, seconds) {
            self.link_directions[position].run += 1;
        }
    }

    /// Puts an agent on the link that it waits for, if it is at the entrance.
    fn let_on(&mut self, row: usize, landings: &mut Vec<Circle>, seconds: f64) -> bool {
        let Some(agent) = &self.scene.bodies.owners[row] else { return false };
        let (map, is_in_crowd) = (self.grounds(), agent.profile.is_in_crowd());
        let Some(ahead) = agent.walker.route.link_ahead(map, agent.walker.point()) else { return false };
        let radius = f64::from(agent.body(map).radius);
        let least = radius * if GangwayId::of(ahead.link).is_some() { GANGWAY_REACH } else { 0.5 };
        let reach = if is_in_crowd { max(least, agent.speed() * f64::from(STEERING_INTERVAL) / 2.0) } else { 0.0 };
        if ahead.distance > reach + crate::geometry::SAME_PLACE || agent.walker.route.is_broken {
            return false;
        }
        let board =
            self.platform_phases.as_ref().map(|phases| phases.board).filter(|_| GangwayId::of(ahead.link).is_some());
        let exit = match board {
            Some(board) => board(self, row, ahead.link),
            None if is_in_crowd => map.locate(agent.traveler(map), ahead.exit.point()),
            None => Some(ahead.exit),
        };
        let Some(mut exit) = exit else { return false };
        if is_in_crowd {
            self.scene.bodies.index();
        }
        let Some(mut agent) = self.scene.bodies.owners[row].take() else { return false };
        let entered = agent.walker.enter_link(self.grounds(), exit.reached_by(Some(ahead.link)));
        // On a ladder it can wait for the exit to clear. On any other link it needs a spot to land on.
        let is_ladder = agent.walker.crossing().is_some_and(|crossing| crossing.kind == LinkKind::Ladder);
        if is_in_crowd && board.is_none() {
            let has_time = agent.walker.crossing().map_or(0.0, Crossing::length) > TIME_TO_CLEAR * agent.speed();
            let counts = |_, other: &Disc| if is_ladder { other.is_asleep } else { !(has_time && other.gives_way()) };
            exit = self.free_spot(&agent, exit, landings, counts);
            self.scratch.lattice.work = 0;
            landings.push(Circle::new(exit, radius));
            agent.walker.occasional.or_default().crossing.iter_mut().for_each(|crossing| crossing.to = exit);
        }
        entered.into_iter().for_each(|kind| agent.report_link(kind));
        (0..=ahead.corners).for_each(|_| agent.walker.route.pass_corner(&self.scene.map));
        agent.course.rest();

        // It spends what is left of this step on the link.
        let Worker { scratch, planning, .. } = &mut self.threads.scratch[0];
        let (map, world) = (&self.scene.map, Some((&self.scene.bodies.shown, &self.scene.open_doors)));
        let mut around = Surroundings { map, scratch, planning, permission: Permission::Deferred, circles: &[], world };
        if is_in_crowd {
            agent.walk(&mut around, None, seconds);
        } else {
            let mut time = std::mem::take(&mut agent.walker.occasional.or_default().unspent);
            agent.execute(&mut around, None, &mut time);
        }
        self.scene.bodies.owners[row] = Some(agent);
        self.take_in(row, None);
        self.scene.bodies.wake(row);
        if self.counts.avoiding > 0 && !(is_ladder && is_in_crowd) {
            self.scene.bodies.reserve_spot(row, exit.point());
        }
        true
    }
}
