//! The space that a volume takes: a horizontal outline, between two heights.

use glam::{DVec2, DVec3};
use wayfolk_core::Point;
use wayfolk_core::math::{min, nearest_on_segment, xz};
use wayfolk_core::stored::Stored;
use wayfolk_core::way::{Reader, Writer};

/// No measure of a shape is greater than this, so that none of the arithmetic on it overflows.
const LARGEST: f64 = 1e12;

/// Corners that turn inward by less than this, in radians, were in line before they were rounded to `f32`.
const IN_LINE: f64 = 1e-5;
/// The corners of a cylinder's drawn outline.
const CYLINDER_CORNERS: u32 = 24;

/// An upright cylinder, box or prism.
///
/// ```
/// # use wayfolk_mesh::Shape;
/// # let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 10.0], [10.0, 0.0, 10.0], [10.0, 0.0, 0.0]];
/// # let yard = wayfolk_core::Level::from_triangles(&corners, &[[0, 1, 2], [0, 2, 3]])?;
/// # let (mut mesh, _) = wayfolk_mesh::NavMesh::from_triangles(&yard, &Default::default())?;
/// let gate = mesh.add_door(Shape::cuboid([5.0, 0.0, 5.0], [12.0, 3.0, 0.2], 0.0)?, false)?;
/// assert!(mesh.view().path([5.0, 1.0], [5.0, 9.0]).length() < 4.0);
/// mesh.set_door_open(gate, true)?;
/// assert_eq!(mesh.view().path([5.0, 1.0], [5.0, 9.0]).length(), 8.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    /// Anticlockwise in (x, z). A cylinder has one, its centre.
    pub(crate) corners: Vec<DVec2>,
    /// A cylinder's; otherwise 0.
    pub(crate) radius: f64,
    pub(crate) bottom: f64,
    pub(crate) top: f64,
}

/// Why some numbers make no shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ShapeError {
    /// A number is NaN, infinite or huge.
    #[error("a shape's numbers must be finite, and at most 10^12")]
    NotFinite,
    /// It has no volume.
    #[error("a shape needs a width, a depth and a height above 0")]
    Flat,
    /// The outline crosses itself.
    #[error("a prism's outline crosses itself beside corner {corner}; list the corners in their order round it")]
    CrossesItself {
        /// The index of a corner at one end of a side that does.
        corner: usize,
    },
}

impl Shape {
    /// A cylinder that stands on `base`.
    pub fn cylinder(base: impl Point, radius: impl Into<f64>, height: impl Into<f64>) -> Result<Self, ShapeError> {
        let base = base.coordinates();
        let radius = radius.into();
        let height = height.into();
        Self { corners: vec![xz(base)], radius, bottom: base.y, top: base.y + height }.checked()
    }

    /// A box that stands with its middle on `base`. `size` is along x, y and z, before it is turned to `heading`, in
    /// radians: 0 leaves it as it is, and π/2 turns its +Z to +X.
    pub fn cuboid(base: impl Point, size: impl Point, heading: impl Into<f64>) -> Result<Self, ShapeError> {
        let [width, height, depth] = size.coordinates().to_array();
        if width <= 0.0 || depth <= 0.0 {
            return Err(ShapeError::Flat);
        }
        let base = base.coordinates();
        let (sin, cos) = libm::sincos(heading.into());
        let right = DVec2::new(cos, -sin) * (width / 2.0);
        let ahead = DVec2::new(sin, cos) * (depth / 2.0);
        let corners = [-right - ahead, right - ahead, right + ahead, ahead - right].map(|corner| xz(base) + corner);
        Self { corners: corners.to_vec(), radius: 0.0, bottom: base.y, top: base.y + height }.checked()
    }

    /// A prism over an outline, which may be concave and run either way. It rises by `height` from the lowest corner.
    pub fn prism(outline: &[impl Point], height: impl Into<f64>) -> Result<Self, ShapeError> {
        if !outline.iter().all(|corner| corner.coordinates().is_finite()) {
            return Err(ShapeError::NotFinite);
        }
        let bottom = outline.iter().map(|corner| corner.coordinates().y).reduce(min).ok_or(ShapeError::Flat)?;
        let mut corners: Vec<_> = outline.iter().map(|corner| xz(corner.coordinates())).collect();
        let is_reversed = signed_area(&corners) < 0.0;
        if is_reversed {
            corners.reverse();
        }
        let shape = Self { corners, radius: 0.0, bottom, top: bottom + height.into() };
        // Without this feature no shape can be put on a mesh.
        #[cfg(feature = "build")]
        if !shape.is_convex()
            && let Err(corner) = crate::builder::polygon::triangulate_polygon(&shape.corners)
            && shape.clone().checked() != Err(ShapeError::NotFinite)
        {
            let corner = if is_reversed { outline.len() - 1 - corner } else { corner };
            return Err(ShapeError::CrossesItself { corner });
        }
        shape.checked()
    }

    /// The same shape, shifted.
    pub fn moved_by(&self, displacement: impl Point) -> Result<Self, ShapeError> {
        let by = displacement.coordinates();
        let corners = self.corners.iter().map(|&corner| corner + xz(by)).collect();
        Self { corners, radius: self.radius, bottom: self.bottom + by.y, top: self.top + by.y }.checked()
    }

    /// Its outline at the bottom, to draw it by. A cylinder's has 24 corners.
    pub fn outline(&self) -> Vec<DVec3> {
        let round = (0..CYLINDER_CORNERS)
            .map(|corner| libm::sincos(f64::from(corner) * std::f64::consts::TAU / f64::from(CYLINDER_CORNERS)));
        let round = round.map(|(sin, cos)| self.corners[0] + DVec2::new(cos, sin) * self.radius);
        let corners = if self.radius > 0.0 { round.collect() } else { self.corners.clone() };
        corners.into_iter().map(|corner| DVec3::new(corner.x, self.bottom, corner.y)).collect()
    }

    /// If it is a cylinder, the middle of its bottom and its radius.
    pub fn as_cylinder(&self) -> Option<(DVec3, f64)> {
        (self.radius > 0.0).then(|| (DVec3::new(self.corners[0].x, self.bottom, self.corners[0].y), self.radius))
    }

    /// For an airspace, whose obstacles are not on a navmesh's lattice.
    #[doc(hidden)]
    pub fn write_whole(&self, out: &mut Writer) {
        self.corners.write(out);
        [self.radius, self.bottom, self.top].write(out);
    }

    #[doc(hidden)]
    pub fn read_whole(input: &mut Reader<'_>) -> Option<Self> {
        let (corners, [radius, bottom, top]): (Vec<DVec2>, [f64; 3]) = Stored::read(input);
        let has_corners = if radius > 0.0 { corners.len() == 1 } else { corners.len() >= 3 };
        let shape = has_corners.then(|| Self { corners, radius, bottom, top }.checked().ok()).flatten();
        input.require(shape.is_some(), "a shape is not valid");
        shape
    }

    /// From its bottom to its top.
    pub fn height(&self) -> f64 {
        self.top - self.bottom
    }

    /// The horizontal distance from a point to its outline; 0 inside.
    pub fn horizontal_distance(&self, point: impl Point) -> f64 {
        let point = xz(point.coordinates());
        // A ray toward +x from inside crosses an odd number of sides.
        let is_crossed = |&(a, b): &(DVec2, DVec2)| {
            (a.y <= point.y) != (b.y <= point.y) && ((b - a).perp_dot(point - a) > 0.0) == (a.y < b.y)
        };
        if self.sides().filter(is_crossed).count() % 2 == 1 {
            return 0.0;
        }
        let distances = self.sides().map(|(a, b)| nearest_on_segment(point, a, b).distance(point));
        wayfolk_core::math::max(distances.fold(f64::INFINITY, min) - self.radius, 0.0)
    }

    #[cfg(feature = "agents")]
    pub(crate) fn distance_to_segment(&self, from: DVec2, to: DVec2) -> f64 {
        let straddles =
            |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0;
        if self.sides().any(|(a, b)| straddles([a, b], [from, to]) && straddles([from, to], [a, b])) {
            return 0.0;
        }
        let nearest = self.corners.iter().map(|&corner| nearest_on_segment(corner, from, to));
        nearest.chain([from, to]).map(|point| self.horizontal_distance(point)).fold(f64::INFINITY, min)
    }

    /// Whether it overlaps in height with a body whose feet are at `y`.
    #[cfg(feature = "agents")]
    pub(crate) fn is_beside(&self, y: f64, height: f32) -> bool {
        self.bottom < y + f64::from(height) && self.top > y
    }

    /// How far a disc moves from `from` toward `to` before it touches the shape; none if it does not.
    #[cfg(feature = "agents")]
    pub(crate) fn first_contact(&self, from: DVec2, to: DVec2, radius: f64) -> Option<f64> {
        if self.horizontal_distance(from) <= radius {
            return Some(0.0);
        }
        let direction = (to - from).try_normalize()?;
        let reach = radius + self.radius;
        // The grown outline is made of a circle round each corner, and each side moved outward.
        let at_corners = self.corners.iter().filter_map(|&corner| {
            let aside = direction.perp_dot(corner - from);
            (aside.abs() <= reach).then(|| direction.dot(corner - from) - (reach * reach - aside * aside).sqrt())
        });
        let at_sides = self.sides().filter_map(|(a, b)| {
            let along = (b - a).try_normalize()?;
            let approach = along.perp_dot(direction);
            let distance = (along.perp_dot(a - from) - reach) / approach;
            let offset = along.dot(from + direction * distance - a);
            (approach > 0.0 && (0.0..=a.distance(b)).contains(&offset)).then_some(distance)
        });
        at_corners.chain(at_sides).filter(|distance| (0.0..=from.distance(to)).contains(distance)).reduce(min)
    }

    /// A cylinder is, and so is an outline that turns inward only by rounding error.
    pub(crate) fn is_convex(&self) -> bool {
        // A corner that is given twice would hide its turn.
        let corners: Vec<_> = self.sides().filter(|(a, b)| a != b).map(|(a, _)| a).collect();
        let area = signed_area(&corners);
        let turns_left = |corner: usize| {
            let [a, b, c] = [corners.len() - 1, 0, 1].map(|step| corners[(corner + step) % corners.len()]);
            (b - a).perp_dot(c - b) >= -IN_LINE * a.distance(b) * b.distance(c)
        };
        // A star turns the same way at every corner, but goes round more than once.
        let goes_on = |side: &[DVec2]| (side[0] - corners[0]).perp_dot(side[1] - corners[0]) >= -IN_LINE * area;
        (0..corners.len()).all(turns_left) && corners.windows(2).all(goes_on)
    }

    fn sides(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        (0..self.corners.len()).map(|corner| (self.corners[corner], self.corners[(corner + 1) % self.corners.len()]))
    }

    pub(crate) fn checked(self) -> Result<Self, ShapeError> {
        let is_modest = |value: f64| value.abs() <= LARGEST;
        if !(self.corners.iter().all(|corner| is_modest(corner.x) && is_modest(corner.y))
            && [self.radius, self.bottom, self.top].into_iter().all(is_modest))
        {
            return Err(ShapeError::NotFinite);
        }
        let is_wide = if self.corners.len() == 1 {
            self.radius > 0.0
        } else {
            self.radius == 0.0 && signed_area(&self.corners) > 0.0
        };
        if is_wide && self.top > self.bottom { Ok(self) } else { Err(ShapeError::Flat) }
    }
}

/// Twice the area; positive if the corners run anticlockwise.
fn signed_area(corners: &[DVec2]) -> f64 {
    corners.windows(2).map(|side| (side[0] - corners[0]).perp_dot(side[1] - corners[0])).sum()
}
