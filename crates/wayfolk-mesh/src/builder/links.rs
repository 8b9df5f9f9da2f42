//! Attaches off-mesh links to a view: finds where their ends stand for its body, and leaves out those that it cannot
//! use.

use glam::DVec3;
use wayfolk_core::math::max;
use wayfolk_core::{Link, LinkId, LinkKind, Place};

use super::reach::distinct;
use crate::edits::{OpensFor, Role, Volume};
use crate::navmesh::NavMesh;
use crate::polygons::{DirectedLink, Spot};
use crate::query::Reach;
use crate::specification::CORNER_BULGE;
use crate::view::View;

impl NavMesh {
    /// Some tiles, and those that hold an end of a link near them.
    pub(super) fn with_linked_tiles(&self, slots: &[u32]) -> Vec<u32> {
        let links =
            slots.iter().flat_map(|&slot| &self.rebuilder.nearby[slot as usize].links).filter_map(|&id| self.link(id));
        distinct([self.tiles_at_ends(links), slots.to_vec()].concat())
    }

    pub(super) fn tiles_at_ends(&self, links: impl Iterator<Item = Link>) -> Vec<u32> {
        self.floor
            .slots_near(links.flat_map(|link| [link.from, link.to]).map(|end| self.specification.reach_of_end(end)))
    }

    /// Replaces the links that leave from some tiles of a view.
    pub(super) fn attach_links(&mut self, view: usize, slots: &[u32]) {
        for &slot in slots {
            let on = View::new(self, &self.views[view]).unblocked();
            let links = self.rebuilder.nearby[slot as usize].links.iter().flat_map(|&id| on.attach(id)).flatten();
            let links = links.filter(|link| on.polygons.poly(link.from.polygon).tile == slot).collect();
            self.views[view].polygons.set_links(slot, links);
        }
    }
}

impl View<'_> {
    /// Where a link begins and ends for this view's body; none if the body cannot use it now, whatever its filter.
    pub fn link_ends(self, id: LinkId) -> Option<[Place; 2]> {
        let [forward, _] = self.unblocked().attach(id);
        forward.map(|link| [link.from, link.to].map(|spot| self.place(spot)))
    }

    /// A link's two directions, forward and back, if the body can use them.
    fn attach(self, id: LinkId) -> [Option<DirectedLink>; 2] {
        let attach = |link: Link| {
            let step = self.mesh.specification.step;
            if link.max_radius.is_some_and(|widest| (self.prepared.class.volume_radius - 1) as f32 * step >= widest) {
                return None;
            }
            // The reach is the same for all bodies of one class.
            let unit = self.mesh.specification.headroom_step;
            let class = self.prepared.class;
            let sideways = max(CORNER_BULGE as f32 * class.volume_radius as f32 * step, self.mesh.inset()) + unit;
            let reach = Reach { sideways, up: 2.0 * unit, down: 4.0 * unit };
            let (from, to) = self.locate_within(link.from, reach).zip(self.locate_within(link.to, reach))?;
            let is_blocked = self.is_blocked(&link, [from, to].map(Place::point));
            let usual = if link.kind == LinkKind::Teleporter { 0.0 } else { from.point().distance(to.point()) };
            let [from, to] = [from, to].map(|end| self.just_inside(end.point(), end.cell()));
            // Moving the ends inward may lengthen the line between them. A link that costs its own length must not
            // become a shortcut by that.
            let cost =
                link.cost.map_or(usual / self.step + 4.0 * DirectedLink::INSET, |cost| f64::from(cost) / self.step);
            (!is_blocked).then_some(DirectedLink { id, is_reversed: false, from, to, cost })
        };
        let Some((forward, link)) = self.mesh.link(id).and_then(|link| Some((attach(link)?, link))) else {
            return [None; 2];
        };
        [
            Some(forward),
            link.both_ways.then_some(DirectedLink { is_reversed: true, from: forward.to, to: forward.from, ..forward }),
        ]
    }

    /// A search treats a point that is on no edge more simply.
    fn just_inside(self, point: DVec3, polygon: u32) -> Spot {
        let at = self.polygons.nearest(polygon, self.to_lattice(point));
        Spot { at: at.move_towards(self.polygons.middle(polygon), DirectedLink::INSET), polygon }
    }

    /// Whether an obstacle, or a closed door that nobody opens, is in a link's way. Other doors depend on the traveler.
    fn is_blocked(self, link: &Link, ends: [DVec3; 2]) -> bool {
        let blocks = |volume: &Volume| {
            (volume.role == Role::Obstacle
                || (volume.role == Role::CLOSED_DOOR && volume.opens_for == OpensFor::Nobody))
                && self.is_in_way_of(link, ends, &volume.shape)
        };
        let boxes = self.mesh.specification.reach_of_link(link);
        boxes.into_iter().any(|bounds| self.mesh.volumes_near(bounds).any(blocks))
    }
}
