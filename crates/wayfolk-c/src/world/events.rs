//! What agents report.

use wayfolk::{Blocker, Failure, Outcome, Shortfall};

use super::access::WorldId;
use crate::boundary::{Number, Optional, Out, Result, Slice, same_variant};
use crate::value::AgentId;

/// Each order ends with exactly one of the first four.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum EventKind {
    /// `flag` is set if it stopped at the nearest point that it could reach.
    Arrived,
    /// It has a `reason`.
    Failed,
    Replaced,
    Cancelled,
    /// `number` is the waypoint, as for the next.
    Reached,
    Skipped,
    /// `number` is the link, as for the next.
    EnteredLink,
    LeftLink,
    /// It has a `reason`, and maybe an `other`.
    Blocked,
    /// `number` is the mark, and `flag` is set if it was taken.
    Discovered,
    /// `other` is who, if that is an agent, as for the next two.
    Seen,
    LostSight,
    Heard,
    /// A change to the map moved it.
    Displaced,
    /// `number` is the door, as for the next.
    OpeningDoor,
    ClosedDoor,
    /// `number` is the platform that it has called, and `stop` is where to.
    Waiting,
}

/// Why an order failed; or from `Agent` on, what blocks an agent.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum EventReason {
    None,
    Disconnected,
    TooNarrow,
    Filtered,
    NotLoaded,
    GoalOffMap,
    StartOffMap,
    NoPath,
    Stuck,
    Cornered,
    TargetGone,
    Agent,
    Wall,
    Planning,
    OwnSpeed,
}

/// What happened to an agent. The docs of each kind say which of the other fields count.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Event {
    pub kind: EventKind,
    pub agent: AgentId,
    /// The number of the agent's order when it happened.
    pub order: u64,
    pub reason: EventReason,
    pub other: Optional<AgentId>,
    pub number: Number,
    pub stop: u32,
    pub flag: bool,
}

/// What happened in the last step, and in the calls before it.
pub fn world_events(world: WorldId, out: &mut Out) -> Result<Slice<Event>> {
    world.enter(|access| Ok(out.list(access.world.events())))
}

impl From<&wayfolk::Event> for Event {
    fn from(event: &wayfolk::Event) -> Self {
        use wayfolk::EventKind as Kind;
        let plain = Self {
            kind: same_variant!(event.kind, Kind => EventKind: Arrived, Failed, Replaced, Cancelled, Reached, Skipped,
                EnteredLink, LeftLink, Blocked, Discovered, Seen, LostSight, Heard, OpeningDoor, ClosedDoor, Waiting; Displaced),
            agent: event.agent.into(),
            order: event.order.number(),
            reason: EventReason::None,
            other: Optional::default(),
            number: 0,
            stop: 0,
            flag: false,
        };
        match event.kind {
            Kind::Arrived { fallback } => Self { flag: fallback, ..plain },
            Kind::Failed(failure) => Self { reason: reason_of(failure), ..plain },
            Kind::Reached(number) | Kind::Skipped(number) => Self { number, ..plain },
            Kind::EnteredLink(link) | Kind::LeftLink(link) => Self { number: link.number(), ..plain },
            Kind::Blocked(Blocker::Agent(by)) => Self { reason: EventReason::Agent, other: Some(by).into(), ..plain },
            Kind::Blocked(by) => {
                Self { reason: same_variant!(by, Blocker => EventReason: Planning, OwnSpeed; Wall), ..plain }
            }
            Kind::Discovered { mark, taken } => Self { number: mark.number(), flag: taken, ..plain },
            Kind::Seen(other) | Kind::LostSight(other) | Kind::Heard(other) => Self { other: other.into(), ..plain },
            Kind::OpeningDoor(door) | Kind::ClosedDoor(door) => Self { number: door.number(), ..plain },
            Kind::Waiting { platform, stop } => Self { number: platform.number(), stop, ..plain },
            _ => plain,
        }
    }
}

fn reason_of(failure: Failure) -> EventReason {
    match failure {
        Failure::NoPath(Outcome::Partial(why)) => {
            same_variant!(why, Shortfall => EventReason: TooNarrow, Filtered, NotLoaded, GoalOffMap; Disconnected)
        }
        Failure::NoPath(Outcome::StartOffMap) => EventReason::StartOffMap,
        other => same_variant!(other, Failure => EventReason: Stuck, Cornered, TargetGone; NoPath),
    }
}
