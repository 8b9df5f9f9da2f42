//! Doors that agents open, queues at links, and goals that are cut off.

use wayfolk::{
    AgentDef, Avoidance, DVec3, EventKind, Filter, Link, LinkKind, NavMesh, OpensFor, Order, Rng, Shape, VolumeId,
    World,
};

use crate::crowds::levels::Scene;
use crate::crowds::{ARRIVED, arrivals, hall, kinds, member, overlap, position, run, send, watch};

const KINDS: [Avoidance; 2] = [Avoidance::Crowd, Avoidance::None];

/// Two rooms, with a door at x = 10.
fn rooms(is_open: bool) -> (NavMesh, VolumeId) {
    let mut scene = Scene::default();
    scene.floor([0.0, 20.0], [0.0, 10.0], 0.0).block([9.8, 10.2], [0.0, 4.0], [0.0, 3.0]).block(
        [9.8, 10.2],
        [6.0, 10.0],
        [0.0, 3.0],
    );
    let mut mesh = scene.baked();
    let door = mesh.add_door(Shape::cuboid([10.0, 0.0, 5.0], [0.2, 2.5, 2.2], 0.0).unwrap(), is_open).unwrap();
    (mesh, door)
}

#[test]
fn a_door_opens_for_those_with_its_key_and_is_a_wall_to_the_rest() {
    for avoidance in KINDS {
        let (mut mesh, door) = rooms(false);
        mesh.set_door_opens_for(door, OpensFor::names(["guard"])).unwrap();
        let mut world = World::new(mesh);
        let guard = AgentDef::at([2.0, 2.0]).speed(3).avoid(avoidance).filter(Filter::new().key("guard"));
        let guard = send(&mut world, guard, [18.0, 2.0]);
        let thief = send(&mut world, AgentDef::at([1.0, 8.0]).speed(2.5).avoid(avoidance), [18.0, 8.0]);
        let events = watch(&mut world, 15.0, |world| {
            assert!((position(world, guard).x - 10.0).abs() > 0.5 || world.opened_doors().eq([door]));
            assert!(position(world, thief).x < 9.6);
        });
        assert_eq!(kinds(&events, guard), [EventKind::OpeningDoor(door), EventKind::ClosedDoor(door), ARRIVED]);
        assert!(matches!(kinds(&events, thief)[..], [EventKind::Failed(_)]) && position(&world, thief).x > 8.5);
    }
}

#[test]
fn an_agent_waits_for_the_hosts_animation_of_a_door() {
    for avoidance in KINDS {
        let (mut mesh, door) = rooms(false);
        mesh.set_door_opens_for(door, OpensFor::All).unwrap();
        let mut world = World::new(mesh);
        let id = send(&mut world, AgentDef::at([2.0, 5.0]).speed(3).avoid(avoidance).host_opens_doors(), [18.0, 5.0]);
        let watcher = world.spawn(AgentDef::at([15.0, 4.2]).with("target", id)).unwrap();
        assert_eq!(kinds(&run(&mut world, 5.0), id), [EventKind::OpeningDoor(door)]);
        assert!((9.0..9.5).contains(&position(&world, id).x) && !world.agent(watcher).unwrap().sees_target());
        assert!(world.finish_opening(door) && !world.finish_opening(door));
        let events = run(&mut world, 5.0);
        assert!(kinds(&events, id).contains(&ARRIVED) && kinds(&events, watcher) == [EventKind::Seen(Some(id))]);
    }
}

#[test]
fn an_agent_waits_at_a_door_that_shuts_or_an_obstacle_and_goes_on_when_it_clears() {
    for (case, avoidance) in KINDS.into_iter().cycle().take(8).enumerate() {
        let ((mesh, door), is_door) = (rooms(true), case < 4);
        let mut world = World::new(mesh);
        let id = send(&mut world, AgentDef::at([2.0, 2.0]).speed(3).avoid(avoidance), [18.0, 2.0]);
        run(&mut world, 1.0);
        let barrel = Shape::cylinder([10.0, 0.0, 5.0], 0.8, 2.0).unwrap();
        let barrel = world.edit_map(|mesh| {
            if is_door { mesh.set_door_open(door, false).map(|()| door) } else { mesh.add_obstacle(barrel) }
        });
        assert_eq!(kinds(&run(&mut world, if case % 4 < 2 { 1.0 } else { 5.0 }), id), [], "case {case}");
        assert!(
            case % 4 < 2 || position(&world, id).distance(DVec3::new(10.0, 0.0, 5.0)) < 1.8,
            "case {case}: {}",
            position(&world, id)
        );
        world
            .edit_map(|mesh| {
                if is_door { mesh.set_door_open(door, true) } else { mesh.remove_volume(barrel.unwrap()).map(drop) }
            })
            .unwrap();
        assert_eq!(kinds(&run(&mut world, 6.0), id), [ARRIVED], "case {case}");
    }
}

#[test]
fn an_agent_walks_as_near_as_it_can_to_a_goal_that_is_cut_off() {
    let mesh = Scene::default().floor([0.0, 10.0], [0.0, 10.0], 0.0).floor([12.0, 20.0], [0.0, 10.0], 0.0).baked();
    for avoidance in KINDS {
        let mut world = World::new(mesh.clone());
        let id = send(&mut world, AgentDef::at([2.0, 2.0]).speed(3).avoid(avoidance), [13.0, 8.0]);
        assert!(matches!(kinds(&run(&mut world, 5.5), id)[..], [EventKind::Failed(_)]));
        assert!(position(&world, id).distance(DVec3::new(9.6, 0.0, 8.0)) < 0.2);
    }
}

#[test]
fn a_goal_in_or_under_furniture_means_the_floor_beside_it() {
    let mut rng = Rng::new(1);
    for case in 0..16 {
        let [width, depth, top] = [rng.between(0.5, 1.5), rng.between(0.5, 1.2), rng.between(0.55, 1.2)];
        let bottom = if case % 4 < 2 { 0.0 } else { top - 0.1 };
        let mut scene = Scene::default();
        scene.floor([0.0, 20.0], [0.0, 20.0], 0.0).block(
            [10.0 - width, 10.0 + width],
            [10.0 - depth, 10.0 + depth],
            [bottom, top],
        );
        let mut world = World::new(scene.baked());
        let id = send(&mut world, AgentDef::at([2.0, 9.0]).speed(3).avoid(KINDS[case % 2]), [10.0, 0.0, 10.0]);
        assert_eq!(kinds(&run(&mut world, 6.0), id), [EventKind::Arrived { fallback: true }], "case {case}");
        assert!(position(&world, id).distance(DVec3::new(10.0, 0.0, 10.0)) < 2.1, "case {case}");
    }
}

#[test]
fn agents_queue_for_a_ladder_and_take_turns_by_direction() {
    for seed in 0..8 {
        let mut mesh =
            Scene::default().floor([0.0, 15.0], [0.0, 20.0], 0.0).floor([15.0, 30.0], [0.0, 20.0], 5.0).baked();
        let capacity = 1 + seed as usize % 2;
        let ladder = Link::new(LinkKind::Ladder, [14.4, 0.0, 10.0], [15.6, 5.0, 10.0]).both_ways();
        mesh.add_link(if capacity == 1 { ladder } else { ladder.capacity(2) }).unwrap();
        let (mut world, mut rng) = (World::new(mesh), Rng::new(seed));
        for z in (7..13).map(f64::from) {
            send(&mut world, member([rng.between(5.0, 11.0), 0.0, z]).speed(3), [26.0, 5.0, z]);
            send(&mut world, member([rng.between(19.0, 25.0), 5.0, z]).speed(3), [4.0, 0.0, z]);
        }
        let mut fullest = 0;
        let events = watch(&mut world, 60.0, |world| {
            let rises: Vec<_> =
                world.agents().filter_map(|agent| agent.link()).map(|(_, [from, to])| to.y > from.y).collect();
            assert!(
                rises.windows(2).all(|pair| pair[0] == pair[1]) && overlap(world) < 0.05,
                "seed {seed} at {}",
                world.time()
            );
            fullest = fullest.max(rises.len());
        });
        let entries = events.iter().filter(|event| matches!(event.kind, EventKind::EnteredLink(_)));
        let directions: Vec<_> = entries.map(|event| event.agent.index() % 2).collect();
        assert_eq!((arrivals(&events), fullest), (12, capacity), "seed {seed}");
        assert!(directions[..8].chunk_by(|a, b| a == b).all(|run| run.len() <= 3), "{directions:?}");
        // Waiting is not reported, though one whose turn has come may be held up on its way to the entrance.
        let blocked = events.iter().filter(|event| matches!(event.kind, EventKind::Blocked(_))).count();
        assert!(blocked <= 2, "seed {seed}: {blocked}");
    }
}

#[test]
fn those_under_a_new_building_land_on_free_spots_that_are_not_sealed_off() {
    let mesh = hall(30.0, 20.0);
    for seed in 0..8 {
        let (mut world, mut rng) = (World::new(mesh.clone()), Rng::new(seed));
        // At its nearest to the edge, it leaves a strip there that three walls shut in.
        let z = if seed % 2 == 0 { 4.2 } else { rng.between(5.0, 12.0) };
        for x in [11.6, 18.4].into_iter().filter(|_| seed % 2 == 0) {
            world
                .edit_map(|mesh| mesh.add_obstacle(Shape::cuboid([x, 0.0, 1.0], [1.0, 3.0, 2.0], 0.0).unwrap()))
                .unwrap();
        }
        let spots = (0..25).map(|number| [13.0 + f64::from(number % 5), z - 2.0 + f64::from(number / 5)]);
        let ids: Vec<_> = spots.map(|at| world.spawn(member(at).speed(3)).unwrap()).collect();
        run(&mut world, 0.2);
        world.edit_map(|mesh| mesh.add_obstacle(Shape::cuboid([15.0, 0.0, z], [6.0, 3.0, 6.0], 0.0).unwrap())).unwrap();
        assert!(overlap(&world) < 0.001, "seed {seed}");
        let events = run(&mut world, 0.1);
        assert!(ids.iter().all(|&id| kinds(&events, id) == [EventKind::Displaced]));
        ids.iter().for_each(|&id| _ = world.order(id, Order::go_to([25.0, 15.0])).unwrap());
        assert_eq!(arrivals(&run(&mut world, 20.0)), 25, "seed {seed}");
    }
}

#[test]
fn from_forbidden_ground_an_agent_walks_out() {
    for avoidance in KINDS {
        let mut world = World::new(hall(20.0, 20.0));
        let definition = |z| AgentDef::at([9.0, z]).speed(2).avoid(avoidance).filter(Filter::new().forbid(1));
        let [idler, walker] = [world.spawn(definition(8.0)).unwrap(), send(&mut world, definition(11.0), [19.0, 11.0])];
        run(&mut world, 0.2);
        let mut before = [idler, walker].map(|id| position(&world, id));
        world
            .edit_map(|mesh| mesh.paint_area(Shape::cuboid([10.0, -0.5, 10.0], [10.0, 2.0, 10.0], 0.0).unwrap(), 1))
            .unwrap();
        let events = watch(&mut world, 20.0, |world| {
            let now = [idler, walker].map(|id| position(world, id));
            assert!((0..2).all(|which| now[which].distance(before[which]) < 0.07));
            before = now;
        });
        assert_eq!(
            (kinds(&events, idler), kinds(&events, walker)),
            (vec![EventKind::Displaced], vec![EventKind::Displaced, ARRIVED])
        );
        assert!(before[0].z < 5.0 || before[0].x < 5.0);
    }
}
