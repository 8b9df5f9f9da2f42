//! What a view's filter and the closed doors let through. Every query crosses edges and off-mesh links by these rules
//! alone.

use wayfolk_core::{DoorRule, LinkId, Traveler};

use crate::edits::{Role, Volume};
use crate::polygons::{DEPENDS_ON_FILTER, DirectedLink, Edge, GroundKind, HalfEdge, NamedCorner};
use crate::view::View;

impl View<'_> {
    /// The same view, with no filter and every door open.
    pub(crate) fn unblocked(self) -> Self {
        Self { filter: Traveler::from(self.body()).filter, doors: DoorRule::All, table: None, ..self }
    }

    /// The same view, with no filter. Closed doors still count.
    pub(crate) fn unfiltered(self) -> Self {
        Self { doors: self.doors, ..self.unblocked() }
    }

    /// Whether any polygon may be blocked, by the filter or by a closed door.
    #[inline]
    pub(crate) fn has_blocked_ground(&self) -> bool {
        match self.table {
            Some(table) => table.has_blocked_ground,
            None => !self.filter.admits_all() || (self.doors != DoorRule::All && self.mesh.edits.closed_doors > 0),
        }
    }

    pub(crate) fn admits_area(&self, area: u8) -> bool {
        self.filter.admits(area, self.mesh.area(area).flags)
    }

    /// Whether a volume is a closed door that does not open for this view's traveler.
    pub(crate) fn is_shut_out_by(&self, volume: &Volume) -> bool {
        volume.role == Role::CLOSED_DOOR && !volume.opens_for.lets_through(self.doors, self.keys)
    }

    pub(crate) fn admits_kind(&self, kind: &GroundKind) -> bool {
        let lets_in = |&id| match self.mesh.volume(id) {
            Some(&Volume { role: Role::CostLayer(area), .. }) => self.admits_area(area),
            Some(volume) => !self.is_shut_out_by(volume),
            None => true,
        };
        self.admits_area(kind.area) && kind.volumes.iter().all(lets_in)
    }

    #[inline]
    pub(crate) fn admits(&self, polygon: u32) -> bool {
        !self.has_blocked_ground()
            || match self.table {
                Some(table) => table.part_cost(self.polygons.part_of(polygon)).is_finite(),
                None => {
                    let poly = self.polygons.poly(polygon);
                    if crate::OPTIMIZE_FOR_SPEED && !poly.has_volumes {
                        self.filter.admits_all() || self.admits_area(poly.area)
                    } else {
                        self.admits_kind(self.polygons.kind(polygon))
                    }
                }
            }
    }

    /// Whether a body in an edge's own polygon can cross it.
    #[inline]
    pub(crate) fn is_open(&self, edge: &Edge) -> bool {
        edge.is_joined() && (!edge.is_border || self.admits(edge.neighbor))
    }

    /// A half-edge and those that follow it round its vertex, as far as a body can go.
    #[inline]
    pub(crate) fn fan(&self, first: HalfEdge, anticlockwise: bool) -> impl Iterator<Item = HalfEdge> {
        self.polygons.fan(first, anticlockwise, |edge| self.is_open(edge))
    }

    /// The corner at a half-edge's first vertex, if a path can turn there.
    #[cfg_attr(feature = "accelerators", inline(always))]
    pub(crate) fn corner(&self, half_edge: HalfEdge) -> Option<NamedCorner> {
        let name = self.polygons.edge(half_edge.edge).corner;
        if let Some(&shape) = self.polygons.corners.get(name as usize) {
            return Some(NamedCorner { name, shape });
        }
        if name != DEPENDS_ON_FILTER {
            return None;
        }
        // Taking the rare answer apart lets the compiler keep the usual one in registers.
        let NamedCorner { name, shape } = self.polygons.find_corner(half_edge, &|edge| self.is_open(edge))?;
        Some(NamedCorner { name, shape })
    }

    pub(crate) fn admits_link(&self, link: &DirectedLink) -> bool {
        #[cfg(feature = "agents")]
        if self.is_link_shut(link) {
            return false;
        }
        self.link_area(link.id).is_some_and(|area| self.admits_area(area)) && self.admits(link.to.polygon)
    }

    pub(crate) fn link_area(&self, link: LinkId) -> Option<u8> {
        self.mesh.link(link).map(|link| link.area)
    }
}
