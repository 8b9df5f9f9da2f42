//! Makes floors, derives views from them, and changes both. The small web runtime leaves all of this out.
//!
//! | Job | Modules |
//! | --- | --- |
//! | Triangles into floor tiles | `assemble`, `join`, `ready_made`, `prune`, `notes` |
//! | Polygons into floor tiles | `plan` |
//! | A floor into a view | `view`, `carving`, `convex_parts`, `links` |
//! | Run-time edits | `changes`, which `refresh` applies to the tiles in their `reach`; `rebuilder` holds the state, and `logging` tells agents where |
//! | Tiles that come and go | `tiles`, `streaming`, `stitch` |
//! | Snapshots | `restore`, `carry_over` |
//! | Drops and jumps | `find_links`, `flight`, `generated_links` |
//! | Marks | `marks`, `mark_index`, `area_volumes` |
//! | Tools | `export`, `why` |

mod area_volumes;
mod assemble;
mod carry_over;
mod carving;
mod changes;
mod convex_parts;
mod cutting;
mod draw;
mod export;
mod find_links;
mod flight;
pub(crate) mod generated_links;
mod join;
mod links;
mod logging;
mod mark_index;
mod marks;
mod notes;
mod painted;
mod plan;
pub(crate) mod polygon;
mod prune;
mod reach;
mod ready_made;
pub(crate) mod rebuilder;
mod refresh;
mod restore;
mod stitch;
mod streaming;
mod threads;
mod tiles;
mod triangulate;
mod view;
mod walls;
mod why;

pub use assemble::{FloorBuilder, Patch};
pub use changes::ChangeError;
pub use find_links::LinkLimits;
pub use notes::{Note, Rejection};
pub use plan::{FloorPlan, PlanError, PlanSettings};
pub use polygon::triangulate_polygon;
pub use prune::Pruning;
pub use ready_made::{MeshError, ReadyMadeSettings, Repairs};
pub use tiles::{TileError, TileRange, Tiles};
pub use triangulate::{Across, Triangle, Triangulation};
pub use walls::walls;

pub use crate::face::Vertex;
pub use crate::lattice::{RANGE, dot, floor, orient, round};
pub use crate::specification::Specification;
