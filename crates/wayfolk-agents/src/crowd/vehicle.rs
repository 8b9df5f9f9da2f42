//! A vehicle moves only along its facing, on a curve no tighter than its turning circle.

use wayfolk_core::math::{clamp, max, min, xz};
use wayfolk_core::{Map, Point, Vec2};

use super::body::{Hindrance, Intent};
use super::workspace::Mover;
use crate::geometry::TINY_MOVE;
use crate::pose::small_rotation;

/// It steers to close the angle to its course within this many seconds.
const RESPONSE: f32 = 0.25;
/// The share of its speed that it keeps at full lock.
const AT_FULL_LOCK: f32 = 0.7;
/// It keeps this share of its radius from whoever is ahead, if it can brake in time.
const HEADWAY: f32 = 0.05;

impl<M: Map> Mover<'_, M> {
    /// The signed speed and the curvature that come nearest to a velocity.
    pub(super) fn controls_for(&self, intent: &Intent, velocity: Vec2) -> Vec2 {
        let facing = self.pose.facing.as_vec2();
        let (speed, curvature) = match intent.curvature {
            Some(curvature) => (intent.velocity.dot(facing), curvature),
            None if intent.velocity == Vec2::ZERO => (0.0, 0.0),
            None => {
                // Steering may ask it to back away or to stand. It then turns toward its own course, and slows.
                let is_onward = velocity.dot(intent.velocity) > 0.0;
                let course = if is_onward { velocity } else { intent.velocity }.normalize_or(facing);
                let sin = facing.perp_dot(course);
                let angle = if facing.dot(course) >= 0.0 { sin } else { 1f32.copysign(sin) };
                let tightest = 1.0 / self.state.turn_radius;
                let run = max(self.disc.velocity.length() * RESPONSE, 0.15 * self.state.turn_radius);
                let curvature = clamp(angle / run, -tightest, tightest);
                let limit = self.disc.speed * (1.0 - (1.0 - AT_FULL_LOCK) * curvature.abs() / tightest);
                (if is_onward { min(velocity.length(), limit) } else { 0.0 }, curvature)
            }
        };
        // It brakes for whoever is in its line, and turns no faster than its rate.
        let travel = facing * speed.signum();
        let mut most = self.state.turn_rate / max(curvature.abs(), f32::MIN_POSITIVE);
        for neighbor in &self.work.near {
            let cos = neighbor.toward.dot(travel);
            let distance = neighbor.gap + neighbor.radii;
            if cos > 0.0 && neighbor.toward.perp_dot(travel).abs() * distance < 0.95 * neighbor.radii {
                let theirs = max(self.others.discs[neighbor.row as usize].velocity.dot(travel), 0.0);
                let room = max(neighbor.gap - HEADWAY * self.disc.radius, 0.0) / cos;
                most = min(most, theirs + (1.6 * self.state.acceleration * room).sqrt());
            }
        }
        Vec2::new(clamp(speed, -most, most), curvature)
    }

    /// One step along its curve, as far as bodies and walls allow. The half-planes of its contacts must be ready.
    pub(super) fn drive(&mut self) {
        let [wanted, curvature] = self.state.target.to_array();
        let facing = self.pose.facing;
        let change = self.state.acceleration * self.seconds;
        let present = self.disc.velocity.length().copysign(self.disc.velocity.dot(facing.as_vec2()));
        let mut speed = clamp(wanted, present - change, present + change);
        let chord_at = |speed: f32| facing.rotate(small_rotation(f64::from(curvature * speed * self.seconds) / 2.0));
        // A shorter step has another chord, so it is checked again.
        for _ in 0..2 {
            let travel = chord_at(speed).as_vec2() * speed.signum();
            for plane in self.work.planes.iter().filter(|plane| plane.toward.dot(travel) > 0.0) {
                speed = min(speed.abs(), plane.most / plane.toward.dot(travel)).copysign(speed);
            }
        }
        let velocity = chord_at(speed) * f64::from(speed);
        let step = velocity * f64::from(self.seconds);
        let end = self.map.slide(self.traveler, self.pose.place, step.coordinates());
        let is_blocked = xz(end.point() - self.pose.point()).distance(step) > TINY_MOVE + 1e-3 * step.length();
        if is_blocked {
            self.state.feedback.hindrance = Hindrance::Wall;
            self.state.feedback.has_met_wall = true;
        }
        let velocity = if is_blocked { Vec2::ZERO } else { velocity.as_vec2() };
        self.pose.turn_rate = 0.0;
        if velocity != Vec2::ZERO {
            self.pose.rotate((curvature * speed * self.seconds).into(), self.seconds.into());
        }
        let stays = velocity == Vec2::ZERO || self.state.is_moved_by_host;
        self.finish_move(if stays { self.pose.place } else { end }, velocity);
    }
}
