//! Points as callers have them.

use glam::{DVec3, Vec3};

/// Anything that can be given as a point or a displacement: an array, a `glam` vector or a `mint` type.
///
/// Arrays and `mint` work whichever version of `glam` the host uses.
pub trait Point: Copy {
    /// The coordinates, with y up.
    fn coordinates(self) -> DVec3;
}

impl Point for DVec3 {
    fn coordinates(self) -> DVec3 {
        self
    }
}

impl Point for [f64; 3] {
    fn coordinates(self) -> DVec3 {
        self.into()
    }
}

macro_rules! single_precision_points {
    ($($type:ty),*) => {$(
        impl Point for $type {
            fn coordinates(self) -> DVec3 {
                Vec3::from(self).as_dvec3()
            }
        }
    )*};
}

single_precision_points!(Vec3, [f32; 3], mint::Vector3<f32>, mint::Point3<f32>);
