//! The plugin in a real `App`, with no window. Time is stepped by hand.

mod agents;
mod animations;
mod characters;
#[cfg(feature = "gizmos")]
mod gizmos;
mod maps;
mod obstacles;
mod platforms;
mod support;
#[cfg(feature = "tools")]
mod tools;
mod trees;
