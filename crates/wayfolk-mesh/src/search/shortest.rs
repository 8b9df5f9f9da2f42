//! Shortest any-angle paths, after Polyanya (Cui, Harabor and Grastien, IJCAI 2017).
//!
//! A *root* is the start, or a corner with the best known way to it. A *cone* is the bundle of straight lines from a
//! root through part of an edge; it is pushed across one polygon at a time. A corner that a cone sees becomes a root,
//! and when its turn comes it sends new cones into the shadow behind it.
//!
//! Cones are bounded by directions to vertices, never by computed points, so what a corner sees is decided exactly.
//! Corners are told apart by their fans and goals by their polygons, so floors may overlap in plan.

use glam::DVec2;
use wayfolk_core::MinHeap;

use super::Progress;
use super::ends::Ends;
use crate::NONE;
use crate::lattice::TOUCH;
use crate::polygons::{Edge, Polygons, Spoke};
use crate::query::Visited;
use crate::view::Spot;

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
    Turn { root: u32, spoke: Spoke, sides: [bool; 2] },
    Goal { source: Source, goal: u32, polygon: u32 },
}

#[derive(Clone, Debug, Default)]
pub(super) struct ShortestSearch {
    open: MinHeap,
    nodes: Vec<Node>,
    roots: Vec<Root>,
    /// The corners seen so far, and in the same order the least cost of each.
    seen: Visited,
    least_costs: Vec<f64>,
}

impl ShortestSearch {
    pub fn begin(&mut self, polygons: &Polygons, ends: &Ends) {
        self.open.clear();
        self.nodes.clear();
        self.roots.clear();
        self.least_costs.clear();
        self.seen.reset(polygons.corners.len());
        let source = Source { root: NONE, departure: NONE };
        self.roots.push(Root { at: first_root(polygons, ends.starts[0]), cost: 0.0, slot: NONE, source });
        for start in &ends.starts {
            self.radiate(polygons, ends, Source { root: 0, departure: start.polygon }, DVec2::ZERO, true);
        }
    }

    pub fn run(&mut self, polygons: &Polygons, ends: &Ends, budget: u64, route: &mut Vec<Spot>) -> Progress {
        let mut work = 0;
        while work < budget {
            let Some((_, node)) = self.open.pop() else { return Progress::Exhausted };
            work += 1;
            match self.nodes[node as usize] {
                Node::Cone(mut cone) if self.is_current(cone.source.root) => {
                    while let Some(only) = self.cross(polygons, ends, &cone) {
                        cone = only;
                        work += 1;
                    }
                }
                Node::Turn { root, spoke, sides } if self.is_current(root) => {
                    for anticlockwise in [false, true] {
                        if sides[usize::from(anticlockwise)] {
                            self.turn(polygons, ends, root, spoke, anticlockwise);
                        }
                    }
                }
                Node::Goal { mut source, goal, polygon } => {
                    route.clear();
                    route.push(Spot { at: ends.goals[goal as usize].0, polygon });
                    while let Some(root) = self.roots.get(source.root as usize) {
                        route.push(Spot { at: root.at, polygon: source.departure });
                        source = root.source;
                    }
                    route.reverse();
                    route[0].at = ends.starts[0].at;
                    return Progress::Found(goal);
                }
                _ => {}
            }
        }
        Progress::Paused
    }

    /// No shorter way to this root's corner has been found since it was made.
    #[inline]
    fn is_current(&self, root: u32) -> bool {
        let root = &self.roots[root as usize];
        self.least_costs.get(root.slot as usize).is_none_or(|&least| least == root.cost)
    }

    /// Pushes a cone across its polygon. If just one cone comes out it is given back, to spare it the queue.
    #[inline]
    fn cross(&mut self, polygons: &Polygons, ends: &Ends, cone: &Cone) -> Option<Cone> {
        let (root, polygon) = (self.roots[cone.source.root as usize], cone.entry.polygon);
        for (goal, at) in ends.goals_in(polygon) {
            let toward = at - root.at;
            if cone.right.perp_dot(toward) >= -TOUCH * cone.right.length()
                && cone.left.perp_dot(toward) <= TOUCH * cone.left.length()
            {
                self.push(root.cost + toward.length(), Node::Goal { source: cone.source, goal, polygon });
            }
        }

        let convex = polygons.convex(polygon);
        let (mut held, mut count) = (None, 0);
        let mut edge = convex.next(cone.entry.edge);
        let mut near = polygons.edge(edge).from - root.at;
        // The far edges run from right to left, as the root sees them.
        while edge != cone.entry.edge {
            let next = convex.next(edge);
            let far = polygons.edge(next).from - root.at;
            let (past_right, past_left) = (cone.right.perp_dot(far), cone.left.perp_dot(far));
            if past_right >= 0.0 && past_left <= 0.0 && next != cone.entry.edge {
                self.see(polygons, ends, &root, cone.source, Spoke { polygon, edge: next });
            }
            let exit = polygons.edge(edge);
            if past_right > 0.0 && cone.left.perp_dot(near) < 0.0 && leads_on(exit, ends) {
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
    fn turn(&mut self, polygons: &Polygons, ends: &Ends, root: u32, spoke: Spoke, anticlockwise: bool) {
        let Root { at, source, .. } = self.roots[root as usize];
        let sign = if anticlockwise { 1.0 } else { -1.0 };
        let mut onward = at - self.roots[source.root as usize].at;
        if source.root == 0 {
            // Lines from the start are rounded. A shadow a hair too wide leaves no vertex between light and shade.
            onward -= onward.perp() * (sign * 1e-8);
        }
        let mut in_shadow = polygons.corners[polygons.edge(spoke.edge).corner as usize].is_all_round();
        for spoke in polygons.fan(spoke, anticlockwise) {
            let directions = polygons.sector(spoke).1;
            let (first, last) = (directions[usize::from(!anticlockwise)], directions[usize::from(anticlockwise)]);
            let source = Source { root, departure: spoke.polygon };
            in_shadow |= onward.perp_dot(first) == 0.0 && onward.dot(first) > 0.0;
            if in_shadow {
                self.radiate(polygons, ends, source, DVec2::ZERO, true);
            } else if sign * onward.perp_dot(last) > 0.0 {
                self.radiate(polygons, ends, source, onward, anticlockwise);
                in_shadow = true;
            }
        }
    }

    /// Sends a cone through each edge of a polygon that the root is in, but only to one side of `limit`, unless that is
    /// zero.
    fn radiate(&mut self, polygons: &Polygons, ends: &Ends, source: Source, limit: DVec2, to_the_left: bool) {
        let (root, polygon) = (self.roots[source.root as usize], source.departure);
        for (goal, at) in ends.goals_in(polygon) {
            self.push(root.cost + at.distance(root.at), Node::Goal { source, goal, polygon });
        }
        let beyond = |direction| if to_the_left { limit.perp_dot(direction) } else { direction.perp_dot(limit) };
        let convex = polygons.convex(polygon);
        for edge in convex.first..convex.end {
            let exit = polygons.edge(edge);
            let (near, far) = (exit.from - root.at, polygons.edge(convex.next(edge)).from - root.at);
            if beyond(near) >= 0.0 && near.length_squared() > TOUCH * TOUCH {
                self.see(polygons, ends, &root, source, Spoke { polygon, edge });
            }
            let is_hidden = limit != DVec2::ZERO && beyond(if to_the_left { far } else { near }) <= 0.0;
            // A start on the edge is in the next polygon too, and radiates from there.
            let is_entered = source.root == 0 && ends.starts.iter().any(|start| start.polygon == exit.neighbor);
            if near.perp_dot(far) > 0.0 && !is_hidden && !is_entered && leads_on(exit, ends) {
                let clip = |direction| if beyond(direction) < 0.0 { limit } else { direction };
                let entry = Spoke { polygon: exit.neighbor, edge: exit.twin };
                self.push_cone(ends, &root, Cone { source, entry, right: clip(near), left: clip(far) }, [near, far]);
            }
        }
    }

    /// Notes that a root sees a vertex. Even a way that cannot turn there counts, since it rules out longer ones.
    #[inline]
    fn see(&mut self, polygons: &Polygons, ends: &Ends, root: &Root, source: Source, spoke: Spoke) {
        let Edge { from: at, corner, .. } = *polygons.edge(spoke.edge);
        if corner == NONE {
            return;
        }
        let onward = at - root.at;
        let corner_is_all_round = polygons.corners[corner as usize].is_all_round();
        // A line through such a corner can go on along either of two floors. The discount makes the route name it.
        let cost = root.cost + onward.length() - if corner_is_all_round { 4.0 * TIE } else { 0.0 };
        let slot = match self.seen.position(corner) {
            Some(slot) if cost >= self.least_costs[slot] - TIE => return,
            Some(slot) => slot,
            None => {
                self.seen.insert(corner);
                self.least_costs.push(cost);
                self.least_costs.len() - 1
            }
        };
        self.least_costs[slot] = cost;
        // There is a shadow only if both walls lie on one side of the line.
        let [first, last] = polygons.corners[corner as usize].walls.map(|wall| onward.perp_dot(wall));
        let sides = [first <= 0.0 && last <= 16.0 * TOUCH, last >= 0.0 && first >= -16.0 * TOUCH];
        if sides != [false; 2] {
            self.roots.push(Root { at, cost, slot: slot as u32, source });
            let turn = Node::Turn { root: self.roots.len() as u32 - 1, spoke, sides };
            self.push(cost + ends.least_over_goals(|goal| goal.distance(at)), turn);
        }
    }

    /// Queues a cone by the shortest way through it to a goal. `near` and `far` are its edge's ends, from the root.
    #[inline]
    fn push_cone(&mut self, ends: &Ends, root: &Root, cone: Cone, [near, far]: [DVec2; 2]) {
        let along = far - near;
        let estimate = ends.least_over_goals(|goal| {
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
fn first_root(polygons: &Polygons, start: Spot) -> DVec2 {
    let mut root = start.at;
    for (edge, to) in polygons.sides(start.polygon) {
        if edge.from.distance_squared(start.at) <= TOUCH * TOUCH {
            return edge.from;
        }
        let inward = (to - edge.from).perp();
        if edge.twin == NONE && inward.dot(start.at - edge.from) < TOUCH / 100.0 * inward.length() {
            root = start.at + inward * (TOUCH / 50.0 / inward.length());
        }
    }
    root
}

/// The edge is no wall, and no way into a dead end without a goal.
#[inline]
pub(super) fn leads_on(edge: &Edge, ends: &Ends) -> bool {
    edge.neighbor != NONE && (!edge.into_pocket || ends.wanted.contains(edge.neighbor))
}
