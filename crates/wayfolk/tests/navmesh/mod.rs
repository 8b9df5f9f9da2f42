//! Navmeshes through the public API, checked against published answers and brute-force references.

mod allocation;
mod baking;
mod changing;
mod dense;
mod files;
mod helix;
mod index;
mod levels;
mod margins;
mod outlines;
mod paths;
mod polygons;
mod published;
mod queries;
mod ready_made;
pub mod scenes;
mod shortest;
mod sides;
mod sketches;
mod slides;
mod stairs;
mod terrain;
mod truth;
mod workers;
