//! What a leaf sees of its world, and how it asks for changes.

mod candidates;
mod claiming;
mod commands;
mod places;
mod queries;
mod state;

pub use self::commands::Commands;
pub(crate) use self::state::Command;
pub use self::state::Scene;
