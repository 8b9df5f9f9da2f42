//! Shortest any-angle paths, after Polyanya (Cui, Harabor and Grastien, IJCAI 2017).
//!
//! A *root* is the start, or a corner with the best known way to it. A *cone* is the bundle of straight lines from a
//! root through part of an edge; it is pushed across one polygon at a time. A corner that a cone sees becomes a root,
//! and when its turn comes it sends new cones into the shadow behind it.
//!
//! Cones are bounded by directions to vertices, never by computed points, so what a corner sees is decided exactly.
//! Where a link lands is a root too, which sends cones all round.
//! Corners are told apart by their fans and goals by their polygons, so floors may overlap in plan.

use glam::DVec2;
use wayfolk_core::{LinkId, MinHeap};

use super::Progress;
use super::ends::Ends;
use super::path::Waypoint;
use crate::NONE;
use crate::lattice::TOUCH;
use crate::polygons::{Edge, Exit, Spoke};
use crate::query::Visited;
use crate::view::{Spot, View};

/// Ways to a corner that differ by less than this, in steps, are equally long.
const TIE: f64 = 1e-6;

#[derive(Clone, Copy, Debug)]
struct Root {
    at: DVec2,
    cost: f64,
    /// Its entry in the least costs; none for the start.
    slot: u32,
    /// The root before it, and the polygon by which the way leaves that root.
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
struct Cone {
    source: Source,
    /// The edge that it comes in by, in the polygon that it is about to cross.
    entry: Spoke,
    right: DVec2,
    left: DVec2,
}

#[derive(Clone, Copy, Debug)]
enum Node {
    Cone(Cone),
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
        self.roots.push(Root { at: first_root(view, ends.starts[0]), cost: 0.0, slot: NONE, source, landing: NONE });
        for start in &ends.starts {
            self.radiate(view, ends, Source { root: 0, departure: start.polygon }, DVec2::ZERO, true);
        }
    }

    pub fn run(&mut self, view: &View<'_>, ends: &Ends, budget: u64, route: &mut Vec<Waypoint>) -> Progress {
        let limit = self.work.saturating_add(budget);
        while self.work < limit {
            let Some((_, node)) = self.open.pop() else { return Progress::Exhausted };
            self.work += 1;
            match self.nodes[node as usize] {
                Node::Cone(mut cone) if self.is_current(cone.source.root) => {
                    while let Some(only) = self.cross(view, ends, &cone) {
                        cone = only;
                        self.work += 1;
                    }
                }
                Node::Turn { root, spoke, sides, is_all_round } if self.is_current(root) => {
                    for anticlockwise in [false, true] {
                        if sides[usize::from(anticlockwise)] {
                            self.turn(view, ends, root, spoke, anticlockwise, is_all_round);
                        }
                    }
                }
                Node::Landing(source) if self.is_current(source.root) => {
                    self.radiate(view, ends, source, DVec2::ZERO, true);
                }
                Node::Goal { source, goal, polygon } => {
                    self.write_route(source, Spot { at: ends.goals[goal as usize].0, polygon }, route);
                    route[0].spot.at = ends.starts[0].at;
                    return Progress::Found(goal);
                }
                _ => {}
            }
        }
        Progress::Paused
    }

    fn write_route(&self, mut source: Source, goal: Spot, route: &mut Vec<Waypoint>) {
        route.clear();
        route.push(Waypoint::walked_to(goal));
        while let Some(root) = self.roots.get(source.root as usize) {
            let spot = Spot { at: root.at, polygon: source.departure };
            match self.links.get(root.landing as usize) {
                Some(&(link, entrance, cost)) => {
                    route.push(Waypoint { spot, link: Some(link), cost: Some(cost) });
                    route.push(Waypoint::walked_to(entrance));
                }
                None => route.push(Waypoint::walked_to(spot)),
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

    /// Pushes a cone across its polygon. If just one cone comes out it is given back, to spare it the queue.
    #[inline]
    fn cross(&mut self, view: &View<'_>, ends: &Ends, cone: &Cone) -> Option<Cone> {
        let (root, polygon) = (self.roots[cone.source.root as usize], cone.entry.polygon);
        let holds = |toward: DVec2| {
            cone.right.perp_dot(toward) >= -TOUCH * cone.right.length()
                && cone.left.perp_dot(toward) <= TOUCH * cone.left.length()
        };
        for (goal, at) in ends.goals_in(polygon).filter(|goal| holds(goal.1 - root.at)) {
            self.push(root.cost + at.distance(root.at), Node::Goal { source: cone.source, goal, polygon });
        }
        for exit in view.exits(polygon).filter(|exit| holds(exit.from.at - root.at)) {
            self.take_link(view, ends, cone.source, exit);
        }

        let convex = view.polygons.convex(polygon);
        let (mut held, mut count) = (None, 0);
        let mut edge = convex.next(cone.entry.edge);
        let mut near = view.polygons.edge(edge).from - root.at;
        // The far edges run from right to left, as the root sees them.
        while edge != cone.entry.edge {
            let next = convex.next(edge);
            let far = view.polygons.edge(next).from - root.at;
            let (past_right, past_left) = (cone.right.perp_dot(far), cone.left.perp_dot(far));
            if past_right >= 0.0 && past_left <= 0.0 && next != cone.entry.edge {
                self.see(view, ends, &root, cone.source, Spoke { polygon, edge: next });
            }
            let exit = view.polygons.edge(edge);
            if past_right > 0.0 && cone.left.perp_dot(near) < 0.0 && leads_on(view, exit, ends) {
                if let Some((earlier, ends_of_edge)) = held {
                    self.push_cone(ends, &root, earlier, ends_of_edge);
                }
                let right = if cone.right.perp_dot(near) > 0.0 { near } else { cone.right };
                let left = if past_left < 0.0 { far } else { cone.left };
                let entry = Spoke { polygon: exit.neighbor, edge: exit.twin };
                held = Some((Cone { source: cone.source, entry, right, left }, [near, far]));
                count += 1;
            }
            if past_left > 0.0 {
                break;
            }
            (edge, near) = (next, far);
        }
        let (last, ends_of_edge) = held?;
        if count > 1 {
            self.push_cone(ends, &root, last, ends_of_edge);
            return None;
        }
        Some(last)
    }

    /// Sends cones into the shadow on one side of a corner: all of its fan beyond the line that arrives there.
    fn turn(&mut self, view: &View<'_>, ends: &Ends, root: u32, spoke: Spoke, anticlockwise: bool, is_all_round: bool) {
        let Root { at, source, .. } = self.roots[root as usize];
        let sign = if anticlockwise { 1.0 } else { -1.0 };
        let before = &self.roots[source.root as usize];
        let mut onward = at - before.at;
        if source.root == 0 || before.landing != NONE {
            // Lines from these are rounded. A shadow a hair too wide leaves no vertex between light and shade.
            onward -= onward.perp() * (sign * 1e-8);
        }
        let mut in_shadow = is_all_round;
        for spoke in view.fan(spoke, anticlockwise) {
            let directions = view.polygons.sector(spoke).1;
            let (first, last) = (directions[usize::from(!anticlockwise)], directions[usize::from(anticlockwise)]);
            let source = Source { root, departure: spoke.polygon };
            in_shadow |= onward.perp_dot(first) == 0.0 && onward.dot(first) > 0.0;
            if in_shadow {
                self.radiate(view, ends, source, DVec2::ZERO, true);
            } else if sign * onward.perp_dot(last) > 0.0 {
                self.radiate(view, ends, source, onward, anticlockwise);
                in_shadow = true;
            }
        }
    }

    /// Sends a cone through each edge of a polygon that the root is in, but only to one side of `limit`, unless that is
    /// zero.
    fn radiate(&mut self, view: &View<'_>, ends: &Ends, source: Source, limit: DVec2, to_the_left: bool) {
        let (root, polygon) = (self.roots[source.root as usize], source.departure);
        for (goal, at) in ends.goals_in(polygon) {
            self.push(root.cost + at.distance(root.at), Node::Goal { source, goal, polygon });
        }
        view.exits(polygon).for_each(|exit| self.take_link(view, ends, source, exit));
        let beyond = |direction| if to_the_left { limit.perp_dot(direction) } else { direction.perp_dot(limit) };
        let convex = view.polygons.convex(polygon);
        for edge in convex.first..convex.end {
            let exit = view.polygons.edge(edge);
            let (near, far) = (exit.from - root.at, view.polygons.edge(convex.next(edge)).from - root.at);
            if beyond(near) >= 0.0 && near.length_squared() > TOUCH * TOUCH {
                self.see(view, ends, &root, source, Spoke { polygon, edge });
            }
            let is_hidden = limit != DVec2::ZERO && beyond(if to_the_left { far } else { near }) <= 0.0;
            // A start on the edge is in the next polygon too, and radiates from there.
            let is_entered = source.root == 0 && ends.starts.iter().any(|start| start.polygon == exit.neighbor);
            if near.perp_dot(far) > 0.0 && !is_hidden && !is_entered && leads_on(view, exit, ends) {
                let clip = |direction| if beyond(direction) < 0.0 { limit } else { direction };
                let entry = Spoke { polygon: exit.neighbor, edge: exit.twin };
                self.push_cone(ends, &root, Cone { source, entry, right: clip(near), left: clip(far) }, [near, far]);
            }
        }
    }

    /// Notes that a root sees a vertex. Even a way that cannot turn there counts, since it rules out longer ones.
    #[inline]
    fn see(&mut self, view: &View<'_>, ends: &Ends, root: &Root, source: Source, spoke: Spoke) {
        let Some((name, corner)) = view.corner(spoke) else { return };
        let (at, is_all_round) = (view.polygons.edge(spoke.edge).from, corner.is_all_round());
        let onward = at - root.at;
        // A line through such a corner can go on along either of two floors. The discount makes the route name it.
        let cost = root.cost + onward.length() - if is_all_round { 4.0 * TIE } else { 0.0 };
        let Some(slot) = self.improve(name, cost) else { return };
        // There is a shadow only if both walls lie on one side of the line.
        let [first, last] =
            corner.walls.map(|wall| onward.perp_dot(wall) / (wall.abs().element_sum() + f64::MIN_POSITIVE));
        let sides = [first <= 0.0 && last <= 16.0 * TOUCH, last >= 0.0 && first >= -16.0 * TOUCH];
        if sides != [false; 2] {
            self.roots.push(Root { at, cost, slot, source, landing: NONE });
            let turn = Node::Turn { root: self.roots.len() as u32 - 1, spoke, sides, is_all_round };
            self.push(cost + ends.estimate(|goal| goal.distance(at)), turn);
        }
    }

    /// Notes that a root sees the entrance of a link.
    #[cold]
    fn take_link(&mut self, view: &View<'_>, ends: &Ends, source: Source, exit: &Exit) {
        let root = &self.roots[source.root as usize];
        let (at, cost) = (exit.to.at, root.cost + root.at.distance(exit.from.at) + exit.cost);
        let Some(slot) = self.improve(view.landing_name(exit), cost) else { return };
        self.roots.push(Root { at, cost, slot, source, landing: self.links.len() as u32 });
        self.links.push((exit.link, exit.from, exit.cost));
        let landing = Node::Landing(Source { root: self.roots.len() as u32 - 1, departure: exit.to.polygon });
        self.push(cost + ends.estimate(|goal| goal.distance(at)), landing);
    }

    /// Takes a cost as the least for a corner or a landing, if it is, and gives its entry.
    #[inline]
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

    /// Queues a cone by the shortest way through it to a goal. `near` and `far` are its edge's ends, from the root.
    #[inline]
    fn push_cone(&mut self, ends: &Ends, root: &Root, cone: Cone, [near, far]: [DVec2; 2]) {
        let along = far - near;
        let estimate = ends.estimate(|goal| {
            let mut goal = goal - root.at;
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
        self.push(root.cost + estimate, Node::Cone(cone));
    }

    #[inline]
    fn push(&mut self, estimate: f64, node: Node) {
        self.open.push(estimate, self.nodes.len() as u32);
        self.nodes.push(node);
    }
}

/// Where lines from the start are drawn from. Rounding can leave a start a hair behind its wall, from where that wall
/// would hide the corners in line with it. So it is put exactly on a vertex that it touches, or a hair before a wall.
fn first_root(view: &View<'_>, start: Spot) -> DVec2 {
    let mut root = start.at;
    for (edge, to) in view.polygons.sides(start.polygon) {
        if edge.from.distance_squared(start.at) <= TOUCH * TOUCH {
            return edge.from;
        }
        let inward = (to - edge.from).perp();
        if !view.is_open(edge) && inward.dot(start.at - edge.from) < TOUCH / 100.0 * inward.length() {
            root = start.at + inward * (TOUCH / 50.0 / inward.length());
        }
    }
    root
}

/// The edge is no wall, and no way into a dead end without a goal.
#[inline]
pub(super) fn leads_on(view: &View<'_>, edge: &Edge, ends: &Ends) -> bool {
    view.is_open(edge) && (!edge.into_pocket || ends.wanted.contains(edge.neighbor))
}
