//! Scenarios, recordings, and questions about agents.

pub mod inspection;
mod known_map;
pub mod recordings;
pub mod scenario_files;
pub mod scenarios;
pub mod state;
