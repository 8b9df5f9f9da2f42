//! The functions that every world offers to trees: orders, senses, steering, marks and a little bookkeeping.
//!
//! A `$property` that is missing or of the wrong type makes an action fail and a condition false.

mod arguments;
mod marks;
pub(crate) mod orders;
mod standard;
mod tactics;

pub(crate) use self::standard::standard;
