//! The airspace: found from the level once some agent flies, and kept in step with the navmesh's obstacles.

use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use wayfolk::air::AirSettings;
use wayfolk::{Airspace, AnyMap, Map};

use super::baking::level_of;
use super::geometry::Pieces;
use crate::{Flies, MapSource, Simulation};

/// Where the airspace comes from, for agents that [`Flies`] marks. They wait until it is ready.
#[derive(Resource, Clone, Debug)]
#[non_exhaustive]
pub enum AirSource {
    /// The entities that are [`LevelGeometry`](crate::LevelGeometry). It is the default. A change to them finds the whole
    /// airspace again, in the background.
    Geometry(AirSettings),
    /// One that the game has made, or has read from a `.way` file.
    Given(Airspace),
}

impl Default for AirSource {
    fn default() -> Self {
        Self::Geometry(default())
    }
}

#[derive(Default)]
pub struct Finder {
    task: Option<Task<Result<Airspace>>>,
    /// The revision of the level that was last begun on.
    level: Option<u64>,
    /// The map's count and revision, as its obstacles were last copied.
    copied: Option<(u32, u64)>,
}

pub fn follow(
    (source, map_source, pieces): (Res<AirSource>, Res<MapSource>, Res<Pieces>),
    fliers: Query<(), With<Flies>>,
    mut simulation: ResMut<Simulation>,
    mut finder: Local<Finder>,
) {
    if source.is_changed() || map_source.is_changed() {
        *finder = default();
    }
    if fliers.is_empty() || map_source.is_scenario() {
        return;
    }
    let found = match &*source {
        AirSource::Given(airspace) => finder.level.replace(0).is_none().then(|| Ok(airspace.clone())),
        AirSource::Geometry(settings) => {
            let is_ready = !(pieces.is_loading || pieces.is_unreadable || pieces.by_entity.is_empty());
            if is_ready && finder.task.is_none() && finder.level.replace(pieces.revision) != Some(pieces.revision) {
                let (pieces, settings): (Vec<_>, _) = (pieces.by_entity.values().cloned().collect(), settings.clone());
                let find = async move { Ok(Airspace::new(&level_of(&pieces)?, &settings)?) };
                finder.task = Some(AsyncComputeTaskPool::get().spawn(find));
            }
            finder.task.as_mut().and_then(check_ready)
        }
    };
    if let Some(found) = found {
        (finder.task, finder.copied) = (None, None);
        match found {
            Ok(airspace) => simulation.set_airspace(airspace),
            Err(error) => error!("the level's airspace cannot be found: {error}"),
        }
    }
    let (map, revision) = (simulation.map().clone(), (simulation.map_count, simulation.map().revision()));
    if let AnyMap::Mesh(mesh) = &*map
        && finder.copied.replace(revision) != Some(revision)
    {
        simulation.edit_airspace(|airspace| airspace.copy_obstacles(mesh));
    }
}
