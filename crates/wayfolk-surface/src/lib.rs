//! Surfaces: a half-edge mesh of any triangles, on which each character's own rule says what can be walked.
//!
//! This crate is an internal of `wayfolk`, which is the supported API.

mod box_tree;
mod builder;
mod coverage;
mod draw;
mod feature;
mod file;
mod locate;
mod map;
mod map_features;
mod marks;
mod search;
mod surface;
mod topology;
mod trace;
mod validate;
mod view;

pub use builder::{SurfaceError, SurfaceSettings};
pub use feature::{Feature, FeatureKind, Rule};
pub use search::{Path, Searcher};
pub use surface::{Surface, Upward};
pub use view::View;

/// No twin, no parent, no edge: the absent value of every index.
const NONE: u32 = u32::MAX;
/// No coordinate is greater than this, so that none of the arithmetic overflows.
const MAX_COORDINATE: f32 = 1e12;
