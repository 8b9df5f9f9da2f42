//! Sight: what blocks it, in two dimensions and in three, and the cone that an eye sees.
//!
//! This crate is an internal of `wayfolk`, which is the supported API.

mod bvh;
mod clearance;
mod cone;
mod envelope;
mod index;
mod obstacles;
mod scenery;

#[doc(hidden)]
pub use clearance::Contact;
pub use cone::Cone;
pub use obstacles::{ObstacleError, ObstacleId, Obstacles};
pub use scenery::Scenery;

/// The chords that stand for a whole circle in a polygon. They stray from it by 0.03% of its radius.
const CHORDS: f64 = 128.0;

/// Points along an arc, both ends included. Angles run from +X toward +Z.
fn arc(radius: f64, from: f64, sweep: f64) -> impl Iterator<Item = wayfolk_core::DVec2> {
    let chords = ((sweep / std::f64::consts::TAU * CHORDS).ceil() as u32).max(1);
    (0..=chords).map(move |step| {
        let (sin, cos) = libm::sincos(from + sweep * (f64::from(step) / f64::from(chords)));
        wayfolk_core::DVec2::new(cos, sin) * radius
    })
}
