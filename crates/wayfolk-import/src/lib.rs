//! Other programs' file formats: readers that give a level's triangles, and writers for meshes and pictures.
//!
//! This crate is an internal of `wayfolk`, which is the supported API.

pub mod read;
pub mod write;

const NAVMESH_JSON_FORMAT: &str = "wayfolk-navmesh";
const NAVMESH_JSON_VERSION: u32 = 1;
