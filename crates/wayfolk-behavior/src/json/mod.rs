//! Reads and writes the JSON form of a tree, as the `mistreevous` package has it.

mod fields;
mod reader;
mod writer;

pub(crate) use reader::read;
pub(crate) use writer::{argument, ends, numbers, text, write};
