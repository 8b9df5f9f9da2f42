//! Curves that a vehicle can drive, by hybrid A* (Dolgov, Thrun, Montemerlo and Diebel, 2008).
//!
//! A node is a place and a facing. From each it tries a short arc at full lock either way or straight on, forward and
//! in reverse. At each it also tries to finish, with one turn and a straight run to the goal.

use std::f64::consts::{FRAC_PI_8, TAU};

use wayfolk_core::math::{max, min, nearest_on_segment, xz};
use wayfolk_core::{Circle, DVec2, DVec3, Map, MinHeap, Place, Point, Traveler, stored};

use super::cells::Cells;
use crate::geometry::heading;
use crate::sidestep::center;

/// The angle of one arc at full lock.
const STEP: f64 = FRAC_PI_8;
const HEADINGS: f64 = 32.0;
const MOST_NODES: usize = 1500;
/// The factor on the length that it reverses, and what a change of gear costs, in turn radii.
const REVERSING: f64 = 2.0;
const GEAR_CHANGE: f64 = 0.6;
/// A weight on the heuristic. It trades a slightly longer manoeuvre for a much shorter search.
const GREED: f64 = 1.3;
/// The room that it leaves to a wall ahead, in the body's radii.
const CLEARANCE: f64 = 0.1;
/// What expanding a node counts as, in a map's units of work.
const NODE_WORK: u64 = 100;

/// A piece of a manoeuvre.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Arc {
    /// Positive if driving forward turns it from +X toward +Z.
    pub curvature: f64,
    /// Negative in reverse.
    pub length: f64,
}

stored!(struct Arc { curvature, length });

/// The ground as one vehicle drives on it.
pub(crate) struct Roadway<'a, M> {
    pub map: &'a M,
    pub traveler: Traveler<'a>,
    pub turn_radius: f64,
    /// The bodies in its way, grown by its radius.
    pub circles: &'a [Circle],
}

impl<M: Map> Roadway<'_, M> {
    /// A run may start in a circle, if it goes no deeper.
    fn is_clear(&self, from: Place, to: DVec2) -> bool {
        let start = xz(from.point());
        let blocks = |circle: &Circle| {
            let nearest = nearest_on_segment(center(circle), start, to).distance(center(circle));
            nearest < 0.999 * min(circle.radius, start.distance(center(circle)))
        };
        let end = to.coordinates().with_y(from.point().y);
        !self.circles.iter().any(blocks)
            && xz(self.map.cast(self.traveler, from, end)).distance(to) < 1e-4 * self.turn_radius
    }

    /// The place and the facing after an arc, if it is clear. It is tested as chords.
    pub fn drive(&self, (mut place, mut facing): (Place, DVec2), arc: Arc) -> Option<(Place, DVec2)> {
        let angle = arc.curvature * arc.length;
        let chords = max((angle.abs() / STEP - 1e-9).ceil(), 1.0);
        let (sin, cos) = libm::sincos(angle / chords / 2.0);
        let half_turn = DVec2::new(cos, sin);
        let chord = if arc.curvature == 0.0 { arc.length } else { 2.0 * sin / arc.curvature };
        let clearance = (CLEARANCE * f64::from(self.traveler.body.radius)).copysign(arc.length);
        for _ in 0..chords as u32 {
            let way = facing.rotate(half_turn);
            // The arc lies between its chord and its tangents.
            let here = xz(place.point());
            let bulges = arc.curvature != 0.0 && !self.is_clear(place, here + facing * (chord / 2.0 / cos));
            if bulges || !self.is_clear(place, here + way * (chord + clearance)) {
                return None;
            }
            place = self.map.slide(self.traveler, place, (way * chord).coordinates());
            facing = way.rotate(half_turn);
        }
        Some((place, facing))
    }

    /// The forward turn at full lock after which it faces `goal`. There is none if that is inside its turning circle.
    pub fn turn_toward(&self, from: DVec2, facing: DVec2, goal: DVec2) -> Option<Arc> {
        let side = facing.perp_dot(goal - from).signum();
        let from_center = goal - from - facing.perp() * (side * self.turn_radius);
        let run_squared = from_center.length_squared() - self.turn_radius * self.turn_radius;
        let run = (run_squared >= 0.0).then(|| run_squared.sqrt())?;
        // The tangent from the circle to the goal, as a direction.
        let tangent = from_center * run + from_center.perp() * (side * self.turn_radius);
        let angle = side * libm::atan2(facing.perp_dot(tangent), facing.dot(tangent));
        let angle = if angle < -1e-6 { angle + TAU } else { max(angle, 0.0) };
        Some(Arc { curvature: side / self.turn_radius, length: angle * self.turn_radius })
    }

    /// One turn and a straight run to `goal`, in one gear, if they are clear.
    fn finish(&self, (place, facing): (Place, DVec2), goal: DVec2, gear: f64) -> Option<[Arc; 2]> {
        let turn = self.turn_toward(xz(place.point()), facing * gear, goal)?;
        let turn = Arc { curvature: turn.curvature * gear, length: turn.length * gear };
        let (end, _) = if turn.length == 0.0 { (place, facing) } else { self.drive((place, facing), turn)? };
        let run = Arc { curvature: 0.0, length: xz(end.point()).distance(goal) * gear };
        self.is_clear(end, goal).then_some([turn, run])
    }
}

#[derive(Clone, Copy)]
struct Node {
    pose: (Place, DVec2),
    cost: f64,
    parent: u32,
    /// From the parent.
    arc: Arc,
}

#[derive(Default)]
pub(crate) struct Manoeuvres {
    nodes: Vec<Node>,
    cells: Cells,
    open: MinHeap,
    /// What its searches have cost, in a map's units.
    pub work: u64,
}

impl Manoeuvres {
    /// Fills `arcs`, last first, with a manoeuvre to `goal`, or leaves it empty. If the vehicle `stops` there, it may
    /// arrive in reverse.
    pub fn plan<M: Map>(
        &mut self,
        road: &Roadway<'_, M>,
        start: (Place, DVec2),
        (goal, stops): (DVec3, bool),
        arcs: &mut Vec<Arc>,
    ) {
        let goal = xz(goal);
        let step = STEP * road.turn_radius;
        let cell = min(step, 2.0 * f64::from(road.traveler.body.radius) + step / 8.0) / 2.0;
        let cost_of = |before: Arc, arc: Arc| {
            let change = if before.length * arc.length < 0.0 { GEAR_CHANGE * road.turn_radius } else { 0.0 };
            change + arc.length.abs() * if arc.length < 0.0 { REVERSING } else { 1.0 }
        };
        self.nodes.clear();
        self.open.clear();
        self.cells.clear();
        self.nodes.push(Node { pose: start, cost: 0.0, parent: 0, arc: Arc::default() });
        self.open.push(0.0, 0);

        let mut best: Option<(f64, u32, [Arc; 2])> = None;
        while let Some((estimate, index)) = self.open.pop() {
            if best.is_some_and(|(cost, ..)| cost <= estimate) || self.nodes.len() > MOST_NODES {
                break;
            }
            let node = self.nodes[index as usize];
            self.work += NODE_WORK;
            for gear in if stops { &[1.0, -1.0][..] } else { &[1.0] } {
                let Some([turn, run]) = road.finish(node.pose, goal, *gear) else { continue };
                let cost = node.cost + cost_of(node.arc, Arc { length: turn.length + run.length, ..turn });
                if best.is_none_or(|(least, ..)| cost < least) {
                    best = Some((cost, index, [turn, run]));
                }
            }
            for (gear, lock) in [1.0, -1.0].into_iter().flat_map(|gear| [0.0, 1.0, -1.0].map(|lock| (gear, lock))) {
                // In a tight spot only a part of an arc may fit.
                let tries = [1.0, 0.5, 0.25]
                    .map(|share| Arc { curvature: lock / road.turn_radius, length: gear * share * step });
                let Some((arc, pose)) = tries.into_iter().find_map(|arc| Some((arc, road.drive(node.pose, arc)?)))
                else {
                    continue;
                };
                let [x, z] = (xz(pose.0.point() - start.0.point()) / cell).floor().as_ivec2().to_array();
                let Err(vacancy) = self.cells.find([x, (heading(pose.1) / TAU * HEADINGS).floor() as i32, z]) else {
                    continue;
                };
                let cost = node.cost + cost_of(node.arc, arc);
                self.cells.insert(vacancy, self.nodes.len() as u32);
                self.open.push(cost + GREED * xz(pose.0.point()).distance(goal), self.nodes.len() as u32);
                self.nodes.push(Node { pose, cost, parent: index, arc });
            }
        }

        arcs.clear();
        let Some((_, mut index, [turn, run])) = best else { return };
        arcs.extend([run, turn]);
        while index != 0 {
            arcs.push(self.nodes[index as usize].arc);
            index = self.nodes[index as usize].parent;
        }
    }
}
