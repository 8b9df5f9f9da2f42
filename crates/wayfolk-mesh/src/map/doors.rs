//! A navmesh's closed doors, as agents meet them.

use glam::DVec3;
use wayfolk_core::map::{DoorSpan, Doors};
use wayfolk_core::{Traveler, VolumeId};

use crate::edits::Role;
use crate::navmesh::NavMesh;

impl Doors for NavMesh {
    fn has_openable(&self) -> bool {
        false
    }

    fn along(&self, _: Traveler<'_>, _: DVec3, _: DVec3, _: &mut dyn FnMut(DoorSpan)) {}

    fn outlines(&self, add: &mut dyn FnMut(VolumeId, &[DVec3], f64)) {
        for door in self.volumes().filter(|volume| volume.role == Role::CLOSED_DOOR) {
            // Only the builder can split a concave outline.
            #[cfg(feature = "build")]
            let parts = door.shape.convex_parts();
            #[cfg(not(feature = "build"))]
            let parts = [&door.shape];
            for part in parts.iter() {
                add(door.id, &part.outline(), part.height());
            }
        }
    }
}
