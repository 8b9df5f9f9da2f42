//! The files that a scenario needs.

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};

use wayfolk::MapKind;
use wayfolk::import::Files;

use super::fields::{Field, Table};
use super::source::Source;
use super::spec::MapSpec;
use crate::{Loader, ScenarioError, map};

/// Notes each file that another is found to name.
struct Watched<'a> {
    files: &'a dyn Files,
    asked: RefCell<Vec<PathBuf>>,
}

impl Files for Watched<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.files.read(path)
    }

    fn read_linked(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.asked.borrow_mut().push(path.to_owned());
        self.files.read_linked(path)
    }

    fn list(&self, folder: &Path) -> Option<Vec<String>> {
        self.files.list(folder)
    }
}

impl Loader<'_> {
    /// The files that a scenario's map is made from, and then the others that it names. Some may be missing. It bakes
    /// nothing, and passes over all mistakes but those of TOML and of `[map]`.
    pub fn inputs(&self, scenario: impl AsRef<Path>) -> Result<[Vec<PathBuf>; 2], ScenarioError> {
        let source = Source::read(self, scenario.as_ref())?;
        let document = source.parse()?;
        let mut spec = MapSpec::read(&document, &source, self).map_err(|fault| source.error(fault))?;
        let top = Table::unchecked(&document);
        let under = |tables: &'static str, key: &'static str| {
            let entries = top.get(tables).into_iter().flat_map(Field::one_or_more).flat_map(Field::entries).flatten();
            let named = entries.filter(move |entry| key.is_empty() || entry.key == key).flat_map(Field::file);
            named.map(|name| source.sibling(name))
        };
        let levels = [spec.file].into_iter().chain(spec.scenery).map(|name| source.sibling(name));
        let mut of_map: Vec<_> = levels.flat_map(|level| self.with_companions(level, &spec)).collect();
        of_map.extend(spec.options.terrain_files().map(|file| file.clone()));
        let changed_levels = under("change", "rebake")
            .chain(under("platform", "file"))
            .flat_map(|level| self.with_companions(level, &spec));
        Ok([of_map, changed_levels.chain(under("agent", "tree")).chain(under("subtrees", "")).collect()])
    }

    /// A map's file, and what reading it asks for: a glTF's buffers, or a tile map's tilesets.
    fn with_companions(&self, file: PathBuf, spec: &MapSpec) -> Vec<PathBuf> {
        let watched = Watched { files: self.files, asked: vec![file.clone()].into() };
        let quiet = Loader { files: &watched, report: &|_, _| {}, ..*self };
        let is_gltf = matches!(wayfolk::import::Format::of(&file), Some(wayfolk::import::Format::Gltf));
        let is_grid =
            || wayfolk::import::kind_of_in(self.files, &file) == Ok(MapKind::Grid) && !map::is_way_file(&file);
        if is_gltf || is_grid() {
            // Whatever is wrong with it shows when it is loaded.
            _ = map::load_level(&quiet, &file, &spec.options);
        }
        watched.asked.into_inner()
    }
}
