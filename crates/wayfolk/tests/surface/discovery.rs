//! The blackboard's goal, and marks that are found on the way. Each story is told on a surface and on a navmesh.

use wayfolk::markup::{Brush, Element, MarkId, Markable, Tip};
use wayfolk::{
    Agent, AgentDef, Avoidance, DVec3, Discovery, EventKind, NavMesh, OpenGround, Order, Surface, Value, World,
};

use crate::navmesh::scenes::{Scene, settings};
use crate::surface::agents::{ARRIVED, give_tree, watch};
use crate::surface::solids::{built, tiles};

pub const HOME: [f64; 3] = [2.0, 0.0, 6.3];
pub const FAR: [f64; 3] = [38.0, 0.0, 6.3];
pub const SPOT: [f64; 3] = [20.0, 0.0, 7.5];

/// To and fro. At an ambush it writes what it found.
const SCOUT: &str = r#"root { selector {
    condition [HasGoal]
    sequence { condition [IsTrue, $ambush] action [Write, "searched"] action [Set, "ambush", false] }
    sequence { condition [IsNear, $far, 0.1] action [Set, "bound_for", $home] action [SetGoal, $home] }
    sequence { condition [IsNear, $home, 0.1] action [Set, "bound_for", $far] action [SetGoal, $far] }
    action [SetGoal, $bound_for]
} }"#;

pub fn surface() -> Surface {
    built(&tiles(40, 14).level)
}

pub fn navmesh() -> NavMesh {
    tiles(40, 14).baked()
}

pub fn spot(name: &str) -> Brush {
    Brush::new(name, Tip::Sphere { radius: 0.8 })
}

pub fn is_at(agent: &Agent, point: [f64; 3]) -> bool {
    agent.position().as_dvec3().distance(point.into()) < 0.11
}

pub fn found(mark: MarkId, taken: bool) -> EventKind {
    EventKind::Discovered { mark, taken }
}

fn tell_the_story<M: Markable + 'static>(mut map: M, avoidance: Avoidance) {
    let mark = map.paint(&spot("ambush").with("arrows", 12), &[SPOT]).unwrap();
    map.paint(&spot("ambush"), &[[20.0, 0.0, 13.0]]).unwrap();
    let mut world = World::new(map);
    let curious =
        |name| AgentDef::at(HOME).speed(4).avoid(avoidance).discover(Discovery::new().take(name).forget_after(30));
    let scout =
        world.spawn(curious("ambush").with("home", HOME).with("far", FAR).with("searched", "by the scout")).unwrap();
    give_tree(&mut world, scout, SCOUT);

    assert_eq!(watch(&mut world, scout, 1.0, |_| {}), [found(mark, true)]);
    let agent = world.agent(scout).unwrap();
    assert!(agent.blackboard().get("goal").as_vector().unwrap().distance(SPOT.into()) < 1e-3);
    assert!(agent.remembers(mark) && *agent.blackboard().get("arrows") == Value::Null);

    // The times at which it stands at each place, with no goal.
    let (mut visits, mut time) = (Vec::new(), 1.0);
    let events = watch(&mut world, scout, 50.0, |agent| {
        time += 0.05;
        let here = [("home", HOME), ("far", FAR), ("spot", SPOT)].into_iter().find(|place| is_at(agent, place.1));
        if let Some((name, _)) =
            here.filter(|here| agent.order_id().is_none() && visits.last().is_none_or(|last: &(_, _)| last.0 != here.0))
        {
            visits.push((name, time));
        }
    });
    let places: Vec<_> = visits.iter().map(|visit| visit.0).collect();
    assert_eq!(places[..6], ["spot", "far", "home", "far", "home", "spot"], "{visits:?}");
    assert!(visits[3].1 < visits[0].1 + 30.0 && visits[4].1 > visits[0].1 + 30.0, "{visits:?}");
    assert_eq!(events.iter().filter(|&&event| event != ARRIVED).collect::<Vec<_>>(), [&found(mark, true)]);
    assert_eq!(world.agent(scout).unwrap().blackboard().get("arrows"), &Value::Integer(12));

    world.despawn(scout).unwrap();
    let second = world.spawn(curious("searched").with("goal", FAR)).unwrap();
    assert_eq!(watch(&mut world, second, 7.0, |_| {}), [found(mark, true), ARRIVED]);
    let agent = world.agent(second).unwrap();
    assert!(is_at(agent, SPOT) && *agent.blackboard().get("goal") == Value::Null);
    assert_eq!(agent.blackboard().get("searched").as_text(), Some("by the scout"));
}

#[test]
fn a_scout_finds_an_ambush_resumes_its_goal_and_stays_away_until_it_forgets_and_another_reads_its_note() {
    tell_the_story(surface(), Avoidance::None);
    tell_the_story(navmesh(), Avoidance::None);
    tell_the_story(navmesh(), Avoidance::Crowd);
}

#[test]
fn what_is_only_learned_or_ignored_does_not_turn_an_agent_aside() {
    fn check(mut map: impl Markable) {
        let sign = map.paint(&spot("sign").with("danger", 3), &[SPOT]).unwrap();
        map.paint(&spot("litter"), &[[12.0, 0.0, 6.3]]).unwrap();
        let mut world = World::new(map);
        let id = world.spawn(AgentDef::at(HOME).speed(4).discover(Discovery::new().learn("sign"))).unwrap();
        world.order(id, Order::go_to(FAR)).unwrap();
        assert_eq!(watch(&mut world, id, 9.05, |_| {}), [found(sign, false), ARRIVED]);
        let names: Vec<_> = world.agent(id).unwrap().blackboard().iter().map(|entry| entry.0.to_owned()).collect();
        assert_eq!(names, ["danger", "sign"]);
    }
    check(surface());
    check(navmesh());
}

#[test]
fn an_order_that_turns_aside_does_not_claim_to_have_reached_its_goal() {
    let mut map = surface();
    let mark = map.paint(&Brush::new("window", Tip::Single).on_edges(), &[[20.0, 0.0, 6.5]]).unwrap();
    let mut agent = Agent::new(AgentDef::at(HOME).speed(4).discover(Discovery::new().take("window"))).unwrap();
    agent.order(Order::go_to(FAR)).unwrap();
    agent.update_on(&map, &mut Default::default(), 20.0).unwrap();
    let events: Vec<_> = agent.events().iter().map(|event| event.kind).collect();
    assert_eq!(events, [found(mark, true), EventKind::Arrived { fallback: true }]);
    assert!(agent.position().x == 20.0 && agent.blackboard().get("window") == &Value::Bool(true));
}

#[test]
fn a_mark_that_cannot_be_reached_is_passed_over_for_the_next() {
    fn check(mut map: impl Markable) {
        map.paint(&spot("ambush"), &[[10.0, 2.0, 7.5]]).unwrap();
        let mark = map.paint(&spot("ambush"), &[SPOT]).unwrap();
        let mut world = World::new(map);
        let seeker = AgentDef::at(HOME)
            .filter(crate::surface::rules::soldier())
            .discover(Discovery::new().take("ambush"))
            .with("goal", FAR);
        let id = world.spawn(seeker.speed(4)).unwrap();
        assert_eq!(watch(&mut world, id, 6.0, |_| {}), [found(mark, true), ARRIVED]);
    }
    let mut scene = tiles(40, 14);
    scene.block([8.0, 12.0], [7.0, 10.0], [0.0, 2.0]);
    check(built(&scene.level));
    check(scene.baked());
}

#[test]
fn on_a_navmesh_marks_come_in_walking_order_whatever_the_tiles_and_only_from_the_routes_own_floor() {
    // Out along the ground, up a ramp, and back over it.
    let mut scene = Scene::default();
    scene.floor([0.0, 20.0], [0.0, 4.0], 0.0).ramp([20.0, 32.0], [0.0, 4.0], [0.0, 4.0]).floor(
        [32.0, 36.0],
        [0.0, 8.0],
        4.0,
    );
    scene.floor([0.0, 32.0], [4.0, 8.0], 4.0).floor([0.0, 20.0], [4.0, 8.0], 0.0);
    let points =
        [[6.0, 4.0, 7.0], [26.0, 2.0, 2.0], [10.0, 0.0, 7.5], [5.0, 0.0, 3.0], [25.0, 4.0, 5.0], [12.0, 1.2, 3.9]];
    let baked = |cell| wayfolk::bake(&scene.level, &settings(|settings| settings.cell = Some(cell))).unwrap();
    for mut mesh in [scene.tiled(Some(3.0)), scene.tiled(None), baked(0.1), baked(0.25)] {
        let marks = points.map(|point| mesh.paint(&spot("sign"), &[point]).unwrap());
        let mut world = World::new(mesh);
        let id =
            world.spawn(AgentDef::at([1.0, 0.0, 2.0]).discover(Discovery::new().learn("sign").within(1.5))).unwrap();
        world.order(id, Order::go_to([1.0, 4.0, 6.0])).unwrap();
        assert_eq!(watch(&mut world, id, 0.1, |_| {}), [3, 5, 1, 4, 0].map(|index| found(marks[index], false)));
    }
}

#[test]
fn a_mark_on_a_wall_is_reached_at_its_nearest_standable_point() {
    let mut scene = tiles(40, 14);
    let mut mesh = scene.block([15.0, 25.0], [8.0, 9.0], [0.0, 6.0]).baked();
    let mark = mesh.paint(&Brush::new("window", Tip::Sphere { radius: 0.2 }), &[[20.0, 1.6, 8.0]]).unwrap();
    let mut world = World::new(mesh);
    let id =
        world.spawn(AgentDef::at(HOME).speed(4).discover(Discovery::new().take("window")).with("goal", FAR)).unwrap();
    assert_eq!(watch(&mut world, id, 6.0, |_| {}), [found(mark, true), ARRIVED]);
    let agent = world.agent(id).unwrap();
    assert!(
        agent.position().as_dvec3().distance(DVec3::new(20.0, 0.0, 7.5)) < 0.2
            && *agent.blackboard().get("window") == true.into()
    );
}

#[test]
fn memory_is_bounded_and_keeps_what_was_taken() {
    let mut mesh = navmesh();
    let taken = mesh.paint(&spot("ambush"), &[[4.0, 0.0, 6.0]]).unwrap();
    let signs = [8.0, 12.0, 16.0, 20.0].map(|x| mesh.paint(&spot("sign"), &[[x, 0.0, 6.0]]).unwrap());
    let mut agent =
        Agent::new(AgentDef::at(HOME).discover(Discovery::new().take("ambush").learn("sign").remember(3))).unwrap();
    for _ in 0..2 {
        agent.blackboard_mut().set("goal", FAR);
        agent.update_on(&mesh, &mut Default::default(), 5.0).unwrap();
    }
    assert!(agent.remembers(taken) && signs.map(|sign| agent.remembers(sign)) == [false, false, true, true]);
    agent.forget();
    assert!(!agent.remembers(taken) && agent.set_discovery(Discovery::new().within(-1)).is_err());
}

#[test]
fn the_goal_and_its_order_come_and_go_together() {
    let mut world = World::new(OpenGround);
    let [id, other] = [0.0, -9.0].map(|x| world.spawn(AgentDef::at([x, 0.0, 0.0]).speed(1)).unwrap());
    let mut after = |goal: Value, seconds| {
        world.agent_mut(id).unwrap().blackboard_mut().set("goal", goal);
        let (events, agent) = (watch(&mut world, id, seconds, |_| {}), world.agent(id).unwrap());
        (events, agent.position().x.round(), *agent.blackboard().get("goal") != Value::Null)
    };
    assert_eq!(after([9.0, 0.0, 0.0].into(), 2.0), (vec![], 2.0, true));
    assert_eq!(after([9.0, 0.0, 0.0].into(), 1.0), (vec![], 3.0, true));
    assert_eq!(after([1.0, 0.0, 0.0].into(), 3.0), (vec![EventKind::Replaced, ARRIVED], 1.0, false));
    assert_eq!(after(other.into(), 2.0), (vec![], -1.0, true));
    assert_eq!(after(Value::Null, 1.0), (vec![EventKind::Cancelled], -1.0, false));
    assert_eq!(after("the pub".into(), 1.0), (vec![], -1.0, true));
    after([9.0, 0.0, 0.0].into(), 1.0);
    world.order(id, Order::go_to([-2.0, 0.0, 0.0])).unwrap();
    assert_eq!(watch(&mut world, id, 9.0, |_| {}), [EventKind::Replaced, ARRIVED]);
}

#[test]
fn knowledge_moves_each_way_in_one_call_and_from_a_tree() {
    fn check<M: Markable + 'static>(map: M) {
        let mut world = World::new(map);
        let writer = world.spawn(AgentDef::at(SPOT).with("food", 3).with("secret", true)).unwrap();
        let mark = world.write(writer, &["food"]).unwrap();
        for food in 4..9 {
            world.agent_mut(writer).unwrap().blackboard_mut().set("food", food);
            assert_eq!(world.write(writer, &["food"]), Ok(mark));
        }
        assert_eq!(
            world.map().values_at(SPOT, Element::Triangles).iter().collect::<Vec<_>>(),
            [("food", &Value::Integer(8))]
        );
        let reader = world.spawn(AgentDef::at(HOME).speed(9)).unwrap();
        assert_eq!(world.learn(reader), Ok(false));
        let tree = r#"root { sequence { flip { action [SetGoalToMark, "food", 10] } action [SetGoalToMark, "food"]
            succeed { wait while(HasGoal) } condition [IsMarked, "food"] action [Learn] action [ClearGoal] wait } }"#;
        give_tree(&mut world, reader, tree);
        assert_eq!(watch(&mut world, reader, 3.0, |_| {}), [ARRIVED]);
        assert_eq!(world.agent(reader).unwrap().blackboard().get("food"), &Value::Integer(8));
    }
    check(surface());
    check(navmesh());
    let mut open = World::new(OpenGround);
    let id = open.spawn(AgentDef::at(HOME)).unwrap();
    assert_eq!(open.write(id, &["food"]).unwrap_err().to_string(), "this kind of map holds no markup");
}

#[test]
fn a_world_that_is_restored_at_every_step_of_the_story_runs_the_same() {
    fn check<M: Markable + Clone + 'static>(map: M) {
        let mut steady = World::new(map.clone());
        steady.edit_map(|map| map.paint(&spot("ambush"), &[SPOT])).unwrap();
        let scout = AgentDef::at(HOME)
            .speed(9)
            .filter(crate::surface::rules::soldier())
            .discover(Discovery::new().take("ambush").forget_after(6));
        let scout = steady.spawn(scout.with("home", HOME).with("far", FAR).with("searched", true)).unwrap();
        give_tree(&mut steady, scout, SCOUT);
        let tree = steady.runner(scout).unwrap().tree().clone();
        for _ in 0..80 {
            let mut relay = World::new(map.clone());
            let snapshot = wayfolk::Snapshot::from_bytes(&steady.snapshot().to_bytes()).unwrap();
            relay.restore(&snapshot, std::slice::from_ref(&tree)).unwrap();
            [&mut steady, &mut relay].into_iter().for_each(|world| world.step(0.25).unwrap());
            assert!(steady.state_hash() == relay.state_hash() && steady.events() == relay.events());
        }
        assert!(steady.map().features().all_marks()[0].has("searched"));
    }
    check(surface());
    check(navmesh());
}
