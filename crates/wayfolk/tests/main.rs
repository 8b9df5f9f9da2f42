//! The library through its public API. `cargo test --test library navmesh::` runs one module.

mod agents;
mod common;
mod crowds;
mod flight;
mod grid;
#[allow(dead_code, reason = "the hash's check uses the rest")]
#[path = "../../../checks/hash/src/level.rs"]
mod level;
mod navmesh;
mod platforms;
mod soak;
mod surface;
mod tactics;
