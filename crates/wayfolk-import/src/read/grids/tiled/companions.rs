//! The other files that a Tiled map needs: its tilesets, its templates and the project that defines its classes.

use std::collections::BTreeMap;
use std::path::Path;

use crate::read::Files;
use std::rc::Rc;

use wayfolk_core::sort::CompactSort;

use super::model::{Classes, Object, Template, TileMap, Tileset, TilesetEntry};
use super::{json, xml};
use crate::read::linked::{self, Resolver};
use crate::read::{ImportError, ImportErrorKind, text};

/// Reads each file once. Paths are from the map's folder.
struct Loader<'a> {
    resolve: Resolver<'a>,
    tilesets: BTreeMap<String, Rc<Tileset>>,
    templates: BTreeMap<String, Result<Rc<Template>, ImportError>>,
    /// The templates that are being read. One that is asked for again is part of a loop.
    open_templates: Vec<String>,
}

/// A map's template may name a tileset, whose collision shapes may have templates. Those have no need of a tileset.
const MAX_OPEN_TEMPLATES: usize = 2;

/// Fills in the map's external tilesets and its objects' templates.
pub(super) fn load(map: &mut TileMap, resolve: Resolver<'_>) -> Result<(), ImportError> {
    let mut loader =
        Loader { resolve, tilesets: BTreeMap::new(), templates: BTreeMap::new(), open_templates: Vec::new() };
    for entry in &mut map.tilesets {
        loader.fill_tileset(entry, "")?;
    }
    map.tilesets.compact_sort_by_key(|entry| entry.first_gid);
    for object in map.layers.iter_mut().flat_map(|layer| &mut layer.objects) {
        loader.fill_template(object, "");
    }
    Ok(())
}

impl Loader<'_> {
    fn fill_tileset(&mut self, entry: &mut TilesetEntry, referrer: &str) -> Result<(), ImportError> {
        let Some(source) = &entry.source else {
            if let Some(embedded) = Rc::get_mut(&mut entry.tileset) {
                self.fill_shapes(embedded, referrer);
            }
            return Ok(());
        };
        let path = beside(referrer, source);
        if !self.tilesets.contains_key(&path) {
            let mut tileset = read(self.resolve, "tileset", &path, xml::read_tileset, json::read_tileset)?;
            self.fill_shapes(&mut tileset, &path);
            self.tilesets.insert(path.clone(), Rc::new(tileset));
        }
        entry.tileset = Rc::clone(&self.tilesets[&path]);
        Ok(())
    }

    fn fill_shapes(&mut self, tileset: &mut Tileset, path: &str) {
        for object in tileset.tiles.values_mut().flat_map(|tile| &mut tile.objects) {
            self.fill_template(object, path);
        }
    }

    /// A failure is kept with the object, since it matters only if that is a wall.
    fn fill_template(&mut self, object: &mut Object, referrer: &str) {
        let Some(source) = &object.template_source else { return };
        let path = beside(referrer, source);
        if !self.templates.contains_key(&path) {
            let template = self.read_template(&path).map(Rc::new);
            self.templates.insert(path.clone(), template);
        }
        object.template = Some(self.templates[&path].clone());
    }

    fn read_template(&mut self, path: &str) -> Result<Template, ImportError> {
        let fault = |cause: &str| Err(ImportError::malformed(format_args!("template {path:?}: {cause}")));
        if self.open_templates.len() == MAX_OPEN_TEMPLATES || self.open_templates.iter().any(|open| open == path) {
            return fault("templates and tilesets refer to each other in a loop, or too deeply");
        }
        let mut template = read(self.resolve, "template", path, xml::read_template, json::read_template)?;
        if template.object.template_source.is_some() {
            return fault("it names a template of its own, which Tiled does not allow");
        }
        self.open_templates.push(path.to_owned());
        let filled = template.tileset.as_mut().map_or(Ok(()), |entry| self.fill_tileset(entry, path));
        self.open_templates.pop();
        filled.map(|()| template).map_err(|error| error.at(format_args!("template {path:?}")))
    }
}

/// Reads the classes of a project, or of a file of types.
pub(super) fn read_classes(path: &str, resolve: Resolver<'_>) -> Result<Classes, ImportError> {
    let from_xml = |text: &str| Ok((xml::read_classes(text)?, None));
    let (mut classes, other_file) = read(resolve, "project", path, from_xml, json::read_classes)?;
    if let Some(name) = other_file {
        match read(resolve, "object types", &beside(path, &name), from_xml, json::read_classes) {
            // Tiled 1.8 names the file in every project, but writes it only once there is a type.
            Err(error) if error.kind() == ImportErrorKind::Unreadable => {}
            other => classes.extend(other?.0),
        }
    }
    Ok(classes)
}

/// The path from a map's folder to the nearest project in or above it, since a map does not name its own.
pub(in super::super) fn find_project(files: &dyn Files, map: &Path) -> Option<String> {
    const MOST_FOLDERS_UP: usize = 32;
    (0..MOST_FOLDERS_UP).find_map(|depth| {
        let names = files.list(&map.with_file_name("").join("../".repeat(depth)))?;
        let first = |ending: &str| names.iter().filter(|name| name.to_ascii_lowercase().ends_with(ending)).min();
        let name = [".tiled-project", "propertytypes.json", "objecttypes.xml"].into_iter().find_map(first)?;
        Some("../".repeat(depth) + name)
    })
}

/// Reads a file that may be XML or JSON, whatever its extension.
fn read<T>(
    resolve: Resolver<'_>,
    what: &str,
    path: &str,
    from_xml: fn(&str) -> Result<T, ImportError>,
    from_json: fn(&str) -> Result<T, ImportError>,
) -> Result<T, ImportError> {
    linked::read(resolve, what, path, |contents| {
        let text = text::decode(&contents)?;
        if text.trim_start().starts_with(['{', '[']) { from_json(&text) } else { from_xml(&text) }
    })
}

/// The path of the file that `referrer` calls `name`. An absolute one is left as it is, to be refused.
fn beside(referrer: &str, name: &str) -> String {
    let name = name.replace('\\', "/");
    let Some((folder, _)) = referrer.rsplit_once(['/', '\\']) else { return name };
    if name.starts_with('/') || name.contains(':') {
        return name;
    }
    let mut parts: Vec<_> = folder.split(['/', '\\']).collect();
    for part in name.split('/') {
        if part == ".." && parts.last().is_some_and(|last| ![".", ".."].contains(last)) {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    parts.join("/")
}
