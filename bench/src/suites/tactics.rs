//! Spatial queries against asking of each candidate, and what fleeing and marching cost beside walking.

use std::hint::black_box;

use anyhow::{Context, Result, ensure};
use wayfolk::sight::{Occluder, Scenery};
use wayfolk::{
    AgentDef, AgentId, Avoidance, BakeSettings, DVec3, Formation, NavMesh, Order, Outcome, Query, Rng, Searcher, World,
};

use crate::inputs::{Data, field};
use crate::report::{Report, Row};
use crate::timing::{full_or_quick, per_query, per_step};

const CANDIDATES: usize = 200;
const RANGE: f64 = 15.0;
const TICK: f64 = 1.0 / 30.0;

pub fn run(data: &Data, report: &Report) -> Result<()> {
    let level = field(300.0)?;
    let mesh = wayfolk::bake(&level, &BakeSettings::default())?;
    cover(report, "the field", &level, &mesh)?;
    for name in ["recast/dungeon.obj", "recast/nav_test.obj"] {
        let level = data.level(name)?;
        cover(report, name, &level, &wayfolk::bake(&level, &BakeSettings::default())?)?;
    }
    steps(report, &mesh)
}

fn anywhere(mesh: &NavMesh, rng: &mut Rng) -> DVec3 {
    let polygons: Vec<_> = mesh.view().polygons().collect();
    let corners: Vec<_> = polygons[rng.between(0.0, polygons.len() as f64) as usize].corners().collect();
    corners.iter().map(|corner| corner.as_dvec3()).sum::<DVec3>() / corners.len() as f64
}

/// An agent that its threat can see looks for cover among places along the walls. Both sides are given the same places.
fn cover(report: &Report, name: &str, level: &wayfolk::Level, mesh: &NavMesh) -> Result<()> {
    let (mut world, mut rng) = (World::new(mesh.clone()), Rng::new(1));
    world.set_scenery(Scenery::new(level));
    let eyes = DVec3::Y * 1.6;
    let mut cases: Vec<(AgentId, DVec3, Vec<DVec3>)> = Vec::new();
    while cases.len() < full_or_quick(200, 20) {
        let [here, threat] = [(); 2].map(|()| anywhere(mesh, &mut rng));
        if !(3.0..30.0).contains(&here.distance(threat)) || world.scene().blocks(here + eyes, threat + eyes) {
            continue;
        }
        let id = world.spawn(AgentDef::at(here).eye_height(eyes.y))?;
        let along_walls = world.scene().judge_places(world.agent(id)?, &Query::cover(RANGE).spacing(0.1))?;
        if along_walls.len() >= CANDIDATES {
            cases.push((
                id,
                threat,
                (0..CANDIDATES).map(|nth| along_walls[nth * along_walls.len() / CANDIDATES].point).collect(),
            ));
        }
    }
    let queries: Vec<_> =
        cases.iter().map(|(_, threat, places)| Query::points(places.clone()).hidden_from(*threat)).collect();
    let (view, mut searcher) = (mesh.view(), Searcher::default());
    let mut by_hand = |case: usize| {
        let (id, threat, places) = &cases[case];
        let here = world.agent(*id).map_or(DVec3::ZERO, |agent| agent.pose().0);
        let costs = places.iter().filter_map(|&place| {
            let path = searcher.path(view, here, place, &Default::default());
            (world.scene().blocks(*threat + eyes, place + eyes) && path.outcome() == Outcome::Complete)
                .then(|| path.cost())
        });
        costs.reduce(f64::min)
    };
    for (case, query) in queries.iter().enumerate() {
        // Ours also hides the shoulders, so it may be farther, and never nearer.
        let ours = world.find_place(cases[case].0, query)?.and_then(|best| best.score);
        ensure!(
            ours.is_none_or(|score| by_hand(case).is_some_and(|cost| cost <= 1e-3 - score)),
            "case {case} is wrong"
        );
    }
    let times = per_query(
        cases.len(),
        &mut [
            &mut |case| _ = black_box(world.find_place(cases[case].0, &queries[case])),
            &mut |case| _ = black_box(by_hand(case)),
            &mut |case| _ = black_box(world.find_place(cases[case].0, &Query::cover(RANGE).hidden_from(cases[case].1))),
        ],
    );
    let row = Row::race(
        format!("cover among {CANDIDATES} places, on {name}"),
        times[0],
        "a path and a ray for each",
        times[1],
        "µs",
    );
    report.add(row.note(format!("`Query::cover`, which finds its own places, takes {:.1} µs", times[2].mean)));
    Ok(())
}

/// A hundred crowd agents are kept on the move: each is given its order again when it ends.
fn steps(report: &Report, mesh: &NavMesh) -> Result<()> {
    let middle = mesh.view().nearest([0.0, 0.0, 0.0]).context("the field has no ground")?.point();
    let crowd = |order: fn(&mut Rng, DVec3, AgentId) -> Order| -> Result<_> {
        let (mut world, mut rng) = (World::new(mesh.clone()), Rng::new(2));
        let threat = world.spawn(AgentDef::at(middle).speed(3))?;
        world.order(threat, Order::wander(middle, 20.0))?;
        let mut ids = Vec::new();
        while ids.len() < 100 {
            let at = middle + DVec3::new(rng.between(-12.0, 12.0), 0.0, rng.between(-12.0, 12.0));
            ids.extend(world.spawn(AgentDef::at(at).avoid(Avoidance::Crowd)).ok());
        }
        Ok(move || {
            for &id in &ids {
                if world.agent(id).is_ok_and(|agent| agent.order_id().is_none()) {
                    _ = world.order(id, order(&mut rng, middle, threat));
                }
            }
            _ = world.step(TICK);
        })
    };
    let mut walk = crowd(|rng, middle, _| {
        Order::go_to(middle + DVec3::new(rng.between(-60.0, 60.0), 0.0, rng.between(-60.0, 60.0)))
    })?;
    let mut flee = crowd(|_, _, threat| Order::flee(threat).distance(60.0))?;
    let mut march = crowd(|_, middle, _| Order::go_to(middle + DVec3::X * 100.0).formation(Formation::Box))?;
    let [walking, fleeing, marching] =
        per_step(30, 30, [&mut walk, &mut flee, &mut march]).map(|times| times.scaled(1e3));
    report.add(Row::race("100 flee from a moving threat: a step", fleeing, "100 that walk", walking, "µs"));
    report.add(Row::race("100 march in a box: a step", marching, "100 that walk", walking, "µs"));
    Ok(())
}
