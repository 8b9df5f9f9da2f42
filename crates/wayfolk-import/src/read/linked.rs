//! Files on disk, and the other files and data that they refer to.

use std::path::Path;
use std::{fs, io};

use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::ImportError;

/// Supplies a file, given its path from the file that names it.
pub type Resolver<'a> = &'a dyn Fn(&str) -> io::Result<Vec<u8>>;

pub const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// Gives `read` a file's contents and its neighbours, and puts the file's name on any error.
pub fn open<T>(
    path: &Path,
    read: impl FnOnce(&[u8], Resolver<'_>) -> Result<T, ImportError>,
) -> Result<T, ImportError> {
    let contents = fs::read(path).map_err(|error| ImportError::unreadable(&error));
    let beside = |name: &str| read_regular_file(&path.with_file_name("").join(name));
    contents.and_then(|contents| read(&contents, &beside)).map_err(|error| error.in_file(path))
}

/// Reads the file that another names as its `what`. The name must be a relative path.
pub fn read<T>(
    resolve: Resolver<'_>,
    what: &str,
    name: &str,
    parse: impl FnOnce(Vec<u8>) -> Result<T, ImportError>,
) -> Result<T, ImportError> {
    let path = name.replace('\\', "/");
    if path.starts_with('/') || path.split('/').next().is_some_and(|first| first.contains(':')) {
        return Err(ImportError::unsupported(format_args!("{what} {name:?} is not a relative path")));
    }
    let contents = resolve(&path).map_err(|error| ImportError::unreadable(&error));
    contents.and_then(parse).map_err(|error| error.at(format_args!("{what} {path:?}")))
}

/// A name from inside a file must not make us read a device or a pipe, which may never end.
fn read_regular_file(path: &Path) -> io::Result<Vec<u8>> {
    if fs::metadata(path)?.is_file() { fs::read(path) } else { Err(io::Error::other("not a regular file")) }
}
