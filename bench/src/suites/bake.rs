//! Baking against Recast and `rerecast`, the gain from a second thread, and peak memory.

use std::hint::black_box;

use anyhow::{Result, ensure};
use wayfolk::{Level, Vec3};

use crate::inputs::{self, Data, FIELD_SIZE, RECAST_LEVELS};
use crate::memory;
use crate::peers::{Recipe, plan_area, recast, rerecast};
use crate::report::{Report, Row};
use crate::timing::interleave;

const ROUNDS: usize = 7;
const LARGEST_LEVEL: &str = "sauerbraten/zdm2.glb";

pub fn run(data: &Data, report: &Report) -> Result<()> {
    let fine = Recipe { cell: 0.1, cell_height: 0.1, ..Recipe::RECAST_DEMO };
    for recipe in [Recipe::RECAST_DEMO, fine] {
        for name in RECAST_LEVELS {
            against_peers(name, &data.level(name)?, recipe, report)?;
        }
    }
    let field = inputs::field(FIELD_SIZE)?;
    against_peers("300 m field", &field, Recipe::RECAST_DEMO, report)?;
    for recipe in [Recipe::RECAST_DEMO, fine] {
        two_threads("300 m field", &field, recipe, report)?;
    }
    let peak = memory::peak_megabytes(data, LARGEST_LEVEL)?;
    report.add(Row::new(format!("{LARGEST_LEVEL}, peak memory"), peak, "MB").note("default settings, every core"));
    Ok(())
}

fn against_peers(name: &str, level: &Level, recipe: Recipe, report: &Report) -> Result<()> {
    let settings = recipe.for_wayfolk(1);
    let area = |triangles: Vec<[Vec3; 3]>| triangles.into_iter().map(plan_area).sum::<f64>();
    let ours: f64 = wayfolk::bake(level, &settings)?.view().groups().map(|group| f64::from(group.area)).sum();
    let theirs =
        [area(recast::bake(level, recipe)?.triangles()), area(rerecast::triangles(&rerecast::bake(level, recipe)?))];
    // The `agreement` suite compares the meshes closely. This only makes sure that nobody wins by doing less.
    ensure!(ours > 0.8 * theirs[0], "{name}: our area is {ours:.0}, and Recast's {:.0}", theirs[0]);

    let seconds = interleave(
        ROUNDS,
        1,
        [
            &mut |_| drop(black_box(wayfolk::bake(level, &settings))),
            &mut |_| drop(black_box(recast::bake(level, recipe))),
            &mut |_| drop(black_box(rerecast::bake(level, recipe))),
        ],
    );
    for (rival, peer) in ["Recast", "rerecast"].into_iter().enumerate() {
        let row = Row::new(format!("{name}, cell {}", recipe.cell), seconds[0] * 1e3, "ms");
        let areas = format!("area: ours {ours:.0}, theirs {:.0}", theirs[rival]);
        report.add(row.against(peer, seconds[rival + 1] * 1e3).note(areas));
    }
    Ok(())
}

fn two_threads(name: &str, level: &Level, recipe: Recipe, report: &Report) -> Result<()> {
    let bake = |threads| wayfolk::bake(level, &recipe.for_wayfolk(threads));
    ensure!(bake(1)?.to_bytes() == bake(2)?.to_bytes(), "{name}: one thread and two give different bytes");
    let [two, one] = interleave(ROUNDS, 1, [&mut |_| drop(black_box(bake(2))), &mut |_| drop(black_box(bake(1)))]);
    let row = Row::new(format!("{name}, cell {}, two threads", recipe.cell), two * 1e3, "ms");
    report.add(row.against("one thread", one * 1e3).note("the same bytes"));
    Ok(())
}
