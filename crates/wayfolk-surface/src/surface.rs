//! A surface: its triangles, how they touch, and which way is up.

use std::sync::OnceLock;

use wayfolk_core::map::ChangeLog;
use wayfolk_core::markup::Markup;
use wayfolk_core::math::{bounds, max};
use wayfolk_core::space::{Extent, area_normal};
use wayfolk_core::{DVec3, Level, Vec3, stored};
use wayfolk_sight::Scenery;

use crate::MAX_COORDINATE;
use crate::box_tree::BoxTree;
use crate::coverage::Coverage;
use crate::feature::Rules;
use crate::topology::{Topology, edges_of, previous};

/// Which way is up, for slopes to be measured from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Upward {
    /// This direction, everywhere.
    Along(DVec3),
    /// Away from this point, as on a planet.
    AwayFrom(DVec3),
}

stored!(enum Upward { 0 => Along { 0: direction }, 1 => AwayFrom { 0: center } } else Self::Along(DVec3::Y));

impl Default for Upward {
    fn default() -> Self {
        Self::Along(DVec3::Y)
    }
}

impl Upward {
    /// The unit direction that is up at a point.
    pub fn at(self, point: impl wayfolk_core::Point) -> DVec3 {
        match self {
            Self::Along(direction) => direction,
            Self::AwayFrom(center) => point.coordinates() - center,
        }
        .normalize_or(DVec3::Y)
    }

    pub(crate) fn is_valid(self) -> bool {
        match self {
            Self::Along(direction) => direction.as_vec3().try_normalize().is_some(),
            Self::AwayFrom(center) => center.abs().cmple(DVec3::splat(MAX_COORDINATE.into())).all(),
        }
    }
}

/// Every face of a level, joined into a half-edge mesh: floors, walls and ceilings alike. Queries are made on a
/// [`View`](crate::View) of it.
///
/// A triangle is walked on the side from which its corners run anticlockwise. Vertices and triangles are numbered from
/// 0, and keep their numbers. Asked about one that does not exist, it gives nothing.
///
/// ```
/// # use wayfolk_core::Level;
/// # use wayfolk_surface::Surface;
/// let mut room = Level::new();
/// let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 4.0], [8.0, 0.0, 0.0], [0.0, 8.0, 0.0]];
/// room.add_object("floor and wall", &corners, &[[0, 1, 2], [0, 3, 1]])?;
/// let surface = Surface::build(&room, &Default::default())?;
/// let climb = surface.view().path([2.0, 0.0, 1.0], [0.0, 3.0, 1.0]);
/// assert!((climb.length() - 5.0).abs() < 1e-6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Surface {
    pub(crate) positions: Vec<Vec3>,
    /// Of the level's triangles that these were cut from, so that a sliver has the slope of its neighbours.
    pub(crate) normals: Vec<Vec3>,
    pub(crate) topology: Topology,
    pub(crate) up: Upward,
    pub(crate) tolerance: f64,
    /// Points this close differ only by their rounding to `f32`.
    pub(crate) rounding: f64,
    pub(crate) index: BoxTree,
    /// For each triangle, its island: its connected component.
    pub(crate) islands: Vec<u32>,
    /// For each island, its share of the whole area.
    pub(crate) island_shares: Vec<f64>,
    pub(crate) markup: Markup,
    pub(crate) coverage: Coverage,
    pub(crate) rules: Rules,
    pub(crate) revision: u64,
    pub(crate) log: ChangeLog,
    pub(crate) scenery: OnceLock<Scenery>,
    pub(crate) hash: OnceLock<u64>,
}

/// How far a point among these may move when it is rounded to `f32`, with room to spare.
pub(crate) fn rounding_of(points: impl Iterator<Item = Vec3>) -> f64 {
    let largest = bounds(points).into_iter().flatten().flat_map(|end| end.abs().to_array()).fold(1e-20, max);
    f64::from(largest * 2.0 * f32::EPSILON)
}

impl Surface {
    /// Each vertex of `triangles` is split into one for each of its fans. The twins must match.
    pub(crate) fn assemble(
        positions: &[Vec3],
        triangles: &[[u32; 3]],
        normals: Vec<Vec3>,
        twins: Vec<u32>,
        up: Upward,
        tolerance: f64,
    ) -> Self {
        debug_assert_eq!(normals.len(), triangles.len());
        let (topology, old) = Topology::new(triangles, twins);
        let corners = || triangles.iter().map(|triangle| triangle.map(|vertex| positions[vertex as usize].as_dvec3()));
        let (islands, count) = topology.connected_components();
        let mut areas = vec![0.0; count as usize];
        for (corners, &island) in corners().zip(&islands) {
            areas[island as usize] += area_normal(corners).length();
        }
        let whole = max(areas.iter().sum(), f64::MIN_POSITIVE);

        let own: Vec<_> = old.into_iter().map(|vertex| positions[vertex as usize]).collect();
        Self {
            rounding: rounding_of(own.iter().copied()),
            positions: own,
            normals,
            topology,
            up,
            tolerance,
            index: BoxTree::new(corners().map(Extent::of)),
            islands,
            island_shares: areas.into_iter().map(|area| area / whole).collect(),
            markup: Markup::default(),
            coverage: Coverage::default(),
            rules: Rules::default(),
            revision: 0,
            log: ChangeLog::default(),
            scenery: OnceLock::new(),
            hash: OnceLock::new(),
        }
    }

    /// The position of each vertex. Where pieces touch without being joined, each has a vertex of its own.
    pub fn vertices(&self) -> &[Vec3] {
        &self.positions
    }

    /// The three vertices of each triangle.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.topology.triangles
    }

    /// The unit normal of each triangle.
    pub fn normals(&self) -> &[Vec3] {
        &self.normals
    }

    /// The vertices that an edge joins to a vertex, anticlockwise.
    pub fn vertices_around(&self, vertex: u32) -> impl Iterator<Item = u32> {
        self.topology.spokes(vertex).flat_map(|spoke| {
            let border = Some(previous(spoke)).filter(|&edge| self.topology.twin(edge).is_none());
            [self.topology.ends(spoke)[1]].into_iter().chain(border.map(|edge| self.topology.from(edge)))
        })
    }

    /// The triangles that have a vertex as a corner, anticlockwise.
    pub fn triangles_around(&self, vertex: u32) -> impl Iterator<Item = u32> {
        self.topology.spokes(vertex).map(|spoke| spoke / 3)
    }

    /// For the edge from each corner of a triangle to the next, the triangle beyond it; none at a border.
    pub fn triangles_beside(&self, triangle: u32) -> [Option<u32>; 3] {
        if triangle as usize >= self.normals.len() {
            return [None; 3];
        }
        edges_of(triangle).map(|edge| self.topology.twin(edge).map(|twin| twin / 3))
    }

    /// The number of the island, or connected component, that each triangle is in. A character that goes anywhere can
    /// cross all of one.
    pub fn islands(&self) -> &[u32] {
        &self.islands
    }

    /// Which way is up.
    pub fn up(&self) -> Upward {
        self.up
    }

    /// How far apart two pieces could be, and still be joined.
    pub fn tolerance(&self) -> f64 {
        self.tolerance
    }

    /// Its triangles, to draw or export.
    pub fn to_level(&self) -> Level {
        let vertices: Vec<_> = self.positions.iter().map(Vec3::to_array).collect();
        Level::from_triangles(&vertices, self.triangles()).unwrap_or_default()
    }

    /// A point this near to a vertex, an edge or a triangle is on it, even after a few roundings to `f32`.
    #[inline]
    pub(crate) fn touch_distance(&self) -> f64 {
        4.0 * self.rounding
    }

    /// Points of a path that are this near are one point: `f32` could not tell them apart.
    #[inline]
    pub(crate) fn same_point_distance(&self) -> f64 {
        self.rounding / 16.0
    }

    /// A length that `f32` cannot show, but that is far above the error of the `f64` arithmetic.
    #[inline]
    pub(crate) fn negligible_distance(&self) -> f64 {
        self.rounding / 64.0
    }

    #[inline]
    pub(crate) fn position(&self, vertex: u32) -> DVec3 {
        self.positions[vertex as usize].as_dvec3()
    }

    #[inline]
    pub(crate) fn corners(&self, triangle: u32) -> [DVec3; 3] {
        self.topology.triangles[triangle as usize].map(|vertex| self.position(vertex))
    }

    #[inline]
    pub(crate) fn segment(&self, edge: u32) -> [DVec3; 2] {
        self.topology.ends(edge).map(|vertex| self.position(vertex))
    }

    #[inline]
    pub(crate) fn normal_of(&self, triangle: u32) -> DVec3 {
        self.normals[triangle as usize].as_dvec3()
    }

    /// The normal that movement goes by: that of the triangle as it was cut, unless it has next to no area.
    pub(crate) fn plane_of(&self, triangle: u32) -> DVec3 {
        let own = area_normal(self.corners(triangle)).normalize_or_zero();
        let stored = self.normal_of(triangle);
        if own.dot(stored) > 0.0 { own } else { stored }
    }

    /// The unit directions along an edge, and from it into its triangle.
    pub(crate) fn frame(&self, edge: u32) -> [DVec3; 2] {
        let [from, to] = self.segment(edge);
        let along = (to - from).normalize_or_zero();
        [along, self.plane_of(edge / 3).cross(along).normalize_or_zero()]
    }

    /// What a vector in an edge's triangle becomes when that is folded flat with the triangle of its `twin`.
    pub(crate) fn unfolded(&self, vector: DVec3, edge: u32, twin: u32) -> DVec3 {
        let [along, inward] = self.frame(edge);
        let [_, beyond] = self.frame(twin);
        along * vector.dot(along) - beyond * vector.dot(inward)
    }
}
