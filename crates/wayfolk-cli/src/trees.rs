//! Reads the files of trees and subtrees, in MDSL or JSON.

use std::path::Path;

use anyhow::{Context, Result};
use wayfolk::behavior::{Definition, Tree, TreeSettings};

use crate::{output, text};

pub fn register(settings: &mut TreeSettings, name: &str, file: &Path) -> Result<()> {
    settings.register(name, &text::read(file)?).with_context(|| file.display().to_string())
}

pub fn load(file: &Path, settings: &TreeSettings) -> Result<(Definition, Tree)> {
    let name = || file.display().to_string();
    let definition = Definition::read(&text::read(file)?, settings).with_context(name)?;
    for warning in definition.warnings() {
        output::tell("warning", &format!("{}: {warning}", name()));
    }
    let tree = definition.compile(settings).with_context(name)?;
    Ok((definition, tree))
}
