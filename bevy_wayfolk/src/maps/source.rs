//! The choice of map, and `.way` files as assets.

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;
use wayfolk::{AnyMap, BakeSettings, Grid, NavMesh, SharedMap};

use super::IsChanged;
use crate::Simulation;

/// Where the map comes from. Insert another to swap the map: agents wait until the new one is ready, and keep their
/// positions and orders.
#[derive(Resource, Clone, Debug)]
#[non_exhaustive]
pub enum MapSource {
    /// A bake of the entities that are [`LevelGeometry`](crate::LevelGeometry). It is the default.
    Geometry(BakeSettings),
    /// A `.way` file. A change to the asset swaps the map.
    Asset(Handle<MapAsset>),
    /// A map that the game has made. `MapSource::from` takes a grid or a navmesh.
    Given(SharedMap),
    /// A scenario's file on disk, with its agents, trees and timed changes. The game's leaves take the place of its
    /// stand-ins, and `FixedUpdate` takes its tick rate. The frame in which it loads waits for its bake.
    #[cfg(feature = "tools")]
    Scenario(std::path::PathBuf),
}

impl MapSource {
    /// A scenario has loaded its own map and scenery.
    pub(super) fn is_scenario(&self) -> bool {
        !matches!(self, Self::Geometry(_) | Self::Asset(_) | Self::Given(_))
    }
}

impl Default for MapSource {
    fn default() -> Self {
        Self::Geometry(default())
    }
}

impl From<Grid> for MapSource {
    fn from(grid: Grid) -> Self {
        Self::Given(AnyMap::Grid(grid).into())
    }
}

impl From<NavMesh> for MapSource {
    fn from(mesh: NavMesh) -> Self {
        Self::Given(AnyMap::Mesh(mesh).into())
    }
}

/// The navmesh, grid or surface of a `.way` file.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct MapAsset(pub SharedMap);

/// Triggered when a map has loaded or has been baked again, and when its obstacles, doors or links have changed.
#[derive(Event, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MapChanged;

#[derive(TypePath)]
pub struct WayLoader;

impl AssetLoader for WayLoader {
    type Asset = MapAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), _: &mut LoadContext<'_>) -> Result<MapAsset> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(MapAsset(AnyMap::from_bytes(&bytes)?.into()))
    }

    fn extensions(&self) -> &[&str] {
        &["way"]
    }
}

pub fn follow(
    source: Res<MapSource>,
    assets: Res<Assets<MapAsset>>,
    mut changes: MessageReader<AssetEvent<MapAsset>>,
    mut simulation: ResMut<Simulation>,
    mut is_changed: ResMut<IsChanged>,
) {
    simulation.has_map &= !source.is_changed() || source.is_scenario();
    let map = match &*source {
        MapSource::Given(map) if source.is_changed() => Some(map),
        MapSource::Asset(handle) => {
            let is_new = changes.read().any(|change| change.is_added(handle) || change.is_modified(handle));
            assets.get(handle).map(|asset| &asset.0).filter(|_| is_new || source.is_changed())
        }
        _ => None,
    };
    changes.clear();
    if let Some(map) = map {
        simulation.swap_map(map.clone());
        is_changed.0 = true;
    }
}
