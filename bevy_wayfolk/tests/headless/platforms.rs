//! Moving platforms, and agents that fly.

use bevy::prelude::*;
use bevy_wayfolk::prelude::*;
use bevy_wayfolk::{Simulation, Waiting};

use crate::support::{Game, assert_near};

fn answer_calls(mut lifts: Query<(&mut Transform, &mut Platform, &PlatformState)>, mut bound_for: Local<usize>) {
    for (mut transform, mut lift, state) in &mut lifts {
        let Some(status) = state.status() else { continue };
        let is_there = transform.translation == lift.stops[*bound_for].translation;
        if is_there && !status.is_closed && !status.is_busy && status.calls & 1 << (1 - *bound_for) != 0 {
            *bound_for = 1 - *bound_for;
        }
        let floor = lift.stops[*bound_for].translation;
        lift.is_closed = transform.translation != floor;
        transform.translation = transform.translation.move_towards(floor, 0.05);
    }
}

#[test]
fn an_agent_calls_a_lift_and_rides_it_to_a_ledge() {
    let mut game = Game::on_floor();
    game.block(LevelGeometry::Walkable, [6.0, 1.0, 6.0], [17.0, 5.5, 0.0]);
    game.await_map();
    let stops = [6.0, 0.0].map(|y| Transform::from_xyz(12.0, y, 0.0));
    let lift = game.spawn((Platform { stops: stops.to_vec(), ..default() }, stops[0]));
    game.block(ChildOf(lift), [3.9, 0.2, 3.9], [0.0, -0.1, 0.0]);
    game.add_systems(FixedUpdate, answer_calls.before(WayfolkSystems::TakeIn));
    game.record::<Waiting>().run(0.1);

    let goal = Vec3::new(18.0, 6.0, 1.0);
    let agent = game.agent(Vec3::ZERO, Order::GoTo(goal));
    game.run(14.0);
    assert_near(game.position(agent), goal, 0.01);
    let calls: Vec<_> = game.events::<Waiting>().iter().map(|call| (call.platform, call.stop)).collect();
    assert_eq!(calls, [(Some(lift), 1), (Some(lift), 0)]);

    game.entity(lift).despawn();
    game.run(0.1);
    assert_eq!(game.world().resource::<Simulation>().platforms().count(), 0);
}

#[test]
fn a_flier_goes_over_a_wall_and_round_an_obstacle() {
    let mut game = Game::with_wall();
    let bird = game.agent(Vec3::new(-4.0, 1.0, 0.0), (Flies, Order::GoTo(Vec3::new(4.0, 1.0, 0.0))));
    game.wait(|game| game.world().resource::<Simulation>().airspace().is_some());
    let mut highest = 0.0_f32;
    game.watch(4.0, |game| highest = highest.max(game.position(bird).y));
    assert_near(game.position(bird), Vec3::new(4.0, 1.0, 0.0), 0.01);
    assert!((3.39..4.0).contains(&highest), "{highest}");

    game.spawn((Obstacle::from(Cuboid::new(2.0, 8.0, 2.0)), Transform::from_xyz(4.0, 4.0, 4.0)));
    game.entity(bird).insert(Order::GoTo(Vec3::new(4.0, 1.0, 8.0)));
    game.watch(4.0, |game| assert!(game.position(bird).xz().distance(Vec2::splat(4.0)) > 1.39));
    assert_near(game.position(bird), Vec3::new(4.0, 1.0, 8.0), 0.01);
}
