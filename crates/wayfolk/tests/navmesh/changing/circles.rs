//! The shortest way for a disc among convex outlines and circles: true arcs and their tangents, and nothing from the
//! library.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::TAU;

use wayfolk::DVec2;

/// A convex outline, anticlockwise, grown by a radius. A circle has one corner.
pub type Blob = (Vec<DVec2>, f64);

/// A square floor from the origin, with things on it.
pub struct Yard {
    pub size: f64,
    pub blobs: Vec<Blob>,
}

fn to_segment(point: DVec2, a: DVec2, b: DVec2) -> f64 {
    let share = if a == b { 0.0 } else { ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0) };
    point.distance(a.lerp(b, share))
}

fn least(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().min_by(f64::total_cmp).unwrap_or(f64::INFINITY)
}

impl Yard {
    /// The distance from a segment to the nearest thing or edge; 0 or less if it meets one.
    pub fn clearance(&self, from: DVec2, to: DVec2) -> f64 {
        let to_blob = |(corners, radius): &Blob| {
            let sides = || (0..corners.len()).map(|side| (corners[side], corners[(side + 1) % corners.len()]));
            let parts =
                |a: DVec2, b: DVec2, c: DVec2, d: DVec2| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0;
            let meets = sides().all(|(a, b)| (b - a).perp_dot(from - a) > 0.0)
                || sides().any(|(a, b)| parts(a, b, from, to) && parts(from, to, a, b));
            let apart =
                sides().flat_map(|(a, b)| [to_segment(a, from, to), to_segment(from, a, b), to_segment(to, a, b)]);
            if meets { 0.0 } else { least(apart) - radius }
        };
        let to_edges = [from.x, from.y, to.x, to.y].into_iter().flat_map(|value| [value, self.size - value]);
        least(self.blobs.iter().map(to_blob).chain(to_edges))
    }

    /// The length of the shortest way for a disc from the first point to each; infinite if there is none.
    pub fn distances(&self, radius: f64, points: &[DVec2]) -> Vec<f64> {
        let corners = self.blobs.iter().flat_map(|(corners, own)| corners.iter().map(move |&at| (at, own + radius)));
        let circles: Vec<_> = points.iter().map(|&at| (at, 0.0)).chain(corners).collect();
        let is_free = |from, to| self.clearance(from, to) >= radius - 1e-9;
        let (mut ways, mut on_circles) = (Vec::<Vec<(usize, f64)>>::new(), vec![Vec::new(); circles.len()]);
        for (one, other) in (0..circles.len()).flat_map(|one| (0..one).map(move |other| (one, other))) {
            let ((a, a_radius), (b, b_radius)) = (circles[one], circles[other]);
            for (side, turn) in [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)] {
                let (along, cos) = ((b - a).normalize(), (a_radius - side * b_radius) / a.distance(b));
                let normal = along * cos + along.perp() * turn * (1.0 - cos * cos).sqrt();
                let (from, to) = (a + normal * a_radius, b + normal * side * b_radius);
                if cos.abs() < 1.0 && is_free(from, to) {
                    for (circle, way, partner) in [(one, normal, 1), (other, normal * side, -1)] {
                        on_circles[circle].push((libm::atan2(way.y, way.x), ways.len()));
                        ways.push(vec![(ways.len().wrapping_add_signed(partner), from.distance(to))]);
                    }
                }
            }
        }
        for (&(center, radius), nodes) in circles.iter().zip(&mut on_circles) {
            nodes.sort_by(|a, b| a.0.total_cmp(&b.0));
            for (&(from, one), &(to, other)) in nodes.iter().zip(nodes.iter().cycle().skip(1)) {
                let sweep = (to - from).rem_euclid(TAU);
                let point = |part: u32| libm::sincos(from + sweep * f64::from(part) / 32.0);
                if (0..32).map(point).map(|(sin, cos)| center + DVec2::new(cos, sin) * radius).all(|at| is_free(at, at))
                {
                    ways[one].push((other, sweep * radius));
                    ways[other].push((one, sweep * radius));
                }
            }
        }
        let mut lengths = vec![f64::INFINITY; ways.len()];
        let mut open: BinaryHeap<_> = on_circles[0].iter().map(|node| Reverse((0, node.1))).collect();
        while let Some(Reverse((bits, node))) = open.pop() {
            if lengths[node].is_infinite() {
                lengths[node] = f64::from_bits(bits);
                open.extend(
                    ways[node].iter().map(|&(next, length)| Reverse(((lengths[node] + length).to_bits(), next))),
                );
            }
        }
        on_circles[..points.len()].iter().map(|nodes| least(nodes.iter().map(|node| lengths[node.1]))).collect()
    }
}
