//! The free space of a level in three dimensions, and flights through it.
//!
//! The `builder` covers the free space with a sparse `roadmap`. Each of its edges knows its clearance, so one roadmap
//! serves every size. The `search` finds a way along it, and `tighten` pulls that taut against the level's own triangles.
//!
//! This crate is an internal of `wayfolk`, which is the supported API.

mod airspace;
mod builder;
mod draw;
mod explain;
mod file;
mod map;
mod nearest;
mod obstacles;
mod roadmap;
mod search;
mod space;
mod tighten;

pub use airspace::{Airspace, Flight};
pub use builder::{AirError, AirSettings};
pub use search::Searcher;
