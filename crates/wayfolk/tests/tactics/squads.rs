//! Marches in formation. A formation is judged from where its members stand, and not by the squad's own slots.

use std::f64::consts::{FRAC_PI_2, PI};

use wayfolk::{
    AgentId, Avoidance, DVec3, EventKind, Formation, Grid, Link, LinkKind, Map, NavMesh, OpensFor, Order, Rng, Shape,
    VolumeId, World,
};
use wayfolk_core::math::{max, min};

use super::{RADIUS, TICK, at, field, give_tree, run, walker};

const PITCH: f64 = 3.0 * RADIUS;
const GROUND: [f64; 4] = [-30.0, -40.0, 120.0, 40.0];

/// Scattered round the origin.
fn muster<M: Map>(world: &mut World<M>, count: usize) -> Vec<AgentId> {
    let (mut rng, side) = (Rng::new(3), (count as f64).sqrt().ceil());
    let mut spot = |index: f64| 1.5 * (index - side / 2.0) + rng.between(0.0, 0.6);
    let spots: Vec<_> =
        (0..count).map(|index| [spot((index as f64 / side).floor()), spot(index as f64 % side)]).collect();
    spots.into_iter().map(|[x, z]| world.spawn(walker(x, z)).unwrap()).collect()
}

fn order_all<M: Map>(world: &mut World<M>, ids: &[AgentId], order: &Order) {
    ids.iter().for_each(|&id| _ = world.order(id, order.clone()).unwrap());
}

/// The mean distance, in radii, from each point of a square lattice round their middle to the nearest of them.
fn box_error(world: &World<NavMesh>, ids: &[AgentId]) -> f64 {
    let points: Vec<_> = ids.iter().map(|&id| at(world, id)).collect();
    let (middle, side) = (points.iter().sum::<DVec3>() / points.len() as f64, (points.len() as f64).sqrt());
    let offset = |index: f64| PITCH * (index - (side - 1.0) / 2.0);
    let error = |index: usize| {
        let slot = middle + DVec3::new(offset((index as f64 / side).floor()), 0.0, offset(index as f64 % side));
        points.iter().map(|point| point.distance(slot)).fold(f64::INFINITY, min)
    };
    (0..points.len()).map(error).sum::<f64>() / points.len() as f64 / RADIUS
}

/// Until all have arrived, each once. It gives the seconds.
fn finish<M: Map>(world: &mut World<M>, ids: &[AgentId], mut watch: impl FnMut(&World<M>)) -> f64 {
    let (began, mut arrivals) = (world.time(), 0);
    while ids.iter().any(|&id| world.agent(id).unwrap().order_id().is_some()) {
        world.step(TICK).unwrap();
        arrivals += world.events().iter().filter(|event| event.kind == EventKind::Arrived { fallback: false }).count();
        watch(world);
        assert!(world.time() < began + 400.0, "{arrivals} have arrived");
    }
    assert_eq!(arrivals, ids.len());
    world.time() - began
}

#[test]
fn a_hundred_keep_their_box_narrow_for_a_gate_and_form_again() {
    let half = (9.0 * PITCH + 2.0 * RADIUS) / 10.0;
    let mut world = World::new(field(GROUND, &[[50.0, -40.0, 51.0, -half], [50.0, half, 51.0, 40.0]]));
    let ids = muster(&mut world, 100);
    order_all(&mut world, &ids, &Order::go_to([100.0, 0.0]).formation(Formation::Box));
    let (mut in_the_open, mut passed_at, mut formed_at, mut blocked) = (Vec::new(), None, None, 0);
    let seconds = finish(&mut world, &ids, |world| {
        let [rear, front] = [min, max].map(|pick| ids.iter().map(|&id| at(world, id).x).reduce(pick).unwrap());
        blocked += world.events().iter().filter(|event| matches!(event.kind, EventKind::Blocked(_))).count();
        if world.time() > 5.0 && front < 40.0 {
            in_the_open.push(box_error(world, &ids));
        } else if rear > 51.0 && formed_at.is_none() {
            passed_at.get_or_insert(world.time());
            formed_at = (box_error(world, &ids) < 1.0).then_some(world.time());
        }
    });
    let (mean, again) =
        (in_the_open.iter().sum::<f64>() / in_the_open.len() as f64, formed_at.unwrap() - passed_at.unwrap());
    println!(
        "slot error {mean:.3} radii; through at {passed_at:.0?} s, formed {again:.1} s later; done at {seconds:.0} s; {blocked} blocked"
    );
    assert!(mean < 1.0 && again < 15.0 && seconds < 170.0 && box_error(&world, &ids) < 0.25);
}

#[test]
fn each_formation_ends_in_its_shape_round_the_goal_and_faces_as_asked() {
    for (formation, [wide, deep]) in
        [(Formation::Line, [9.0, 0.0]), (Formation::Column, [1.0, 4.0]), (Formation::Wedge, [3.0, 3.0])]
    {
        let mut world = World::new(field(GROUND, &[[15.0, -40.0, 17.0, 5.0]]));
        let ids = muster(&mut world, 10);
        order_all(&mut world, &ids, &Order::go_to([40.0, 0.0]).formation(formation).face(wayfolk::Face::Heading(PI)));
        finish(&mut world, &ids, |_| {});
        run(&mut world, 2.0);
        let [low, high] =
            [DVec3::min, DVec3::max].map(|pick| ids.iter().map(|&id| at(&world, id)).reduce(pick).unwrap());
        assert!((high - low).distance(DVec3::new(wide, 0.0, deep) * PITCH) < 0.3, "{formation:?} {}", high - low);
        assert!(low.midpoint(high).distance(DVec3::X * 40.0) < 0.2);
        assert!(ids.iter().all(|&id| world.agent(id).unwrap().direction().z < -0.99));
    }
}

#[test]
fn they_keep_the_shape_that_they_stand_in() {
    let mut world = World::new(field(GROUND, &[]));
    let ids = muster(&mut world, 12);
    let shape =
        |world: &World<NavMesh>| ids.iter().map(|&id| at(world, id).distance(at(world, ids[0]))).collect::<Vec<_>>();
    let before = shape(&world);
    order_all(&mut world, &ids, &Order::go_to([30.0, 10.0]).formation(Formation::AsIs));
    finish(&mut world, &ids, |world| {
        assert!(shape(world).iter().zip(&before).all(|(now, then)| (now - then).abs() < RADIUS))
    });
}

#[test]
fn forming_up_takes_no_ways_that_cross() {
    let mut world = World::new(field(GROUND, &[]));
    let ids = muster(&mut world, 64);
    let starts: Vec<_> = ids.iter().map(|&id| at(&world, id)).collect();
    order_all(
        &mut world,
        &ids,
        &Order::go_to([0.0, 0.0]).formation(Formation::Wedge).face(wayfolk::Face::Heading(1.0)),
    );
    finish(&mut world, &ids, |_| {});
    for (a, b) in (0..64).flat_map(|a| (0..a).map(move |b| (a, b))) {
        assert!((starts[a] - starts[b]).dot(at(&world, ids[a]) - at(&world, ids[b])) > -0.3, "{a} and {b}");
    }
}

#[test]
fn mixed_sizes_and_a_vehicle_keep_the_pace_of_the_slowest() {
    let mut world = World::new(field(GROUND, &[]));
    let mut ids = muster(&mut world, 20);
    ids.iter().for_each(|&id| world.agent_mut(id).unwrap().set_speed(4).unwrap());
    ids.push(world.spawn(walker(-8.0, 3.0).radius(0.9).speed(2)).unwrap());
    ids.push(world.spawn(walker(-9.0, -2.0).radius(1.0).speed(3).turn_radius(2.5).heading(FRAC_PI_2)).unwrap());
    ids.push(world.spawn(walker(6.0, 0.0).speed(4).avoid(Avoidance::None)).unwrap());
    order_all(&mut world, &ids, &Order::go_to([80.0, 0.0]).formation(Formation::Box));
    let seconds = finish(&mut world, &ids, |world| {
        let [rear, front] = [min, max].map(|pick| ids.iter().map(|&id| at(world, id).x).reduce(pick).unwrap());
        assert!(front - rear < 16.0, "{rear} to {front}");
    });
    assert!((40.0..60.0).contains(&seconds), "{seconds}");
}

#[test]
fn the_ranks_close_when_members_leave_and_one_that_returns_has_a_place() {
    let mut world = World::new(field(GROUND, &[]));
    let mut ids = muster(&mut world, 25);
    let order = Order::go_to([60.0, 0.0]).formation(Formation::Box);
    order_all(&mut world, &ids, &order);
    run(&mut world, 8.0);
    ids.drain(..8).for_each(|id| world.despawn(id).unwrap());
    world.order(ids[0], Order::idle()).unwrap();
    run(&mut world, 8.0);
    assert!(box_error(&world, &ids[1..]) < 0.5, "{}", box_error(&world, &ids[1..]));

    world.order(ids[0], order.clone()).unwrap();
    finish(&mut world, &ids, |_| {});
    let post = at(&world, ids[5]);
    world.agent_mut(ids[5]).unwrap().set_position([60.0, 20.0]).unwrap();
    world.order(ids[5], order).unwrap();
    finish(&mut world, &ids[5..6], |_| {});
    assert!(at(&world, ids[5]).distance(post) < 0.2);
}

#[test]
fn a_squad_goes_round_a_new_wall_through_a_door_and_over_a_link() {
    let mut mesh = field(GROUND, &[[30.0, -40.0, 31.0, -1.5], [30.0, 1.5, 31.0, 40.0], [50.0, -40.0, 53.0, 40.0]]);
    let door = mesh.add_door(Shape::cuboid([30.5, 0.0], [0.3, 2.0, 4.0], 0.0).unwrap(), false).unwrap();
    mesh.set_door_opens_for(door, OpensFor::All).unwrap();
    mesh.add_link(Link::new(LinkKind::Jump, [49.0, 0.0, 5.0], [54.0, 0.0, 5.0])).unwrap();
    let mut world = World::new(mesh);
    let ids = muster(&mut world, 16);
    order_all(&mut world, &ids, &Order::go_to([75.0, 0.0]).formation(Formation::Box).face(wayfolk::Face::Heading(0.0)));
    run(&mut world, 3.0);
    world.edit_map(|mesh| mesh.add_obstacle(Shape::cuboid([17.0, 0.0], [2.0, 2.0, 14.0], 0.0).unwrap())).unwrap();
    assert!(finish(&mut world, &ids, |_| {}) < 130.0 && box_error(&world, &ids) < 0.25);
}

#[test]
fn with_no_way_each_fails_and_with_no_room_each_still_arrives() {
    let mut world = World::new(field(
        [-8.0, -8.0, 30.0, 8.0],
        &[[20.0, -8.0, 21.0, 8.0], [12.0, -8.0, 20.0, -1.5], [12.0, 1.5, 20.0, 8.0]],
    ));
    let ids = muster(&mut world, 25);
    order_all(&mut world, &ids, &Order::go_to([19.0, 0.0]).formation(Formation::Line));
    finish(&mut world, &ids, |_| {});
    order_all(&mut world, &ids, &Order::go_to([25.0, 0.0]).formation(Formation::Box));
    let mut failures = 0;
    for _ in 0..1800 {
        world.step(TICK).unwrap();
        failures += world.events().iter().filter(|event| matches!(event.kind, EventKind::Failed(_))).count();
    }
    assert_eq!(failures, 25);
}

#[test]
fn trees_alone_form_a_squad_on_a_grid() {
    let grid = Grid::from_fn(&wayfolk::grid::GridSettings::cells(60, 20), |[x, z]| x == 30 && z < 17).unwrap();
    let mut world = World::new(grid);
    let ids: Vec<_> = (0..6).map(|index| world.spawn(walker(3.0 + f64::from(index), 5.0)).unwrap()).collect();
    ids.iter().for_each(|&id| {
        give_tree(&mut world, id, r#"root { sequence { action [March, 50, 0, 8, "line", 1.2] wait } }"#)
    });
    run(&mut world, 90.0);
    assert!((ids.iter().map(|&id| at(&world, id)).sum::<DVec3>() / 6.0).distance(DVec3::new(50.0, 0.0, 8.0)) < 0.2);
    let farthest = ids.iter().map(|&id| at(&world, id).distance(DVec3::new(50.0, 0.0, 8.0))).fold(0.0, max);
    assert!((farthest - 5.0).abs() < 0.2, "{farthest}");
}

#[test]
fn a_march_goes_on_alike_from_a_snapshot() {
    let map = field(GROUND, &[[15.0, -40.0, 16.0, -1.5], [15.0, 1.5, 16.0, 40.0]]);
    let mut world = World::new(map.clone());
    let ids = muster(&mut world, 30);
    order_all(&mut world, &ids, &Order::go_to([30.0, 0.0]).formation(Formation::Wedge));
    for seconds in [0.0, 3.3, 12.0, 30.0] {
        run(&mut world, seconds);
        let mut other = World::new(map.clone());
        other.restore(&wayfolk::Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap(), &[]).unwrap();
        other.set_threads(2);
        [&mut world, &mut other].into_iter().for_each(|each| run(each, 2.0));
        assert_eq!(world.state_hash(), other.state_hash());
        if seconds == 3.3 {
            let mut patched = World::new(field(GROUND, &[]));
            patched.restore_patched(&world.snapshot(), &[]).unwrap();
            finish(&mut patched, &ids, |_| {});
        }
    }
}

#[test]
fn two_squads_take_turns_at_one_gate() {
    let mut world = World::new(field(GROUND, &[[25.0, -40.0, 26.0, -3.0], [25.0, 3.0, 26.0, 40.0]]));
    let squads = [-9.0, 9.0].map(|z| {
        let spots = (0..25).map(|index| walker(PITCH * f64::from(index / 5), z + PITCH * f64::from(index % 5 - 2)));
        let ids: Vec<_> = spots.map(|spot| world.spawn(spot).unwrap()).collect();
        order_all(&mut world, &ids, &Order::go_to([60.0, z]).formation(Formation::Box));
        ids
    });
    let mut passed = Vec::new();
    let seconds = finish(&mut world, &squads.concat(), |world| {
        let has_passed = |id: &&AgentId| at(world, **id).x > 26.0 && !passed.contains(*id);
        passed.extend(squads.iter().flatten().filter(has_passed).copied().collect::<Vec<_>>());
    });
    passed.dedup_by_key(|id| squads[0].contains(id));
    assert!(passed.len() == 2 && seconds < 90.0, "{} turns in {seconds} s", passed.len());
}

/// A wall across the field, with a door at its middle.
fn with_door(opens_for: OpensFor, is_open: bool) -> (World<NavMesh>, VolumeId) {
    let mut mesh = field(GROUND, &[[15.0, -40.0, 17.0, -1.5], [15.0, 1.5, 17.0, 40.0]]);
    let door = mesh.add_door(Shape::cuboid([16.0, 0.0], [0.3, 2.0, 4.0], 0.0).unwrap(), is_open).unwrap();
    mesh.set_door_opens_for(door, opens_for).unwrap();
    (World::new(mesh), door)
}

#[test]
fn nobody_passes_a_door_before_it_is_open() {
    let go = Order::go_to([30.0, 0.0]);
    for order in [go.clone(), go.clone().formation(Formation::Box), go.formation(Formation::Column)] {
        let (mut world, door) = with_door(OpensFor::All, false);
        let spots = (0..20).map(|index| walker(1.2 * f64::from(index / 2), 1.2 * f64::from(index % 2)));
        let ids: Vec<_> = spots.map(|walker| world.spawn(walker.host_opens_doors()).unwrap()).collect();
        order_all(&mut world, &ids, &order);
        run(&mut world, 30.0);
        assert!(ids.iter().all(|&id| at(&world, id).x < 15.5), "{order:?}");
        assert!(world.finish_opening(door));
        for _ in 0..2400 {
            world.step(TICK).unwrap();
            let is_in_doorway = ids.iter().any(|&id| (at(&world, id).x - 16.0).abs() < 0.2);
            assert!(!is_in_doorway || world.opened_doors().count() == 1);
            world.finish_opening(door);
        }
        assert!(ids.iter().all(|&id| at(&world, id).x > 17.0), "{order:?}");
    }
}

#[test]
fn those_whom_a_door_cuts_off_fail_and_the_rest_go_on() {
    let (mut world, door) = with_door(OpensFor::Nobody, true);
    let ids = muster(&mut world, 30);
    order_all(&mut world, &ids, &Order::go_to([40.0, 0.0]).formation(Formation::Box));
    while ids.iter().filter(|&&id| at(&world, id).x > 16.0).count() < 18 {
        world.step(TICK).unwrap();
    }
    world.edit_map(|mesh| mesh.set_door_open(door, false)).unwrap();
    let mut failures = 0;
    for _ in 0..1500 {
        world.step(TICK).unwrap();
        failures += world.events().iter().filter(|event| matches!(event.kind, EventKind::Failed(_))).count();
    }
    let beyond = ids.iter().filter(|&&id| at(&world, id).x > 35.0).count();
    assert!(beyond >= 17 && beyond + failures == 30, "{beyond} {failures}");
}

#[test]
fn a_squad_keeps_its_pace_when_its_goal_is_clicked_again_and_again() {
    let [once, often] = [1000, 10].map(|interval| {
        let mut world = World::new(field(GROUND, &[]));
        let ids = muster(&mut world, 30);
        for step in 0..600 {
            if step % interval == 0 {
                let goal = [100.0 + 0.1 * f64::from(step / interval % 2), 0.0];
                order_all(&mut world, &ids, &Order::go_to(goal).formation(Formation::Box));
            }
            world.step(TICK).unwrap();
        }
        ids.iter().map(|&id| at(&world, id).x).sum::<f64>() / 30.0
    });
    assert!((often / once - 1.0).abs() < 0.12, "{often} for {once}");
}
