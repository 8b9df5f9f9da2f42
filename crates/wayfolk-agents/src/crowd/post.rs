//! An idle body makes way within a short leash of where it stood, and then goes back.

use wayfolk_core::Vec2;
use wayfolk_core::math::{max, min};

use super::body::{Post, STALL, State};
use super::disc::{Disc, STEERING_INTERVAL};
use super::half_plane::HalfPlane;

/// The seconds that it waits after making way before it goes back, and after which it gives up if it is held up.
const BACK_AFTER: f32 = 0.5;
const GIVES_UP_AFTER: f32 = 4.0;
/// How far it goes from its post: this many of its radii, or this share of its own and its presser's, if that is more.
const LEASH: f32 = 2.1;
const LEASH_OF_RADII: f32 = 1.05;
/// It is back within this share of its radius. One that the host moves cannot be steered so finely.
const BACK: [f32; 2] = [0.002, 0.25];

impl State {
    /// Sets, ages or drops its post.
    pub(super) fn keep_post(&mut self, own: &Disc, is_pressed: bool, seconds: f32) {
        let Some(post) = &mut self.post else {
            self.post = is_pressed.then_some(Post { offset: Vec2::ZERO, calm_for: 0.0 });
            return;
        };
        post.calm_for = if is_pressed { 0.0 } else { post.calm_for + seconds };
        let distance = post.offset.length();
        let is_back = distance <= max(BACK[usize::from(self.is_moved_by_host)] * own.radius, 1e-5);
        let is_held = own.velocity.dot(post.offset) < STALL * own.speed * distance;
        if !is_pressed && (is_back || (is_held && post.calm_for > GIVES_UP_AFTER)) {
            self.post = None;
        }
    }

    /// The velocity that takes it back, once it is time to go.
    pub(super) fn velocity_to_post(&self, own: &Disc) -> Vec2 {
        let Some(post) = self.post.filter(|post| post.calm_for > BACK_AFTER) else { return Vec2::ZERO };
        let distance = post.offset.length();
        let pace = min(min(own.speed, (self.acceleration * distance).sqrt()), distance / (1.5 * STEERING_INTERVAL));
        post.offset.normalize_or_zero() * pace
    }

    /// The half-plane that keeps it on its leash. `radii` is the sum of its own and its presser's.
    pub(super) fn leash(&self, own: &Disc, radii: f32) -> Option<HalfPlane> {
        let offset = self.post?.offset;
        let slack = max(LEASH * own.radius, LEASH_OF_RADII * radii) - offset.length();
        Some(HalfPlane { toward: (-offset).try_normalize()?, most: slack / (2.0 * STEERING_INTERVAL) })
    }
}
