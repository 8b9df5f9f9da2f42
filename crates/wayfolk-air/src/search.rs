//! A* on the roadmap.
//!
//! An edge's stored clearance settles whether a body fits. With obstacles or limits that is not enough, and an edge is
//! tested as well, but only once the search has come to its far end (lazy A*). A band or a box moves the nodes into it.

use wayfolk_core::math::{max, min};
use wayfolk_core::{DVec3, MinHeap, Outcome, Point, Shortfall, Traveler};

use crate::airspace::{Airspace, Flight};
use crate::obstacles::Index;
use crate::roadmap::LANDMARKS;
use crate::space::{DEEP, Space, within};
use crate::tighten::tighten;

/// An end is tried against this many of the nearest nodes, and against this many if that fails. So many are kept.
const TRIED: [usize; 2] = [4, 96];
const KEPT: usize = 2;
/// The landmarks' distances are along the roadmap, and a little haste saves much of a search.
const HASTE: f64 = 1.3;
/// A goal that has moved by no more than this many radii, or straight into the band, counts as reached.
const NEAR_GOAL: f64 = 2.5;
/// In a band, nodes keep this share of its depth from its edges. None is moved farther than its clearance and so many cells.
const MARGIN: f64 = 0.3;
const FARTHEST_MOVE: f64 = 6.0;
const START: u32 = u32::MAX;
/// What a node, and a test of a straight flight, count as in a map's units of work.
const WORK: [u64; 2] = [4, 12];

#[derive(Clone, Copy, Default)]
struct Visit {
    search: u32,
    parent: u32,
    cost: f32,
    is_closed: bool,
}

/// The memory that searches through an [`Airspace`] reuse.
#[derive(Default)]
pub struct Searcher {
    pub(crate) flight: Flight,
    pub(crate) work: u64,
    visits: Vec<Visit>,
    /// With limits or obstacles: where each visited node is, or nothing finite if it is ruled out.
    points: Vec<DVec3>,
    search: u32,
    open: MinHeap,
    /// What the open list's ids stand for: a node, the one before it, and the cost there.
    offers: Vec<(u32, u32, f32)>,
    found: Vec<(f64, u32)>,
    /// The nodes that the start and the goal are joined to.
    ends: [Vec<u32>; 2],
    spare: Vec<DVec3>,
}

impl std::fmt::Debug for Searcher {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Searcher").finish_non_exhaustive()
    }
}

impl Searcher {
    /// A flight that keeps the traveler's radius from everything, and keeps to its filter's band and box.
    ///
    /// An end that is too near to something is first moved clear, so a point on the ground will do.
    pub fn path<'a>(
        &mut self,
        air: &Airspace,
        traveler: impl Into<Traveler<'a>>,
        from: impl Point,
        to: impl Point,
    ) -> &Flight {
        self.flight.points.clear();
        self.work = WORK[1];
        self.flight.outcome = self.find(air.space(traveler.into()), from.coordinates(), to.coordinates());
        &self.flight
    }

    /// The bytes that it holds.
    pub fn memory(&self) -> usize {
        size_of::<Visit>() * self.visits.capacity()
            + size_of::<DVec3>() * self.points.capacity()
            + 28 * self.offers.capacity()
    }

    fn find(&mut self, space: Space<'_>, from: DVec3, to: DVec3) -> Outcome {
        // One that is outside its limits first makes for them.
        let unlimited = Space { bounds: space.air.bounds, altitude: None, has_limits: false, ..space };
        let Some(origin) = unlimited.settle(from).filter(|at| at.distance(from) <= reach_of(&space, from)) else {
            return Outcome::StartOffMap;
        };
        let start = if space.has_limits { space.settle_in_band(origin) } else { Some(origin) };
        let Some(start) = start else { return Outcome::NoPath };
        if start != origin && !space.is_free(origin, start) {
            self.fly(unlimited, origin, Ok(start));
            return Outcome::Partial(Shortfall::Filtered);
        }
        if !to.is_finite() {
            return Outcome::NoPath;
        }
        let settled = space.settle(to);
        let goal = settled.and_then(|goal| space.settle_in_band(goal));
        let is_there = settled.is_some_and(|goal| goal.distance(to) <= NEAR_GOAL * space.radius);
        let outcome = self.fly(space, start, goal.ok_or(to));
        if start != origin {
            self.flight.points.insert(0, origin);
        }
        let is_beyond = outcome != Outcome::Complete && space.air.bounds.distance(to) > NEAR_GOAL * space.radius;
        if (outcome == Outcome::Complete && !is_there) || is_beyond {
            Outcome::Partial(Shortfall::GoalOffMap)
        } else {
            outcome
        }
    }

    /// The goal is an error if the body does not fit there.
    fn fly(&mut self, space: Space<'_>, start: DVec3, goal: Result<DVec3, DVec3>) -> Outcome {
        if let Some(goal) = goal.ok().filter(|&goal| space.is_clear(start, goal)) {
            self.flight.points.extend([start, goal]);
            return Outcome::Complete;
        }
        let (roadmap, aim) = (&space.air.roadmap, goal.unwrap_or_else(|point| point));
        self.begin(&space);
        self.join(&space, start, 0);
        self.ends[1].clear();
        if goal.is_ok() {
            self.join(&space, aim, 1);
        }
        let meet = |radius| {
            let island = |&node: &u32| roadmap.island(node, radius);
            self.ends[0].iter().any(|first| self.ends[1].iter().any(|last| island(first) == island(last)))
        };
        let is_connected = meet(space.radius);
        let mut why = if goal.is_err() || meet(0.0) { Shortfall::TooNarrow } else { Shortfall::Disconnected };
        let mut end = aim;
        if let Some(&first) = self.ends[0].first().filter(|_| !is_connected) {
            let island = roadmap.island(first, space.radius);
            roadmap.nearest(aim, 1, |node| roadmap.island(node, space.radius) == island, &mut self.found);
            self.ends[1].clear();
            self.ends[1].push(self.found[0].1);
            end = roadmap.point(self.found[0].1);
        }

        let (last, is_reached) = self.search(&space, start, end);
        let mut node = last;
        while node != START {
            let point = self.point(&space, node);
            self.flight.points.push(point);
            node = self.visits[node as usize].parent;
        }
        let points = &mut self.flight.points;
        points.push(start);
        points.reverse();
        let is_complete = is_connected && is_reached;
        let beyond = if is_complete { aim } else { space.cast(points[points.len() - 1], aim) };
        points.extend(Some(beyond).filter(|&beyond| is_complete || space.is_clear(points[points.len() - 1], beyond)));
        self.work += WORK[1] * tighten(&space, points, &mut self.spare);
        if is_connected {
            why = if space.has_limits { Shortfall::Filtered } else { Shortfall::Disconnected };
        }
        if is_complete { Outcome::Complete } else { Outcome::Partial(why) }
    }

    fn begin(&mut self, space: &Space<'_>) {
        let extra = space.air.obstacles.index(space.air).map_or(0, |index| index.nodes.len());
        let count = space.air.roadmap.nodes.len() + extra;
        self.search = self.search.wrapping_add(1);
        if self.search == 0 {
            (self.search, self.visits) = (1, Vec::new());
        }
        self.visits.resize(count.max(self.visits.len()), Visit::default());
        if is_lazy(space) {
            self.points.resize(count.max(self.points.len()), DVec3::NAN);
        }
        self.open.clear();
        self.offers.clear();
    }

    /// Where a node is for this search. It is nothing finite if it cannot be used.
    #[inline]
    fn point(&mut self, space: &Space<'_>, node: u32) -> DVec3 {
        let visit = &mut self.visits[node as usize];
        if visit.search != self.search {
            *visit = Visit { search: self.search, parent: START, cost: f32::INFINITY, is_closed: false };
            if is_lazy(space) {
                self.points[node as usize] = moved(space, node).unwrap_or(DVec3::NAN);
            }
        }
        if is_lazy(space) { self.points[node as usize] } else { space.air.roadmap.point(node) }
    }

    /// Finds the nodes that a straight flight joins an end to.
    fn join(&mut self, space: &Space<'_>, end: DVec3, which: usize) {
        let roadmap = &space.air.roadmap;
        self.ends[which].clear();
        let mut found = std::mem::take(&mut self.found);
        for (most, tried) in TRIED.into_iter().zip([0, TRIED[0]]) {
            roadmap.nearest(
                end,
                most,
                |node| f64::from(roadmap.nodes[node as usize].clearance) >= space.radius,
                &mut found,
            );
            for &(_, node) in found.iter().skip(tried) {
                let point = self.point(space, node);
                if self.ends[which].len() < KEPT && point.is_finite() {
                    self.work += WORK[1];
                    self.ends[which].extend(space.is_clear(end, point).then_some(node));
                }
            }
            // A node that leads nowhere at this size is no use alone.
            let leads_on =
                |&node: &u32| roadmap.neighbors(node).first().is_some_and(|edge| f64::from(edge.1) >= space.radius);
            if self.ends[which].iter().any(leads_on) {
                self.ends[which].retain(leads_on);
                break;
            }
        }
        self.found = found;
    }

    /// Gives the last node before the goal, or if it is not reached, the node that is nearest to it.
    fn search(&mut self, space: &Space<'_>, start: DVec3, goal: DVec3) -> (u32, bool) {
        let (roadmap, is_lazy) = (&*space.air.roadmap, is_lazy(space));
        let extra: Option<&Index> = space.air.obstacles.index(space.air);
        let at_goal = self.ends[1].first().map_or([0.0; LANDMARKS], |&node| roadmap.landmarks[node as usize]);
        let slack = self.ends[1].first().map_or(0.0, |&node| roadmap.point(node).distance(goal));
        let heuristic = |node: u32, point: DVec3| {
            let apart =
                |from: &[f32; LANDMARKS]| (0..LANDMARKS).map(|it| (from[it] - at_goal[it]).abs()).fold(0.0, max);
            let by_landmarks = roadmap.landmarks.get(node as usize).filter(|_| !space.has_limits).map_or(0.0, apart);
            HASTE * max(point.distance(goal), f64::from(by_landmarks) - slack)
        };
        let offer = |this: &mut Self, node: u32, parent: u32, from: DVec3, cost: f64| {
            let point = this.point(space, node);
            let (cost, visit) = (cost + from.distance(point), &mut this.visits[node as usize]);
            // An edge that is yet to be tested may fail, so it cannot rule another out.
            if !visit.is_closed && (cost as f32) < visit.cost {
                visit.cost = if is_lazy { visit.cost } else { cost as f32 };
                this.open.push(cost + heuristic(node, point), this.offers.len() as u32);
                this.offers.push((node, parent, cost as f32));
            }
        };
        for first in 0..self.ends[0].len() {
            offer(self, self.ends[0][first], START, start, 0.0);
        }

        let mut nearest = (start.distance(goal), START);
        while let Some((_, id)) = self.open.pop() {
            let (node, parent, cost) = self.offers[id as usize];
            if self.visits[node as usize].is_closed {
                continue;
            }
            let point = self.point(space, node);
            if is_lazy && parent != START {
                let from = self.point(space, parent);
                let is_stored = !space.has_limits && (node.max(parent) as usize) < roadmap.nodes.len();
                self.work += WORK[1];
                if !(if is_stored { space.is_free_of_obstacles(from, point) } else { space.is_clear(from, point) }) {
                    continue;
                }
            }
            self.work += WORK[0];
            self.visits[node as usize] = Visit { search: self.search, parent, cost, is_closed: true };
            if self.ends[1].contains(&node) {
                return (node, true);
            }
            nearest = min(nearest, (point.distance(goal), node));
            let stored = if (node as usize) < roadmap.nodes.len() { roadmap.neighbors(node) } else { &[] };
            for &(other, _) in stored.iter().take_while(|edge| f64::from(edge.1) >= space.radius) {
                offer(self, other, node, point, cost.into());
            }
            for other in extra.into_iter().flat_map(|extra| extra.neighbors(node)) {
                offer(self, other, node, point, cost.into());
            }
        }
        (nearest.1, false)
    }
}

/// How far a start may be moved to be clear.
pub(crate) fn reach_of(space: &Space<'_>, point: DVec3) -> f64 {
    if space.air.obstacles.around(point).is_some() { f64::INFINITY } else { 2.0 * space.radius + 2.0 * space.air.cell }
}

#[inline]
fn is_lazy(space: &Space<'_>) -> bool {
    space.has_limits || space.obstacles.is_some()
}

/// Where a node is for a traveler, if it is of any use.
fn moved(space: &Space<'_>, node: u32) -> Option<DVec3> {
    let (air, count) = (space.air, space.air.roadmap.nodes.len());
    let (point, clearance) = match air.roadmap.nodes.get(node as usize) {
        Some(own) => (own.at.coordinates(), f64::from(own.clearance)),
        None => air
            .obstacles
            .index(air)
            .map(|index| index.nodes[node as usize - count])
            .map(|[at, out]| (at + out * space.radius, 0.0))?,
    };
    let inside = within(space.bounds, point);
    let inside = within(space.bounds, inside.with_y(space.height_in_band(inside, MARGIN)));
    let farthest = clearance
        + FARTHEST_MOVE * air.cell
        + space.altitude.map_or(0.0, |[least, most]| MARGIN * min(most - least, DEEP * air.cell));
    (inside.distance(point) <= farthest).then_some(inside)
}
