//! All the searches that an agent causes: paths on the map, and local searches that also know where bodies stand.

mod cells;
mod ground;
mod lattice;
mod manoeuvre;
mod sharing;

pub(crate) use self::ground::{Ground, Permission, Planning, cost_ceiling};
pub(crate) use self::lattice::{Lattice, Spread};
pub(crate) use self::manoeuvre::{Arc, Manoeuvres, Roadway};
