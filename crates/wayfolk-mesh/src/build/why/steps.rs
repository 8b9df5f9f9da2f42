//! Why two islands of the floor are apart.
//!
//! The islands and the surfaces that the bake left out make a graph, joined where they lie side by side. The way
//! through it whose worst hindrance is least says what to change. With no such way, the answer is the nearest approach.

use std::collections::BTreeMap;

use glam::DVec3;
use wayfolk_core::math::{max, plan};
use wayfolk_core::{Cause, Explanation, MinHeap, Place};

use super::Omission;
use crate::NONE;
use crate::build::Refusal;
use crate::lattice::floor;
use crate::search::Reachable;
use crate::view::View;

/// Spots this many cells apart in x and z are side by side. The floor's border may be a cell from where it was traced.
const SIDE_BY_SIDE: f64 = 1.6;
/// The order in which hindrances are preferred. A measure below 1 is added to each.
const STEP: f64 = 1.0;
const LOW: f64 = 2.0;
const STEEP: f64 = 3.0;
const BARRED: f64 = 4.0;

/// A spot on the border of an island, or a cell that was left out.
#[derive(Clone, Copy)]
struct Spot {
    point: DVec3,
    island: u32,
    omission: Option<Omission>,
}

impl View<'_> {
    /// `end` is where the partial path ends.
    pub(super) fn why_apart(self, start: Place, goal: Place, end: DVec3) -> Explanation {
        let (view, mut reachable) = (self.unbarred(), Reachable::default());
        reachable.begin(&view, view.spot(start).as_slice());
        reachable.finish(&view);
        let mut is_ours = vec![false; self.floor.islands.count as usize];
        reachable.faces(&view).for_each(|face| is_ours[self.floor.island_of(face) as usize] = true);
        let theirs = self.floor.island_of(self.polygons.convex(goal.cell()).sheet);

        let spots = self.spots();
        let is_start = |spot: &Spot| is_ours.get(spot.island as usize) == Some(&true);
        self.least_hindrance(&spots, &is_start, theirs).unwrap_or_else(|| {
            let borders = [&is_start as &dyn Fn(&Spot) -> bool, &|spot| spot.island == theirs];
            let [ours, theirs] =
                borders.map(|counts| spots.iter().filter(|spot| counts(spot)).map(|spot| spot.point).collect());
            let [at, beyond] = nearest_pair(ours, theirs, end).unwrap_or([end, goal.point()]);
            Explanation::new(Cause::Gap, at).with_beyond(Some(beyond))
        })
    }

    fn spacing(self) -> f64 {
        self.mesh.cell().map_or(self.level_tolerance() / 2.0, f64::from)
    }

    fn spots(self) -> Vec<Spot> {
        let (mut spots, spacing) = (Vec::new(), self.spacing());
        for &slot in &self.floor.order {
            for edge in self.floor.tile(slot).faces.clone().flat_map(|face| 3 * face..3 * face + 3) {
                if self.floor.twin(edge) == NONE {
                    let [from, to] = self.floor.ends(edge).map(|end| self.to_world(end.at.as_dvec2(), end.y.into()));
                    let (count, island) =
                        (((from.distance(to) / spacing) as u32).min(256) + 1, self.floor.island_of(edge / 3));
                    let point = |part| from.lerp(to, f64::from(part) / f64::from(count));
                    spots.extend((0..count).map(|part| Spot { point: point(part), island, omission: None }));
                }
            }
            for omission in
                self.omissions(slot).filter(|omission| !matches!(omission.refusal, Refusal::Solid | Refusal::Underside))
            {
                let cells = 0..((omission.high.x - omission.low.x) / spacing + 0.5) as u32;
                let point = |cell| {
                    omission.low.midpoint(omission.high).with_x(omission.low.x + (f64::from(cell) + 0.5) * spacing)
                };
                spots.extend(cells.map(|cell| Spot { point: point(cell), island: NONE, omission: Some(omission) }));
            }
        }
        spots
    }

    /// A widest-path search: Dijkstra's, with the greatest hindrance so far in place of the sum.
    fn least_hindrance(self, spots: &[Spot], is_start: &dyn Fn(&Spot) -> bool, goal: u32) -> Option<Explanation> {
        let reach = SIDE_BY_SIDE * f64::from(self.mesh.cell()?);
        let square_of = |point: DVec3| (plan(point) / reach).to_array().map(floor);
        let (mut squares, mut islands) = (BTreeMap::<_, Vec<usize>>::new(), BTreeMap::<_, Vec<usize>>::new());
        // For each spot, the worst hindrance on the best way to it, and the step where that is.
        let (mut worst, mut open) = (vec![(f64::INFINITY, [0; 2]); spots.len()], MinHeap::default());
        for (number, spot) in spots.iter().enumerate() {
            squares.entry(square_of(spot.point)).or_default().push(number);
            islands.entry(spot.island).or_default().push(number);
            if is_start(spot) {
                worst[number].0 = 0.0;
                open.push(0.0, number as u32);
            }
        }
        islands.remove(&NONE);
        while let Some((hindrance, number)) = open.pop() {
            let (number, spot) = (number as usize, spots[number as usize]);
            if hindrance > worst[number].0 {
                continue;
            }
            if spot.island == goal {
                return (hindrance > 0.0).then(|| self.explain_step(worst[number].1.map(|end| spots[end]), hindrance));
            }
            let [x, z] = square_of(spot.point);
            let near = (-1..2)
                .flat_map(|dx| (-1..2).map(move |dz| [x + dx, z + dz]))
                .filter_map(|key| squares.get(&key))
                .flatten();
            let near = near.filter(|&&other| {
                plan(spots[other].point - spot.point).abs().to_array().iter().all(|&apart| apart <= reach)
            });
            let steps = near.filter_map(|&other| Some((other, self.hindrance(&spot, &spots[other])?)));
            let on_foot = islands.remove(&spot.island).unwrap_or_default().into_iter().map(|other| (other, 0.0));
            for (other, own) in steps.chain(on_foot) {
                if max(hindrance, own) < worst[other].0 {
                    worst[other] = if own > hindrance { (own, [number, other]) } else { worst[number] };
                    open.push(worst[other].0, other as u32);
                }
            }
        }
        None
    }

    /// What hinders a step between two spots that are side by side; none if no setting would allow it.
    fn hindrance(self, from: &Spot, to: &Spot) -> Option<f64> {
        let specification = &self.mesh.specification;
        let (rise, height) = ((from.point.y - to.point.y).abs(), f64::from(specification.body.height));
        let is_high = rise > f64::from(specification.climb) + self.spacing() / 8.0;
        let steepest = [from, to]
            .iter()
            .filter_map(|spot| spot.omission)
            .filter(|omission| omission.refusal == Refusal::Steep)
            .map(|omission| omission.measure)
            .max();
        match (to.omission.map(|omission| omission.refusal), steepest) {
            (_, Some(degrees)) => {
                let slope = libm::tan(f64::from(degrees.min(85)).to_radians());
                let is_joined =
                    rise <= f64::from(specification.climb) + height / 4.0 + 2.0 * SIDE_BY_SIDE * self.spacing() * slope;
                (is_joined && degrees <= 85).then(|| STEEP + f64::from(degrees) / 100.0)
            }
            _ if rise > 0.9 * height => None,
            (Some(Refusal::Marked), _) => Some(BARRED),
            (Some(Refusal::Low), _) => (!is_high).then_some(LOW),
            _ if is_high => Some(STEP + rise / height),
            // Two floors on one level that are not joined have a wall between them.
            _ => (from.omission.is_some() || to.omission.is_some()).then_some(0.0),
        }
    }

    fn explain_step(self, [from, to]: [Spot; 2], hindrance: f64) -> Explanation {
        let is_cause = |spot: &&Spot| {
            spot.omission.is_some_and(|omission| hindrance as u8 != STEEP as u8 || omission.refusal == Refusal::Steep)
        };
        match [&to, &from]
            .into_iter()
            .filter(is_cause)
            .max_by_key(|spot| spot.omission.map(|omission| (omission.refusal != Refusal::Ledge, omission.measure)))
        {
            Some(&Spot { point, omission: Some(omission), .. }) if hindrance >= LOW => {
                self.explain_omission(omission, point)
            }
            _ => {
                let rise = (from.point.y - to.point.y).abs() + self.spacing() / 8.0;
                Explanation::new(Cause::StepTooHigh, from.point)
                    .with_beyond(Some(to.point))
                    .with_bake(Some(Explanation::tidy(rise, true)), None)
            }
        }
    }
}

/// The two points, one of each list, that are nearest to each other. Of pairs that are about as near, it is the one
/// nearest to `hint`.
fn nearest_pair(mut ours: Vec<DVec3>, mut theirs: Vec<DVec3>, hint: DVec3) -> Option<[DVec3; 2]> {
    ours.sort_by(|a, b| a.distance_squared(hint).total_cmp(&b.distance_squared(hint)));
    theirs.sort_by(|a, b| a.x.total_cmp(&b.x));
    let (mut best, mut least) = (None, f64::INFINITY);
    for point in ours {
        let limit = 0.98 * least;
        let column = &theirs[theirs.partition_point(|other| other.x < point.x - limit)..];
        let column = column.iter().take_while(|other| other.x <= point.x + limit);
        let nearest = column.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)));
        if let Some(&other) = nearest.filter(|other| other.distance(point) < limit) {
            (best, least) = (Some([point, other]), other.distance(point));
        }
    }
    best
}
