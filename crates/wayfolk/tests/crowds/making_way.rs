//! Those that make way, and passages where two cannot pass.

use wayfolk::behavior::Tree;
use wayfolk::{DVec3, NavMesh, Order, Rng, World};

use crate::crowds::levels::Scene;
use crate::crowds::{ARRIVED, TICK, arrivals, hall, kinds, member, overlap, position, run, send, watch};

#[test]
fn an_idle_agent_is_not_driven_into_a_dead_end() {
    let mesh = Scene::default().floor([0.0, 10.0], [0.0, 10.0], 0.0).floor([10.0, 13.0], [4.3, 5.7], 0.0).baked();
    for seed in 0..30 {
        let (mut world, mut rng) = (World::new(mesh.clone()), Rng::new(seed));
        let post = DVec3::new(rng.between(9.0, 12.3), 0.0, rng.between(4.8, 5.2));
        let idler = world.spawn(member(post)).unwrap();
        let walker = send(&mut world, member([rng.between(2.0, 7.0), rng.between(1.0, 9.0)]), [12.3, 5.0]);
        let events = watch(&mut world, 25.0, |world| {
            assert!(overlap(world) < 0.02 && position(world, idler).x < post.x + 0.5, "seed {seed}");
        });
        assert!(kinds(&events, walker).contains(&ARRIVED), "seed {seed}");
        assert!(world.agents().all(|agent| !agent.is_moving()), "seed {seed}");
    }
}

#[test]
fn a_worker_stays_by_his_post_in_a_stream() {
    let mesh = hall(60.0, 30.0);
    for seed in 0..8 {
        let (mut world, mut rng) = (World::new(mesh.clone()), Rng::new(seed));
        let post = DVec3::new(30.0, 0.0, 15.0 + rng.between(-0.5, 0.5));
        let worker = world.spawn(member(post).priority(255 * u8::from(seed % 2 == 0))).unwrap();
        for number in 0..42 {
            send(&mut world, member([15.0 + f64::from(number % 6), 12.0 + f64::from(number / 6)]), [50.0, 15.0]);
        }
        let events =
            watch(&mut world, 40.0, |world| assert!(position(world, worker).distance(post) < 1.1, "seed {seed}"));
        assert!(arrivals(&events) == 42 && position(&world, worker).distance(post) < 0.01, "seed {seed}");
    }
}

/// A maze of 5 by 5 cells with no loops, whose passages are 1.4 wide and 3 apart.
fn maze(rng: &mut Rng) -> NavMesh {
    let mut scene = Scene::default();
    let (mut visited, mut trail) = (vec![[0, 0]], vec![[0i32, 0]]);
    while let Some(&[x, z]) = trail.last() {
        let around = [[x + 1, z], [x - 1, z], [x, z + 1], [x, z - 1]].into_iter();
        let fresh: Vec<_> =
            around.filter(|cell| cell.iter().all(|part| (0..5).contains(part)) && !visited.contains(cell)).collect();
        if fresh.is_empty() {
            trail.pop();
            continue;
        }
        let next = fresh[rng.next_u64() as usize % fresh.len()];
        let span = |a: i32, b: i32| [3.0 * f64::from(a.min(b)) - 0.7, 3.0 * f64::from(a.max(b)) + 0.7];
        scene.floor(span(x, next[0]), span(z, next[1]), 0.0);
        visited.push(next);
        // Going on from an earlier cell now and then gives it its forks.
        trail.insert(if rng.between(0.0, 1.0) < 0.3 { 0 } else { trail.len() }, next);
    }
    scene.baked()
}

/// The seconds that twelve agents of mixed sizes take to reach their goals, if they do.
pub fn time_in_maze(seed: u64, mut check: impl FnMut(&World<NavMesh>)) -> Option<f64> {
    let mut rng = Rng::new(seed);
    let mut world = World::new(maze(&mut rng));
    let [mut starts, mut goals] = [(); 2]
        .map(|()| (0..25).map(|cell| [cell % 5, cell / 5].map(|part| 3.0 * f64::from(part))).collect::<Vec<_>>());
    for number in 0..12 {
        let [from, to] =
            [&mut starts, &mut goals].map(|cells| cells.swap_remove(rng.next_u64() as usize % cells.len()));
        send(&mut world, member(from).radius([0.3, 0.4, 0.5][number % 3]), to);
    }
    let mut arrived = 0;
    while arrived < 12 && world.time() < 300.0 {
        world.step(TICK).unwrap();
        arrived += arrivals(world.events());
        assert!(overlap(&world) < 0.02, "seed {seed}");
        check(&world);
    }
    (arrived == 12).then_some(world.time())
}

#[test]
fn all_arrive_in_narrow_mazes() {
    let times: Vec<_> = (0..200).map(|seed| time_in_maze(seed, |_| {})).collect();
    let jammed: Vec<_> = (0..200).filter(|&seed| times[seed].is_none()).collect();
    let mut sorted: Vec<_> = times.iter().flatten().copied().collect();
    sorted.sort_by(f64::total_cmp);
    println!("mazes: median {:.0} s, longest {:.0} s", sorted[sorted.len() / 2], sorted[sorted.len() - 1]);
    assert!(jammed.is_empty(), "{} jammed: {jammed:?}", jammed.len());
}

#[test]
fn the_same_order_again_changes_nothing() {
    let [once, again] = [false, true].map(|repeats| {
        let mut world = World::new(hall(20.0, 20.0));
        let ids: Vec<_> =
            (2..12).map(|z| send(&mut world, member([2.0, f64::from(z)]).speed(3), [15.0, 10.0])).collect();
        watch(&mut world, 15.0, |world| {
            ids.iter().filter(|_| repeats).for_each(|&id| _ = world.order(id, Order::go_to([15.0, 10.0])).unwrap());
        });
        assert!(world.agents().all(|agent| !agent.is_moving()));
        world.agents().map(|agent| agent.position()).collect::<Vec<_>>()
    });
    assert!(once.iter().zip(again).all(|(once, again)| once.distance(again) < 1.0));
}

#[test]
fn a_tree_that_always_says_go_there_settles() {
    for count in [2, 9] {
        let mut world = World::new(hall(20.0, 20.0));
        let tree = Tree::from_mdsl("root { action [GoTo, 15, 0, 10] }").unwrap().bind(&world.leaves()).unwrap();
        for z in 0..count {
            let id = world.spawn(member([2.0, 5.0 + f64::from(z)]).speed(3)).unwrap();
            world.set_tree(id, &tree).unwrap();
        }
        run(&mut world, 12.0);
        watch(&mut world, 5.0, |world| assert!(world.agents().all(|agent| !agent.is_moving())));
    }
}
