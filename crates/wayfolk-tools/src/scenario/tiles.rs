//! The changes to a navmesh's tiles: unloading, loading, and baking a region again.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use wayfolk::{BakeSettings, DVec3, Level, NavMesh, TileRange, Up};

use super::built_map::SeenLevel;
use super::changes::{Change, Edit};
use super::fields::{self, Fault};
use super::source::Source;
use crate::Loader;
use crate::map::{self, MapOptions};

#[derive(Clone)]
pub struct TileEditor {
    /// The triangles that the map was last baked from, if it was.
    pub level: Option<Arc<SeenLevel>>,
    /// The level of each `rebake`, by the name that the scenario has for its file.
    changed_levels: BTreeMap<String, Arc<SeenLevel>>,
    settings: BakeSettings,
    /// The mesh with all its tiles, from the first `unload` on. `load` copies from it, and rebakes are made on it too.
    whole: Option<Arc<NavMesh>>,
}

impl TileEditor {
    pub fn read(loader: &Loader, source: &Source, changes: &[Change], options: &MapOptions) -> fields::Result<Self> {
        let mut changed_levels = BTreeMap::new();
        for change in changes {
            if let Some(Edit::Rebake { file, .. }) = change.edit()
                && !changed_levels.contains_key(file)
            {
                let level = map::load_level(loader, &source.sibling(file), options);
                let level = level.map_err(|error| Fault::new(&change.span, format!("{error:#}")))?;
                changed_levels.insert(file.clone(), SeenLevel::new(level));
            }
        }
        Ok(Self { level: None, changed_levels, settings: rebake_settings(options), whole: None })
    }

    /// Every level that the run may show.
    pub fn levels(&self) -> impl Iterator<Item = &Level> {
        self.level.iter().chain(self.changed_levels.values()).map(|seen| &*seen.level)
    }

    pub fn unload(&mut self, mesh: &mut NavMesh, [corner, opposite]: [DVec3; 2]) {
        self.whole.get_or_insert_with(|| mesh.clone().into());
        mesh.unload_tiles(TileRange::covering(corner, opposite, mesh.tile_size()));
    }

    pub fn load(&mut self, mesh: &mut NavMesh, [corner, opposite]: [DVec3; 2]) -> Result<()> {
        if let Some(whole) = &self.whole {
            mesh.load_tiles(&whole.tiles(TileRange::covering(corner, opposite, mesh.tile_size())))?;
        }
        Ok(())
    }

    pub fn rebake(&mut self, mesh: &mut NavMesh, file: &str, region: [DVec3; 2]) -> Result<()> {
        let level = self.changed_levels.get(file).context("the level was not read")?;
        for mesh in [mesh].into_iter().chain(self.whole.as_mut().map(Arc::make_mut)) {
            wayfolk::rebake(mesh, &level.level, &self.settings, region)?;
        }
        self.level = Some(level.clone());
        Ok(())
    }
}

/// The settings of the first bake, for a level that has Y up and is in world units.
fn rebake_settings(options: &MapOptions) -> BakeSettings {
    let mut settings = options.bake_settings();
    settings.up = Up::Y;
    settings.scale = 1.0;
    settings
}
