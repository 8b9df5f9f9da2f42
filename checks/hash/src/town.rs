//! A busy world: trees, senses, every kind of avoidance and of order, on a map that changes as it runs.
//!
//! The tests of snapshots use it too.

use wayfolk::behavior::steering::Replanning;
use wayfolk::behavior::{BoundTree, Tree};
use wayfolk::sight::Scenery;
use wayfolk::{
    Agent, AgentDef, Area, Avoidance, DVec3, Filter, Level, Link, LinkKind, NavMesh, Order, Rng, Scene, Shape,
    TileRange, Tiles, Value, World,
};

pub const TICKS: u32 = 240;

const GUARD: &str = "root { reactive_selector {
    action [MoveToTargetAvoiding] while(CanSeeTarget)
    sequence { condition [HeardNoiseWithin, 1] action [GoToLastHeard] }
    lotto [2, 1] {
        race { action [Wander, 0, 0, 0, 12, 0.1, 0.5] wait [800, 2500] }
        sequence { action [MakeNoise, 9] action [Set, \"has_called\", true] wait [200, 600] }
    }
} }";

pub struct Town {
    pub world: World<NavMesh>,
    pub trees: [BoundTree<Agent, Scene<NavMesh>>; 1],
    /// Those that go and come back.
    tiles: Tiles,
}

impl Town {
    pub fn empty(level: &Level, mesh: NavMesh) -> Self {
        let tiles = mesh.tiles(TileRange::new([0, 0], [0, 0]));
        let mut world = World::new(mesh);
        world.set_scenery(Scenery::new(level));
        let guard = Tree::from_mdsl(GUARD).and_then(|tree| tree.bind(&world.leaves())).expect("the tree is sound");
        Self { world, trees: [guard], tiles }
    }

    /// Makes the host's calls that are due, and steps. They depend on nothing but the tick and the world.
    pub fn play(&mut self, tick: u32) {
        let mut rng = Rng::new(tick.into());
        let [spot, other] = [(); 2].map(|()| self.spot(&mut rng));
        let someone = self.world.agents().nth(tick as usize % 37).map(Agent::id);
        let (world, tiles) = (&mut self.world, &self.tiles);
        match (tick, tick % 24, someone) {
            (0, ..) => self.populate(&mut rng),
            (100, ..) => world.edit_map(|mesh| mesh.unload_tiles(tiles.range())),
            (130, ..) => world.edit_map(|mesh| mesh.load_tiles(tiles)).expect("they are its own"),
            (_, 1 | 13, _) => world.edit_map(|mesh| change(mesh, tick / 12, spot, other)),
            (_, 4, _) => world.make_noise(spot, 15).expect("the noise is valid"),
            (_, 7, Some(id)) => world.push(id, (other - spot) / 10.0).expect("it exists"),
            (_, 10, Some(id)) => world.despawn(id).expect("it exists"),
            (_, 16, _) => _ = world.spawn(AgentDef::at(spot).avoid(Avoidance::Crowd)),
            (_, 19, Some(id)) => _ = world.order(id, Order::go_to(other)),
            (_, 22, _) => _ = world.sight_obstacles_mut().add_circle(spot, 1),
            _ => {}
        }
        self.world.step(if tick % 50 == 49 { 0.13 } else { 1.0 / 30.0 }).expect("the time is valid");
    }

    /// Near the middle, on either storey.
    fn spot(&self, rng: &mut Rng) -> DVec3 {
        let point = DVec3::new(rng.between(-14.0, 14.0), rng.between(-2.0, 4.0), rng.between(-14.0, 14.0));
        self.world.map().view().nearest(point).map_or(point, |place| place.point())
    }

    fn populate(&mut self, rng: &mut Rng) {
        let (market, mut first) = (self.spot(rng), None);
        for number in 0..80_usize {
            let [at, near, far] = [(); 3].map(|()| self.spot(rng));
            let avoidance = [Avoidance::None, Avoidance::sidestep()].get(number % 9).copied();
            let definition = AgentDef::at(at)
                .speed(rng.between(2.0, 5.0))
                .radius([0.4, 0.3][number % 2])
                .avoid(avoidance.unwrap_or(Avoidance::Crowd))
                .priority(u8::from(number % 5 == 0))
                .filter(if number % 11 == 0 { Filter::new().cost(1, 0.5) } else { Filter::new() })
                .sight_range(9)
                .field_of_view(2.5)
                .with("target", first.map_or(Value::Null, Value::from));
            let id = self.world.spawn(definition).expect("the spot is on the map");
            let leader = *first.get_or_insert(id);
            let order = match number % 8 {
                0 => Order::patrol([near, far]).pause(0.2),
                1 => Order::wander(at, 6).pause_between(0.1, 0.4),
                2 => Order::follow(leader),
                3 if number < 20 => Order::flee(leader),
                3..6 => Order::go_to(market),
                6 => Order::go_to(far),
                _ => {
                    self.world.set_tree(id, &self.trees[0]).expect("it exists");
                    self.world.runner_mut(id).expect("it has a tree").set_replanning(Some(Replanning::default()));
                    continue;
                }
            };
            self.world.order(id, order).expect("the order is valid");
        }
    }
}

fn change(mesh: &mut NavMesh, number: u32, spot: DVec3, other: DVec3) {
    let shape = Shape::cuboid(spot, [2.5, 1.5, 1.0], f64::from(number)).expect("the sizes are above 0");
    let oldest = mesh.volumes().next().map(|volume| volume.id);
    match (number % 7, oldest) {
        (0, _) => mesh.add_link(Link::new(LinkKind::Teleporter, spot, other).both_ways()).map(drop),
        (4, _) => mesh.add_link(Link::new(LinkKind::Jump, spot, other).cost(1.0)).map(drop),
        (2, _) => mesh.add_door(shape, number > 7).map(drop),
        (3, _) if number > 12 => mesh.set_area(1, Area::new(3.0, 0)).and_then(|()| mesh.paint_area(shape, 1)).map(drop),
        (5, Some(id)) => mesh.move_volume(id, shape),
        (6, Some(id)) => mesh.remove_volume(id).map(drop),
        _ => mesh.add_obstacle(shape).map(drop),
    }
    .expect("the change is valid");
}
