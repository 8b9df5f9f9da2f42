//! `--save` and `--resume`. The file is the library's snapshot, with what only the command line knows attached.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use wayfolk::{Restored, Snapshot};
use wayfolk_tools::Scenario;

use super::{EventCounts, World};

#[derive(Serialize, Deserialize)]
struct Attachment {
    ticks: u32,
    /// Each agent's name, and its events so far.
    agents: Vec<(String, EventCounts)>,
}

pub struct Saved {
    snapshot: Snapshot,
    attachment: Attachment,
}

pub fn save(world: &World, scenario: &Scenario, events: &[EventCounts]) -> Result<Vec<u8>> {
    let agents = scenario.actors().iter().map(|actor| actor.name.clone()).zip(events.iter().cloned()).collect();
    let mut snapshot = world.snapshot();
    snapshot.attach(serde_json::to_vec(&Attachment { ticks: scenario.tick(), agents })?);
    Ok(snapshot.to_bytes())
}

impl Saved {
    pub fn read(file: &Path) -> Result<Self> {
        let snapshot = Snapshot::from_bytes(&std::fs::read(file).context("cannot be read")?)?;
        let attachment = serde_json::from_slice(snapshot.attachment()).ok();
        Ok(Self { attachment: attachment.context("this snapshot was not saved by `wayfolk run`")?, snapshot })
    }

    /// Gives the events so far, and what could not be restored as it was.
    pub fn resume(
        self,
        world: &mut World,
        scenario: &mut Scenario,
        is_patched: bool,
    ) -> Result<(Vec<EventCounts>, Restored)> {
        let Attachment { ticks, agents } = self.attachment;
        let (names, events): (Vec<_>, Vec<_>) = agents.into_iter().unzip();
        ensure!(
            ticks <= scenario.ticks(),
            "it was saved at tick {ticks}, and the scenario has only {}",
            scenario.ticks()
        );
        let is_on_time = (self.snapshot.time() * scenario.tick_rate() - f64::from(ticks)).abs() < 0.5;
        ensure!(is_on_time, "it was saved from a scenario with another `tick_rate`");
        let restored = scenario.resume(world, &self.snapshot, ticks, is_patched)?;
        let is_whole = world.agents().map(|agent| agent.id().index() as usize).eq(0..names.len());
        let are_same = is_whole && names.iter().eq(scenario.actors().iter().map(|actor| &actor.name));
        ensure!(are_same, "it was saved from a scenario with other agents");
        Ok((events, restored))
    }
}
