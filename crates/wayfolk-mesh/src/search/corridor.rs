//! A* from edge to edge. It finds a corridor of polygons, in which the path is then pulled tight.
//!
//! A *label* is the best known way to a stretch of an edge, and ends wherever in that stretch suits it. For the plain
//! corridor method a stretch is a whole edge. With costs, edges are cut finer, as in Lanthier, Maheshwari and Sack
//! (2001). A way goes straight from its last bend for as long as that is in sight and the price stays the same, as in
//! Theta* (Nash and others, 2007), so that edges within one area put no zigzag into its cost.

use std::ops::Range;

use glam::DVec2;
use wayfolk_core::math::{clamp, max, min};
use wayfolk_core::{LinkId, MinHeap};

use super::Progress;
use super::ends::Ends;
use super::path::Waypoint;
use super::tighten::{Crossing, Tightener};
use crate::NONE;
use crate::lattice::TOUCH;
use crate::polygons::Spoke;
use crate::query::Visited;
use crate::view::{Spot, View};

/// The length of a stretch, as a share of the length of the ways through it.
const FINENESS: f64 = 1.0 / 24.0;

/// A point that a way goes straight from, and the cost of getting there.
#[derive(Clone, Copy, Debug, Default)]
struct Bend {
    at: DVec2,
    cost: f64,
    /// The right and the left limit of what it sees ahead; zero for none.
    window: [DVec2; 2],
}

#[derive(Clone, Copy, Debug)]
enum Arrival {
    Start,
    /// By this edge of the label's polygon.
    Edge(u32),
    Link {
        link: LinkId,
        entrance: Spot,
        cost: f64,
    },
    Goal(u32),
}

#[derive(Clone, Copy, Debug)]
struct Label {
    /// Where it ends, in the polygon that it is about to cross.
    spot: Spot,
    cost: f64,
    walked: f64,
    bend: Bend,
    parent: u32,
    arrival: Arrival,
}

#[derive(Clone, Copy, Debug)]
struct Stretch {
    /// Its ends, as shares of its edge.
    shares: [f64; 2],
    /// Its label, and that label's estimate, which is negative once it is settled.
    label: u32,
    estimate: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct CorridorSearch {
    /// Holds stretches.
    open: MinHeap,
    stretches: Vec<Stretch>,
    labels: Vec<Label>,
    /// The edges and landings met so far, and in the same order their stretches.
    seen: Visited,
    runs: Vec<Range<usize>>,
    is_fine: bool,
    /// None if every price is 1.
    least_price: Option<f64>,
    crossings: Vec<Crossing>,
    tightener: Tightener,
}

impl CorridorSearch {
    pub fn begin(&mut self, view: &View<'_>, ends: &Ends, is_fine: bool) {
        self.open.clear();
        self.stretches.clear();
        self.labels.clear();
        self.runs.clear();
        self.seen.reset(view.name_count());
        (self.is_fine, self.least_price) = (is_fine, view.least_price());
        for &spot in &ends.starts {
            let (bend, stretch) = (Bend { at: spot.at, ..Bend::default() }, self.add_stretch([0.0; 2]));
            self.offer(
                ends,
                stretch,
                Label { spot, cost: 0.0, walked: 0.0, bend, parent: NONE, arrival: Arrival::Start },
            );
        }
    }

    /// In the units of the shortest search. A label takes about as long as a polygon does there.
    pub fn work(&self) -> u64 {
        (self.labels.len() + self.stretches.len()) as u64
    }

    pub fn run(&mut self, view: &View<'_>, ends: &Ends, budget: u64, route: &mut Vec<Waypoint>) -> Progress {
        for _ in 0..budget {
            let Some((_, stretch)) = self.open.pop() else { return Progress::Exhausted };
            let Stretch { label, estimate, .. } = &mut self.stretches[stretch as usize];
            if std::mem::replace(estimate, -1.0) < 0.0 {
                continue;
            }
            let label = *label;
            if let Arrival::Goal(goal) = self.labels[label as usize].arrival {
                self.write_route(view, ends, label, route);
                return Progress::Found(goal);
            }
            self.expand(view, ends, label);
        }
        Progress::Paused
    }

    fn price(&self, view: &View<'_>, polygon: u32) -> f64 {
        if self.least_price.is_some() { view.price(polygon) } else { 1.0 }
    }

    fn expand(&mut self, view: &View<'_>, ends: &Ends, parent: u32) {
        let label = self.labels[parent as usize];
        let (polygon, price) = (label.spot.polygon, self.price(view, label.spot.polygon));
        let cost_to = |at: DVec2| {
            let [right, left] = label.bend.window.map(|limit| limit.perp_dot(at - label.bend.at));
            let (from, cost) = if right >= 0.0 && left <= 0.0 {
                (label.bend.at, label.bend.cost)
            } else {
                (label.spot.at, label.cost)
            };
            cost + price * from.distance(at)
        };
        for (goal, at) in ends.goals_in(polygon) {
            let (spot, stretch) = (Spot { at, polygon }, self.add_stretch([0.0; 2]));
            self.offer(ends, stretch, Label { spot, cost: cost_to(at), parent, arrival: Arrival::Goal(goal), ..label });
        }
        for exit in view.exits(polygon) {
            let arrival = Arrival::Link { link: exit.link, entrance: exit.from, cost: view.link_cost(exit) };
            let (spot, cost) = (exit.to, cost_to(exit.from.at) + view.link_cost(exit));
            let (bend, walked) =
                (Bend { at: spot.at, cost, ..Bend::default() }, label.walked + label.spot.at.distance(exit.from.at));
            let stretch = self.stretches_of(view.landing_name(exit), |search| _ = search.add_stretch([0.0; 2])).start;
            self.offer(ends, stretch, Label { spot, cost, walked, bend, parent, arrival });
        }
        let convex = view.polygons.convex(polygon);
        for edge in convex.first..convex.end {
            let exit = view.polygons.edge(edge);
            // With costs, a dead end can be worth a visit, to run along its cheap edge.
            if self.least_price.map_or(ends.leads_on(view, exit), |_| view.is_open(exit)) {
                let changes_price = exit.is_border && self.price(view, exit.neighbor) != price;
                if changes_price || !matches!(label.arrival, Arrival::Edge(entry) if entry == edge) {
                    self.cross(view, ends, parent, Spoke { polygon, edge }, price, changes_price);
                }
            }
        }
    }

    /// Offers a label's way to each stretch of an edge of its polygon.
    fn cross(&mut self, view: &View<'_>, ends: &Ends, parent: u32, exit: Spoke, price: f64, changes_price: bool) {
        let (label, edge) = (self.labels[parent as usize], view.polygons.edge(exit.edge));
        let (start, [along, _]) = view.polygons.sector(exit);
        let (aim, pull) = (ends.aim(label.spot.at), self.least_price.unwrap_or(1.0) / price);
        let bends = [label.bend, Bend { at: label.spot.at, cost: label.cost, ..Bend::default() }];
        let ways =
            bends.map(|bend| (bend, bend.sees(start, along), best_share(bend.at - start, aim - start, along, pull)));
        let whole_way = |share: f64| {
            let at = start + along * share;
            label.walked + label.spot.at.distance(at) + ends.estimate(|goal| goal.distance(at))
        };
        let [middle, foot] =
            [ways[1].2, (aim - start).dot(along) / along.length_squared()].map(|share| clamp(share, 0.0, 1.0));
        let cut = |search: &mut Self| search.cut(middle, foot, &|share| whole_way(share) / along.length());
        for stretch in self.stretches_of(exit.edge, cut) {
            let Stretch { shares: [low, high], estimate, .. } = self.stretches[stretch];
            if estimate < 0.0 {
                continue;
            }
            let reach = |(bend, seen, best): (Bend, [f64; 2], f64)| {
                let [low, high] = [max(low, seen[0]), min(high, seen[1])];
                let at = start + along * clamp(best, low, high);
                let cost = if low <= high { bend.cost + price * bend.at.distance(at) } else { f64::INFINITY };
                (cost + pull * price * at.distance(aim), bend, seen, at, cost)
            };
            let [straight, bent] = ways.map(reach);
            let (_, mut bend, seen, at, cost) = if straight.0 <= bent.0 + TOUCH { straight } else { bent };
            bend.window = seen.map(|share| start + along * share - bend.at);
            // A window with no width would also hold the line behind its bend.
            if changes_price || (seen[1] - seen[0]) * along.perp_dot(bend.at - start) <= 1e-3 * along.length() {
                bend = Bend { at, cost, ..Bend::default() };
            }
            let (spot, walked) = (Spot { at, polygon: edge.neighbor }, label.walked + label.spot.at.distance(at));
            self.offer(ends, stretch, Label { spot, cost, walked, bend, parent, arrival: Arrival::Edge(edge.twin) });
        }
    }

    /// The stretches of an edge or a landing, which `add` makes the first time.
    fn stretches_of(&mut self, name: u32, add: impl FnOnce(&mut Self)) -> Range<usize> {
        if self.seen.insert(name) {
            let first = self.stretches.len();
            add(self);
            self.runs.push(first..self.stretches.len());
        }
        self.runs[self.seen.position(name).unwrap_or(0)].clone()
    }

    /// Cuts an edge outward from the share `middle`. `whole_way` is about the length of a way through a share, in
    /// lengths of the edge. Each end is a stretch by itself, so that a way can bend exactly there. So is the `foot`, the
    /// share nearest to the goal, which is the way in if the goal lies in costly ground.
    fn cut(&mut self, middle: f64, foot: f64, whole_way: &dyn Fn(f64) -> f64) {
        if !self.is_fine {
            self.add_stretch([0.0, 1.0]);
            return;
        }
        let length = |share: f64| max(FINENESS * whole_way(share), 1e-4);
        let mut ends = [max(middle - length(middle) / 2.0, 0.0), min(middle + length(middle) / 2.0, 1.0)];
        for shares in [ends, [0.0; 2], [1.0; 2]].into_iter().chain((0.0 < foot && foot < 1.0).then_some([foot; 2])) {
            self.add_stretch(shares);
        }
        while ends[0] > 0.0 {
            let high = ends[0];
            ends[0] = max(high - length(high), 0.0);
            self.add_stretch([ends[0], high]);
        }
        while ends[1] < 1.0 {
            let low = ends[1];
            ends[1] = min(low + length(low), 1.0);
            self.add_stretch([low, ends[1]]);
        }
    }

    fn add_stretch(&mut self, shares: [f64; 2]) -> usize {
        self.stretches.push(Stretch { shares, label: NONE, estimate: f64::INFINITY });
        self.stretches.len() - 1
    }

    fn offer(&mut self, ends: &Ends, number: usize, label: Label) {
        let estimate =
            label.cost + self.least_price.unwrap_or(1.0) * ends.estimate(|goal| goal.distance(label.spot.at));
        let stretch = &mut self.stretches[number];
        if estimate < stretch.estimate {
            stretch.estimate = estimate;
            match self.labels.get_mut(stretch.label as usize) {
                Some(known) => *known = label,
                None => {
                    stretch.label = self.labels.len() as u32;
                    self.labels.push(label);
                }
            }
            self.open.push(estimate, number as u32);
        }
    }

    /// Pulls each walk between links tight, from the last to the first.
    fn write_route(&mut self, view: &View<'_>, ends: &Ends, goal: u32, route: &mut Vec<Waypoint>) {
        let Label { spot: mut end, mut parent, .. } = self.labels[goal as usize];
        route.clear();
        self.crossings.clear();
        while let Some(&Label { spot, arrival, parent: before, .. }) = self.labels.get(parent as usize) {
            parent = before;
            // A goal on an edge or a vertex may be in an earlier polygon too.
            if route.is_empty()
                && self.least_price.is_none()
                && ends.goals_in(spot.polygon).any(|goal| goal.1 == end.at)
            {
                end.polygon = spot.polygon;
                self.crossings.clear();
            }
            if let Arrival::Edge(edge) = arrival {
                self.crossings.push(Crossing { portal: Spoke { polygon: spot.polygon, edge }, at: spot.at });
                continue;
            }
            self.crossings.reverse();
            route.extend(
                self.tightener.pull(view, spot, &mut self.crossings, end, self.least_price.is_some()).iter().rev(),
            );
            self.crossings.clear();
            if let (Arrival::Link { link, entrance, cost }, Some(landing)) = (arrival, route.last_mut()) {
                (landing.link, landing.cost, end) = (Some(link), Some(cost), entrance);
            }
        }
        route.reverse();
    }
}

impl Bend {
    /// The shares of an edge between which it is in sight. The first is the greater if none of it is.
    fn sees(&self, start: DVec2, along: DVec2) -> [f64; 2] {
        let mut shares = [0.0, 1.0];
        for (limit, sign) in self.window.into_iter().zip([1.0, -1.0]) {
            let [first, last] = [start, start + along].map(|end| sign * limit.perp_dot(end - self.at));
            match (first < 0.0, last < 0.0) {
                (true, true) => return [1.0, 0.0],
                (true, false) => shares[0] = max(shares[0], first / (first - last)),
                (false, true) => shares[1] = min(shares[1], first / (first - last)),
                (false, false) => {}
            }
        }
        shares
    }
}

/// About where a way from one point to another best crosses the line from the origin along `along`, as a share of
/// that. `pull` is the price after it over the price before. This is Snell's law for small angles; with equal prices it
/// is exact.
fn best_share(from: DVec2, to: DVec2, along: DVec2, pull: f64) -> f64 {
    let (before, after) = (pull * along.perp_dot(from).abs(), along.perp_dot(to).abs());
    let between = if before > 0.0 { from + (to - from) * (before / (before + after)) } else { from };
    between.dot(along) / along.length_squared()
}
