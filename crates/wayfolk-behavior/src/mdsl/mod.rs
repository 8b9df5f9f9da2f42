//! Reads MDSL, the text format of the `mistreevous` package, into a definition.
//!
//! Beyond that format, arguments may be split by spaces, and `//` starts a comment.

mod arguments;
mod parser;
mod tokens;

pub(crate) use parser::parse;
