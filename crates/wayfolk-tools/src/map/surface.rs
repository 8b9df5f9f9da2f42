//! Loads a surface: a `.way` file, or a level to build one from.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use wayfolk::markup::Markable;
use wayfolk::sight::Scenery;
use wayfolk::{Level, Surface};

use super::{MapOptions, given, is_way_file, navmesh};
use crate::Loader;

pub struct LoadedSurface {
    pub surface: Surface,
    /// What it was built from, unless it was loaded.
    pub level: Option<Level>,
}

pub fn load(loader: &Loader, file: &Path, options: &MapOptions) -> Result<LoadedSurface> {
    let name = || file.display().to_string();
    let mut unused = [options.given_for_grid_files(), options.given_for_navmeshes()].concat();
    unused.retain(|option| !["slope", "up", "node", "survey", "max-triangles"].contains(option));
    loader.warn_of_unused(&unused, "a surface");
    if let Some(slope) = options.slope {
        ensure!((0.0..=180.0).contains(&slope), "the setting `slope` is {slope}, but must be from 0 to 180 degrees");
    }
    let (mut surface, level) = if is_way_file(file) {
        let geometry = given([
            ("up", options.up.is_some()),
            ("scale", options.scale.is_some()),
            ("node", options.node.is_some()),
            ("max-triangles", options.max_triangles.is_some()),
        ]);
        loader.warn_of_unused(&[geometry, options.given_for_surfaces()].concat(), "a .way file");
        (Surface::from_bytes(&loader.bytes(file)?).with_context(name)?, None)
    } else {
        let level = navmesh::load_level(loader, file, options)?;
        (Surface::build(&level, &options.surface_settings()).with_context(name)?, Some(level))
    };
    if options.survey {
        surface
            .mark_cover_and_ledges(&options.survey_settings(), &Scenery::new(&surface.to_level()))
            .with_context(name)?;
    }
    Ok(LoadedSurface { surface, level })
}
