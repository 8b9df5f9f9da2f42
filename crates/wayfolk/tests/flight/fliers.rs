//! Fliers in a world with walkers.

use std::f64::consts::TAU;

use wayfolk::behavior::Tree;
use wayfolk::{AgentDef, AgentId, Avoidance, DVec3, EventKind, NavMesh, Order, Rng, Shape, Snapshot, World};

use super::truth::assert_clear;
use super::{air_of, hall};

const TICK: f64 = 1.0 / 30.0;

fn world() -> World<NavMesh> {
    let mut world = World::new(wayfolk::bake(&hall(), &Default::default()).unwrap());
    world.set_airspace(air_of(&hall()));
    world
}

fn flier(at: impl wayfolk::Point) -> AgentDef {
    AgentDef::at(at).flies().speed(4).avoid(Avoidance::Crowd)
}

fn at(world: &World<NavMesh>, id: AgentId) -> DVec3 {
    world.agent(id).unwrap().pose().0
}

/// Steps until no order stands, with every body clear of the hall and of the others. It gives the seconds.
fn fly_out(world: &mut World<NavMesh>, most: f64) -> f64 {
    let (began, level) = (world.time(), hall());
    while world.agents().any(|agent| agent.order_id().is_some()) {
        let before: Vec<_> = world.agents().map(|agent| agent.pose().0).collect();
        world.step(TICK).unwrap();
        assert!(!world.events().iter().any(|event| matches!(event.kind, EventKind::Failed(_))), "{:?}", world.events());
        let now: Vec<_> = world.agents().map(|agent| agent.pose().0).collect();
        for (nth, point) in now.iter().enumerate() {
            assert_clear(&level, &[before[nth], *point], 0.4);
            assert!(now[..nth].iter().all(|other| other.distance(*point) > 0.799), "{point} at {}", world.time());
        }
        let late = world.agents().filter(|agent| agent.order_id().is_some());
        assert!(
            world.time() < began + most,
            "{:?}",
            late.map(|agent| (agent.pose().0, world.why(agent.id(), &Default::default()))).collect::<Vec<_>>()
        );
    }
    world.time() - began
}

#[test]
fn a_flier_goes_through_a_window_within_its_acceleration() {
    let mut world = world();
    let id = world.spawn(flier([5.0, 1.0, 10.0]).acceleration(6)).unwrap();
    world.order(id, Order::go_to([35.0, 9.0, 2.0])).unwrap();
    let mut track = vec![at(&world, id)];
    while world.agent(id).unwrap().order_id().is_some() && world.time() < 12.0 {
        world.step(TICK).unwrap();
        track.push(at(&world, id));
    }
    assert!(at(&world, id).distance(DVec3::new(35.0, 9.0, 2.0)) < 1e-3, "{}", at(&world, id));
    assert_clear(&hall(), &track, 0.4);
    let hardest =
        track.windows(3).map(|it| (it[2] - 2.0 * it[1] + it[0]).length() / TICK / TICK).max_by(f64::total_cmp);
    assert!(hardest.unwrap() < 12.0, "{hardest:?}");
}

#[test]
fn fliers_on_a_sphere_swap_sides_without_touching() {
    let (mut world, center) = (world(), DVec3::new(10.0, 5.0, 10.0));
    for nth in 0..60 {
        let (y, (sin, cos)) = (f64::from(nth) / 30.0 - 0.98, libm::sincos(0.618 * TAU * f64::from(nth)));
        let out = (DVec3::new(sin, 0.0, cos) * (1.0 - y * y).sqrt()).with_y(y) * 4.0;
        let id = world.spawn(flier(center + out)).unwrap();
        world.order(id, Order::go_to(center - out)).unwrap();
    }
    println!("{:.1} s", fly_out(&mut world, 10.0));
}

#[test]
fn two_swarms_pass_through_the_windows_and_settle_round_their_goals() {
    let (mut world, mut rng) = (world(), Rng::new(3));
    for nth in 0..40 {
        let (side, row) = (f64::from(nth % 2) * 2.0 - 1.0, f64::from(nth / 2));
        let id = world.spawn(flier([20.0 + side * 12.0, rng.between(1.0, 9.0), 0.5 + 0.95 * row])).unwrap();
        world.order(id, Order::go_to([20.0 - side * 10.0, 4.0, 9.0])).unwrap();
    }
    println!("{:.1} s", fly_out(&mut world, 40.0));
    let goal =
        |agent: &wayfolk::Agent| DVec3::new(if agent.id().index().is_multiple_of(2) { 30.0 } else { 10.0 }, 4.0, 9.0);
    let distances: Vec<_> = world.agents().map(|agent| agent.pose().0.distance(goal(agent))).collect();
    assert!(distances.iter().all(|&distance| distance < 3.0), "{distances:.1?}");
}

#[test]
fn a_flier_s_tree_follows_a_walker_and_a_restore_plays_the_same() {
    let mut world = world();
    let walker = world.spawn(AgentDef::at([3.0, 0.0, 3.0]).speed(2).avoid(Avoidance::Crowd)).unwrap();
    world.order(walker, Order::go_to([36.0, 0.0, 3.0])).unwrap();
    let gull = world
        .spawn(flier([3.0, 6.0, 12.0]).filter(wayfolk::Filter::new().altitude(2, 4)).with("target", walker))
        .unwrap();
    let tree = Tree::from_mdsl("root { action [Follow, 3] }").unwrap().bind(&world.leaves()).unwrap();
    world.set_tree(gull, &tree).unwrap();
    let mut saved = Vec::new();
    for step in 0..750 {
        saved = if step == 300 { world.snapshot().to_bytes() } else { saved };
        world.step(TICK).unwrap();
        let apart = at(&world, gull) - at(&world, walker);
        assert!(step < 120 || (apart.length() < 5.0 && (1.9..4.1).contains(&apart.y)), "{apart} in step {step}");
    }
    assert!(at(&world, walker).x > 35.9);
    let hash = world.state_hash();
    world.restore(&Snapshot::from_bytes(&saved).unwrap(), &[tree]).unwrap();
    (300..750).for_each(|_| world.step(TICK).unwrap());
    assert_eq!(world.state_hash(), hash);
}

#[test]
fn fliers_patrol_wander_and_flee() {
    let mut world = world();
    let [guard, moth, bat] = [[3.0, 2.0, 3.0], [10.0, 5.0, 10.0], [30.0, 5.0, 10.0]]
        .map(|at| world.spawn(flier(at).turn_radius(at[0] % 2.0)).unwrap());
    world.order(guard, Order::patrol([[3.0, 8.0, 16.0], [16.0, 2.0, 16.0], [8.0, 5.0, 4.0]])).unwrap();
    world.order(moth, Order::wander([10.0, 5.0, 10.0], 4)).unwrap();
    world.order(bat, Order::flee(DVec3::new(28.0, 5.0, 10.0)).distance(8)).unwrap();
    let (mut reached, mut heights) = (0, Vec::new());
    for _ in 0..900 {
        world.step(TICK).unwrap();
        reached += world
            .events()
            .iter()
            .filter(|event| matches!(event.kind, EventKind::Reached(_)) && event.agent == guard)
            .count();
        assert!(at(&world, moth).distance(DVec3::new(10.0, 5.0, 10.0)) < 6.0);
        heights.push(at(&world, moth).y);
    }
    heights.sort_by(f64::total_cmp);
    assert!(reached >= 6 && heights[850] - heights[50] > 1.0, "{reached} {} {}", heights[50], heights[850]);
    assert!(at(&world, bat).distance(DVec3::new(28.0, 5.0, 10.0)) > 7.5, "{}", at(&world, bat));
}

#[test]
fn a_flier_goes_round_a_new_obstacle_and_says_which_one_shuts_it_in() {
    let mut world = world();
    let id = world.spawn(flier([5.0, 5.0, 4.0])).unwrap();
    world.order(id, Order::go_to([35.0, 5.0, 4.0])).unwrap();
    (0..30).for_each(|_| world.step(TICK).unwrap());
    world.edit_airspace(|air| air.add_obstacle(Shape::cuboid([20.0, 4.0, 4.0], [1.0, 2.0, 2.0], 0).unwrap()));
    assert!(fly_out(&mut world, 14.0) > 8.0);

    world.edit_airspace(|air| air.add_obstacle(Shape::cuboid([20.0, 0.0, 15.0], [1.0, 4.0, 4.0], 0).unwrap()));
    world.order(id, Order::go_to([5.0, 5.0, 4.0])).unwrap();
    (0..300).for_each(|_| world.step(TICK).unwrap());
    let why = world.why(id, &Default::default()).unwrap().to_string();
    assert!(at(&world, id).x > 20.0 && why.contains("obstacle"), "{why}");

    let mut bare = World::new(world.map().clone());
    assert!(bare.spawn(flier([5.0, 5.0, 4.0])).unwrap_err().to_string().contains("airspace"));
}

#[test]
fn a_flier_goes_round_a_platform_and_is_not_run_over_by_one() {
    let mut hull = crate::navmesh::scenes::Scene::default();
    hull.block([-2.0, 2.0], [-2.0, 2.0], [-3.0, 0.0]);
    let platform = wayfolk::Platform::new(hull.baked()).scenery(wayfolk::sight::Scenery::new(&hull.level));
    let mut world = world();
    let barge = world.add_platform(platform.at([10.0, 6.0, 10.0])).unwrap();
    let [passer, hoverer] = [[3.0, 5.0, 9.5], [10.5, 4.5, 15.0]].map(|at| world.spawn(flier(at)).unwrap());
    world.order(passer, Order::go_to([17.0, 5.0, 9.5])).unwrap();
    for step in 0..450 {
        let pose = DVec3::new(10.0, 6.0, 10.0 + (f64::from(step) * TICK - 10.0).clamp(0.0, 5.0));
        world.move_platform(barge, pose).unwrap();
        world.step(TICK).unwrap();
        [passer, hoverer].into_iter().for_each(|id| assert_clear(&hull.level, &[at(&world, id) - pose; 2], 0.4));
    }
    assert!(at(&world, passer).x > 16.9, "{}", at(&world, passer));
}

#[test]
fn a_flier_that_an_obstacle_covers_is_moved_clear_and_not_into_the_wall_behind() {
    let mut world = world();
    let [passer, idler] = [[5.0, 2.0, 10.0], [19.2, 2.0, 8.0]].map(|at| world.spawn(flier(at)).unwrap());
    world.order(passer, Order::go_to([15.0, 2.0, 10.0])).unwrap();
    for base in [[5.2, 0.0, 10.0], [18.3, 0.0, 8.0]] {
        world.edit_airspace(|air| air.add_obstacle(Shape::cuboid(base, [3.0, 5.0, 3.0], 0).unwrap()));
    }
    world.step(TICK).unwrap();
    assert_eq!(world.events().iter().filter(|event| event.kind == EventKind::Displaced).count(), 2);
    fly_out(&mut world, 6.0);
    assert!(at(&world, idler).x < 19.41 && (at(&world, idler).z - 8.0).abs() > 1.89, "{}", at(&world, idler));
}

#[test]
fn a_plane_reaches_goals_inside_its_turning_circle_and_climbs_by_circling() {
    let mut sky = wayfolk::air::AirSettings::default();
    (sky.bounds, sky.cell) = (Some([DVec3::splat(-80.0), DVec3::splat(80.0)]), Some(10.0));
    let (air, mut rng) = (wayfolk::Airspace::new(&Default::default(), &sky).unwrap(), Rng::new(1));
    for nth in 0..100 {
        let mut world = World::new(wayfolk::OpenGround);
        world.set_airspace(air.clone());
        let id = world.spawn(flier([0.0; 3]).speed(8).turn_radius(6)).unwrap();
        let goal = if nth == 0 { [0.0, 9.0, 0.0] } else { [0; 3].map(|_| rng.between(-15.0, 15.0)) };
        world.order(id, Order::go_to(goal)).unwrap();
        while let Some(before) = world.agent(id).ok().filter(|it| it.order_id().is_some()).map(|it| it.pose().0) {
            world.step(TICK).unwrap();
            let step = world.agent(id).unwrap().pose().0 - before;
            assert!(
                world.time() < 16.0 && (step.y.abs() < 0.8 * step.length() || step.length() < 0.06),
                "{goal:?}: {step} at {}",
                world.time()
            );
        }
        assert!(world.agent(id).unwrap().pose().0.distance(goal.into()) < 0.5);
    }
}

#[test]
fn planes_that_wander_in_a_hall_never_stay_against_a_wall() {
    for seed in 0..10 {
        let mut world = world();
        let id = world.spawn(flier([10.0, 5.0, 10.0]).speed(8).turn_radius(6).seed(seed)).unwrap();
        world.order(id, Order::wander([10.0, 5.0, 10.0], 9).pause(0)).unwrap();
        for _ in 0..15 {
            let track: Vec<_> = (0..120).map(|_| (world.step(TICK).unwrap(), at(&world, id)).1).collect();
            assert_clear(&hall(), &track, 0.4);
            assert!(
                track.iter().any(|point| point.distance(track[0]) > 1.0),
                "{seed}: {} at {}",
                track[0],
                world.time()
            );
        }
    }
}
