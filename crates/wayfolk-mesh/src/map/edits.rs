//! What agents need when a navmesh changes under them.

use glam::DVec3;
use wayfolk_core::map::{ChangeLog, Edits};
use wayfolk_core::{Place, Traveler};

use crate::edits::Role;
use crate::lattice::Bounds;
use crate::navmesh::NavMesh;

impl Edits for NavMesh {
    fn log(&self) -> &ChangeLog {
        &self.log
    }

    fn move_clear(&self, traveler: Traveler<'_>, point: DVec3) -> Option<Place> {
        self.agent_view(traveler).ok()?.move_clear(point)
    }

    fn may_clear(&self, traveler: Traveler<'_>, place: Place) -> bool {
        let Ok(view) = self.agent_view(traveler) else { return false };
        // With no radius, a body that is up against a volume is still a step or two from it.
        let reach = 2.0 * f64::from(traveler.body.radius) + 2.0 * view.step;
        let point = place.point();
        let mut may_clear = false;
        self.visit_volumes_near(Bounds::around(view.to_lattice(point), reach / view.step), &mut |volume| {
            may_clear |= [Role::Obstacle, Role::CLOSED_DOOR].contains(&volume.role)
                && volume.shape.is_beside(point.y, traveler.body.height)
                && volume.shape.horizontal_distance(point) <= reach;
        });
        may_clear
    }
}

/// Without the rebuilder's lists, every volume may be near.
#[cfg(not(feature = "build"))]
impl NavMesh {
    pub(crate) fn visit_volumes_near(&self, _: Bounds, visit: &mut dyn FnMut(&crate::Volume)) {
        self.volumes().for_each(visit);
    }
}
