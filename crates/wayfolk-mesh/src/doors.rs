//! Finds the closed doors near a box, and tells whether one shuts an off-mesh link to a traveler.

use glam::DVec3;
use wayfolk_core::math::{max, min, xz};
use wayfolk_core::{Link, LinkKind};

use crate::edits::{OpensFor, Role, Volume};
use crate::lattice::Bounds;
use crate::navmesh::NavMesh;
use crate::polygons::DirectedLink;
use crate::shape::Shape;
use crate::specification::JUST_UNDER;
use crate::view::View;

/// A link's ends may lie right on an obstacle's margin, so the body that is swept between them is this much narrower.
const BODY_SHARE: f64 = 0.9;

impl NavMesh {
    /// Calls `visit` with each closed door whose bounds meet a box.
    pub(crate) fn closed_doors_near(&self, bounds: Bounds, visit: &mut dyn FnMut(&Volume)) {
        let index = self.door_index();
        index.boxes.near(bounds, &mut |item| {
            if let Some(door) = self.volume(index.ids[item as usize]).filter(|door| door.role == Role::CLOSED_DOOR) {
                visit(door);
            }
        });
    }
}

impl View<'_> {
    /// Whether a door that opens only for others is in a link's way. With one that opens for nobody, the link is not
    /// attached at all.
    pub(crate) fn is_link_shut(&self, directed: &DirectedLink) -> bool {
        let mut is_shut = false;
        if self.mesh.edits.closed_doors > 0
            && let Some(link) = self.mesh.link(directed.id)
        {
            let reach = 2.0 * f64::from(self.mesh.specification.max_link_snap()) / self.step;
            let [near, far] = [directed.from, directed.to].map(|end| Bounds::around(end.at, reach));
            self.mesh.closed_doors_near(near.with(far), &mut |door| {
                is_shut |= matches!(door.opens_for, OpensFor::Names(_))
                    && self.is_shut_out_by(door)
                    && self.is_in_way_of(
                        &link,
                        [directed.from, directed.to].map(|end| self.place(end).point()),
                        &door.shape,
                    );
            });
        }
        is_shut
    }

    /// Whether a shape is in the way of a link, whose `ends` are where it lies on this view.
    pub(crate) fn is_in_way_of(&self, link: &Link, ends: [DVec3; 2], shape: &Shape) -> bool {
        let class = self.prepared.class;
        let unit = self.height_tolerance();
        let meets = |[from, to]: [DVec3; 2], radius: f64| {
            shape.bottom < max(from.y, to.y) + JUST_UNDER * unit * f64::from(class.headroom)
                && shape.top > min(from.y, to.y) + unit / 8.0
                && shape.distance_to_segment(xz(from), xz(to)) <= radius
        };
        if link.kind == LinkKind::Teleporter {
            meets([link.from; 2], 0.0) || meets([link.to; 2], 0.0)
        } else {
            meets([link.from, link.to], 0.0) || meets(ends, BODY_SHARE * (f64::from(class.volume_radius) * self.step))
        }
    }
}
