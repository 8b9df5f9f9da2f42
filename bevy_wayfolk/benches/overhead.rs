//! What the plugin adds to a step of 10,000 agents: `cargo bench`.
//!
//! An app and a bare world take turns on the same map and orders, and must end with every agent in the same place.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_wayfolk::prelude::*;
use bevy_wayfolk::wayfolk::{self, AgentDef, Level, NavMesh, Rng};

const AGENTS: usize = 10_000;
const FIELD: f32 = 300.0;
const STEP: Duration = Duration::from_micros(33_333);
/// By then all have a path.
const WARM_UP: usize = 150;
const ROUNDS: usize = 40;
const STEPS_IN_A_ROUND: usize = 10;

fn main() -> Result {
    let mesh = field()?;
    for (avoidance, core_avoidance) in
        [(Avoidance::Crowd, wayfolk::Avoidance::Crowd), (Avoidance::None, wayfolk::Avoidance::None)]
    {
        let (mut bare, mut app, mut empty) = (wayfolk::World::new(mesh.clone()), app(&mesh), plain_app());
        let mut random = Rng::new(2);
        let mut pairs = Vec::new();
        while pairs.len() < AGENTS {
            let [start, goal] = [(); 2]
                .map(|()| mesh.view().random_point(&mut random).expect("the field has ground").position().to_array());
            let definition =
                AgentDef::at(start).heading(std::f32::consts::PI).arrive_radius(0.1_f32).avoid(core_avoidance);
            let id = bare.spawn(definition)?;
            bare.order(id, wayfolk::Order::go_to(goal))?;
            let agent =
                (Agent { avoidance, ..default() }, Transform::from_translation(start.into()), Order::GoTo(goal.into()));
            pairs.push((id, app.world_mut().spawn(agent).id()));
        }

        let mut step = || bare.step(STEP.as_secs_f64()).expect("the time is valid");
        (0..WARM_UP).for_each(|_| (step(), app.update(), empty.update()).0);
        let rounds: Vec<_> =
            (0..ROUNDS).map(|_| [time(&mut step), time(|| app.update()), time(|| empty.update())]).collect();
        let [alone, frame, idle] = [0, 1, 2].map(|side| median(rounds.iter().map(|round| round[side])));
        let added = median(rounds.iter().map(|[alone, frame, _]| 1e3 * (frame - alone) / AGENTS as f64));
        println!("avoidance {avoidance:?}: the bare step takes {alone:.2} ms, and the app's frame {frame:.2} ms");
        println!(
            "    that adds {added:.3} µs an agent, with the {idle:.2} ms of a frame with no plugin and no entities"
        );
        for (id, entity) in pairs {
            let position = app.world().get::<AgentState>(entity).ok_or("an agent is gone")?.position();
            assert_eq!(position.to_array(), bare.agent(id)?.position().to_array());
        }
    }
    Ok(())
}

/// Flat ground, with 400 boxes that nobody stands on.
fn field() -> Result<NavMesh> {
    let (mut level, mut random, mut settings) = (Level::new(), Rng::new(1), wayfolk::BakeSettings::default());
    let mut add = |name, size: Vec3, at: Vec3| -> Result {
        let mesh = Mesh::from(Cuboid::from_size(size)).translated_by(at);
        let corners: Vec<_> = mesh.triangles()?.flat_map(|face| face.vertices.map(Into::into)).collect();
        let triangles: Vec<_> = (0..12).map(|face| [0, 1, 2].map(|corner| 3 * face + corner)).collect();
        Ok(level.add_object(name, &corners, &triangles)?)
    };
    add("ground", vec3(FIELD, 1.0, FIELD), Vec3::NEG_Y / 2.0)?;
    for _ in 0..400 {
        let [x, z, width, depth] = [(); 4].map(|()| random.between(-0.5, 0.5) as f32);
        add("box", vec3(2.5 + 3.0 * width, 6.0, 2.5 + 3.0 * depth), vec3(x, 0.0, z) * (FIELD - 12.0))?;
    }
    settings.treatments.push(("box".into(), wayfolk::Treatment::Unwalkable));
    Ok(wayfolk::bake(&level, &settings)?)
}

fn plain_app() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, AssetPlugin::default()));
    app
}

/// Each of its frames has one step, and propagates transforms.
fn app(mesh: &NavMesh) -> App {
    let mut app = plain_app();
    app.add_plugins(WayfolkPlugin::default())
        .insert_resource(MapSource::from(mesh.clone()))
        .insert_resource(Time::<Fixed>::from_duration(STEP))
        .insert_resource(TimeUpdateStrategy::ManualDuration(STEP / 2));
    // The first frame has no time. The second puts every later one halfway between two steps.
    app.update();
    app.update();
    app.insert_resource(TimeUpdateStrategy::ManualDuration(STEP));
    app
}

/// In milliseconds a step.
fn time(mut step: impl FnMut()) -> f64 {
    let start = Instant::now();
    (0..STEPS_IN_A_ROUND).for_each(|_| step());
    1e3 * start.elapsed().as_secs_f64() / STEPS_IN_A_ROUND as f64
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
