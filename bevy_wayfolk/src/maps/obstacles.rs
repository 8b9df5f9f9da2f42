//! Obstacles, doors and cost layers as components, and the ground that they take.

use bevy::prelude::*;
use wayfolk::{Shape, ShapeError};

use crate::Plane;

/// Something that agents keep clear of, and that can move without a bake. Like Bevy's primitives, from which it is
/// made with `from`, it is centred on its entity. On a grid it blocks the cells that it overlaps.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component)]
#[require(Transform)]
#[non_exhaustive]
pub enum Obstacle {
    /// It counts as upright, however the entity is turned. In 2D the height is ignored.
    Cylinder {
        /// Half its width.
        radius: f32,
        /// Its whole height.
        height: f32,
    },
    /// A box of this size, which may be turned freely.
    Cuboid(Vec3),
    /// An outline, which may be concave. It counts as upright, however the entity is tilted.
    Prism {
        /// The entity's own x and y in 2D, and its x and z in 3D.
        corners: Vec<Vec2>,
        /// Its whole height. In 2D it is ignored.
        height: f32,
    },
}

/// Makes an [`Obstacle`] a door. Opening and closing it costs far less than moving it. While closed it also blocks
/// sight, on every storey.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default)]
pub struct Door {
    /// Whether agents may pass.
    pub is_open: bool,
}

/// Who opens a closed [`Door`] on a navmesh. They plan through it, and to the others it is a wall. The `Door` itself
/// stays closed: [`OpeningDoor`](crate::OpeningDoor) and [`ClosedDoor`](crate::ClosedDoor) tell when to swing it.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Eq)]
#[reflect(Component)]
#[require(Door)]
#[non_exhaustive]
pub enum OpensFor {
    /// Every agent.
    All,
    /// Those whose [`AreaFilter`](crate::AreaFilter) has one of these names as a [`key`](wayfolk::Filter::key).
    Names(Vec<String>),
}

impl OpensFor {
    pub(crate) fn to_core(&self) -> wayfolk::OpensFor {
        match self {
            Self::All => wayfolk::OpensFor::All,
            Self::Names(names) => wayfolk::OpensFor::names(names),
        }
    }
}

/// Makes an [`Obstacle`] a cost layer, which agents may walk through: the cost of its area is added to the ground's
/// own. It needs a navmesh, and a [`Door`] on the same entity is ignored.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default)]
pub struct CostLayer {
    /// The area whose cost it adds, and by which an [`AreaFilter`](crate::AreaFilter) sets its cost or forbids it.
    pub area: u8,
}

impl From<Cuboid> for Obstacle {
    fn from(cuboid: Cuboid) -> Self {
        Self::Cuboid(cuboid.size())
    }
}

impl From<Cylinder> for Obstacle {
    fn from(Cylinder { radius, half_height }: Cylinder) -> Self {
        Self::Cylinder { radius, height: 2.0 * half_height }
    }
}

impl From<Rectangle> for Obstacle {
    fn from(rectangle: Rectangle) -> Self {
        Self::Cuboid(rectangle.size().extend(0.0))
    }
}

impl From<Circle> for Obstacle {
    fn from(Circle { radius }: Circle) -> Self {
        Self::Cylinder { radius, height: 0.0 }
    }
}

impl From<Polygon> for Obstacle {
    fn from(polygon: Polygon) -> Self {
        Self::Prism { corners: polygon.vertices, height: 0.0 }
    }
}

/// An obstacle in the world, with Y up.
#[derive(Clone)]
pub struct WorldShape {
    pub center: Vec3,
    /// From the centre to three sides. For a cylinder they lie along the world's axes.
    axes: [Vec3; 3],
    is_round: bool,
    /// A prism's corners, from the centre. Its axes only bound them.
    corners: Option<Vec<Vec2>>,
}

impl WorldShape {
    pub fn of(obstacle: &Obstacle, transform: &GlobalTransform, plane: Plane) -> Self {
        let center = plane.upright(transform.translation());
        let matrix = Mat3::from(transform.affine().matrix3);
        let mut own_corners = None;
        let axes = match *obstacle {
            Obstacle::Cuboid(size) => [0, 1, 2].map(|axis| plane.upright(matrix.col(axis) * size[axis] / 2.0)),
            Obstacle::Cylinder { radius, height } => {
                let scale = transform.scale().abs();
                let radius = radius * plane.upright(scale).xz().max_element();
                [Vec3::X * radius, Vec3::Y * height * scale.y / 2.0, Vec3::Z * radius]
            }
            Obstacle::Prism { ref corners, height } => {
                let local = |at: &Vec2| if plane == Plane::Xz { Vec3::new(at.x, 0.0, at.y) } else { at.extend(0.0) };
                let corners = corners.iter().map(|corner| plane.upright(matrix * local(corner)).xz());
                let reach = own_corners.insert(corners.collect::<Vec<_>>()).iter();
                let reach = reach.fold(Vec2::ZERO, |reach, corner| reach.max(corner.abs()));
                [Vec3::X * reach.x, Vec3::Y * height * transform.scale().y.abs() / 2.0, Vec3::Z * reach.y]
            }
        };
        Self { center, axes, is_round: matches!(obstacle, Obstacle::Cylinder { .. }), corners: own_corners }
    }

    /// Whether the two are the same within a tolerance. A physics body at rest jitters, and must not cause an edit in
    /// every frame.
    pub fn is_near(&self, other: &Self, tolerance: f32) -> bool {
        let mut pairs = self.axes.into_iter().zip(other.axes).chain([(self.center, other.center)]);
        let [own, others] = [self, other].map(|shape| shape.corners.as_deref().unwrap_or_default());
        self.is_round == other.is_round
            && own.len() == others.len()
            && own.iter().zip(others).all(|(own, &other)| own.abs_diff_eq(other, tolerance))
            && pairs.all(|(own, other)| own.abs_diff_eq(other, tolerance))
    }

    /// Half of its size along each of the world's axes.
    pub fn reach(&self) -> Vec3 {
        self.axes.iter().map(|axis| axis.abs()).sum()
    }

    /// One with no height is made as tall as `body_height`.
    pub fn shape(&self, body_height: f32) -> Result<Shape, ShapeError> {
        let rise = if self.reach().y > 0.0 { self.reach().y } else { body_height / 2.0 };
        let base = self.center - Vec3::Y * rise;
        let height = f64::from(2.0 * rise);
        if self.is_round {
            return Shape::cylinder(base.to_array(), self.axes[0].x, height);
        }
        let outline = self.corners.clone().unwrap_or_else(|| self.outline());
        let outline = outline.into_iter().map(|corner| (base + Vec3::new(corner.x, 0.0, corner.y)).to_array());
        Shape::prism(&outline.collect::<Vec<_>>(), height)
    }

    /// The box's outline from above, round its centre. Each of its three axes gives two opposite sides, and the sides
    /// go round in the order of their directions. An axis that is nearly vertical gives none.
    fn outline(&self) -> Vec<Vec2> {
        let least = self.reach().xz().max_element() / 1000.0;
        let sides = self.axes.map(|axis| if axis.z < 0.0 { -axis.xz() } else { axis.xz() });
        let mut sides: Vec<_> = sides.into_iter().filter(|side| side.length() > least).collect();
        sides.sort_by(|a, b| b.normalize().x.total_cmp(&a.normalize().x));
        let mut corner = -sides.iter().sum::<Vec2>();
        let steps = sides.iter().copied().chain(sides.iter().map(|&side| -side));
        steps
            .map(|side| {
                corner += 2.0 * side;
                corner
            })
            .collect()
    }
}
