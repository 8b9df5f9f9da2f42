//! Between the world and cells. A *spot* is a position measured in cells from the grid's low corner.

use glam::{DVec2, IVec2};
use wayfolk_core::Point;
use wayfolk_core::math::plan;

use crate::window::Window;

/// Spots this close touch. It covers the rounding of a conversion from the world.
pub(crate) const TOUCH: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Frame {
    pub origin: DVec2,
    pub cell_size: f64,
    pub size: IVec2,
}

impl Frame {
    #[inline]
    pub fn spot(&self, point: impl Point) -> DVec2 {
        (plan(point.coordinates()) - self.origin) / self.cell_size
    }

    #[inline]
    pub fn point(&self, spot: DVec2) -> DVec2 {
        self.origin + spot * self.cell_size
    }

    #[inline]
    pub fn center(&self, cell: IVec2) -> DVec2 {
        self.point(cell.as_dvec2() + 0.5)
    }

    pub fn bounds(&self) -> [DVec2; 2] {
        [self.origin, self.point(self.size.as_dvec2())]
    }

    /// A cell includes its low edges, and the grid its whole outline.
    #[inline]
    pub fn cell_at(&self, spot: DVec2) -> Option<IVec2> {
        let is_inside = spot.cmpge(DVec2::splat(-TOUCH)).all() && spot.cmple(self.size.as_dvec2() + TOUCH).all();
        // With cells of 0.1, the edge at 0.3 comes to just under 3.
        is_inside.then(|| (spot + 1e-9).as_ivec2().min(self.size - 1))
    }

    /// The cells under the box between two spots, held to the grid.
    pub fn window_over(&self, spots: [DVec2; 2]) -> Window {
        let [low, high] = spots.map(|spot| spot.as_ivec2().clamp(IVec2::ZERO, self.size - 1));
        Window::between(low, high)
    }

    #[inline]
    pub fn window(&self) -> Window {
        Window { low: IVec2::ZERO, size: self.size }
    }
}
