//! Keeps slides and raycasts off ground that costs more than a traveler's limit.
//!
//! Paths run exactly along the borders of dear ground and through its corners. So only a line that enters such ground
//! is stopped, and a point on a border counts as on the cheaper side.

use wayfolk_core::math::{max, nearest_on_segment};

use crate::polygons::{Edge, HalfEdge, Spot};
use crate::view::{INSIDE_SQUARED, View};

impl View<'_> {
    #[inline]
    fn has_cost_limit(&self) -> bool {
        cfg!(feature = "agents") && self.max_cost != f32::INFINITY
    }

    /// The cost of a unit of walking in a polygon. It needs no table.
    #[inline]
    pub(crate) fn ground_cost(&self, polygon: u32) -> f32 {
        let poly = self.polygons.poly(polygon);
        (if poly.has_volumes { self.kind_cost(self.polygons.kind(polygon)) } else { self.area_cost(poly.area) }) as f32
    }

    #[inline]
    pub(crate) fn can_afford(&self, polygon: u32) -> bool {
        !self.has_cost_limit() || self.ground_cost(polygon) <= self.max_cost
    }

    /// Whether a slide or a raycast crosses an edge.
    #[inline]
    pub(crate) fn can_enter(&self, edge: &Edge) -> bool {
        self.is_open(edge) && (!edge.is_border || self.can_afford(edge.neighbor))
    }

    /// Raises the limit to the cost of the ground that a walk starts on, and gives the spot to start from.
    #[inline]
    pub(crate) fn start_at(&mut self, spot: Spot) -> Spot {
        if self.can_afford(spot.polygon) {
            return spot;
        }
        let spot = self.cheapest_at(spot);
        self.max_cost = max(self.ground_cost(spot.polygon), self.max_cost);
        spot
    }

    /// The same point, in the cheapest of the polygons that touch it.
    pub(crate) fn cheapest_at(&self, spot: Spot) -> Spot {
        let mut cheapest = spot.polygon;
        let mut consider = |polygon: u32| {
            if self.ground_cost(polygon) < self.ground_cost(cheapest) {
                cheapest = polygon;
            }
        };
        for (number, (edge, to)) in (self.polygons.poly(spot.polygon).first..).zip(self.polygons.sides(spot.polygon)) {
            if edge.from.distance_squared(spot.at) < INSIDE_SQUARED {
                let vertex = HalfEdge { polygon: spot.polygon, edge: number };
                self.fan(vertex, true).chain(self.fan(vertex, false)).for_each(|other| consider(other.polygon));
            } else if edge.is_border
                && self.is_open(edge)
                && nearest_on_segment(spot.at, edge.from, to).distance_squared(spot.at) < INSIDE_SQUARED
            {
                consider(edge.neighbor);
            }
        }
        Spot { at: self.polygons.nearest(cheapest, spot.at), polygon: cheapest }
    }
}
