//! Navmeshes, shortest paths, agents and behaviour trees for games.

pub use wayfolk_core::{
    Body, BodyError, DVec3, Level, LevelError, Map, Outcome, Place, Point, Random, Rng, Shortfall, Up, Vec3,
};
#[cfg(feature = "import")]
pub use wayfolk_import::{read as import, write as export};
