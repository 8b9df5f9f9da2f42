//! The ground that a squad covers, by which two that share a road take turns.

use wayfolk_core::DVec3;
use wayfolk_core::space::Extent;

/// Slots of two squads are in each other's way within this many pitches.
const TOO_NEAR: f64 = 1.5;

pub(crate) struct Footprint {
    /// Of its slots: now, and soon.
    points: [Vec<DVec3>; 2],
    /// A box round all those, with the reach.
    bounds: Extent,
    reach: f64,
}

impl Footprint {
    pub(super) fn new(points: [impl Iterator<Item = DVec3>; 2], pitch: f64) -> Self {
        let (points, reach) = (points.map(Vec::from_iter), TOO_NEAR * pitch);
        let bounds = Extent::of(points.iter().flatten().copied()).grown(reach);
        Self { points, bounds, reach }
    }

    /// It waits for one that it would walk into. Where each would walk into the other, or both onto the same ground, the
    /// younger waits.
    pub fn gives_way_to(&self, other: &Self, is_younger: bool) -> bool {
        let reach = self.reach.midpoint(other.reach);
        let meet = |own: usize, theirs: usize| {
            let is_inside = |point: &&DVec3| other.bounds.distance(**point) == 0.0;
            let is_near =
                |point: &DVec3| other.points[theirs].iter().any(|at| at.distance_squared(*point) < reach * reach);
            self.points[own].iter().filter(is_inside).any(is_near)
        };
        self.bounds.meets(other.bounds)
            && match (meet(1, 0), meet(0, 1)) {
                (true, false) => true,
                (false, true) => false,
                (is_mutual, _) => is_younger && (is_mutual || meet(1, 1)),
            }
    }
}
