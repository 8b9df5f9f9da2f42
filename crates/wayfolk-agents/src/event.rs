//! What agents report about their orders.

use wayfolk_core::{AgentId, LinkId, Outcome};

use crate::OrderId;

/// Something that happened to an agent's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// Whose order it is.
    pub agent: AgentId,
    /// Which of that agent's orders it is.
    pub order: OrderId,
    /// What happened.
    pub kind: EventKind,
}

/// What happened. Every order ends with exactly one of `Arrived`, `Failed`, `Replaced` and `Cancelled`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    /// The agent is at its goal, or has got away.
    Arrived {
        /// The goal was not walkable, so the agent stands at the nearest point that is.
        fallback: bool,
    },
    /// The agent gave up.
    Failed(Failure),
    /// Another order was given.
    Replaced,
    /// The order was cancelled, or the agent despawned.
    Cancelled,
    /// A patrol reached the waypoint with this index, or a wander (index 0) its point. The order stands.
    Reached(u32),
    /// A patrol found no way to the waypoint with this index. The order stands.
    Skipped(u32),
    /// The agent has set out across a link. One `LeftLink` follows, even if the order ends first.
    EnteredLink(LinkId),
    /// The agent is across a link, or was taken off it.
    LeftLink(LinkId),
}

/// Why an agent gave up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Failure {
    /// No path reaches the goal. This is how the last search ended.
    NoPath(Outcome),
    /// The map gave a path, but did not let the agent walk it.
    Stuck,
    /// There is nowhere farther from the threat to flee to.
    Cornered,
    /// The agent that was followed or fled from has been despawned.
    TargetGone,
}

impl EventKind {
    /// The name used in JSON: `arrived`, `failed`, `replaced`, `cancelled`, `reached`, `skipped`,
    /// `entered_link` or `left_link`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Arrived { .. } => "arrived",
            Self::Failed(_) => "failed",
            Self::Replaced => "replaced",
            Self::Cancelled => "cancelled",
            Self::Reached(_) => "reached",
            Self::Skipped(_) => "skipped",
            Self::EnteredLink(_) => "entered_link",
            Self::LeftLink(_) => "left_link",
        }
    }

    /// Whether this is the last event of its order.
    pub fn ends_order(self) -> bool {
        matches!(self, Self::Arrived { .. } | Self::Failed(_) | Self::Replaced | Self::Cancelled)
    }
}

impl Failure {
    /// The name used in JSON: the outcome's or its shortfall's, or `stuck`, `cornered` or `target_gone`.
    pub fn name(self) -> &'static str {
        match self {
            Self::NoPath(Outcome::Partial(shortfall)) => shortfall.name(),
            Self::NoPath(outcome) => outcome.name(),
            Self::Stuck => "stuck",
            Self::Cornered => "cornered",
            Self::TargetGone => "target_gone",
        }
    }
}
