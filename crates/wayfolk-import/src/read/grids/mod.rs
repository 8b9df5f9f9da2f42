//! Reads grids: Moving AI and text maps, Tiled maps, LDtk projects and our own JSON.

mod int_grid;
mod ldtk;
mod moving_ai;
mod names;
mod navmesh;
mod own_json;
mod raster;
mod shapes;
mod text_map;
mod tiled;

use std::io;
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;
use wayfolk_core::way::MapKind;
use wayfolk_grid::turns::Voxels;
use wayfolk_grid::{Grid, GridSettings};

pub use self::shapes::{ExactWalls, WallShape};
use super::linked::{self, Resolver};
use super::{Disk, Files, Format, ImportError, check_present, json, notes, text};
use crate::GRID_JSON_FORMAT;

/// A family of grid files that share an extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GridFormat {
    /// A Moving AI `.map`.
    MovingAi,
    /// Rows of characters, where `#` is a wall.
    Text,
    /// A Tiled map in XML.
    Tmx,
    /// A Tiled map, an LDtk project or a Wayfolk grid. The keys tell which.
    Json,
}

impl GridFormat {
    /// The format that a file's extension stands for, in any letter case.
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        match path.as_ref().extension()?.to_ascii_lowercase().to_str()? {
            "map" => Some(Self::MovingAi),
            "txt" => Some(Self::Text),
            "tmx" => Some(Self::Tmx),
            "json" | "tmj" | "ldtk" => Some(Self::Json),
            _ => None,
        }
    }
}

/// Which cells of a file are walls, and how large the grid is. With none of the first four set, the walls
/// are all that the file marks or names as such.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GridFileSettings {
    /// The Tiled layers or groups, or the LDtk IntGrid layers, to read. Alone, it makes a wall of every tile and object
    /// there that is not marked as open.
    pub layers: Vec<String>,
    /// In Tiled, the tiles, objects and layers with this property set are walls.
    pub property: Option<String>,
    /// In Tiled, a cell is walkable if it has a tile, and only tiles of these ids. The first tileset starts at 0.
    pub walkable_tiles: Vec<u32>,
    /// In LDtk, the IntGrid values that are walls; 0 is an empty cell. By default their names decide.
    pub blocking_values: Vec<u32>,
    /// In Tiled, the tile property that gives a cell's cost. By default it is `cost`.
    pub cost_property: Option<String>,
    /// In LDtk, the level or world to read. By default it is the first world.
    pub part: Option<String>,
    /// In Tiled, the project or the file of types that defines the map's classes, as a path from the map's folder. By
    /// default [`grid_file`] takes the nearest in or above that folder.
    pub project: Option<String>,
    /// In Tiled, makes one square cell of each tile, even if the tiles are oblong. By default they keep their shape.
    pub square_tiles: bool,
    /// The side of a cell, or the shorter side of an oblong tile. The default is 1.
    pub scale: f64,
    /// The most cells that the grid may have. The default is 2^28.
    pub max_cells: u64,
}

impl Default for GridFileSettings {
    fn default() -> Self {
        Self {
            layers: Vec::new(),
            property: None,
            walkable_tiles: Vec::new(),
            blocking_values: Vec::new(),
            cost_property: None,
            part: None,
            project: None,
            square_tiles: false,
            scale: 1.0,
            max_cells: GridSettings::DEFAULT_MAX_CELLS,
        }
    }
}

impl GridFileSettings {
    /// Whether they say where a Tiled map's walls are.
    fn chooses_walls(&self) -> bool {
        !self.layers.is_empty() || self.property.is_some() || !self.walkable_tiles.is_empty()
    }

    /// The settings of a grid of this size, checked, whose first cell is at `corner`, counted in cells.
    fn grid_settings(&self, corner: [i64; 2], size: [u64; 2]) -> Result<GridSettings, ImportError> {
        let [width, depth] = size.map(|side| u32::try_from(side).unwrap_or(u32::MAX));
        let grid = GridSettings::cells(width, depth).origin(corner.map(|cell| cell as f64 * self.scale));
        let grid = grid.cell_size(self.scale).max_cells(self.max_cells);
        Ok(grid.check().map(|()| grid)?)
    }

    /// Refuses a choice that this kind of file cannot honour, since the grid would not be the one asked for.
    fn allow_only(&self, file: &str, allowed: &[&str]) -> Result<(), ImportError> {
        let given = [
            ("a layer", !self.layers.is_empty()),
            ("a tile property", self.property.is_some() || self.cost_property.is_some()),
            ("walkable tiles", !self.walkable_tiles.is_empty()),
            ("blocking values", !self.blocking_values.is_empty()),
            ("a part", self.part.is_some()),
        ];
        match given.into_iter().find(|(choice, is_given)| *is_given && !allowed.contains(choice)) {
            Some((choice, _)) => Err(ImportError::unsupported(format_args!("{choice} cannot be chosen in {file}"))),
            None => Ok(()),
        }
    }
}

/// A grid, and how it was read.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GridFile {
    /// The grid. A file's cell (cx, cz) spans cx to cx + 1 and cz to cz + 1, times the scale.
    pub grid: Grid,
    /// The walls as they were drawn, if any is a shape. Otherwise the grid's cells are exact.
    pub exact_walls: Option<ExactWalls>,
    /// For people: what was chosen by default, and what was left out.
    pub notes: Vec<String>,
}

/// Reads a grid from a file, with the default settings. The notes go to the log, or to standard error if there is none.
pub fn grid(path: impl AsRef<Path>) -> Result<Grid, ImportError> {
    let file = grid_file(&path, &GridFileSettings::default())?;
    notes::report(path.as_ref(), &file.notes);
    Ok(file.grid)
}

/// Reads a grid, in the format that the file's extension stands for. Tilesets, templates and levels are
/// looked for beside it.
pub fn grid_file(path: impl AsRef<Path>, settings: &GridFileSettings) -> Result<GridFile, ImportError> {
    grid_file_in(&Disk, path.as_ref(), settings)
}

/// The same, from any files.
#[doc(hidden)]
pub fn grid_file_in(files: &dyn Files, path: &Path, settings: &GridFileSettings) -> Result<GridFile, ImportError> {
    linked::open(files, path, |contents, resolve| {
        let format = GridFormat::of(path).ok_or_else(|| {
            ImportError::unsupported("unknown extension; a grid is read from .map, .txt, .tmx, .tmj, .ldtk and .json")
        })?;
        let mut settings = settings.clone();
        if settings.project.is_none() && matches!(format, GridFormat::Tmx | GridFormat::Json) {
            settings.project = tiled::find_project(files, path);
        }
        grid_bytes(contents, format, &settings, resolve)
    })
}

/// Reads the contents of a grid file. `resolve` supplies a tileset, template, project or level, given its relative path.
pub fn grid_bytes(
    contents: &[u8],
    format: GridFormat,
    settings: &GridFileSettings,
    resolve: impl Fn(&str) -> io::Result<Vec<u8>>,
) -> Result<GridFile, ImportError> {
    let text = text::decode(contents)?;
    check_present(text.as_bytes())?;
    match format {
        GridFormat::Text if !moving_ai::has_header(&text) => text_map::read(&text, settings),
        GridFormat::Text | GridFormat::MovingAi => moving_ai::read_map(&text, settings),
        GridFormat::Tmx => tiled::read_xml(&text, settings, &resolve),
        GridFormat::Json => match json::parse::<Keys>(&text)?.reader() {
            Some(read) => read(&text, settings, &resolve),
            None => Err(ImportError::unsupported(
                "this JSON is not a Tiled map (it has no `layers`), an LDtk project (no `defs`) or a Wayfolk grid",
            )),
        },
    }
}

/// Reads a Moving AI `.3dmap`, of at most 2^28 voxels.
pub fn voxels(path: impl AsRef<Path>) -> Result<Voxels, ImportError> {
    linked::open(&Disk, path.as_ref(), |contents, _| voxels_bytes(contents, GridSettings::DEFAULT_MAX_CELLS))
}

/// Reads the contents of a Moving AI `.3dmap`.
pub fn voxels_bytes(contents: &[u8], max_cells: u64) -> Result<Voxels, ImportError> {
    let text = text::decode(contents)?;
    check_present(text.as_bytes())?;
    moving_ai::read_voxels(&text, max_cells)
}

/// The kind of map that a file gives: by its extension, and for `.way` and `.json`, by its contents.
/// Level geometry counts as a navmesh.
pub fn kind_of(path: impl AsRef<Path>) -> Result<MapKind, ImportError> {
    kind_of_in(&Disk, path.as_ref())
}

/// The same, from any files.
#[doc(hidden)]
pub fn kind_of_in(files: &dyn Files, path: &Path) -> Result<MapKind, ImportError> {
    kind_by_extension(path).map_or_else(|| linked::open(files, path, |contents, _| kind_of_bytes(path, contents)), Ok)
}

/// The same for a file in memory.
pub fn kind_of_bytes(name: impl AsRef<Path>, contents: &[u8]) -> Result<MapKind, ImportError> {
    let name = name.as_ref();
    if let Some(kind) = kind_by_extension(name) {
        Ok(kind)
    } else if Format::of(name).is_some() {
        check_present(contents)?;
        let is_grid = json::parse::<Keys>(&text::decode(contents)?)?.reader().is_some();
        Ok(if is_grid { MapKind::Grid } else { MapKind::NavMesh })
    } else if has_extension(name, "way") {
        MapKind::of(contents).map_err(ImportError::malformed)
    } else if let Some(refusal) = super::foreign::refusal(name) {
        Err(refusal)
    } else {
        Err(ImportError::unsupported(
            "unknown extension; a map is a .way file, geometry (.obj, .gltf, .glb, .json, .mesh), a Detour navmesh (.navmesh, .bin) \
             or a grid (.map, .3dmap, .txt, .tmx, .tmj, .ldtk, .json)",
        ))
    }
}

fn kind_by_extension(name: &Path) -> Option<MapKind> {
    match (Format::of(name), GridFormat::of(name)) {
        (Some(_), None) => Some(MapKind::NavMesh),
        (None, Some(_)) => Some(MapKind::Grid),
        _ => has_extension(name, "3dmap").then_some(MapKind::Voxels),
    }
}

fn has_extension(name: &Path, wanted: &str) -> bool {
    name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// The keys that tell the kinds of JSON apart.
#[derive(Deserialize)]
#[serde(expecting = "a JSON object that holds a map")]
struct Keys {
    format: Option<serde_json::Value>,
    layers: Option<IgnoredAny>,
    defs: Option<IgnoredAny>,
}

type Reader = fn(&str, &GridFileSettings, Resolver<'_>) -> Result<GridFile, ImportError>;

impl Keys {
    fn reader(&self) -> Option<Reader> {
        match self {
            Self { format: Some(format), .. } if format == GRID_JSON_FORMAT => Some(own_json::read),
            Self { layers: Some(_), .. } => Some(tiled::read_json),
            Self { defs: Some(_), .. } => Some(ldtk::read),
            _ => None,
        }
    }
}
