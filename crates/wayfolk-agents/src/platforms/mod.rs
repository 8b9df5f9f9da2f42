//! Moving platforms: navmeshes of their own, whose poses the host sets.
//!
//! Agents stay in the world's coordinates, and each question about a platform is turned into its frame. Its open edges are
//! sampled once, as *hatches*. A hatch with other ground within a step of it has a *gangway*, which is an off-mesh link.
//! Those of a declared stop are known before the platform is there, so routes can take them.

mod deck;
mod definition;
mod draw;
mod gangways;
mod layer;
mod outline;
mod pose;
mod routing;

pub(crate) use self::deck::Deck;
pub use self::definition::Platform;
pub(crate) use self::layer::Platforms;
pub(crate) use self::pose::Motion;
pub use self::pose::PlatformPose;
