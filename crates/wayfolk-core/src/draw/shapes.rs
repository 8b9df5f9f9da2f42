//! The shapes that drawings are made of.

use std::f64::consts::TAU;

use glam::DVec3;

use super::Part;
use crate::math::{max, xz};
use crate::{Link, LinkKind};

const RING_SIDES: u32 = 20;
const CURVE_STEPS: u32 = 12;
/// A round outline gets no more upright edges than this.
const MOST_POSTS: usize = 6;

/// A horizontal circle.
pub fn add_ring(part: &mut Part, center: DVec3, radius: f64) {
    let corner = |side| {
        let angle = TAU * f64::from(side) / f64::from(RING_SIDES);
        center + DVec3::new(libm::cos(angle), 0.0, libm::sin(angle)) * radius
    };
    part.add_loop(&(0..RING_SIDES).map(corner).collect::<Vec<_>>());
}

/// The edges and the sides of an upright solid. Its outline is clockwise from above.
pub fn add_sides(part: &mut Part, foot: &[DVec3], height: f64) {
    let top: Vec<_> = foot.iter().map(|&corner| corner + DVec3::Y * height).collect();
    part.add_loop(foot);
    part.add_loop(&top);
    for here in 0..foot.len() {
        let next = (here + 1) % foot.len();
        part.add_face(&[foot[here], top[here], top[next], foot[next]]);
        if here % foot.len().div_ceil(MOST_POSTS) == 0 {
            part.add_strip(&[foot[here], top[here]]);
        }
    }
    part.anchor = (top.iter().sum::<DVec3>() / top.len().max(1) as f64).as_vec3();
}

/// A line along a link, with a head of this length at each end that it leads to. A teleporter's is dashed.
pub fn add_arrow(part: &mut Part, link: &Link, head: f64) {
    let points = trajectory(link);
    for (step, ends) in points.windows(2).enumerate() {
        if link.kind != LinkKind::Teleporter || step % 2 == 0 {
            part.add_strip(ends);
        }
    }
    let last = points.len() - 1;
    add_head(part, [points[last - 1], points[last]], head);
    if link.both_ways {
        add_head(part, [points[1], points[0]], head);
    }
    part.anchor = points[last / 2].as_vec3();
}

/// Four barbs, so that it reads as an arrow from any side.
fn add_head(part: &mut Part, [before, tip]: [DVec3; 2], length: f64) {
    let back = (before - tip).normalize_or(DVec3::Y) * length;
    let side = back.cross(DVec3::Y).normalize_or(DVec3::X) * (length / 2.0);
    for spread in [side, side.cross(back) / length] {
        part.add_strip(&[tip + back + spread, tip, tip + back - spread]);
    }
}

/// Two or more points, along the path that a character takes across a link.
fn trajectory(&Link { kind, from, to, .. }: &Link) -> Vec<DVec3> {
    let across = xz(to - from).length();
    let rise = to.y - from.y;
    if kind == LinkKind::Ladder && across > 0.0 && rise != 0.0 {
        let top = if rise > 0.0 { from.with_y(to.y) } else { to.with_y(from.y) };
        return vec![from, top, to];
    }
    let point = |step| {
        let share = f64::from(step) / f64::from(CURVE_STEPS);
        let lift = match kind {
            // Level for the first half, and then a fall.
            LinkKind::Drop => rise * (max(2.0 * share - 1.0, 0.0) * (2.0 * share - 1.0) - share),
            LinkKind::Jump => max(across, 2.0 * rise.abs()) * share * (1.0 - share),
            _ => 0.0,
        };
        from.lerp(to, share) + DVec3::Y * lift
    };
    (0..=CURVE_STEPS).map(point).collect()
}
