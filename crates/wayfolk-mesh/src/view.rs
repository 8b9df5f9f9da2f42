//! The floor as one body size sees it: its polygons and groups, and the change between world and lattice units.

use glam::{DVec2, DVec3, Vec3};
use wayfolk_core::{Body, BodyError, DoorRule, Filter, Place, Traveler, math};

use crate::NONE;
use crate::cost_table::CostTable;
use crate::floor::{Floor, GroundSample};
use crate::lattice::Bounds;
use crate::navmesh::NavMesh;
use crate::polygons::{Polygons, PreparedView, Spot};
use crate::specification::SizeClass;

/// A stored point counts as inside its polygon if the square of its distance from it, in steps, is less than this.
pub(crate) const INSIDE_SQUARED: f64 = 1e-6;

/// A [`NavMesh`] as one body size sees it: convex polygons that cover wherever the body's centre can be.
///
/// A [`Place`] belongs to the view that gave it. Given one from elsewhere, or from before a change, a query locates its
/// point afresh.
///
/// ```
/// # let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 10.0], [10.0, 0.0, 10.0], [10.0, 0.0, 0.0]];
/// # let yard = wayfolk_core::Level::from_triangles(&corners, &[[0, 1, 2], [0, 2, 3]])?;
/// # let (mut mesh, _) = wayfolk_mesh::NavMesh::from_triangles(&yard, &Default::default())?;
/// let view = mesh.view();
/// let player = view.locate([9.0, 0.5, 2.0]).ok_or("off the map")?;
/// let moved = view.slide(player, [3.0, 0.0, 3.0]);
/// assert!(moved.position().distance([10.0, 0.0, 5.0].into()) < 0.01);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    pub(crate) mesh: &'a NavMesh,
    pub(crate) prepared: &'a PreparedView,
    pub(crate) body: Body,
    pub(crate) polygons: &'a Polygons,
    pub(crate) floor: &'a Floor,
    pub(crate) step: f64,
    pub(crate) filter: &'a Filter,
    /// The filter whose keys open doors. It stays when the rest of the filter is set aside.
    pub(crate) keys: &'a Filter,
    pub(crate) doors: DoorRule,
    /// Dearer ground is a wall to slides and raycasts. Searches do not read it.
    pub(crate) max_cost: f32,
    /// During a search, its costs and links.
    pub(crate) table: Option<&'a CostTable>,
}

/// One convex polygon of a [`View`].
#[derive(Clone, Copy, Debug)]
pub struct Polygon<'a> {
    view: View<'a>,
    id: u32,
}

/// Polygons that are connected on foot to each other and to no others: an island. Doors, filters and links do not
/// change groups.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Group {
    /// The horizontal area.
    pub area: f32,
    /// The number of polygons.
    pub polygons: u32,
    /// A point in it.
    pub point: Vec3,
}

impl<'a> View<'a> {
    #[inline]
    pub(crate) fn new(mesh: &'a NavMesh, prepared: &'a PreparedView) -> Self {
        let polygons = &prepared.polygons;
        let step = mesh.specification.step.into();
        let filter = Traveler::from(prepared.body).filter;
        Self {
            mesh,
            prepared,
            body: prepared.body,
            polygons,
            floor: &mesh.floor,
            step,
            filter,
            keys: filter,
            doors: DoorRule::Keyed,
            max_cost: f32::INFINITY,
            table: None,
        }
    }

    /// The same view, for a character with this filter. Every query on it takes what the filter forbids as a wall.
    #[must_use]
    pub fn with_filter(self, filter: &'a Filter) -> Self {
        Self { filter, keys: filter, table: None, ..self }
    }

    /// The same view, with another rule for which closed doors count as open.
    #[must_use]
    pub fn passing(self, doors: DoorRule) -> Self {
        Self { doors, table: None, ..self }
    }

    /// The filter that its queries heed.
    #[doc(hidden)]
    pub fn filter(self) -> &'a Filter {
        self.filter
    }

    /// The mesh that it is a view of.
    pub fn mesh(self) -> &'a NavMesh {
        self.mesh
    }

    /// The size that this view was prepared for.
    pub fn body(self) -> Body {
        self.body
    }

    /// How far this view's border is from the true walls, as far as is known.
    pub fn inset(self) -> f32 {
        math::max(self.body().radius, self.mesh.inset())
    }

    /// The number of polygons.
    pub fn polygon_count(self) -> usize {
        self.polygons.tiles.iter().map(|tile| tile.polygons.len()).sum()
    }

    /// Every polygon, tile after tile.
    pub fn polygons(self) -> impl Iterator<Item = Polygon<'a>> {
        let ids = self.floor.order.iter().flat_map(move |&slot| self.polygons.tile(slot).polygons.clone());
        ids.map(move |id| Polygon { view: self, id })
    }

    /// The polygon with this number. Numbers hold until the mesh changes.
    pub fn polygon(self, id: u32) -> Option<Polygon<'a>> {
        self.polygons.exists(id).then_some(Polygon { view: self, id })
    }

    /// The least and the greatest coordinates of the polygons' ground; none if there is no polygon.
    pub fn bounds(self) -> Option<[Vec3; 2]> {
        let [mut low, mut high] = math::bounds(self.polygons().flat_map(Polygon::corners))?;
        let mut include = |y: f32| (low.y, high.y) = (math::min(low.y, y), math::max(high.y, y));
        // A polygon may span a hill. Its extremes are then on its edges, or at the floor's vertices inside it.
        for polygon in self.polygons().map(Polygon::id).filter(|&id| self.polygons.poly(id).flat_height.is_nan()) {
            let edges = self.polygons.edges_of(polygon);
            for (edge, next) in edges.iter().zip(edges.iter().cycle().skip(1)) {
                self.profile(polygon, [edge.from, next.from], [0.0, 1.0], &mut |_, y| include(y as f32));
            }
            let sheet = self.polygons.poly(polygon).sheet;
            self.floor.faces_near(self.polygons.bounds(polygon), |face| {
                if self.polygons.face_sheets[face as usize] == sheet {
                    let corners = self.floor.corners(face).into_iter();
                    let inside = corners.filter(|corner| self.polygons.contains(polygon, corner.at.as_dvec2()));
                    inside.for_each(|corner| include(corner.y));
                }
            });
        }
        Some([low, high])
    }

    /// Every connected group, in the order of their numbers.
    pub fn groups(self) -> impl ExactSizeIterator<Item = Group> {
        #[derive(Clone, Default)]
        struct Tally {
            area: f64,
            polygons: u32,
            largest: u32,
            largest_area: f64,
        }

        let mut groups = vec![Tally::default(); self.polygons.islands.count as usize];
        for Polygon { id, .. } in self.polygons() {
            let group = &mut groups[self.polygons.group_of(id) as usize];
            let area = self.polygons.area(id);
            group.area += area;
            group.polygons += 1;
            if area >= group.largest_area {
                group.largest_area = area;
                group.largest = id;
            }
        }
        groups.into_iter().map(move |Tally { area, polygons, largest, .. }| {
            let point = self.place(Spot { at: self.polygons.middle(largest), polygon: largest }).position();
            Group { area: (area * self.step * self.step) as f32, polygons, point }
        })
    }

    /// The number of the group that a place is in.
    pub fn group_of(self, place: Place) -> Option<u32> {
        self.spot(place).map(|spot| self.polygons.group_of(spot.polygon))
    }

    /// The area that the ground at a place was marked or painted as; 0 if it was not.
    pub fn area_of(self, place: Place) -> Option<u8> {
        self.unblocked().spot(place).map(|spot| self.polygons.kind(spot.polygon).area)
    }

    /// Calls `visit` with each polygon whose box intersects `query`.
    pub(crate) fn polygons_near(self, query: Bounds, visit: &mut dyn FnMut(u32)) {
        self.floor.tiles_near(query, &mut |slot| {
            let tile = self.polygons.tile(slot);
            tile.index.near(query, &mut |polygon| visit(tile.polygons.start + polygon));
        });
    }

    #[inline]
    pub(crate) fn to_lattice(self, point: DVec3) -> DVec2 {
        math::xz(point) / self.step
    }

    #[inline]
    pub(crate) fn place(self, spot: Spot) -> Place {
        self.place_at_height(spot, self.height(spot))
    }

    #[inline]
    pub(crate) fn place_at_height(self, spot: Spot, y: f64) -> Place {
        Place::new(DVec3::new(spot.at.x * self.step, y, spot.at.y * self.step), spot.polygon)
    }

    /// A place in lattice units. One that is not in the polygon that it names is located afresh.
    pub(crate) fn spot(self, place: Place) -> Option<Spot> {
        let at = self.to_lattice(place.point());
        let polygon = place.cell();
        if self.polygons.exists(polygon) && self.admits(polygon) {
            let spot = Spot { at: self.polygons.nearest(polygon, at), polygon };
            if spot.at.distance_squared(at) < INSIDE_SQUARED && self.is_on_floor_of(spot, place) {
                return Some(spot);
            }
        }
        self.locate(place).map(|place| self.as_spot(place))
    }

    /// After a change, a polygon's index may have gone to one on another storey, so the height is checked too.
    pub(crate) fn is_on_floor_of(self, spot: Spot, place: Place) -> bool {
        self.mesh.revision == 0 || (self.height(spot) - place.point().y).abs() <= self.height_tolerance()
    }

    /// A place that this view has just given, in lattice units.
    pub(crate) fn as_spot(self, place: Place) -> Spot {
        Spot { at: self.to_lattice(place.point()), polygon: place.cell() }
    }

    #[inline]
    pub(crate) fn height(self, spot: Spot) -> f64 {
        let flat_height = self.polygons.poly(spot.polygon).flat_height;
        if flat_height.is_nan() { self.ground(spot).y } else { flat_height.into() }
    }

    /// The height of the floor at a spot, and the face there.
    pub(crate) fn ground(self, spot: Spot) -> GroundSample {
        let poly = self.polygons.poly(spot.polygon);
        self.floor.ground(poly.tile, spot.at, |face| self.polygons.face_sheets[face as usize] == poly.sheet)
    }
}

impl<'a> Polygon<'a> {
    /// Its number, as places and paths give it.
    pub fn id(self) -> u32 {
        self.id
    }

    /// The area that it was marked or painted as.
    pub fn area(self) -> u8 {
        self.view.polygons.kind(self.id).area
    }

    /// Whether the view's filter and the doors let a body in.
    pub fn is_open(self) -> bool {
        self.view.admits(self.id)
    }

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
        self.view.polygons.group_of(self.id)
    }
}

impl NavMesh {
    /// The view for the size that the mesh was made for.
    #[inline]
    pub fn view(&self) -> View<'_> {
        View::new(self, &self.views[0])
    }

    /// The view for a body of some size, which [`prepare`](Self::prepare) must have been given.
    pub fn view_for(&self, body: Body) -> Result<View<'_>, BodyError> {
        self.view_of_class(self.specification.class(body)?)
    }

    pub(crate) fn view_of_class(&self, class: SizeClass) -> Result<View<'_>, BodyError> {
        let prepared = self.views.iter().find(|view| view.class == class).ok_or(BodyError::NotPrepared)?;
        Ok(View::new(self, prepared))
    }
}
