//! Why there is no flight.

use wayfolk_core::math::clamp;
use wayfolk_core::{Body, Cause, DVec3, Explain, Explanation, Outcome, Shortfall, Traveler, VolumeId};

use crate::airspace::Airspace;
use crate::search::Searcher;

/// The radius that would do is found by halving this many times.
const BISECTIONS: u32 = 10;
/// The narrow place is sought at no more points than this of each leg.
const MOST_SAMPLES: f64 = 256.0;

impl Explain for Airspace {
    /// It takes the limits away, then the obstacles, and then shrinks the body, until a flight gets through.
    fn explain(&self, traveler: Traveler<'_>, from: DVec3, to: DVec3) -> Option<Explanation> {
        let mut searcher = Searcher::default();
        let mut fly = |air: &Self, traveler: Traveler<'_>| searcher.path(air, traveler, from, to).clone();
        let flight = fly(self, traveler);
        let end = flight.points.last().copied().unwrap_or(from);
        let obstacle_at = |point: DVec3| self.obstacles.around(point).map(|(id, _)| VolumeId::from_number(id));
        match flight.outcome {
            Outcome::Complete => return None,
            Outcome::Partial(_) if self.bounds.distance(to) > 0.0 => {
                return Some(Explanation::new(Cause::OutsideAirspace, to));
            }
            Outcome::StartOffMap | Outcome::Partial(Shortfall::GoalOffMap) => {
                let point = if flight.outcome == Outcome::StartOffMap { from } else { to };
                let cause = match obstacle_at(point) {
                    _ if self.bounds.distance(point) > 0.0 => Cause::OutsideAirspace,
                    Some(id) => Cause::Obstacle(id),
                    None if self.space(traveler).bounds.distance(point) > 0.0 => Cause::OutsideLimits,
                    None => Cause::TooNearWall,
                };
                return Some(Explanation::new(cause, point));
            }
            _ => {}
        }

        let unlimited = Traveler::from(traveler.body);
        if fly(self, unlimited).outcome.is_whole() {
            return Some(Explanation::new(Cause::OutsideLimits, end));
        }
        let bare = Self { obstacles: Default::default(), ..self.clone() };
        let open = fly(&bare, unlimited);
        if let Some(obstacles) = self.obstacles.scenery(self).filter(|_| open.outcome.is_whole()) {
            let radius = traveler.body.radius.into();
            let met = open.points.windows(2).find_map(|leg| obstacles.tightest(leg[0], leg[1], radius))?.theirs;
            let distance = |shape: &wayfolk_mesh::Shape| shape.horizontal_distance(met);
            let (id, _) = self.obstacles().min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)))?;
            return Some(Explanation::new(Cause::Obstacle(id), met));
        }

        let (mut fits, mut too_wide, mut best) = (0.0, traveler.body.radius, None);
        for _ in 0..BISECTIONS {
            let radius = Explanation::round_for_display(f64::from(fits + too_wide) / 2.0, false);
            let narrower = fly(&bare, Body::flying(radius).into());
            *if narrower.outcome.is_whole() { &mut fits } else { &mut too_wide } = radius;
            best = Some(narrower).filter(|flight| flight.outcome.is_whole()).or(best);
        }
        let Some(narrower) = best else { return Some(Explanation::new(Cause::Enclosed, to)) };
        // A taut flight touches every corner, so the narrow place is where the whole body must move farthest to be clear.
        let space = bare.space(unlimited);
        let parts = |leg: &[DVec3]| clamp(2.0 * leg[0].distance(leg[1]) / space.radius, 1.0, MOST_SAMPLES) as u32;
        let samples = narrower.points.windows(2).flat_map(|leg| {
            (0..parts(leg)).map(move |part| leg[0].lerp(leg[1], f64::from(part) / f64::from(parts(leg))))
        });
        let shifts = samples.map(|point| (space.settle(point).map_or(f64::INFINITY, |at| at.distance(point)), point));
        let narrow = shifts.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, point)| point);
        Some(Explanation::new(Cause::TooNarrow, narrow.unwrap_or(end)).with_size(Some(fits), None))
    }
}
