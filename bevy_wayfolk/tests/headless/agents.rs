//! Orders, events, transforms and reflection.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy::reflect::GetPath;
use bevy::time::TimeUpdateStrategy;
use bevy_wayfolk::prelude::*;
use bevy_wayfolk::wayfolk::{self, Failure};
use bevy_wayfolk::{AreaFilter, Blocked, Simulation};

use crate::support::*;

#[test]
fn agents_move_exactly_as_in_the_bare_world() {
    let mut game = Game::with_wall();
    let mut bare = wayfolk::World::new(game.world().resource::<Simulation>().map().clone());
    let pairs: Vec<_> = (0..20)
        .map(|number| {
            let start = (if number % 2 == 0 { WEST } else { EAST }).with_z(number as f32 * 0.5 - 5.0);
            let definition = wayfolk::AgentDef::at(start.to_array()).speed(4).heading(std::f32::consts::PI);
            let id = bare.spawn(definition.arrive_radius(0.1_f32).avoid(wayfolk::Avoidance::Crowd)).unwrap();
            bare.order(id, wayfolk::Order::go_to((-start).to_array())).unwrap();
            (game.agent(start, Order::GoTo(-start)), id)
        })
        .collect();
    game.watch(10.0, |game| {
        bare.step(STEP.as_secs_f64()).unwrap();
        for &(entity, id) in &pairs {
            assert_eq!(game.position(entity).to_array(), bare.agent(id).unwrap().position().to_array());
        }
    });
    assert_eq!(game.events::<Arrived>().len(), 20);
    assert!(pairs.iter().all(|pair| game.get::<Order>(pair.0).is_none()));
}

#[test]
fn between_steps_a_transform_moves_evenly_and_faces_ahead() {
    let mut game = Game::on_floor();
    let walker = Agent { speed: 4.0, avoidance: Avoidance::None, base_offset: 0.9, ..default() };
    let agent = game.agent(WEST.with_y(0.9), (walker, Order::GoTo(EAST)));
    game.run(1.0);
    game.insert_resource(TimeUpdateStrategy::ManualDuration(STEP * 3 / 10));
    for _ in 0..20 {
        let before = game.get::<Transform>(agent).unwrap().translation;
        game.update();
        assert_near(game.get::<Transform>(agent).unwrap().translation - before, Vec3::X * 0.03, 1e-4);
    }
    let transform = game.get::<Transform>(agent).unwrap();
    assert!(transform.forward().x > 0.999 && (transform.translation.y - 0.9).abs() < 0.01);
}

#[test]
fn systems_can_be_ordered_round_the_step() {
    #[derive(Resource, Default)]
    struct Trail(Vec<f32>);
    let note = |agent: Single<&AgentState>, mut trail: ResMut<Trail>| trail.0.push(agent.position().x);
    let send = |agent: Single<Entity, With<Agent>>, mut commands: Commands| {
        _ = commands.entity(*agent).insert(Order::GoTo(EAST))
    };
    let mut game = Game::on_floor();
    game.agent(WEST, Agent { speed: 4.0, avoidance: Avoidance::None, ..default() });
    let systems = (send.before(WayfolkSystems::TakeIn), note.after(WayfolkSystems::Report));
    game.init_resource::<Trail>().add_systems(FixedUpdate, systems);
    game.run(0.05);
    assert_eq!(game.world().resource::<Trail>().0, [-5.9, -5.8]);
}

#[test]
fn an_order_is_replaced_cancelled_and_given_again_by_an_observer() {
    let mut game = Game::on_floor();
    game.record::<Reached>();
    let agent = game.agent(WEST, Order::patrol([Vec3::ZERO, WEST]));
    game.run(4.0);
    assert!(game.events::<Reached>().iter().map(|event| event.waypoint).eq([0, 1]));

    // There is no step in these frames.
    game.entity(agent).remove::<Order>();
    let mut frames = 0..5;
    game.wait(|_| frames.next().is_none());
    game.run(1.0);
    assert_eq!(game.get::<AgentState>(agent).unwrap().velocity(), Vec3::ZERO);

    game.entity(agent).insert(Order::GoTo(EAST)).observe(|arrived: On<Arrived>, mut commands: Commands| {
        commands.entity(arrived.entity).insert(Order::Wander { center: WEST, radius: 2.0, pause: 0.0 });
    });
    game.run(10.0);
    assert_eq!(game.events::<Arrived>().len(), 1);
    assert_near(game.position(agent), WEST, 2.1);
}

#[test]
fn failures_have_reasons_and_unfit_input_is_logged() {
    let mut game = Game::on_floor();
    game.spawn((Obstacle::from(Cuboid::new(1.0, 2.0, 30.0)), Transform::IDENTITY));
    game.update();
    let barred = game.agent(WEST, Order::GoTo(EAST));
    let confused = game.agent(EAST, Order::GoTo(Vec3::NAN));
    let lost = game.agent(Vec3::X * 77.0, Order::GoTo(EAST.with_z(4.0)));
    // It walks up to the obstacle, and waits there for 6 seconds.
    game.run(10.0);
    assert!(
        matches!(game.events::<Failed>()[..], [Failed { entity, reason: Failure::NoPath(_), .. }] if entity == barred)
    );
    assert!(game.get::<Order>(barred).is_none() && game.get::<Order>(confused).is_none());
    assert_eq!(logged(&["ERROR", "cannot take the order GoTo", "NaN"]), 1);
    assert_eq!(logged(&["WARN", "cannot be taken in", "77"]), 1);
    game.edit::<Transform>(lost).translation = EAST.with_z(6.0);
    game.run(2.0);
    assert_near(game.position(lost), EAST.with_z(4.0), 0.01);
}

#[test]
fn despawning_in_mid_order_frees_the_agent_and_fails_its_followers() {
    let mut game = Game::on_floor();
    let leader = game.agent(Vec3::ZERO, Order::GoTo(EAST));
    let flag = game.spawn(Transform::from_xyz(0.0, 0.0, 6.0));
    let followers = [(leader, 0.0), (flag, 6.0)]
        .map(|(target, z)| game.agent(WEST.with_z(z), Order::Follow { target, distance: 1.0 }));
    game.watch(1.0, |game| game.edit::<Transform>(flag).translation.z -= 0.1);
    assert!(game.position(followers[0]).x > -4.0 && game.position(followers[1]).z < 5.5);

    game.entity(leader).despawn();
    game.entity(flag).despawn();
    let heir = game.agent(EAST, ());
    game.run(3.0);
    let failures: Vec<_> = game.events::<Failed>().iter().map(|event| (event.entity, event.reason)).collect();
    assert!(failures.len() == 2 && followers.iter().all(|&entity| failures.contains(&(entity, Failure::TargetGone))));
    assert!(game.events::<Arrived>().is_empty() && game.world().resource::<Simulation>().len() == 3);
    assert_near(game.position(heir), EAST, 0.01);

    game.entity(heir).remove::<Agent>();
    game.update();
    assert_eq!(game.world().resource::<Simulation>().len(), 2);
    game.entity(heir).insert((Agent::default(), Order::Flee { threat: followers[0], distance: 12.0 }));
    game.run(6.0);
    assert!(game.position(heir).distance(game.position(followers[0])) > 11.9);
}

#[test]
fn a_clone_is_an_agent_of_its_own() {
    let mut game = Game::on_floor();
    let first = game.agent(WEST, (Order::GoTo(EAST), Blackboard::default().with("gold", 3)));
    game.run(0.5);
    let second = game.entity(first).clone_and_spawn();
    game.entity(second).insert(Order::GoTo(Vec3::Z * 5.0));
    game.run(5.0);
    assert_near(game.position(first), EAST, 0.01);
    assert_near(game.position(second), Vec3::Z * 5.0, 0.01);
    assert_eq!(game.get::<Blackboard>(second).unwrap().get("gold"), Some(&3.into()));
}

#[test]
fn sightings_follow_the_cone_and_the_levels_walls() {
    let mut game = Game::with_wall();
    game.record::<Sighted>().record::<LostSight>();
    let (thief, lantern) = (game.agent(EAST, ()), game.spawn(Transform::from_xyz(-9.0, 0.0, 0.0)));
    let senses = Senses { sight_range: 14.0, field_of_view: 1.6, ..default() };
    let guard = game.agent(
        WEST,
        (senses, Targets(vec![thief, lantern]), Transform::from_translation(WEST).looking_at(EAST, Vec3::Y)),
    );
    game.run(0.2);
    assert!(game.events::<Sighted>().is_empty());
    game.edit::<Transform>(thief).translation = vec3(-2.0, 0.0, 1.0);
    game.run(0.2);
    game.edit::<Transform>(guard).look_to(Vec3::NEG_X, Vec3::Y);
    game.run(0.2);
    game.entity(guard).remove::<Targets>();
    game.run(0.2);
    assert!(
        game.events::<Sighted>()
            .iter()
            .map(|event| (event.entity, event.target))
            .eq([(guard, thief), (guard, lantern)])
    );
    assert!(game.events::<LostSight>().iter().map(|event| event.target).eq([thief, lantern]));
}

#[test]
fn the_games_own_physics_moves_an_agent_by_its_desired_velocity() {
    let mut game = Game::with_wall();
    game.record::<Blocked>();
    let agent = game.agent(WEST.with_y(0.9), (DesiredVelocity::default(), Order::GoTo(EAST)));
    game.run(6.0);
    assert_eq!(game.get::<Transform>(agent).unwrap().translation, WEST.with_y(0.9));
    assert!(game.get::<DesiredVelocity>(agent).unwrap().x > 0.0 && game.events::<Blocked>().len() == 1);

    game.add_systems(FixedPostUpdate, |bodies: Query<(&mut Transform, &DesiredVelocity)>, time: Res<Time>| {
        bodies
            .into_iter()
            .for_each(|(mut transform, velocity)| transform.translation += **velocity * time.delta_secs());
    });
    game.watch(6.0, |game| assert!(game.position(agent).x.abs() > 0.8 || game.position(agent).z.abs() > 5.0));
    assert_near(game.get::<Transform>(agent).unwrap().translation, EAST.with_y(0.9), 0.15);
    assert_eq!(game.events::<Arrived>().len(), 1);
}

#[test]
fn moves_by_the_game_are_kept_at_any_frame_rate() {
    let mut game = Game::with_wall();
    let player = game.agent(WEST, Agent { avoidance: Avoidance::None, ..default() });
    let walker = game.agent(WEST.with_z(8.0), Order::GoTo(EAST));
    game.run(0.1);
    game.insert_resource(TimeUpdateStrategy::ManualDuration(STEP * 3 / 10));
    game.edit::<Transform>(walker).translation = vec3(3.0, 0.0, -3.0);
    for _ in 0..300 {
        game.edit::<Transform>(player).translation.z -= 0.02;
        game.update();
    }
    assert_near(game.get::<Transform>(player).unwrap().translation, WEST.with_z(-6.0), 0.01);
    assert_near(game.position(walker), EAST, 0.01);
}

#[test]
fn every_component_is_reflected_and_an_edit_through_that_counts() {
    let mut game = Game::with_wall();
    let registry = game.world().resource::<AppTypeRegistry>().clone();
    let names = "Agent AgentState AreaFilter Behavior Blackboard CostLayer DesiredVelocity Door LevelGeometry Link Obstacle Order Senses Targets";
    let component =
        |name| registry.read().get_with_short_type_path(name).unwrap().data::<ReflectComponent>().unwrap().clone();
    names.split(' ').for_each(|name| _ = component(name));

    let agent = game.agent(WEST, (Order::GoTo(EAST), AreaFilter::default()));
    game.run(0.2);
    let mut fields = component("Agent").reflect_mut(game.entity(agent).into_mutable()).unwrap();
    *fields.path_mut::<Option<f32>>("radius").unwrap() = Some(2.0);
    let mut widest = 0.0_f32;
    game.watch(7.0, |game| widest = widest.max(game.position(agent).z.abs()));
    assert!(widest > 6.9 && game.events::<Arrived>().len() == 1);
}

#[test]
fn a_game_that_writes_a_transform_in_every_frame_neither_slows_nor_jerks_its_agent() {
    let nudges: [(_, _, fn(&mut Vec3)); 3] = [
        (WayfolkPlugin::default(), Vec3::Z * 2.0, |at| at.y = 0.02),
        (WayfolkPlugin::default(), Vec3::Z * 2.0, |at| at.z += 0.0001),
        (WayfolkPlugin::xy(), Vec3::Y, |at| at.z = at.x),
    ];
    for (plugin, start, nudge) in nudges {
        let mut game = Game::new(plugin);
        game.insert_resource(MapSource::from(grid(&["........"; 2], 2.0)));
        let agent = game.agent(start + Vec3::X, Order::GoTo(start + Vec3::X * 15.0));
        game.run(1.0);
        game.insert_resource(TimeUpdateStrategy::ManualDuration(STEP / 4));
        for _ in 0..40 {
            let before = game.get::<Transform>(agent).unwrap().translation.x;
            nudge(&mut game.edit::<Transform>(agent).translation);
            game.update();
            assert_within(Some(game.get::<Transform>(agent).unwrap().translation.x - before), 0.024..0.026);
        }
    }
}

#[test]
fn disabled_agents_and_obstacles_are_away_until_they_are_enabled() {
    let mut game = Game::on_floor();
    let wall = game.spawn((Obstacle::from(Cuboid::new(1.0, 2.0, 30.0)), Disabled));
    let agent = game.agent(WEST, (Order::GoTo(EAST), Blackboard::default().with("angry", true), Disabled));
    for is_disabled in [true, false, true, false] {
        for entity in [wall, agent] {
            _ = if is_disabled {
                game.entity(entity).insert(Disabled).id()
            } else {
                game.entity(entity).remove::<Disabled>().id()
            };
        }
        game.run(0.1);
        assert_eq!(game.distance(WEST, EAST).is_some(), is_disabled);
        assert_eq!(game.world().resource::<Simulation>().is_empty(), is_disabled);
    }
    game.entity(wall).despawn();
    game.entity(agent).insert(Blackboard::default());
    game.run(5.0);
    assert_near(game.position(agent), EAST, 0.01);
    assert_eq!(game.get::<Blackboard>(agent).unwrap().get("angry"), None);
}

#[test]
fn entities_with_one_march_arrive_abreast() {
    let mut game = Game::on_floor();
    let order = Order::march(EAST, bevy_wayfolk::Formation::Line);
    let squad = [0.0, 1.0, 2.0].map(|back| game.agent(WEST - Vec3::X * back, order.clone()));
    game.run(20.0);
    assert_eq!(game.events::<Arrived>().len(), 3);
    let mut ends = squad.map(|entity| game.position(entity));
    ends.sort_by(|a, b| a.z.total_cmp(&b.z));
    ends.into_iter().zip([-1.2, 0.0, 1.2]).for_each(|(end, z)| assert_near(end, EAST.with_z(z), 0.15));
}
