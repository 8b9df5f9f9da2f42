//! What crosses between JavaScript and Rust: values, faults, handles, requests and questions.

mod arguments;
mod calls;
mod data;
mod fault;
pub mod handles;
#[cfg(feature = "whole")]
pub mod values;
mod wire;

pub use arguments::{Argument, Arguments};
pub use calls::{ask, ask_number};
pub use data::Data;
pub(crate) use data::{list, record};
pub use fault::{Answer, Fault, Result, no_such_operation};
