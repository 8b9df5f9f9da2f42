//! A scenario's `[[change]]` tables: what happens at set times.

use std::collections::{BTreeSet, VecDeque};

use anyhow::Result;
use wayfolk::{AgentId, DVec3, Map, Schedule, World};

use super::fields::{self, Fault, Field};

enum Effect {
    Phase(String),
    Noise { position: DVec3, range: f64 },
}

pub struct Change {
    /// How many ticks run before it.
    tick: u64,
    effect: Effect,
}

impl Change {
    /// `phases` are those of every schedule in the file.
    pub fn read(field: Field, tick_rate: f64, phases: &BTreeSet<&str>) -> fields::Result<Self> {
        let table = field.table(&["time", "phase", "noise", "range"])?;
        let effect = match (table.get("phase"), table.get("noise"), table.get("range")) {
            (Some(phase), None, None) if phases.contains(phase.text()?) => Effect::Phase(phase.text()?.to_owned()),
            (Some(phase), None, None) => {
                return Err(Fault::unknown(&phase.span(), "phase", phase.text()?, phases.iter().copied()));
            }
            (None, Some(noise), _) => {
                Effect::Noise { position: noise.point()?, range: table.required("range")?.amount()? }
            }
            _ => return Err(field.must_be("either a `phase`, or a `noise` with its `range`")),
        };
        Ok(Self { tick: (table.required("time")?.amount()? * tick_rate).round() as u64, effect })
    }
}

/// The changes that are yet to come, and the schedules that they drive.
pub struct Timeline {
    changes: VecDeque<Change>,
    schedules: Vec<(AgentId, Schedule)>,
}

impl Timeline {
    pub fn new(mut changes: Vec<Change>, schedules: Vec<(AgentId, Schedule)>) -> Self {
        changes.sort_by_key(|change| change.tick);
        Self { changes: changes.into(), schedules }
    }

    /// The phases that are yet to begin, each with the ticks that run before it.
    pub fn phases(&self) -> impl Iterator<Item = (u64, &str)> {
        self.changes.iter().filter_map(|Change { tick, effect }| match effect {
            Effect::Phase(phase) => Some((*tick, phase.as_str())),
            Effect::Noise { .. } => None,
        })
    }

    /// The phase that the first agent with one is in.
    pub fn phase(&self) -> Option<&str> {
        self.schedules.iter().find_map(|(_, schedule)| schedule.phase())
    }

    /// Makes the changes that are due when `ticks` have run.
    pub fn apply(&mut self, world: &mut World<impl Map>, ticks: u32) -> Result<()> {
        while let Some(change) = self.changes.pop_front_if(|change| change.tick <= ticks.into()) {
            match change.effect {
                Effect::Noise { position, range } => world.make_noise(position, range)?,
                // An agent whose schedule lacks the phase carries on.
                Effect::Phase(phase) => {
                    for (id, schedule) in &mut self.schedules {
                        schedule.apply(&phase, world.agent_mut(*id)?);
                    }
                }
            }
        }
        Ok(())
    }
}
