//! Navmeshes: the floor, the view of it for each body size, the queries on a view, and the `.way` file.
//!
//! This crate is an internal of `wayfolk`, which is the supported API.
//!
//! Start at `search` for how a path is found, and at `builder::view` for how a view is made. The modules depend on each
//! other in this order: `floor`, `polygons`, `accelerators`, `navmesh`, `view`, `query`, `search`. The `builder` makes
//! and changes what they hold.
//!
//! | Word | Meaning |
//! | --- | --- |
//! | floor | All the walkable triangles, not eroded by any radius. Recast has no such stage: it erodes first |
//! | face | A triangle of the floor. The faces give heights, as Detour's detail mesh does |
//! | view | The convex polygons for one body size. It is what Detour calls a navmesh |
//! | lattice, step | Vertices have integer x and z. A step is the unit: 1/256 of the bake's cell, or a power of two |
//! | twin | The same edge as the face or polygon on its other side has it, running the other way |
//! | wall | An edge with no twin, or one that the filter does not let a body cross |
//! | slot | A tile's index in the list of tiles. It depends on the order of loading |
//! | seam | An edge of the floor between two tiles, or between two sheets |
//! | sheet | Connected faces of one tile and one area that do not overlap from above, like a layer in Recast's tile cache |
//! | kind | All that a filter can tell about a polygon: its area, and the doors and cost layers over it |
//! | border | An edge between polygons of different kinds |
//! | part | Faces, or polygons of one kind, that are connected within one tile |
//! | island | Parts that are connected on foot. The API calls a view's islands *groups* |
//! | spot | A horizontal position in steps, with the polygon that it is in |
//! | fan | The polygons round a vertex that a body can walk between |
//! | corner | A vertex whose fan spans more than 180°, so that a shortest path may turn there. A triangle's or a shape's corners are just its vertices |
//! | volume | An obstacle, a door, a painted area or a cost layer. It is *carved* into the polygons |
//! | link | An off-mesh link: a jump, a drop, a ladder or a teleporter |
//! | landing | Where a link ends |
//! | component | Parts that are connected under a filter, by walking and by two-way links |
//! | name | The index that stands for a thing: a corner's wall edge, or a sheet's first face |
//! | departure | The polygon by which a line leaves a point |
//! | share | A fraction of a line, from 0 to 1 |
//! | roadmap | A view's visibility graph, with its landmark table |
//! | base view | A copy of a view as it was when a roadmap or a table was made. A tile is *clear* if it is still the same, with nothing blocked and no link |
//! | route | A path inside a search, as spots. It becomes a `Path` at the end |
//!
//! Clockwise and anticlockwise, left and right are meant in the (x, z) plane, with x to the right and z up the page.

#[cfg(feature = "accelerators")]
mod accelerators;
mod arena;
mod base_floor;
mod box_index;
#[cfg(feature = "build")]
pub mod builder;
mod clean;
mod cost_limit;
mod cost_table;
mod costs;
#[cfg(feature = "agents")]
mod digest;
#[cfg(feature = "agents")]
mod doors;
mod edits;
mod face;
mod file;
mod floor;
#[cfg(feature = "accelerators")]
mod lists;
mod specification;
mod visited;

mod filtering;
mod islands;
mod lattice;
mod map;
mod navmesh;
mod polygons;
mod query;
mod search;
mod shape;
mod tile;
#[cfg(feature = "build")]
mod validate;
mod view;
mod zones;

#[cfg(feature = "build")]
pub use builder::{ChangeError, LinkLimits, MeshError, ReadyMadeSettings, Repairs, TileError, TileRange, Tiles};
#[cfg(feature = "build")]
pub use builder::{FloorPlan, PlanError, PlanSettings};
pub use edits::{Area, OpensFor, Role, Volume};
pub use navmesh::NavMesh;
pub use query::{Raycast, Reach, Wall};
#[cfg(feature = "costs")]
pub use search::{CostField, Costs};
pub use search::{Method, Path, PathOptions, Searcher};
pub use shape::{Shape, ShapeError};
pub use view::{Group, Polygon, View};
pub use zones::Zones;

/// No neighbour, no parent, no sheet: the absent value of every index.
const NONE: u32 = u32::MAX;

/// Whether to compile the code that only saves time. The small web runtime has no room for it.
const OPTIMIZE_FOR_SPEED: bool = cfg!(feature = "accelerators");
