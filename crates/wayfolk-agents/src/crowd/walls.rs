//! The walls round one body, as half-planes on its velocity.
//!
//! A wall limits only a velocity that would meet it. Paths run right along corners, and a wall that limited every
//! velocity toward it would slow a body at each.

use wayfolk_core::math::{max, min, nearest_on_segment};
use wayfolk_core::{DVec2, Vec2};

use super::half_plane::{HalfPlane, SLACK, nearest_allowed};

const HAIR: f64 = 1e-7;
/// Each round adds one wall. Any that is left is met by the map's slide.
const ROUNDS: u32 = 4;

pub(super) struct Walls<'a> {
    pub all: &'a [[DVec2; 2]],
    pub here: DVec2,
    pub margin: f64,
    /// The margin shrinks to let the body reach this point.
    pub spot: Option<DVec2>,
}

impl Walls<'_> {
    /// The nearest velocity within the half-planes that meets no wall for `seconds`. Walls are put first among them.
    pub fn nearest_allowed(&self, wanted: Vec2, speed: f32, seconds: f32, planes: &mut Vec<HalfPlane>) -> Vec2 {
        let mut velocity = nearest_allowed(wanted, speed, planes);
        let slack = f64::from(2.0 * SLACK * speed * seconds) + HAIR;
        for _ in 0..ROUNDS {
            let Some((room, toward)) = self.first_met((velocity * seconds).as_dvec2(), slack) else { break };
            planes.insert(0, HalfPlane { toward: toward.as_vec2(), most: room as f32 / seconds });
            velocity = nearest_allowed(wanted, speed, planes);
        }
        velocity
    }

    /// The room before the nearest wall that a move would go more than `slack` into, and the direction of that wall.
    fn first_met(&self, displacement: DVec2, slack: f64) -> Option<(f64, DVec2)> {
        let here = self.here;
        let end = here + displacement;
        let mut met = None;
        for &[a, b] in self.all {
            if self.margin == 0.0 && (b - a).perp_dot(end - a) >= 0.0 {
                continue;
            }
            let inward = (b - a).perp().normalize_or_zero();
            let (before, after) = (inward.dot(here - a), inward.dot(end - a));
            let spans = || displacement.perp_dot(a - here) * displacement.perp_dot(b - here) <= 0.0;
            let crosses = before >= -HAIR && after < min(before, 0.0) - slack && spans();
            let found = if self.margin > 0.0 {
                let offset = nearest_on_segment(here, a, b) - here;
                let margin = self.margin_of([a, b]);
                let comes_near = nearest_on_segment(end, a, b).distance(end) < min(margin, offset.length()) - slack;
                let toward = if offset.length() > HAIR { offset.normalize() } else { -inward };
                (crosses || comes_near).then_some((offset.length() - margin, toward))
            } else {
                crosses.then_some((before, -inward))
            };
            if found.is_some_and(|(room, _)| met.is_none_or(|(least, _)| room < least)) {
                met = found;
            }
        }
        met.map(|(room, toward)| (max(room, 0.0), toward))
    }

    fn margin_of(&self, [a, b]: [DVec2; 2]) -> f64 {
        self.spot.map_or(self.margin, |spot| min(self.margin, nearest_on_segment(spot, a, b).distance(spot)))
    }

    /// Turns a velocity whose line grazes the end of a wall, so that it passes outside the margin.
    pub fn rounding_corners(&self, velocity: Vec2, aim: Option<DVec2>) -> Vec2 {
        let Some(aim) = aim.filter(|_| self.margin > 0.0 && !self.all.is_empty()) else { return velocity };
        let ahead = (aim - self.here).normalize_or_zero();
        let mut nearest = self.here.distance(aim);
        let mut turned = velocity;
        for &wall in self.all {
            let [a, b] = wall.map(|end| end - self.here);
            let (end, other) = if ahead.perp_dot(a).abs() < ahead.perp_dot(b).abs() { (a, b) } else { (b, a) };
            // A wall that is right in line lies on the side away from its ground.
            let side = if ahead.perp_dot(other).abs() > HAIR { ahead.perp_dot(other) } else { ahead.dot(a - b) };
            let (side, margin, distance) = (side.signum(), self.margin_of(wall), end.length());
            if (-HAIR..margin).contains(&(side * ahead.perp_dot(end))) && ahead.dot(end) > HAIR && distance < nearest {
                let sin = min(margin / distance, 1.0);
                let tangent = (end * (1.0 - sin * sin).sqrt() - end.perp() * (side * sin)) / distance;
                nearest = distance;
                turned = tangent.as_vec2() * velocity.length();
            }
        }
        turned
    }
}
