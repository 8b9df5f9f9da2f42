//! Navmeshes, shortest paths, agents and behaviour trees for games.

pub use wayfolk_core::{
    Body, BodyError, DVec3, Level, LevelError, Map, Outcome, Place, Point, Random, Rng, Shortfall, Up, Vec3,
};
