//! A scenario under way.

use std::sync::Arc;

use anyhow::anyhow;
use wayfolk::{Level, Names, PlatformId, Restored, Snapshot, SnapshotError, World};

use super::editor::Editor;
use super::platforms::PlatformDef;
use super::source::Source;
use super::spawning::Actor;
use super::timeline::Timeline;
use crate::{ScenarioError, ScenarioMap};

/// What no tick changes.
pub(super) struct Facts {
    pub ticks: u32,
    pub tick_rate: f64,
    pub actors: Vec<Actor>,
    pub platforms: Vec<(PlatformId, PlatformDef)>,
    pub source: Source,
}

/// Runs the world that a [`Loader`](crate::Loader) made with it: it makes the file's changes at their times.
#[derive(Clone)]
pub struct Scenario {
    pub(super) facts: Arc<Facts>,
    pub(super) tick: u32,
    pub(super) names: Arc<Names>,
    pub(super) timeline: Timeline,
    pub(super) editor: Editor,
}

impl Scenario {
    /// How many ticks have run.
    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// How many the file asks for. It can be stepped beyond them.
    pub fn ticks(&self) -> u32 {
        self.facts.ticks
    }

    /// Whether they have all run.
    pub fn is_over(&self) -> bool {
        self.tick >= self.ticks()
    }

    /// Ticks a second.
    pub fn tick_rate(&self) -> f64 {
        self.facts.tick_rate
    }

    /// Its agents, in the order of the file, which is also that of their ids' indices.
    pub fn actors(&self) -> &[Actor] {
        &self.facts.actors
    }

    /// The names and colours of its agents, and of what is on its map just now.
    pub fn names(&self) -> &Arc<Names> {
        &self.names
    }

    /// The triangles that its map was last baked from, or its `scenery`.
    pub fn level(&self) -> Option<&Arc<Level>> {
        self.editor.tiles.level.as_ref().map(|seen| &seen.level)
    }

    /// The phase that was last begun, or else that of the first agent with one.
    pub fn phase(&self) -> Option<&str> {
        self.timeline.phase()
    }

    /// Runs one tick.
    pub fn step<M: ScenarioMap>(&mut self, world: &mut World<M>) -> Result<(), ScenarioError> {
        self.begin_tick(world)?;
        Ok(world.step(1.0 / self.tick_rate()).map_err(anyhow::Error::from)?)
    }

    /// Makes the changes that are due, and counts a tick. It is for a host that then steps the world itself.
    pub fn begin_tick<M: ScenarioMap>(&mut self, world: &mut World<M>) -> Result<(), ScenarioError> {
        self.apply(world, self.tick)?;
        self.tick = self.tick.saturating_add(1);
        for (id, platform) in &self.facts.platforms {
            platform.drive(world, *id, f64::from(self.tick) / self.tick_rate()).map_err(anyhow::Error::from)?;
        }
        Ok(())
    }

    fn apply<M: ScenarioMap>(&mut self, world: &mut World<M>, tick: u32) -> anyhow::Result<()> {
        let has_edited = self.timeline.apply(world, &mut self.editor, tick);
        if has_edited.map_err(|fault| self.facts.source.error(fault))? {
            self.editor.name_things(Arc::make_mut(&mut self.names));
        }
        Ok(())
    }

    /// For one that has not been stepped: goes on from a snapshot that was taken when `tick` ticks had run. If it
    /// `is_patched`, the map or the trees may have changed since.
    pub fn resume<M: ScenarioMap>(
        &mut self,
        world: &mut World<M>,
        snapshot: &Snapshot,
        tick: u32,
        is_patched: bool,
    ) -> Result<Restored, ScenarioError> {
        // The snapshot already holds the earlier changes. They are made again first, so that the editor learns the ids
        // of its props.
        while let Some(next) = self.timeline.next_tick().filter(|&next| next < tick.into()) {
            self.apply(world, next as u32)?;
        }
        self.tick = tick;
        let restored = if is_patched {
            world.restore_patched(snapshot, &[])
        } else {
            world.restore(snapshot, &[]).map(|()| Restored::default())
        };
        let restored = restored.map_err(|error| match error {
            SnapshotError::OtherMap if !is_patched => anyhow!("{error}; if this one is a patch of it, add --patched"),
            SnapshotError::MissingTree(agent) if !is_patched => {
                anyhow!("the tree of `{}` has changed; to start it afresh, add --patched", self.names.agent(agent))
            }
            error => error.into(),
        })?;
        if let Some(mesh) = world.map().mesh() {
            self.editor.find_props_again(mesh);
            self.editor.name_things(Arc::make_mut(&mut self.names));
        }
        Ok(restored)
    }

    /// Takes the place of an `earlier` clone of itself, whose world had this snapshot.
    pub(crate) fn go_to<M: ScenarioMap>(
        &mut self,
        world: &mut World<M>,
        earlier: &Self,
        snapshot: &Snapshot,
    ) -> anyhow::Result<()> {
        world.restore(snapshot, &[])?;
        *self = earlier.clone();
        self.editor.show_level(world);
        Ok(())
    }

    /// A warning for each link that no agent's size could use so far, and each obstacle, door or cost layer that has
    /// not been near their ground. A door or a rebake may yet make a link usable.
    pub fn unusable(&self) -> Vec<String> {
        self.editor.unusable_props().map(|fault| self.facts.source.error(fault).to_string()).collect()
    }
}
