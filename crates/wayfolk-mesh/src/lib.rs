//! Navmeshes: the floor, the view of it for each body size, the queries on a view, and the `.way` file.
//!
//! This crate is an internal of `wayfolk`, which is the supported API.

#[cfg(feature = "build")]
pub mod build;
mod file;
mod floor;
mod index;
mod lattice;
mod map;
mod navmesh;
mod parallel;
mod polygons;
mod query;
mod search;
mod view;
mod zones;

#[cfg(feature = "build")]
pub use build::{MeshError, ReadyMadeSettings, Repairs};
pub use navmesh::NavMesh;
pub use parallel::Workers;
pub use query::{Raycast, Reach, Wall};
pub use search::{Method, Path, PathOptions, Searcher};
pub use view::{Group, Polygon, View};
pub use zones::Zones;

/// No neighbour, no parent, no sheet: the absent value of every index.
const NONE: u32 = u32::MAX;
