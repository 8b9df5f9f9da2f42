//! The queries on a view that need no search.

mod ground;
mod locate;
mod nearby;
mod random;
mod raycast;
mod slide;
mod trace;

pub use locate::Reach;
#[cfg(feature = "build")]
pub(crate) use locate::height_cost;
pub(crate) use nearby::Visited;
pub use nearby::Wall;
pub use raycast::Raycast;
#[cfg(any(feature = "costs", feature = "guides"))]
pub(crate) use trace::Stop;
