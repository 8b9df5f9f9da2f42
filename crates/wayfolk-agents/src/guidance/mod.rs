//! Path following for a crowd agent: from its route, or its target, to the velocity that it prefers.

mod corners;
mod course;
mod driving;
mod follower;
mod intent;
mod passage;
mod pursuit;
mod watch;

pub(crate) use self::course::Course;
pub(crate) use self::follower::{Follower, Purpose};
pub(crate) use self::pursuit::Quarry;
