//! Standing, walking and seeing on a platform.

use wayfolk::sight::Scenery;
use wayfolk::{AgentDef, Avoidance, DVec3, EventKind, Order, Platform, PlatformPose};

use super::{TICK, assert_apart, at, banks, deck, run, walker};
use crate::navmesh::scenes::Scene;

/// Far out at sea: fast, turning, pitching and rolling.
fn voyage(time: f64) -> PlatformPose {
    let at = [1000.0 + 12.0 * time, 0.5 * libm::sin(time), 300.0 * libm::sin(time / 30.0)];
    PlatformPose::at(at).heading(0.3 * time).tilt(0.1 * libm::sin(0.7 * time), 0.15 * libm::sin(1.1 * time))
}

#[test]
fn a_standing_rider_drifts_by_under_a_millimetre_in_ten_minutes() {
    let mut world = banks(10.0, 0.0);
    let ship = world.add_platform(Platform::new(deck(8.0, 20.0)).at(voyage(0.0))).unwrap();
    let spots = [DVec3::new(3.0, 0.0, -9.0), DVec3::new(-3.0, 0.0, 9.0)];
    let riders = [(spots[0], Avoidance::Crowd), (spots[1], Avoidance::None)]
        .map(|(spot, avoidance)| world.spawn(AgentDef::at(voyage(0.0).to_world(spot)).avoid(avoidance)).unwrap());
    for step in 1..=18_000 {
        world.move_platform(ship, voyage(f64::from(step) * TICK)).unwrap();
        world.step(TICK).unwrap();
    }
    for (id, spot) in riders.into_iter().zip(spots) {
        let drift = voyage(600.0).to_local(at(&world, id)).distance(spot);
        println!("{drift:e} m");
        assert!(drift < 1e-3 && world.platform_of(id) == Some(ship));
    }
}

#[test]
fn riders_walk_round_the_cabin_and_each_other_as_on_land() {
    let mut hull = Scene::default();
    hull.floor([-4.0, 4.0], [-10.0, 10.0], 0.0).block([-1.5, 1.5], [-2.0, 2.0], [0.0, 2.5]);
    let seconds = [0.0, 1.0].map(|pace| {
        let mut world = banks(10.0, 0.0);
        let ship = world.add_platform(Platform::new(hull.baked()).at(voyage(0.0))).unwrap();
        let spots =
            (0..10).map(|nth| DVec3::new(f64::from(nth / 2) * 1.5 - 3.0, 0.0, if nth % 2 == 0 { 8.0 } else { -8.0 }));
        let trips: Vec<_> =
            spots.map(|spot| (world.spawn(walker(voyage(0.0).to_world(spot))).unwrap(), -spot)).collect();
        trips.iter().for_each(|&(id, goal)| _ = world.order(id, Order::go_to(voyage(0.0).to_world(goal))).unwrap());
        while world.agents().any(|agent| agent.order_id().is_some()) && world.time() < 30.0 {
            let pose = voyage(pace * (world.time() + TICK));
            world.move_platform(ship, pose).unwrap();
            world.step(TICK).unwrap();
            assert_apart(&world);
            for local in world.agents().map(|agent| pose.to_local(agent.pose().0)) {
                let is_by_cabin = local.x.abs() < 1.75 && local.z.abs() < 2.25;
                assert!(local.y.abs() < 0.01 && local.x.abs() < 3.7 && !is_by_cabin, "{local}");
            }
        }
        let pose = world.platform(ship).unwrap().pose;
        trips
            .iter()
            .for_each(|&(id, goal)| assert!(pose.to_local(at(&world, id)).distance(goal) < 0.3, "{goal} at {pace}"));
        world.time()
    });
    assert!(seconds[1] < 1.2 * seconds[0], "{seconds:?}");
}

#[test]
fn a_cabin_blocks_sight_wherever_the_ship_is() {
    let mut hull = Scene::default();
    hull.floor([-4.0, 4.0], [-10.0, 10.0], 0.0).block([-1.5, 1.5], [-2.0, 2.0], [0.0, 2.5]);
    let mut world = banks(10.0, 0.0);
    world.set_scenery(Scenery::new(&Scene::default().floor([-20.0, 0.0], [-10.0, 10.0], 0.0).level));
    let ship =
        world.add_platform(Platform::new(hull.baked()).scenery(Scenery::new(&hull.level)).at(voyage(0.0))).unwrap();
    let thief = world.spawn(walker(voyage(0.0).to_world([0.0, 0.0, 5.0]))).unwrap();
    let guards = [[0.0, 0.0, -5.0], [3.0, 0.0, 2.0]].map(|spot| {
        world.spawn(walker(voyage(0.0).to_world(spot)).sight_range(20).field_of_view(3).with("target", thief)).unwrap()
    });
    for step in 1..600 {
        world.move_platform(ship, voyage(f64::from(step) * TICK)).unwrap();
        world.step(TICK).unwrap();
        assert!(step < 15 || guards.map(|id| world.agent(id).unwrap().sees_target()) == [false, true], "{step}");
    }
}

#[test]
fn a_bad_pose_is_refused_and_riders_of_a_removed_platform_are_put_ashore() {
    let mut world = banks(10.0, 0.0);
    let raft = world.add_platform(Platform::new(deck(4.0, 4.0)).at([4.0, 0.0, 0.0])).unwrap();
    let rider = world.spawn(walker([4.0, 0.0, 0.0])).unwrap();
    assert!(world.move_platform(raft, [f64::NAN; 3]).unwrap_err().to_string().contains("finite"));
    assert!(world.move_platform(raft, PlatformPose::default().tilt(1, 0)).unwrap_err().to_string().contains("30°"));
    run(&mut world, 0.5);
    let snapshot = world.snapshot();
    world.remove_platform(raft).unwrap();
    world.step(TICK).unwrap();
    assert!(at(&world, rider).x < 0.0 && world.events().iter().any(|event| event.kind == EventKind::Displaced));
    assert!(world.platform(raft).is_err() && world.platform_of(rider).is_none());
    assert!(world.restore(&snapshot, &[]).unwrap_err().to_string().contains("platforms"));
}

#[test]
fn a_tree_goes_to_the_points_of_the_deck_that_its_blackboard_holds() {
    let mut world = banks(10.0, 0.0);
    let ship = world.add_platform(Platform::new(deck(8.0, 20.0)).at(voyage(0.0))).unwrap();
    let [bow, stern] = [[0.0, 0.0, 8.0], [0.0, 0.0, -8.0]].map(|at| voyage(0.0).to_world(at));
    let trees = ["root { action [Patrol, $beat] }", "root { sequence { action [GoTo, $bow] action [GoTo, $stern] } }"];
    let sailors = trees.map(|tree| {
        let sailor = AgentDef::at(stern).speed(2).with("bow", bow).with("stern", stern).with("home", DVec3::X);
        let id = world.spawn(sailor.with("beat", wayfolk::Value::list([bow, stern]))).unwrap();
        let tree = wayfolk::behavior::Tree::from_mdsl(tree).unwrap().bind(&world.leaves()).unwrap();
        world.set_tree(id, &tree).map(|()| id).unwrap()
    });
    let mut ends = [0; 2];
    for step in 1..=1800 {
        world.move_platform(ship, voyage(f64::from(step) * TICK)).unwrap();
        world.step(TICK).unwrap();
        for event in world.events() {
            assert!(matches!(event.kind, EventKind::Reached(_) | EventKind::Arrived { fallback: false }), "{event:?}");
            ends[event.agent.index() as usize] += 1;
        }
    }
    assert!(ends.iter().all(|&count| count >= 6), "{ends:?}");
    assert_eq!(world.agent(sailors[0]).unwrap().blackboard().get("home").as_vector(), Some(DVec3::X));
}
