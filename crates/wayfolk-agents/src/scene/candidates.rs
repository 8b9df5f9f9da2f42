//! Where a query's candidates come from.

use std::f64::consts::TAU;

use wayfolk_core::math::{max, min, xz};
use wayfolk_core::{DVec2, DVec3, Map, Place, Point, Traveler};

use super::state::Scene;
use crate::geometry::{facing, wall_margin};
use crate::search::{Query, Source};
use crate::tactics::slots_of;

/// The spacing grows to give no more than about so many candidates: by default, and whatever is asked.
const MOST: [f64; 2] = [256.0, 16_384.0];
/// A place of cover stands this share of a radius off its wall.
const OFF_THE_WALL: f64 = 0.1;
/// A ring has at least so many.
const LEAST_ROUND: f64 = 8.0;

impl<M: Map> Scene<M> {
    /// They are yet to be put on the ground.
    pub(super) fn candidates(&self, query: &Query, traveler: Traveler<'_>, from: Place) -> Vec<DVec3> {
        let most = MOST[usize::from(query.spacing.is_some())];
        let spacing = max(query.spacing.unwrap_or((traveler.body.height / 2.0).into()), 1e-6);
        match &query.source {
            Source::Points(points) => points.clone(),
            &Source::Ring { center, radii: [inner, outer] } => {
                let by_area = (TAU / 2.0 * (outer * outer - inner * inner) / most).sqrt();
                let spacing = max(spacing, max(by_area, TAU * outer / most));
                let center = self.position_of(center);
                center
                    .map_or_else(Vec::new, |center| self.rings(traveler, center, from.point(), [inner, outer], spacing))
            }
            Source::Marks { name, range } => {
                let marks = self.map.features().all_marks().iter().filter(|mark| mark.has(name));
                let slots = marks.flat_map(|mark| slots_of(&self.map, mark)).map(|slot| slot.point);
                slots.filter(|point| point.distance(from.point()) <= *range).collect()
            }
            &Source::Cover { range } => self.along_walls(traveler, from, range, (spacing, most)),
        }
    }

    /// Each begins on the side of `toward`.
    fn rings(
        &self,
        traveler: Traveler<'_>,
        center: DVec3,
        toward: DVec3,
        [inner, outer]: [f64; 2],
        spacing: f64,
    ) -> Vec<DVec3> {
        let first = xz(toward - center).normalize_or(DVec2::X);
        let middle = self.map.locate(traveler, center);
        let up = middle.and_then(|middle| self.map.normal(middle));
        let (ahead, aside) =
            up.map_or((first.coordinates(), first.perp().coordinates()), |up| up.any_orthonormal_pair());
        let gaps = ((outer - inner) / spacing).round();
        let mut points = Vec::new();
        for ring in 0..=gaps as u32 {
            let radius =
                if gaps > 0.0 { inner + (outer - inner) * f64::from(ring) / gaps } else { inner.midpoint(outer) };
            let count = if radius > 0.0 { max((TAU * radius / spacing).round(), LEAST_ROUND) } else { 1.0 };
            let (turn, mut way) = (facing(TAU / 4.0 - TAU / count), DVec2::X);
            for _ in 0..count as u32 {
                points.push(center + (ahead * way.x + aside * way.y) * radius);
                way = way.rotate(turn);
            }
        }
        points
    }

    fn along_walls(&self, traveler: Traveler<'_>, from: Place, range: f64, (spacing, most): (f64, f64)) -> Vec<DVec3> {
        let mut walls = Vec::new();
        self.plan_for_leaf(|scratch, planning| {
            self.map.walls_near(scratch, traveler, from, range, &mut walls);
            planning.work += walls.len() as u64;
        });
        let (here, height) = (xz(from.point()), from.point().y);
        // Only the part of each that is in range counts.
        walls.retain_mut(|[start, end]| {
            let (along, length) = (*end - *start).normalize_and_length();
            let (nearest, off) = (along.dot(here - *start), along.perp_dot(here - *start));
            let half = max(range * range - off * off, 0.0).sqrt();
            let [first, last] = [max(nearest - half, 0.0), min(nearest + half, length)];
            (*start, *end) = (*start + along * first, *start + along * last);
            first < last
        });
        let spacing = max(spacing, walls.iter().map(|[start, end]| start.distance(*end)).sum::<f64>() / most);
        let off = wall_margin(&self.map, traveler) + OFF_THE_WALL * f64::from(traveler.body.radius);
        let mut points = Vec::new();
        for [start, end] in walls {
            let (along, length) = (end - start).normalize_and_length();
            let count = max((length / spacing).round(), 1.0);
            let at = |part: u32| start + along * (length * (f64::from(part) + 0.5) / count) + along.perp() * off;
            points.extend((0..count as u32).map(|part| at(part).coordinates().with_y(height)));
        }
        points
    }
}
