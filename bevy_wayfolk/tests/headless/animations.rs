//! Doors that agents open and links that they queue for, with and without the game's animation.

use bevy::prelude::*;
use bevy_wayfolk::prelude::*;
use bevy_wayfolk::wayfolk::Filter;
use bevy_wayfolk::{
    AnimatesDoors, AnimatesLinks, AreaFilter, ClosedDoor, EnteredLink, LeftLink, LinkCapacity, OpeningDoor, OpensFor,
};

use crate::support::*;

/// A door right across the floor, between `WEST` and `EAST`.
fn with_door(opens_for: OpensFor) -> (Game, Entity) {
    let mut game = Game::on_floor();
    game.record::<OpeningDoor>().record::<ClosedDoor>();
    let door = game.spawn((Obstacle::from(Cuboid::new(0.3, 3.0, 22.0)), opens_for, Transform::from_xyz(0.0, 1.0, 0.0)));
    game.update();
    (game, door)
}

fn with_link(more: impl Bundle) -> Game {
    let mut game = Game::with_wall();
    game.record::<EnteredLink>().record::<LeftLink>();
    game.spawn((Link { to: Vec3::X * 4.0, ..default() }, Transform::from_xyz(-2.0, 0.0, 0.0), more));
    game.update();
    game
}

#[test]
fn a_door_opens_for_those_with_its_key_until_that_is_taken_off() {
    let (mut game, door) = with_door(OpensFor::Names(vec!["staff".into()]));
    let cook = game.agent(WEST, (AreaFilter(Filter::new().key("staff")), Order::GoTo(EAST)));
    let guest = game.agent(WEST.with_z(5.0), Order::GoTo(EAST.with_z(5.0)));
    game.run(6.0);
    assert_near(game.position(cook), EAST, 0.1);
    assert!(game.position(guest).x < 0.0);
    assert!(game.events::<OpeningDoor>().iter().map(|event| (event.entity, event.door)).eq([(cook, Some(door))]));
    assert!(game.events::<ClosedDoor>().iter().map(|event| (event.entity, event.door)).eq([(cook, Some(door))]));

    game.entity(door).remove::<OpensFor>();
    game.update();
    game.entity(cook).insert(Order::GoTo(WEST));
    game.run(4.0);
    assert!(game.position(cook).x > 0.0);
}

#[test]
fn an_animated_door_waits_for_the_game_and_closes_after_its_user_is_gone() {
    let (mut game, door) = with_door(OpensFor::All);
    let agent = game.agent(WEST, (AnimatesDoors, Order::GoTo(EAST)));
    game.run(4.0);
    assert_within(Some(game.position(agent).x), -2.0..0.0);
    let [OpeningDoor { opening, .. }] = game.events()[..] else { panic!("it opens once") };
    game.world_mut().commands().queue(opening.finish());
    game.world_mut().flush();
    game.run(1.0);
    assert!(game.position(agent).x > 0.5);
    game.entity(agent).despawn();
    game.run(3.0);
    assert!(game.events::<ClosedDoor>().iter().map(|event| event.door).eq([Some(door)]));
}

#[test]
fn the_game_has_the_transform_until_it_finishes_a_crossing() {
    let mut game = with_link(());
    let agent = game.agent(WEST, (AnimatesLinks, Order::GoTo(EAST)));
    game.run(3.0);
    let [EnteredLink { crossing: Some(crossing), .. }] = game.events()[..] else { panic!("it waits on the link") };
    assert_near(crossing.to, Vec3::X * 2.0, 0.01);
    assert_near(game.get::<Transform>(agent).unwrap().translation, crossing.from, 0.01);
    for share in [0.1, 0.2, 0.9] {
        let pose = Transform::from_translation(crossing.from.lerp(crossing.to, share).with_y(4.0))
            .with_rotation(Quat::from_rotation_z(share));
        game.entity(agent).insert(pose);
        game.run(0.2);
        assert_eq!(game.get::<Transform>(agent), Some(&pose));
        assert_near(game.position(agent), pose.translation, 0.001);
    }
    assert_eq!(game.events::<LeftLink>(), []);
    game.world_mut().commands().queue(crossing.finish());
    game.world_mut().flush();
    game.run(3.0);
    assert_eq!((game.events::<LeftLink>().len(), game.events::<Arrived>().len()), (1, 1));
    assert_near(game.get::<Transform>(agent).unwrap().translation, EAST, 0.1);
}

#[test]
fn a_link_holds_no_more_than_its_capacity() {
    let mut game = with_link(LinkCapacity(1));
    for z in [-1.0, 0.0, 1.0] {
        game.agent(WEST.with_z(z), Order::GoTo(EAST.with_z(z)));
    }
    let (mut entered, mut left) = (0, 0);
    game.watch(10.0, |game| {
        entered += game.events::<EnteredLink>().len();
        left += game.events::<LeftLink>().len();
        assert!(entered - left <= 1);
    });
    assert_eq!(left, 3);
}
