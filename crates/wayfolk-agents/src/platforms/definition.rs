//! What a host says of a platform.

use std::sync::Arc;

use wayfolk_mesh::NavMesh;
use wayfolk_sight::Scenery;

use super::pose::PlatformPose;

/// Ground that moves: a lift, a ferry, a carriage or a turning bridge. Give it to [`World::add_platform`](crate::World::add_platform).
#[derive(Clone, Debug)]
#[must_use = "a platform does nothing until it is added to a world"]
pub struct Platform {
    pub(crate) mesh: Arc<NavMesh>,
    pub(crate) scenery: Option<Scenery>,
    pub(crate) pose: Option<PlatformPose>,
    pub(crate) stops: Vec<PlatformPose>,
    pub(crate) capacity: Option<u32>,
}

impl Platform {
    /// From a navmesh in the platform's own coordinates. Many platforms can share one.
    pub fn new(mesh: impl Into<Arc<NavMesh>>) -> Self {
        Self { mesh: mesh.into(), scenery: None, pose: None, stops: Vec::new(), capacity: None }
    }

    /// Its triangles, in the same coordinates. They block sight, and its rails and walls keep it from joining other ground
    /// there. Without them every edge is open.
    pub fn scenery(self, scenery: Scenery) -> Self {
        Self { scenery: Some(scenery), ..self }
    }

    /// Where it begins. The default is its first stop, or else the origin.
    pub fn at(self, pose: impl Into<PlatformPose>) -> Self {
        Self { pose: Some(pose.into()), ..self }
    }

    /// The poses at which it halts, up to 63. Routes then go by it, and agents wait for it there.
    pub fn stops(self, stops: impl IntoIterator<Item = impl Into<PlatformPose>>) -> Self {
        Self { stops: stops.into_iter().map(Into::into).collect(), ..self }
    }

    /// Nobody boards while so many are on it. The default is as many as have room to stand.
    pub fn capacity(self, agents: u32) -> Self {
        Self { capacity: Some(agents), ..self }
    }
}
