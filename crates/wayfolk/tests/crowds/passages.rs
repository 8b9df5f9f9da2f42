//! Passages that fit one, and gaps that fit none.

use wayfolk::{AgentDef, Map, NavMesh, Order, Rng, World};

use crate::crowds::levels::Scene;
use crate::crowds::{arrivals, grid, hall, member, run, send};

/// One agent goes each way, or one stands idle at `middle`, with any priorities.
fn check_passage<M: Map + Clone>(map: M, ends: [[f64; 2]; 2], middle: [f64; 2]) {
    for seed in 0..24 {
        let (mut world, mut rng) = (World::new(map.clone()), Rng::new(seed));
        let [from, to] = ends.map(|end| end.map(|at| at + rng.between(-1.0, 1.0)));
        send(&mut world, member(from).priority(u8::from(seed % 4 == 1)), to);
        let is_idle = seed % 4 == 2;
        let _ = if is_idle { world.spawn(member(middle)).unwrap() } else { send(&mut world, member(to), from) };
        assert_eq!(arrivals(&run(&mut world, 70.0)), if is_idle { 1 } else { 2 }, "seed {seed}");
    }
}

#[test]
fn the_one_that_yields_backs_round_bends() {
    let rows = ["....#######....", ".......####....", "....##.####....", "....##.........", "....#######...."];
    check_passage(grid(&rows), [[2.0, 2.0], [13.0, 2.0]], [6.5, 2.5]);
    let mut scene = Scene::default();
    scene.floor([0.0, 10.0], [0.0, 10.0], 0.0).floor([10.0, 20.0], [14.0, 24.0], 0.0);
    scene.floor([10.0, 16.0], [4.3, 5.7], 0.0).floor([14.6, 16.0], [5.7, 14.0], 0.0);
    check_passage(scene.baked(), [[3.0, 2.0], [15.0, 17.0]], [13.0, 5.0]);
}

#[test]
fn two_pass_by_a_bay_between_two_dead_ends() {
    let mut world = World::new(grid(&[".........", "####.####", "####.####"]));
    [[0.5, 8.5], [8.5, 0.5]].into_iter().for_each(|[from, to]| _ = send(&mut world, member([from, 0.5]), [to, 0.5]));
    assert_eq!(arrivals(&run(&mut world, 40.0)), 2);
}

#[test]
fn a_file_that_is_sent_to_the_end_of_a_lane_settles_there() {
    let mut world = World::new(hall(30.0, 1.4));
    (2..14).for_each(|x| _ = send(&mut world, member([f64::from(x), 0.7]), [29.0, 0.7]));
    assert_eq!(arrivals(&run(&mut world, 35.0)), 12);
    assert!(world.agents().all(|agent| !agent.status().is_moving));
}

#[test]
fn a_walker_goes_round_bodies_that_leave_no_gap_between_them_or_to_a_wall() {
    let mesh = hall(24.0, 16.0);
    let rows: [(f64, &[f64]); 5] =
        [(8.0, &[7.5, 8.5]), (8.2, &[7.3, 8.7]), (8.0, &[6.0, 7.0, 8.0, 9.0, 10.0]), (0.7, &[1.0]), (0.7, &[1.3])];
    for (z, row) in rows {
        let mut world = World::new(mesh.clone());
        row.iter().for_each(|&z| _ = world.spawn(AgentDef::at([10.0, z])).unwrap());
        send(&mut world, member([3.0, z]), [20.0, z]);
        assert_eq!(arrivals(&run(&mut world, 20.0)), 1, "{row:?}");
    }
}

/// Two rooms, 14 m by 12 m, joined at z = 6 by a passage of this length that fits one.
fn rooms(length: f64) -> NavMesh {
    let mut scene = Scene::default();
    scene.floor([0.0, 14.0], [0.0, 12.0], 0.0).floor([14.0, 14.0 + length], [5.35, 6.65], 0.0);
    scene.floor([14.0 + length, 28.0 + length], [0.0, 12.0], 0.0).baked()
}

#[test]
fn two_crowds_take_turns_at_a_door_that_fits_one() {
    let mesh = rooms(0.5);
    for seed in 0..6 {
        let (mut world, mut rng) = (World::new(mesh.clone()), Rng::new(seed));
        for number in 0..20 {
            let [x, z] = [2.0 + 1.5 * f64::from(number % 4), 3.0 + 1.5 * f64::from(number / 4)];
            let [west, east] = [x, 28.5 - x].map(|x| [x + rng.between(-0.2, 0.2), z]);
            send(&mut world, member(west).speed(1.5), east);
            send(&mut world, member(east).speed(1.5), west);
        }
        assert_eq!(arrivals(&run(&mut world, 95.0)), 40, "seed {seed}");
    }
}

#[test]
fn nobody_goes_on_waiting_for_a_patroller_that_turns_back_before_it_has_passed() {
    let mesh = rooms(8.0);
    for turn in [14.5, 15.0, 16.0, 17.0] {
        let mut world = World::new(mesh.clone());
        send(&mut world, member([13.0, 6.0]).speed(1.5), [24.0, 2.0]);
        let patroller = world.spawn(member([23.0, 6.0]).speed(1.5).priority(1)).unwrap();
        world.order(patroller, Order::patrol([[turn, 6.0], [35.0, 11.0]])).unwrap();
        assert_eq!(arrivals(&run(&mut world, 60.0)), 1, "{turn}");
    }
}
