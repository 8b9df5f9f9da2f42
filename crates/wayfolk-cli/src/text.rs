//! Reads a text file as people save it.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

/// Any common encoding and line ends give the same text.
pub fn read(path: &Path) -> Result<String> {
    let name = || path.display().to_string();
    let bytes = fs::read(path).context("cannot be read").with_context(name)?;
    Ok(wayfolk::import::decode_text(&bytes).with_context(name)?.into_owned())
}
