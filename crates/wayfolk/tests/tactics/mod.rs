//! Squads, claims and spatial queries.

mod claims;
mod cutting;
mod queries;
mod squads;

use wayfolk::behavior::Tree;
use wayfolk::{AgentDef, AgentId, Avoidance, DVec3, FloorPlan, Map, NavMesh, PlanSettings, World};

const TICK: f64 = 1.0 / 30.0;
const RADIUS: f64 = 0.4;

/// From its least x and z to its greatest.
type Block = [f64; 4];

fn corners([x0, z0, x1, z1]: Block) -> [[f64; 2]; 4] {
    [[x0, z0], [x1, z0], [x1, z1], [x0, z1]]
}

fn field(floor: Block, walls: &[Block]) -> NavMesh {
    let mut plan = FloorPlan::new();
    plan.add_floor(corners(floor));
    walls.iter().for_each(|&wall| _ = plan.add_wall(corners(wall)));
    NavMesh::from_polygons(&plan, &PlanSettings::for_radius(RADIUS as f32)).unwrap()
}

fn walker(x: f64, z: f64) -> AgentDef {
    AgentDef::at([x, z]).avoid(Avoidance::Crowd)
}

fn at<M: Map>(world: &World<M>, id: AgentId) -> DVec3 {
    world.agent(id).unwrap().pose().0
}

fn run<M: Map>(world: &mut World<M>, seconds: f64) {
    (0..(seconds / TICK).round() as u32).for_each(|_| world.step(TICK).unwrap());
}

fn give_tree<M: Map + 'static>(world: &mut World<M>, id: AgentId, text: &str) {
    world.set_tree(id, &Tree::from_mdsl(text).unwrap().bind(&world.leaves()).unwrap()).unwrap();
}
