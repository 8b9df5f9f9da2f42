//! Reads a text file as people save it.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

/// Any common encoding and line ends give the same text.
pub fn read(path: &Path) -> Result<String> {
    Ok(wayfolk::import::decode_text(&read_bytes(path)?).with_context(|| path.display().to_string())?.into_owned())
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).context("cannot be read").with_context(|| path.display().to_string())
}
