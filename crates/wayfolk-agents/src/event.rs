//! What agents report.

use wayfolk_core::markup::MarkId;
use wayfolk_core::{AgentId, LinkId, Outcome, PlatformId, VolumeId, stored};

use crate::order::OrderId;

/// Something that happened to an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// Which agent.
    pub agent: AgentId,
    /// The order that it is about, or else the last that the agent was given.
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
        /// The goal was not walkable, so the agent stands at the nearest point that is. Or it was ordered to go
        /// somewhere, and turned aside to a mark.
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
    /// A crowd agent has not gained its radius on its route in about 5 seconds. The order stands.
    Blocked(Blocker),
    /// A search has shown the agent a mark that it looks out for. The order stands.
    Discovered {
        /// Which mark.
        mark: MarkId,
        /// The order now leads there. Otherwise the agent has learned its values, and goes on.
        taken: bool,
    },
    /// It has begun to see a target: this agent, or with none a point.
    Seen(Option<AgentId>),
    /// It no longer sees any target. This is the last that it saw.
    LostSight(Option<AgentId>),
    /// It has heard a noise, which this agent made, or with none the host.
    Heard(Option<AgentId>),
    /// A change to the map has taken or forbidden the ground under it. It has been moved, or is walking out.
    Displaced,
    /// It has come to a closed door that opens for it.
    OpeningDoor(VolumeId),
    /// A door has closed behind it.
    ClosedDoor(VolumeId),
    /// It waits for a platform to come to a stop: there to board, or aboard to get off there.
    Waiting {
        /// The platform.
        platform: PlatformId,
        /// The index of the stop.
        stop: u32,
    },
}

/// What holds a crowd agent up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Blocker {
    /// Another agent.
    Agent(AgentId),
    /// A wall.
    Wall,
    /// It is still waiting for its turn to plan.
    Planning,
    /// Nothing is in its way: it is too slow, or the host does not move it.
    OwnSpeed,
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
    /// The agent that was followed or fled from has been despawned, or the mark that it had turned aside to is gone.
    TargetGone,
}

impl EventKind {
    /// The name used in JSON: `arrived`, `failed`, `replaced`, `cancelled`, `reached`, `skipped`,
    /// `entered_link`, `left_link`, `blocked`, `discovered`, `seen`, `lost_sight`, `heard`, `displaced`,
    /// `opening_door` or `closed_door`.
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
            Self::Blocked(_) => "blocked",
            Self::Discovered { .. } => "discovered",
            Self::Seen(_) => "seen",
            Self::LostSight(_) => "lost_sight",
            Self::Heard(_) => "heard",
            Self::Displaced => "displaced",
            Self::OpeningDoor(_) => "opening_door",
            Self::ClosedDoor(_) => "closed_door",
            Self::Waiting { .. } => "waiting",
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

impl Blocker {
    /// The name used in JSON: `agent`, `wall`, `planning` or `own_speed`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Agent(_) => "agent",
            Self::Wall => "wall",
            Self::Planning => "planning",
            Self::OwnSpeed => "own_speed",
        }
    }
}

stored!(struct Event { agent, order, kind });
stored!(enum EventKind {
    0 => Arrived { fallback: fallback }, 1 => Failed { 0: failure }, 2 => Replaced {}, 3 => Cancelled {},
    4 => Reached { 0: index }, 5 => Skipped { 0: index }, 6 => EnteredLink { 0: link }, 7 => LeftLink { 0: link },
    8 => Blocked { 0: blocker }, 9 => Discovered { mark: mark, taken: taken }, 10 => Seen { 0: id },
    11 => LostSight { 0: id }, 12 => Heard { 0: id }, 13 => Displaced {}, 14 => OpeningDoor { 0: door },
    15 => ClosedDoor { 0: door }, 16 => Waiting { platform: platform, stop: stop },
} else Self::Cancelled);
stored!(enum Failure { 0 => NoPath { 0: outcome }, 1 => Stuck {}, 2 => Cornered {}, 3 => TargetGone {} } else Self::Stuck);
stored!(enum Blocker { 0 => Agent { 0: id }, 1 => Wall {}, 2 => Planning {}, 3 => OwnSpeed {} } else Self::Wall);
