//! Lanes, of two kinds.
//!
//! A body that meets oncoming traffic veers right, and so do those behind it, so two crowds form lanes and a crossing
//! turns into a roundabout. And a body takes a corner a body's width wider than the one on its inside, so that a
//! stream rounds it abreast and not in single file.

use wayfolk_core::Vec2;
use wayfolk_core::math::{max, min};

use super::disc::Disc;
use super::neighbors::Neighbor;

/// Only those count that are within this gap, in summed radii, and this cosine of straight ahead.
const RANGE: f32 = 1.3;
const AHEAD: f32 = 0.3;
/// The cosines between two headings below which they are opposed, and above which they are alike.
const OPPOSED: f32 = -0.4;
const ALIKE: f32 = 0.6;
/// How much of its opposition a body hands on to the one behind it.
const HANDED_ON: f32 = 0.92;
/// The seconds in which opposition builds up and fades.
const LAG: f32 = 0.16;
/// The tangent of the veer under full opposition, at full speed and when held up.
const VEER: [f32; 2] = [1.35, 2.35];
/// The veer fades within this many radii of the aim, which it would otherwise circle.
const FADE: f32 = 6.0;
/// A neighbour is on the inside if the sine of its bearing is above this.
const ABREAST: f32 = 0.5;
/// The width of a lane, in summed radii.
const LANE: f32 = 1.25;

/// Updates a body's opposition, and gives the lane that those on its inside leave it.
#[inline]
pub(super) fn meet_traffic(discs: &[Disc], near: &[Neighbor], own: &mut Disc, heading: Vec2, seconds: f32) -> f32 {
    let side = own.lane().signum();
    let mut met = 0.0;
    let mut lane = 0.0;
    // Whether a neighbour counts is a toss-up, so each is weighed with no branch on that.
    for neighbor in near {
        let other = &discs[neighbor.row as usize];
        let alignment = other.heading().dot(heading);
        let is_close = neighbor.gap < RANGE * neighbor.radii;
        let opposition = max(HANDED_ON * f32::from(other.opposition), 255.0 * f32::from(alignment < OPPOSED));
        met = max(met, opposition * f32::from(is_close & (neighbor.toward.dot(heading) > AHEAD)));

        let inward = side * heading.perp_dot(neighbor.toward);
        let their_lane = side * other.lane();
        let is_inside = is_close & (alignment > ALIKE) & (inward > ABREAST) & (their_lane > 0.0);
        lane = max(lane, (their_lane + LANE * neighbor.radii * inward) * f32::from(is_inside));
    }
    let opposition = f32::from(own.opposition);
    own.opposition = (opposition + (met - opposition) * min(1.0, seconds / LAG)) as u8;
    lane
}

/// The preferred velocity, veered to the right by the body's opposition.
#[inline]
pub(super) fn keeping_right(own: &Disc, preferred: Vec2, heading: Vec2, aim: Vec2) -> Vec2 {
    if own.opposition == 0 || preferred == Vec2::ZERO {
        return preferred;
    }
    let pace = min(max(own.velocity.dot(heading), 0.0) / own.speed, 1.0);
    let fade = min(aim.length() / max(FADE * own.radius, f32::MIN_POSITIVE), 1.0);
    let veer = (pace * VEER[0] + (1.0 - pace) * VEER[1]) * f32::from(own.opposition) / 255.0 * fade;
    (preferred + preferred.perp() * veer) / (1.0 + veer * veer).sqrt()
}
