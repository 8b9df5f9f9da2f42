//! A navmesh's closed doors, as agents meet them.

use glam::DVec3;
use wayfolk_core::map::{DoorSpan, Doors};
use wayfolk_core::math::{max, min, xz};
use wayfolk_core::{Traveler, VolumeId};

use crate::edits::Role;
use crate::lattice::Bounds;
use crate::navmesh::NavMesh;
use crate::query::Stop;

/// Rounding to the lattice moves a door's margin by less than this many steps.
const BRUSH_STEPS: f64 = 2.0;

impl NavMesh {
    /// The height of a body's feet at some distance along a straight walk. The ground between the ends may rise or fall.
    fn height_along(&self, traveler: Traveler<'_>, from: DVec3, to: DVec3, distance: f64) -> f64 {
        if distance == 0.0 {
            return from.y;
        }
        let point = from.lerp(to, distance / xz(to - from).length());
        let on_ground = self.agent_view(traveler).ok().and_then(|view| {
            let view = view.unblocked();
            let (end, stop) = view.cast(view.locate(from)?, point);
            matches!(stop, Some((Stop::Arrived, _))).then(|| end.point().y)
        });
        on_ground.unwrap_or(point.y)
    }
}

impl Doors for NavMesh {
    fn has_openable(&self) -> bool {
        self.digest().has_openable_doors
    }

    fn along(&self, traveler: Traveler<'_>, from: DVec3, to: DVec3, visit: &mut dyn FnMut(DoorSpan)) {
        let radius = f64::from(traveler.body.radius);
        let step = f64::from(self.specification.step);
        let [near, far] = [from, to].map(|end| Bounds::around(xz(end) / step, radius / step));
        self.closed_doors_near(near.with(far), &mut |door| {
            // A body that brushes past at just its radius, as along a wall that the door is flush with, does not count.
            let Some(inside) = door.shape.first_contact(xz(from), xz(to), max(radius - BRUSH_STEPS * step, 0.0)) else {
                return;
            };
            let feet = self.height_along(traveler, from, to, inside);
            let margin = min(door.shape.height() / 2.0, f64::from(self.specification.headroom_step) / 8.0);
            if door.shape.bottom < feet + f64::from(traveler.body.height) && feet < door.shape.top - margin {
                visit(DoorSpan {
                    door: door.id,
                    enter: door.shape.first_contact(xz(from), xz(to), radius).unwrap_or(inside),
                    opens: door.opens_for.lets_through(traveler.doors, traveler.filter),
                });
            }
        });
    }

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
