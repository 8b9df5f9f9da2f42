//! Chooses the heights at which to cut a mesh into storeys, so that little of a storey hides the rest of it.

use glam::{DVec2, DVec3};
use wayfolk_core::math::{self, plan};

/// Sample columns along the longer side of the plan.
const COLUMNS: f64 = 200.0;
const MAX_CUTS: usize = 5;
/// A cut must uncover this share of all the ground to be worth a panel.
const WORTHWHILE: f64 = 0.01;

/// The heights of the cuts, rising. There are none if no floor lies over another.
pub fn cuts(triangles: impl Iterator<Item = [DVec3; 3]>, [low, high]: [DVec3; 2]) -> Vec<f64> {
    let size = plan(high - low);
    let spacing = math::max(size.x, size.y) / COLUMNS;
    let mut samples = Vec::new();
    for triangle in triangles {
        sample(triangle.map(|corner| (corner - low) / DVec3::new(spacing, 1.0, spacing)), &mut samples);
    }
    samples.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));

    // A cut anywhere in the gap between two floors of a column uncovers the lower one.
    let stacked = samples.windows(2).filter(|pair| pair[0].0 == pair[1].0 && pair[1].1 - pair[0].1 > spacing / 10.0);
    let mut gaps: Vec<_> = stacked.map(|pair| (pair[0].1, pair[1].1)).collect();
    let mut cuts = Vec::new();
    while cuts.len() < MAX_CUTS {
        let (height, uncovered) = in_most_gaps(&gaps);
        if uncovered as f64 <= WORTHWHILE * samples.len() as f64 {
            break;
        }
        gaps.retain(|&(bottom, top)| height < bottom || height > top);
        cuts.push(low.y + height);
    }
    cuts.sort_by(f64::total_cmp);
    cuts
}

/// Adds the triangle's height in each column that it covers. Its x and z count columns.
fn sample(corners: [DVec3; 3], samples: &mut Vec<([i32; 2], f64)>) {
    let [a, b, c] = corners.map(plan);
    let area = (b - a).perp_dot(c - a);
    let span = |values: [f64; 3]| {
        values.into_iter().fold(f64::MAX, math::min) as i32..=values.into_iter().fold(0.0, math::max) as i32
    };
    for x in span([a.x, b.x, c.x]) {
        for z in span([a.y, b.y, c.y]) {
            // Off centre, so as to miss the diagonals of a regular grid.
            let at = DVec2::new(f64::from(x) + 0.43, f64::from(z) + 0.61);
            let weights = [(b, c), (c, a), (a, b)].map(|(from, to)| (to - from).perp_dot(at - from) / area);
            if area != 0.0 && weights.iter().all(|&weight| weight >= 0.0) {
                samples.push(([x, z], (0..3).map(|corner| weights[corner] * corners[corner].y).sum()));
            }
        }
    }
}

/// The height that lies in the most gaps, and how many those are.
fn in_most_gaps(gaps: &[(f64, f64)]) -> (f64, i32) {
    let mut ends: Vec<_> = gaps.iter().flat_map(|&(bottom, top)| [(bottom, 1), (top, -1)]).collect();
    ends.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let (mut open, mut best) = (0, (0.0, 0));
    for pair in ends.windows(2) {
        open += pair[0].1;
        if open > best.1 {
            best = ((pair[0].0 + pair[1].0) / 2.0, open);
        }
    }
    best
}
