//! Grids: building and editing them, their searches, distance maps, and helpers for turn-based games.
//!
//! A path query starts in `query`. It is answered by the path index (`index`), by HPA* (`hierarchy`), or by jump point
//! search or A* (`search`). All of them read the walls as bits (`walls`), and count costs in whole numbers (`steps`).
//!
//! This crate is an internal of `wayfolk`, which is the supported API.

mod build;
mod cast;
mod changes;
mod clearance;
mod costs;
mod distances;
mod draw;
mod error;
mod file;
mod frame;
mod grid;
mod hierarchy;
mod index;
mod indexing;
mod islands;
mod line;
mod logging;
mod map;
mod map_features;
mod nearest;
mod query;
#[doc(hidden)]
pub mod rectangles;
mod search;
mod settings;
mod sight;
mod slide;
mod sources;
mod steps;
pub mod turns;
mod walls;
mod why;
mod window;

pub use clearance::ClearanceMap;
pub use distances::DistanceMap;
pub use error::GridError;
pub use grid::Grid;
pub use hierarchy::{Hierarchy, HierarchySettings};
pub use query::{Method, Path, PathOptions, Searcher};
pub use settings::GridSettings;
pub use steps::Moves;

/// A cell's column and row, `[cx, cz]`, counted from the grid's low corner.
pub type Cell = [i32; 2];
