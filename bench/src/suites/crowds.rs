//! Crowds against DetourCrowd: the seven scenes, then thousands of agents on the field.

#[path = "../../../examples/crowds/scenes.rs"]
mod scenes;

use anyhow::{Context, Result, ensure};
use wayfolk::{AgentDef, Avoidance, DVec2, DVec3, NavMesh, Order, Place, Rng, World};

use self::scenes::{Measures, Scene, TICK, in_space};
use crate::inputs::{Data, FIELD_SIZE, field};
use crate::memory::bytes_in_use;
use crate::peers::detour_crowd::{ACCELERATION, BEST, CHEAPEST, DetourCrowd, SPEED};
use crate::peers::{Recipe, recast};
use crate::report::{Report, Row};
use crate::timing::{full_or_quick, milliseconds, per_step, sampled};

const RECIPE: Recipe = Recipe::RECAST_DEMO;
const PEER: &str = "DetourCrowd";
const AGENTS: usize = 10_000;
/// Steps are timed in runs of this many, so that each side works in a warm cache, as in a game.
const RUN: usize = 5;
const RUNS: usize = 30;
/// The steps that each side takes, once all have their paths, before it is timed.
const WARMING: usize = 30;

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
    super::skirmish::run(report)?;
    if full_or_quick(true, false) { scale(report) } else { Ok(()) }
}

fn compare_scene(scene: &Scene, report: &Report) -> Result<()> {
    let (level, recipe) = (scene.level(), Recipe::wayfolk_defaults(0.1));
    let mut world = scene.world(wayfolk::bake(&level, &Default::default())?);
    let ours = scene.measure(|| scenes::step(&mut world));
    ensure!(ours.arrived == ours.sent && ours.overlap <= 0.1, "{}: {ours:?}", scene.name);

    let detour = recast::detour(&level, recipe, &Default::default())?;
    let theirs = |range: f32| -> Result<_> {
        let mut crowd = DetourCrowd::new(&detour, scene.walkers.len(), 0.6, BEST)?;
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
    let level = field(FIELD_SIZE)?;
    let [detour, planner] = [(); 2].map(|()| recast::detour(&level, RECIPE, &Default::default()));
    let (detour, mut planner) = (detour?, planner?);
    let warm = |mut world: World<NavMesh>| {
        plan_for_all(&mut world)?;
        (0..WARMING).for_each(|_| step(&mut world));
        anyhow::Ok(world)
    };
    let mut peer = |quality| {
        let mut crowd = DetourCrowd::new(&detour, trips.len(), RECIPE.radius, quality)?;
        trips
            .iter()
            .try_for_each(|trip| crowd.add_with_path(&mut planner, trip.map(Place::position), RECIPE.radius))?;
        (0..WARMING).for_each(|_| crowd.step(TICK));
        anyhow::Ok(crowd)
    };
    let copy = mesh.clone();
    let before = bytes_in_use();
    let mut alone = warm(world(copy, trips)?)?;
    let our_bytes = bytes_in_use() - before;
    let mut best = peer(BEST)?;
    let their_bytes = bytes_in_use() - before - our_bytes;
    let mut cheapest = peer(CHEAPEST)?;
    let planned = format!("{} of the peer's agents have their whole path", best.planned());
    let mut paired = warm(world(mesh.clone(), trips)?)?;
    paired.set_threads(2);
    let mut standing = world(mesh.clone(), trips)?;
    for id in standing.agents().map(|agent| agent.id()).collect::<Vec<_>>() {
        standing.order(id, Order::idle())?;
    }
    // Those that were put on each other move apart first.
    (0..10 * WARMING).for_each(|_| step(&mut standing));

    // What a second core is worth on this machine just now.
    let mut twins = [warm(world(mesh.clone(), trips)?)?, warm(world(mesh.clone(), trips)?)?];
    let mut apart = || std::thread::scope(|scope| twins.iter_mut().for_each(|twin| _ = scope.spawn(|| step(twin))));
    let [one, two, apart, still, theirs, cheap] = per_step(
        RUNS,
        RUN,
        [
            &mut || step(&mut alone),
            &mut || step(&mut paired),
            &mut apart,
            &mut || step(&mut standing),
            &mut || best.step(TICK),
            &mut || cheapest.step(TICK),
        ],
    );
    ensure!(alone.state_hash() == paired.state_hash(), "two threads gave another result");
    let walking = format!("{} of ours still walk at the end", alone.agents().filter(|agent| agent.is_moving()).count());
    report.add(Row::race("10,000 agents: a step", one, PEER, theirs, "ms").note(planned).note(walking));
    report.add(Row::race("the same, against the peer's cheapest avoidance", one, PEER, cheap, "ms"));
    let ceiling = format!("two separate worlds, on a thread each, gain {:.2} times", 2.0 * one.mean / apart.mean);
    report.add(Row::race("the same on two threads", two, "one thread", one, "ms").note(ceiling));
    report.add(Row::race("10,000 that stand: a step", still, "10,000 that walk", one, "ms"));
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
    let mut waiting: Vec<_> = world.agents().map(|agent| agent.id()).collect();
    while !waiting.is_empty() {
        steps.push(milliseconds(|| _ = world.step(TICK)));
        waiting.retain(|&id| world.agent(id).is_ok_and(|agent| agent.order_id().is_some() && agent.route().len() == 0));
        // A go-to keeps no partial path: it would wait, and then fail.
        ensure!(world.events().iter().all(|event| event.kind.name() != "failed"), "an agent found no path");
    }
    Ok(steps)
}

fn step(world: &mut World<NavMesh>) {
    world.step(TICK).expect("the time is valid");
}
