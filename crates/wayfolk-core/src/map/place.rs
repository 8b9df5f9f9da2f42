//! A position that knows its polygon or cell.

use glam::{DVec3, Vec3};

use crate::{LinkId, Point};

/// A position on a map, with the polygon or cell that holds it, so that it can never be taken for another floor.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Place {
    point: DVec3,
    cell: u32,
    /// One more than the number of the off-mesh link that a route arrives by, or 0 for none.
    link: u32,
}

impl Place {
    /// A place at `point` in `cell`. For maps to call: others get places from a map.
    #[inline]
    pub fn new(point: impl Point, cell: u32) -> Self {
        Self { point: point.coordinates(), cell, link: 0 }
    }

    /// The same place, as a corner of a route that arrives there by `link`, or with none by walking.
    #[must_use]
    #[inline]
    pub fn reached_by(self, link: Option<LinkId>) -> Self {
        Self { link: link.map_or(0, |link| link.number().wrapping_add(1)), ..self }
    }

    /// In a route, the off-mesh link that leads here from the corner before.
    #[inline]
    pub fn link(self) -> Option<LinkId> {
        self.link.checked_sub(1).map(LinkId::from_number)
    }

    /// The position, rounded for an engine's use.
    #[inline]
    pub fn position(self) -> Vec3 {
        self.point.as_vec3()
    }

    /// The position in full precision.
    #[inline]
    pub fn point(self) -> DVec3 {
        self.point
    }

    /// The polygon or cell, in the map's own numbering.
    #[inline]
    pub fn cell(self) -> u32 {
        self.cell
    }
}

impl Point for Place {
    #[inline]
    fn coordinates(self) -> DVec3 {
        self.point
    }
}
