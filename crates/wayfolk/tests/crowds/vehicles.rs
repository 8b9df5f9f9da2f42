//! Bodies that cannot turn on the spot or move sideways.

use std::f64::consts::TAU;

use wayfolk::{AgentId, DVec3, Event, Map, Order, Rng, World};

use crate::crowds::levels::Scene;
use crate::crowds::{angle_between, arrivals, hall, member, overlap, position, send, watch};

/// Checks in every step that each vehicle keeps to its facing and its turning circle. It gives the events, and whether
/// any reversed.
fn drive(world: &mut World<impl Map>, vehicles: &[AgentId], turn_radius: f64, seconds: f64) -> (Vec<Event>, bool) {
    let pose = |world: &World<_>, id: &AgentId| world.agent(*id).unwrap().pose();
    let mut poses: Vec<_> = vehicles.iter().map(|id| pose(world, id)).collect();
    let mut has_reversed = false;
    let events = watch(world, seconds, |world| {
        assert!(overlap(world) < 0.02);
        for (before, after) in poses.iter_mut().zip(vehicles.iter().map(|id| pose(world, id))) {
            let (step, turn) = (after.0 - before.0, angle_between(before.1, after.1));
            let (sin, cos) = libm::sincos(before.1 + turn / 2.0);
            assert!(step.dot(DVec3::new(cos, 0.0, -sin)).abs() < 2e-3, "it moved sideways");
            assert!(turn.abs() * turn_radius <= step.length() * 1.01 + 2e-3, "it turned too tightly");
            has_reversed |= step.dot(DVec3::new(sin, 0.0, cos)) < -1e-3;
            *before = after;
        }
    });
    (events, has_reversed)
}

#[test]
fn a_vehicle_reaches_any_goal_among_buildings() {
    let mut scene = Scene::default();
    scene.floor([0.0, 40.0], [0.0, 40.0], 0.0);
    for [x, z] in [[8.0, 8.0], [24.0, 8.0], [8.0, 24.0], [24.0, 24.0]] {
        scene.block([x, x + 9.0], [z, z + 9.0], [0.0, 1.0]);
    }
    let mesh = scene.baked();
    for seed in 0..60 {
        let (mut world, mut rng) = (World::new(mesh.clone()), Rng::new(seed));
        let turn_radius = rng.between(1.5, 4.0);
        let mut spot = || {
            let [street, along] =
                [[4.0, 20.5, 36.5][rng.next_u64() as usize % 3] + rng.between(-2.0, 2.0), rng.between(2.0, 38.0)];
            if rng.between(0.0, 1.0) < 0.5 { [street, along] } else { [along, street] }
        };
        let (from, to) = (spot(), spot());
        let id = send(
            &mut world,
            member(from).radius(1.0).speed(5).heading(rng.between(0.0, TAU)).turn_radius(turn_radius),
            to,
        );
        assert_eq!(arrivals(&drive(&mut world, &[id], turn_radius, 30.0).0), 1, "seed {seed}");
        assert!(position(&world, id).distance(DVec3::new(to[0], 0.0, to[1])) < 0.7, "seed {seed}");
    }
}

#[test]
fn a_vehicle_reverses_only_when_it_must() {
    for (width, goal, must) in [(5.0, 30.0, true), (40.0, 30.0, false), (40.0, 12.0, true)] {
        let mut world = World::new(hall(40.0, width));
        let id = world.spawn(member([10.0, width / 2.0]).speed(4).heading(-TAU / 4.0).turn_radius(3)).unwrap();
        world.order(id, Order::go_to([goal, width / 2.0])).unwrap();
        let (events, has_reversed) = drive(&mut world, &[id], 3.0, 25.0);
        assert_eq!((arrivals(&events), has_reversed), (1, must), "{width} {goal}");
    }
}

#[test]
fn vehicles_cross_a_crowd_and_each_other() {
    let mesh = hall(50.0, 50.0);
    for seed in 0..12 {
        let (mut world, mut rng) = (World::new(mesh.clone()), Rng::new(seed));
        let vehicles: Vec<_> = (0..6)
            .map(|number| {
                let (sin, cos) = libm::sincos(f64::from(number) * TAU / 6.0 + rng.between(-0.2, 0.2));
                let definition = member([25.0 + 18.0 * sin, 25.0 + 18.0 * cos]).radius(1.0).speed(4).turn_radius(2.5);
                send(&mut world, definition.heading(rng.between(0.0, TAU)), [25.0 - 21.0 * sin, 25.0 - 21.0 * cos])
            })
            .collect();
        for number in 0..25 {
            world
                .spawn(member([21.0 + 2.0 * f64::from(number % 5), 21.0 + 2.0 * f64::from(number / 5)]).speed(3))
                .unwrap();
        }
        assert_eq!(arrivals(&drive(&mut world, &vehicles, 2.5, 60.0).0), 6, "seed {seed}");
    }
}

#[test]
fn a_vehicle_that_turns_round_in_the_open_is_not_blocked() {
    for (speed, turn_radius) in [(3.0, 4.0), (1.5, 5.0), (2.0, 8.0)] {
        let mut world = World::new(hall(80.0, 60.0));
        let tank = member([30.0, 30.0]).radius(1.2).speed(speed).heading(-TAU / 4.0).turn_radius(turn_radius);
        let id = send(&mut world, tank, [70.0, 30.0]);
        let (events, _) = drive(&mut world, &[id], turn_radius, 50.0);
        assert!(arrivals(&events) == 1 && events.len() == 1, "{events:?}");
    }
}
