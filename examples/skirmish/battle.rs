//! Two armies that march, see each other and fight, while buildings go up.

use std::error::Error;
use std::f64::consts::FRAC_PI_2;

use wayfolk::behavior::{Status, Tree};
use wayfolk::{
    Agent, AgentDef, AgentId, Avoidance, Body, DVec3, Formation, NavMesh, Order, Rng, Scene, Shape, Target, World,
};

use super::terrain::{self, DEPTH, WIDTH};

pub const TICK: f64 = 1.0 / 30.0;
/// A building goes up in each so many steps, for each thousand in an army.
const BUILD_EVERY: u32 = 60;
/// The ranks of an army, from the front: their radius, speed and hit points. Each rank is 100 wide.
const RANKS: [(f64, f64, f32); 10] = {
    let (light, heavy, giant) = ((0.35, 4.0, 8.0), (0.5, 3.5, 14.0), (0.7, 3.0, 30.0));
    [light, light, light, light, light, light, heavy, heavy, heavy, giant]
};
/// One giant in so many is a tank.
const TANK_EVERY: u32 = 5;
/// The width of the field for each company, which is about 100 strong.
const FRONTAGE: f64 = 16.0;
const REACH: f64 = 1.8;

const SOLDIER: &str = "root { selector {
    action [Strike] while(IsTargetInRange, 1.8)
    sequence while(CanSeeTarget) { action [Follow, 1.6] until(IsTargetInRange, 1.8) }
    sequence until(CanSeeTarget) { condition [IsTrue, $advancing] action [March, $post] wait }
} }";

/// The game's own data, which leaves get with no lock. It is by the index of an agent's id.
pub struct HitPoints(Vec<f32>);

pub struct Battle {
    pub world: World<NavMesh>,
    hit_points: HitPoints,
    thousands: u32,
    steps: u32,
    rng: Rng,
}

fn enemy_in_reach(agent: &Agent, scene: &Scene<NavMesh>) -> Option<AgentId> {
    let Target::Agent(enemy) = agent.target()? else { return None };
    (f64::from(scene.agent(enemy)?.position().distance(agent.position())) <= 1.1 * REACH).then_some(enemy)
}

impl Battle {
    /// With two armies of so many thousands.
    pub fn new(thousands: u32) -> Result<Self, Box<dyn Error>> {
        let mut world = World::new(terrain::bake(thousands)?);
        let mut leaves = world.leaves();
        leaves.action("Strike", |agent, call| {
            let (scene, damage) = (call.shared(), call.seconds() as f32);
            let Some((enemy, HitPoints(all))) = enemy_in_reach(agent, scene).zip(call.host()) else {
                return Status::Failure;
            };
            let left = &mut all[enemy.index() as usize];
            if *left > 0.0 && *left <= damage {
                scene.commands().despawn(enemy);
            }
            *left -= damage;
            Status::Running
        });
        let tree = Tree::from_mdsl(SOLDIER)?.bind(&leaves)?;

        let mut hit_points = Vec::new();
        for (team, toward) in [(0, 1.0), (1, -1.0)] {
            for (rank, (radius, speed, health)) in (0..).zip(RANKS) {
                for file in 0..100 * thousands {
                    let x = WIDTH / 2.0 - toward * (85.0 + 2.2 * f64::from(rank));
                    let z = 3.0 + (DEPTH * f64::from(thousands) - 6.0) * f64::from(file) / f64::from(100 * thousands);
                    let is_tank = rank == 9 && file % TANK_EVERY == 0;
                    let soldier =
                        AgentDef::at([x, terrain::height(x, z), z]).avoid(Avoidance::Crowd).radius(radius).speed(speed);
                    let soldier = soldier.heading(toward * FRAC_PI_2).turn_radius(if is_tank { 2.5 } else { 0.0 });
                    let soldier =
                        soldier.team(team).watches(1 - team).sight_range(12).sense_interval(0.25).think_interval(0.25);
                    let id = world.spawn(soldier)?;
                    world.set_tree(id, &tree)?;
                    hit_points.push(health);
                }
            }
        }
        // A mesh sets up its search for a size with the first path that weighs costs, which is better done while loading.
        for (radius, ..) in RANKS {
            let view = world.map().view_for(Body::new(radius as f32, world.map().body().height))?;
            _ = view.path([10.0, 0.0, 10.0], [WIDTH - 10.0, 0.0, 10.0]);
        }
        Ok(Self { world, hit_points: HitPoints(hit_points), thousands, steps: 0, rng: Rng::new(2) })
    }

    /// Sends each company, in a box, to the place opposite its own.
    pub fn advance(&mut self) -> Result<(), Box<dyn Error>> {
        let starts: Vec<_> = self.world.agents().map(|agent| (agent.id(), agent.position().as_dvec3())).collect();
        for (id, start) in starts {
            let x = WIDTH / 2.0 + 95.0_f64.copysign(WIDTH / 2.0 - start.x);
            let z = ((start.z / FRONTAGE).floor() + 0.5) * FRONTAGE;
            let post = DVec3::new(x, terrain::height(x, z), z);
            let blackboard = self.world.agent_mut(id)?.blackboard_mut();
            blackboard.set("post", post);
            blackboard.set("advancing", true);
            // The tree gives this same order when it next thinks, which changes nothing.
            self.world.order(id, Order::go_to(post).formation(Formation::Box))?;
        }
        Ok(())
    }

    /// Puts up a building, if it is time to.
    pub fn build(&mut self) -> Result<(), Box<dyn Error>> {
        self.steps += 1;
        if self.steps.is_multiple_of(BUILD_EVERY.div_ceil(self.thousands)) {
            let side = if self.rng.between(0.0, 1.0) < 0.5 { -1.0 } else { 1.0 };
            let [x, z] = [
                WIDTH / 2.0 + side * self.rng.between(20.0, 75.0),
                self.rng.between(0.0, DEPTH * f64::from(self.thousands)),
            ];
            let building =
                Shape::cuboid([x, terrain::height(x, z) - 1.0, z], [6.0, 5.0, 5.0], self.rng.between(0.0, 3.0))?;
            self.world.edit_map(|mesh| mesh.add_obstacle(building))?;
        }
        Ok(())
    }

    pub fn step(&mut self) {
        self.world.step_with(&mut self.hit_points, TICK).expect("the time is valid");
    }
}
