//! Grids through the public API, checked against published answers and brute-force references.

mod agents;
mod allocation;
mod building;
mod costs;
mod distances;
mod files;
mod hierarchy;
mod index;
mod lines;
mod map;
mod paths;
mod published;
mod sizes;
mod truth;
mod turns;
mod why;
