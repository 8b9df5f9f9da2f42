//! Behaviour trees: one runtime under trees built in code and trees written in MDSL or its JSON form.
//!
//! ```text
//!   MDSL (mdsl) ---+
//!   JSON (json) ---+--> syntax tree --compile--> flat program --run--> calls to the Host
//!   code (nodes) --+    (definition)             (program)             and one character's state
//! ```
//!
//! A [`Tree`] is the compiled program, which all characters share. Each character holds only a [`Runner`]. The runtime
//! reaches the game through [`Host`]; a [`BoundTree`] is the host for Rust closures.
//!
//! This crate is an internal of `wayfolk`, which is the supported API.

mod bound;
mod compile;
mod definition;
mod diagnostics;
mod error;
mod external;
mod host;
mod json;
mod leaves;
mod mdsl;
pub mod nodes;
mod outline;
mod program;
mod run;
mod runner;
mod saved;
mod settings;
pub mod signature;
mod state;
pub mod steering;
mod text;
mod tree;

pub use bound::BoundTree;
pub use definition::{Argument, CallSite, Definition, Role};
pub use diagnostics::{NodeSnapshot, Transition};
pub use error::{InvalidTime, TreeError, nearest_name};
pub use external::{ExternalCall, Subject};
pub use host::{Completion, Exit, Host, Turn};
pub use leaves::{ActionResult, Call, Leaf, Leaves};
pub use outline::NodeOutline;
pub use runner::Runner;
pub use saved::RestoreError;
pub use saved::skip_stored_runner;
pub use settings::TreeSettings;
pub use state::Status;
pub use tree::Tree;
