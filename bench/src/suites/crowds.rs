//! Crowds against DetourCrowd: the seven scenes, then thousands of agents on the field.

#[path = "../../../examples/crowds/scenes.rs"]
mod scenes;

use anyhow::{Context, Result, ensure};
use wayfolk::{AgentDef, Avoidance, DVec2, DVec3, NavMesh, Order, Place, Rng, World};

use self::scenes::{Measures, Scene, TICK, in_space};
use crate::inputs::{Data, FIELD_SIZE, field};
use crate::memory::bytes_in_use;
use crate::peers::detour_crowd::{ACCELERATION, DetourCrowd, SPEED};
use crate::peers::{Recipe, recast};
use crate::report::{Report, Row};
use crate::timing::{full_or_quick, milliseconds, per_step, sampled};

const RECIPE: Recipe = Recipe::RECAST_DEMO;
const PEER: &str = "DetourCrowd";
const AGENTS: usize = 10_000;
/// Steps are timed in runs of this many, so that each side works in a warm cache, as in a game.
const RUN: usize = 5;
const RUNS: usize = 30;

type Trip = [Place; 2];

pub fn run(_: &Data, report: &Report) -> Result<()> {
    sampled(scenes::all(), 4).iter().try_for_each(|scene| compare_scene(scene, report))?;
    let mesh = wayfolk::bake(&field(FIELD_SIZE)?, &RECIPE.for_wayfolk(0))?;
    let trips = trips(&mesh, FIELD_SIZE, AGENTS, f64::INFINITY)?;
    let their_step = compare_steps(&mesh, &trips, report)?;
    let to_one_goal: Vec<_> = trips.iter().map(|trip| [trip[0], trips[0][1]]).collect();
    for (name, trips) in [("10,000 goals", &trips), ("one goal", &to_one_goal)] {
        let steps = plan_for_all(&mut world(mesh.clone(), trips)?)?;
        let row =
            Row::new(format!("mass order to {name}: longest step"), steps.iter().copied().fold(0.0, f64::max), "ms");
        let planned = format!(
            "all have a complete path after {:.2} s; the peer's figure is its median step",
            steps.len() as f64 * TICK
        );
        report.add(row.against(PEER, their_step).note(planned));
    }
    if full_or_quick(true, false) { scale(report) } else { Ok(()) }
}

fn compare_scene(scene: &Scene, report: &Report) -> Result<()> {
    let (level, recipe) = (scene.level(), Recipe::wayfolk_defaults(0.1));
    let mut world = scene.world(wayfolk::bake(&level, &Default::default())?);
    let ours = scene.measure(|| scenes::step(&mut world));
    ensure!(ours.arrived == ours.sent && ours.overlap <= 0.1, "{}: {ours:?}", scene.name);

    let detour = recast::detour(&level, recipe, &Default::default())?;
    let theirs = |range: f32| -> Result<_> {
        let mut crowd = DetourCrowd::new(&detour, scene.walkers.len(), 0.6)?;
        crowd.range = range;
        for walker in &scene.walkers {
            let goal = walker.goal.map(|goal| in_space(goal).as_vec3());
            crowd.add(in_space(walker.at).as_vec3(), goal, walker.radius, scenes::SPEED as f32)?;
        }
        Ok(scene.measure(|| {
            crowd.step(TICK);
            crowd.positions().map(|at| DVec2::new(at.x.into(), at.z.into())).collect()
        }))
    };
    let describe = |who: &str, Measures { sent, arrived, last_arrival, still_after, overlap, .. }| {
        let rest = if still_after < scene.seconds - 1.0 {
            format!("still after {still_after:.1} s")
        } else {
            "never still".into()
        };
        format!(
            "{who}: {arrived} of {sent} arrive, the last at {last_arrival:.1} s; {rest}; worst overlap {:.0}%",
            100.0 * overlap
        )
    };
    let row = Row::new(format!("{}: arrivals within {} s", scene.name, scene.seconds), ours.arrived as f64, "");
    // It picks neighbours from the first 32 that it finds in range, so in a dense crowd a shorter range may serve it better.
    let [demo, short] = [describe(PEER, theirs(12.0)?), describe("with a range of 4 radii", theirs(4.0)?)];
    report.add(row.note(describe("ours", ours)).note(demo).note(short));
    Ok(())
}

/// Gives the peer's median step, in milliseconds.
fn compare_steps(mesh: &NavMesh, trips: &[Trip], report: &Report) -> Result<f64> {
    let (copy, detour) = (mesh.clone(), recast::detour(&field(FIELD_SIZE)?, RECIPE, &Default::default())?);
    let before = bytes_in_use();
    let mut alone = world(copy, trips)?;
    let warming = plan_for_all(&mut alone)?.len();
    let our_bytes = bytes_in_use() - before;
    let mut crowd = DetourCrowd::new(&detour, trips.len(), RECIPE.radius)?;
    trips.iter().try_for_each(|[at, goal]| crowd.add(at.position(), Some(goal.position()), RECIPE.radius, SPEED))?;
    let their_bytes = bytes_in_use() - before - our_bytes;
    (0..warming).for_each(|_| crowd.step(TICK));
    let mut paired = world(mesh.clone(), trips)?;
    paired.set_threads(2);
    plan_for_all(&mut paired)?;

    // What a second core is worth on this machine just now.
    let mut twins = [world(mesh.clone(), trips)?, world(mesh.clone(), trips)?];
    twins.iter_mut().try_for_each(|twin| plan_for_all(twin).map(drop))?;
    let mut apart = || std::thread::scope(|scope| twins.iter_mut().for_each(|twin| _ = scope.spawn(|| step(twin))));
    let [one, two, apart, theirs] = per_step(
        RUNS,
        RUN,
        [&mut || step(&mut alone), &mut || step(&mut paired), &mut apart, &mut || crowd.step(TICK)],
    );
    ensure!(alone.state_hash() == paired.state_hash(), "two threads gave another result");
    let planned = format!("by the end, at {:.1} s, the peer has planned for {} of them", alone.time(), crowd.planned());
    report.add(Row::race("10,000 agents: a step", one, PEER, theirs, "ms").note(planned));
    let ceiling = format!("two separate worlds, on a thread each, gain {:.2} times", 2.0 * one.mean / apart.mean);
    report.add(Row::race("the same on two threads", two, "one thread", one, "ms").note(ceiling));
    let each = |bytes: usize| bytes as f64 / trips.len() as f64;
    report.add(Row::new("memory for an agent", each(our_bytes), "B").against(PEER, each(their_bytes)));
    Ok(theirs.p50)
}

/// Ten times the agents on ten times the area, with trips of the same lengths.
fn scale(report: &Report) -> Result<()> {
    let planned = |times: usize| -> Result<_> {
        let size = FIELD_SIZE * (times as f64).sqrt();
        let mesh = wayfolk::bake(&field(size)?, &RECIPE.for_wayfolk(0))?;
        let trips = trips(&mesh, size, times * AGENTS, 100.0)?;
        let mut world = world(mesh, &trips)?;
        plan_for_all(&mut world).map(|_| world)
    };
    let (mut small, mut large) = (planned(1)?, planned(10)?);
    let [small, large] = per_step(RUNS / 2, RUN, [&mut || step(&mut small), &mut || step(&mut large)]);
    let row = Row::new("100,000 agents at the same density: a step", large.mean, "ms");
    report.add(row.note(format!("{:.1} times the step of 10,000", large.mean / small.mean)));
    Ok(())
}

/// Random starts on a field of this size, each with a goal that it can reach, no farther away than `farthest`.
fn trips(mesh: &NavMesh, size: f64, count: usize, farthest: f64) -> Result<Vec<Trip>> {
    let (view, mut rng) = (mesh.view(), Rng::new(1));
    let ground = view.nearest(DVec3::ZERO).context("the field is empty")?;
    let mut near = |center: DVec3, range: f64| loop {
        let point = DVec3::new(rng.between(-0.5, 0.5), 0.0, rng.between(-0.5, 0.5)) * size;
        let place = (point.distance(center) <= range).then(|| view.nearest(point)).flatten();
        if let Some(place) = place.filter(|&at| at.point().distance(point) < 0.1 && view.is_reachable(ground, at)) {
            break place;
        }
    };
    let trip = |_| {
        let start = near(DVec3::ZERO, size);
        [start, near(start.point(), farthest)]
    };
    Ok((0..count).map(trip).collect())
}

fn world(mesh: NavMesh, trips: &[Trip]) -> Result<World<NavMesh>> {
    let mut world = World::new(mesh);
    for &[at, goal] in trips {
        let id = world.spawn(AgentDef::at(at).speed(SPEED).acceleration(ACCELERATION).avoid(Avoidance::Crowd))?;
        world.order(id, Order::go_to(goal))?;
    }
    Ok(world)
}

/// Steps until all have a complete path, or have arrived, and gives each step's milliseconds.
fn plan_for_all(world: &mut World<NavMesh>) -> Result<Vec<f64>> {
    let mut steps = Vec::new();
    while world.agents().any(|agent| agent.order_id().is_some() && agent.route().next().is_none()) {
        steps.push(milliseconds(|| _ = world.step(TICK)));
        // A go-to keeps no partial path: it would wait, and then fail.
        ensure!(world.events().iter().all(|event| event.kind.name() != "failed"), "an agent found no path");
    }
    Ok(steps)
}

fn step(world: &mut World<NavMesh>) {
    world.step(TICK).expect("the time is valid");
}
