//! Exact distances from points and segments to scenery, for bodies that fly.

use wayfolk_core::math::{clamp, max, min};
use wayfolk_core::space::{area_normal, between_segments, is_over, on_triangle, piercing, sides};
use wayfolk_core::{DVec2, DVec3, Point};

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

/// A segment's own frame: it runs from the origin along z.
struct Ray {
    from: DVec3,
    axes: [DVec3; 3],
    length: f64,
}

impl Ray {
    fn new(from: DVec3, to: DVec3) -> Self {
        let along = (to - from).normalize_or(DVec3::Z);
        let (x, y) = along.any_orthonormal_pair();
        Self { from, axes: [x, y, along], length: from.distance(to) }
    }

    /// Whether a triangle comes within `radius`, where looking along the ray settles that. It mostly does.
    #[inline]
    fn touches(&self, corners: [DVec3; 3], radius: f64) -> Option<bool> {
        let offsets = corners.map(|corner| corner - self.from);
        let across = |offset: DVec3| DVec2::new(offset.dot(self.axes[0]), offset.dot(self.axes[1]));
        let [a, b, c] = [across(offsets[0]), across(offsets[1]), across(offsets[2])];
        let [least, most] = [a.min(b).min(c), a.max(b).max(c)];
        if least.cmpge(DVec2::splat(radius)).any() || most.cmple(DVec2::splat(-radius)).any() {
            return Some(false);
        }
        let depths = offsets.map(|offset| offset.dot(self.axes[2]));
        let (flat, mut turns, mut is_near) = ([a, b, c], [0.0; 3], false);
        for (this, next) in [(0, 1), (1, 2), (2, 0)] {
            let side = flat[next] - flat[this];
            let share = clamp(-flat[this].dot(side) / max(side.length_squared(), f64::MIN_POSITIVE), 0.0, 1.0);
            turns[this] = flat[this].perp_dot(flat[next]);
            if (flat[this] + side * share).length_squared() < radius * radius {
                if (0.0..=self.length).contains(&(depths[this] + (depths[next] - depths[this]) * share)) {
                    return Some(true);
                }
                is_near = true;
            }
        }
        if turns.iter().all(|&turn| turn > 0.0) || turns.iter().all(|&turn| turn < 0.0) {
            let depth =
                (turns[1] * depths[0] + turns[2] * depths[1] + turns[0] * depths[2]) / turns.iter().sum::<f64>();
            return (0.0..=self.length).contains(&depth).then_some(true);
        }
        let is_beyond =
            depths.iter().all(|&depth| depth < -radius) || depths.iter().all(|&depth| depth > self.length + radius);
        (!is_near || is_beyond).then_some(false)
    }
}

/// The nearest points of a segment and a triangle, if they are less than `limit` apart.
fn contact([from, to]: [DVec3; 2], corners: [DVec3; 3], limit: f64) -> Option<Contact> {
    let normal = area_normal(corners);
    let [start, end] = [from, to].map(|point| (point - corners[0]).dot(normal));
    let least = max(min(start, end), -max(start, end));
    if least > 0.0 && least * least >= limit * limit * normal.length_squared() {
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
        // Most short moves meet no box.
        let mut ray = None;
        !self.index.any_along(from, to, radius, &mut |corners| {
            let corners = corners.map(Point::coordinates);
            let touches = ray.get_or_insert_with(|| Ray::new(from, to)).touches(corners, radius);
            touches.unwrap_or_else(|| contact([from, to], corners, radius).is_some())
        })
    }

    /// Where a segment comes nearest to it, if that is less than `limit`.
    pub fn tightest(&self, from: DVec3, to: DVec3, limit: f64) -> Option<Contact> {
        let (mut best, ray): (Option<Contact>, _) = (None, Ray::new(from, to));
        self.index.any_along(from, to, limit, &mut |corners| {
            let limit = best.map_or(limit, |best| best.distance);
            let corners = corners.map(Point::coordinates);
            if ray.touches(corners, limit) != Some(false) {
                best = contact([from, to], corners, limit).or(best);
            }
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
