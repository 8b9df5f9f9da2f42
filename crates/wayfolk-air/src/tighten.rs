//! Pulls a flight taut, and rounds its corners.
//!
//! It takes turns at three moves, none of which can bring the body nearer to anything than its radius. One skips all the
//! corners that it can. One cuts each corner as deep as it can, which leaves two gentler ones. The last slides each bend
//! along the edge that it is wrapped round.

use wayfolk_core::DVec3;
use wayfolk_core::math::min;

use crate::space::Space;

const MOST_ROUNDS: u32 = 9;
const MOST_SLIDES: u32 = 2;
/// Corners are of one bend if they are less than this share of the legs before and after them apart.
const SHORT: f64 = 0.6;
/// A bend's edge is sought within this many radii.
const REACH: f64 = 4.0;
/// A corner is left alone if its cosine is above this, and cutting it away could gain less than this share of the flight.
const GENTLE: f64 = 0.85;
const SLIGHT: f64 = 0.004;
/// A cut's depth is halved up to this many times.
const HALVINGS: u32 = 6;

/// Gives how many straight flights it has tested.
pub(crate) fn tighten(space: &Space<'_>, points: &mut Vec<DVec3>, spare: &mut Vec<DVec3>) -> u64 {
    let mut tests = 0;
    let mut is_clear = |from, to| {
        tests += 1;
        space.is_clear(from, to)
    };
    skip_corners(points, &mut is_clear);
    let mut slides = 0..MOST_SLIDES;
    for _ in 0..MOST_ROUNDS {
        let has_cut = cut_corners(points, spare, space.radius, &mut is_clear);
        if !(has_cut || (slides.next().is_some() && slide_bends(space, points, &mut is_clear))) {
            break;
        }
        skip_corners(points, &mut is_clear);
    }
    tests
}

/// From each corner that is kept it goes as far on as it can, by doubling its stride and then halving it.
fn skip_corners(points: &mut Vec<DVec3>, is_clear: &mut impl FnMut(DVec3, DVec3) -> bool) {
    let (last, mut kept, mut at) = (points.len() - 1, 0, 0);
    while at < last {
        let (mut reached, mut blocked, mut stride) = (at + 1, last + 1, 1);
        while reached + 1 < blocked {
            let next = if blocked > last { (reached + stride).min(last) } else { reached.midpoint(blocked) };
            *if is_clear(points[at], points[next]) { &mut reached } else { &mut blocked } = next;
            stride *= 2;
        }
        (kept, at) = (kept + 1, reached);
        points[kept] = points[at];
    }
    points.truncate(kept + 1);
}

/// Tells whether it has cut any.
fn cut_corners(
    points: &mut Vec<DVec3>,
    spare: &mut Vec<DVec3>,
    radius: f64,
    is_clear: &mut impl FnMut(DVec3, DVec3) -> bool,
) -> bool {
    let length: f64 = points.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
    spare.clear();
    spare.push(points[0]);
    for pair in points.windows(2).skip(1) {
        let (before, corner, after) = (spare[spare.len() - 1], pair[0], pair[1]);
        let [back, ahead] = [before - corner, after - corner];
        let gain = back.length() + ahead.length() - before.distance(after);
        let is_sharp = -back.normalize_or_zero().dot(ahead.normalize_or_zero()) < GENTLE;
        let shares = std::iter::successors(Some(0.6), |share| Some(share / 2.0)).take(HALVINGS as usize);
        let cut = shares
            .take_while(|share| share * gain > SLIGHT * length || (is_sharp && share * gain > 0.01 * radius))
            .map(|share| [corner + back * share, corner + ahead * share])
            .find(|&[from, to]| is_clear(from, to));
        spare.extend(cut.as_ref().map_or(&pair[..1], |cut| &cut[..]));
    }
    spare.extend(points.last().filter(|_| points.len() > 1));
    std::mem::swap(points, spare);
    points.len() > spare.len()
}

/// Tells whether it has moved any.
fn slide_bends(space: &Space<'_>, points: &mut [DVec3], is_clear: &mut impl FnMut(DVec3, DVec3) -> bool) -> bool {
    let length: f64 = points.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
    let (mut first, mut has_moved) = (1, false);
    while first + 1 < points.len() {
        let approach = points[first - 1].distance(points[first]);
        let is_long = |leg: usize| points[leg].distance(points[leg + 1]) >= SHORT * approach;
        let last = (first..points.len() - 2).find(|&leg| is_long(leg)).unwrap_or(points.len() - 2);
        let ([before, after], bend) = ([points[first - 1], points[last + 1]], first..last + 1);
        let [head, tail] = [points[first], points[last]];
        first = last + 1;

        // The ways out from the faces at its two ends are both across the edge.
        let away = |at: DVec3| Some((at - space.nearest_solid(at, REACH * space.radius)?.theirs).normalize_or_zero());
        let Some(normal) = away(head) else { continue };
        let pull = (before - head).normalize_or_zero() + (after - tail).normalize_or_zero();
        let crossed = away(tail).filter(|_| tail != head).map(|other| normal.cross(other));
        let along = crossed.filter(|edge| edge.length_squared() > 0.01).unwrap_or(normal.cross(after - before));
        let Some(along) = along.try_normalize().filter(|along| pull.dot(*along).abs() > 0.05) else { continue };

        // Unrolled into a plane, the shortest way is a straight line.
        let [(a, to_a), (b, to_b)] =
            [before - head, after - tail].map(|leg| (leg.dot(along), leg.reject_from_normalized(along).length()));
        let best = along * ((a * to_b + b * to_a) / (to_a + to_b));
        let gain = |shift: DVec3| {
            before.distance(head) + after.distance(tail) - before.distance(head + shift) - after.distance(tail + shift)
        };
        let mut shifts =
            [best, best / 2.0].into_iter().take_while(|&shift| gain(shift) > min(SLIGHT * length, space.radius));
        let Some(shift) = shifts.find(|&shift| {
            let line = || [before].into_iter().chain(points[bend.clone()].iter().map(|&at| at + shift)).chain([after]);
            line().all(|at| space.bounds.distance(at) == 0.0)
                && line().zip(line().skip(1)).all(|(from, to)| is_clear(from, to))
        }) else {
            continue;
        };
        points[bend].iter_mut().for_each(|at| *at += shift);
        has_moved = true;
    }
    has_moved
}
