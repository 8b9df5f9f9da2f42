//! What grids, navmeshes and surfaces have in common.

pub mod drawing;
pub mod explanation;
pub(crate) mod ground;
pub(crate) mod level;
pub(crate) mod markup;
pub(crate) mod query;
pub(crate) mod shared;
