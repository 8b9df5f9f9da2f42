//! What an agent is about, read from its own state with no search.

use wayfolk_core::markup::MarkId;
use wayfolk_core::{AgentId, DVec3, LinkId, Map, Place, PlatformId, Target, VolumeId};

use crate::agent::Agent;
use crate::crowd::Hindrance;
use crate::error::AgentError;
use crate::event::{EventKind, Failure};
use crate::execution::RouteEnd;
use crate::grounds::{GangwayId, LIVE, deck_of};
use crate::order::{OrderId, Task};
use crate::tactics::{Claim, ClaimState};
use crate::walker::{Excursion, LinkTurn};
use crate::world::World;

/// An agent that goes at less than this share of its speed counts as standing.
const STANDING: f64 = 0.02;
/// A crowd agent that has hardly got on for this many seconds is held up, however it shuffles.
const HELD_UP: f32 = 0.5;

/// Why an agent stands still.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Reason {
    /// It does not: it is on its way.
    Moving,
    /// It has no order and no tree, or was told to be idle.
    Idle,
    /// Its last order has ended well.
    Arrived,
    /// It has arrived as near as it can to a goal where nobody can stand.
    GoalOffMap,
    /// It pauses on its patrol or its wander.
    Pausing,
    /// It is as near to whom it follows as it is to come.
    AtTarget,
    /// It waits for its turn to plan, or has yet to take its first step.
    Starting,
    /// No path leads to its goal, and it is still trying.
    NoPath,
    /// It has given up its order.
    GaveUp(Failure),
    /// This agent is in its way.
    Blocked(AgentId),
    /// A wall is in its way.
    Wall,
    /// It makes way for this agent.
    Yielding(AgentId),
    /// It waits in the queue for this link.
    Queueing(LinkId),
    /// The host has yet to take it across this link.
    HostCrosses(LinkId),
    /// The host has yet to open this door.
    HostOpens(VolumeId),
    /// The host does not move it.
    HostMoves,
    /// Its speed is 0.
    NoSpeed,
    /// It is not on walkable ground.
    OffMap,
    /// Its tree gives it nowhere to go.
    Tree,
    /// It stands in its squad's formation, which waits for others.
    InFormation,
    /// It waits to board a platform.
    Waiting {
        /// The platform.
        platform: PlatformId,
        /// The index of the stop that it waits at.
        stop: u32,
    },
    /// It is on a platform, and waits to get off.
    Riding {
        /// The platform.
        platform: PlatformId,
        /// The index of the stop that it is bound for.
        stop: u32,
    },
    /// It uses a slot of this mark.
    Using(MarkId),
    /// It waits in line for this mark.
    InLine(MarkId),
}

impl Reason {
    /// The variant's name, in snake case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Moving => "moving",
            Self::Idle => "idle",
            Self::Arrived => "arrived",
            Self::GoalOffMap => "goal_off_map",
            Self::Pausing => "pausing",
            Self::AtTarget => "at_target",
            Self::Starting => "starting",
            Self::NoPath => "no_path",
            Self::GaveUp(_) => "gave_up",
            Self::Blocked(_) => "blocked",
            Self::Wall => "wall",
            Self::Yielding(_) => "yielding",
            Self::Queueing(_) => "queueing",
            Self::HostCrosses(_) => "host_crosses",
            Self::HostOpens(_) => "host_opens",
            Self::HostMoves => "host_moves",
            Self::NoSpeed => "no_speed",
            Self::OffMap => "off_map",
            Self::Tree => "tree",
            Self::InFormation => "in_formation",
            Self::Waiting { .. } => "waiting",
            Self::Riding { .. } => "riding",
            Self::Using(_) => "using",
            Self::InLine(_) => "in_line",
        }
    }
}

/// While this, the map and the agent's tree stay as they are, so does its [`Why`](super::Why).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Situation {
    /// As its `Why` has it, but that a pause may turn out to be for want of a path.
    pub reason: Reason,
    /// Where it is bound for, or last gave up on.
    pub goal: Option<Target>,
    /// Its route stops short of that.
    pub is_cut_short: bool,
}

impl<M: Map> World<M> {
    /// For recorders, which ask why only when this changes.
    #[doc(hidden)]
    pub fn situation(&self, id: AgentId) -> Result<Situation, AgentError> {
        let agent = self.agent(id)?;
        let is_bound = matches!(agent.task(), Some(Task::GoTo { .. } | Task::Follow { .. }));
        let is_cut_short = is_bound && agent.walker.route.is_partial && !agent.is_at_target();
        Ok(Situation { reason: self.reason_of(agent), goal: goal_of(agent), is_cut_short })
    }

    fn reason_of(&self, agent: &Agent) -> Reason {
        let walker = &agent.walker;
        let occasional = walker.occasional.get();
        let is_held_up = agent.course.stalled_for > HELD_UP;
        let is_moving = f64::from(agent.velocity().length()) > STANDING * agent.speed() && !is_held_up;
        if let Some((link, _)) = agent.link() {
            return if agent.profile.host_crosses_links && !is_moving {
                Reason::HostCrosses(link)
            } else {
                Reason::Moving
            };
        }
        let is_steering = agent.thinking.get().is_some_and(|thinking| thinking.is_steering);
        let standing = agent.standing.as_ref().filter(|standing| standing.task != Task::Idle);
        // One that is only jostled is told by what it would otherwise be doing.
        let has_errand = standing.is_some() || is_steering || agent.goal().is_some();
        let has_story = has_errand || missed_goal(agent).is_some() || self.runner(agent.id).is_some();
        match walker.excursion() {
            Some(Excursion::Yield(yielding)) if has_errand || !has_story => return Reason::Yielding(yielding.to),
            _ if is_moving && has_errand => return Reason::Moving,
            _ => {}
        }
        if walker.place().is_err() && self.grounds().locate(agent.traveler(self.grounds()), walker.point()).is_none() {
            return Reason::OffMap;
        }
        if let Some(id) = occasional.and_then(|own| GangwayId::of(own.awaited?)).filter(|id| id.stop != LIVE) {
            let (platform, stop, is_aboard) =
                (PlatformId::from_number(id.deck), id.stop, agent.place().and_then(deck_of) == Some(id.deck));
            if !self.grounds().lets_on(id.link(), !is_aboard) {
                return if is_aboard { Reason::Riding { platform, stop } } else { Reason::Waiting { platform, stop } };
            }
        }
        if let Some(link) = walker.route.rest().find_map(Place::link).filter(|_| walker.link_turn() != LinkTurn::None) {
            return Reason::Queueing(link);
        }
        let door = occasional.and_then(|occasional| occasional.door).filter(|_| agent.profile.host_opens_doors);
        if let Some(door) = door.filter(|&door| self.opened_doors().all(|open| open != door)) {
            return Reason::HostOpens(door);
        }
        let Some(standing) = standing else {
            match self.scene().claim_of(agent) {
                Some(Claim { mark, state: ClaimState::Queueing(_), .. }) => return Reason::InLine(mark),
                Some(Claim { mark, .. }) => return Reason::Using(mark),
                None => {}
            }
            return match last_ending(agent) {
                _ if is_steering && agent.speed() == 0.0 => Reason::NoSpeed,
                _ if self.runner(agent.id).is_some() => Reason::Tree,
                Some(EventKind::Failed(failure)) => Reason::GaveUp(failure),
                Some(EventKind::Arrived { fallback: true }) => Reason::GoalOffMap,
                Some(_) => Reason::Arrived,
                None if agent.goal().is_some() => Reason::Starting,
                None => Reason::Idle,
            };
        };

        let progress = &standing.progress;
        let has_route = !walker.route.is_empty();
        match standing.task {
            _ if agent.speed() == 0.0 => Reason::NoSpeed,
            Task::GoTo { .. } if !has_route && progress.setbacks > 0 => Reason::NoPath,
            Task::GoTo { .. } if !has_route && matches!(progress.end, RouteEnd::Short { .. }) => Reason::NoPath,
            Task::Patrol { .. } | Task::Wander { .. } if !has_route && progress.wait > 0.0 => Reason::Pausing,
            Task::Follow { .. } if !has_route && walker.route.is_partial && !agent.is_at_target() => Reason::NoPath,
            Task::Follow { .. } if agent.is_at_target() || (!has_route && walker.request.is_none()) => Reason::AtTarget,
            Task::March { .. } if walker.chase().is_direct && !is_held_up => Reason::InFormation,
            _ if !has_route => Reason::Starting,
            _ => self.hindrance_of(agent, is_held_up),
        }
    }

    /// For an agent that has a route, and does not get on.
    fn hindrance_of(&self, agent: &Agent, is_held_up: bool) -> Reason {
        let sidestep_is_held = agent.walker.occasional.get().is_some_and(|occasional| occasional.held_for > 0.0);
        let nearest = || self.scene().nearest_agent(agent.walker.point(), |other| other.id != agent.id);
        let blocker = match agent.course.hindrance {
            Hindrance::Body(slot) => self.scene().bodies.shown.id_in(slot),
            Hindrance::Wall if is_held_up => return Reason::Wall,
            _ if agent.profile.moved_by_host => return Reason::HostMoves,
            _ => (sidestep_is_held || is_held_up).then(nearest).flatten(),
        };
        blocker.map_or(Reason::Starting, Reason::Blocked)
    }
}

/// How its last order ended, if it ended by itself and none has been given since.
pub(super) fn last_ending(agent: &Agent) -> Option<EventKind> {
    agent.last_finished.filter(|&(order, _)| order == OrderId(agent.orders_given)).map(|(_, ending)| ending)
}

pub(super) fn missed_goal(agent: &Agent) -> Option<DVec3> {
    let is_short = matches!(
        last_ending(agent)?,
        EventKind::Failed(Failure::NoPath(_) | Failure::Stuck) | EventKind::Arrived { fallback: true }
    );
    agent.walker.occasional.get()?.missed_goal.filter(|_| is_short)
}

/// Where it is bound for, or last gave up on.
pub(super) fn goal_of(agent: &Agent) -> Option<Target> {
    match agent.task() {
        Some(&(Task::GoTo { goal } | Task::March { goal, .. })) => Some(goal.into()),
        Some(&Task::Follow { target, .. }) => Some(target),
        Some(Task::Idle) => None,
        Some(_) => agent.walker.route.end().map(|end| end.point().into()),
        None if agent.thinking.get().is_some_and(|thinking| thinking.is_chasing) => agent.target(),
        None => agent.goal().or(missed_goal(agent).map(Target::from)),
    }
}
