//! A scenario's files: finding them, checking a tree among them, changing its text, and baking its map.

use std::io;
use std::path::Path;

use wayfolk::AnyMap;
use wayfolk::import::{Disk, Files, decode_text, plain_path};
use wayfolk_tools::{BuiltMap, Loader};

use super::inspection::{DiagramNode, texts};
use crate::boundary::objects::{ObjectId, id_of};
use crate::boundary::{Callback, Error, Out, Result, Slice, Text};
use crate::files::FileKind;
use crate::maps::ground::Ground;
use crate::maps::level::{LevelObject, read_level, write_level};
use crate::navmesh::baking::Progress;
use crate::trees::runs::NodeState;
use crate::world::access::World;

/// Where a scenario's files come from, and who hears of what is amiss in them.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ScenarioFiles {
    /// Supplies a file, given its path. Without it they are read from the disk.
    pub read: Callback<Text, Slice<u8>>,
    /// Gives the names of the files in a folder, with a line end after each. It serves to find a Tiled map's project.
    pub list: Callback<Text, Slice<u8>>,
    pub on_warning: Callback<Text, ()>,
    /// Is told of each tile that is baked, on any thread.
    pub on_progress: Callback<Progress, ()>,
}

impl Files for ScenarioFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let contents = Out::lend(|out| self.read.call(&out.text(&plain_path(path)))).map(|bytes| bytes.to_vec());
        contents.ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "there is no such file"))
    }

    fn list(&self, folder: &Path) -> Option<Vec<String>> {
        let names = Out::lend(|out| self.list.call(&out.text(&plain_path(folder))))?;
        Some(String::from_utf8_lossy(&names).lines().map(str::to_owned).collect())
    }
}

impl ScenarioFiles {
    pub(crate) fn with_loader<R>(&self, load: impl FnOnce(Loader) -> R) -> R {
        let (on_warning, on_progress) = (self.on_warning, self.on_progress);
        let report = |_: &str, message: &str| _ = Out::lend(|out| on_warning.call(&out.text(message)));
        let progress = |done, total| _ = on_progress.call(&Progress { done, total });
        let mut loader = Loader::default();
        loader.files = if self.read.is_set() || cfg!(feature = "javascript") { self } else { &Disk };
        (loader.report, loader.progress) = (&report, &progress);
        load(loader)
    }
}

/// The files that a scenario needs. Some may be missing.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScenarioInputs {
    /// Those that its map is made from.
    pub map: Slice<Text>,
    /// Its trees, and the levels of its `rebake`s.
    pub others: Slice<Text>,
}

/// It bakes nothing, and passes over all mistakes but those of TOML and of `[map]`.
pub fn scenario_inputs(path: Text, files: &ScenarioFiles, out: &mut Out) -> Result<ScenarioInputs> {
    let lists = files.with_loader(|loader| loader.inputs(path.str()))?;
    let [map, others] = lists.map(|paths| texts(out, &paths.iter().map(|path| plain_path(path)).collect::<Vec<_>>()));
    Ok(ScenarioInputs { map, others })
}

/// A scenario's map before anything is put on it, as plain data.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct BuiltParts {
    pub kind: FileKind,
    /// A `.way` file.
    pub bytes: Slice<u8>,
    /// The triangles that it was made from, or its `scenery`, in world units.
    pub level: Slice<LevelObject>,
    pub is_baked: bool,
}

/// The same, ready to start scenarios on.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct BuiltMapId {
    pub index: u32,
    pub generation: u32,
}

id_of!(BuiltMapId => BuiltMap, "built map");

/// Reads only the `[map]` table, and makes that map.
pub fn scenario_build_map(path: Text, files: &ScenarioFiles, out: &mut Out) -> Result<BuiltParts> {
    let built = files.with_loader(|loader| loader.build_map(path.str()))?;
    let (kind, bytes) = match built.map() {
        AnyMap::Mesh(mesh) => (FileKind::Navmesh, mesh.to_bytes()),
        AnyMap::Grid(grid) => (FileKind::Grid, grid.to_bytes()),
        AnyMap::Surface(surface) => (FileKind::Surface, surface.to_bytes()),
        _ => return Err(Error::invalid("this kind of map cannot be saved")),
    };
    let level = built.level().map_or_else(Slice::default, |level| write_level(out, level));
    Ok(BuiltParts { kind, bytes: out.copy(&bytes), level, is_baked: built.is_baked() })
}

/// Takes what `wayfolk_scenario_build_map` gave.
pub fn built_map_create(bytes: Slice<u8>, level: Slice<LevelObject>, is_baked: bool) -> Result<BuiltMapId> {
    let level = (!level.is_empty()).then(|| read_level(&level)).transpose()?;
    Ok(BuiltMapId::keep(BuiltMap::new(AnyMap::from_bytes(&bytes)?, level, is_baked)))
}

/// Scenarios that were started on it go on.
pub fn built_map_destroy(map: BuiltMapId) -> Result<()> {
    map.destroy()
}

/// Something wrong at a place in a tree's text.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TreeFault {
    pub message: Text,
    /// Both count from 1, and the column counts characters.
    pub line: u32,
    pub column: u32,
    /// The name of a function that nobody knows, if that is the fault, or else null.
    pub unknown: Text,
}

/// What an editor shows of a tree.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TreeCheck {
    /// It is empty if the text cannot be read.
    pub nodes: Slice<DiagramNode>,
    pub faults: Slice<TreeFault>,
}

/// Checks `text` as a tree of a scenario's, with its subtrees and its stand-ins.
pub fn scenario_check_tree(path: Text, text: Text, files: &ScenarioFiles, out: &mut Out) -> Result<TreeCheck> {
    let world = World::new(Ground::new(None));
    let check = files.with_loader(|loader| loader.check_tree(path.str(), &world, text.str()))?;
    Ok(TreeCheck {
        nodes: out.each(&check.outline, |out, node| DiagramNode::of(out, node, NodeState::Ready, None)),
        faults: out.each(&check.faults, |out, (fault, unknown)| TreeFault {
            message: out.text(fault.message()),
            line: fault.line() as u32,
            column: fault.column() as u32,
            unknown: unknown.as_ref().map_or_else(Text::default, |name| out.text(name)),
        }),
    })
}

/// Changes a scenario's text, and keeps its comments and layout. `edits` is JSON: a list of
/// `{"path": ["door", 0, "open"], "value": true}`. A null value removes, and the index after a list's last item adds.
pub fn scenario_edit(text: Text, edits: Text, out: &mut Out) -> Result<Text> {
    Ok(out.text(&wayfolk_tools::edit_scenario(text.str(), edits.str())?))
}

/// The text of a scenario or a tree, from any common encoding and line ends.
pub fn file_text(contents: Slice<u8>, out: &mut Out) -> Result<Text> {
    Ok(out.text(&decode_text(&contents)?))
}
