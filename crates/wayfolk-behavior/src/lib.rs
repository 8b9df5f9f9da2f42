//! Behaviour trees: one runtime, and the MDSL text format.
//!
//! Text is parsed into a definition, which is compiled into a flat, shared [`Tree`]. Each character holds only a
//! [`TreeState`]. The runtime reaches the game through [`Host`]; [`BoundTree`] is the host for Rust closures.
//!
//! This crate is an internal of `wayfolk`, which is the supported API.

mod bound;
mod compile;
mod definition;
mod error;
mod host;
mod leaves;
mod mdsl;
mod run;
mod state;
mod tree;

pub use bound::BoundTree;
pub use definition::{Argument, CallSite, Role};
pub use error::{TickError, TreeError};
pub use host::{Exit, Host};
pub use leaves::{Call, Leaf, Leaves};
pub use state::{Status, TreeState};
pub use tree::{Tree, TreeLimits};
