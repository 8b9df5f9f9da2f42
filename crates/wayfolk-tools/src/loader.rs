//! Where a scenario's files come from, and who hears of what is amiss in them.

use std::path::Path;

use anyhow::{Context, Result};
use wayfolk::behavior::{Definition, Tree, TreeSettings};
use wayfolk::import::{Disk, Files, decode_text};

/// How files are read. The default reads the disk, and prints warnings to standard error.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Loader<'a> {
    /// Where they come from.
    pub files: &'a dyn Files,
    /// Is told `"warning"` or `"note"`, and then the message.
    pub report: &'a dyn Fn(&str, &str),
    /// Is told how many tiles of a bake are done, and how many there are.
    pub progress: &'a (dyn Fn(u32, u32) + Sync),
    /// The threads to bake on, in place of the file's.
    pub threads: Option<usize>,
    /// For an editor: an agent that starts off the map is put on the nearest ground, and a mark that cannot be painted
    /// is left out. Each gives a warning in place of an error.
    pub is_lenient: bool,
    /// A snapshot will say where the agents stand, so until then any ground will do.
    pub will_resume: bool,
}

impl Default for Loader<'_> {
    fn default() -> Self {
        let report = &|kind: &str, text: &str| eprintln!("{kind}: {text}");
        Self { files: &Disk, report, progress: &|_, _| {}, threads: None, is_lenient: false, will_resume: false }
    }
}

/// For the program, which reads maps and trees as scenarios do.
#[doc(hidden)]
impl Loader<'_> {
    pub fn warn(&self, message: &str) {
        (self.report)("warning", message);
    }

    pub fn note(&self, message: &str) {
        (self.report)("note", message);
    }

    pub fn warn_of_unused(&self, options: &[&str], map: &str) {
        options.iter().for_each(|option| self.warn(&format!("--{option} has no effect on {map}")));
    }

    pub fn bytes(&self, path: &Path) -> Result<Vec<u8>> {
        self.files.read(path).context("cannot be read").with_context(|| path.display().to_string())
    }

    /// Any common encoding and line ends give the same text.
    pub fn text(&self, path: &Path) -> Result<String> {
        Ok(decode_text(&self.bytes(path)?).with_context(|| path.display().to_string())?.into_owned())
    }

    pub fn subtree(&self, settings: &mut TreeSettings, name: &str, file: &Path) -> Result<()> {
        settings.register(name, &self.text(file)?).with_context(|| file.display().to_string())
    }

    /// In MDSL or JSON.
    pub fn tree(&self, file: &Path, settings: &TreeSettings) -> Result<(Definition, Tree)> {
        let name = || file.display().to_string();
        let definition = Definition::read(&self.text(file)?, settings).with_context(name)?;
        for warning in definition.warnings() {
            self.warn(&format!("{}: {warning}", name()));
        }
        let tree = definition.compile(settings).with_context(name)?;
        Ok((definition, tree))
    }
}
