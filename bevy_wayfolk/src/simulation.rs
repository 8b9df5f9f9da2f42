//! The core's world, as a resource.

use bevy::prelude::*;
use wayfolk::{SharedMap, Workers};

use crate::WayfolkPlugin;
use crate::jobs::ComputeJobs;

/// The core's world, for what no component covers: noises, knock-backs, marks, costs and diagnostics.
///
/// Its points have Y up: see [`Plane`](crate::Plane). Name an agent by [`AgentState::id`](crate::AgentState::id), and
/// leave spawning and despawning to the plugin. The resource is absent while a leaf's system and its commands run, so
/// an observer that those can set off must take it as an `Option`.
#[derive(Resource, Deref, DerefMut, Debug)]
pub struct Simulation {
    #[deref]
    world: wayfolk::World<SharedMap>,
    /// How many maps it has had.
    pub(crate) map_count: u32,
    pub(crate) has_map: bool,
    #[cfg_attr(not(feature = "tools"), expect(dead_code, reason = "only a scenario brings another world"))]
    workers: Workers,
}

impl Simulation {
    pub(crate) fn new(plugin: &WayfolkPlugin) -> Self {
        let mut world = wayfolk::World::with_settings(SharedMap::default(), &plugin.settings);
        let workers = Workers::of(ComputeJobs { threads: plugin.threads });
        world.set_workers(workers.clone());
        Self { world, map_count: 0, has_map: false, workers }
    }

    /// Whether the map of the present source and level is ready. Until it is, agents and their orders wait.
    pub fn has_map(&self) -> bool {
        self.has_map
    }

    #[cfg(feature = "tools")]
    pub(crate) fn swap_world(&mut self, world: wayfolk::World<SharedMap>) {
        self.map_count += 1;
        self.has_map = true;
        self.world = world;
        self.world.set_workers(self.workers.clone());
    }

    pub(crate) fn swap_map(&mut self, map: SharedMap) {
        self.map_count += 1;
        self.has_map = true;
        self.world.edit_map(|old| *old = map);
        // The two maps' revisions say nothing about each other, so every agent is teleported to where it is, which
        // makes it plan again.
        let poses: Vec<_> = self.world.agents().map(|agent| (agent.id(), agent.pose().0)).collect();
        for (id, position) in poses {
            _ = self.world.agent_mut(id).and_then(|agent| agent.set_position(position));
        }
    }
}

pub fn has_map(simulation: Res<Simulation>) -> bool {
    simulation.has_map()
}
