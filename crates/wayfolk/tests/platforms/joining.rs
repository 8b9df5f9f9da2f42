//! Platforms with no stops, which join whatever they come beside.

use std::f64::consts::FRAC_PI_2;

use wayfolk::{EventKind, Order, Platform, PlatformPose, World};

use super::{TICK, assert_apart, at, banks, deck, run, walker};
use crate::navmesh::scenes::Scene;

#[test]
fn a_turning_bridge_joins_two_banks_and_nobody_is_left_in_the_gap_when_it_parts() {
    let swung = |angle: f64| PlatformPose::at([6.0, 0.0, 0.0]).heading(angle);
    let mut world = banks(12.0, 0.0);
    let bridge = world.add_platform(Platform::new(deck(11.8, 3.0)).at(swung(FRAC_PI_2))).unwrap();
    let ids: Vec<_> =
        (0..12).map(|nth| world.spawn(walker([-3 - nth / 3 * 2, 0, nth % 3].map(f64::from))).unwrap()).collect();
    for step in 0..3600 {
        // It is shut for four seconds in each sixteen, and does not wait for anybody.
        let angle = (f64::from(step % 480) * TICK - 8.0).abs() - 2.0;
        let pose = swung((angle / 3.0).clamp(0.0, 1.0) * FRAC_PI_2);
        world.move_platform(bridge, pose).unwrap();
        for &id in &ids {
            if step % 30 == 0 && at(&world, id).x < 12.0 && world.agent(id).unwrap().order_id().is_none() {
                world.order(id, Order::go_to([25.0, 0.0, 0.0])).unwrap();
            }
        }
        world.step(TICK).unwrap();
        assert_apart(&world);
        for point in world.agents().map(|agent| agent.pose().0) {
            let local = pose.to_local(point);
            assert!(
                !(0.4..11.6).contains(&point.x) || (local.x.abs() < 6.3 && local.z.abs() < 1.9),
                "{point} in {step}"
            );
        }
    }
    assert!(
        ids.iter().all(|&id| at(&world, id).x > 20.0),
        "{:?}",
        ids.iter().map(|&id| at(&world, id)).collect::<Vec<_>>()
    );
}

#[test]
fn one_walks_from_carriage_to_carriage_of_a_moving_train() {
    let mut world = banks(10.0, 0.0);
    let place = |carriage: f64, time: f64| [100.0 + 8.2 * carriage + 20.0 * time, 0.0, 0.0];
    let train = [0.0, 1.0, 2.0]
        .map(|nth| (nth, world.add_platform(Platform::new(deck(8.0, 3.0)).at(place(nth, 0.0))).unwrap()));
    let id = world.spawn(walker(place(0.0, 0.0))).unwrap();
    world.order(id, Order::go_to(place(2.0, 0.0))).unwrap();
    for step in 1..=360 {
        train
            .iter()
            .for_each(|&(nth, carriage)| world.move_platform(carriage, place(nth, f64::from(step) * TICK)).unwrap());
        world.step(TICK).unwrap();
    }
    assert!(at(&world, id).distance(place(2.0, 12.0).into()) < 0.01, "{}", at(&world, id));
    assert_eq!(world.platform_of(id), Some(train[2].1));
}

#[test]
fn a_lift_that_comes_down_moves_those_under_it_aside() {
    let mut world = World::new(Scene::default().floor([-10.0, 10.0], [-10.0, 10.0], 0.0).baked());
    let lift = world.add_platform(Platform::new(deck(4.0, 4.0)).at([0.0, 5.0, 0.0])).unwrap();
    let ids = [[1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [6.0, 0.0, 0.0]].map(|at| world.spawn(walker(at)).unwrap());
    let mut displaced = Vec::new();
    for step in 1..=150 {
        let height = 5.1 - f64::from(step) / 30.0;
        world.move_platform(lift, [0.0, height, 0.0]).unwrap();
        world.step(TICK).unwrap();
        displaced
            .extend(world.events().iter().filter(|event| event.kind == EventKind::Displaced).map(|event| event.agent));
        let is_under = |id| at(&world, id).abs().max_element() < 2.0 && at(&world, id).y < height - 0.01;
        assert!(height > 1.7 || !ids.into_iter().any(is_under), "{height}");
    }
    run(&mut world, 1.0);
    assert_apart(&world);
    assert_eq!(displaced, ids[..2]);
}
