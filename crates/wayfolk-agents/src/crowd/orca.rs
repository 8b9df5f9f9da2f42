//! What a neighbour allows of an agent's velocity.
//!
//! Steering is ORCA (van den Berg, Guy, Lin and Manocha, 2011). It can fail in a dense crowd, so each agent also closes
//! at most half of each gap in a step, as in buffered Voronoi cells (Zhou, Wang, Bandyopadhyay and Schwager, 2017).

use wayfolk_core::math::{max, min};
use wayfolk_core::{DVec2, Vec2};

use super::bodies::{Member, Neighbor};
use super::limits::Limit;
use super::right_of_way::Claim;

/// How many seconds ahead agents steer clear of each other.
pub(super) const HORIZON: f64 = 0.42;
/// How strongly two that meet lean to their right.
const KEEP_RIGHT: f64 = 0.4;
/// For the one with the higher claim, and for the other: the room that it leaves between them, in summed radii, and its
/// share of the avoiding.
const COMFORT: [f64; 2] = [0.03, 0.07];
const SHARE: [f64; 2] = [0.47, 0.53];
/// Bodies that overlap by more than this share of their radii were put so, and must be free to slip apart.
const HEAPED: f64 = 0.1;

/// The limit that keeps two bodies from overlapping in a step, whatever else happens.
pub(super) fn keep_apart(neighbor: &Neighbor, other: &Member, seconds: f64) -> Option<Limit> {
    let share = if other.gives_way { 0.5 } else { 1.0 };
    let most = share * max(neighbor.gap, 0.0) / seconds;
    (neighbor.gap >= -HEAPED * neighbor.radii).then_some(Limit { toward: neighbor.toward, most })
}

/// Whether the two stay apart for the `horizon`, even if each changes its velocity by `leeway`.
#[inline]
pub(super) fn is_remote(neighbor: &Neighbor, other: &Member, velocity: DVec2, leeway: f64, horizon: f64) -> bool {
    let closing = (velocity - other.velocity.as_dvec2()).dot(neighbor.toward);
    (closing + 2.0 * leeway) * horizon < neighbor.gap - COMFORT[1] * neighbor.radii
}

/// The limit that keeps them apart for the `horizon`, if the other does its share.
#[inline]
pub(super) fn steer_clear(neighbor: &Neighbor, other: &Member, claim: Claim, velocity: DVec2, horizon: f64) -> Limit {
    let (toward, gap, role) = (neighbor.toward, max(neighbor.gap, 0.0), usize::from(claim <= other.claim));
    let (radii, distance) = (neighbor.radii + min(COMFORT[role] * neighbor.radii, gap), neighbor.radii + gap);
    let share = if other.gives_way && other.wish != Vec2::ZERO { SHARE[role] } else { 1.0 };
    let closing = velocity - other.velocity.as_dvec2();
    // Every direction within the tangents to the other's circle bounds the velocities that collide. This is the one
    // that bounds them nearest to the present velocity.
    let lean = -toward.perp() * (KEEP_RIGHT * max(closing.dot(toward), 0.0));
    let nearest = (toward * (distance / horizon) - closing + lean).normalize_or(toward);
    let cos = radii / distance;
    // Both are worked out, side by side, since a branch would wait for the first and often guess wrong.
    let sin = max(1.0 - cos * cos, 0.0).sqrt();
    let tangent = toward * cos + toward.perp() * -sin.copysign(0.0 - toward.perp_dot(nearest));
    let normal = [tangent, nearest][usize::from(nearest.dot(toward) >= cos)];
    let room = (distance * toward.dot(normal) - radii) / horizon - closing.dot(normal);
    Limit { toward: normal, most: velocity.dot(normal) + share * room }
}
