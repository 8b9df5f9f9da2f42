//! The numbers that a file is made of: little-endian floats, and integers in as few bytes as they need (LEB128).

#![allow(missing_docs, reason = "`docs/way-file.md` defines each kind of number")]

use super::LoadError;

/// CRC-32 as zip and PNG have it. Half a byte at a time, since a full table would be a twentieth of the web runtime.
pub fn checksum(bytes: &[u8]) -> u32 {
    let table: [u32; 16] = std::array::from_fn(|nibble| {
        (0..4).fold(nibble as u32, |crc, _| (crc >> 1) ^ if crc & 1 == 1 { 0xedb8_8320 } else { 0 })
    });
    let half = |crc: u32| (crc >> 4) ^ table[(crc & 15) as usize];
    !bytes.iter().fold(!0, |crc, &byte| half(half(crc ^ u32::from(byte))))
}

#[derive(Default)]
pub struct Writer {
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

    /// Zigzag encoding: the sign goes in the lowest bit, so that small negative numbers are short too.
    pub fn signed(&mut self, value: i32) {
        self.unsigned(((value << 1) ^ (value >> 31)) as u32);
    }

    pub fn float(&mut self, value: f32) {
        self.bytes.extend(value.to_le_bytes());
    }

    pub fn double(&mut self, value: f64) {
        self.bytes.extend(value.to_le_bytes());
    }

    pub fn section(&mut self, kind: u32, write: impl FnOnce(&mut Self)) {
        let mut section = Self::default();
        write(&mut section);
        self.unsigned(kind);
        self.unsigned(section.bytes.len() as u32);
        self.bytes.append(&mut section.bytes);
    }

    /// Writes a section that is left out when it would be empty.
    pub fn section_of_bytes(&mut self, kind: u32, bytes: &[u8]) {
        if !bytes.is_empty() {
            self.section(kind, |section| section.bytes.extend(bytes));
        }
    }
}

/// Reads without a result at each step: after the first fault every read gives 0, and `check` reports the fault.
pub struct Reader<'a> {
    bytes: &'a [u8],
    offset: usize,
    fault: Option<LoadError>,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8], offset: usize) -> Self {
        Self { bytes, offset, fault: None }
    }

    /// Unless `condition` holds, records a fault and skips to the end. Only the first fault is kept.
    pub fn require(&mut self, condition: bool, what: &'static str) {
        if !condition && self.fault.is_none() {
            self.fault = Some(LoadError::Invalid { offset: self.offset as u64, what });
            self.offset = self.bytes.len();
        }
    }

    pub fn is_at_end(&self) -> bool {
        self.offset >= self.bytes.len()
    }

    /// Whether there has been no fault.
    pub fn is_sound(&self) -> bool {
        self.fault.is_none()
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

    pub fn double(&mut self) -> f64 {
        let value = f64::from_le_bytes(std::array::from_fn(|_| self.byte()));
        self.require(value.is_finite(), "a number is not finite");
        value
    }

    /// The next `length` bytes, or none at all.
    pub fn slice(&mut self, length: u64) -> &'a [u8] {
        let slice = usize::try_from(length).ok().and_then(|length| self.bytes[self.offset..].get(..length));
        self.require(slice.is_some(), "it ends in the middle of a section");
        self.offset += slice.map_or(0, <[u8]>::len);
        slice.unwrap_or_default()
    }

    /// A length, and that many bytes.
    pub fn counted_bytes(&mut self) -> &'a [u8] {
        let length = self.count();
        self.slice(length.into())
    }

    pub(super) fn offset(&self) -> usize {
        self.offset
    }

    /// Whether a section of this kind comes next.
    pub fn is_at(&self, kind: u32) -> bool {
        self.bytes.get(self.offset).is_some_and(|&byte| u32::from(byte) == kind)
    }

    /// The bytes of a section that may be left out.
    pub fn section_of_bytes(&mut self, kind: u32) -> &'a [u8] {
        if !self.is_at(kind) {
            return &[];
        }
        self.byte();
        self.counted_bytes()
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
