//! What a world keeps for the tools: its names, its recording and its scenario.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use wayfolk::{LinkId, Names, VolumeId};
use wayfolk_tools::{Playback, Recording, Scenario};

use crate::boundary::{Byte, Number, Result, Text};
use crate::value::AgentId;
use crate::world::access::{Access, WorldId};

#[derive(Default)]
pub(crate) struct Tools {
    pub names: Arc<Names>,
    pub recording: Option<Recording>,
    /// It is taken out while it steps, since a leaf may call back.
    pub scenario: Option<(Scenario, Option<Playback>)>,
}

impl Access<'_> {
    /// Nothing calls the host while it holds these.
    pub(crate) fn with_tools<R>(&self, act: impl FnOnce(&mut Tools) -> R) -> R {
        let shared = self.beside().tools.get_or_insert_with(|| Arc::new(Mutex::new(Tools::default()))).clone();
        let tools: &Mutex<Tools> = shared.downcast_ref().expect("only this function sets it");
        let mut tools: MutexGuard<Tools> = tools.lock().unwrap_or_else(PoisonError::into_inner);
        act(&mut tools)
    }

    pub(crate) fn names(&self) -> Arc<Names> {
        self.with_tools(|tools| tools.names.clone())
    }
}

fn rename(world: WorldId, change: impl Fn(&mut Names)) -> Result<()> {
    world.enter(|access| {
        access.with_tools(|Tools { names, recording, .. }| {
            change(Arc::make_mut(names));
            recording.iter().for_each(|recording| recording.name(&change));
        });
        Ok(())
    })
}

/// Gives an agent the name that sentences, drawings and recordings call it by.
pub fn agent_set_name(world: WorldId, agent: AgentId, name: Text) -> Result<()> {
    rename(world, |names| _ = names.agents.insert(agent.into(), name.str().to_owned()))
}

/// The same for an obstacle, a door or a cost layer.
pub fn world_name_volume(world: WorldId, volume: Number, name: Text) -> Result<()> {
    rename(world, |names| _ = names.volumes.insert(VolumeId::from_number(volume), name.str().to_owned()))
}

/// The same for an off-mesh link.
pub fn world_name_link(world: WorldId, link: Number, name: Text) -> Result<()> {
    rename(world, |names| _ = names.links.insert(LinkId::from_number(link), name.str().to_owned()))
}

/// The same for an area.
pub fn world_name_area(world: WorldId, area: Byte, name: Text) -> Result<()> {
    rename(world, |names| _ = names.areas.insert(area, name.str().to_owned()))
}
