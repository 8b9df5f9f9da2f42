//! A level's triangles, indexed, as what blocks sight in three dimensions.

use std::sync::Arc;

use wayfolk_core::math::xz;
use wayfolk_core::{DVec2, DVec3, Level, Occluder, Point, Sweep};

use crate::bvh::{Bvh, Corners};
use crate::index::{ordered, passes_through};

#[derive(Clone, Copy, Debug)]
struct Triangle(Corners);

impl Triangle {
    fn corners(self) -> [DVec3; 3] {
        self.0.map(Point::coordinates)
    }

    fn blocks(self, from: DVec3, to: DVec3) -> bool {
        let [a, b, c] = self.corners().map(|corner| corner - from);
        let along = to - from;
        // On which side of each edge the line passes. Two triangles that share an edge get the same number for it, with
        // opposite signs, so no line slips between them.
        let sides = [a.cross(b), b.cross(c), c.cross(a)].map(|edge| edge.dot(along));
        let normal = (b - a).cross(c - a);
        (sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0))
            && passes_through(normal.dot(-a), normal.dot(along - a))
    }

    /// Where the horizontal plane at `height` cuts it, if that is a segment.
    fn section(self, height: f64) -> Option<[DVec2; 2]> {
        let corners = self.corners();
        let on_plane = corners.into_iter().filter(|corner| corner.y == height);
        let crossings = (0..3).filter_map(|side| {
            let [a, b] = ordered(corners[side], corners[(side + 1) % 3]);
            let crosses = (a.y < height && b.y > height) || (a.y > height && b.y < height);
            crosses.then(|| a + (b - a) * ((height - a.y) / (b.y - a.y)))
        });
        let mut points = on_plane.chain(crossings).map(xz);
        let ends = [points.next()?, points.next()?];
        points.next().is_none().then_some(ends)
    }
}

/// A level's triangles as they block sight, from both sides. A clone shares them.
#[derive(Clone, Debug)]
pub struct Scenery {
    pub(crate) index: Arc<Bvh>,
}

impl Scenery {
    /// For recorders: its triangles, in no useful order.
    #[doc(hidden)]
    pub fn triangles(&self) -> impl Iterator<Item = [[f32; 3]; 3]> {
        self.index.triangles.iter().copied()
    }

    /// Whether one is a clone of the other.
    #[doc(hidden)]
    pub fn is_shared_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.index, &other.index)
    }

    /// Indexes every triangle of `level`. Leave out of it what can be seen through.
    pub fn new(level: &Level) -> Self {
        Self::of_triangles(level.triangles().iter().map(|&triangle| level.corners(triangle)))
    }

    /// The same of some triangles, whose corners are finite.
    #[doc(hidden)]
    pub fn of_triangles(triangles: impl Iterator<Item = [[f32; 3]; 3]>) -> Self {
        Self { index: Arc::new(Bvh::new(&triangles.collect::<Vec<_>>())) }
    }
}

impl Occluder for Scenery {
    fn blocks(&self, from: DVec3, to: DVec3) -> bool {
        let [from, to] = ordered(from, to);
        self.index.any_along(from, to, 0.0, &mut |corners| Triangle(corners).blocks(from, to))
    }

    fn blocks_sweep(&self, sweep: &Sweep) -> bool {
        self.index.any_within(sweep.bounds(), &mut |corners| sweep.meets(Triangle(corners).corners()))
    }

    fn outlines(&self, eye: DVec3, range: f64, add: &mut dyn FnMut([DVec2; 2])) {
        let reach = DVec3::new(range, 0.0, range);
        self.index.any_within([eye - reach, eye + reach], &mut |corners| {
            if let Some(segment) = Triangle(corners).section(eye.y) {
                add(segment);
            }
            false
        });
    }
}
