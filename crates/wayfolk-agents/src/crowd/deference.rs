//! Those who come out of a narrow passage go first, and those who want to go in wait.
//!
//! Without this, two crowds press on a door from both sides, and each that gets through must push its way out.

use wayfolk_core::Vec2;
use wayfolk_core::math::max;

use super::claim::Claim;
use super::disc::Disc;
use super::neighbors::Neighbor;

/// The seconds in which full deference fades.
const FADE: f32 = 0.5;
/// Below this cosine between their headings, two do not go the same way.
const UNLIKE: f32 = 0.3;
/// Above this cosine of straight at it, a neighbour comes toward a body.
const ONCOMING: f32 = 0.1;
/// One within this gap behind another, in summed radii, waits with it.
const CLOSE: f32 = 0.5;
/// What is lost of 255 each time that deference is handed back, so only the first few rows wait.
const LOST: f32 = 60.0;

/// Updates a body's deference. `claim` is its own, before any that it takes over.
#[inline]
pub(super) fn defer(discs: &[Disc], near: &[Neighbor], own: &mut Disc, claim: Claim, heading: Vec2, seconds: f32) {
    let mut deference = f32::from(own.deference) - 255.0 * seconds / FADE;
    for neighbor in near {
        let other = &discs[neighbor.row as usize];
        // This test comes first, since it is seldom true and so is cheap.
        if !(other.is_emerging || other.deference > 0) || neighbor.toward.dot(heading) <= 0.0 {
            continue;
        }
        let alignment = other.heading().dot(heading);
        let is_oncoming = alignment < UNLIKE && other.heading().dot(neighbor.toward) < -ONCOMING;
        if other.is_emerging && other.claim > claim && is_oncoming {
            deference = 255.0;
        } else if alignment > 0.0 && neighbor.gap < CLOSE * neighbor.radii {
            deference = max(deference, f32::from(other.deference) - LOST);
        }
    }
    own.deference = if own.is_emerging { 0 } else { deference as u8 };
}
