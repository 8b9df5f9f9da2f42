//! A crowd of bodies in dense arrays: preferred velocities in, positions out. It knows nothing of routes or orders.
//!
//! A body *steers* six times a second: it finds its `neighbors`, settles the `right_of_way`, keeps to the `lanes`,
//! and takes the nearest velocity that `orca` and the `walls` allow. In every step it *integrates* that velocity, under
//! a rule that makes overlap impossible, and slides on the map. Of the others it reads only the `disc` that each showed
//! after the last step, so bodies can be stepped in any order and on any thread.

mod batch;
mod bodies;
mod body;
mod claim;
mod deference;
mod disc;
mod grid;
mod half_plane;
mod integrate;
mod lanes;
mod neighbors;
mod orca;
mod post;
mod right_of_way;
mod standalone;
mod steer;
mod vehicle;
mod walls;
mod workspace;

pub(crate) use self::batch::{BATCH, Owner};
pub(crate) use self::bodies::Bodies;
pub(crate) use self::body::{Build, Facing, Hindrance, Intent, STALL, State};
pub(crate) use self::claim::{Claim, Standing};
pub(crate) use self::disc::{Disc, Kind, STEERING_INTERVAL};
pub(crate) use self::neighbors::Neighborhood;
pub use self::standalone::{Crowd, CrowdMember};
pub(crate) use self::workspace::Workspace;
