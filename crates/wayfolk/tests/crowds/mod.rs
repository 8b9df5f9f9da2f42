//! Crowds and snapshots through the public API, judged by positions and events alone.

mod access;
mod blocked;
mod chasing;
mod ground;
mod host;
mod jams;
pub mod making_way;
mod manners;
mod masses;
mod passages;
mod snapshots;
mod streams;
mod turning;
mod vehicles;
mod worlds;

use wayfolk::grid::GridSettings;
use wayfolk::{AgentDef, AgentId, Avoidance, DVec3, Event, EventKind, Grid, Map, NavMesh, Order, Point, World};

use crate::navmesh::scenes as levels;

const TICK: f64 = 1.0 / 30.0;
const ARRIVED: EventKind = EventKind::Arrived { fallback: false };

fn member(at: impl Point) -> AgentDef {
    AgentDef::at(at).avoid(Avoidance::Crowd)
}

fn send(world: &mut World<impl Map>, definition: AgentDef, goal: impl Point) -> AgentId {
    let id = world.spawn(definition).unwrap();
    world.order(id, Order::go_to(goal)).unwrap();
    id
}

fn position(world: &World<impl Map>, id: AgentId) -> DVec3 {
    world.agent(id).unwrap().position().as_dvec3()
}

/// Shows the world to `check` after each tick, and gives the events.
fn watch<M: Map>(world: &mut World<M>, seconds: f64, mut check: impl FnMut(&mut World<M>)) -> Vec<Event> {
    let mut events = Vec::new();
    for _ in 0..(seconds / TICK).round() as u32 {
        world.step(TICK).unwrap();
        events.extend(world.events());
        check(world);
    }
    events
}

/// The same, and no two may overlap.
fn run(world: &mut World<impl Map>, seconds: f64) -> Vec<Event> {
    watch(world, seconds, |world| assert!(overlap(world) < 0.02, "at {} s", world.time()))
}

/// The worst, as a share of the summed radii.
fn overlap(world: &World<impl Map>) -> f32 {
    let bodies: Vec<_> = world.agents().map(|agent| (agent.position(), agent.body(world.map()).radius)).collect();
    let pairs = bodies.iter().enumerate().flat_map(|(number, a)| bodies[..number].iter().map(move |b| (a, b)));
    pairs.map(|(a, b)| 1.0 - a.0.distance(b.0) / (a.1 + b.1)).max_by(f32::total_cmp).unwrap_or(0.0)
}

/// The shorter turn from one heading to another.
fn angle_between(from: f64, to: f64) -> f64 {
    libm::remainder(to - from, std::f64::consts::TAU)
}

fn kinds(events: &[Event], id: AgentId) -> Vec<EventKind> {
    events.iter().filter(|event| event.agent == id).map(|event| event.kind).collect()
}

fn arrivals(events: &[Event]) -> usize {
    events.iter().filter(|event| event.kind == ARRIVED).count()
}

/// Unit cells from the origin, where `#` is a wall.
fn grid(rows: &[&str]) -> Grid {
    let settings = GridSettings::cells(rows[0].len() as u32, rows.len() as u32).origin([0.0, 0.0]);
    Grid::from_fn(&settings, |[x, z]| rows[z as usize].as_bytes()[x as usize] == b'#').unwrap()
}

fn hall(width: f64, depth: f64) -> NavMesh {
    levels::Scene::default().floor([0.0, width], [0.0, depth], 0.0).baked()
}
