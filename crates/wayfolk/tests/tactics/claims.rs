//! Slots of marks, and the lines for them.

use std::collections::BTreeSet;

use wayfolk::markup::{Brush, MarkId, Markable, Tip};
use wayfolk::{Area, ClaimState, DVec3, NavMesh, Order, Rng, Shape, Value, World};

use super::{TICK, at, field, give_tree, run, walker};

fn bench(mesh: &mut NavMesh, [x, z]: [f64; 2], slots: impl Into<Value>) -> MarkId {
    let brush = Brush::new("bench", Tip::Sphere { radius: 0.5 }).with("slots", slots.into()).with("facing", DVec3::Z);
    mesh.paint(&brush, &[[x, 0.0, z]]).unwrap();
    mesh.markup().marks().last().unwrap().id()
}

#[test]
fn the_slot_that_is_cheapest_to_walk_to_is_claimed_faced_and_held() {
    let mut mesh = field([-20.0, -20.0, 20.0, 20.0], &[[1.0, -15.0, 2.0, 15.0]]);
    mesh.paint_area(Shape::cylinder([0.0, 8.0], 4.0, 2.0).unwrap(), 1).unwrap();
    mesh.set_area(1, Area::new(9.0, 0)).unwrap();
    let [_behind_wall, in_mud, far] = [[3.0, 0.0], [0.0, 7.0], [-12.0, 0.0]].map(|place| bench(&mut mesh, place, 1));
    let mut world = World::new(mesh);
    let [first, second, third, fourth] = [0.0, -1.0, -2.0, -3.0].map(|z| world.spawn(walker(0.0, z)).unwrap());
    assert_eq!(world.claim(first, "bench").unwrap().unwrap().mark, far);
    let others = [second, third].map(|id| world.claim(id, "bench").unwrap().unwrap().mark);
    assert!(others.contains(&in_mud) && !others.contains(&far) && world.claim(fourth, "bench").unwrap().is_none());

    run(&mut world, 12.0);
    assert_eq!(world.claim_of(first).unwrap().state, ClaimState::Using(0));
    let seat = at(&world, first);
    assert!(seat.distance(DVec3::X * -12.0) < 0.11 && world.agent(first).unwrap().direction().z > 0.99);
    let mob: Vec<_> = (0..20)
        .map(|n| world.spawn(walker(-13.5 + f64::from(n % 4), -9.0 + f64::from(n / 4)).priority(9)).unwrap())
        .collect();
    mob.iter().for_each(|&id| _ = world.order(id, Order::go_to([-12.0, 12.0])).unwrap());
    for _ in 0..900 {
        world.step(TICK).unwrap();
        assert_eq!(at(&world, first), seat);
    }
    assert!(mob.iter().all(|&id| at(&world, id).z > 5.0));
}

#[test]
fn a_claim_ends_with_an_order_the_agent_the_leaf_or_the_mark() {
    let endings: [fn(&mut World<NavMesh>, wayfolk::AgentId); 5] = [
        |world, id| _ = world.order(id, Order::idle()).unwrap(),
        |world, id| world.despawn(id).unwrap(),
        |world, id| world.agent_mut(id).unwrap().blackboard_mut().set("alarm", true),
        |world, id| world.remove_tree(id).unwrap(),
        |world, _| {
            _ = world.edit_map(|mesh| mesh.erase(&Brush::new("bench", Tip::Sphere { radius: 3.0 }), &[[4.0, 0.0, 0.0]]))
        },
    ];
    for (ending, seconds) in endings.into_iter().flat_map(|ending| [(ending, 0.5), (ending, 6.0)]) {
        let mut mesh = field([-9.0, -9.0, 9.0, 9.0], &[]);
        bench(&mut mesh, [4.0, 0.0], 1);
        let mut world = World::new(mesh);
        let [sitter, other] = [0.0, 2.0].map(|z| world.spawn(walker(0.0, z)).unwrap());
        give_tree(
            &mut world,
            sitter,
            r#"root { sequence { succeed { action [Use, "bench"] until(IsTrue, $alarm) } wait } }"#,
        );
        run(&mut world, seconds);
        assert!(world.claims().len() == 1 && world.claim(other, "bench").unwrap().is_none());
        ending(&mut world, sitter);
        run(&mut world, TICK);
        assert_eq!(world.claims(), []);
        assert_eq!(world.claim(other, "bench").unwrap().is_some(), !world.map().markup().marks().is_empty());
    }
}

#[test]
fn those_who_queue_stand_in_line_and_are_served_in_order() {
    let mut mesh = field([-9.0, -5.0, 9.0, 9.0], &[]);
    bench(&mut mesh, [0.0, 0.0], 1);
    let mut world = World::new(mesh);
    let ids: Vec<_> = (0..6).map(|x| world.spawn(walker(f64::from(x) + 2.0, 4.0)).unwrap()).collect();
    ids.iter().for_each(|&id| _ = world.queue_for(id, "bench").unwrap().unwrap());
    run(&mut world, 20.0);
    for (ahead, pair) in ids.windows(2).enumerate() {
        assert_eq!(world.claim_of(pair[1]).unwrap().state, ClaimState::Queueing(ahead as u32));
        assert!((0.9..2.0).contains(&at(&world, pair[0]).distance(at(&world, pair[1]))), "{ahead}");
    }
    assert!(world.why(ids[3], &Default::default()).unwrap().sentence.contains("waits in line for the \"bench\""));
    for &id in &ids {
        assert_eq!(world.claim_of(id).unwrap().state, ClaimState::Using(0));
        world.order(id, Order::go_to([-7.0, 7.0])).unwrap();
        run(&mut world, 5.0);
    }
}

#[test]
fn no_slot_is_held_twice_or_leaked_through_despawns_halts_and_restores() {
    let mut mesh = field([-15.0, -15.0, 15.0, 15.0], &[[-1.0, -9.0, 1.0, 9.0]]);
    [[-8.0, -8.0], [8.0, -8.0], [-8.0, 8.0], [8.0, 8.0]].into_iter().for_each(|place| _ = bench(&mut mesh, place, 2));
    let (mut world, mut rng) = (World::new(mesh), Rng::new(1));
    let text = r#"root { selector { action [QueueFor, "bench", 1] while(IsTrue, $patient) action [Use, "bench", 2] wait [500] } }"#;
    let trees = [wayfolk::behavior::Tree::from_mdsl(text).unwrap().bind(&world.leaves()).unwrap()];
    let (mut snapshot, mut uses) = (world.snapshot(), 0);
    for step in 0..6000 {
        let ids: Vec<_> = world.agents().map(|agent| agent.id()).collect();
        match (ids.get(rng.between(0.0, 24.0) as usize), rng.between(0.0, 100.0) as u32) {
            (None, 0..20) => {
                let id = world.spawn(walker(rng.between(2.0, 14.0), rng.between(-14.0, 14.0)).speed(4)).unwrap();
                world.set_tree(id, &trees[0]).unwrap();
            }
            (Some(&id), 0) => world.despawn(id).unwrap(),
            (Some(&id), 1) => world.reset_tree(id).unwrap(),
            (Some(&id), 2..6) => world.agent_mut(id).unwrap().blackboard_mut().set("patient", step % 2 == 0),
            (_, 6) if step % 3 == 0 => snapshot = world.snapshot(),
            (_, 7) if step % 9 == 0 => world.restore(&snapshot, &trees).unwrap(),
            _ => {}
        }
        world.step(TICK).unwrap();
        let (claims, mut held) = (world.claims(), BTreeSet::new());
        for claim in &claims {
            assert!(claim.slot().is_none_or(|slot| held.insert((claim.mark, slot))));
            assert!(world.runner(claim.agent).unwrap().running().any(|leaf| ["Use", "QueueFor"].contains(&leaf)));
        }
        uses += claims.iter().filter(|claim| matches!(claim.state, ClaimState::Using(_))).count();
    }
    assert!(uses > 6000, "{uses}");
    let ids: Vec<_> = world.agents().map(|agent| agent.id()).collect();
    ids.iter().for_each(|&id| world.remove_tree(id).unwrap());
    assert_eq!(ids.iter().filter(|&&id| world.claim(id, "bench").unwrap().is_some()).count(), 8);
}

#[test]
fn the_stored_sample_has_its_claims_its_march_and_its_query() {
    let mut mesh = field([-20.0, -20.0, 20.0, 20.0], &[[8.0, 8.0, 12.0, 12.0]]);
    bench(&mut mesh, [0.0, 0.0], 1);
    let mut world = World::new(mesh);
    let bytes = include_bytes!("../fixtures/snapshot-4.way");
    world.restore_patched(&wayfolk::Snapshot::from_bytes(bytes).unwrap(), &[]).unwrap();
    run(&mut world, 20.0);
    let states: Vec<_> = world.claims().iter().map(|claim| claim.state).collect();
    assert_eq!(states, [ClaimState::Using(0), ClaimState::Queueing(0)]);
    let agents: Vec<_> = world.agents().collect();
    assert!(agents[2].pose().0.midpoint(agents[3].pose().0).distance(DVec3::new(5.0, 0.0, -18.0)) < 0.2);
    assert!(agents[4].blackboard().get("spot").as_vector().is_some_and(|spot| spot.x + spot.z > 19.0));
}

#[test]
fn one_who_sits_in_the_only_way_lets_another_by_and_keeps_its_slot() {
    let mut mesh = field([-9.0, 0.0, 9.0, 9.0], &[[-9.0, 4.0, -0.8, 4.3], [0.8, 4.0, 9.0, 4.3]]);
    bench(&mut mesh, [0.0, 4.15], 1);
    let mut world = World::new(mesh);
    let [sitter, passer] = [3.0, 1.0].map(|z| world.spawn(walker(0.0, z)).unwrap());
    world.claim(sitter, "bench").unwrap().unwrap();
    run(&mut world, 2.0);
    world.order(passer, Order::go_to([0.0, 8.0])).unwrap();
    run(&mut world, 15.0);
    assert!(at(&world, passer).z > 7.9, "{}", at(&world, passer));
    assert_eq!(world.claim_of(sitter).unwrap().state, ClaimState::Using(0));
}

#[test]
fn one_who_idles_on_a_slot_makes_way_for_its_user() {
    let mut mesh = field([-9.0, 0.0, 9.0, 9.0], &[]);
    bench(&mut mesh, [0.0, 4.0], 1);
    let mut world = World::new(mesh);
    let [idler, first, second] = [-3.0, 0.0, 3.0].map(|x| world.spawn(walker(x, 8.0)).unwrap());
    world.order(idler, Order::go_to([0.0, 4.0])).unwrap();
    run(&mut world, 4.0);
    for user in [first, second] {
        world.claim(user, "bench").unwrap().unwrap();
        run(&mut world, 8.0);
        assert_eq!(world.claim_of(user).unwrap().state, ClaimState::Using(0));
        world.release(user).unwrap();
    }
}

#[test]
fn a_guarded_leaf_that_fails_does_not_blame_the_slots_alone() {
    let mut mesh = field([-9.0, 0.0, 9.0, 9.0], &[]);
    bench(&mut mesh, [0.0, 4.0], 1);
    let mut world = World::new(mesh);
    let id = world.spawn(walker(3.0, 8.0)).unwrap();
    give_tree(&mut world, id, r#"root { action [Use, "bench"] while(IsUsing) }"#);
    run(&mut world, 0.2);
    let why = world.why(id, &Default::default()).unwrap();
    assert!(why.sentence.contains("its guard `while IsUsing`"), "{why}");
}

#[test]
fn a_slot_between_two_others_by_a_wall_is_reached_from_along_that_wall() {
    let mut mesh = field([-9.0, 0.0, 9.0, 9.0], &[]);
    let row = Value::List((0..5).map(|x| DVec3::new(1.33 * f64::from(x), 0.0, 0.8).into()).collect());
    bench(&mut mesh, [0.0, 0.8], row);
    let mut world = World::new(mesh);
    let sitters = [0, 1, 3, 4].map(|x| world.spawn(walker(1.33 * f64::from(x), 0.8)).unwrap());
    let late = world.spawn(walker(-3.0, 0.4)).unwrap();
    sitters.into_iter().chain([late]).for_each(|id| _ = world.claim(id, "bench").unwrap().unwrap());
    run(&mut world, 10.0);
    assert_eq!(world.claim_of(late).unwrap().state, ClaimState::Using(2));
}
