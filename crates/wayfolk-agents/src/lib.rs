//! Agents, their orders and senses, the crowd that moves them, and the world that steps them.
//!
//! An [`Agent`] is plain data, and is handed its map on each update. So one type serves on every map, alone or in a
//! [`World`]. From the bottom up, the layers are `grounds` and `platforms`; `crowd`; `route`, `search` and `walker`; `execution`, `guidance` and `flight`;
//! `agent`; `senses`, `squad`, `tactics` and `scene`; `leaves`; `world`; and `inspection`. None uses one above it.
//!
//! This crate is an internal of `wayfolk`, which is the supported API.

mod agent;
mod bridge;
mod crossing;
mod crowd;
mod definition;
mod discovery;
mod error;
mod event;
mod execution;
mod face;
mod flight;
mod formation;
mod geometry;
mod grounds;
mod guidance;
mod inspection;
mod kd_tree;
mod lazy;
mod leaves;
pub mod nodes;
mod open_doors;
mod open_ground;
mod order;
mod platforms;
mod pose;
mod profile;
mod route;
mod scene;
mod schedule;
mod search;
mod senses;
pub mod sidestep;
mod squad;
mod tactics;
mod threads;
mod walker;
mod world;

pub use agent::{Agent, AgentStatus, Motion, Perception, Turn};
pub use crowd::{Crowd, CrowdMember};
pub use definition::AgentDef;
pub use discovery::Discovery;
pub use error::AgentError;
pub use event::{Blocker, Event, EventKind, Failure};
pub use face::Face;
pub use formation::Formation;
pub use inspection::{LeafHelp, Reason, Why, leaf_help};
#[doc(hidden)]
pub use inspection::{Situation, point_text, value_text};
pub use open_ground::{OpenGround, Planner};
pub use order::{Order, OrderId, OrderKind};
pub use platforms::{Platform, PlatformPose};
pub use profile::Avoidance;
pub use scene::{Commands, Scene};
pub use schedule::{PhaseChange, Schedule};
pub use search::{Candidate, Measure, Query};
pub use tactics::{Claim, ClaimState};
pub use world::{Displaced, PlatformStatus, Restored, Snapshot, SnapshotError, World, WorldSettings};
