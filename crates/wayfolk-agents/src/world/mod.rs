//! Many agents on one map, stepped together. `step` runs the phases, and most of the other modules are one of them.

mod agents;
mod boarding;
mod carrying;
mod claims;
mod detours;
mod doors;
mod edits;
mod excursions;
mod flying;
mod host;
mod knowledge;
mod library;
mod links;
mod planning;
mod platforms;
mod questions;
mod queue;
mod restore;
mod rings;
mod sensing;
mod snapshot;
mod squads;
mod state;
mod step;
mod trees;

pub use self::platforms::PlatformStatus;
pub use self::restore::{Displaced, Restored};
pub use self::snapshot::{Snapshot, SnapshotError};
pub use self::state::{World, WorldSettings};
