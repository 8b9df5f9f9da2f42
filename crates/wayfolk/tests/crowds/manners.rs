//! How agents treat each other.

use wayfolk::behavior::Tree;
use wayfolk::{Agent, AgentDef, AgentError, Avoidance, DVec3, EventKind, OpenGround, Order, World};

use crate::crowds::{ARRIVED, TICK, arrivals, grid, hall, kinds, member, overlap, position, run, send, watch};

#[test]
fn two_that_meet_always_pass_on_the_same_side() {
    for turn in 0..8 {
        let (sin, cos) = libm::sincos(f64::from(turn) * 0.8);
        let (mut world, end) = (World::new(OpenGround), DVec3::new(sin, 0.0, cos) * 4.0);
        let [first, _] = [-end, end].map(|start| send(&mut world, member(start), -start));
        let (right, mut farthest) = (end.cross(DVec3::Y) / 4.0, [0.0; 2]);
        let events = watch(&mut world, 8.0, |world| {
            let aside = position(world, first).dot(right);
            let most = &mut farthest[usize::from(aside > 0.0)];
            *most = if aside.abs() > *most { aside.abs() } else { *most };
        });
        assert!(arrivals(&events) == 2 && farthest[0] < 1e-3 && farthest[1] > 0.3, "{farthest:?}");
    }
}

#[test]
fn at_a_door_that_fits_one_the_higher_priority_goes_first() {
    for priorities in [[0, 0], [1, 0], [0, 1]] {
        let mut world = World::new(grid(&["....###....", "....###....", "...........", "....###....", "....###...."]));
        let ends = [[1.5, 2.5], [9.5, 2.5]];
        let ids = [0, 1].map(|side| send(&mut world, member(ends[side]).priority(priorities[side]), ends[1 - side]));
        let events = run(&mut world, 25.0);
        let order: Vec<_> = events.iter().filter(|event| event.kind == ARRIVED).map(|event| event.agent).collect();
        assert_eq!(order.len(), 2);
        assert!(priorities == [0, 0] || order[0] == ids[usize::from(priorities[1])]);
    }
}

#[test]
fn an_idle_agent_clears_a_doorway_and_goes_back_to_its_post() {
    let mut world = World::new(grid(&[".....#.....", ".....#.....", "...........", ".....#.....", ".....#....."]));
    let porter = world.spawn(member([5.5, 2.5]).heading(1.0)).unwrap();
    let walker = send(&mut world, member([1.5, 2.5]), [10.5, 0.5]);
    assert_eq!(kinds(&run(&mut world, 20.0), walker), [ARRIVED]);
    assert!(position(&world, porter).distance(DVec3::new(5.5, 0.0, 2.5)) < 0.01);
    assert!((world.agent(porter).unwrap().heading() - 1.0).abs() < 1e-6);
}

#[test]
fn fifty_on_one_point_separate_the_same_way_each_time_and_come_to_rest() {
    let spread = || {
        let mut world = World::new(hall(20.0, 20.0));
        (0..50).for_each(|_| _ = world.spawn(member([10.0, 10.0])).unwrap());
        watch(&mut world, 15.0, |world| assert!(world.agents().all(|agent| agent.position().is_finite())));
        assert!(overlap(&world) < 0.02 && world.agents().all(|agent| !agent.status().is_moving));
        world.state_hash()
    };
    assert_eq!(spread(), spread());
}

#[test]
fn an_agent_keeps_to_its_acceleration_and_stops_exactly_at_its_goal() {
    let mut world = World::new(hall(20.0, 6.0));
    let id = send(&mut world, member([2.0, 3.0]).speed(3).acceleration(2), [17.0, 3.0]);
    let mut speeds = vec![0.0];
    let events = watch(&mut world, 9.0, |world| speeds.push(f64::from(world.agent(id).unwrap().velocity().length())));
    assert!(speeds.windows(2).all(|pair| (pair[1] - pair[0]).abs() <= 2.0 * TICK + 1e-5));
    assert!(speeds.contains(&3.0) && kinds(&events, id) == [ARRIVED]);
    assert!(position(&world, id).distance(DVec3::new(17.0, 0.0, 3.0)) < 1e-5);
}

#[test]
fn a_crowd_goes_round_those_that_do_not_give_way() {
    for avoidance in [Avoidance::None, Avoidance::sidestep()] {
        let mut world = World::new(hall(20.0, 10.0));
        let rock = world.spawn(AgentDef::at([7.0, 5.0]).radius(1.0).avoid(avoidance)).unwrap();
        send(&mut world, AgentDef::at([18.0, 5.0]).avoid(avoidance), [9.0, 5.0]);
        send(&mut world, member([2.0, 5.0]).speed(2.5), [18.0, 5.0]);
        assert_eq!((arrivals(&run(&mut world, 12.0)), position(&world, rock).x), (2, 7.0));
    }
}

#[test]
fn patrols_that_share_waypoints_keep_going_and_followers_ring_their_leader() {
    let mut world = World::new(hall(20.0, 20.0));
    let leader = send(&mut world, member([3.0, 17.0]).speed(1), [15.0, 17.0]);
    let ids: [_; 16] = std::array::from_fn(|number| world.spawn(member([2.0 + number as f64, 10.0]).speed(2)).unwrap());
    let (guards, followers) = ids.split_at(8);
    guards.iter().for_each(|&id| _ = world.order(id, Order::patrol([[4.0, 4.0], [16.0, 4.0]])).unwrap());
    followers.iter().for_each(|&id| _ = world.order(id, Order::follow(leader)).unwrap());
    let events = run(&mut world, 60.0);
    let visits = |&id| kinds(&events, id).iter().filter(|kind| matches!(kind, EventKind::Reached(_))).count();
    assert!(guards.iter().map(visits).all(|visits| visits >= 5));
    for &id in followers {
        assert!(position(&world, id).distance(position(&world, leader)) < 3.0);
        assert!(!world.agent(id).unwrap().status().is_moving);
    }
}

#[test]
fn agents_that_steering_leaves_move_avoid_each_other_too() {
    let mut world = World::new(hall(20.0, 10.0));
    let tree = Tree::from_mdsl("root { action [MoveToTargetAvoiding] }").unwrap().bind(&world.leaves()).unwrap();
    let ends = [DVec3::new(3.0, 0.0, 5.0), DVec3::new(17.0, 0.0, 5.0)];
    let ids = [0, 1].map(|side| world.spawn(member(ends[side]).with("target", ends[1 - side])).unwrap());
    ids.iter().for_each(|&id| world.set_tree(id, &tree).unwrap());
    run(&mut world, 13.0);
    assert!((0..2).all(|side| position(&world, ids[side]).distance(ends[1 - side]) < 0.15));
}

#[test]
fn long_steps_are_as_safe_as_short_ones_and_an_hour_returns() {
    let mut world = World::new(hall(20.0, 10.0));
    [[3.0, 17.0], [17.0, 3.0]].into_iter().for_each(|[from, to]| _ = send(&mut world, member([from, 5.0]), [to, 5.0]));
    let mut arrived = 0;
    for seconds in [0.0, 1e-12].into_iter().chain([0.4; 15]).chain([3600.0]) {
        world.step(seconds).unwrap();
        arrived += arrivals(world.events());
        assert!(overlap(&world) < 0.02);
    }
    assert_eq!(arrived, 2);
}

#[test]
fn a_crowd_agent_needs_a_world() {
    assert_eq!(Agent::new(member([0.0, 0.0])).unwrap_err(), AgentError::NeedsWorld);
}
