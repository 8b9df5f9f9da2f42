//! Followers keep pace, cut their target off, and ring it.

use wayfolk::behavior::Tree;
use wayfolk::{AgentDef, AgentId, Avoidance, DVec3, Map, OpenGround, Order, Rng, World};

use crate::crowds::levels::Scene;
use crate::crowds::{TICK, hall, member, position, run, send, watch};

#[test]
fn behind_a_steady_runner_a_chaser_keeps_its_pace() {
    let (mesh, mut rng) = (hall(150.0, 30.0), Rng::new(1));
    for case in 0..24 {
        let mut world = World::new(mesh.clone());
        let pace = rng.between(1.5, 6.0);
        let runner = send(&mut world, AgentDef::at([8.0, 15.0]).speed(pace), [148.0, 15.0]);
        let avoidance = [Avoidance::Crowd, Avoidance::None, Avoidance::sidestep()][case % 3];
        let chaser =
            AgentDef::at([4.0, 15.0 + rng.between(-2.0, 2.0)]).speed(pace * rng.between(1.3, 2.0)).avoid(avoidance);
        let id = world.spawn(chaser.with("target", runner)).unwrap();
        if case % 2 == 0 {
            world.order(id, Order::follow(runner).distance(rng.between(1.0, 3.0))).unwrap();
        } else {
            let tree =
                Tree::from_mdsl("root { action [MoveToTargetAvoiding] }").unwrap().bind(&world.leaves()).unwrap();
            world.set_tree(id, &tree).unwrap();
        }
        watch(&mut world, 12.0, |_| {});
        let mut before = position(&world, id);
        watch(&mut world, 8.0, |world| {
            let speed = position(world, id).distance(before) / TICK;
            before = position(world, id);
            assert!(
                (speed / pace - 1.0).abs() < 0.1 && before.distance(position(world, runner)) < 3.2,
                "case {case}: {speed} {pace}"
            );
        });
    }
}

#[test]
fn a_chaser_cuts_its_target_off() {
    // Heading for where the runner is would take 14.3 s. Heading for where it will be takes 7.7 s.
    let mut world = World::new(OpenGround);
    let runner = send(&mut world, AgentDef::at([0.0, 0.0]).speed(4), [200.0, 0.0]);
    let id = world.spawn(member([0.0, 20.0]).speed(4.76).heading(2.0)).unwrap();
    world.order(id, Order::follow(runner).distance(1.5)).unwrap();
    run(&mut world, 9.0);
    assert!(position(&world, id).distance(position(&world, runner)) < 1.6);
}

fn in_reach(world: &World<impl Map>, boss: AgentId, distance: f64) -> Vec<AgentId> {
    let is_near = |id: &AgentId| *id != boss && position(world, *id).distance(position(world, boss)) <= distance + 1e-3;
    world.agents().map(|agent| agent.id()).filter(is_near).collect()
}

#[test]
fn followers_fill_the_ring_and_the_rest_wait_to_fill_a_gap() {
    let melee = format!(
        "root {{ selector {{ sequence {{ condition [IsTargetInRange, 2.2] action [Idle] }} {} }} }}",
        "action [Follow, 2.2] until(IsTargetInRange, 2.2)"
    );
    for (seed, has_tree) in (0..6).map(|seed| (seed, seed % 2 == 1)) {
        let (mut world, mut rng) = (World::new(hall(60.0, 40.0)), Rng::new(seed));
        let tree = Tree::from_mdsl(&melee).unwrap().bind(&world.leaves()).unwrap();
        let boss = world.spawn(AgentDef::at([40.0, 20.0]).radius(1.6)).unwrap();
        let z = rng.between(8.0, 26.0);
        for number in 0..30 {
            let at = [12.0 + 1.1 * f64::from(number % 5), z + 1.1 * f64::from(number / 5)];
            let id = world.spawn(member(at).speed(3.5).with("target", boss)).unwrap();
            if has_tree {
                world.set_tree(id, &tree).unwrap();
            } else {
                world.order(id, Order::follow(boss).distance(2.2)).unwrap();
            }
        }
        // Seventeen bodies would touch each other all round.
        for _ in 0..2 {
            run(&mut world, 18.0);
            watch(&mut world, 2.0, |world| assert!(world.agents().all(|agent| !agent.is_moving()), "seed {seed}"));
            let ring = in_reach(&world, boss, 2.2);
            assert!(
                ring.len() >= 15 && in_reach(&world, boss, 4.0).len() == world.len() - 1,
                "seed {seed}: {}",
                ring.len()
            );
            ring[..3].iter().for_each(|&id| world.despawn(id).unwrap());
        }
    }
}

#[test]
fn followers_fill_what_a_wall_leaves_of_the_ring() {
    let mesh =
        Scene::default().floor([0.0, 30.0], [0.0, 30.0], 0.0).block([20.0, 30.0], [0.0, 30.0], [0.0, 3.0]).baked();
    let mut world = World::new(mesh);
    let player = world.spawn(AgentDef::at([19.4, 15.0])).unwrap();
    for number in 0..12 {
        let id = world
            .spawn(member(DVec3::new(3.0 + f64::from(number % 3), 0.0, 3.0 + f64::from(number / 3))).speed(3))
            .unwrap();
        world.order(id, Order::follow(player).distance(1.5)).unwrap();
    }
    run(&mut world, 20.0);
    assert!(in_reach(&world, player, 1.5).len() >= 5 && world.agents().all(|agent| !agent.is_moving()));
}

#[test]
fn a_small_pack_surrounds_a_target_that_stands() {
    for count in 3..=10 {
        let mut world = World::new(hall(40.0, 30.0));
        let player = world.spawn(AgentDef::at([30.0, 15.0])).unwrap();
        for number in 0..count {
            let at = [5.0 + f64::from(number % 3), 14.0 + f64::from(number / 3)];
            let id = world.spawn(member(at).speed(4)).unwrap();
            world.order(id, Order::follow(player).distance(2)).unwrap();
        }
        run(&mut world, 20.0);
        let offsets =
            in_reach(&world, player, 2.0).into_iter().map(|id| position(&world, id) - position(&world, player));
        let mut bearings: Vec<_> = offsets.map(|offset| libm::atan2(offset.x, offset.z).to_degrees()).collect();
        bearings.sort_by(f64::total_cmp);
        bearings.push(bearings[0] + 360.0);
        let is_even = bearings.windows(2).all(|pair| pair[1] - pair[0] < 360.0 / f64::from(count) + 45.0);
        assert!(is_even && bearings.len() == count as usize + 1, "{bearings:.0?}");
        assert!(world.agents().all(|agent| !agent.is_moving()), "{count}");
    }
}
