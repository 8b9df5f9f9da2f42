//! What a neighbour allows of a body's velocity.
//!
//! Steering is ORCA (van den Berg, Guy, Lin and Manocha, 2011). It can fail in a dense crowd, so each body also closes
//! at most half of each gap in a step, as in buffered Voronoi cells (Zhou, Wang, Bandyopadhyay and Schwager, 2017).

use std::hint::select_unpredictable;

use wayfolk_core::Vec2;
use wayfolk_core::math::{max, min};

use super::disc::{Disc, Kind};
use super::half_plane::HalfPlane;
use super::neighbors::{HEAPED, Neighbor};

/// How strongly two that meet lean to their right.
const KEEP_RIGHT: f32 = 0.4;
/// For the one with the higher claim, and for the other: the room that it leaves between them, in summed radii, and its
/// share of the avoiding.
const COMFORT: [f32; 2] = [0.03, 0.07];
const SHARE: [f32; 2] = [0.47, 0.53];

/// The half-plane that keeps two bodies from overlapping in a step, whatever else happens. Bodies in a heap have none,
/// since they must be free to slip apart.
#[inline]
pub(super) fn keep_apart(neighbor: &Neighbor, per_second: f32) -> Option<HalfPlane> {
    let most = 0.5 * max(neighbor.gap, 0.0) * per_second;
    (neighbor.gap >= -HEAPED * neighbor.radii).then_some(HalfPlane { toward: neighbor.toward, most })
}

/// Whether the two stay apart for the `horizon`, even if each changes its velocity by `leeway`.
#[inline]
pub(super) fn is_remote(neighbor: &Neighbor, closing: Vec2, leeway: f32, horizon: f32) -> bool {
    (closing.dot(neighbor.toward) + 2.0 * leeway) * horizon < neighbor.gap - COMFORT[1] * neighbor.radii
}

/// The half-plane that keeps them apart for `1 / per_horizon` seconds, if the other does its share.
#[inline]
pub(super) fn steer_clear(neighbor: &Neighbor, own: &Disc, other: &Disc, per_horizon: f32) -> HalfPlane {
    let toward = neighbor.toward;
    let gap = max(neighbor.gap, 0.0);
    let role = usize::from(own.claim <= other.claim);
    let radii = neighbor.radii + min(COMFORT[role] * neighbor.radii, gap);
    let distance = neighbor.radii + gap;
    let share = select_unpredictable((other.kind != Kind::Kinematic) & (other.wish != Vec2::ZERO), SHARE[role], 1.0);
    let closing = own.velocity - other.velocity;
    // Every direction within the tangents to the other's circle bounds the velocities that collide. This is the one
    // that bounds them nearest to the present velocity.
    let lean = -toward.perp() * (KEEP_RIGHT * max(closing.dot(toward), 0.0));
    let nearest = (toward * (distance * per_horizon) - closing + lean).normalize_or(toward);
    let cos = radii / max(distance, f32::MIN_POSITIVE);
    // Both are worked out, side by side, since a branch would wait for the first and often guess wrong.
    let sin = max(1.0 - cos * cos, 0.0).sqrt();
    let tangent = toward * cos + toward.perp() * -sin.copysign(0.0 - toward.perp_dot(nearest));
    let normal = [tangent, nearest][usize::from(nearest.dot(toward) >= cos)];
    let room = (distance * toward.dot(normal) - radii) * per_horizon - closing.dot(normal);
    HalfPlane { toward: normal, most: own.velocity.dot(normal) + share * room }
}
