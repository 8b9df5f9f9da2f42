//! Reads and writes MDSL, the text format of the `mistreevous` package.
//!
//! Beyond that format, arguments may be split by spaces, and `//` starts a comment.

mod arguments;
mod parser;
mod tokens;
mod writer;

pub(crate) use parser::read;
pub(crate) use tokens::is_blank;
pub(crate) use writer::write;
