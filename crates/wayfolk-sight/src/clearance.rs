//! Exact distances from points and segments to scenery, for bodies that fly.

use wayfolk_core::math::{max, min};
use wayfolk_core::space::{area_normal, between_segments, is_over, on_triangle, piercing, sides};
use wayfolk_core::{DVec3, Point};

use crate::Scenery;

/// Where a point or a segment is nearest to some scenery.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "it is an internal")]
pub struct Contact {
    pub ours: DVec3,
    pub theirs: DVec3,
    pub distance: f64,
    /// That of the triangle, of any length.
    pub normal: DVec3,
}

/// The nearest points of a segment and a triangle, if they are less than `limit` apart.
#[inline]
fn contact([from, to]: [DVec3; 2], corners: [DVec3; 3], limit: f64) -> Option<Contact> {
    let normal = area_normal(corners);
    let [start, end] = [from, to].map(|point| (point - corners[0]).dot(normal));
    let least = max(min(start, end), -max(start, end));
    if least > 0.0 && least * least >= limit * limit * normal.length_squared() {
        return None;
    }
    // Most triangles are passed by, and the plane through the segment and across their normal shows that cheaply.
    let aside = (to - from).cross(normal);
    let [a, b, c] = corners.map(|corner| (corner - from).dot(aside));
    let least = max(min(min(a, b), c), -max(max(a, b), c));
    if least > 0.0 && least * least >= limit * limit * aside.length_squared() {
        return None;
    }

    if let Some(point) = piercing([from, to], corners) {
        return Some(Contact { ours: point, theirs: point, distance: 0.0, normal });
    }
    let (mut best, mut least) = (None, limit * limit);
    let mut offer = |[ours, theirs]: [DVec3; 2]| {
        if ours.distance_squared(theirs) < least {
            (best, least) = (Some([ours, theirs]), ours.distance_squared(theirs));
        }
    };
    let (nearer, height) = if start.abs() <= end.abs() { (from, start) } else { (to, end) };
    let (farther, other) = if start.abs() <= end.abs() { (to, end) } else { (from, start) };
    for (point, height) in [(nearer, height), (farther, other)] {
        if is_over(point, corners) {
            offer([point, point - normal * (height / normal.length_squared())]);
        }
    }
    sides(corners).into_iter().for_each(|side| offer(between_segments([from, to], side)));
    best.map(|[ours, theirs]| Contact { ours, theirs, distance: least.sqrt(), normal })
}

#[doc(hidden)]
impl Scenery {
    /// The nearest point of it, if that is less than `limit` away.
    pub fn nearest(&self, point: DVec3, mut limit: f64) -> Option<Contact> {
        let mut best = None;
        self.index.nearest_first(point, limit, &mut |corners| {
            let corners = corners.map(Point::coordinates);
            let normal = area_normal(corners);
            let height = (point - corners[0]).dot(normal);
            if height * height <= limit * limit * normal.length_squared() {
                let theirs = on_triangle(point, corners);
                if theirs.distance(point) < limit {
                    limit = theirs.distance(point);
                    best = Some(Contact { ours: point, theirs, distance: limit, normal });
                }
            }
            limit
        });
        best
    }

    /// Whether a ball that moves along a segment touches nothing.
    pub fn is_clear(&self, from: DVec3, to: DVec3, radius: f64) -> bool {
        let touches =
            &mut |corners: [[f32; 3]; 3]| contact([from, to], corners.map(Point::coordinates), radius).is_some();
        !self.index.any_along(from, to, radius, touches)
    }

    /// Where a segment comes nearest to it, if that is less than `limit`.
    pub fn tightest(&self, from: DVec3, to: DVec3, limit: f64) -> Option<Contact> {
        let mut best: Option<Contact> = None;
        self.index.any_along(from, to, limit, &mut |corners| {
            let limit = best.map_or(limit, |best| best.distance);
            best = contact([from, to], corners.map(Point::coordinates), limit).or(best);
            limit == 0.0
        });
        best
    }

    /// The height of the first thing below a point, down to `lowest`.
    pub fn height_below(&self, point: DVec3, lowest: f64) -> Option<f64> {
        let (line, mut highest) = ([point, point.with_y(lowest)], None);
        self.index.any_along(line[0], line[1], 0.0, &mut |corners| {
            let hit = piercing(line, corners.map(Point::coordinates)).map(|hit| hit.y);
            highest = if hit > highest { hit } else { highest };
            false
        });
        highest
    }

    /// The bytes that it holds.
    pub fn memory(&self) -> usize {
        self.index.memory()
    }
}
