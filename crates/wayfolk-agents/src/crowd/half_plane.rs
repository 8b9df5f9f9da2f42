//! The velocity nearest to a wanted one, within a speed and some half-planes.
//!
//! It is Seidel's incremental method, with the half-planes in order of importance: one that cannot be met beside those
//! before it is dropped. The first ones all allow standing still, so they are always met.

use wayfolk_core::Vec2;
use wayfolk_core::math::{clamp, max, min};

/// Rounding may carry a velocity this share of the top speed over an edge.
pub(super) const SLACK: f32 = 1e-5;

/// A velocity may have at most `most` along the unit vector `toward`.
#[derive(Clone, Copy, Debug)]
pub(super) struct HalfPlane {
    pub toward: Vec2,
    pub most: f32,
}

impl HalfPlane {
    #[inline]
    pub fn allows(&self, velocity: Vec2, speed: f32) -> bool {
        velocity.dot(self.toward) <= self.most + SLACK * speed
    }
}

/// The half-planes that had to be dropped are removed.
#[inline]
pub(super) fn nearest_allowed(wanted: Vec2, speed: f32, planes: &mut Vec<HalfPlane>) -> Vec2 {
    let mut best = wanted.clamp_length_max(speed);
    let mut kept = 0;
    while let Some(&plane) = planes.get(kept) {
        if !plane.allows(best, speed) {
            // The best velocity now lies on this edge, where the earlier half-planes leave an interval.
            let Some(nearest) = nearest_on_edge(wanted, speed, plane, &planes[..kept]) else {
                planes.remove(kept);
                continue;
            };
            best = nearest;
        }
        kept += 1;
    }
    best
}

fn nearest_on_edge(wanted: Vec2, speed: f32, edge: HalfPlane, earlier: &[HalfPlane]) -> Option<Vec2> {
    let foot = edge.toward * edge.most;
    let along = edge.toward.perp();
    let room = speed * speed - edge.most * edge.most;
    let mut high = (room >= 0.0).then(|| room.sqrt())?;
    let mut low = -high;
    for plane in earlier {
        let rate = along.dot(plane.toward);
        let left = plane.most + SLACK / 2.0 * speed - foot.dot(plane.toward);
        // An edge that is parallel to this one allows all of it or none, as a tiny rate does.
        let bound = left / if rate == 0.0 { 1e-20 } else { rate };
        high = min(high, if rate >= 0.0 { bound } else { high });
        low = max(low, if rate < 0.0 { bound } else { low });
    }
    (low <= high).then(|| foot + along * clamp(wanted.dot(along), low, high))
}

#[cfg(test)]
mod tests {
    use wayfolk_core::Rng;

    use super::*;

    #[test]
    fn no_velocity_on_a_fine_lattice_is_allowed_and_nearer() {
        let mut rng = Rng::new(1);
        for _ in 0..200 {
            let mut point = || Vec2::new(rng.between(-1.5, 1.5) as f32, rng.between(-1.5, 1.5) as f32);
            let wanted = point();
            let given = [(); 5].map(|()| HalfPlane { toward: point().normalize(), most: point().x.abs() });
            let mut planes = given.to_vec();
            let found = nearest_allowed(wanted, 1.0, &mut planes);
            let is_allowed = |at: &Vec2| at.length() <= 1.0 + SLACK && given.iter().all(|plane| plane.allows(*at, 1.0));
            let lattice = (0..101 * 101u16).map(|at| Vec2::new((at % 101).into(), (at / 101).into()) / 50.0 - 1.0);
            assert!(planes.len() == 5 && is_allowed(&found));
            assert!(lattice.filter(is_allowed).all(|other| other.distance(wanted) >= found.distance(wanted) - 1e-4));
        }
    }

    #[test]
    fn a_half_plane_that_contradicts_an_earlier_one_is_dropped() {
        let mut planes = vec![HalfPlane { toward: Vec2::X, most: 0.1 }, HalfPlane { toward: Vec2::NEG_X, most: -0.5 }];
        assert_eq!((nearest_allowed(Vec2::X, 1.0, &mut planes), planes.len()), (Vec2::new(0.1, 0.0), 1));
    }
}
