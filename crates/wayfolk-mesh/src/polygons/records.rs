//! The records that a view is made of.

use glam::{DVec2, IVec2};
use wayfolk_core::{LinkId, VolumeId};

use crate::NONE;
use crate::lattice::GRAZE;

/// A horizontal position in steps, with the polygon that it is in. It is a `Place` without the height.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Spot {
    pub at: DVec2,
    pub polygon: u32,
}

/// All that a filter can tell about a polygon.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct GroundKind {
    pub area: u8,
    /// The doors and the cost layers over it, oldest first.
    pub volumes: Vec<VolumeId>,
}

/// An edge that leads into another tile. Both numbers count from the tile's first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TilePortal {
    /// An edge of the floor that it runs along. The portal across from it names that edge's twin.
    pub seam: u32,
    pub edge: u32,
}

/// One direction of an off-mesh link, with its ends moved onto a view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct DirectedLink {
    pub id: LinkId,
    pub is_reversed: bool,
    /// Each is strictly inside its polygon.
    pub from: Spot,
    pub to: Spot,
    /// In steps of walking.
    pub cost: f64,
}

impl DirectedLink {
    /// How far its ends are moved toward the middles of their polygons, in steps.
    pub const INSET: f64 = 0.01;
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Edge {
    pub from: DVec2,
    pub twin: u32,
    /// The polygon across the edge.
    pub neighbor: u32,
    /// The name of the corner at `from`; `NONE` if a path cannot turn there; or [`DEPENDS_ON_FILTER`].
    pub corner: u32,
    /// The edge leads into a dead end: a tree of polygons with no other way out.
    pub into_dead_end: bool,
    /// The neighbour is of another kind.
    pub is_border: bool,
}

impl Edge {
    #[inline]
    pub fn is_joined(&self) -> bool {
        self.neighbor != NONE
    }

    /// Whether its first point can be a corner.
    #[inline]
    pub fn may_turn(&self) -> bool {
        self.corner != NONE
    }
}

/// A convex polygon.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Poly {
    /// Its edges are `first..end`. There are none once it is removed.
    pub first: u32,
    pub end: u32,
    /// Its sheet, as the index of that sheet's first face.
    pub sheet: u32,
    /// The height of its sheet if that is flat, and otherwise NaN.
    pub flat_height: f32,
    /// The slot of its tile, and its part there.
    pub tile: u32,
    pub part: u32,
    /// In a dead end, the neighbour that leads out. Otherwise `NONE`.
    pub dead_end_exit: u32,
    pub has_links: bool,
    /// Copied from its kind, so that a step over plain ground need not look that up.
    pub area: u8,
    pub has_volumes: bool,
}

impl Poly {
    #[inline]
    pub fn next(&self, edge: u32) -> u32 {
        if edge + 1 == self.end { self.first } else { edge + 1 }
    }

    #[inline]
    pub fn previous(&self, edge: u32) -> u32 {
        if edge == self.first { self.end - 1 } else { edge - 1 }
    }
}

/// An edge with its polygon. It also stands for the vertex that it starts from, as one polygon of that vertex's fan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct HalfEdge {
    pub polygon: u32,
    pub edge: u32,
}

/// A polygon's wedge at one of its vertices. The polygon lies anticlockwise from `right` to `left`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sector {
    pub vertex: DVec2,
    /// From the vertex to the next one, along the edge that starts here.
    pub right: DVec2,
    /// From the vertex to the previous one, back along the edge that ends here.
    pub left: DVec2,
}

impl Sector {
    #[inline]
    pub fn sides(self) -> [DVec2; 2] {
        [self.right, self.left]
    }
}

/// Polygons of one kind that are connected within a tile.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub kind: GroundKind,
    /// Never empty.
    pub members: Vec<Member>,
    /// Its edges to other parts of the tile.
    pub borders: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Member {
    pub polygon: u32,
    /// The area of this polygon and those before it in the part, so that a random point is found by bisection.
    pub area_so_far: f64,
}

impl Part {
    /// Its horizontal area, in square steps.
    pub fn size(&self) -> f64 {
        self.members.last().map_or(0.0, |member| member.area_so_far)
    }

    /// A polygon that stands for all of it.
    pub fn first_polygon(&self) -> u32 {
        self.members[0].polygon
    }
}

/// In place of a corner: polygons of several kinds meet here, so it depends on the filter and the doors.
pub(crate) const DEPENDS_ON_FILTER: u32 = NONE - 1;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Corner {
    /// The directions of the walls at the clockwise and the anticlockwise end of the fan. They are zero if the
    /// fan spans a whole turn or more, as at the tip of a wall with no thickness.
    pub walls: [IVec2; 2],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct NamedCorner {
    /// The wall edge at the clockwise end of its fan.
    pub name: u32,
    pub shape: Corner,
}

impl Corner {
    /// The fan spans 360° or more: at the tip of a wall with no thickness, or at the axis of a spiral stair.
    #[inline]
    pub fn is_full_turn(&self) -> bool {
        self.walls[0] == IVec2::ZERO
    }

    #[inline]
    pub fn walls(&self) -> [DVec2; 2] {
        [self.walls[0].as_dvec2(), self.walls[1].as_dvec2()]
    }

    /// Whether a line that leaves it goes into its walls, by more than rounding.
    #[cfg(feature = "accelerators")]
    #[inline]
    pub fn blocks(&self, line: DVec2) -> bool {
        let [first, last] = self.walls();
        let slack = |wall: DVec2| GRAZE * (line.abs() + wall.abs()).element_sum();
        (line.perp_dot(first) > slack(first)) & (last.perp_dot(line) > slack(last))
    }

    /// Whether a path that arrives along `onward` can turn here clockwise, and anticlockwise. A taut path turns only
    /// toward the obstacle, so both walls must lie on that side of the line.
    #[inline]
    pub fn turn_sides(&self, onward: DVec2) -> [bool; 2] {
        let side = |wall: DVec2| (onward.perp_dot(wall), GRAZE * wall.abs().element_sum());
        let (first, first_slack) = side(self.walls()[0]);
        let (last, last_slack) = side(self.walls()[1]);
        [(first <= 0.0) & (last <= last_slack), (last >= 0.0) & (first >= -first_slack)]
    }
}
