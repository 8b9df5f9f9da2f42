//! The `.way` file. `docs/way-file.md` gives the layout.
//!
//! Loading checks everything that the queries rely on, so no file can make one panic or hang.

mod bytes;
mod read;
mod write;

/// As in PNG, these bytes show a file that was passed through a text conversion.
const MAGIC: [u8; 8] = *b"\x89WAY\r\n\x1a\n";
const VERSION: u32 = 1;
/// The magic, the version, the length of the whole file, and the checksum of what follows.
const HEADER_LENGTH: usize = 24;

const SECTION_NAVMESH: u32 = 1;
const SECTION_FLOOR: u32 = 2;
const SECTION_VIEW: u32 = 3;

/// Why bytes cannot be loaded as a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its variant")]
pub enum LoadError {
    #[error("the file is empty")]
    Empty,
    #[error("this is not a .way file, or it was changed by being saved as text")]
    NotWay,
    #[error("the file has format version {version}, and this release reads up to version {VERSION}")]
    Unsupported { version: u32 },
    #[error("the file is truncated: it ends after {length} bytes, of at least {expected}")]
    Truncated { length: u64, expected: u64 },
    #[error("the file is corrupt: its checksum does not match its contents")]
    Checksum,
    #[error("the file is corrupt near byte {offset}: {what}")]
    Invalid { offset: u64, what: &'static str },
}
