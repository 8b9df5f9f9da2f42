//! A straight walk that stops at the first wall.

use glam::{DVec2, DVec3, Vec3};
use wayfolk_core::math::{max, min};
use wayfolk_core::{Place, Point};

use super::trace::Stop;
use crate::lattice::TOUCH;
use crate::view::View;

/// In steps. Far from the origin `f32` is coarse, but a ray must still not cut through a wall's end.
const MAX_TOLERANCE: f64 = 4.0;

/// Where a straight walk along the surface ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Raycast {
    /// The last place on the way.
    pub end: Place,
    /// It got to the goal, on the goal's own floor. A walk that ends below a goal on a balcony has not.
    pub reached: bool,
    /// If a wall stopped it, the unit direction that the wall faces.
    pub wall_normal: Option<Vec3>,
}

impl View<'_> {
    /// Walks along the surface in a straight line toward `to`. It may graze corners and run along walls.
    pub fn raycast(self, from: Place, to: impl Point) -> Raycast {
        let (end, Some((stop, ray))) = self.cast(from, to.coordinates()) else {
            return Raycast { end: from, reached: false, wall_normal: None };
        };
        let along_wall = match stop {
            Stop::Arrived => None,
            Stop::Wall(wall) => Some(self.polygons.sector(wall).right),
            Stop::Vertex(vertex) => {
                // Of the two walls that meet there, take the one that faces the ray more.
                let [first, last] = self.walls_at(vertex);
                let first = self.polygons.sector(first).right;
                let last = -self.polygons.sector(last).left;
                let facing = |along: DVec2| along.perp_dot(-ray) / along.length();
                Some(if facing(first) >= facing(last) { first } else { last })
            }
        };
        Raycast {
            end,
            reached: along_wall.is_none() && self.is_over(end, to.coordinates()),
            wall_normal: along_wall.map(|along| horizontal(along.perp())),
        }
    }

    /// Whether a straight walk gets to `to`, on its own floor.
    #[inline]
    pub(crate) fn reaches(self, from: Place, to: DVec3) -> bool {
        matches!(self.cast(from, to), (end, Some((Stop::Arrived, _))) if self.is_over(end, to))
    }

    /// Whether a goal stands on the floor of a place that is straight above or below it.
    #[inline]
    fn is_over(self, place: Place, goal: DVec3) -> bool {
        let is_within = |y: f64, tolerance: f64| (y - place.point().y).abs() <= tolerance;
        // A goal that is right on this ground need not be located.
        (crate::OPTIMIZE_FOR_SPEED && is_within(goal.y, self.height_tolerance() / 8.0))
            || self.locate(goal).is_some_and(|goal| is_within(goal.point().y, self.height_tolerance()))
    }

    /// Where the walk ends. If it could begin, also what stopped it, and the whole vector that it was to go, in steps.
    #[inline]
    pub(crate) fn cast(self, from: Place, to: DVec3) -> (Place, Option<(Stop, DVec2)>) {
        let ray = self.to_lattice(to) - self.to_lattice(from.point());
        match self.walk_within(from, self.to_lattice(to)) {
            Some(end) => (end, Some((Stop::Arrived, ray))),
            None => self.cast_across(from, to),
        }
    }

    fn cast_across(mut self, from: Place, to: DVec3) -> (Place, Option<(Stop, DVec2)>) {
        let target = self.to_lattice(to);
        let Some(start) = self.spot(from).filter(|_| target.length_squared().is_finite()) else { return (from, None) };
        let start = self.start_at(start);
        let (spot, stop) = self.trace(start, target, ray_tolerance(start.at, target), &mut |_, _| {});
        (self.place(spot), Some((stop, target - start.at)))
    }
}

/// A path's corner that was rounded to `f32` must still count as that corner.
pub(crate) fn ray_tolerance(from: DVec2, to: DVec2) -> f64 {
    min(max(TOUCH, (from.length() + to.length()) * f64::from(f32::EPSILON)), MAX_TOLERANCE)
}

/// The unit vector in the world along a horizontal direction.
pub(crate) fn horizontal(direction: DVec2) -> Vec3 {
    let unit = direction / direction.length();
    Vec3::new(unit.x as f32, 0.0, unit.y as f32)
}
