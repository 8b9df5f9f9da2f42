//! The changes that are yet to come, and the schedules that they drive.

use std::sync::Arc;

use wayfolk::{AgentId, Schedule, World};

use super::changes::{Change, Effect};
use super::editor::Editor;
use super::fields::{Fault, Result};
use super::orders::Instruction;
use crate::ScenarioMap;

/// What a change tells some agents.
pub type TimedOrder = (Vec<AgentId>, Instruction);

#[derive(Clone)]
pub struct Timeline {
    changes: Arc<[Change]>,
    /// How many of them have been made.
    made: usize,
    schedules: Vec<(AgentId, Schedule)>,
    orders: Arc<[TimedOrder]>,
}

impl Timeline {
    /// The changes are in the order of their ticks.
    pub fn new(changes: Vec<Change>, schedules: Vec<(AgentId, Schedule)>, orders: Vec<TimedOrder>) -> Self {
        debug_assert!(changes.is_sorted_by_key(|change| change.tick));
        Self { changes: changes.into(), made: 0, schedules, orders: orders.into() }
    }

    /// The ticks that run before the next change.
    pub fn next_tick(&self) -> Option<u64> {
        self.changes.get(self.made).map(|change| change.tick)
    }

    pub fn phase(&self) -> Option<&str> {
        let begun = self.changes[..self.made].iter().rev().find_map(|change| match &change.effect {
            Effect::Phase(phase) => Some(phase.as_str()),
            _ => None,
        });
        begun.or_else(|| self.schedules.iter().find_map(|(_, schedule)| schedule.phase()))
    }

    /// Makes the changes that are due when `ticks` have run: those to the map first, and all at once. It tells whether
    /// there were any of those. An agent that a game has despawned is passed over.
    pub fn apply(&mut self, world: &mut World<impl ScenarioMap>, editor: &mut Editor, ticks: u32) -> Result<bool> {
        let first = self.made;
        self.made += self.changes[first..].partition_point(|change| change.tick <= ticks.into());
        let due = &self.changes[first..self.made];
        editor.apply(world, due)?;
        for Change { effect, span, .. } in due {
            let fault = |error| Fault::new(span, error);
            match effect {
                &Effect::Noise { position, range } => world.make_noise(position, range).map_err(fault)?,
                // An agent whose schedule lacks the phase carries on.
                Effect::Phase(phase) => {
                    for (id, schedule) in &mut self.schedules {
                        if let Ok(agent) = world.agent_mut(*id) {
                            schedule.apply(phase, agent);
                        }
                    }
                }
                &Effect::Order(index) => {
                    let (agents, order) = &self.orders[index];
                    for &id in agents {
                        let Ok(agent) = world.agent_mut(id) else { continue };
                        match order {
                            Instruction::Order(order) => _ = world.order(id, order.clone()).map_err(fault)?,
                            Instruction::Blackboard(entries) => {
                                entries.iter().for_each(|(name, value)| agent.blackboard_mut().set(name, value.clone()))
                            }
                        }
                    }
                }
                Effect::Marks { name, is_painted } => editor.repaint(world, name, *is_painted)?,
                Effect::Edit(_) => {}
            }
        }
        Ok(due.iter().any(|change| change.edit().is_some()))
    }
}
