//! Schedules: an order for each phase of a game's day, or of its story.

use std::collections::{BTreeMap, BTreeSet};

use crate::agent::Agent;
use crate::error::AgentError;
use crate::order::{Order, OrderId};

/// What became of a phase that was applied.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PhaseChange {
    /// The agent was given this order.
    Applied(OrderId),
    /// The schedule has no such phase, and nothing changed.
    Unknown {
        /// A message for the game's log, the first time that the schedule meets this name.
        warning: Option<String>,
    },
    /// The schedule has been disposed of.
    Ignored,
}

/// Maps the names of phases to orders, for one agent. A clone serves another, and shares its waypoints.
///
/// ```
/// # use wayfolk_agents::{Agent, AgentDef, Order, OrderKind, Schedule};
/// let mut baker = Agent::new(AgentDef::at([0.0, 0.0]))?;
/// let days = [("day", Order::wander([8.0, 3.0], 4.0)), ("night", Order::go_to([0.0, 0.0]))];
/// let mut schedule = Schedule::new(days)?.starting_in("day", &mut baker)?;
/// schedule.apply("night", &mut baker);
/// assert_eq!((schedule.phase(), baker.status().order), (Some("night"), OrderKind::GoTo));
/// # Ok::<(), wayfolk_agents::AgentError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Schedule {
    /// None once it is disposed of.
    orders: Option<BTreeMap<String, Order>>,
    phase: Option<String>,
    warned_of: BTreeSet<String>,
}

impl Schedule {
    /// A schedule that is in no phase yet. Every order is checked now.
    pub fn new(entries: impl IntoIterator<Item = (impl Into<String>, Order)>) -> Result<Self, AgentError> {
        let checked = entries.into_iter().map(|(phase, order)| order.check().map(|()| (phase.into(), order)));
        Ok(Self { orders: Some(checked.collect::<Result<_, _>>()?), phase: None, warned_of: BTreeSet::new() })
    }

    /// Applies an initial phase, which must be one of its own.
    pub fn starting_in(mut self, phase: &str, agent: &mut Agent) -> Result<Self, AgentError> {
        match self.apply(phase, agent) {
            PhaseChange::Unknown { .. } => Err(AgentError::NoSuchPhase(phase.to_owned())),
            _ => Ok(self),
        }
    }

    /// Gives `agent` the order of `phase`. Applying the current phase again restarts its order.
    pub fn apply(&mut self, phase: &str, agent: &mut Agent) -> PhaseChange {
        let Some(orders) = &self.orders else { return PhaseChange::Ignored };
        let Some(order) = orders.get(phase) else {
            let known: Vec<_> = orders.keys().collect();
            let warn = || format!("the schedule has no phase {phase:?}; it has {known:?}");
            return PhaseChange::Unknown { warning: self.warned_of.insert(phase.to_owned()).then(warn) };
        };
        self.phase = Some(phase.to_owned());
        PhaseChange::Applied(agent.order_afresh(order.clone()))
    }

    /// The last phase that was applied.
    pub fn phase(&self) -> Option<&str> {
        self.phase.as_deref()
    }

    /// Makes it ignore every later phase, silently. The agent's order stands.
    pub fn dispose(&mut self) {
        self.orders = None;
    }
}
