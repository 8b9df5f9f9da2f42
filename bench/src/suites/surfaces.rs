//! How the time to build a surface grows, what its paths cost, and what markup costs a navmesh's.

use std::hint::black_box;

use anyhow::{Context, Result, ensure};
use wayfolk::markup::{Markable, Survey};
use wayfolk::sight::Scenery;
use wayfolk::surface::{self, SurfaceSettings};
use wayfolk::{Level, Outcome, PathOptions, Rng, Searcher, Surface};

use crate::inputs::{self, Data};
use crate::report::{Report, Row};
use crate::timing::{full_or_quick, interleave};

const ROUNDS: usize = 3;
const QUERIES: usize = 300;
/// Each of about 10,000, 100,000 and 1,000,000 triangles.
const HILL_SIDES: [u32; 3] = [64, 201, 636];
const FIELD_SIZES: [f64; 3] = [433.0, 1370.0, 4331.0];

pub fn run(data: &Data, report: &Report) -> Result<()> {
    let shrink = full_or_quick(1, 4);
    growth("hills with buildings", HILL_SIDES.map(|side| inputs::hills(side / shrink)), report)?;
    growth("boxes through one quad", FIELD_SIZES.map(|size| inputs::field(size / f64::from(shrink))), report)?;
    ["recast/nav_test.obj", "recast/dungeon.obj"]
        .into_iter()
        .try_for_each(|name| paths(name, &data.level(name)?, report))
}

fn growth(name: &str, [small, medium, large]: [Result<Level>; 3], report: &Report) -> Result<()> {
    let levels = [small?, medium?, large?];
    let mut pieces = [Ok(0); 3];
    let mut rivals = levels.iter().zip(&mut pieces).map(|(level, pieces)| {
        move |_| *pieces = Surface::build(level, &SurfaceSettings::default()).map(|surface| surface.triangles().len())
    });
    let [mut small, mut medium, mut large] = std::array::from_fn(|_| rivals.next().expect("there are three"));
    let seconds = interleave(ROUNDS, 1, [&mut small, &mut medium, &mut large]);
    let counts = levels.each_ref().map(|level| level.triangles().len() as f64);
    let work = counts.map(|count| count * count.ln());
    for size in 0..3 {
        let row = Row::new(format!("{name}, {} triangles", counts[size]), seconds[size] * 1e3, "ms");
        let row = row.against("n log n", seconds[0] * 1e3 * work[size] / work[0]);
        report.add(row.note(format!("cut into {}", pieces[size]?)));
    }
    Ok(())
}

fn paths(name: &str, level: &Level, report: &Report) -> Result<()> {
    let (surface, mesh) = (Surface::build(level, &Default::default())?, wayfolk::bake(level, &Default::default())?);
    let mut marked = mesh.clone();
    let marks = marked.mark_cover_and_ledges(&Survey::default(), &Scenery::new(level))?;
    let (view, mut rng) = (mesh.view(), Rng::new(1));
    let pair = |_| {
        let from = view.random_point(&mut rng)?;
        Some([from, view.random_point_in_group(view.group_of(from)?, &mut rng)?].map(|end| end.point()))
    };
    let pairs: Vec<_> = (0..QUERIES).map(pair).collect::<Option<_>>().context("the level has no ground")?;

    let (pairs, options, mut complete) = (&pairs, &PathOptions::default(), 0);
    let [mut plain, mut among_marks] = [mesh.view(), marked.view()].map(|view| {
        let mut searcher = Searcher::new();
        move |_| pairs.iter().for_each(|&[from, to]| _ = black_box(searcher.path(view, from, to, options)))
    });
    let mut searcher = surface::Searcher::new();
    let mut climbing = |_| {
        let view = surface.view();
        complete =
            pairs.iter().filter(|&&[from, to]| searcher.path(view, from, to).outcome() == Outcome::Complete).count();
    };
    // Apart, since whichever followed the far longer searches on the surface would find the caches cold.
    let [among_marks, plain] = interleave(30 * ROUNDS, 1, [&mut among_marks, &mut plain]);
    let seconds = [interleave(ROUNDS, 1, [&mut climbing])[0], among_marks, plain];
    ensure!(complete == QUERIES, "{name}: {complete} of {QUERIES} paths on the surface are complete");
    let [climbing, among_marks, plain] = seconds.map(|seconds| seconds * 1e6 / QUERIES as f64);
    report.add(Row::new(format!("{name}, a path on the surface"), climbing, "µs").against("our navmesh", plain));
    report
        .add(Row::new(format!("{name}, a navmesh with {marks} marks"), among_marks, "µs").against("with none", plain));
    Ok(())
}
