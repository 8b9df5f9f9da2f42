//! What can be wrong with a tree, shown at its place in the text.

use std::fmt;
use std::ops::Range;

/// A range of bytes in a tree's text.
pub(crate) type Span = Range<usize>;

/// How many characters of a long line are shown on each side of the fault.
const CONTEXT: usize = 60;

/// A fault in a tree's text, or a name that it uses and the host lacks.
///
/// It displays as the place and cause, then the line with a caret under the fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TreeError {
    message: String,
    line: usize,
    column: usize,
    excerpt: String,
    carets: Range<usize>,
}

impl TreeError {
    pub(crate) fn new(source: &str, span: &Span, message: impl AsRef<str>) -> Self {
        let (before, after) = source.split_at(span.start);
        let left = before.rsplit(['\n', '\r']).next().unwrap_or("").trim_start_matches('\u{feff}');
        let right = after.split(['\n', '\r']).next().unwrap_or("");
        let column = left.chars().count();
        let indent = column.min(CONTEXT);
        let width = source[span.clone()].chars().count().min(right.chars().count()).clamp(1, CONTEXT);
        let shown = left.chars().skip(column - indent).chain(right.chars().take(width + CONTEXT));
        Self {
            message: message.as_ref().chars().map(printable).collect(),
            line: 1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count(),
            column: column + 1,
            excerpt: shown.map(printable).collect(),
            carets: indent..indent + width,
        }
    }

    /// The cause, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The column in characters, counted from 1.
    pub fn column(&self) -> usize {
        self.column
    }
}

/// Keeps a caret in line, and terminal codes out of a message.
fn printable(character: char) -> char {
    if character.is_control() { ' ' } else { character }
}

impl fmt::Display for TreeError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { message, line, column, excerpt, carets } = self;
        let margin = " ".repeat(line.to_string().len());
        writeln!(out, "line {line}, column {column}: {message}")?;
        writeln!(out, "{line} | {excerpt}")?;
        write!(out, "{margin} | {}{}", " ".repeat(carets.start), "^".repeat(carets.len()))
    }
}

impl std::error::Error for TreeError {}

/// A name in backticks, cut short if it would flood a message.
pub(crate) fn quoted(name: &str) -> String {
    match name.char_indices().nth(CONTEXT) {
        Some((cut, _)) => format!("`{}…`", &name[..cut]),
        None => format!("`{name}`"),
    }
}

/// The message for a `name` that is none of the `known` ones, with the nearest of them.
pub(crate) fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let typed = name.chars().take(CONTEXT).collect::<String>().to_lowercase();
    let nearest = known.into_iter().min_by_key(|known| strsim::osa_distance(&typed, &known.to_lowercase()));
    let hint = nearest.map(|nearest| format!("; did you mean {}?", quoted(nearest))).unwrap_or_default();
    format!("unknown {what} {}{hint}", quoted(name))
}

/// Why a tree was not ticked. Nothing has changed.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TickError {
    /// The elapsed time is negative or not finite.
    #[error("the elapsed time must be a finite number of seconds, 0 or more, but is {0}")]
    InvalidTime(f64),
    /// The state was made for a tree of another size.
    #[error("this state was made for another tree")]
    WrongState,
}
