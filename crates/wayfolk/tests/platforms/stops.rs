//! Routes that go by a platform's stops.

use wayfolk::sight::Scenery;
use wayfolk::{AgentDef, Avoidance, DVec3, EventKind, NavMesh, Order, Platform, PlatformId, Rng, Snapshot, World};

use super::{TICK, assert_apart, at, banks, deck, run, walker};
use crate::navmesh::scenes::Scene;

const FLOORS: [DVec3; 2] = [DVec3::new(2.0, 0.0, 0.0), DVec3::new(2.0, 8.0, 0.0)];

fn tower(capacity: u32) -> (World<NavMesh>, PlatformId) {
    let mut world = banks(4.0, 8.0);
    let lift =
        world.add_platform(Platform::new(deck(3.9, 3.9)).stops(FLOORS).at(FLOORS[1]).capacity(capacity)).unwrap();
    (world, lift)
}

/// A lift as a game would drive it. It moves only when it is called, and keeps no state but which way it goes.
fn drive(world: &mut World<NavMesh>, lift: PlatformId, bound_for: &mut usize) {
    let status = world.platform(lift).unwrap();
    let is_there = status.pose.position() == FLOORS[*bound_for];
    if is_there && !status.is_closed && !status.is_busy && status.calls & 1 << (1 - *bound_for) != 0 {
        *bound_for = 1 - *bound_for;
    }
    world.close_platform(lift, status.pose.position() != FLOORS[*bound_for]).unwrap();
    world.move_platform(lift, status.pose.position().move_towards(FLOORS[*bound_for], 3.0 * TICK)).unwrap();
    world.step(TICK).unwrap();
}

#[test]
fn an_agent_calls_a_lift_waits_rides_and_gets_off() {
    for avoidance in [Avoidance::None, Avoidance::Crowd] {
        let (mut world, lift) = tower(4);
        let id = world.spawn(AgentDef::at([-6.0, 0.0, 3.0]).speed(2).avoid(avoidance)).unwrap();
        world.order(id, Order::go_to([12.0, 8.0, 5.0])).unwrap();
        let (mut bound_for, mut events, mut reasons) = (1, Vec::new(), Vec::new());
        while world.agent(id).unwrap().order_id().is_some() && world.time() < 25.0 {
            drive(&mut world, lift, &mut bound_for);
            events.extend(world.events().iter().map(|event| event.kind));
            reasons.push(world.why(id, &Default::default()).unwrap().to_string());
        }
        reasons.dedup();
        let calls: Vec<_> = events.iter().filter(|kind| matches!(kind, EventKind::Waiting { .. })).copied().collect();
        assert_eq!(calls, [0, 1].map(|stop| EventKind::Waiting { platform: lift, stop }), "{reasons:#?}");
        assert_eq!(events.last(), Some(&EventKind::Arrived { fallback: false }), "{reasons:#?}");
        assert!(at(&world, id).distance(DVec3::new(12.0, 8.0, 5.0)) < 0.01);
        assert!(
            ["waits for platform 0", "rides platform 0"].iter().all(|it| reasons.iter().any(|why| why.contains(it))),
            "{reasons:#?}"
        );
    }
}

#[test]
fn two_crowds_share_a_small_lift_in_turns_and_a_restore_plays_the_same() {
    let (mut world, lift) = tower(4);
    for nth in 0..20 {
        let ends =
            [[-8 - nth / 5, 0, 2 * (nth % 5) - 4], [14 + nth / 5, 8, 2 * (nth % 5) - 4]].map(|end| end.map(f64::from));
        let id = world.spawn(walker(ends[nth as usize % 2])).unwrap();
        world.order(id, Order::go_to(ends[1 - nth as usize % 2])).unwrap();
    }
    let (mut bound_for, mut saved, mut steps, mut most) = (1, Vec::new(), 0, 0);
    while world.agents().any(|agent| agent.order_id().is_some()) {
        saved.extend((steps % 100 == 50).then(|| (world.snapshot().to_bytes(), bound_for, steps)));
        drive(&mut world, lift, &mut bound_for);
        assert_apart(&world);
        assert!(!world.events().iter().any(|event| matches!(event.kind, EventKind::Failed(_))), "{:?}", world.events());
        (most, steps) = (most.max(world.platform(lift).unwrap().riders), steps + 1);
        let why = |agent: &wayfolk::Agent| {
            format!("{:.1} {}", agent.pose().0, world.why(agent.id(), &Default::default()).unwrap())
        };
        assert!(world.time() < 120.0, "{:#?}", world.agents().map(why).collect::<Vec<_>>());
    }
    println!("{:.0} s", world.time());
    assert!(most == 4 && world.agents().all(|agent| (agent.pose().0.y > 4.0) == (agent.id().index() % 2 == 0)));

    let hash = world.state_hash();
    for (bytes, mut bound_for, step) in saved {
        let (mut other, lift) = tower(4);
        other.restore(&Snapshot::from_bytes(&bytes).unwrap(), &[]).unwrap();
        (step..steps).for_each(|_| drive(&mut other, lift, &mut bound_for));
        assert_eq!(other.state_hash(), hash, "from step {step}");
    }
}

#[test]
fn nobody_boards_a_closed_lift_or_takes_one_that_is_no_use() {
    let (mut world, lift) = tower(4);
    world.move_platform(lift, FLOORS[0]).unwrap();
    world.close_platform(lift, true).unwrap();
    let [rider, passer] = [[-4.0, 0.0, 0.0], [-2.0, 0.0, -8.0]].map(|at| world.spawn(walker(at)).unwrap());
    world.order(rider, Order::go_to([12.0, 8.0, 5.0])).unwrap();
    world.order(passer, Order::go_to([-2.0, 0.0, 8.0])).unwrap();
    run(&mut world, 10.0);
    assert!(at(&world, passer).z > 7.9 && world.platform(lift).unwrap().riders == 0);
    world.close_platform(lift, false).unwrap();
    run(&mut world, 3.0);
    assert_eq!(world.platform_of(rider), Some(lift));
}

#[test]
fn the_stored_samples_have_a_rider_in_a_lift_and_a_flier_in_mid_air() {
    let (mut world, lift) = tower(4);
    let stored = include_bytes!("../fixtures/airspace-4.way");
    world.set_airspace(wayfolk::Airspace::from_bytes(stored).unwrap());
    let snapshot = Snapshot::from_bytes(include_bytes!("../fixtures/snapshot-5.way")).unwrap();
    world.restore_patched(&snapshot, &[]).unwrap();
    let status = world.platform(lift).unwrap();
    assert!(status.riders == 1 && (1.0..7.0).contains(&status.pose.position().y));
    assert!(NavMesh::from_bytes(stored).is_ok() && world.airspace().unwrap().obstacles().count() == 1);
    (0..450).for_each(|_| drive(&mut world, lift, &mut 1));
    let ends: Vec<_> = world.agents().map(|agent| agent.pose().0.round()).collect();
    assert_eq!(ends, [DVec3::new(12.0, 8.0, 5.0), DVec3::new(20.0, 11.0, 0.0)]);
}

#[test]
fn those_at_the_door_of_a_small_lift_step_off_to_let_another_out() {
    let (mut floors, mut car) = (Scene::default(), Scene::default());
    [0.0, 4.0, 8.0].into_iter().for_each(|y| _ = floors.floor([-8.0, 8.0], [0.0, 8.0], y));
    car.floor([-1.1, 1.1], [-1.1, 1.1], 0.0).block([-1.1, 1.1], [-1.1, -1.0], [0.0, 2.4]);
    car.block([-1.1, -1.0], [-1.1, 1.1], [0.0, 2.4]).block([1.0, 1.1], [-1.1, 1.1], [0.0, 2.4]);
    let stops = [0.0, 4.0, 8.0].map(|y| DVec3::new(0.0, y, -1.15));
    let (floors, car) = (floors.baked(), Platform::new(car.baked()).scenery(Scenery::new(&car.level)).stops(stops));
    let mut longest = 0;
    for seed in 0..30 {
        let (mut world, mut rng) = (World::new(floors.clone()), Rng::new(seed));
        let lift = world.add_platform(car.clone()).unwrap();
        for nth in 0..4 {
            let id = world.spawn(walker([rng.between(-4.0, 4.0), 0.0, 2.0 + 1.5 * f64::from(nth)])).unwrap();
            world.order(id, Order::go_to([f64::from(nth), if nth < 2 { 4.0 } else { 8.0 }, 6.0])).unwrap();
        }
        run(&mut world, 12.0);
        // Twice round, since there is not always room for the fourth.
        for stop in stops.iter().cycle().skip(1).take(5) {
            world.move_platform(lift, *stop).unwrap();
            run(&mut world, 0.2);
            let held = (0..600).take_while(|_| (world.step(TICK).unwrap(), world.platform(lift).unwrap().is_busy).1);
            longest = longest.max(held.count());
            assert!(longest < 450, "{seed}: {:?}", world.agents().map(|it| it.position()).collect::<Vec<_>>());
            run(&mut world, 2.0);
        }
        run(&mut world, 6.0);
        assert!(
            world.agents().all(|it| it.order_id().is_none()),
            "{seed}: {:?}",
            world.agents().map(|it| it.position()).collect::<Vec<_>>()
        );
    }
    println!("the door was held for {longest} steps");
}
