//! Loads a map of any kind.

mod air;
#[cfg(feature = "clap")]
mod flags;
mod grid;
mod navmesh;
mod options;
mod surface;
mod terrain;

use std::path::Path;

use anyhow::{Result, bail, ensure};
use wayfolk::grid::turns::Voxels;
use wayfolk::import::HeightmapFormat;
use wayfolk::{Level, MapKind, export, import};

pub use self::air::{load_airspace, stored_airspace};
#[cfg(feature = "clap")]
pub use self::flags::not_negative;
pub use self::grid::LoadedGrid;
pub use self::navmesh::{LoadedMesh, Origin, converted, load_tiles};
pub use self::options::{MapOptions, given};
pub use self::surface::LoadedSurface;
use crate::Loader;

#[allow(clippy::large_enum_variant, reason = "there is only ever one")]
pub enum LoadedMap {
    Mesh(LoadedMesh),
    Surface(LoadedSurface),
    Grid(LoadedGrid),
    Voxels(Voxels),
}

/// What a file will be loaded as.
pub fn kind_of(loader: &Loader, file: &Path, options: &MapOptions) -> Result<MapKind> {
    let kind = match own_kind(loader, file)? {
        MapKind::Grid if options.bake && !is_way_file(file) => MapKind::NavMesh,
        kind => kind,
    };
    let name = file.display();
    if !options.surface || kind == MapKind::Surface {
        return Ok(kind);
    }
    ensure!(!options.navmesh && !options.bake, "{name}: `surface` does not go with `navmesh` or `bake`");
    let is_geometry = kind == MapKind::NavMesh && !is_way_file(file);
    ensure!(is_geometry, "{name}: a surface is built from a level's triangles, and this is a {kind}");
    Ok(MapKind::Surface)
}

/// What a file holds, whatever the flags say. A heightmap is a level.
fn own_kind(loader: &Loader, file: &Path) -> Result<MapKind> {
    Ok(if HeightmapFormat::of(file).is_some() { MapKind::NavMesh } else { import::kind_of_in(loader.files, file)? })
}

pub fn load(loader: &Loader, file: &Path, options: &MapOptions) -> Result<LoadedMap> {
    let kind = kind_of(loader, file, options)?;
    if is_way_file(file) || own_kind(loader, file)? != MapKind::NavMesh {
        loader.warn_of_unused(&options.given_for_terrain(), "a map that is not a level");
    }
    if kind != MapKind::Surface {
        loader.warn_of_unused(&options.given_for_surfaces(), "a map that is not taken as a surface");
    }
    Ok(match kind {
        MapKind::NavMesh | MapKind::Tiles => LoadedMap::Mesh(navmesh::load(loader, file, options)?),
        MapKind::Surface => LoadedMap::Surface(surface::load(loader, file, options)?),
        MapKind::Grid => LoadedMap::Grid(grid::load(loader, file, options)?),
        MapKind::Voxels => LoadedMap::Voxels(grid::load_voxels(loader, file, options)?),
        MapKind::Airspace => {
            bail!("{}: it holds only an airspace, which `path` and `why` take with --fly", file.display())
        }
        other => bail!("{}: this program cannot use a {other}", file.display()),
    })
}

/// A level's own triangles, with Y up and in world units, or a grid's ground and walls.
pub fn load_level(loader: &Loader, file: &Path, options: &MapOptions) -> Result<Level> {
    match own_kind(loader, file)? {
        MapKind::Grid => Ok(export::grid_level(&grid::load(loader, file, options)?.grid)?),
        MapKind::Voxels => Ok(export::voxel_level(&grid::load_voxels(loader, file, options)?)?),
        _ => navmesh::load_level(loader, file, options),
    }
}

pub fn is_way_file(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("way"))
}
