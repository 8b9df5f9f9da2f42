//! Reads levels, ready-made navmeshes and grids from other programs' files.
//!
//! [`level`] and [`navmesh`] take a path and use the default settings. [`file()`] takes settings, and [`bytes`] touches
//! no file, so it also serves in a browser. [`grid`], [`grid_file`] and [`grid_bytes`] are the same three for grids.

mod detour;
mod error;
mod faces;
mod files;
mod foreign;
mod gltf;
mod grids;
mod heightmaps;
mod json;
mod linked;
mod mesh_json;
mod model;
mod navmesh_rule;
mod notes;
mod obj;
mod polyanya;
mod text;

use std::io;
use std::path::Path;

use wayfolk_core::{Level, Up};
use wayfolk_mesh::{NavMesh, ReadyMadeSettings, Repairs};

pub use error::{ImportError, ImportErrorKind};
pub use files::{Disk, Files, plain_path};
pub use grids::{
    ExactWalls, GridFile, GridFileSettings, GridFormat, WallShape, grid, grid_bytes, grid_file, kind_of, kind_of_bytes,
    voxels, voxels_bytes,
};
#[doc(hidden)]
pub use grids::{grid_file_in, kind_of_in};
#[doc(hidden)]
pub use heightmaps::heightmap_file_in;
pub use heightmaps::{ByteOrder, Heightmap, HeightmapFormat, HeightmapSettings, heightmap_bytes, heightmap_file};
pub use model::{Content, Model};
#[doc(hidden)]
pub use text::decode as decode_text;

/// A family of files that share an extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Wavefront OBJ.
    Obj,
    /// glTF 2.0, as JSON or as GLB.
    Gltf,
    /// A Wayfolk navmesh, a three-pathfinding zone or a three.js model. The keys tell which.
    Json,
    /// A Polyanya mesh of version 2 or 3.
    Polyanya,
    /// A Detour navmesh: one tile, or the tile set that RecastDemo, `recast-navigation` and DotRecast save.
    Detour,
}

impl Format {
    /// The format that a file's extension stands for, in any letter case.
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        match path.as_ref().extension()?.to_ascii_lowercase().to_str()? {
            "obj" => Some(Self::Obj),
            "gltf" | "glb" => Some(Self::Gltf),
            "json" | "js" => Some(Self::Json),
            "mesh" => Some(Self::Polyanya),
            "navmesh" | "bin" | "bytes" => Some(Self::Detour),
            _ => None,
        }
    }
}

/// What to read of a file, and how much.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ImportSettings {
    /// Reads only the glTF nodes of this name, with their children, or the OBJ objects and groups of this name.
    pub node: Option<String>,
    /// The most triangles that a file may hold, counting each instance. The default is 50 million.
    pub max_triangles: u64,
}

impl Default for ImportSettings {
    fn default() -> Self {
        Self { node: None, max_triangles: 50_000_000 }
    }
}

/// Reads a level's triangles from a file. Its [notes](Model::notes) go to the `log` crate as warnings, or to standard
/// error if there is no logger.
pub fn level(path: impl AsRef<Path>) -> Result<Level, ImportError> {
    let path = path.as_ref();
    let mut model = file(path, &ImportSettings::default())?;
    if model.is_navmesh(Up::Y, path.to_str()) {
        model.notes.push("this seems to be a ready-made navmesh, which a bake would shrink again".to_owned());
    }
    notes::report(path, &model.notes);
    Ok(model.level)
}

/// Reads a ready-made navmesh from a file, and says what had to be repaired. Notes go where those of [`level`] do.
pub fn navmesh(path: impl AsRef<Path>) -> Result<(NavMesh, Repairs), ImportError> {
    let mut model = file(&path, &ImportSettings::default())?;
    if model.content == Content::Geometry && model.has_walls(Up::Y) {
        model.notes.push("this has walls, so it seems to be a level to bake, or Z is its up axis".to_owned());
    }
    notes::report(path.as_ref(), &model.notes);
    let mesh = model.to_navmesh(&ReadyMadeSettings::default());
    mesh.map_err(|error| ImportError::malformed(error).in_file(path.as_ref()))
}

/// Reads a file, in the format that its extension stands for. External buffers are looked for beside it.
pub fn file(path: impl AsRef<Path>, settings: &ImportSettings) -> Result<Model, ImportError> {
    file_in(&Disk, path.as_ref(), settings)
}

/// The same, from any files.
#[doc(hidden)]
pub fn file_in(files: &dyn Files, path: &Path, settings: &ImportSettings) -> Result<Model, ImportError> {
    linked::open(files, path, |contents, resolve| {
        let format = Format::of(path).ok_or_else(|| {
            let unknown = "unknown extension; geometry is read from .obj, .gltf, .glb, .json and .mesh, and Detour's from .navmesh and .bin";
            foreign::refusal(path).unwrap_or_else(|| ImportError::unsupported(unknown))
        })?;
        bytes(contents, format, settings, resolve)
    })
}

/// Reads the contents of a file.
///
/// `resolve` supplies a file that a glTF buffer refers to, given its relative path with percent escapes decoded.
/// It is asked only for buffers that hold geometry, and never for a URL or an absolute path.
pub fn bytes(
    contents: &[u8],
    format: Format,
    settings: &ImportSettings,
    resolve: impl Fn(&str) -> io::Result<Vec<u8>>,
) -> Result<Model, ImportError> {
    check_present(contents)?;
    let mut model = match format {
        Format::Obj => obj::read(&text::decode(contents)?, settings)?,
        Format::Gltf => gltf::read(contents, settings, &resolve)?,
        _ if settings.node.is_some() => {
            return Err(ImportError::unsupported("only glTF and OBJ files have named nodes to choose from"));
        }
        Format::Json => mesh_json::read(&text::decode(contents)?, settings)?,
        Format::Detour => detour::read(contents, settings)?,
        Format::Polyanya => polyanya::read(&text::decode(contents)?, settings)?,
    };
    if model.level.triangles().is_empty() {
        let message = match &settings.node {
            Some(node) => format!("{node:?} holds no triangles"),
            None => "the file holds no triangles".to_owned(),
        };
        // What was skipped is the likely cause.
        return Err(ImportError::empty([vec![message], model.notes].concat().join("; ")));
    }
    model.is_three_js = format == Format::Json && model.content == Content::Geometry;
    Ok(model)
}

fn check_present(contents: &[u8]) -> Result<(), ImportError> {
    if contents.trim_ascii().is_empty() {
        Err(ImportError::empty("the file is empty"))
    } else if contents.starts_with(b"version https://git-lfs") {
        Err(ImportError::malformed("this is a Git LFS pointer; fetch the real file with `git lfs pull`"))
    } else {
        Ok(())
    }
}
