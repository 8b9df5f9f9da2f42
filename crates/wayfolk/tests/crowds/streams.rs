//! Crowds use the width that there is, keep to their routes' costs, and starve nobody.

use wayfolk::{AgentDef, Area, EventKind, NavMesh, Order, Rng, Shape, World};

use crate::crowds::levels::Scene;
use crate::crowds::{arrivals, hall, member, overlap, run, send, watch};

/// Two banks, joined by a passage of this length and width that begins at z = 10.
fn banks(length: f64, width: f64) -> NavMesh {
    let mut scene = Scene::default();
    scene.floor([0.0, 96.0], [0.0, 100.0], 0.0).block([40.0, 40.0 + length], [0.0, 10.0], [0.0, 1.0]);
    scene.block([40.0, 40.0 + length], [10.0 + width, 100.0], [0.0, 1.0]).baked()
}

/// How many of 200 pass the middle of the passage each second, from the 20th to the 180th. They start at `z`.
fn flow(length: f64, width: f64, z: f64) -> f64 {
    let mut world = World::new(banks(length, width));
    for number in 0..200 {
        let [x, z] = [5.0 + 1.2 * f64::from(number % 10), z + 1.2 * f64::from(number / 10)];
        send(&mut world, member([x, z]).speed(3.5), [x + 75.0, z]);
    }
    let mut times = Vec::new();
    let events = watch(&mut world, 130.0, |world| {
        let across = world.agents().filter(|agent| f64::from(agent.position().x) > 40.0 + length / 2.0).count();
        times.resize(across.max(times.len()), world.time());
    });
    assert_eq!(arrivals(&events), 200);
    160.0 / (times[180] - times[20])
}

#[test]
fn round_a_corner_a_wide_street_carries_more_than_a_narrow_one() {
    let [narrow, wide, straight] = [flow(16.0, 4.0, 60.0), flow(16.0, 12.0, 60.0), flow(16.0, 12.0, 5.0)];
    println!("flows: {narrow} {wide} {straight}");
    assert!(wide >= 2.2 * narrow && wide >= 0.7 * straight, "{narrow} {wide} {straight}");
}

#[test]
fn round_a_corner_a_wide_door_carries_more_than_a_narrow_one() {
    let [narrow, wide] = [flow(0.5, 4.0, 60.0), flow(0.5, 8.0, 60.0)];
    println!("flows: {narrow} {wide}");
    assert!(wide >= 1.7 * narrow, "{narrow} {wide}");
}

#[test]
fn nobody_is_pushed_onto_ground_that_the_routes_go_round() {
    for (seed, cost) in [1000.0, 20.0, 5.0, 1000.0].into_iter().enumerate() {
        let (mut mesh, mut rng) = (hall(30.0, 12.0), Rng::new(seed as u64));
        mesh.set_area(1, Area::new(cost, 0)).unwrap();
        mesh.paint_area(Shape::cuboid([15.0, -0.5, 4.5], [8.0, 2.0, 9.0], 0.0).unwrap(), 1).unwrap();
        let mut world = World::new(mesh);
        for number in 0..40 {
            let [x, z] = [1.0 + f64::from(number % 4), 6.0 + f64::from(number / 4 % 5) + rng.between(0.0, 0.1)];
            send(
                &mut world,
                member([if number < 20 { x } else { 30.0 - x }, z]),
                [if number < 20 { 27.0 } else { 3.0 }, 8.0],
            );
        }
        let is_in = |at: wayfolk::Vec3| (at.x - 15.0).abs() < 3.98 && at.z < 8.98;
        let events = watch(&mut world, 70.0, |world| assert!(!world.agents().any(|agent| is_in(agent.position()))));
        assert_eq!(arrivals(&events), 40, "{cost}");
    }
}

#[test]
fn an_agent_goes_round_a_long_row_of_bodies() {
    let mesh = hall(60.0, 60.0);
    for seed in 0..16 {
        let (mut world, mut rng) = (World::new(mesh.clone()), Rng::new(seed));
        let [spacing, bend] = [rng.between(0.8, 1.5), rng.between(-0.08, 0.08)];
        for z in (-6..=6).map(|number| f64::from(number) * spacing) {
            world.spawn(AgentDef::at([30.0 + bend * z * z, 30.0 + z])).unwrap();
        }
        send(&mut world, member([20.0, 30.0 + rng.between(-2.0, 2.0)]), [40.0, 30.0]);
        assert_eq!(arrivals(&run(&mut world, 35.0)), 1, "seed {seed}");
    }
}

#[test]
fn an_agent_takes_the_next_door_when_its_own_is_blocked() {
    for apart in [4.0, 9.0, 16.0] {
        let mut scene = Scene::default();
        scene.floor([0.0, 20.0], [0.0, 30.0], 0.0);
        for z in [[0.0, 4.4], [5.6, 4.4 + apart], [5.6 + apart, 30.0]] {
            scene.block([10.0, 10.5], z, [0.0, 3.0]);
        }
        let mut world = World::new(scene.baked());
        world.spawn(AgentDef::at([10.25, 5.0])).unwrap();
        send(&mut world, member([3.0, 5.0]).speed(3), [17.0, 5.0]);
        assert_eq!(arrivals(&run(&mut world, 20.0)), 1, "{apart}");
    }
}

#[test]
fn under_steady_traffic_every_patroller_gets_its_turn_at_the_doors() {
    let Some(data) = crate::common::data_folder() else { return };
    let mut world = World::new(wayfolk::import::grid(data.join("grid/mapf/room-64-64-8.map")).unwrap());
    let mut rng = Rng::new(1);
    let mut cells: Vec<_> =
        (0..64 * 64).map(|cell| [cell % 64, cell / 64]).filter(|&cell| world.map().is_walkable(cell)).collect();
    let mut spot = || cells.swap_remove(rng.next_u64() as usize % cells.len()).map(|part| f64::from(part) + 0.5);
    for _ in 0..150 {
        let id = world.spawn(member(spot())).unwrap();
        world.order(id, Order::patrol([spot(), spot()])).unwrap();
    }
    let mut has_visited = [false; 150];
    watch(&mut world, 300.0, |world| {
        for event in world.events().iter().filter(|event| matches!(event.kind, EventKind::Reached(_))) {
            has_visited[event.agent.index() as usize] = true;
        }
    });
    assert_eq!(has_visited, [true; 150]);
    assert!(overlap(&world) < 0.02);
}
