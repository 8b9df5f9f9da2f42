//! The container of the `.way` file, which every kind of map shares. `docs/way-file.md` gives the layout.

mod bytes;

use std::fmt;

pub use self::bytes::{Reader, Writer, checksum};

/// As in PNG, these bytes show a file that was passed through a text conversion.
const MAGIC: [u8; 8] = *b"\x89WAY\r\n\x1a\n";
/// The newest version. A file has the oldest that can hold its contents, so that earlier releases open what they can.
const VERSION: u32 = 4;
/// The first that can hold an airspace.
pub const WITH_AIRSPACE: u32 = 4;
/// The magic, the version, the length of the whole file, and the checksum of what follows.
const HEADER_LENGTH: usize = 24;

/// The kinds of section.
#[allow(missing_docs, reason = "`docs/way-file.md` defines each")]
pub mod section {
    pub const NAVMESH: u32 = 1;
    pub const FLOOR: u32 = 2;
    pub const VIEW: u32 = 3;
    pub const GRID: u32 = 4;
    pub const VOXELS: u32 = 5;
    pub const TILES: u32 = 6;
    pub const EDITS: u32 = 7;
    pub const NOTES: u32 = 8;
    pub const SNAPSHOT: u32 = 9;
    pub const SURFACE: u32 = 10;
    pub const MARKUP: u32 = 11;
    pub const BRUSH: u32 = 12;
    pub const INDEX: u32 = 13;
    pub const GENERATED_LINKS: u32 = 14;
    pub const FRAME: u32 = 15;
    pub const ACCESS: u32 = 16;
    pub const AIRSPACE: u32 = 17;
}

/// A kind of map that a file can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MapKind {
    /// A navmesh.
    NavMesh,
    /// A flat grid.
    Grid,
    /// A voxel grid.
    Voxels,
    /// A range of a navmesh's tiles.
    Tiles,
    /// No map, but the state of a world on one.
    Snapshot,
    /// A surface.
    Surface,
    /// No map, but a brush to mark one with.
    Brush,
    /// An airspace alone. One may also follow a map of another kind.
    Airspace,
}

impl MapKind {
    /// What the bytes of a `.way` file hold.
    pub fn of(bytes: &[u8]) -> Result<Self, LoadError> {
        check_header(bytes)?;
        match Reader::new(bytes, HEADER_LENGTH).unsigned() {
            section::NAVMESH => Ok(Self::NavMesh),
            section::GRID => Ok(Self::Grid),
            section::VOXELS => Ok(Self::Voxels),
            section::TILES => Ok(Self::Tiles),
            section::SNAPSHOT => Ok(Self::Snapshot),
            section::SURFACE => Ok(Self::Surface),
            section::BRUSH => Ok(Self::Brush),
            section::AIRSPACE => Ok(Self::Airspace),
            _ => Err(LoadError::Invalid { offset: HEADER_LENGTH as u64, what: "a section is missing or unknown" }),
        }
    }
}

impl fmt::Display for MapKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::NavMesh => "navmesh",
            Self::Grid => "grid",
            Self::Voxels => "voxel grid",
            Self::Tiles => "range of tiles",
            Self::Snapshot => "snapshot",
            Self::Surface => "surface",
            Self::Brush => "brush",
            Self::Airspace => "airspace",
        })
    }
}

/// Why bytes cannot be loaded as a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// There are no bytes.
    #[error("the file is empty")]
    Empty,
    /// It does not begin as a `.way` file does.
    #[error("this is not a .way file, or it was changed by being saved as text")]
    NotWay,
    /// It is from a later release.
    #[error("the file has format version {version}, and this release reads up to version {VERSION}")]
    Unsupported {
        /// Its format version.
        version: u32,
    },
    /// It is cut short.
    #[error("the file is truncated: it ends after {length} bytes, of at least {expected}")]
    Truncated {
        /// How many bytes it has.
        length: u64,
        /// How many it needs at least.
        expected: u64,
    },
    /// Its bytes have been changed.
    #[error("the file is corrupt: its checksum does not match its contents")]
    Checksum,
    /// It is intact, but holds something else.
    #[error("the file holds a {found}, not a {wanted}")]
    OtherKind {
        /// What it holds.
        found: MapKind,
        /// What was asked for.
        wanted: MapKind,
    },
    /// Its contents make no sense, although the checksum is right.
    #[error("the file is corrupt near byte {offset}: {what}")]
    Invalid {
        /// The byte near which that was found.
        offset: u64,
        /// The fault.
        what: &'static str,
    },
}

/// Checks a file that should hold a map of the `wanted` kind, and gives a reader at its first section.
pub fn open(bytes: &[u8], wanted: MapKind) -> Result<Reader<'_>, LoadError> {
    let (found, airspace) = (MapKind::of(bytes)?, start_of_airspace(bytes));
    match wanted {
        MapKind::Airspace if airspace < bytes.len() => Ok(Reader::new(bytes, airspace)),
        _ if found == wanted => Ok(Reader::new(&bytes[..airspace], HEADER_LENGTH)),
        _ => Err(LoadError::OtherKind { found, wanted }),
    }
}

/// An airspace is a file's last section. If there is none, it is the file's end.
fn start_of_airspace(bytes: &[u8]) -> usize {
    let mut reader = Reader::new(bytes, HEADER_LENGTH);
    while reader.is_sound() && !reader.is_at_end() && !reader.is_at(section::AIRSPACE) {
        reader.unsigned();
        reader.counted_bytes();
    }
    if reader.is_sound() { reader.offset() } else { bytes.len() }
}

/// A file's map, with this section of an airspace after it in place of any other.
pub fn with_airspace(file: &[u8], airspace: &Writer) -> Result<Vec<u8>, LoadError> {
    check_header(file)?;
    let bytes = [&file[HEADER_LENGTH..start_of_airspace(file)], &airspace.bytes].concat();
    Ok(seal_as(WITH_AIRSPACE, Writer { bytes }))
}

/// The whole file that holds these sections, which use nothing that came after version 1.
pub fn seal(sections: Writer) -> Vec<u8> {
    seal_as(1, sections)
}

/// The whole file that holds these sections, which need a reader of this version.
pub fn seal_as(version: u32, Writer { bytes }: Writer) -> Vec<u8> {
    debug_assert!((1..=VERSION).contains(&version));
    let length = (HEADER_LENGTH + bytes.len()) as u64;
    [&MAGIC[..], &version.to_le_bytes(), &length.to_le_bytes(), &checksum(&bytes).to_le_bytes(), &bytes].concat()
}

fn check_header(bytes: &[u8]) -> Result<(), LoadError> {
    let length = bytes.len() as u64;
    if bytes.is_empty() {
        return Err(LoadError::Empty);
    }
    if bytes.iter().zip(MAGIC).any(|(&byte, magic)| byte != magic) {
        return Err(LoadError::NotWay);
    }
    let Some((header, body)) = bytes.split_at_checked(HEADER_LENGTH) else {
        return Err(LoadError::Truncated { length, expected: HEADER_LENGTH as u64 });
    };
    let number = |bytes: &[u8]| bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte));
    let version = number(&header[8..12]) as u32;
    let expected = number(&header[12..20]);
    if !(1..=VERSION).contains(&version) {
        Err(LoadError::Unsupported { version })
    } else if length < expected {
        Err(LoadError::Truncated { length, expected })
    } else if length > expected || u64::from(checksum(body)) != number(&header[20..]) {
        Err(LoadError::Checksum)
    } else {
        Ok(())
    }
}
