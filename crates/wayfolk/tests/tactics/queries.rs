//! Spatial queries, against brute force, and the leaves that ask them.

use wayfolk::{AgentId, DVec2, DVec3, Level, Measure, NavMesh, Order, Query, Rng, Target, Value, World, WorldSettings};
use wayfolk_core::math::{max, min, xz};

use super::{Block, RADIUS, TICK, at, corners, field, give_tree, run, walker};

fn crates(seed: u64) -> Vec<Block> {
    let mut rng = Rng::new(seed);
    let block = |_| {
        let [x, z] = [(); 2].map(|()| rng.between(-18.0, 18.0));
        [x, z, x + rng.between(0.5, 4.0), z + rng.between(0.5, 4.0)]
    };
    (0..25).map(block).collect()
}

/// Its walls are scenery too, higher than anyone's eyes.
fn yard(walls: &[Block]) -> World<NavMesh> {
    let mut level = Level::new();
    for &wall in walls {
        let posts: Vec<_> =
            corners(wall).into_iter().flat_map(|[x, z]| [0.0, 3.0].map(|y| [x as f32, y, z as f32])).collect();
        let sides = (0..4).flat_map(|side| [[0, 2, 3], [0, 3, 1]].map(|face| face.map(|post| (2 * side + post) % 8)));
        level.add_object("", &posts, &sides.collect::<Vec<_>>()).unwrap();
    }
    let mut world = World::new(field([-25.0, -25.0, 25.0, 25.0], walls));
    world.set_scenery(wayfolk::sight::Scenery::new(&level));
    world
}

/// By the slab method.
fn is_blocked(walls: &[Block], from: DVec2, to: DVec2) -> bool {
    walls.iter().any(|&[x0, z0, x1, z1]| {
        let [a, b] = [DVec2::new(x0, z0), DVec2::new(x1, z1)].map(|corner| (corner - from) / (to - from));
        max(max(min(a.x, b.x), min(a.y, b.y)), 0.0) <= min(min(max(a.x, b.x), max(a.y, b.y)), 1.0)
    })
}

fn is_hidden(walls: &[Block], eye: DVec3, place: DVec3) -> bool {
    let shoulder = xz(place - eye).perp().normalize() * RADIUS;
    [-1.0, 0.0, 1.0].into_iter().all(|side| is_blocked(walls, xz(eye), xz(place) + shoulder * side))
}

fn spawn_anywhere(world: &mut World<NavMesh>, rng: &mut Rng) -> AgentId {
    std::iter::repeat_with(|| world.spawn(walker(rng.between(-20.0, 20.0), rng.between(-20.0, 20.0))))
        .flatten()
        .next()
        .unwrap()
}

#[test]
fn every_hidden_place_is_hidden_and_the_best_is_the_best_of_all() {
    let (mut rng, mut found) = (Rng::new(9), 0);
    for seed in 0..60 {
        let walls = crates(seed);
        let mut world = yard(&walls);
        let [own, threat, _] = [(); 3].map(|()| spawn_anywhere(&mut world, &mut rng));
        let (target, eye) = (Target::from(threat), at(&world, threat));
        let hiding = Query::cover(12).hidden_from(threat);
        let judged = world.scene().judge_places(world.agent(own).unwrap(), &hiding).unwrap();
        let walk = |point| {
            Some(world.map().view().path(at(&world, own), point))
                .filter(|path| path.outcome() == wayfolk::Outcome::Complete)
        };
        for place in &judged {
            let length = walk(place.point).filter(|_| is_hidden(&walls, eye, place.point)).map(|path| path.length());
            assert_eq!(place.score.is_some(), length.is_some(), "{seed}: {place:?}");
            assert!(place.score.zip(length).is_none_or(|(score, length)| (score + length).abs() < 1e-3));
        }

        let queries = [
            hiding,
            Query::ring(threat, 4, 9)
                .line_of_fire(threat)
                .score_up_to(Measure::Bearing(target), 5, 2)
                .score(Measure::Walk, -1),
            Query::area(at(&world, own), 8).score_up_to(Measure::WalkFrom(target), 1, 30).score_up_to(
                Measure::Room,
                2,
                3,
            ),
            Query::area(threat, 9)
                .require(Measure::Berth(target), 2.0..)
                .score(Measure::Distance(target), -1)
                .seen_by(threat),
        ];
        for query in queries {
            let all = world.scene().judge_places(world.agent(own).unwrap(), &query).unwrap();
            let best = world.find_place(own, &query).unwrap().and_then(|best| best.score);
            let wanted = all.iter().filter_map(|place| place.score).reduce(max);
            assert!(
                best == wanted || (best.unwrap() - wanted.unwrap()).abs() < 1e-9,
                "{seed}: {best:?} for {wanted:?} {query:?}"
            );
            found += u32::from(best.is_some());
        }
    }
    assert!(found > 200, "{found}");
}

#[test]
fn a_body_blocks_a_line_of_fire_and_the_hosts_function_filters_and_scores() {
    let mut world = yard(&[]);
    let [own, enemy, _] = [[0.0, -9.0], [10.0, 0.0], [5.0, 0.0]].map(|[x, z]| world.spawn(walker(x, z)).unwrap());
    let query = Query::points([[0.0, 0.0], [0.0, 3.0], [0.0, 6.0], [0.0, 9.0]]).line_of_fire(enemy);
    assert_eq!(world.find_place(own, &query).unwrap().unwrap().index, 1);
    let own_score = |point: DVec3| (point.z < 8.0).then_some(2.0 * point.z);
    assert_eq!(world.scene().find_place_with(world.agent(own).unwrap(), &query, own_score).unwrap().unwrap().index, 2);

    assert!(
        world.find_place(own, &Query::ring(enemy, 5, 2)).is_err()
            && world.find_place(own, &Query::cover(f64::NAN)).is_err()
    );
    world.despawn(enemy).unwrap();
    assert!(world.find_place(own, &query).is_err());
}

#[test]
fn many_queries_are_spread_over_steps_and_outlast_a_snapshot() {
    let mut settings = WorldSettings::default();
    settings.planning_budget = Some(2000);
    let map = field([-25.0, -25.0, 25.0, 25.0], &crates(1));
    let [mut world, mut other] = [(); 2].map(|()| World::with_settings(map.clone(), &settings));
    let mut rng = Rng::new(2);
    let ids: Vec<_> = (0..50).map(|_| spawn_anywhere(&mut world, &mut rng)).collect();
    ids[1..].iter().for_each(|&id| world.ask(id, Query::cover(12).hidden_from(ids[0]), "spot").unwrap());
    let answered =
        |world: &World<NavMesh>| world.agents().filter(|agent| *agent.blackboard().get("spot") != Value::Null).count();
    run(&mut world, TICK);
    assert!((1..20).contains(&answered(&world)), "{}", answered(&world));
    other.restore(&world.snapshot(), &[]).unwrap();
    [&mut world, &mut other].into_iter().for_each(|each| run(each, 2.0));
    assert_eq!((answered(&world), world.state_hash()), (49, other.state_hash()));
}

/// The first is the player, who stands at the origin and faces +Z.
fn fight(walls: &[Block], tree: &str, starts: &[[f64; 2]]) -> (World<NavMesh>, AgentId, Vec<AgentId>) {
    let mut world = yard(walls);
    let player = world.spawn(walker(0.0, 0.0)).unwrap();
    let ids: Vec<_> =
        starts.iter().map(|&[x, z]| world.spawn(walker(x, z).speed(3).with("target", player)).unwrap()).collect();
    ids.iter().for_each(|&id| give_tree(&mut world, id, tree));
    (world, player, ids)
}

#[test]
fn enemies_take_cover_apart_and_move_when_it_is_lost() {
    let walls = [[-6.0, 8.0, -2.0, 9.0], [3.0, 9.0, 7.0, 10.0]];
    let (mut world, player, ids) =
        fight(&walls, "root { action [TakeCover] }", &[[0.0, 9.0], [0.0, 10.0], [0.5, 12.0]]);
    for place in [[0.0, 0.0], [0.0, 20.0]] {
        world.order(player, Order::go_to(place)).unwrap();
        run(&mut world, 25.0);
        assert!(ids.iter().all(|&id| is_hidden(&walls, at(&world, player), at(&world, id))));
    }
}

#[test]
fn a_flanker_goes_round_and_a_strafer_keeps_its_distance_and_its_aim() {
    let (mut world, _, ids) = fight(&[], "root { sequence { action [Flank, 6] wait } }", &[[0.5, 15.0], [-0.5, 15.0]]);
    for _ in 0..400 {
        world.step(TICK).unwrap();
        assert!(ids.iter().all(|&id| at(&world, id).length() > 2.5));
    }
    assert!(ids.iter().all(|&id| at(&world, id).z < 0.0 && (at(&world, id).length() - 6.0).abs() < 1.0));
    let aim = |&id: &AgentId| world.agent(id).unwrap().direction().as_dvec3().dot(-at(&world, id).normalize());
    assert!(ids.iter().all(|id| aim(id) > 0.99));

    let (mut world, player, ids) = fight(&[], "root { action [Strafe, 6] }", &[[0.0, 15.0]]);
    world.order(player, Order::go_to([-15.0, 0.0])).unwrap();
    run(&mut world, 5.0);
    let (mut walked, mut errors) = (0.0, 0.0);
    for _ in 0..600 {
        world.step(TICK).unwrap();
        let (agent, way) = (world.agent(ids[0]).unwrap(), at(&world, player) - at(&world, ids[0]));
        assert!((3.0..10.0).contains(&way.length()) && agent.direction().as_dvec3().dot(way.normalize()) > 0.9);
        (walked, errors) =
            (walked + f64::from(agent.velocity().length()) * TICK, errors + (way.length() - 6.0).abs() / 600.0);
    }
    assert!(walked > 25.0 && errors < 1.2, "{walked} {errors}");
}

#[test]
fn a_searcher_finds_a_target_that_hid_near_where_it_was_last_seen() {
    let walls = [[2.0, -4.0, 3.0, 1.0], [3.0, 0.0, 6.0, 1.0], [-6.0, 2.0, -3.0, 4.0]];
    let tree = "root { sequence { wait [5000] repeat until(CanSeeTarget) then succeed { action [Search] } wait } }";
    let (mut world, player, ids) = fight(&walls, tree, &[[0.0, 12.0]]);
    run(&mut world, 0.2);
    world.agent_mut(player).unwrap().set_position([3.6, -0.6]).unwrap();
    run(&mut world, 4.0);
    assert!(!world.agent(ids[0]).unwrap().sees_target());
    run(&mut world, 30.0);
    assert!(world.agent(ids[0]).unwrap().sees_target());
}
