//! Pulls a flight taut, and rounds its corners.
//!
//! It takes turns at two moves, neither of which can bring the body nearer to anything than its radius. One skips all the
//! corners that it can. The other cuts each corner as deep as it can, which leaves two gentler ones.

use wayfolk_core::DVec3;

use crate::space::Space;

const MOST_ROUNDS: u32 = 6;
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
    for _ in 0..MOST_ROUNDS {
        if !cut_corners(points, spare, space.radius, &mut is_clear) {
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
