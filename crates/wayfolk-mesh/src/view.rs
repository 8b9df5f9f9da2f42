//! The floor as one body size sees it: its polygons and groups, and the change between world and lattice units.

use glam::{DVec2, DVec3, Vec3};
use wayfolk_core::{Body, Place, math};

use crate::NONE;
use crate::floor::{Floor, OVERHANG, height_and_depth};
use crate::lattice::Bounds;
use crate::navmesh::{NavMesh, PreparedView};
use crate::polygons::Polygons;

/// A [`NavMesh`] as one body size sees it: convex polygons that cover wherever the body's centre can be.
///
/// A [`Place`] belongs to the view that gave it. Given one from elsewhere, a query locates its point afresh.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    pub(crate) mesh: &'a NavMesh,
    pub(crate) prepared: &'a PreparedView,
    pub(crate) polygons: &'a Polygons,
    pub(crate) floor: &'a Floor,
    pub(crate) step: f64,
}

/// A place in lattice units, without its height.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Spot {
    pub at: DVec2,
    pub polygon: u32,
}

/// One convex polygon of a [`View`].
#[derive(Clone, Copy, Debug)]
pub struct Polygon<'a> {
    view: View<'a>,
    id: u32,
}

/// Polygons that are connected to each other and to no others: an island.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Group {
    /// The area in plan.
    pub area: f32,
    /// The number of polygons.
    pub polygons: u32,
    /// A point in it.
    pub point: Vec3,
}

impl<'a> View<'a> {
    pub(crate) fn new(mesh: &'a NavMesh, prepared: &'a PreparedView) -> Self {
        Self { mesh, prepared, polygons: &prepared.polygons, floor: &mesh.floor, step: mesh.specification.step.into() }
    }

    /// The size that this view was prepared for.
    pub fn body(self) -> Body {
        self.prepared.body
    }

    /// How far this view's border is from the true walls, as far as is known.
    pub fn inset(self) -> f32 {
        math::max(self.body().radius, self.mesh.inset())
    }

    /// The number of polygons.
    pub fn polygon_count(self) -> usize {
        self.polygons.convexes.len()
    }

    /// Every polygon, in the order of their numbers.
    pub fn polygons(self) -> impl ExactSizeIterator<Item = Polygon<'a>> {
        (0..self.polygon_count() as u32).map(move |id| Polygon { view: self, id })
    }

    /// The least and the greatest coordinates of the polygons' corners; none if there is no polygon.
    pub fn bounds(self) -> Option<[Vec3; 2]> {
        math::bounds(self.polygons().flat_map(Polygon::corners))
    }

    /// Every connected group, in the order of their numbers.
    pub fn groups(self) -> impl ExactSizeIterator<Item = Group> {
        (0..self.polygons.group_starts.len() as u32 - 1).map(move |group| {
            let members = self.polygons.group(group);
            let (mut area, mut largest) = (0.0, (0.0, members[0].0));
            for &(polygon, _) in members {
                area += self.polygons.area(polygon);
                largest = math::max(largest, (self.polygons.area(polygon), polygon));
            }
            let edges = self.polygons.edges_of(largest.1);
            let at = edges.iter().map(|edge| edge.from).sum::<DVec2>() / edges.len() as f64;
            let point = self.place(Spot { at, polygon: largest.1 }).position();
            Group { area: (area * self.step * self.step) as f32, polygons: members.len() as u32, point }
        })
    }

    /// The number of the group that a place is in.
    pub fn group_of(self, place: Place) -> Option<u32> {
        self.spot(place).map(|spot| self.polygons.convex(spot.polygon).group)
    }

    /// The area that the floor at a place was marked as; 0 if it was not.
    pub fn area_of(self, place: Place) -> Option<u8> {
        self.floor.faces.get(self.ground(self.spot(place)?).1 as usize).map(|face| face.area)
    }

    /// Whether a path joins two places. It takes no search.
    pub fn is_reachable(self, from: Place, to: Place) -> bool {
        self.group_of(from).is_some_and(|group| Some(group) == self.group_of(to))
    }

    #[inline]
    pub(crate) fn to_lattice(self, point: DVec3) -> DVec2 {
        math::plan(point) / self.step
    }

    #[inline]
    pub(crate) fn place(self, spot: Spot) -> Place {
        self.place_at_height(spot, self.ground(spot).0)
    }

    #[inline]
    pub(crate) fn place_at_height(self, spot: Spot, y: f64) -> Place {
        Place::new(DVec3::new(spot.at.x * self.step, y, spot.at.y * self.step), spot.polygon)
    }

    /// A place in lattice units. One that is not in the polygon it names is located afresh.
    pub(crate) fn spot(self, place: Place) -> Option<Spot> {
        let (at, polygon) = (self.to_lattice(place.point()), place.cell());
        if (polygon as usize) < self.polygon_count() {
            let inside = self.polygons.nearest(polygon, at);
            if inside.distance_squared(at) < 1e-6 {
                return Some(Spot { at: inside, polygon });
            }
        }
        self.locate(place).map(|place| Spot { at: self.to_lattice(place.point()), polygon: place.cell() })
    }

    /// The height of the floor at a spot, and the face there.
    pub(crate) fn ground(self, spot: Spot) -> (f64, u32) {
        let sheet = self.polygons.convex(spot.polygon).sheet;
        let (mut ground, mut deepest) = ((0.0, NONE), f64::NEG_INFINITY);
        for reach in [0, OVERHANG] {
            self.floor.index.near(Bounds::around(spot.at, reach.into()), |face| {
                if deepest < 0.0 && self.polygons.face_sheets[face as usize] == sheet {
                    let (height, depth) = height_and_depth(self.floor.corners(face), spot.at);
                    if depth > deepest {
                        (ground, deepest) = ((height, face), depth);
                    }
                }
            });
            if deepest >= 0.0 {
                break;
            }
        }
        ground
    }
}

impl<'a> Polygon<'a> {
    /// The corners, on the ground. Seen from above they run clockwise.
    pub fn corners(self) -> impl ExactSizeIterator<Item = Vec3> + 'a {
        let corner = move |at| self.view.place(Spot { at, polygon: self.id }).position();
        self.view.polygons.edges_of(self.id).iter().map(move |edge| corner(edge.from))
    }

    /// For the edge from each corner to the next, the polygon beyond it; none at a wall.
    pub fn neighbors(self) -> impl ExactSizeIterator<Item = Option<u32>> + 'a {
        self.view.polygons.edges_of(self.id).iter().map(|edge| (edge.neighbor != NONE).then_some(edge.neighbor))
    }

    /// The number of its connected group.
    pub fn group(self) -> u32 {
        self.view.polygons.convex(self.id).group
    }
}
