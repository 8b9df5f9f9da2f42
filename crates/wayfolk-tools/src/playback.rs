//! Plays a scenario to any tick, forward or back, with the same result by any route.

use wayfolk::{AgentId, Snapshot, World};

use crate::journal::{Entry, Journal};
use crate::{Scenario, ScenarioError, ScenarioMap};

/// With more checkpoints than this, every other is dropped, and they are taken half as often.
const MOST_CHECKPOINTS: usize = 128;
const FIRST_INTERVAL: u32 = 30;

struct Checkpoint {
    scenario: Scenario,
    snapshot: Snapshot,
    journal: Journal,
}

/// Keeps checkpoints of a scenario's run, and each agent's latest events and transitions.
///
/// Only the scenario may change its world meanwhile.
pub struct Playback {
    /// In order. The first is taken before the first step.
    checkpoints: Vec<Checkpoint>,
    interval: u32,
    journal: Journal,
}

impl Default for Playback {
    fn default() -> Self {
        Self { checkpoints: Vec::new(), interval: FIRST_INTERVAL, journal: Journal::default() }
    }
}

impl Playback {
    /// Goes to the nearest checkpoint if that helps, and then takes up to `most_steps` toward `tick`.
    pub fn seek<M: ScenarioMap>(
        &mut self,
        scenario: &mut Scenario,
        world: &mut World<M>,
        tick: u32,
        most_steps: u32,
    ) -> Result<(), ScenarioError> {
        let nearest = self.checkpoints.iter().rfind(|checkpoint| checkpoint.scenario.tick() <= tick);
        let helps = |nearest: &&Checkpoint| tick < scenario.tick() || nearest.scenario.tick() > scenario.tick() + 1;
        if let Some(checkpoint) = nearest.filter(helps) {
            scenario.go_to(world, &checkpoint.scenario, &checkpoint.snapshot)?;
            self.journal = checkpoint.journal.clone();
        }
        for _ in 0..most_steps.min(tick.saturating_sub(scenario.tick())) {
            self.keep_checkpoint(scenario, world);
            scenario.step(world)?;
            self.journal.note(
                world,
                scenario.names(),
                f64::from(scenario.tick()) / scenario.tick_rate(),
                &mut |_, _| {},
            );
        }
        Ok(())
    }

    fn keep_checkpoint<M: ScenarioMap>(&mut self, scenario: &Scenario, world: &World<M>) {
        if self.checkpoints.last().is_some_and(|last| scenario.tick() < last.scenario.tick() + self.interval) {
            return;
        }
        if self.checkpoints.len() == MOST_CHECKPOINTS {
            self.checkpoints = std::mem::take(&mut self.checkpoints).into_iter().step_by(2).collect();
            self.interval *= 2;
        }
        let journal = self.journal.clone();
        self.checkpoints.push(Checkpoint { scenario: scenario.clone(), snapshot: world.snapshot(), journal });
    }

    /// An agent's latest events, and then its tree's latest transitions, each oldest first.
    pub fn entries(&self, agent: AgentId) -> impl Iterator<Item = &Entry> {
        self.journal.entries(agent)
    }

    /// Why a node of an agent's tree failed, as things stood when it did.
    pub fn reason(&self, agent: AgentId, node: u32) -> Option<&str> {
        self.journal.reasons(agent)?.get(&node).map(|reason| &**reason)
    }
}
