//! Where files come from: the disk, or memory.

use std::collections::BTreeMap;
use std::path::{Component, Path};
use std::{fs, io};

/// A place to read files from, by their paths.
pub trait Files {
    /// The contents of a file.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The same, for a file that another one names.
    fn read_linked(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read(path)
    }

    /// The names of the files in a folder, or none if there is no such folder. It serves to find a Tiled map's project.
    fn list(&self, _folder: &Path) -> Option<Vec<String>> {
        None
    }
}

/// The file system.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        fs::read(path)
    }

    /// A name from inside a file must not make us read a device or a pipe, which may never end.
    fn read_linked(&self, path: &Path) -> io::Result<Vec<u8>> {
        if fs::metadata(path)?.is_file() { fs::read(path) } else { Err(io::Error::other("not a regular file")) }
    }

    fn list(&self, folder: &Path) -> Option<Vec<String>> {
        let entries = fs::read_dir(Path::new(".").join(folder)).ok()?;
        Some(entries.flatten().flat_map(|entry| entry.file_name().into_string()).collect())
    }
}

/// Files in memory, by their [plain paths](plain_path).
impl Files for BTreeMap<String, Vec<u8>> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.get(&plain_path(path))
            .cloned()
            .ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "there is no such file"))
    }

    fn list(&self, folder: &Path) -> Option<Vec<String>> {
        let folder = plain_path(folder);
        let parts = self.keys().map(|path| path.rsplit_once('/').unwrap_or(("", path)));
        Some(parts.filter(|(parent, _)| *parent == folder).map(|(_, name)| name.to_owned()).collect())
    }
}

/// A path with `/` between its parts, no `.`, and `..` only at its start.
pub fn plain_path(path: &Path) -> String {
    let mut parts: Vec<_> = Vec::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if parts.last().is_some_and(|last| last != "..") => _ = parts.pop(),
            Component::RootDir => parts.push("".into()),
            other => parts.push(other.as_os_str().to_string_lossy()),
        }
    }
    parts.join("/")
}
