//! Trees, steering and sight: all that `wayfolk/behavior` needs.

pub mod sight;
pub mod steering;
pub mod ticks;
pub mod trees;
