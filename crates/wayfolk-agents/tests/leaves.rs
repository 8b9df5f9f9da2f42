//! The standard leaves, and sight.

use std::f64::consts::FRAC_PI_2;

use crate::common::*;
use wayfolk_agents::{AgentDef, EventKind, OpenGround, Order, OrderKind, World};
use wayfolk_behavior::{Status, Tree};
use wayfolk_core::{AgentId, Map, Value};

fn spawn_with<M: Map + 'static>(world: &mut World<M>, definition: AgentDef, text: &str) -> AgentId {
    let id = world.spawn(definition.speed(1)).unwrap();
    world.set_tree(id, &Tree::from_mdsl(text).unwrap().bind(&world.leaves()).unwrap()).unwrap();
    id
}

fn run(world: &mut World<impl Map>, seconds: u32) -> Vec<EventKind> {
    let step = |_| {
        world.step(0.125).unwrap();
        world.events().iter().map(|event| event.kind).collect::<Vec<_>>()
    };
    (0..seconds * 8).flat_map(step).collect()
}

/// Whether `node` succeeds, on a strip of floor with a wall at x = 3. `meddle` is called after a second.
fn succeeds(node: &str, meddle: impl Fn(&mut World<Tiles>, AgentId)) -> Option<bool> {
    let mut world = World::new(Tiles::new(&["...#."]));
    let verdict = |truth| format!("sequence {{ action [Set, \"result\", {truth}] wait }}");
    let text = format!("root {{ selector {{ sequence {{ {node} {} }} {} }} }}", verdict(true), verdict(false));
    let id = spawn_with(&mut world, AgentDef::at(at(0, 0)).with("target", at(2, 0)).with("alert", true), &text);
    run(&mut world, 1);
    meddle(&mut world, id);
    run(&mut world, 4);
    world.agent(id).unwrap().blackboard().get("result").as_bool()
}

#[test]
fn each_leaf_gives_its_result() {
    for (node, expected) in [
        ("action [GoTo 2 0 0]", Some(true)),
        ("action [GoTo 3 0 0]", Some(true)),
        ("action [GoTo 4 0 0]", Some(true)),
        ("action [GoToStrict $target]", Some(true)),
        ("action [GoToStrict 3 0 0]", Some(false)),
        ("action [GoToStrict 4 0 0]", Some(false)),
        ("action [GoTo $missing]", Some(false)),
        ("action [GoToLastSeen] condition [IsNear 2 0 0 0]", Some(true)),
        ("action [Patrol $alert]", Some(false)),
        ("action [Wander $target 1]", None),
        ("action [Follow]", None),
        ("action [Flee 1.5]", Some(true)),
        ("action [Flee]", Some(false)),
        ("action [MoveTo 2 0] condition [IsNear 2 0 0 0.1]", Some(true)),
        ("action [MoveTo 2 0.5 0] condition [IsNear 2 0 0 0.1]", Some(true)),
        ("action [MoveTo 4 0]", None),
        ("action [MoveToTarget] condition [IsNear $target 0.1]", Some(true)),
        ("action [MoveToTargetAvoiding] condition [IsNear $target 0.1]", Some(true)),
        ("action [FleeFromTarget]", None),
        ("action [GoToLastHeard]", Some(false)),
        ("action [Idle]", Some(true)),
        ("action [SetSpeed 0] action [GoTo $target]", None),
        ("condition [IsNear $target 2]", Some(true)),
        ("condition [IsNear $target 1.9]", Some(false)),
        ("condition [IsTargetInRange 2]", Some(true)),
        ("condition [IsTargetInRange 1.9]", Some(false)),
        ("condition [IsTrue $alert]", Some(true)),
        ("condition [IsTrue $missing]", Some(false)),
    ] {
        assert_eq!(succeeds(node, |_, _| {}), expected, "{node}");
    }
    assert_eq!(succeeds("action [GoTo 2 0 0]", |world, id| _ = world.order(id, Order::idle())), Some(false));
}

#[test]
fn wrong_arguments_are_refused_when_binding() {
    let leaves = World::new(OpenGround).leaves();
    for (node, cause) in [
        ("action [GoTo 1 2]", "`GoTo`: expected a point (x, y, z or a $property)"),
        ("action [Wander $home 3 5 1]", "`Wander`: the shortest pause, 5, is longer than the longest, 1"),
        ("action [Patrol 3]", "`Patrol`: expected waypoints (a $property)"),
        ("action [Follow -1]", "`Follow`: expected distance (a number, 0 or more)"),
        ("action [Follow 1 2]", "`Follow`: expected nothing after distance (a number, 0 or more)"),
        ("condition [CanSeeTarget 9]", "`CanSeeTarget`: expected no arguments"),
    ] {
        let error = Tree::from_mdsl(&format!("root {{ {node} }}")).unwrap().bind(&leaves).err().unwrap();
        assert_eq!(error.message(), cause);
    }
}

#[test]
fn a_halted_leaf_cancels_its_own_order_and_not_its_successors() {
    let mut world = World::new(OpenGround);
    let text = "root { race { action [GoTo 9 0 0] sequence { wait [500] action [GoTo 0 0 9] } } }";
    let id = spawn_with(&mut world, AgentDef::at(at(0, 0)), text);
    assert_eq!(run(&mut world, 1), [EventKind::Replaced]);
    world.remove_tree(id).unwrap();
    assert_eq!(run(&mut world, 1), [EventKind::Cancelled]);

    world.set_tree(id, &Tree::from_mdsl(text).unwrap().bind(&world.leaves()).unwrap()).unwrap();
    world.step(0.1).unwrap();
    let hosts = world.order(id, Order::idle()).unwrap();
    world.remove_tree(id).unwrap();
    assert_eq!(world.agent(id).unwrap().order_id(), Some(hosts));
}

#[test]
fn a_patrol_leaf_orders_again_only_when_displaced() {
    let mut world = World::new(OpenGround);
    let guard = AgentDef::at(at(0, 0)).with("beat", Value::list([at(50, 0)]));
    let id = spawn_with(&mut world, guard, "root { action [Patrol $beat] }");
    assert_eq!(run(&mut world, 1), []);
    world.order(id, Order::idle()).unwrap();
    assert_eq!(run(&mut world, 1), [EventKind::Replaced; 2]);
    assert_eq!(world.agent(id).unwrap().status().order, OrderKind::Patrol);
}

#[test]
fn a_follow_leaf_keeps_up_with_a_point_on_the_blackboard_under_one_order() {
    let mut world = World::new(OpenGround);
    let id = spawn_with(&mut world, AgentDef::at(at(0, 0)), "root { action [Follow 0] }");
    for x in [3, -3, 3] {
        world.agent_mut(id).unwrap().blackboard_mut().set("target", at(x, 0));
        assert!(run(&mut world, 8).iter().all(|event| *event == EventKind::Seen(None)));
        assert_at(world.agent(id).unwrap().position(), at(x, 0));
    }
}

#[test]
fn sight_needs_range_cone_and_a_clear_line() {
    let sees = |target: Value| {
        let mut world = World::new(Tiles::new(&["........", "........", "...#....", "........"]));
        let watcher = AgentDef::at(at(1, 0)).heading(FRAC_PI_2).field_of_view(FRAC_PI_2).sight_range(5);
        let id = world.spawn(watcher.with("target", target)).unwrap();
        world.step(0.1).unwrap();
        world.agent(id).unwrap().last_seen().map(|sighting| sighting.position)
    };
    for (target, seen) in [(at(6, 0), true), (at(6.1, 0), false), (at(2, 0.9), true), (at(2, 1.1), false)] {
        assert_eq!(sees(target.into()).is_some(), seen, "{target}");
    }
    assert_eq!(sees(at(4, 2.9).into()), None);
    assert_eq!(sees(Value::list([at(0, 0), at(5, 0), at(4, 0)])), Some(at(4, 0)));
}

#[test]
fn a_guard_patrols_sees_a_thief_gives_chase_and_returns() {
    let text = "root { selector {
        action [Patrol $beat] until(CanSeeTarget)
        action [Follow] while(SawTargetWithin 1)
    } }";
    let mut world = World::new(Tiles::new(&["............", "###########.", "............"]));
    let thief = world.spawn(AgentDef::at(at(0, 2)).speed(4)).unwrap();
    let guard = AgentDef::at(at(0, 0)).sight_range(9).with("target", thief);
    let guard = spawn_with(&mut world, guard.with("beat", Value::list([at(0, 0), at(2, 0)])), text);
    let doing = |world: &World<Tiles>| world.runner(guard).unwrap().running().collect::<Vec<_>>().join("+");
    run(&mut world, 2);
    assert_eq!(doing(&world), "Patrol");
    world.order(thief, Order::go_to(at(9, 0))).unwrap();
    run(&mut world, 12);
    assert_eq!(doing(&world), "Follow");
    assert_at(world.agent(guard).unwrap().position(), at(8, 0));
    world.order(thief, Order::go_to(at(0, 2))).unwrap();
    assert!(run(&mut world, 16).contains(&EventKind::Reached(0)));
    assert_eq!(doing(&world), "Patrol");
}

#[test]
fn a_host_adds_leaves_and_replaces_the_standard_ones() {
    let mut world = World::new(OpenGround);
    let mut leaves = world.leaves();
    leaves.condition("CanSeeTarget", |_, call| call.shared().time() >= 1.0);
    leaves.action("Blink", |agent, _| Status::from(agent.set_position(at(7, 7)).is_ok()));
    let tree = Tree::from_mdsl("root { sequence { condition [CanSeeTarget] action [Blink] } }").unwrap();
    let id = world.spawn(AgentDef::at(at(0, 0))).unwrap();
    world.set_tree(id, &tree.bind(&leaves).unwrap()).unwrap();
    for expected in [at(0, 0), at(7, 7)] {
        run(&mut world, 1);
        assert_at(world.agent(id).unwrap().position(), expected);
    }
}

#[test]
fn steering_replaces_the_standing_order_and_its_leaves_share_a_steps_time() {
    let mut world = World::new(OpenGround);
    let text = "root { sequence { action [MoveTo 0.25 0] action [MoveTo 0.25 0.5] action [GoTo 9 0 0.5] } }";
    let id = spawn_with(&mut world, AgentDef::at(at(0, 0)), text);
    world.order(id, Order::go_to(at(-9, 0))).unwrap();
    world.step(1.0).unwrap();
    assert_at(world.agent(id).unwrap().position(), at(0.5, 0.5));
    assert_eq!(world.events()[0].kind, EventKind::Replaced);
}

#[test]
fn a_patrol_leaf_orders_again_when_its_waypoints_change() {
    let mut world = World::new(OpenGround);
    let id = spawn_with(&mut world, AgentDef::at(at(0, 0)), "root { action [Patrol $beat] }");
    for (x, orders_ended, end) in [(50, 0, 1), (50, 0, 2), (-50, 1, 1)] {
        world.agent_mut(id).unwrap().blackboard_mut().set("beat", Value::list([at(x, 0)]));
        assert_eq!(run(&mut world, 1).len(), orders_ended);
        assert_at(world.agent(id).unwrap().position(), at(end, 0));
    }
}

#[test]
fn a_flee_stops_as_soon_as_it_is_far_enough() {
    let mut world = World::new(OpenGround);
    let id = spawn_with(&mut world, AgentDef::at(at(0, 0)).with("target", at(1, 0)), "root { action [Flee 3] }");
    run(&mut world, 9);
    assert!((3.0..3.13).contains(&world.agent(id).unwrap().position().as_dvec3().distance(at(1, 0))));
}
