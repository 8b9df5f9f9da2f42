//! The velocity nearest to a wanted one, within a speed and some half-planes.
//!
//! It is Seidel's incremental method, with the limits in order of importance: one that cannot be met beside those
//! before it is dropped. The first ones all allow standing still, so they are always met.

use wayfolk_core::DVec2;
use wayfolk_core::math::{clamp, max, min};

const SLACK: f64 = 1e-9;

/// A velocity may have at most `most` along the unit vector `toward`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limit {
    pub toward: DVec2,
    pub most: f64,
}

impl Limit {
    #[inline]
    pub fn allows(&self, velocity: DVec2) -> bool {
        velocity.dot(self.toward) <= self.most + SLACK
    }
}

/// The limits that had to be dropped are removed.
pub(super) fn nearest_allowed(wanted: DVec2, speed: f64, limits: &mut Vec<Limit>) -> DVec2 {
    let (mut best, mut kept) = (wanted.clamp_length_max(speed), 0);
    while let Some(&limit) = limits.get(kept) {
        if !limit.allows(best) {
            let Some(nearest) = nearest_on_edge(wanted, speed, limit, &limits[..kept]) else {
                limits.remove(kept);
                continue;
            };
            best = nearest;
        }
        kept += 1;
    }
    best
}

fn nearest_on_edge(wanted: DVec2, speed: f64, edge: Limit, earlier: &[Limit]) -> Option<DVec2> {
    let (foot, along, room) = (edge.toward * edge.most, edge.toward.perp(), speed * speed - edge.most * edge.most);
    let mut high = (room >= 0.0).then(|| room.sqrt())?;
    let mut low = -high;
    for limit in earlier {
        let (rate, left) = (along.dot(limit.toward), limit.most + SLACK / 2.0 - foot.dot(limit.toward));
        if rate > 0.0 {
            high = min(high, left / rate);
        } else if rate < 0.0 {
            low = max(low, left / rate);
        } else if left < 0.0 {
            return None;
        }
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
            let mut point = || DVec2::new(rng.between(-1.5, 1.5), rng.between(-1.5, 1.5));
            let (wanted, given) =
                (point(), [(); 5].map(|()| Limit { toward: point().normalize(), most: point().x.abs() }));
            let mut limits = given.to_vec();
            let found = nearest_allowed(wanted, 1.0, &mut limits);
            let is_allowed = |at: &DVec2| at.length() <= 1.0 + SLACK && given.iter().all(|limit| limit.allows(*at));
            let lattice = (0..101 * 101).map(|at| DVec2::new((at % 101).into(), (at / 101).into()) / 50.0 - 1.0);
            assert!(limits.len() == 5 && is_allowed(&found));
            assert!(lattice.filter(is_allowed).all(|other| other.distance(wanted) >= found.distance(wanted) - 1e-6));
        }
    }

    #[test]
    fn a_limit_that_contradicts_an_earlier_one_is_dropped() {
        let mut limits = vec![Limit { toward: DVec2::X, most: 0.1 }, Limit { toward: DVec2::NEG_X, most: -0.5 }];
        assert_eq!((nearest_allowed(DVec2::X, 1.0, &mut limits), limits.len()), (DVec2::new(0.1, 0.0), 1));
    }
}
