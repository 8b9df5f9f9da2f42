//! A* over polygons. It finds a corridor, in which the funnel then finds the shortest path.

use glam::DVec2;
use wayfolk_core::MinHeap;
use wayfolk_core::math::clamp;

use super::Progress;
use super::ends::Ends;
use super::funnel::Funnel;
use super::shortest::leads_on;
use crate::NONE;
use crate::polygons::{Polygons, Spoke};
use crate::query::Visited;
use crate::view::Spot;

/// The best known way into a polygon.
#[derive(Clone, Copy, Debug)]
struct Visit {
    at: DVec2,
    cost: f64,
    /// The polygon's edge that the way comes in by; none at the start.
    entry: u32,
    closed: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct CorridorSearch {
    /// Holds polygons, and, numbered after them, entries of the goal polygons.
    open: MinHeap,
    seen: Visited,
    /// In the order of `seen`.
    visits: Vec<Visit>,
    portals: Vec<Spoke>,
    funnel: Funnel,
}

impl CorridorSearch {
    pub fn begin(&mut self, polygons: &Polygons, ends: &Ends) {
        self.open.clear();
        self.visits.clear();
        self.seen.reset(polygons.convexes.len());
        for start in &ends.starts {
            self.offer(ends, start.polygon, Visit { at: start.at, cost: 0.0, entry: NONE, closed: false });
        }
    }

    pub fn run(&mut self, polygons: &Polygons, ends: &Ends, budget: u64, route: &mut Vec<Spot>) -> Progress {
        let count = polygons.convexes.len() as u32;
        for _ in 0..budget {
            let Some((_, polygon)) = self.open.pop() else { return Progress::Exhausted };
            if let Some(arrival) = polygon.checked_sub(count) {
                let (polygon, goal) = ends.goal_polygons[arrival as usize];
                self.write_route(polygons, ends, Spot { at: ends.goals[goal as usize].0, polygon }, route);
                return Progress::Found(goal);
            }
            let Some(slot) = self.seen.position(polygon).filter(|&slot| !self.visits[slot].closed) else { continue };
            self.visits[slot].closed = true;
            let Visit { at, cost, .. } = self.visits[slot];
            if ends.wanted.contains(polygon) {
                for (arrival, &(_, goal)) in ends.goal_polygons.iter().enumerate().filter(|entry| entry.1.0 == polygon)
                {
                    self.open.push(cost + at.distance(ends.goals[goal as usize].0), count + arrival as u32);
                }
            }
            for (edge, to) in polygons.sides(polygon).filter(|(edge, _)| leads_on(edge, ends)) {
                let crossing = crossing_toward(at, ends.goals[0].0, edge.from, to);
                let visit = Visit { at: crossing, cost: cost + at.distance(crossing), entry: edge.twin, closed: false };
                self.offer(ends, edge.neighbor, visit);
            }
        }
        Progress::Paused
    }

    fn offer(&mut self, ends: &Ends, polygon: u32, visit: Visit) {
        let estimate = |visit: &Visit| visit.cost + ends.least_over_goals(|goal| goal.distance(visit.at));
        match self.seen.position(polygon).map(|slot| &mut self.visits[slot]) {
            Some(known) if known.closed || known.entry == NONE || estimate(known) <= estimate(&visit) => return,
            Some(known) => *known = visit,
            None => {
                self.seen.insert(polygon);
                self.visits.push(visit);
            }
        }
        self.open.push(estimate(&visit), polygon);
    }

    fn write_route(&mut self, polygons: &Polygons, ends: &Ends, goal: Spot, route: &mut Vec<Spot>) {
        self.portals.clear();
        let mut polygon = goal.polygon;
        while let Some(edge) =
            self.seen.position(polygon).map(|slot| self.visits[slot].entry).filter(|&edge| edge != NONE)
        {
            self.portals.push(Spoke { polygon, edge });
            polygon = polygons.edge(edge).neighbor;
        }
        self.portals.reverse();
        self.funnel.pull_tight(polygons, Spot { at: ends.starts[0].at, polygon }, &self.portals, goal, route);
    }
}

/// The point of the edge from `a` to `b` on the shortest way through it from `from` to `goal`.
fn crossing_toward(from: DVec2, goal: DVec2, a: DVec2, b: DVec2) -> DVec2 {
    let along = b - a;
    let (from_off, goal_off) = (along.perp_dot(from - a).abs(), along.perp_dot(goal - a).abs());
    let between = if from_off > 0.0 { from + (goal - from) * (from_off / (from_off + goal_off)) } else { from };
    a + along * clamp((between - a).dot(along) / along.length_squared(), 0.0, 1.0)
}
