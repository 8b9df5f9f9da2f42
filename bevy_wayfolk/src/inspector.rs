//! Asks why an agent stands still, in the names of the game's entities.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use wayfolk::{Names, Why};

use crate::Simulation;
use crate::agents::registry::Registry;
use crate::maps::MapEdits;

/// The names of what has no entity, such as a scenario's doors.
#[derive(Resource, Default)]
pub struct OtherNames(pub Names);

/// Explains agents. It calls each agent, obstacle, door and link by its entity's `Name`.
#[derive(SystemParam)]
pub struct Inspector<'w, 's> {
    simulation: Res<'w, Simulation>,
    names: EntityNames<'w, 's>,
}

impl Inspector<'_, '_> {
    /// Why an agent stands still, or where it is going. There is none for an entity that is not on the map as an agent.
    /// It may search the map, so do not ask of everyone in each frame.
    pub fn why(&self, entity: Entity) -> Option<Why> {
        self.simulation.why(self.names.registry.members.get(&entity)?.id, &self.names()).ok()
    }

    /// The names, for the [`Simulation`]'s own calls.
    pub fn names(&self) -> Names {
        self.names.all()
    }
}

#[derive(SystemParam)]
pub struct EntityNames<'w, 's> {
    registry: Res<'w, Registry>,
    edits: Res<'w, MapEdits>,
    others: Res<'w, OtherNames>,
    names: Query<'w, 's, &'static Name>,
}

impl EntityNames<'_, '_> {
    pub fn all(&self) -> Names {
        let mut names = self.others.0.clone();
        let name = |entity| self.names.get(entity).ok().map(Name::to_string);
        names.agents.extend(self.registry.members.iter().filter_map(|(&entity, at)| Some((at.id, name(entity)?))));
        for (entity, volume, link) in self.edits.ids() {
            names.volumes.extend(volume.zip(name(entity)));
            names.links.extend(link.zip(name(entity)));
        }
        names
    }
}
