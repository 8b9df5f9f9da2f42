//! Other programs' files. The name's extension tells the format, and appears in errors.

use std::io;

use wayfolk::import::{self, Format, GridFile, GridFileSettings, GridFormat, ImportSettings, Model};
use wayfolk::{Grid, MapKind, NavMesh, export};

use crate::boundary::{Byte, Callback, Error, Number, Optional, Out, Result, Slice, Text, same_variant};
use crate::grid::cells::{self, MAX_CELLS};
use crate::maps::ground::keep;
use crate::maps::level::{LevelObject, Up, read_level, write_level};
use crate::maps::shared::MapId;
use crate::navmesh::baking::warn;
use crate::navmesh::ready_made::MeshDef;

/// How a file is read. A reader takes no notice of the fields that do not apply to its format.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct FileOptions {
    /// Supplies a file that this one names, such as a glTF buffer or a tileset, given its relative path.
    pub resolve: Callback<Text, Slice<u8>>,
    /// Gets each remark on what may be wrong with the file.
    pub on_warning: Callback<Text, ()>,
    /// What sizes are multiplied by.
    pub scale: Optional<f64>,
    /// Of a model, read only the nodes or objects of this name.
    pub node: Text,
    pub up: Up,
    pub max_triangles: Optional<u64>,
    /// The Tiled or LDtk layers to read.
    pub layers: Slice<Text>,
    /// In Tiled, tiles with this property are walls.
    pub property: Text,
    /// In Tiled, a cell with no tile or with any other is a wall. Each is a global id less 1.
    pub walkable_tiles: Slice<Number>,
    /// In LDtk, the values that are walls.
    pub blocking_values: Slice<Number>,
    /// In Tiled, the property of a tile that gives its cell's cost.
    pub cost_property: Text,
    /// In Tiled, makes one square cell of each tile, though the tiles are oblong.
    pub square_tiles: bool,
    /// In Tiled, the path of the file that defines classes.
    pub project: Text,
    /// In LDtk, the level or world to read.
    pub part: Text,
    pub max_cells: Optional<u64>,
}

/// What a file holds.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum FileKind {
    Level,
    Navmesh,
    Grid,
    Surface,
    Tiles,
    Voxels,
    Snapshot,
    Brush,
}

/// A model is a navmesh if it is both named and shaped as one.
pub fn kind_of_file(name: Text, contents: Slice<u8>, options: &FileOptions) -> Result<FileKind> {
    in_file(name, |name| {
        let of_model = |model: Model| {
            warn(options.on_warning, model.navmesh_note(wayfolk::Up::Y, Some(name)));
            if model.is_navmesh(wayfolk::Up::Y, Some(name)) { FileKind::Navmesh } else { FileKind::Level }
        };
        Ok(match (import::kind_of_bytes(name, &contents)?, Format::of(name)) {
            // One that cannot be read, as for want of its buffers, gives its error when it is read as a level.
            (MapKind::NavMesh, Some(Format::Obj | Format::Gltf)) => {
                options.model(name, &contents).map_or(FileKind::Level, of_model)
            }
            (MapKind::NavMesh, Some(Format::Json)) => of_model(options.model(name, &contents)?),
            (kind, _) => {
                same_variant!(kind, MapKind => FileKind: Grid, Surface, Tiles, Voxels, Snapshot, Brush; Navmesh)
            }
        })
    })
}

/// The objects of an OBJ, glTF, GLB or three.js JSON file.
pub fn file_read_level(
    name: Text,
    contents: Slice<u8>,
    options: &FileOptions,
    out: &mut Out,
) -> Result<Slice<LevelObject>> {
    let model = in_file(name, |name| options.model(name, &contents))?;
    warn(options.on_warning, model.notes);
    Ok(write_level(out, &model.level))
}

/// A `.way` file, a ready-made navmesh in any format of models, or a tile map with its walls as they were drawn.
pub fn file_read_navmesh(name: Text, contents: Slice<u8>, def: &MeshDef, options: &FileOptions) -> Result<MapId> {
    let mesh = in_file(name, |name| {
        if is_way(name, &contents) {
            return Ok(NavMesh::from_bytes(&contents)?);
        }
        if import::kind_of_bytes(name, &contents) == Ok(MapKind::Grid) {
            let settings = def.for_polygons(options.scale.float().unwrap_or(1.0));
            return Ok(options.grid(name, &contents)?.to_navmesh(&settings)?);
        }
        let model = options.model(name, &contents)?;
        let (mesh, repairs) = model.to_navmesh(&def.for_triangles())?;
        let dropped = Some(repairs.dropped_links).filter(|&count| count > 0);
        let dropped = dropped.map(|count| format!("off-mesh links with no ground at an end are left out: {count}"));
        warn(options.on_warning, model.notes.into_iter().chain(dropped));
        Ok(mesh)
    });
    mesh.map(keep)
}

/// A `.way` file, or a Tiled, LDtk, Moving AI or text map.
pub fn file_read_grid(name: Text, contents: Slice<u8>, options: &FileOptions) -> Result<MapId> {
    let read = |name: &str| {
        Ok(if is_way(name, &contents) { Grid::from_bytes(&contents)? } else { options.grid(name, &contents)?.grid })
    };
    in_file(name, read).map(cells::keep)
}

/// Triangles as the text of an OBJ file. Without `decimals` they are exact.
pub fn level_to_obj(level: Slice<LevelObject>, decimals: Optional<Byte>, out: &mut Out) -> Result<Text> {
    Ok(out.text(&export::obj(&read_level(&level)?, decimals.get())))
}

/// Triangles as a binary glTF file, with a named node for each object.
pub fn level_to_glb(level: Slice<LevelObject>, out: &mut Out) -> Result<Slice<u8>> {
    Ok(out.copy(&export::glb(&read_level(&level)?).ok_or_else(|| Error::invalid("a GLB file holds at most 4 GiB"))?))
}

fn is_way(name: &str, contents: &[u8]) -> bool {
    name.to_ascii_lowercase().ends_with(".way") || MapKind::of(contents).is_ok()
}

fn in_file<R>(name: Text, read: impl FnOnce(&str) -> Result<R>) -> Result<R> {
    read(name.str()).map_err(|error| error.in_file(name.str()))
}

impl FileOptions {
    fn resolve(&self, path: &str) -> io::Result<Vec<u8>> {
        let contents = Out::lend(|out| self.resolve.call(&out.text(path))).map(|bytes| bytes.to_vec());
        contents.ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "the option `resolve` did not supply it"))
    }

    fn model(&self, name: &str, contents: &[u8]) -> Result<Model> {
        let unknown =
            || Error::invalid("`name` must be that of an .obj, .gltf, .glb, .json, .mesh, .navmesh or .bin file");
        let mut settings = ImportSettings::default();
        settings.node = self.node.owned();
        settings.max_triangles = self.max_triangles.get().unwrap_or(settings.max_triangles);
        let model =
            import::bytes(contents, Format::of(name).ok_or_else(unknown)?, &settings, |path| self.resolve(path))?;
        Ok(model.converted(self.up.into(), self.scale.float().unwrap_or(1.0))?)
    }

    fn grid(&self, name: &str, contents: &[u8]) -> Result<GridFile> {
        let unknown = || Error::invalid("`name` must be that of a .map, .txt, .tmx, .tmj, .ldtk or .json file");
        let mut settings = GridFileSettings::default();
        settings.layers = self.layers.owned();
        settings.property = self.property.owned();
        settings.walkable_tiles = self.walkable_tiles.to_vec();
        settings.blocking_values = self.blocking_values.to_vec();
        settings.cost_property = self.cost_property.owned();
        settings.square_tiles = self.square_tiles;
        settings.project = self.project.owned();
        settings.part = self.part.owned();
        settings.scale = self.scale.get().unwrap_or(settings.scale);
        settings.max_cells = self.max_cells.get().or(MAX_CELLS).unwrap_or(settings.max_cells);
        let mut file = import::grid_bytes(contents, GridFormat::of(name).ok_or_else(unknown)?, &settings, |path| {
            self.resolve(path)
        })?;
        warn(self.on_warning, std::mem::take(&mut file.notes));
        Ok(file)
    }
}
