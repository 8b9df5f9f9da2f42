//! Facing, corners and what an animation system is told.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use wayfolk::{AgentDef, Avoidance, DVec3, Face, OpenGround, Order, Rng, World};

use crate::crowds::levels::Scene;
use crate::crowds::{ARRIVED, TICK, angle_between, hall, kinds, member, position, run, send, watch};

#[test]
fn no_heading_changes_faster_than_the_turn_rate() {
    let limits = [(member([10.0, 10.0]), 3.0 * PI), (member([10.0, 10.0]).turn_rate(2), 2.0)];
    for (definition, rate) in limits.into_iter().chain([(AgentDef::at([10.0, 10.0]).turn_rate(4), 4.0)]) {
        let (mut world, mut rng) = (World::new(hall(20.0, 20.0)), Rng::new(3));
        let id = world.spawn(definition.speed(4)).unwrap();
        let (mut before, mut turned) = (0.0, 0.0);
        for _ in 0..12 {
            world.order(id, Order::go_to([rng.between(1.0, 19.0), rng.between(1.0, 19.0)])).unwrap();
            watch(&mut world, 1.5, |world| {
                let agent = world.agent(id).unwrap();
                let change = angle_between(before, agent.heading().into());
                assert!(change.abs() <= rate * TICK + 1e-5, "{change}");
                assert!((f64::from(agent.motion().turn_rate) * TICK - change).abs() < 0.01);
                (before, turned) = (agent.heading().into(), turned + change.abs());
            });
        }
        assert!(turned > TAU);
    }
}

#[test]
fn an_agent_strafes_with_its_face_to_a_target_and_ends_at_a_heading() {
    for avoidance in [Avoidance::None, Avoidance::Crowd] {
        let mut world = World::new(hall(20.0, 20.0));
        let boss = world.spawn(AgentDef::at([10.0, 15.0])).unwrap();
        let id = world.spawn(AgentDef::at([2.0, 10.0]).speed(3).avoid(avoidance)).unwrap();
        world.order(id, Order::go_to([18.0, 10.0]).face(boss)).unwrap();
        run(&mut world, 0.6);
        watch(&mut world, 4.0, |world| {
            let (agent, to_boss) = (world.agent(id).unwrap(), position(world, boss) - position(world, id));
            assert!(angle_between(agent.heading().into(), libm::atan2(to_boss.x, to_boss.z)).abs() < 0.15);
            assert!(agent.motion().speed > 2.9 && agent.motion().sideways > 1.0);
        });
        world.order(id, Order::go_to([5.0, 10.0]).face(Face::Heading(FRAC_PI_2))).unwrap();
        run(&mut world, 1.5);
        assert!(angle_between(world.agent(id).unwrap().heading().into(), -FRAC_PI_2).abs() < 0.05);
        assert_eq!(kinds(&run(&mut world, 5.0), id), [ARRIVED]);
        assert!(angle_between(world.agent(id).unwrap().heading().into(), FRAC_PI_2).abs() < 1e-4);

        world.agent_mut(id).unwrap().face(Some([5.0, 0.0].into())).unwrap();
        run(&mut world, 1.0);
        assert!(angle_between(world.agent(id).unwrap().heading().into(), PI).abs() < 1e-4, "{avoidance:?}");
    }
}

#[test]
fn a_chaser_does_not_waver() {
    let mut world = World::new(hall(60.0, 60.0));
    let player = world.spawn(AgentDef::at([10.0, 10.0]).speed(4)).unwrap();
    world.order(player, Order::patrol([[50.0, 10.0], [50.0, 50.0], [10.0, 50.0], [10.0, 10.0]])).unwrap();
    let id = world.spawn(member([5.0, 12.0]).speed(5)).unwrap();
    world.order(id, Order::follow(player).distance(1.5)).unwrap();
    let (mut side, mut reversals) = (0.0, 0);
    watch(&mut world, 60.0, |world| {
        let rate = world.agent(id).unwrap().motion().turn_rate;
        if rate.abs() > 0.2 {
            reversals += u32::from(rate * side < 0.0);
            side = rate;
        }
    });
    // The player turns six corners.
    assert!(reversals <= 12, "{reversals}");
}

#[test]
fn an_agent_brakes_for_a_hairpin() {
    let mesh = Scene::default()
        .floor([-25.0, 15.0], [-15.0, 15.0], 0.0)
        .block([-25.0, 0.0], [-0.15, 0.15], [0.0, 3.0])
        .baked();
    let mut rng = Rng::new(1);
    for _ in 0..12 {
        let mut world = World::new(mesh.clone());
        let [speed, acceleration, z] = [rng.between(3.0, 9.0), rng.between(1.5, 10.0), rng.between(0.7, 4.0)];
        let id = send(&mut world, member([-20.0, -z]).speed(speed).acceleration(acceleration), [-20.0, z]);
        let events = watch(&mut world, 25.0, |world| assert!(position(world, id).x < 1.5, "{speed} {acceleration}"));
        assert_eq!(kinds(&events, id), [ARRIVED]);
    }
}

#[test]
fn an_agent_keeps_off_a_corner_where_there_is_room_and_says_that_it_is_coming() {
    let mesh =
        Scene::default().floor([0.0, 30.0], [0.0, 30.0], 0.0).block([10.0, 30.0], [0.0, 20.0], [0.0, 3.0]).baked();
    let mut world = World::new(mesh);
    let id = send(&mut world, member([8.0, 2.0]).speed(3), [28.0, 22.0]);
    run(&mut world, 1.0);
    let motion = world.agent(id).unwrap().motion();
    let (turn, here) = (motion.next_turn.unwrap(), position(&world, id));
    let corner = DVec3::new(10.0, 0.0, 20.0);
    assert!(
        (1.2..1.5).contains(&turn.angle) && (f64::from(turn.distance) - here.distance(corner)).abs() < 0.3,
        "{turn:?}"
    );
    assert!((f64::from(motion.distance_left.unwrap()) - here.distance(corner) - 18.6).abs() < 0.4, "{motion:?}");
    let events = watch(&mut world, 14.0, |world| assert!(position(world, id).distance(corner) > 0.6));
    assert_eq!(kinds(&events, id), [ARRIVED]);
}

#[test]
fn an_agent_that_is_sent_back_turns_before_it_runs() {
    let mut world = World::new(OpenGround);
    let id = send(&mut world, member([0.0, 0.0]).speed(4).turn_rate(PI), [0.0, -20.0]);
    watch(&mut world, 2.0, |world| assert!(world.agent(id).unwrap().motion().forward > -1.0));
    assert!(world.agent(id).unwrap().motion().forward > 3.9);
}
