//! Loads an airspace: that of a `.way` file, or of a level.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use wayfolk::air::AirSettings;
use wayfolk::{Airspace, DVec3, MapKind, Point, export};

use super::{MapOptions, grid, is_way_file, load_level, own_kind};
use crate::Loader;

impl MapOptions {
    pub(crate) fn air_settings(&self) -> Result<AirSettings> {
        let mut settings = AirSettings::default();
        settings.radius = self.radius.first().copied().filter(|&radius| radius > 0.0).unwrap_or(settings.radius);
        settings.cell = self.air_cell.map(f64::from);
        if !self.air_bounds.is_empty() {
            let corners = <[_; 2]>::try_from(&self.air_bounds[..]).ok().context("`air_bounds` takes two corners")?;
            settings.bounds = Some(corners.map(Point::coordinates));
        }
        Ok(settings)
    }
}

/// The one that a `.way` file holds, if it does.
pub fn stored_airspace(loader: &Loader, file: &Path) -> Result<Option<Airspace>> {
    let bytes = is_way_file(file).then(|| loader.bytes(file)).transpose()?.filter(|bytes| Airspace::is_in(bytes));
    bytes.map(|bytes| Airspace::from_bytes(&bytes).with_context(|| file.display().to_string())).transpose()
}

pub fn load_airspace(loader: &Loader, file: &Path, options: &MapOptions) -> Result<Airspace> {
    if let Some(airspace) = stored_airspace(loader, file)? {
        loader.warn_of_unused(&options.given_for_air(), "a .way file");
        return Ok(airspace);
    }
    let (kind, mut settings) = (own_kind(loader, file)?, options.air_settings()?);
    let has_geometry = !is_way_file(file) || matches!(kind, MapKind::Grid | MapKind::Voxels);
    ensure!(has_geometry, "{}: it holds no airspace; bake its level with --fly", file.display());
    let level = if kind == MapKind::Voxels {
        let voxels = grid::load_voxels(loader, file, options)?;
        settings.cell = settings.cell.or(Some(1.0));
        settings.bounds = settings.bounds.or(Some([DVec3::ZERO, voxels.size().map(f64::from).into()]));
        export::voxel_level(&voxels)?
    } else {
        load_level(loader, file, options)?
    };
    Airspace::new(&level, &settings).with_context(|| file.display().to_string())
}
