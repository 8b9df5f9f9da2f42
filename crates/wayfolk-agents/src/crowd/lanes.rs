//! A fixed side for passing. An agent that meets oncoming traffic veers right, and so do those behind it, so two
//! crowds form lanes and a crossing turns into a roundabout.

use wayfolk_core::DVec2;
use wayfolk_core::math::{max, min};

use super::Gait;
use super::bodies::{Bodies, Neighbor};

/// Only those count that are within this gap, in summed radii, and this cosine of straight ahead.
const RANGE: f64 = 1.3;
const AHEAD: f64 = 0.3;
/// The cosine between two headings below which they are opposed.
const OPPOSED: f64 = -0.4;
/// How much of its opposition an agent hands on to the one behind it.
const HANDED_ON: f64 = 0.92;
/// The seconds in which opposition builds up and fades.
const LAG: f64 = 0.12;
/// The tangent of the veer under full opposition, at full speed and when held up.
const VEER: [f64; 2] = [1.35, 2.35];
/// The veer fades within this many radii of the aim, which it would otherwise circle.
const FADE: f64 = 6.0;

impl Gait {
    /// Takes the unit direction to its aim, or zero.
    pub(super) fn meet_traffic(&mut self, bodies: &Bodies, near: &[Neighbor], heading: DVec2, seconds: f64) {
        // Whether a neighbour counts is a toss-up, so each is weighed with no branch on that.
        let met = near.iter().fold(0.0, |most, neighbor| {
            let other = bodies.member(neighbor.slot);
            let counts = (neighbor.gap < RANGE * neighbor.radii) & (neighbor.toward.dot(heading) > AHEAD);
            let is_opposed = other.heading.as_dvec2().dot(heading) < OPPOSED;
            let opposition = max(HANDED_ON * f64::from(other.opposition), u8::from(is_opposed).into());
            max(most, opposition * f64::from(u8::from(counts)))
        });
        let opposition = self.opposition + ((met - f64::from(self.opposition)) * min(1.0, seconds / LAG)) as f32;
        (self.opposition, self.heading) = (if opposition < 1e-3 { 0.0 } else { opposition }, heading.as_vec2());
    }

    pub(super) fn keeping_right(&self, preferred: DVec2, speed: f64, radii_to_aim: f64) -> DVec2 {
        if self.opposition == 0.0 || preferred == DVec2::ZERO {
            return preferred;
        }
        let pace = min(max(self.velocity.dot(self.heading.as_dvec2()), 0.0) / speed, 1.0);
        let veer =
            (pace * VEER[0] + (1.0 - pace) * VEER[1]) * f64::from(self.opposition) * min(1.0, radii_to_aim / FADE);
        (preferred + preferred.perp() * veer) / (1.0 + veer * veer).sqrt()
    }
}
