//! All the searches that an agent causes: paths on the map, and local searches that also know where bodies stand.

mod cells;
mod ground;
mod judge;
mod lattice;
mod manoeuvre;
mod query;
mod sharing;

pub(crate) use self::ground::{Ground, Permission, Planning, cost_ceiling};
pub use self::judge::Candidate;
pub(crate) use self::judge::{Entrant, Judge, Nobody, Witness, stand_near};
pub(crate) use self::lattice::{Lattice, Spread};
pub(crate) use self::manoeuvre::{Arc, Manoeuvres, Roadway};
pub use self::query::{Measure, Query};
pub(crate) use self::query::{Source, UNLIMITED};
