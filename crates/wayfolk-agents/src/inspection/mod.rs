//! Looking into a world from outside: why an agent stands still, why its leaves fail, and its drawing.
//!
//! All of it is worked out when it is asked for, so a game that never asks pays nothing.

mod draw;
mod draw_tactics;
mod help;
mod leaf_reasons;
mod situation;
mod why;
mod words;

pub use self::help::{LeafHelp, leaf_help};
pub use self::situation::{Reason, Situation};
pub use self::why::Why;
pub use self::words::{point_text, value_text};
