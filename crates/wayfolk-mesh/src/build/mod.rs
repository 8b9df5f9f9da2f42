//! Makes floors, and derives views from them. The small runtime leaves all of this out.

mod assemble;
mod export;
mod join;
mod ready_made;
mod triangulate;
mod view;

pub use assemble::{FloorBuilder, Patch};
pub use ready_made::{MeshError, ReadyMadeSettings, Repairs};
pub use triangulate::{Link, Triangle, Triangulation};
pub(crate) use view::derive_view;

pub use crate::floor::Vertex;
pub use crate::lattice::{RANGE, dot, floor, orient, round};
pub use crate::navmesh::Specification;
