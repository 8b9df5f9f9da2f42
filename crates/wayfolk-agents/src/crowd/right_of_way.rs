//! Who makes way for whom. It follows priority inheritance in PIBT (Okumura and others, IJCAI 2019).
//!
//! Bodies have a strict order of rank. One that is pressed by a higher claim steps out of its way, and takes that claim
//! over to press those behind it in turn. So the first in rank always gets on, if there is room to be made.

use wayfolk_core::Vec2;
use wayfolk_core::math::{clamp, max, min};

use super::claim::Claim;
use super::disc::{Disc, STEERING_INTERVAL};
use super::half_plane::HalfPlane;
use super::neighbors::Neighbor;

/// A body makes way when a higher claim would otherwise reach it within this many seconds.
const WARNING: f32 = 0.33;
/// The room that a higher claim is given, in summed radii. Without it, bodies wedge into an arch before a door.
const BERTH: f32 = 0.05;
/// The least share of its speed at which a body gives ground.
const LEAST_RETREAT: f32 = 0.1;
/// How fast it steps aside, as a share of how fast it must give ground.
const ASIDE: f32 = 0.16;
/// Less than this share of its speed is no press.
const FAINT: f32 = 0.02;

/// The highest claim that presses a body.
#[derive(Clone, Copy)]
pub(super) struct Press {
    pub neighbor: Neighbor,
    /// The unit direction in which the presser wants to go.
    pub ahead: Vec2,
    /// As the body takes it over.
    pub claim: Claim,
    /// A velocity out of the presser's line.
    pub aside: Vec2,
}

/// How fast a body must give ground to one that comes at it at `approach`.
#[inline]
fn urgency(neighbor: &Neighbor, approach: f32) -> f32 {
    approach - (max(neighbor.gap, 0.0) - BERTH * neighbor.radii) * (1.0 / WARNING)
}

/// Whether a body with this wish may press a neighbour before it steers again.
#[inline]
pub(super) fn may_press(neighbor: &Neighbor, wish: Vec2) -> bool {
    let approach = wish.dot(neighbor.toward);
    approach > 0.0 && urgency(neighbor, approach * (1.0 + STEERING_INTERVAL / WARNING)) > 0.0
}

/// Adds the half-planes by which a body gets out of the way of all that it must, the most pressing first.
#[inline]
pub(super) fn find_press(
    discs: &[Disc],
    near: &[Neighbor],
    own: &Disc,
    is_stalled: bool,
    planes: &mut Vec<HalfPlane>,
) -> Option<Press> {
    // One that is already on its way out of another's is not pushed off that by the other.
    let yields_to = if is_stalled { own.slot } else { own.claim.source() };
    let need_of = |neighbor: &Neighbor| urgency(neighbor, -discs[neighbor.row as usize].wish.dot(neighbor.toward));
    let mut pressing = 0u32;
    for (position, neighbor) in near.iter().enumerate() {
        let other = &discs[neighbor.row as usize];
        let outranks = (other.claim > own.claim) & (other.claim.source() != own.slot) & (other.slot != yields_to);
        pressing |=
            u32::from(outranks & (other.wish != Vec2::ZERO) & (need_of(neighbor) > FAINT * own.speed)) << position;
    }
    if pressing == 0 {
        return None;
    }
    let pressers = || near.iter().enumerate().filter(|(position, _)| pressing >> position & 1 == 1).map(|pair| pair.1);
    let rank_of = |neighbor: &Neighbor| (discs[neighbor.row as usize].claim, discs[neighbor.row as usize].slot);
    let first = pressers().max_by_key(|&neighbor| rank_of(neighbor))?;
    let claim = max(own.claim, rank_of(first).0.handed_on());
    let others = pressers().filter(|neighbor| neighbor.row != first.row && rank_of(neighbor) > (claim, own.slot));
    planes.extend([first].into_iter().chain(others).map(|neighbor| HalfPlane {
        toward: neighbor.toward,
        most: -clamp(need_of(neighbor), LEAST_RETREAT * own.speed, own.speed),
    }));
    let ahead = discs[first.row as usize].wish.normalize_or_zero();
    // Straight ahead of the presser, it steps to the presser's left, so that the two pass as on a road.
    let side = if ahead.perp_dot(-first.toward) > 0.1 { 1.0 } else { -1.0 };
    let aside = ahead.perp() * (side * min(ASIDE * need_of(first), own.speed));
    Some(Press { neighbor: *first, claim, ahead, aside })
}
