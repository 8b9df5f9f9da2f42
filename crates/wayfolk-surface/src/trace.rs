//! A straight walk over a surface: each triangle is unfolded into the plane of the last, and the line goes on.

use wayfolk_core::math::max;
use wayfolk_core::space::{on_segment, on_triangle};
use wayfolk_core::{DVec3, Place, Point};

use crate::topology::{Round, edges_of, next, previous};
use crate::{NONE, View};

/// On a closed surface a line never ends, so a walk stops after this many triangles.
const MOST_TRIANGLES: u32 = 1 << 16;
/// Among triangles that are folded over each other a walk can go round on the spot. It stops after this many such steps.
const MOST_STALLS: u32 = 64;
/// A direction is in a triangle's plane, or within its corner, if it leaves by no more than this share of its length.
const IN_LINE: f64 = 1e-4;

/// A walk in progress.
#[derive(Clone, Copy)]
struct Walk {
    triangle: u32,
    at: DVec3,
    /// What is left of it, in the triangle's plane.
    rest: DVec3,
    /// An edge that it cannot leave by, since it came in by it or is sliding along it.
    behind: u32,
}

impl View<'_> {
    /// Walks as far as `displacement` is long in the plane of the ground. The walk bends with the surface, over edges
    /// and up walls, and slides along what the character may not enter.
    pub fn slide(self, from: Place, displacement: impl Point) -> Place {
        self.trace(from, displacement.coordinates(), true).0
    }

    /// Where a walk ends, and whether nothing was in its way. Unless it `slides`, it stops at the first wall.
    pub(crate) fn trace(&self, from: Place, displacement: DVec3, slides: bool) -> (Place, bool) {
        let Some(start) = self.footing(from).filter(|_| displacement.as_vec3().is_finite()) else {
            return (from, false);
        };
        let (mut walk, mut is_free, mut stalls) = (self.set_out(start, displacement), true, 0);
        for _ in 0..MOST_TRIANGLES {
            let Some((share, edge)) = self.exit(walk) else {
                walk.at += walk.rest;
                break;
            };
            stalls = if walk.rest.length() * share <= self.surface.rounding { stalls + 1 } else { 0 };
            if stalls > MOST_STALLS {
                is_free = false;
                break;
            }
            (walk.at, walk.rest) =
                (on_segment(walk.at + walk.rest * share, self.surface.segment(edge)), walk.rest * (1.0 - share));
            let is_here = |&spoke: &u32| self.surface.segment(spoke)[0].distance(walk.at) <= self.surface.rounding;
            let onward = match [edge, next(edge)].into_iter().find(is_here) {
                Some(spoke) => self.pass_vertex(walk, spoke),
                None => self.cross(walk, edge).ok_or(self.along(walk, edge)),
            };
            let slack = self.surface.rounding + IN_LINE * walk.rest.length();
            let is_barred =
                onward.is_err_and(|slid| walk.rest.length_squared() - slid.rest.length_squared() > slack * slack);
            is_free &= !is_barred;
            if is_barred && !slides {
                break;
            }
            walk = onward.unwrap_or_else(|slid| slid);
        }
        (Place::new(on_triangle(walk.at, self.surface.corners(walk.triangle)), walk.triangle), is_free)
    }

    /// From an edge or a vertex, a displacement may already lie in another of the triangles there.
    fn set_out(&self, start: Place, displacement: DVec3) -> Walk {
        let (surface, at, slack) = (self.surface, start.point(), IN_LINE * displacement.length());
        let is_near = |point: DVec3| point.distance(at) <= 4.0 * surface.rounding;
        let touched =
            |triangle| edges_of(triangle).into_iter().filter(|&edge| is_near(on_segment(at, surface.segment(edge))));
        let suits = |&triangle: &u32| {
            surface.plane_of(triangle).dot(displacement).abs() <= slack
                && touched(triangle).all(|edge| surface.frame(edge)[1].dot(displacement) >= -slack)
        };
        let own = start.cell();
        let corners = edges_of(own).into_iter().filter(|&spoke| is_near(surface.segment(spoke)[0]));
        let fans = corners.flat_map(|spoke| Round::BOTH.map(|way| (spoke, way)));
        let round = fans.flat_map(|(spoke, way)| surface.topology.fan(spoke, way, |edge| self.across(edge).is_some()));
        let others = touched(own).filter_map(|edge| self.across(edge)).chain(round).map(|edge| edge / 3);
        let triangle = [own].into_iter().chain(others).find(suits).unwrap_or(own);
        Walk { triangle, at, rest: displacement.reject_from_normalized(surface.plane_of(triangle)), behind: NONE }
    }

    /// The share of the rest after which it leaves its triangle, and the edge there.
    fn exit(&self, walk: Walk) -> Option<(f64, u32)> {
        let exits = edges_of(walk.triangle).into_iter().filter(|&edge| edge != walk.behind).filter_map(|edge| {
            let inward = self.surface.frame(edge)[1];
            let (depth, rate) =
                (max(0.0, (walk.at - self.surface.segment(edge)[0]).dot(inward)), -walk.rest.dot(inward));
            (rate > depth + self.surface.rounding / 64.0).then(|| (depth / rate, edge))
        });
        exits.min_by_key(|exit| exit.0.to_bits())
    }

    fn cross(&self, walk: Walk, edge: u32) -> Option<Walk> {
        let twin = self.across(edge)?;
        Some(Walk { triangle: twin / 3, rest: self.surface.unfolded(walk.rest, edge, twin), behind: twin, ..walk })
    }

    fn along(&self, walk: Walk, edge: u32) -> Walk {
        Walk { rest: walk.rest.project_onto_normalized(self.surface.frame(edge)[0]), behind: edge, ..walk }
    }

    /// Unfolds each way round the vertex that `spoke` leaves, until the walk leads into a triangle, and takes the way that
    /// bends it less. If both meet walls, the error is the better slide.
    fn pass_vertex(&self, walk: Walk, spoke: u32) -> Result<Walk, Walk> {
        let (surface, walk) = (self.surface, Walk { at: self.surface.segment(spoke)[0], ..walk });
        let (mut passed, mut slid) = (None::<Walk>, Walk { rest: DVec3::ZERO, ..walk });
        let leaves_by = |walk: Walk, edge| walk.rest.dot(surface.frame(edge)[1]) < -surface.rounding / 64.0;
        for way in Round::BOTH {
            let mut turned = walk;
            for spoke in surface.topology.fan(spoke, way, |_| true) {
                if !leaves_by(turned, spoke) && !leaves_by(turned, previous(spoke)) {
                    passed =
                        passed.filter(|other| other.rest.dot(walk.rest) >= turned.rest.dot(walk.rest)).or(Some(turned));
                    break;
                }
                let edge = way.exit(spoke);
                let Some(crossed) = self.cross(turned, edge) else {
                    let outward = surface.frame(edge)[0] * if edge == spoke { 1.0 } else { -1.0 };
                    if turned.rest.dot(outward) > slid.rest.length() {
                        slid = self.along(turned, edge);
                    }
                    break;
                };
                turned = crossed;
            }
        }
        passed.ok_or(slid)
    }
}
