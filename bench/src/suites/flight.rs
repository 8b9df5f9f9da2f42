//! Flights against A* on voxels of the same size, fliers against walkers, and what a platform's move costs.

#[path = "../../../crates/wayfolk/tests/flight/voxels.rs"]
mod voxels;

use std::hint::black_box;

use anyhow::{Result, ensure};
use wayfolk::air::Searcher;
use wayfolk::grid::turns::Planner;
use wayfolk::{
    AgentDef, Airspace, Avoidance, BakeSettings, DVec3, FloorPlan, NavMesh, Order, Outcome, PlanSettings, Platform,
    PlatformPose, Rng, World,
};

use self::voxels::Course;
use crate::inputs::{Data, field, listed_levels};
use crate::memory::bytes_in_use;
use crate::report::{Report, Row};
use crate::timing::{Spread, full_or_quick, milliseconds, per_query, per_step, sampled};

const TICK: f64 = 1.0 / 30.0;
const MOST_VOXELS: u64 = 40_000_000;

pub fn run(data: &Data, report: &Report) -> Result<()> {
    let mesh = steps(report)?;
    platforms(report, &mesh)?;
    for name in ["Simple", "Complex"] {
        let file = data.folder()?.join(format!("grid/voxel/{name}.3dmap"));
        flights(report, name, &Course::of_voxel_map(&file, full_or_quick(50, 500)))?;
    }
    for (name, _) in sampled(listed_levels(), 6) {
        if let Some(course) = Course::of_level(data.level(name)?, full_or_quick(8, 3), MOST_VOXELS) {
            flights(report, name, &course)?;
        }
    }
    Ok(())
}

fn flights(report: &Report, name: &str, course: &Course) -> Result<()> {
    let Course { air, voxels, trips, .. } = course;
    let (mut searcher, mut planner, mut path) = (Searcher::default(), Planner::new(), Vec::new());
    let (mut ratio, mut missed) = (0.0, 0);
    for (ends, length) in trips {
        let flight = searcher.path(air, air.body(), course.center(ends[0]), course.center(ends[1]));
        missed += usize::from(flight.outcome() != Outcome::Complete);
        ratio += if flight.outcome() == Outcome::Complete { flight.length() / (length * air.cell()) } else { 0.0 };
    }
    ensure!(missed * 10 <= trips.len(), "{missed} flights on {name} do not arrive");
    let ours = per_query(
        trips.len(),
        &mut [&mut |trip| {
            let [from, to] = trips[trip].0.map(|cell| course.center(cell));
            black_box(searcher.path(air, air.body(), from, to));
        }],
    );
    // On a level one of these can take seconds, so each is timed once, with its memory warm from the first.
    let mut search =
        |[from, to]: [_; 2]| 1e3 * milliseconds(|| _ = black_box(planner.find_path(voxels, from, to, &mut path)));
    search(trips[0].0);
    let theirs = Spread::of(trips.iter().map(|trip| search(trip.0)).collect());
    let row = Row::race(format!("{name}: a flight"), ours[0], "voxel A*", theirs, "µs");
    let ratio = ratio / (trips.len() - missed) as f64;
    report.add(row.note(format!("{ratio:.3} of the length; {missed} of {} do not arrive", trips.len())));

    let before = bytes_in_use();
    let copy = voxels.clone();
    let of_cells = bytes_in_use() - before;
    drop(planner);
    let theirs = before + 2 * of_cells - bytes_in_use();
    drop(copy);
    let mut settings = wayfolk::air::AirSettings::default();
    (settings.cell, settings.bounds) = (Some(air.cell()), Some(air.bounds()));
    let building = milliseconds(|| _ = black_box(Airspace::new(&course.level, &settings)));
    let row =
        Row::new(format!("{name}: memory, with the search's"), (air.memory() + searcher.memory()) as f64 / 1e6, "MB");
    report.add(row.against("voxel A*", theirs as f64 / 1e6).note(format!("built in {building:.0} ms")));
    Ok(())
}

/// A thousand agents cross the middle of the field, and each is sent on when it arrives.
fn steps(report: &Report) -> Result<NavMesh> {
    let level = field(300.0)?;
    let mesh = wayfolk::bake(&level, &BakeSettings::default())?;
    let air = Airspace::new(&level, &Default::default())?;
    let crowd = |flies: bool| -> Result<_> {
        let (mut world, mut rng) = (World::new(mesh.clone()), Rng::new(2));
        if flies {
            world.set_airspace(air.clone());
        }
        let mut anywhere = move || {
            let height = if flies { rng.between(1.0, 6.0) } else { 0.0 };
            DVec3::new(rng.between(-50.0, 50.0), height, rng.between(-50.0, 50.0))
        };
        let mut ids = Vec::new();
        while ids.len() < 1000 {
            let agent = AgentDef::at(anywhere()).speed(3.5).avoid(Avoidance::Crowd);
            ids.extend(world.spawn(if flies { agent.flies() } else { agent }).ok());
        }
        Ok(move || {
            for &id in &ids {
                if world.agent(id).is_ok_and(|agent| agent.order_id().is_none()) {
                    _ = world.order(id, Order::go_to(anywhere()));
                }
            }
            _ = world.step(TICK);
        })
    };
    let [flying, walking] = per_step(30, 30, [&mut crowd(true)?, &mut crowd(false)?]).map(|times| times.scaled(1e3));
    report.add(Row::race("1,000 fliers: a step", flying, "1,000 walkers", walking, "µs"));
    Ok(mesh)
}

/// Each turns as it sails beside the field, with nobody on it.
fn platforms(report: &Report, mesh: &NavMesh) -> Result<()> {
    let ship = |side: u32| -> Result<_> {
        let mut plan = FloorPlan::new();
        let square = |x: f64, z: f64, size: f64| [[x, z], [x + size, z], [x + size, z + size], [x, z + size]];
        plan.add_floor(square(0.0, 0.0, 4.0 * f64::from(side)));
        for [x, z] in (0..side * side).map(|cabin| [cabin % side, cabin / side].map(|at| 4.0 * f64::from(at) + 1.5)) {
            plan.add_wall(square(x, z, 1.0));
        }
        let mut world = World::new(mesh.clone());
        let id = world.add_platform(Platform::new(NavMesh::from_polygons(&plan, &PlanSettings::for_radius(0.4))?))?;
        Ok(move || {
            _ = world.move_platform(id, PlatformPose::at([200.0, 0.0, world.time()]).heading(world.time() / 100.0));
            _ = world.step(TICK);
        })
    };
    let [large, small] = per_step(30, 300, [&mut ship(50)?, &mut ship(2)?]).map(|times| times.scaled(1e3));
    report.add(Row::race("a platform of 200 × 200 m moves: a step", large, "one of 8 × 8 m", small, "µs"));
    Ok(())
}
