//! The numbers that a file is made of: little-endian floats, and integers in as few bytes as they need (LEB128).

use glam::IVec2;

use super::LoadError;
use crate::NONE;
use crate::lattice::RANGE;

/// CRC-32 as zip and PNG have it. Half a byte at a time, since a full table would be a twentieth of the web runtime.
pub(super) fn checksum(bytes: &[u8]) -> u32 {
    let table: [u32; 16] = std::array::from_fn(|nibble| {
        (0..4).fold(nibble as u32, |crc, _| (crc >> 1) ^ if crc & 1 == 1 { 0xedb8_8320 } else { 0 })
    });
    let half = |crc: u32| (crc >> 4) ^ table[(crc & 15) as usize];
    !bytes.iter().fold(!0, |crc, &byte| half(half(crc ^ u32::from(byte))))
}

#[derive(Default)]
pub(super) struct Writer {
    pub bytes: Vec<u8>,
}

impl Writer {
    pub fn unsigned(&mut self, mut value: u32) {
        while value >= 0x80 {
            self.bytes.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.bytes.push(value as u8);
    }

    pub fn signed(&mut self, value: i32) {
        self.unsigned(((value << 1) ^ (value >> 31)) as u32);
    }

    pub fn float(&mut self, value: f32) {
        self.bytes.extend(value.to_le_bytes());
    }

    /// A point, as its difference from the one before.
    pub fn point(&mut self, point: IVec2, previous: &mut IVec2) {
        self.signed(point.x - previous.x);
        self.signed(point.y - previous.y);
        *previous = point;
    }

    /// An edge's twin, as how far before the edge it is; 0 if it is later, or there is none.
    pub fn twin(&mut self, edge: u32, twin: u32) {
        self.unsigned(edge.saturating_sub(twin));
    }

    pub fn section(&mut self, kind: u32, write: impl FnOnce(&mut Self)) {
        let mut section = Self::default();
        write(&mut section);
        self.unsigned(kind);
        self.unsigned(section.bytes.len() as u32);
        self.bytes.append(&mut section.bytes);
    }
}

/// Reads without a result at each step: after the first fault every read gives 0, and `check` reports the fault.
pub(super) struct Reader<'a> {
    bytes: &'a [u8],
    offset: usize,
    fault: Option<LoadError>,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8], offset: usize) -> Self {
        Self { bytes, offset, fault: None }
    }

    pub fn require(&mut self, condition: bool, what: &'static str) {
        if !condition && self.fault.is_none() {
            self.fault = Some(LoadError::Invalid { offset: self.offset as u64, what });
            self.offset = self.bytes.len();
        }
    }

    pub fn is_at_end(&self) -> bool {
        self.offset >= self.bytes.len()
    }

    pub fn check(&self) -> Result<(), LoadError> {
        self.fault.map_or(Ok(()), Err)
    }

    pub fn byte(&mut self) -> u8 {
        let byte = self.bytes.get(self.offset).copied();
        self.require(byte.is_some(), "it ends in the middle of a section");
        self.offset += usize::from(byte.is_some());
        byte.unwrap_or(0)
    }

    pub fn unsigned(&mut self) -> u32 {
        let mut value = 0;
        for shift in [0, 7, 14, 21, 28] {
            let byte = self.byte();
            value |= u32::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                break;
            }
        }
        value
    }

    /// The length of a list. Each item takes a byte at least, so memory stays in proportion to the file.
    pub fn count(&mut self) -> u32 {
        let count = self.unsigned();
        self.require(count as usize <= self.bytes.len() - self.offset, "a list is longer than the file");
        if self.fault.is_some() { 0 } else { count }
    }

    pub fn signed(&mut self) -> i32 {
        let value = self.unsigned();
        (value >> 1) as i32 ^ -((value & 1) as i32)
    }

    pub fn float(&mut self) -> f32 {
        let value = f32::from_le_bytes([self.byte(), self.byte(), self.byte(), self.byte()]);
        self.require(value.is_finite(), "a number is not finite");
        value
    }

    pub fn point(&mut self, previous: &mut IVec2) -> IVec2 {
        *previous = previous.wrapping_add(IVec2::new(self.signed(), self.signed()));
        let in_range = |value| (-RANGE..=RANGE).contains(&value);
        self.require(in_range(previous.x) && in_range(previous.y), "a vertex is outside the lattice");
        *previous
    }

    /// The earlier edge that is this one's twin, if there is one.
    pub fn twin(&mut self, edge: u32) -> u32 {
        let back = self.unsigned();
        self.require(back <= edge, "an edge's twin does not exist");
        if back == 0 || back > edge { NONE } else { edge - back }
    }

    /// Reads a section of the given kind, which must be used up exactly.
    pub fn section<T>(&mut self, kind: u32, read: impl FnOnce(&mut Self) -> T) -> Result<T, LoadError> {
        let found = self.unsigned();
        self.require(found == kind, "a section is missing or unknown");
        let end = self.count() as usize + self.offset;
        let value = read(self);
        self.require(self.offset == end, "a section has the wrong length");
        self.check().map(|()| value)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_checksum_has_the_published_check_value() {
        assert_eq!(super::checksum(b"123456789"), 0xcbf4_3926);
    }
}
