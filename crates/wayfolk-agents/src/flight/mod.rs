//! Agents that fly: the airspace as a layer, and their steering in three dimensions.

mod avoidance;
mod layer;
mod pilot;

pub(crate) use self::avoidance::{Aloft, Near};
pub(crate) use self::pilot::{Leg, Pilot};
