//! Lays links on a view: finds where their ends stand for its body, and leaves out those that cannot be used.

use glam::DVec3;
use wayfolk_core::math::{max, min, plan};
use wayfolk_core::{Link, LinkId, LinkKind, Place};

use super::workshop::distinct;
use crate::fixtures::Role;
use crate::lattice::Bounds;
use crate::navmesh::NavMesh;
use crate::polygons::Exit;
use crate::query::Reach;
use crate::view::{Spot, View};

impl NavMesh {
    /// Some tiles, and those that hold an end of a link near them.
    pub(super) fn with_linked_tiles(&self, slots: &[u32]) -> Vec<u32> {
        let links =
            slots.iter().flat_map(|&slot| &self.workshop.nearby[slot as usize].links).filter_map(|&id| self.link(id));
        distinct([self.tiles_at_ends(links), slots.to_vec()].concat())
    }

    pub(super) fn tiles_at_ends(&self, links: impl Iterator<Item = Link>) -> Vec<u32> {
        self.floor
            .slots_near(links.flat_map(|link| [link.from, link.to]).map(|end| self.specification.reach_of_end(end)))
    }

    /// Replaces the exits of some tiles of a view.
    pub(super) fn lay_links(&mut self, view: usize, slots: &[u32]) {
        for &slot in slots {
            let on = View::new(self, &self.views[view]).unbarred();
            let exits = self.workshop.nearby[slot as usize].links.iter().flat_map(|&id| on.lay(id)).flatten();
            let exits = exits.filter(|exit| on.polygons.convex(exit.from.polygon).tile == slot).collect();
            self.views[view].polygons.set_exits(slot, exits);
        }
    }
}

impl View<'_> {
    /// Where a link begins and ends for this view's body; none if the body cannot use it now, whatever its filter.
    pub fn link_ends(self, id: LinkId) -> Option<[Place; 2]> {
        self.unbarred().lay(id)[0].map(|exit| [exit.from, exit.to].map(|spot| self.place(spot)))
    }

    /// A link's exits: the one forward, and the one back.
    fn lay(self, id: LinkId) -> [Option<Exit>; 2] {
        let exit = |link: Link| {
            let step = self.mesh.specification.step;
            if link.max_radius.is_some_and(|widest| (self.prepared.class.clearance - 1) as f32 * step >= widest) {
                return None;
            }
            // The reach is the same for all bodies of one class.
            let (unit, class) = (self.mesh.specification.headroom_step, self.prepared.class);
            let sideways = max(1.04 * class.clearance as f32 * step, self.mesh.inset()) + unit;
            let reach = Reach { sideways, up: 2.0 * unit, down: 4.0 * unit };
            let (from, to) = self.locate_within(link.from, reach).zip(self.locate_within(link.to, reach))?;
            let radius = f64::from(class.clearance) * self.step;
            let is_blocked = match link.kind {
                LinkKind::Teleporter => self.is_blocked([link.from; 2], 0.0) || self.is_blocked([link.to; 2], 0.0),
                _ => {
                    self.is_blocked([link.from, link.to], 0.0)
                        || self.is_blocked([from.point(), to.point()], 0.9 * radius)
                }
            };
            let usual = if link.kind == LinkKind::Teleporter { 0.0 } else { from.point().distance(to.point()) };
            let [from, to] = [from, to].map(|end| self.just_inside(end.point(), end.cell()));
            // Rounding must not make a shortcut of a link that costs its own length.
            let cost = link.cost.map_or(usual / self.step + 4.0 * Exit::INSET, |cost| f64::from(cost) / self.step);
            (!is_blocked).then_some(Exit { link: id, is_reversed: false, from, to, cost })
        };
        let Some((forward, link)) = self.mesh.link(id).and_then(|link| Some((exit(link)?, link))) else {
            return [None; 2];
        };
        [
            Some(forward),
            link.both_ways.then_some(Exit { is_reversed: true, from: forward.to, to: forward.from, ..forward }),
        ]
    }

    /// A search treats a point that is on no edge more simply.
    fn just_inside(self, point: DVec3, polygon: u32) -> Spot {
        let at = self.polygons.nearest(polygon, self.to_lattice(point));
        Spot { at: at.move_towards(self.polygons.middle(polygon), Exit::INSET), polygon }
    }

    /// Whether a body of some radius that goes from one point to another meets an obstacle or a closed door.
    fn is_blocked(self, [from, to]: [DVec3; 2], radius: f64) -> bool {
        let unit = self.level_tolerance();
        let (low, high) = (
            min(from.y, to.y) + unit / 8.0,
            max(from.y, to.y) + 0.999 * unit * f64::from(self.prepared.class.headroom),
        );
        let [near, far] = [from, to].map(|end| Bounds::around(self.to_lattice(end), 1.0));
        self.mesh.volumes_near(near.with(far)).any(|volume| {
            [Role::Obstacle, Role::CLOSED_DOOR].contains(&volume.role)
                && volume.shape.bottom < high
                && volume.shape.top > low
                && volume.shape.distance_to_segment(plan(from), plan(to)) <= radius
        })
    }
}
