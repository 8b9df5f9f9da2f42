//! The queries on a view that need no search.

mod ground;
mod locate;
#[cfg(feature = "agents")]
mod move_clear;
mod nearby;
mod random;
mod raycast;
mod slide;
mod trace;

pub use locate::Reach;
#[cfg(feature = "build")]
pub(crate) use locate::height_cost;
pub use nearby::Wall;
pub(crate) use random::unit;
pub use raycast::Raycast;
pub(crate) use raycast::horizontal;
#[cfg(feature = "agents")]
pub(crate) use raycast::ray_tolerance;
pub(crate) use trace::Stop;
