//! What a leaf sees of its world, and how it asks for changes.

mod commands;
mod queries;
mod state;

pub use self::commands::Commands;
pub(crate) use self::state::Command;
pub use self::state::Scene;
