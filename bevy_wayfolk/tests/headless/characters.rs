//! Turning, facing, motion, teams, and agents that stand.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use bevy_wayfolk::prelude::*;
use bevy_wayfolk::{Displaced, Face, Heard, Intervals, Motion, Simulation, Team, Turning, Watches};

use crate::support::*;

fn ahead(game: &Game, agent: Entity) -> Vec3 {
    game.get::<Transform>(agent).unwrap().forward().into()
}

#[test]
fn an_agent_faces_an_entity_a_point_or_a_direction_until_it_is_let_go() {
    let mut game = Game::on_floor();
    let lamp = game.spawn(Transform::from_translation(EAST));
    let agent = game.agent(Vec3::ZERO, Face::Entity(lamp));
    let check = |game: &mut Game, direction| {
        game.run(1.5);
        assert_near(ahead(game, agent), direction, 0.02);
    };
    check(&mut game, Vec3::X);
    game.edit::<Transform>(lamp).translation = Vec3::Z;
    check(&mut game, Vec3::Z);
    game.entity(agent).insert(Face::Point(WEST));
    check(&mut game, Vec3::NEG_X);
    game.entity(agent).insert((Face::Direction(Vec3::NEG_Z), Order::GoTo(EAST)));
    check(&mut game, Vec3::NEG_Z);
    game.entity(agent).remove::<Face>().insert(Order::GoTo(WEST));
    check(&mut game, Vec3::NEG_X);
    game.entity(agent).insert((Face::OnArrival(Vec3::Z), Order::GoTo(EAST * 1.5)));
    check(&mut game, Vec3::X);
    game.run(2.0);
    check(&mut game, Vec3::Z);
}

#[test]
fn motion_has_left_as_positive_in_both_planes() {
    // It starts along `forward`, and is sent to its left.
    for (plugin, start, left) in
        [(default(), Vec3::ZERO, Vec3::NEG_X), (WayfolkPlugin::xy(), vec3(5.0, 2.0, 0.0), Vec3::Y)]
    {
        let is_flat = left == Vec3::Y;
        let mut game = if is_flat { Game::new(plugin) } else { Game::on_floor() };
        if is_flat {
            game.insert_resource(MapSource::from(grid(&[".."; 2], 10.0)));
            game.await_map();
        }
        let turning = Turning { rate: Some(1.0), ..default() };
        let agent =
            game.agent(start, (turning, Motion::default(), Face::Direction(left), Order::GoTo(start + 9.0 * left)));
        game.run(0.5);
        let motion = *game.get::<Motion>(agent).unwrap();
        assert!((motion.turn_rate - 1.0).abs() < 0.01 && motion.sideways > 0.5, "{motion:?}");
        assert_within(motion.distance_left, 7.0..9.0);
    }
}

#[test]
fn a_vehicle_never_moves_sideways() {
    let mut game = Game::on_floor();
    let tank = game.agent(WEST, (Turning { radius: Some(2.0), ..default() }, Motion::default(), Order::GoTo(EAST)));
    game.watch(10.0, |game| {
        let motion = game.get::<Motion>(tank).unwrap();
        assert!(motion.sideways.abs() < 0.15 && motion.turn_rate.abs() < FRAC_PI_2 * 1.5, "{motion:?}");
    });
    assert_eq!(game.events::<Arrived>().len(), 1);
}

#[test]
fn a_watcher_that_stands_still_sees_and_hears_a_team() {
    let mut game = Game::on_floor();
    game.record::<Sighted>().record::<LostSight>().record::<Heard>();
    let senses = (Senses { sight_range: 3.0, ..default() }, Intervals { sense: 0.1, ..default() });
    let guard = game.agent(Vec3::Z * 2.0, (senses, Watches(vec![1])));
    game.agent(Vec3::Z * 4.0, Team(0));
    let thief = game.agent(WEST, Team(1));
    game.run(3.0);
    let id = game.get::<AgentState>(thief).unwrap().id().unwrap();
    game.world_mut().resource_mut::<Simulation>().agent_mut(id).unwrap().make_noise(7.0).unwrap();
    game.entity(thief).insert(Order::GoTo(EAST));
    game.run(4.0);
    let [heard] = game.events::<Heard>()[..] else { panic!("only the guard is near enough") };
    assert_eq!((heard.entity, heard.by), (guard, Some(thief)));
    assert_near(heard.position, WEST, 0.1);
    assert!(game.events::<Sighted>().iter().map(|event| (event.entity, event.target)).eq([(guard, thief)]));
    assert!(game.events::<LostSight>().iter().map(|event| (event.entity, event.target)).eq([(guard, thief)]));
}

#[test]
fn an_agent_that_has_stood_long_shows_a_push_and_a_displacement() {
    for avoidance in [Avoidance::Crowd, Avoidance::None] {
        let mut game = Game::on_floor();
        game.record::<Displaced>();
        let agent = game.agent(WEST, Agent { avoidance, ..default() });
        game.run(3.0);
        let id = game.get::<AgentState>(agent).unwrap().id().unwrap();
        game.world_mut().resource_mut::<Simulation>().push(id, [6.0, 0.0, 0.0]).unwrap();
        game.run(3.0);
        assert_near(game.get::<Transform>(agent).unwrap().translation, Vec3::ZERO, 0.01);

        game.spawn((Obstacle::from(Cylinder::new(1.0, 2.0)), Transform::from_xyz(0.2, 1.0, 0.0)));
        game.run(0.5);
        let [Displaced { entity, from, to, .. }] = game.events()[..] else { panic!("it is displaced once") };
        assert!(entity == agent && from.length() < 0.01 && to.length() > 1.0, "{from} {to}");
        assert_near(game.get::<Transform>(agent).unwrap().translation, to, 0.1);
    }
}

#[test]
fn a_step_on_the_compute_pool_gives_the_same_places() {
    let [alone, shared] = [1, 0].map(|threads| {
        let mut plugin = WayfolkPlugin::xy();
        plugin.threads = threads;
        let mut game = Game::new(plugin);
        game.insert_resource(MapSource::from(grid(&["...."; 4], 20.0)));
        game.await_map();
        let places =
            (0..900).map(|index| vec3((index % 30) as f32, (index / 30) as f32, 0.0) * 2.0 + vec3(10.0, 10.0, 0.0));
        let walker = Agent { radius: Some(0.4), ..default() };
        let agents: Vec<_> = places.map(|at| game.agent(at, (walker, Order::GoTo(at.yxz())))).collect();
        game.run(1.0);
        agents.into_iter().map(|agent| game.position(agent)).collect::<Vec<_>>()
    });
    assert_eq!(alone, shared);
}
