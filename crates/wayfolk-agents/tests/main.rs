//! Agents and worlds on simple maps.

mod common;
mod leaves;
mod nodes;
mod orders;
mod senses;
mod sidestep;
mod updates;
mod world;

/// For its unit tests.
#[allow(dead_code)]
#[path = "../src/crowd/half_plane.rs"]
mod half_plane;
