//! Flood-fills the polygons round a place.

use glam::{DVec2, Vec3};
use wayfolk_core::Place;
use wayfolk_core::math::nearest_on_segment;

use crate::lattice::TOUCH;
use crate::polygons::{Edge, Spot};
use crate::view::View;
use crate::visited::Visited;

/// The nearest point of a view's border.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wall {
    /// How far the body can move before it touches, horizontally.
    pub distance: f32,
    /// Where its centre would then be.
    pub place: Place,
    /// The unit direction away from the wall.
    pub normal: Vec3,
}

/// Keeps the quick test from ruling out an edge that the exact one, with its other rounding, would accept.
const SAFETY: f64 = 1.001;

impl View<'_> {
    /// Fills `visited` with the polygons reached from `from` across the open edges that `cross` accepts. It is shown
    /// every edge of those polygons within `reach`, walls too, with the edge's far end and its point nearest to `from`.
    #[inline]
    pub(crate) fn spread(
        &self,
        from: Spot,
        reach: f64,
        visited: &mut Visited,
        mut cross: impl FnMut(&Edge, DVec2, Spot) -> bool,
    ) {
        visited.reset(self.polygons.polys.len());
        visited.insert(from.polygon);
        let mut done = 0;
        while let Some(&polygon) = visited.members().get(done) {
            let edges = self.polygons.edges_of(polygon);
            for (edge, next) in edges.iter().zip(edges[1..].iter().chain(&edges[..1])) {
                let to = next.from;
                // Most edges are out of reach as infinite lines, or by their boxes, which can be told without a division.
                let side = (to - edge.from).perp_dot(from.at - edge.from);
                let beyond_box = (edge.from + to - 2.0 * from.at).abs() - (to - edge.from).abs();
                let is_far = (side * side > SAFETY * reach * reach * to.distance_squared(edge.from))
                    | beyond_box.cmpgt(DVec2::splat(2.0 * SAFETY * reach + TOUCH)).any();
                if crate::OPTIMIZE_FOR_SPEED && is_far {
                    continue;
                }
                let nearest = Spot { at: nearest_on_segment(from.at, edge.from, to), polygon };
                if nearest.at.distance_squared(from.at) <= reach * reach
                    && cross(edge, to, nearest)
                    && self.is_open(edge)
                {
                    visited.insert(edge.neighbor);
                }
            }
            done += 1;
        }
    }
}
