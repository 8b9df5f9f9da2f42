//! A scenario's file as text, and faults shown at their place in it.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use toml::de::DeTable;

use super::fields::Fault;
use crate::Loader;

/// How many characters of a long line are shown on each side of a fault.
const CONTEXT: usize = 60;

#[derive(Clone)]
pub struct Source {
    pub path: PathBuf,
    pub text: String,
}

impl Source {
    pub fn read(loader: &Loader, path: &Path) -> Result<Self> {
        Ok(Self { path: path.to_owned(), text: loader.text(path)? })
    }

    pub fn parse(&self) -> Result<DeTable<'_>> {
        Ok(DeTable::parse(&self.text).map_err(|error| self.error(error.into()))?.into_inner())
    }

    /// The file that `name` means when written in this one.
    pub fn sibling(&self, name: &str) -> PathBuf {
        self.path.parent().unwrap_or(Path::new("")).join(name.replace('\\', "/"))
    }

    /// The fault with its file, line and column, and the line with a caret under it.
    pub fn error(&self, Fault { span, message }: Fault) -> anyhow::Error {
        let (before, after) = self.text.split_at(self.text.floor_char_boundary(span.start));
        let left = before.rsplit('\n').next().unwrap_or("");
        let right = after.split('\n').next().unwrap_or("");
        let line = before.matches('\n').count() + 1;
        let column = left.chars().count();
        let indent = column.min(CONTEXT);
        let width = right.char_indices().take_while(|&(at, _)| at < span.len()).count().clamp(1, CONTEXT);
        let shown = left.chars().skip(column - indent).chain(right.chars().take(width + CONTEXT));
        let excerpt: String = shown.map(|character| if character.is_control() { ' ' } else { character }).collect();
        let margin = " ".repeat(line.to_string().len());
        let carets = " ".repeat(indent) + &"^".repeat(width);
        let is_odd_space = |character: char| character.is_whitespace() && !character.is_ascii();
        let hint =
            if excerpt.contains(is_odd_space) { " (the line has a no-break or other special space)" } else { "" };
        let file = self.path.display();
        let column = column + 1;
        anyhow!("{file}: line {line}, column {column}: {message}{hint}\n{line} | {excerpt}\n{margin} | {carets}")
    }
}
