//! A scenario's map before anything is put on it. An editor keeps it from one run to the next, to save the bake.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail, ensure};
use wayfolk::air::{AirError, AirSettings};
use wayfolk::sight::Scenery;
use wayfolk::{Airspace, AnyMap, Level, MapKind};

use super::source::Source;
use super::spec::MapSpec;
use crate::map::{self, LoadedMap, LoadedMesh, LoadedSurface, Origin};
use crate::{Loader, ScenarioError};

/// A level's triangles, with their index for sight and their airspace, which are made once.
pub(super) struct SeenLevel {
    pub level: Arc<Level>,
    scenery: OnceLock<Scenery>,
    airspace: OnceLock<Result<Airspace, AirError>>,
}

impl SeenLevel {
    pub fn new(level: Level) -> Arc<Self> {
        Arc::new(Self { level: level.into(), scenery: OnceLock::new(), airspace: OnceLock::new() })
    }

    pub fn airspace(&self, settings: &AirSettings) -> Result<Airspace, AirError> {
        self.airspace.get_or_init(|| Airspace::new(&self.level, settings)).clone()
    }

    pub fn scenery(&self) -> Scenery {
        self.scenery.get_or_init(|| Scenery::new(&self.level)).clone()
    }
}

/// What the `[map]` table of a scenario gives.
pub struct BuiltMap {
    pub(super) map: AnyMap,
    pub(super) level: Option<Arc<SeenLevel>>,
    pub(super) is_baked: bool,
}

impl BuiltMap {
    /// Puts one together again from what its three accessors gave, as when a worker has baked it.
    pub fn new(map: AnyMap, level: Option<Level>, is_baked: bool) -> Self {
        Self { map, level: level.map(SeenLevel::new), is_baked }
    }

    /// The map.
    pub fn map(&self) -> &AnyMap {
        &self.map
    }

    /// The triangles that it was made from, or its `scenery`, in world units.
    pub fn level(&self) -> Option<&Level> {
        self.level.as_ref().map(|seen| &*seen.level)
    }

    /// Whether it was baked from that level.
    pub fn is_baked(&self) -> bool {
        self.is_baked
    }
}

impl Loader<'_> {
    /// Reads only the `[map]` table of a scenario, and makes that map.
    pub fn build_map(&self, scenario: impl AsRef<Path>) -> Result<BuiltMap, ScenarioError> {
        let source = Source::read(self, scenario.as_ref())?;
        let document = source.parse()?;
        let spec = MapSpec::read(&document, &source, self).map_err(|fault| source.error(fault))?;
        Ok(build(self, &source, &spec)?)
    }
}

pub(super) fn build(loader: &Loader, source: &Source, spec: &MapSpec) -> Result<BuiltMap> {
    let MapSpec { file: name, scenery, options } = spec;
    let file = source.sibling(name);
    let mut level = None;
    if let Some(scenery) = scenery {
        let is_stored = map::kind_of(loader, &file, options)? == MapKind::NavMesh && map::is_way_file(&file);
        ensure!(
            is_stored,
            "{}: `scenery` goes with a navmesh in a .way file, and {name} is none",
            source.path.display()
        );
        level = Some(map::load_level(loader, &source.sibling(scenery), options)?);
    }
    Ok(match map::load(loader, &file, options)? {
        LoadedMap::Mesh(LoadedMesh { mesh, origin: Origin::Baked(model), .. }) => {
            BuiltMap::new(AnyMap::Mesh(mesh), Some(map::converted(&model, options)?.level), true)
        }
        LoadedMap::Mesh(LoadedMesh { mesh, .. }) => BuiltMap::new(AnyMap::Mesh(mesh), level, false),
        LoadedMap::Surface(LoadedSurface { surface, level }) => BuiltMap::new(AnyMap::Surface(surface), level, false),
        LoadedMap::Grid(map) => BuiltMap::new(AnyMap::Grid(map.grid), None, false),
        LoadedMap::Voxels(_) => bail!("{name}: agents need ground to walk on, and a voxel grid has none"),
    })
}
