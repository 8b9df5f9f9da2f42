//! What agents need when a navmesh changes under them.

use glam::DVec3;
use wayfolk_core::map::{ChangeLog, Edits};
use wayfolk_core::{Place, Traveler};

use crate::navmesh::NavMesh;

impl Edits for NavMesh {
    fn log(&self) -> &ChangeLog {
        &self.log
    }

    fn move_clear(&self, traveler: Traveler<'_>, point: DVec3) -> Option<Place> {
        self.agent_view(traveler).ok()?.move_clear(point)
    }
}
