//! Files, and the other files and data that they refer to.

use std::io;
use std::path::Path;

use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::{Files, ImportError};

/// Supplies a file, given its path from the file that names it.
pub type Resolver<'a> = &'a dyn Fn(&str) -> io::Result<Vec<u8>>;

/// Standard base64, with or without padding.
pub const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// Calls `read` with a file's contents and a resolver for the files beside it. Any error gets the file's name.
pub fn open<T>(
    files: &dyn Files,
    path: &Path,
    read: impl FnOnce(&[u8], Resolver<'_>) -> Result<T, ImportError>,
) -> Result<T, ImportError> {
    let contents = files.read(path).map_err(|error| ImportError::unreadable(&error));
    let beside = |name: &str| files.read_linked(&path.with_file_name("").join(name));
    contents.and_then(|contents| read(&contents, &beside)).map_err(|error| error.in_file(path))
}

/// Reads a file that another refers to. `name` must be a relative path; `what` is its role, for messages.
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
    let contents = resolve(&path).map_err(|error| {
        let error = ImportError::unreadable(&error);
        // Decoding has replaced a byte of the name, so the file that was meant cannot be found.
        if path.contains(char::REPLACEMENT_CHARACTER) { error.at("its name is not valid UTF-8") } else { error }
    });
    contents.and_then(parse).map_err(|error| error.at(format_args!("{what} {path:?}")))
}
