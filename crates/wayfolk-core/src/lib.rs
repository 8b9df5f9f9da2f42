//! What the parts of Wayfolk share: geometry, random numbers, hashing, values, markup, and the trait that every map
//! implements.
//!
//! This crate is an internal of `wayfolk`, which is the supported API.

mod circle;
pub mod draw;
mod explanation;
#[doc(hidden)]
pub mod faces;
mod filter;
pub mod funnel;
mod hash;
mod heap;
mod heightfield;
pub mod hubs;
mod id;
mod jobs;
mod level;
mod link;
pub mod map;
pub mod markup;
pub mod math;
mod names;
mod occluder;
mod outcome;
mod point;
mod rng;
#[doc(hidden)]
pub mod sort;
pub mod space;
pub mod stored;
mod sweep;
mod target;
mod union_find;
mod value;
#[cfg(feature = "log")]
pub mod warning;
pub mod way;

pub use circle::Circle;
pub use explanation::{Cause, Explain, Explanation};
#[doc(hidden)]
pub use filter::FlightFilter;
pub use filter::{DoorRule, Filter, Traveler};
pub use glam::{DVec2, DVec3, Vec2, Vec3};
pub use hash::StableHasher;
pub use heap::MinHeap;
pub use heightfield::{Heightfield, HeightfieldError};
pub use id::{AgentId, PlatformId, VolumeId};
pub use jobs::{JobSystem, Workers};
#[doc(hidden)]
pub use level::Terrain;
pub use level::{Level, LevelError, Object, Up};
pub use link::{Link, LinkId, LinkKind};
pub use map::{Body, BodyError, Map, Place};
pub use names::Names;
pub use occluder::Occluder;
pub use outcome::{Outcome, Shortfall};
pub use point::{FromPoint, Point};
pub use rng::{Random, Rng};
pub use sweep::Sweep;
pub use target::Target;
pub use union_find::UnionFind;
pub use value::{Blackboard, Value};
