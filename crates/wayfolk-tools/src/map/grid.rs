//! Loads a grid or a voxel grid, from a `.way` file or another program's.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use wayfolk::grid::turns::Voxels;
use wayfolk::import::{GridFile, ImportError, ImportErrorKind};
use wayfolk::{Grid, NavMesh, import};

use super::{MapOptions, given, is_way_file};
use crate::Loader;

pub struct LoadedGrid {
    /// Prepared for every radius that the options name.
    pub grid: Grid,
    /// The first of those.
    pub radius: Option<f32>,
}

impl LoadedGrid {
    /// The grid as a body of that radius sees it.
    pub fn view(&self) -> Result<&Grid> {
        Ok(self.grid.for_radius(self.radius.unwrap_or(0.0))?)
    }
}

pub fn load(loader: &Loader, file: &Path, options: &MapOptions) -> Result<LoadedGrid> {
    let name = || file.display().to_string();
    loader.warn_of_unused(&options.given_for_navmeshes(), "a grid");
    let mut grid = if is_way_file(file) {
        let unused = [options.given_for_grid_files(), given([("scale", options.scale.is_some())])];
        loader.warn_of_unused(&unused.concat(), "a .way file");
        Grid::from_bytes(&loader.bytes(file)?).with_context(name)?
    } else {
        read(loader, file, options)?.grid
    };
    options.radius.iter().try_for_each(|&radius| grid.prepare_radius(radius)).with_context(name)?;
    Ok(LoadedGrid { grid, radius: options.radius.first().copied() })
}

/// A navmesh of a tile map, with its walls as they were drawn.
pub fn to_navmesh(loader: &Loader, file: &Path, options: &MapOptions) -> Result<NavMesh> {
    let mut unused =
        [options.given_for_baking(), options.given_for_ready_made(), options.given_for_geometry()].concat();
    unused.retain(|option| !["scale", "max-radius", "tile-size"].contains(option));
    loader.warn_of_unused(&unused, "a tile map");
    let mesh = read(loader, file, options)?
        .to_navmesh(&options.plan_settings())
        .with_context(|| file.display().to_string())?;
    let costs = (1..=u8::MAX).map(|area| (area, mesh.area(area).cost)).filter(|&(_, cost)| cost != 1.0);
    let costs: Vec<_> = costs.map(|(area, cost)| format!("area {area} costs {cost}")).collect();
    if !costs.is_empty() {
        loader.note(&costs.join(", "));
    }
    Ok(mesh)
}

fn read(loader: &Loader, file: &Path, options: &MapOptions) -> Result<GridFile> {
    let read = import::grid_file_in(loader.files, file, &options.grid_file_settings()).map_err(with_flags)?;
    read.notes.iter().for_each(|note| loader.note(note));
    Ok(read)
}

/// Adds to an ambiguous file's refusal the flags of the settings that it names.
fn with_flags(error: ImportError) -> anyhow::Error {
    let message = error.to_string();
    let named =
        ["layer", "property", "walkable", "blocking"].into_iter().filter(|name| message.contains(&format!("`{name}`")));
    let flags: Vec<_> = named.map(|name| format!("--{name}")).collect();
    match error.kind() {
        ImportErrorKind::Undecided if !flags.is_empty() => anyhow!("{message}. Use {}", flags.join(" or ")),
        _ => error.into(),
    }
}

pub fn load_voxels(loader: &Loader, file: &Path, options: &MapOptions) -> Result<Voxels> {
    let sizes = given([("radius", !options.radius.is_empty()), ("scale", options.scale.is_some())]);
    let mut unused = [options.given_for_navmeshes(), options.given_for_grid_files(), sizes].concat();
    unused.retain(|&option| option != "max-cells" || is_way_file(file));
    loader.warn_of_unused(&unused, "a voxel grid");
    let bytes = loader.bytes(file)?;
    let name = || file.display().to_string();
    if is_way_file(file) {
        return Voxels::from_bytes(&bytes).with_context(name);
    }
    import::voxels_bytes(&bytes, options.grid_file_settings().max_cells).with_context(name)
}
