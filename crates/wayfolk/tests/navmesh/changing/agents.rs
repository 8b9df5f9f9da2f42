//! Agents on a navmesh that changes under them.

use wayfolk::behavior::Tree;
use wayfolk::{
    AgentDef, AgentId, Area, DVec3, EventKind, Failure, Filter, Link, LinkId, LinkKind, NavMesh, Order, Outcome, Rng,
    Shortfall, TileRange, World,
};

use super::{random_point, random_shape, slab, squares};
use crate::navmesh::scenes::{Scene, settings};

const TICK: f64 = 1.0 / 30.0;
const ARRIVED: EventKind = EventKind::Arrived { fallback: false };

fn hall() -> NavMesh {
    Scene::default().floor([0.0, 30.0], [0.0, 20.0], 0.0).baked()
}

fn walker(world: &mut World<NavMesh>, definition: AgentDef, goal: [f64; 3]) -> AgentId {
    let id = world.spawn(definition.speed(3.0)).unwrap();
    world.order(id, Order::go_to(goal)).unwrap();
    id
}

/// The events of some seconds, and where an agent was after each tick.
fn run(world: &mut World<NavMesh>, id: AgentId, seconds: f64) -> (Vec<EventKind>, Vec<DVec3>) {
    let (mut events, mut trail) = (Vec::new(), Vec::new());
    for _ in 0..(seconds / TICK).round() as u32 {
        world.step(TICK).unwrap();
        events.extend(world.events().iter().filter(|event| event.agent == id).map(|event| event.kind));
        trail.push(world.agent(id).unwrap().position().as_dvec3());
    }
    (events, trail)
}

#[test]
fn through_a_thousand_changes_no_agent_is_ever_in_an_obstacle() {
    for (seed, mesh) in
        [(1, Scene::default().floor([0.0, 40.0], [0.0, 40.0], 0.0).baked()), (2, squares(40, 40).tiled(Some(9.0)))]
    {
        let (mut world, mut rng, mut obstacles) = (World::new(mesh), Rng::new(seed), Vec::new());
        for number in 0..24 {
            let at = random_point(&mut rng, 36.0) + DVec3::new(2.0, 0.0, 2.0);
            let id = world.spawn(AgentDef::at(at).radius([0.2, 0.5, 1.0][number % 3]).speed(6.0)).unwrap();
            world
                .order(id, if number % 4 == 0 { Order::idle() } else { Order::wander([20.0, 0.0, 20.0], 19.0) })
                .unwrap();
        }
        let mut legs = 0;
        for change in 0..1000 {
            let victim = world.agents().nth(change % 24).unwrap().position().as_dvec3();
            let base = if change % 5 == 0 { victim } else { random_point(&mut rng, 40.0) };
            let (shape, chosen) = (random_shape(&mut rng, base, 4.0), rng.next_u64() as usize % obstacles.len().max(1));
            world.edit_map(|mesh| match rng.next_u64() % 3 {
                0 if obstacles.len() > 20 => drop(mesh.remove_volume(obstacles.swap_remove(chosen)).unwrap()),
                _ if obstacles.len() > 20 => mesh.move_volume(obstacles[chosen], shape).unwrap(),
                _ => obstacles.push(mesh.add_obstacle(shape).unwrap()),
            });
            for _ in 0..3 {
                for agent in world.agents() {
                    let radius = f64::from(agent.body(world.map()).radius);
                    assert!(
                        world
                            .map()
                            .volumes()
                            .all(|volume| volume.shape.horizontal_distance(agent.position()) > radius - 0.002),
                        "change {change}"
                    );
                }
                world.step(TICK).unwrap();
                legs += world.events().iter().filter(|event| event.kind == EventKind::Reached(0)).count();
            }
        }
        assert!(legs > 300, "{legs}");
    }
}

#[test]
fn an_agent_is_moved_clear_on_its_own_side_of_a_wall() {
    let mut scene = Scene::default();
    scene.floor([0.0, 20.0], [0.0, 20.0], 0.0).block([10.0, 10.1], [2.0, 18.0], [0.0, 3.0]);
    let mut world = World::new(scene.baked());
    let id = world.spawn(AgentDef::at([9.3, 0.0, 10.0])).unwrap();
    world.edit_map(|mesh| mesh.add_obstacle(slab([6.0, 10.0], [6.0, 14.0]))).unwrap();
    assert!(world.agent(id).unwrap().position().x < 10.0 && world.agent(id).unwrap().place().is_some());
}

#[test]
fn an_agent_goes_round_a_door_that_closes_and_turns_back_when_it_opens() {
    let mut world = World::new(hall());
    let door = world.edit_map(|mesh| {
        mesh.add_obstacle(slab([14.5, 15.5], [4.0, 17.0])).unwrap();
        mesh.add_door(slab([14.9, 15.1], [0.0, 4.0]), true).unwrap()
    });
    let id = walker(&mut world, AgentDef::at([5.0, 0.0, 2.0]), [25.0, 0.0, 2.0]);
    run(&mut world, id, 2.0);
    world.edit_map(|mesh| mesh.set_door_open(door, false)).unwrap();
    assert!(run(&mut world, id, 1.0).1.last().unwrap().z > 4.5);
    world.edit_map(|mesh| mesh.set_door_open(door, true)).unwrap();
    let (events, trail) = run(&mut world, id, 6.0);
    assert!(events == [ARRIVED] && trail.iter().all(|point| point.z < 5.1), "{events:?}");
}

#[test]
fn each_agent_obeys_its_own_filter_and_a_change_of_cost_or_filter() {
    let mut mesh = hall();
    mesh.paint_area(slab([12.0, 18.0], [4.0, 16.0]), 1).unwrap();
    mesh.set_area(1, Area::new(100.0, 0)).unwrap();
    let is_wet = |point: &DVec3| (12.01..17.99).contains(&point.x) && (4.01..15.99).contains(&point.z);
    let swimmer = || Filter::new().cost(1, 1.0);
    let gets_wet = |filter, change: &dyn Fn(&mut World<NavMesh>, AgentId)| {
        let mut world = World::new(mesh.clone());
        let id = walker(&mut world, AgentDef::at([2.0, 0.0, 10.0]).filter(filter), [28.0, 0.0, 10.0]);
        run(&mut world, id, 0.5);
        change(&mut world, id);
        let (events, trail) = run(&mut world, id, 12.0);
        assert_eq!(events, [ARRIVED]);
        trail.iter().any(is_wet)
    };
    assert!(gets_wet(swimmer(), &|_, _| {}) && !gets_wet(Filter::new(), &|_, _| {}));
    assert!(gets_wet(Filter::new(), &|world, _| world.edit_map(|mesh| mesh.set_area(1, Area::default())).unwrap()));
    assert!(!gets_wet(swimmer(), &|world, id| world.agent_mut(id).unwrap().set_filter(swimmer().forbid(1))));
}

/// A deck 3 high, and the ground, with one link down.
fn deck(kind: LinkKind) -> (World<NavMesh>, LinkId) {
    let mut mesh = Scene::default().floor([0.0, 6.0], [0.0, 6.0], 3.0).floor([6.0, 16.0], [0.0, 6.0], 0.0).baked();
    let link = mesh.add_link(Link::new(kind, [5.2, 3.0, 3.0], [7.0, 0.0, 3.0])).unwrap();
    (World::new(mesh), link)
}

#[test]
fn every_kind_of_link_gives_one_enter_and_one_exit_at_any_frame_rate() {
    for &kind in LinkKind::ALL {
        let ends = [TICK, 0.7, 2.8].map(|seconds| {
            let (mut world, link) = deck(kind);
            let (id, mut events) = (walker(&mut world, AgentDef::at([2.0, 3.0, 3.0]), [14.0, 0.0, 3.0]), Vec::new());
            for _ in 0..(2.8 / seconds).round() as u32 {
                world.step(seconds).unwrap();
                events.extend(world.events().iter().map(|event| event.kind));
                let position = world.agent(id).unwrap().position();
                assert!(position.x > 6.0 || position.y > 2.99, "{kind:?} sinks through the deck at {position}");
            }
            assert_eq!(events, [EventKind::EnteredLink(link), EventKind::LeftLink(link)], "{kind:?}");
            world.agent(id).unwrap().position()
        });
        assert!(ends.iter().all(|end| end.distance(ends[0]) < 1e-4 && end.y == 0.0), "{ends:?}");
    }
}

#[test]
fn a_link_is_finished_once_whatever_happens_on_the_way() {
    type Upset = fn(&mut World<NavMesh>, AgentId, LinkId);
    let upsets: [Upset; 5] = [
        |world, id, _| _ = world.order(id, Order::go_to([9.0, 0.0, 1.0])).unwrap(),
        |world, id, _| _ = world.order(id, Order::idle()).unwrap(),
        |world, id, _| world.agent_mut(id).unwrap().set_position([12.0, 0.0, 1.0]).unwrap(),
        |world, _, link| _ = world.edit_map(|mesh| mesh.remove_link(link)).unwrap(),
        |world, _, _| _ = world.edit_map(|mesh| mesh.add_obstacle(slab([6.9, 7.5], [2.5, 3.5]))).unwrap(),
    ];
    for upset in upsets {
        let (mut world, link) = deck(LinkKind::Jump);
        let id = walker(&mut world, AgentDef::at([2.0, 3.0, 3.0]), [14.0, 0.0, 3.0]);
        assert_eq!(run(&mut world, id, 1.4).0, [EventKind::EnteredLink(link)]);
        upset(&mut world, id, link);
        let (events, trail) = run(&mut world, id, 6.0);
        assert_eq!(events.iter().filter(|event| !event.ends_order()).collect::<Vec<_>>(), [&EventKind::LeftLink(link)]);
        assert!(trail.last().unwrap().y == 0.0 && !events.iter().any(|event| matches!(event, EventKind::Failed(_))));
    }
}

#[test]
fn a_host_can_cross_a_link_by_its_own_animation() {
    let (mut world, link) = deck(LinkKind::Ladder);
    let id = walker(&mut world, AgentDef::at([2.0, 3.0, 3.0]).host_crosses_links(), [14.0, 0.0, 3.0]);
    assert_eq!(run(&mut world, id, 9.0).0, [EventKind::EnteredLink(link)]);
    let agent = world.agent_mut(id).unwrap();
    assert_eq!(agent.link().map(|(link, [_, to])| (link, to.round())), Some((link, DVec3::new(7.0, 0.0, 3.0))));
    agent.move_on_link([6.5, 1.0, 3.0]).unwrap();
    assert_eq!(run(&mut world, id, 1.0).1[29], DVec3::new(6.5, 1.0, 3.0));
    assert_eq!([0; 2].map(|_| world.agent_mut(id).unwrap().finish_link()), [true, false]);
    assert_eq!(run(&mut world, id, 3.0).0, [EventKind::LeftLink(link), ARRIVED]);
}

#[test]
fn follow_and_the_steering_leaves_take_links_too() {
    for mdsl in ["root { action [MoveToTargetAvoiding] }", ""] {
        let (mut world, link) = deck(LinkKind::Drop);
        let prey = world.spawn(AgentDef::at([14.0, 0.0, 1.0])).unwrap();
        let id = world.spawn(AgentDef::at([2.0, 3.0, 1.0]).speed(3.0).with("target", prey)).unwrap();
        match Tree::from_mdsl(mdsl) {
            Ok(tree) => world.set_tree(id, &tree.bind(&world.leaves()).unwrap()).unwrap(),
            Err(_) => _ = world.order(id, Order::follow(prey)).unwrap(),
        }
        let (mut events, trail) = run(&mut world, id, 8.0);
        events.retain(|event| !matches!(event, EventKind::Seen(_)));
        assert_eq!(events, [EventKind::EnteredLink(link), EventKind::LeftLink(link)], "{mdsl}");
        assert!(trail.last().unwrap().distance(DVec3::new(14.0, 0.0, 1.0)) < 1.1, "{mdsl}");
    }
}

#[test]
fn an_agent_crosses_a_world_while_its_tiles_stream_in_and_out() {
    let mut scene = Scene::default();
    scene.floor([0.0, 300.0], [0.0, 75.0], 0.0);
    (1..14).map(f64::from).for_each(|house| {
        _ = scene.block([20.0 * house, 20.0 * house + 9.0], [30.0 + house, 44.0 + house], [0.0, 5.0])
    });
    let column = |x: i32| TileRange::new([x, 0], [x, 2]);
    let load = |x: i32| wayfolk::bake_tiles(&scene.level, &settings(|_| {}), column(x)).unwrap();
    let mut world = World::new(NavMesh::streamed(&load(0)));
    let id = walker(&mut world, AgentDef::at([2.0, 0.0, 40.0]), [295.0, 0.0, 45.0]);
    let (mut events, mut newest) = (Vec::new(), 0);
    for _ in 0..120 {
        if world.agent(id).unwrap().position().x > 25.6 * newest as f32 + 15.0 {
            newest += 1;
            world.edit_map(|mesh| {
                mesh.unload_tiles(column(newest - 2));
                mesh.load_tiles(&load(newest)).unwrap();
            });
        }
        events.extend(run(&mut world, id, 1.0).0);
        assert!(world.map().tile_count() <= 6);
    }
    assert_eq!(events, [ARRIVED]);

    world.order(id, Order::go_to([2.0, 0.0, 40.0])).unwrap();
    let (events, trail) = run(&mut world, id, 30.0);
    assert_eq!(events, [EventKind::Failed(Failure::NoPath(Outcome::Partial(Shortfall::NotLoaded)))]);
    world.edit_map(|mesh| mesh.unload_tiles(TileRange::new([0, 0], [newest - 1, 9])));
    world.order(id, Order::go_to([295.0, 0.0, 45.0])).unwrap();
    assert!(run(&mut world, id, 3.0).1[89].distance(trail[899]) < 1e-6, "it walked off over tiles that are not loaded");
}

#[test]
fn with_scenery_a_door_blocks_sight_while_it_is_closed_and_as_far_up_as_it_reaches() {
    for (height, is_hidden) in [(3.0, true), (1.0, false)] {
        let mut world = World::new(hall());
        let guard = world.spawn(AgentDef::at([5.0, 10.0]).with("target", [25.0, 10.0])).unwrap();
        let sees = |world: &mut World<NavMesh>| {
            world.step(TICK).unwrap();
            world.agent(guard).unwrap().sees_target()
        };
        world.set_scenery(wayfolk::sight::Scenery::new(&wayfolk::Level::new()));
        let shape = wayfolk::Shape::cuboid([15.0, 10.0], [0.2, height, 4.0], 0).unwrap();
        let door = world.edit_map(|mesh| mesh.add_door(shape, false)).unwrap();
        let closed = world.snapshot();
        assert_eq!(sees(&mut world), !is_hidden);
        world.edit_map(|mesh| mesh.set_door_open(door, true)).unwrap();
        assert!(sees(&mut world));
        world.restore(&closed, &[]).unwrap();
        assert_eq!(sees(&mut world), !is_hidden);
    }
}

#[test]
fn an_agent_that_was_covered_while_its_tile_was_away_is_moved_clear_when_that_comes_back() {
    let mut world = World::new(hall());
    let (id, tiles) = (world.spawn(AgentDef::at([5.0, 10.0])).unwrap(), world.map().tiles(TileRange::ALL));
    world.edit_map(|mesh| mesh.unload_tiles(tiles.range()));
    world.edit_map(|mesh| mesh.add_obstacle(wayfolk::Shape::cylinder([5.2, 10.0], 1, 2).unwrap())).unwrap();
    world.edit_map(|mesh| mesh.load_tiles(&tiles)).unwrap();
    let agent = world.agent(id).unwrap();
    assert!(agent.place().is_some() && agent.position().x < 3.9, "{}", agent.position());
}

#[test]
fn an_agent_whose_whole_island_is_covered_is_moved_to_the_nearest_ground() {
    let mesh = Scene::default().floor([0.0, 2.0], [0.0, 2.0], 0.0).floor([4.0, 9.0], [0.0, 2.0], 0.0).baked();
    let mut world = World::new(mesh);
    let id = world.spawn(AgentDef::at([1.0, 1.0])).unwrap();
    world.edit_map(|mesh| mesh.add_obstacle(wayfolk::Shape::cylinder([1.0, 1.0], 1.5, 2).unwrap())).unwrap();
    assert!(world.agent(id).unwrap().place().is_some_and(|place| (4.0..4.8).contains(&place.point().x)));
}

#[test]
fn a_goal_beyond_the_last_tile_that_can_be_numbered_is_not_loaded() {
    let mesh = NavMesh::streamed(&hall().tiles(TileRange::ALL));
    let sides = [-1e12, -40.0, 1e12];
    for goal in sides.into_iter().flat_map(|x| sides.map(|z| [x, 0.0, z])) {
        assert_eq!(mesh.view().why_at(goal).unwrap().cause, wayfolk::Cause::NotLoaded, "{goal:?}");
        let mut world = World::new(mesh.clone());
        let id = walker(&mut world, AgentDef::at([5.0, 10.0]), goal);
        let events = run(&mut world, id, 20.0).0;
        assert_eq!(events, [EventKind::Failed(Failure::NoPath(Outcome::Partial(Shortfall::NotLoaded)))], "{goal:?}");
    }
}
