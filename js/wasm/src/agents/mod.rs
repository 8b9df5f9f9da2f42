//! Agents, alone and in worlds.

mod definitions;
mod leaves;
mod lone;
mod members;
mod worlds;

use crate::boundary::{Answer, Arguments};

pub fn family(name: &str) -> Option<fn(&str, Arguments) -> Answer> {
    Some(match name {
        "agent" => lone::serve,
        "sidestep" => lone::serve_sidestep,
        "world" => worlds::serve,
        "member" => members::serve,
        _ => return None,
    })
}
