//! Why a call was refused, and the checks that refuse bad numbers before they reach any state.

use wayfolk_core::markup::MarkError;
use wayfolk_core::{AgentId, BodyError, DVec3, Filter, Map};

/// Why a call on an agent or a world was refused. Nothing has changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum AgentError {
    /// No platform of this world has this id.
    #[error("the world has no platform {}; it may have been removed", .0.number())]
    NoSuchPlatform(wayfolk_core::PlatformId),
    /// A platform or its pose breaks this rule.
    #[error("the platform is not valid: {0}")]
    BadPlatform(&'static str),
    /// A speed, time or distance is negative or not finite.
    #[error("the {what} must be a finite number, 0 or more, but is {value:?}")]
    InvalidAmount {
        /// Its name.
        what: &'static str,
        /// What was given.
        value: f64,
    },
    /// A point or an angle is not finite.
    #[error("the {what} must be finite")]
    NotFinite {
        /// Its name.
        what: &'static str,
    },
    /// This field of view is more than 2π, and so is probably in degrees.
    #[error("the field of view is {0:.2} radians, which is more than a full turn of 2π, or 360°")]
    WiderThanATurn(f64),
    /// A patrol is empty.
    #[error("a patrol needs at least one waypoint")]
    NoWaypoints,
    /// A range of pauses ends before it begins.
    #[error("the shortest pause, {least}, is longer than the longest, {most}")]
    BackwardRange {
        /// The first end, in seconds.
        least: f64,
        /// The second.
        most: f64,
    },
    /// A query's range ends before it begins.
    #[error("the range from {least} to {most} is empty")]
    EmptyRange {
        /// Its first end.
        least: f64,
        /// Its second.
        most: f64,
    },
    /// An order was given an option of another.
    #[error("`{option}` is not an option of the order `{order}`")]
    NotAnOption {
        /// The option's name.
        option: &'static str,
        /// The order's.
        order: &'static str,
    },
    /// The id is dead, or of another world.
    #[error("there is no agent {0}; it may have been despawned")]
    NoSuchAgent(AgentId),
    /// There is no ground near this point.
    #[error("{} is not on the map", .0.as_vec3())]
    OffMap(DVec3),
    /// The world is at this limit.
    #[error("the world already has {0} agents; the limit is the setting `max_agents`")]
    TooManyAgents(u32),
    /// A lone agent was told to avoid as a crowd.
    #[error("a crowd agent needs a world; a lone agent can sidestep")]
    NeedsWorld,
    /// Only a crowd agent can be moved by the host.
    #[error("an agent that is `moved_by_host` must avoid as a crowd; any other can be moved with `move_to`")]
    NotInCrowd,
    /// Only a crowd agent can be a vehicle.
    #[error("an agent with a `turn_radius` must avoid as a crowd")]
    VehicleNotInCrowd,
    /// There are 64 teams.
    #[error("a team is a number from 0 to 63, but this is {0}")]
    NoSuchTeam(u8),
    /// A schedule was to start in a phase that it lacks.
    #[error("the schedule has no phase {0:?}")]
    NoSuchPhase(String),
    /// The filter names a rule that the surface lacks.
    #[error("the agent's filter names the rule {0:?}, which the surface does not have; call `set_rule` first")]
    NoSuchRule(String),
    /// A `Discovery` has room for no marks.
    #[error("an agent that discovers marks must `remember` at least 1")]
    NoMemory,
    /// Values could not be written to the map.
    #[error(transparent)]
    Mark(#[from] MarkError),
    /// The map does not serve the agent's size.
    #[error(transparent)]
    Body(#[from] BodyError),
}

// Both checks hold numbers to the range of `f32`, so that their sums and squares stay finite in `f64`.

pub(crate) fn check_amount(what: &'static str, value: f64) -> Result<f64, AgentError> {
    if (0.0..=f32::MAX.into()).contains(&value) { Ok(value) } else { Err(AgentError::InvalidAmount { what, value }) }
}

pub(crate) fn check_point(what: &'static str, point: DVec3) -> Result<DVec3, AgentError> {
    if point.as_vec3().is_finite() { Ok(point) } else { Err(AgentError::NotFinite { what }) }
}

pub(crate) fn check_rule(map: &impl Map, filter: &Filter) -> Result<(), AgentError> {
    let missing = filter
        .surface_filter()
        .and_then(|surface_filter| surface_filter.rule.as_ref())
        .filter(|name| map.features().rules.is_some_and(|rules| !rules.has_rule(name)));
    missing.map_or(Ok(()), |name| Err(AgentError::NoSuchRule(name.clone())))
}
