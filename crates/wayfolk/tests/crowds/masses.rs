//! Many agents: the planning budget, threads and memory.

use std::cell::Cell;

use wayfolk::{
    Blocker, DVec3, EventKind, Map, NavMesh, OpenGround, Outcome, Place, Rng, Traveler, World, WorldSettings,
};

use crate::crowds::levels::{Scene, with};
use crate::crowds::{TICK, arrivals, member, send, watch};

/// Open ground where every route has ten legs. A search costs its length.
#[derive(Default)]
struct Metered {
    spent: Cell<u64>,
}

impl Map for Metered {
    type Scratch = u64;

    fn locate(&self, traveler: Traveler<'_>, point: DVec3) -> Option<Place> {
        OpenGround.locate(traveler, point)
    }

    fn plan(&self, work: &mut u64, _: Traveler<'_>, from: Place, to: DVec3, route: &mut Vec<Place>) -> Outcome {
        route.clear();
        route.extend((0..=10).map(|tenth| Place::new(from.point().lerp(to, f64::from(tenth) / 10.0), 0)));
        *work = from.point().distance(to) as u64;
        self.spent.set(self.spent.get() + *work);
        Outcome::Complete
    }

    fn work(&self, work: &u64) -> u64 {
        *work
    }

    fn slide(&self, traveler: Traveler<'_>, from: Place, displacement: DVec3) -> Place {
        OpenGround.slide(traveler, from, displacement)
    }

    fn is_clear(&self, _: Traveler<'_>, _: Place, _: DVec3) -> bool {
        true
    }
}

fn metered(budget: u64, goal: impl Fn(u32) -> [f64; 2]) -> World<Metered> {
    let settings = with(|settings: &mut WorldSettings| settings.planning_budget = Some(budget));
    let mut world = World::with_settings(Metered::default(), &settings);
    (0..400).for_each(|n| _ = send(&mut world, member([f64::from(n % 20), f64::from(n / 20)]), goal(n)));
    world
}

/// A goal about 1,000 away, and far from most others.
fn far_apart(number: u32) -> [f64; 2] {
    let (sin, cos) = libm::sincos(f64::from(number) * 2.4);
    let distance = 500.0 + 250.0 * f64::from(number % 5);
    [10.0 + distance * sin, 10.0 + distance * cos]
}

/// The work of each step, until all have a route.
fn work_of_steps(world: &mut World<Metered>) -> Vec<u64> {
    let mut steps = Vec::new();
    while world.agents().any(|agent| agent.route().next().is_none()) {
        world.step(TICK).unwrap();
        steps.push(world.map().spent.take());
    }
    steps
}

#[test]
fn a_mass_order_keeps_to_the_budget_and_one_goal_shares_its_searches() {
    let apart = work_of_steps(&mut metered(20_000, far_apart));
    assert!((18..23).contains(&apart.len()) && apart.iter().all(|&work| work < 23_000), "{apart:?}");
    let together = work_of_steps(&mut metered(20_000, |_| [1000.0, 0.0]));
    assert!(4 * together.iter().sum::<u64>() < apart.iter().sum(), "{together:?}");
}

#[test]
fn agents_that_are_ordered_in_every_step_starve_nobody() {
    let mut world = metered(1, far_apart);
    let pushy: Vec<_> = world.agents().map(|agent| agent.id()).take(10).collect();
    let mut has_had_route = [false; 400];
    let events = watch(&mut world, 7.0, |world| {
        world.agents().zip(&mut has_had_route).for_each(|(agent, has)| *has |= agent.route().next().is_some());
        pushy.iter().for_each(|&id| _ = world.order(id, wayfolk::Order::go_to([-1000.0, 0.0])).unwrap());
    });
    assert!(world.agents().skip(10).all(|agent| has_had_route[agent.id().index() as usize]));
    assert!(events.iter().any(|event| event.kind == EventKind::Blocked(Blocker::Planning)));
}

fn field() -> NavMesh {
    let (mut scene, mut rng) = (Scene::default(), Rng::new(1));
    scene.floor([0.0, 100.0], [0.0, 100.0], 0.0);
    for _ in 0..45 {
        let [x, z] = [(); 2].map(|()| rng.between(5.0, 90.0)).map(|low| [low, low + rng.between(2.0, 7.0)]);
        scene.block(x, z, [0.0, 1.0]);
    }
    scene.baked()
}

fn populate(world: &mut World<NavMesh>, count: u32) {
    let mut rng = Rng::new(2);
    let mut spot =
        |mesh: &NavMesh| std::iter::from_fn(|| mesh.view().random_point(&mut rng)).find(|at| at.point().y < 0.5);
    for _ in 0..count {
        let [from, to] = [(); 2].map(|()| spot(world.map()).unwrap());
        send(world, member(from).speed(3.5), to);
    }
}

#[test]
fn any_number_of_threads_gives_the_same_hash_and_the_same_events() {
    let mesh = field();
    let [one, two, eight] = [1, 2, 8].map(|threads| {
        let mut world = World::new(mesh.clone());
        world.set_threads(threads);
        populate(&mut world, 600);
        (watch(&mut world, 5.0, |_| {}), world.state_hash())
    });
    assert!(arrivals(&one.0) > 10 && one == two && one == eight);
}

#[test]
fn an_agent_takes_little_over_a_kilobyte_and_a_warm_step_allocates_nothing() {
    let mesh = field();
    let [(few, _), (many, mut world)] = [400, 1200].map(|count| {
        let mut world = World::new(mesh.clone());
        let memory = allocation_counter::measure(|| {
            populate(&mut world, count);
            watch(&mut world, 3.0, |_| {});
        });
        (memory.bytes_current, world)
    });
    // The difference leaves out the scratch memory of the searches.
    assert!(many - few < 800 * 1250, "{}", (many - few) / 800);
    let (mut arrived, mut allocations) = (0, Vec::with_capacity(100));
    for _ in 0..100 {
        allocations.push(allocation_counter::measure(|| world.step(TICK).unwrap()).count_total);
        arrived += arrivals(world.events());
    }
    // A route may outgrow its room, and an agent takes some more the first time that it makes way in a passage.
    println!("{} B, {allocations:?}", (many - few) / 800);
    assert!(arrived > 20 && allocations.iter().sum::<u64>() < 50, "{allocations:?}");
}
