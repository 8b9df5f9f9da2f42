//! Locating a point and sliding from one, on the baked levels, against Detour.

use std::hint::black_box;

use anyhow::{Result, ensure};
use wayfolk::{Rng, Vec3};

use super::levels::{self, Pair, REACH};
use crate::inputs::Data;
use crate::report::{Report, Row};
use crate::timing::{Spread, per_query};

const POINTS: usize = 10_000;
/// One takes little longer than reading the clock, so they are timed in batches.
const BATCH: usize = 20;
/// From a frame's step to a knock-back.
const STRIDES: [f64; 2] = [0.02, 1.0];

pub fn run(data: &Data, report: &Report) -> Result<()> {
    let (mut times, mut names) = (Vec::new(), Vec::new());
    for pair in levels::pairs(data) {
        let pair = pair?;
        times.push(on_level(&pair)?);
        names.push(pair.name);
    }
    let [locate, nearest, slide, along] =
        [0, 1, 2, 3].map(|side| Spread::geometric_mean(times.iter().map(|times| times[side])));
    let least = |side: usize| {
        let ratios = times.iter().map(|times| times[side + 1].mean / times[side].mean).zip(&names);
        ratios
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or_else(String::new, |(ratio, name)| format!("the least ratio is {ratio:.2}×, on {name}"))
    };
    report.add(Row::race("locate a point, geometric mean", locate, "findNearestPoly", nearest, "ns").note(least(0)));
    report.add(
        Row::race("slide, with the height there, geometric mean", slide, "moveAlongSurface", along, "ns")
            .note(least(2)),
    );
    Ok(())
}

/// Ours and theirs for locating, and then for sliding.
fn on_level(Pair { name, mesh, detour }: &Pair) -> Result<Vec<Spread>> {
    let (view, mut random) = (mesh.view(), Rng::new(2));
    let on_both = levels::random_places(mesh).filter_map(|place| {
        // A character's origin is seldom right on the ground.
        let point = place.position() + Vec3::Y * random.between(0.0, 0.3) as f32;
        let (angle, length) = (random.between(0.0, std::f64::consts::TAU), random.between(STRIDES[0], STRIDES[1]));
        let stride = Vec3::new(libm::cos(angle) as f32, 0.0, libm::sin(angle) as f32) * length as f32;
        Some((point, place, detour.locate(point, REACH)?, stride))
    });
    let cases: Vec<_> = on_both.take(POINTS).collect();
    for &(point, place, _, stride) in &cases {
        ensure!(
            view.locate(point).is_some_and(|found| found.point().distance(place.point()) < 0.5),
            "{name}: {point} is misplaced"
        );
        let moved = (view.slide(place, stride).position() - place.position()).with_y(0.0);
        ensure!(moved.length() < stride.length() + 1e-3, "{name}: a slide from {point} goes too far");
    }
    let batch = |batch: usize| cases[batch * BATCH..][..BATCH].iter();
    let times = per_query(
        POINTS / BATCH,
        &mut [
            &mut |at| batch(at).for_each(|case| _ = black_box(view.locate(case.0))),
            &mut |at| batch(at).for_each(|case| _ = black_box(detour.locate(case.0, REACH))),
            &mut |at| batch(at).for_each(|case| _ = black_box(view.slide(case.1, case.3))),
            &mut |at| batch(at).for_each(|case| _ = black_box(detour.slide(case.2, case.3))),
        ],
    );
    Ok(times.into_iter().map(|times| times.scaled(1e3 / BATCH as f64)).collect())
}
