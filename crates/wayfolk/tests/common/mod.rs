//! What the tests of navmeshes and of grids share.

use std::path::PathBuf;

/// The folder of public data, or none after saying that the test is skipped.
pub fn data_folder() -> Option<PathBuf> {
    let folder = std::env::var_os("WAYFOLK_DATA").map(PathBuf::from);
    if folder.is_none() {
        // Written past the test runner's capture, so that it shows.
        let _ = std::io::Write::write_all(&mut std::io::stderr(), b"skipped: WAYFOLK_DATA is not set\n");
    }
    folder
}

/// The bytes of a `.way` file, with the checksum of what they now hold.
pub fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    let shift = |crc: u32, _| (crc >> 1) ^ ((crc & 1) * 0xedb8_8320);
    let crc = !bytes[24..].iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift));
    bytes[20..24].copy_from_slice(&crc.to_le_bytes());
    bytes
}
