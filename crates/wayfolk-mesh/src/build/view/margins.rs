//! The ground that is too near a wall, as convex shapes: a strip along each wall and a wedge round each corner.
//!
//! A shape holds only on the faces that it reaches from its wall without leaving itself. So a wall upstairs takes
//! nothing from the floor below, and the two sides of a cliff take nothing from each other.

use std::ops::Range;

use glam::{DVec2, IVec2};
use wayfolk_core::math::{clamp, max};

use super::overlap::{overlap, touch};
use super::usable::UsableFloor;
use crate::floor::next_edge;
use crate::lattice::{Bounds, quarter_turns, round};
use crate::navmesh::Specification;
use crate::query::Visited;

/// The polygon that stands in for a circle. Its sides touch the circle, so it lies wholly outside.
#[derive(Clone, Copy)]
pub(super) struct Rounding {
    pub radius: f64,
    /// The most that one side may turn from the last.
    pub turn: f64,
}

impl Rounding {
    pub fn new(offset: i32, specification: &Specification) -> Self {
        // Three quarters of a step more makes up for rounding; shapes only a few steps wide would lose their form.
        let radius = max(f64::from(offset) + 0.75, 4.0);
        // On a fine bake, corners stick out by at most 0.08 cells, to keep a gap of 2r and three cells open.
        let cell = specification.cell.map(|cell| f64::from(cell / specification.step));
        let fine = cell.map_or(f64::INFINITY, |cell| 2.0 * libm::acos(radius / (radius + 0.08 * cell)));
        Self { radius, turn: clamp(fine, 10f64.to_radians(), 30.01f64.to_radians()) }
    }

    /// How far its corners stick out.
    pub fn excess(self) -> f64 {
        self.radius / libm::cos(self.turn / 2.0) - self.radius
    }

    /// The corners of the arc round `center` that starts in the direction `normal` and sweeps clockwise.
    fn arc(self, center: IVec2, normal: DVec2, sweep: f64) -> impl DoubleEndedIterator<Item = IVec2> {
        self.offsets(normal, sweep).map(move |offset| center + round(offset))
    }

    /// The same from the centre, and not rounded.
    pub fn offsets(self, normal: DVec2, sweep: f64) -> impl DoubleEndedIterator<Item = DVec2> {
        let count = (sweep / self.turn) as u32 + 1;
        let each = sweep / f64::from(count);
        let reach = self.radius / libm::cos(each / 2.0);
        (0..count).map(move |corner| {
            let (sin, cos) = libm::sincos((f64::from(corner) + 0.5) * each);
            (normal * cos - normal.perp() * sin) * reach
        })
    }
}

/// How one wall leads into the next.
#[derive(Clone, Copy, PartialEq)]
enum Joint {
    Straight,
    /// The corner of a room: the two strips overlap.
    Inward,
    /// The corner of an obstacle, where the wall turns by this angle.
    Outward(f64),
    /// The floor goes a whole turn or more round the vertex.
    AllRound,
}

/// The shapes that hold on some of a tile's faces.
#[derive(Default)]
pub(super) struct Margins {
    points: Vec<IVec2>,
    ends: Vec<u32>,
    /// Each face with a shape that holds on it, sorted.
    pub holding: Vec<(u32, u32)>,
    /// Each face with a shape that covers it in plan but belongs to another floor, sorted.
    pub foreign: Vec<(u32, u32)>,
}

impl Margins {
    pub fn cast(usable: UsableFloor<'_>, slot: u32, rounding: Rounding, visited: &mut Visited) -> Self {
        let (faces, extent) = (usable.faces_of(slot), usable.floor.tile(slot).bounds);
        let mut caster =
            Caster { usable, faces, rounding, visited, extent, margins: Self::default(), covered: Vec::new() };
        let mut runs = Vec::new();
        usable.floor.faces_near(extent.grown((1.1 * rounding.radius) as i32 + 2), |face| {
            let walls = (3 * face..3 * face + 3).filter(|&edge| usable.has(face) && usable.twin(edge).is_none());
            runs.extend(walls.map(|wall| caster.start_of_run(wall)));
        });
        runs.sort_unstable();
        runs.dedup();
        for first in runs {
            caster.cast_run(first);
        }
        let mut margins = caster.margins;
        margins.holding.sort_unstable();
        margins.foreign.sort_unstable();
        margins
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }

    /// A shape's corners, anticlockwise.
    pub fn shape(&self, shape: u32) -> &[IVec2] {
        let first = shape.checked_sub(1).map_or(0, |previous| self.ends[previous as usize]);
        &self.points[first as usize..self.ends[shape as usize] as usize]
    }
}

struct Caster<'a> {
    usable: UsableFloor<'a>,
    faces: Range<u32>,
    extent: Bounds,
    rounding: Rounding,
    visited: &'a mut Visited,
    margins: Margins,
    covered: Vec<u32>,
}

impl Caster<'_> {
    fn direction(&self, edge: u32) -> DVec2 {
        let [from, to] = self.usable.ends(edge);
        (to - from).as_dvec2()
    }

    fn normal(&self, wall: u32) -> DVec2 {
        self.direction(wall).perp() / self.direction(wall).length()
    }

    /// The joint at the end of a wall, and the next wall.
    fn joint_after(&self, wall: u32) -> (Joint, u32) {
        let (mut span, mut next) = (0.0, wall);
        for edge in self.usable.fan_after(wall) {
            span += quarter_turns(self.direction(edge), -self.direction(next_edge(next_edge(edge))));
            next = edge;
        }
        let (incoming, outgoing) = (self.direction(wall), self.direction(next));
        let turn = outgoing.perp_dot(incoming);
        let joint = if span > 3.999 {
            Joint::AllRound
        } else if span < 1.0 || turn < 0.0 {
            Joint::Inward
        } else if turn == 0.0 {
            Joint::Straight
        } else {
            Joint::Outward(libm::atan2(turn, incoming.dot(outgoing)))
        };
        (joint, next)
    }

    /// Walls in a straight line within one tile share one strip, so that rounding puts no kink in its edge.
    fn continues(&self, wall: u32, (joint, next): (Joint, u32)) -> bool {
        joint == Joint::Straight && self.usable.tile_of(wall / 3) == self.usable.tile_of(next / 3)
    }

    fn start_of_run(&self, mut wall: u32) -> u32 {
        loop {
            let before = self.usable.wall_before(wall);
            if self.direction(before).perp_dot(self.direction(wall)) != 0.0
                || !self.continues(before, self.joint_after(before))
            {
                return wall;
            }
            wall = before;
        }
    }

    /// Casts the strip of the run of walls that begins with `first`, and the wedge at its end.
    fn cast_run(&mut self, first: u32) {
        let (usable, rounding) = (self.usable, self.rounding);
        let mut last = first;
        let joint = loop {
            let after = self.joint_after(last);
            if !self.continues(last, after) {
                break after.0;
            }
            last = after.1;
        };
        let (from, to, normal) = (usable.from(first), usable.ends(last)[1], self.normal(last));
        let offset = round(normal * rounding.radius);

        // At an outward corner the strip runs on to the arc's first corner, which lies in line with its edge.
        let before = usable.wall_before(first);
        let behind = match self.joint_after(before).0 {
            Joint::Outward(sweep) => rounding.arc(from, self.normal(before), sweep).next_back(),
            _ => None,
        };
        let wedge: Vec<IVec2> = match joint {
            Joint::Outward(sweep) => [to].into_iter().chain(rounding.arc(to, normal, sweep).rev()).collect(),
            Joint::AllRound => rounding.arc(to, normal, std::f64::consts::TAU).rev().collect(),
            _ => Vec::new(),
        };
        let ahead = wedge.last().copied().filter(|_| joint != Joint::AllRound);
        let strip = [from, to, ahead.unwrap_or(to + offset), behind.unwrap_or(from + offset)];
        self.add_shape(&strip, [from, to], &mut [first / 3].into_iter());
        if wedge.len() > 2 {
            let fan = usable.fan_after(last).map(|edge| edge / 3);
            self.add_shape(&wedge, [to, to], &mut fan.filter(|&face| overlap(&wedge, &usable.triangle(face))));
        }
    }

    /// Finds the faces that a shape holds on, from some that it does. `base` is its wall or its vertex.
    fn add_shape(&mut self, shape: &[IVec2], base: [IVec2; 2], seeds: &mut dyn Iterator<Item = u32>) {
        let (usable, bounds) = (self.usable, Bounds::of(shape.iter().copied()));
        if !bounds.meets(self.extent) {
            return;
        }
        self.visited.reset(usable.floor.faces.len());
        for seed in seeds {
            self.visited.insert(seed);
        }
        let (number, held, mut done) = (self.margins.count() as u32, self.margins.holding.len(), 0);
        while let Some(&face) = self.visited.members().get(done) {
            for edge in 3 * face..3 * face + 3 {
                if let Some(twin) = usable.twin(edge).filter(|twin| !self.visited.contains(twin / 3))
                    && overlap(&usable.ends(edge), shape)
                {
                    self.visited.insert(twin / 3);
                }
            }
            if self.faces.contains(&face) {
                self.margins.holding.push((face, number));
            }
            done += 1;
        }
        if self.margins.holding.len() == held {
            return;
        }
        self.margins.points.extend(shape);
        self.margins.ends.push(self.margins.points.len() as u32);

        // Other floor under the shape is harmed only if it runs on under the base. If it does not, it has a wall of its
        // own nearer than the base, and loses that ground anyway.
        let (floor, held) = (usable.floor, &self.margins.holding[held..]);
        let is_under =
            |face: u32| !self.visited.contains(face) && usable.has(face) && overlap(shape, &usable.triangle(face));
        self.covered.clear();
        floor.tile(usable.tile_of(self.faces.start)).faces_near(bounds, |face| {
            if held.iter().any(|holder| floor.part_of(holder.0) == floor.part_of(face)) && is_under(face) {
                self.covered.push(face);
            }
        });
        let mut runs_under = false;
        if !self.covered.is_empty() {
            floor.faces_near(Bounds::of(base), |face| {
                runs_under |= is_under(face) && touch(&base, &usable.triangle(face))
            });
        }
        if runs_under {
            self.margins.foreign.extend(self.covered.iter().map(|&face| (face, number)));
        }
    }
}
