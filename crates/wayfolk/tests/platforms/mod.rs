//! Ground that moves.

mod joining;
mod riding;
mod stops;

use wayfolk::{AgentDef, AgentId, Avoidance, DVec3, NavMesh, World};

use crate::navmesh::scenes::Scene;

const TICK: f64 = 1.0 / 30.0;

/// Round its origin.
fn deck(width: f64, depth: f64) -> NavMesh {
    Scene::default().floor([-width / 2.0, width / 2.0], [-depth / 2.0, depth / 2.0], 0.0).baked()
}

/// One bank ends at x = 0, and the other begins at `far`, at a height.
fn banks(far: f64, height: f64) -> World<NavMesh> {
    let mut scene = Scene::default();
    World::new(scene.floor([-20.0, 0.0], [-10.0, 10.0], 0.0).floor([far, far + 20.0], [-10.0, 10.0], height).baked())
}

fn walker(at: impl wayfolk::Point) -> AgentDef {
    AgentDef::at(at).speed(2).avoid(Avoidance::Crowd)
}

fn at(world: &World<NavMesh>, id: AgentId) -> DVec3 {
    world.agent(id).unwrap().pose().0
}

fn run(world: &mut World<NavMesh>, seconds: f64) {
    (0..(seconds / TICK).round() as u32).for_each(|_| world.step(TICK).unwrap());
}

/// The crowd may squeeze bodies by a twentieth.
fn assert_apart(world: &World<NavMesh>) {
    let points: Vec<_> = world.agents().map(|agent| agent.pose().0).collect();
    for (nth, point) in points.iter().enumerate() {
        let other = points[..nth].iter().find(|other| other.distance(*point) < 0.76);
        assert!(other.is_none(), "{point} and {other:?} at {:.2} s", world.time());
    }
}
