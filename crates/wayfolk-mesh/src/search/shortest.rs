//! Shortest any-angle paths, after Polyanya (Cui, Harabor and Grastien, IJCAI 2017).
//!
//! A *root* is the start, or a corner with the best known way to it. Its [cones](super::cones) are pushed across one
//! polygon at a time. A corner that a cone sees becomes a root, and when its turn comes it sends new cones into the shadow
//! behind it. Where a link lands is a root too, which sends cones all round.
//!
//! Corners are told apart by their fans and goals by their polygons, so floors may overlap in plan.

use glam::DVec2;
use wayfolk_core::math::max;
use wayfolk_core::{LinkId, MinHeap};

use super::Progress;
use super::cones::{Cone, Shadow, Watcher};
use super::ends::Ends;
#[cfg(feature = "guides")]
use super::guides::Turn;
use super::path::Waypoint;
use crate::NONE;
use crate::polygons::{Edge, Exit, Spoke};
use crate::query::Visited;
use crate::view::{Spot, View};

/// Ways to a corner that differ by less than this, in steps, are equally long.
const TIE: f64 = 1e-6;

#[derive(Clone, Copy, Debug)]
struct Root {
    at: DVec2,
    cost: f64,
    /// No way through it is shorter.
    bound: f64,
    /// Its entry in the least costs; none for the start.
    slot: u32,
    /// The root before it, and the polygon by which the way leaves that root. After a hop, that is found only at the end.
    source: Source,
    /// If a link lands on it, that link's entry in the links taken.
    landing: u32,
}

#[derive(Clone, Copy, Debug)]
struct Source {
    root: u32,
    departure: u32,
}

#[derive(Clone, Copy, Debug)]
enum Node {
    Cone(Source, Cone),
    Turn { root: u32, spoke: Spoke, sides: [bool; 2], is_all_round: bool },
    Landing(Source),
    Goal { source: Source, goal: u32, polygon: u32 },
}

#[derive(Clone, Debug, Default)]
pub(super) struct ShortestSearch {
    open: MinHeap,
    nodes: Vec<Node>,
    roots: Vec<Root>,
    /// The corners and landings seen so far, and in the same order the least cost of each.
    seen: Visited,
    least_costs: Vec<f64>,
    /// Each link that a root stands at the end of: its id, its entrance and its cost.
    links: Vec<(LinkId, Spot, f64)>,
    /// How many nodes it has taken up, and polygons crossed.
    pub work: u64,
}

impl ShortestSearch {
    pub fn begin(&mut self, view: &View<'_>, ends: &Ends) {
        self.work = 0;
        self.open.clear();
        self.nodes.clear();
        self.roots.clear();
        self.least_costs.clear();
        self.links.clear();
        self.seen.reset(view.name_count());
        let source = Source { root: NONE, departure: NONE };
        self.roots.push(Root {
            at: view.origin_of(ends.starts[0]),
            cost: 0.0,
            bound: 0.0,
            slot: NONE,
            source,
            landing: NONE,
        });
        for start in &ends.starts {
            // A start on an edge is in the next polygon too, and radiates from there.
            self.step(view, ends, Source { root: 0, departure: start.polygon })
                .radiate(Shadow::default(), &ends.starts);
        }
    }

    pub fn run(&mut self, view: &View<'_>, ends: &Ends, budget: u64, route: &mut Vec<Waypoint>) -> Progress {
        let limit = self.work.saturating_add(budget);
        while self.work < limit {
            let Some((_, node)) = self.open.pop() else { return Progress::Exhausted };
            self.work += 1;
            match self.nodes[node as usize] {
                Node::Cone(source, cone) if self.is_current(source.root) => self.step(view, ends, source).follow(cone),
                #[cfg(feature = "guides")]
                Node::Turn { root, spoke, sides, is_all_round } if ends.hops && self.is_current(root) => {
                    let Root { at, source, .. } = self.roots[root as usize];
                    let onward = if is_all_round { DVec2::ZERO } else { at - self.roots[source.root as usize].at };
                    self.step(view, ends, Source { root, departure: NONE }).hop(Turn { spoke, onward, sides });
                }
                Node::Turn { root, spoke, sides, is_all_round } if self.is_current(root) => {
                    for anticlockwise in [false, true].into_iter().filter(|&side| sides[usize::from(side)]) {
                        let onward = (!is_all_round).then(|| self.onward(root, anticlockwise));
                        view.shadow(spoke, onward, anticlockwise, |departure, shadow| {
                            self.step(view, ends, Source { root, departure }).radiate(shadow, &[]);
                        });
                    }
                }
                Node::Landing(source) if self.is_current(source.root) => {
                    self.step(view, ends, source).radiate(Shadow::default(), &[]);
                }
                Node::Goal { source, goal, polygon } => {
                    self.write_route(view, source, Spot { at: ends.goals[goal as usize].0, polygon }, route);
                    route[0].spot.at = ends.starts[0].at;
                    return Progress::Found(goal);
                }
                _ => {}
            }
        }
        Progress::Paused
    }

    #[cfg_attr(not(feature = "guides"), allow(unused_variables))]
    fn write_route(&self, view: &View<'_>, mut source: Source, goal: Spot, route: &mut Vec<Waypoint>) {
        route.clear();
        route.push(Waypoint::walked_to(goal));
        while let Some(root) = self.roots.get(source.root as usize) {
            let spot = Spot { at: root.at, polygon: source.departure };
            match self.links.get(root.landing as usize) {
                Some(&(link, entrance, cost)) => {
                    route.push(Waypoint { link: Some(link), cost: Some(cost), ..Waypoint::walked_to(spot) });
                    route.push(Waypoint::walked_to(entrance));
                }
                None => {
                    let corner = self.seen.members().get(root.slot as usize).copied().unwrap_or(NONE);
                    #[cfg(feature = "guides")]
                    let spot = match spot.polygon {
                        NONE => Spot {
                            polygon: view.departure(view.polygons.spoke_of(corner), route[route.len() - 1].spot),
                            ..spot
                        },
                        _ => spot,
                    };
                    route.push(Waypoint { corner, ..Waypoint::walked_to(spot) });
                }
            }
            source = root.source;
        }
        route.reverse();
    }

    /// No shorter way to this root's corner has been found since it was made.
    #[inline]
    fn is_current(&self, root: u32) -> bool {
        let root = &self.roots[root as usize];
        self.least_costs.get(root.slot as usize).is_none_or(|&least| least == root.cost)
    }

    /// The line that arrives at a root, and bounds its shadow on one side.
    fn onward(&self, root: u32, anticlockwise: bool) -> DVec2 {
        let Root { at, source, .. } = self.roots[root as usize];
        let before = &self.roots[source.root as usize];
        // Lines from these are rounded. A shadow a hair too wide leaves no vertex between light and shade.
        let is_rounded = source.root == 0 || before.landing != NONE;
        let (onward, hair) = (at - before.at, if anticlockwise { 1e-8 } else { -1e-8 });
        if is_rounded { onward - onward.perp() * hair } else { onward }
    }

    #[inline]
    fn step<'a>(&'a mut self, view: &'a View<'a>, ends: &'a Ends, source: Source) -> Step<'a> {
        Step { root: self.roots[source.root as usize], search: self, view, ends, source }
    }

    /// Takes a cost as the least for a corner or a landing, if it is, and gives its entry.
    #[cfg_attr(feature = "guides", inline(always))]
    fn improve(&mut self, name: u32, cost: f64) -> Option<u32> {
        let slot = match self.seen.position(name) {
            Some(slot) if cost >= self.least_costs[slot] - TIE => return None,
            Some(slot) => slot,
            None => {
                self.seen.insert(name);
                self.least_costs.push(cost);
                self.least_costs.len() - 1
            }
        };
        self.least_costs[slot] = cost;
        Some(slot as u32)
    }

    #[cfg_attr(feature = "guides", inline(always))]
    fn push(&mut self, estimate: f64, node: Node) {
        self.open.push(estimate, self.nodes.len() as u32);
        self.nodes.push(node);
    }
}

/// The work on one node.
struct Step<'a> {
    search: &'a mut ShortestSearch,
    view: &'a View<'a>,
    ends: &'a Ends,
    root: Root,
    source: Source,
}

impl Step<'_> {
    fn radiate(&mut self, shadow: Shadow, entered: &[Spot]) {
        let origin = Spot { at: self.root.at, polygon: self.source.departure };
        self.look_for_ends(origin.polygon, |_| true);
        self.view.radiate(origin, shadow, entered, self);
    }

    #[inline]
    fn follow(&mut self, mut cone: Cone) {
        loop {
            self.look_for_ends(cone.entry.polygon, |toward| cone.holds(toward));
            match self.view.cross(self.root.at, &cone, self) {
                // The only cone that comes out is spared the queue.
                Some((only, _, false)) => (cone, self.search.work) = (only, self.search.work + 1),
                Some((last, ends, true)) => return self.queue(last, ends),
                None => return,
            }
        }
    }

    #[cfg(feature = "guides")]
    #[inline]
    fn hop(&mut self, turn: Turn) {
        let Self { view, ends, root, .. } = *self;
        let straight = root.cost + root.at.distance(ends.goals[0].0);
        // A bound above the straight line shows that the goal is out of sight.
        if root.bound <= straight + TIE
            && let Some([departure, polygon]) = turn.line_to_goal(view, ends, &mut self.search.work)
        {
            self.search.push(straight, Node::Goal { source: Source { departure, ..self.source }, goal: 0, polygon });
        }
        self.search.work += turn.hop(view, |spoke, onward| self.see(spoke, onward));
    }

    /// Takes the goals and the links in a polygon that the root sees.
    #[inline]
    fn look_for_ends(&mut self, polygon: u32, sees: impl Fn(DVec2) -> bool) {
        let Self { root, source, .. } = *self;
        for (goal, at) in self.ends.goals_in(polygon).filter(|goal| sees(goal.1 - root.at)) {
            self.search.push(root.cost + at.distance(root.at), Node::Goal { source, goal, polygon });
        }
        if self.view.polygons.convex(polygon).has_exits {
            self.view.exits(polygon).filter(|exit| sees(exit.from.at - root.at)).for_each(|exit| self.take_link(exit));
        }
    }

    #[cold]
    fn take_link(&mut self, exit: &Exit) {
        let (root, source, search) = (self.root, self.source, &mut *self.search);
        let (at, cost) = (exit.to.at, root.cost + root.at.distance(exit.from.at) + exit.cost);
        let Some(slot) = search.improve(self.view.landing_name(exit), cost) else { return };
        let bound = cost + self.ends.estimate(|goal| goal.distance(at));
        search.roots.push(Root { at, cost, bound, slot, source, landing: search.links.len() as u32 });
        search.links.push((exit.link, exit.from, exit.cost));
        search.push(bound, Node::Landing(Source { root: search.roots.len() as u32 - 1, departure: exit.to.polygon }));
    }

    /// Queues a cone by the shortest way through it to a goal. `near` and `far` are its edge's ends, from the root.
    #[cfg_attr(feature = "guides", inline(always))]
    fn queue(&mut self, cone: Cone, [near, far]: [DVec2; 2]) {
        let along = far - near;
        let estimate = self.ends.estimate(|goal| {
            let mut goal = goal - self.root.at;
            // A goal on the root's side of the edge is as far, through the edge, as its mirror image.
            let this_side = along.perp_dot(goal - near);
            if this_side > 0.0 {
                goal -= along.perp() * (2.0 * this_side / along.length_squared());
            }
            let (past_right, past_left) = (cone.right.perp_dot(goal), cone.left.perp_dot(goal));
            if past_right >= 0.0 && past_left <= 0.0 {
                return goal.length();
            }
            let border = if past_right < 0.0 { cone.right } else { cone.left };
            // A root in line with the edge makes this 0 / 0, which must not reach the queue.
            let share = near.perp_dot(along) / border.perp_dot(along);
            let pivot = if share.is_finite() { border * share } else { DVec2::ZERO };
            pivot.length() + pivot.distance(goal)
        });
        self.search.push(max(self.root.cost + estimate, self.root.bound), Node::Cone(self.source, cone));
    }
}

impl Watcher for Step<'_> {
    /// Even a way that cannot turn at the corner counts, since it rules out longer ones.
    #[inline]
    fn see(&mut self, spoke: Spoke, onward: DVec2) {
        let Some((name, corner)) = self.view.corner(spoke) else { return };
        let is_all_round = corner.is_all_round();
        // A line through such a corner can go on along either of two floors. The discount makes the route name it.
        let cost = self.root.cost + onward.length() - if is_all_round { 4.0 * TIE } else { 0.0 };
        let Some(slot) = self.search.improve(name, cost) else { return };
        let sides = corner.shadows(onward);
        if sides != [false; 2] {
            let at = self.view.polygons.edge(spoke.edge).from;
            let left = self.ends.estimate(|goal| goal.distance(at));
            #[cfg(feature = "guides")]
            let left = self.ends.bearings.as_ref().map_or(left, |goal| max(left, goal.least_from(self.view, spoke)));
            let bound = cost + left;
            self.search.roots.push(Root { at, cost, bound, slot, source: self.source, landing: NONE });
            self.search
                .push(bound, Node::Turn { root: self.search.roots.len() as u32 - 1, spoke, sides, is_all_round });
        }
    }

    #[inline]
    fn looks_through(&self, edge: &Edge) -> bool {
        self.ends.leads_on(self.view, edge)
    }

    #[inline]
    fn pass(&mut self, cone: Cone, ends: [DVec2; 2]) {
        self.queue(cone, ends);
    }
}
