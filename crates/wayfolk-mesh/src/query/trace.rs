//! Walks a straight line through the polygons. Slides, raycasts and ground following are all built on it.
//!
//! In each polygon the line leaves through an edge whose ends lie on its two sides, or else through a vertex that lies
//! on it. The walk only ever crosses to a twin edge or turns round a vertex within one fan, so it cannot pass a wall or
//! change storey, whatever the rounding.

use glam::DVec2;
use wayfolk_core::math::{clamp, max};

use crate::NONE;
use crate::polygons::{HalfEdge, Sector, Spot};
use crate::view::View;

/// What ended a walk.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stop {
    Arrived,
    /// This wall, between its ends.
    Wall(HalfEdge),
    /// The vertex that this edge starts from, where no open ground lies ahead.
    Vertex(HalfEdge),
}

impl View<'_> {
    /// Walks from `from` toward `to`. A vertex within `tolerance` of the line counts as on it, so that a line may graze
    /// corners and run along walls. `visit` gets each polygon with the fraction of the line at which the line leaves it.
    pub(crate) fn trace(&self, from: Spot, to: DVec2, tolerance: f64, visit: &mut dyn FnMut(u32, f64)) -> (Spot, Stop) {
        debug_assert!(tolerance > 0.0, "with none, the line would not be walked");
        debug_assert!(self.polygons.exists(from.polygon), "the start is on this view, as it is now");
        let polygons = self.polygons;
        let origin = from.at;
        let direction = to - from.at;
        let slack = tolerance * direction.length();
        let side = |point: DVec2| direction.perp_dot(point - origin);
        let share = |point: DVec2| direction.dot(point - origin) / direction.length_squared();
        let mut polygon = from.polygon;
        // A line of no length needs no walk.
        let max_polygons = if slack > 0.0 { polygons.edges.len() } else { 0 };
        // A line meets each polygon once. The bound only matters if a tolerance lets it turn back.
        for _ in 0..max_polygons {
            let poly = polygons.poly(polygon);
            // Find the edge that goes from the line's right to its left, and the furthest vertex that is on the line.
            let mut crossing = None;
            let mut furthest = (f64::NEG_INFINITY, NONE);
            let mut edge = poly.end - 1;
            let mut side_a = side(polygons.edge(edge).from);
            for next in poly.first..poly.end {
                let (a, b) = (polygons.edge(edge).from, polygons.edge(next).from);
                let side_b = side(b);
                if side_a < -slack && side_b > slack {
                    crossing = Some(a + (b - a) * (side_a / (side_a - side_b)));
                    break;
                }
                if side_b.abs() <= slack {
                    furthest = max(furthest, (share(b), next));
                }
                edge = next;
                side_a = side_b;
            }
            let (vertex_share, vertex_edge) = furthest;
            let exit = crossing.map_or(vertex_share, share);
            visit(polygon, clamp(exit, 0.0, 1.0));
            if exit >= 1.0 || (crossing.is_none() && vertex_edge == NONE) {
                break;
            }
            // Where the line leaves, what stops it if it can go no further, and the polygon beyond.
            let (at, stop, onward) = match crossing {
                Some(at) => {
                    let crossed = polygons.edge(edge);
                    (
                        at,
                        Stop::Wall(HalfEdge { polygon, edge }),
                        if self.can_enter(crossed) { crossed.neighbor } else { NONE },
                    )
                }
                None => {
                    let vertex = HalfEdge { polygon, edge: vertex_edge };
                    (
                        polygons.edge(vertex.edge).from,
                        Stop::Vertex(vertex),
                        self.polygon_ahead(vertex, direction, &side, slack),
                    )
                }
            };
            if onward == NONE {
                // It is blocked, but it has still arrived if the end is within the tolerance of this polygon.
                let contains_end =
                    |&polygon: &u32| polygons.nearest(polygon, to).distance_squared(to) <= tolerance * tolerance;
                // A line that grazes a vertex and is almost parallel to the wall beyond may end in another polygon of
                // that fan.
                let beyond = || match stop {
                    Stop::Vertex(vertex) => [true, false].into_iter().find_map(|anticlockwise| {
                        let fan = self.fan(vertex, anticlockwise).map(|half_edge| half_edge.polygon);
                        fan.filter(|&polygon| self.can_afford(polygon)).find(contains_end)
                    }),
                    _ => None,
                };
                let Some(last) = Some(polygon).filter(contains_end).or_else(beyond) else {
                    return (Spot { at, polygon }, stop);
                };
                polygon = last;
                break;
            }
            polygon = onward;
        }
        (Spot { at: polygons.nearest(polygon, to), polygon }, Stop::Arrived)
    }

    /// The spot at `to`, if a straight walk from `from` meets no wall.
    #[cfg(feature = "costs")]
    pub(crate) fn walk_to(&self, from: Spot, to: DVec2) -> Option<Spot> {
        let (end, stop) = self.trace(from, to, crate::lattice::TOUCH, &mut |_, _| {});
        (stop == Stop::Arrived).then_some(end)
    }

    /// The polygon round a vertex through which the line goes on.
    fn polygon_ahead(&self, vertex: HalfEdge, direction: DVec2, side: &dyn Fn(DVec2) -> f64, slack: f64) -> u32 {
        for anticlockwise in [true, false] {
            for half_edge in self.fan(vertex, anticlockwise).skip(1) {
                let Sector { vertex: at, right, left } = self.polygons.sector(half_edge);
                let right_side = side(at + right);
                let left_side = side(at + left);
                let clear_right = right_side < -slack || (right_side <= slack && direction.dot(right) > 0.0);
                let clear_left = left_side > slack || (left_side >= -slack && direction.dot(left) > 0.0);
                // With the line along a straight side of the polygon, one edge lies ahead and the other behind.
                let is_ahead = (clear_right && left_side >= -slack) || (clear_left && right_side <= slack);
                if is_ahead && self.can_afford(half_edge.polygon) {
                    return half_edge.polygon;
                }
            }
        }
        NONE
    }
}
