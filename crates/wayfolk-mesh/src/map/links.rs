//! A navmesh's off-mesh links, as agents ask about them.

use glam::{DVec2, DVec3};
use wayfolk_core::map::Links;
use wayfolk_core::{Link, LinkId, LinkKind, Map, Place, Traveler, math};

use crate::navmesh::NavMesh;

impl Links for NavMesh {
    fn link(&self, id: LinkId) -> Option<Link> {
        NavMesh::link(self, id)
    }

    fn can_cross(&self, traveler: Traveler<'_>, from: Place, to: Place) -> bool {
        let Ok(view) = self.agent_view(traveler) else { return false };
        let is_at = |at: DVec2, place: Place| at.distance(view.to_lattice(place.point())) < 1.0;
        let mut found = false;
        view.floor.tiles_near(crate::lattice::Bounds::around(view.to_lattice(from.point()), 1.0), &mut |slot| {
            found |= view.polygons.tile(slot).links.iter().any(|link| {
                Some(link.id) == to.link()
                    && is_at(link.from.at, from)
                    && is_at(link.to.at, to)
                    && view.admits_link(link)
            });
        });
        found
    }

    fn has_teleporters(&self) -> bool {
        self.digest().has_teleporters
    }

    fn distance_to_teleporter(&self, from: DVec3) -> f64 {
        let teleporters = self.links().filter(|(_, link)| link.kind == LinkKind::Teleporter);
        let moved = f64::from(self.specification.max_link_snap());
        let ends = teleporters.flat_map(|(_, link)| [link.from, link.to]);
        ends.map(|end| self.distance(from, end) - moved).fold(f64::INFINITY, math::min)
    }
}
