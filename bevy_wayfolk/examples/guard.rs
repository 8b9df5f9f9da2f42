//! A guard walks a beat, and chases the thief while it sees him. Click to send the thief somewhere.
//!
//! `cargo run --example guard --features examples`

use bevy::color::palettes::tailwind::{AMBER_700, BLUE_600, RED_600, SLATE_400, SLATE_600, SLATE_900};
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy_wayfolk::prelude::*;

#[derive(Component)]
struct Thief;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, WayfolkPlugin::default(), WayfolkGizmosPlugin))
        .add_action("Alert", alert)
        .add_observer(|seen: On<Sighted>| info!("{} sees {}", seen.entity, seen.target))
        .add_systems(Startup, spawn)
        .add_systems(Update, send_thief)
        .run()
}

fn spawn(
    mut commands: Commands,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
    server: Res<AssetServer>,
) {
    let mut model = |shape: Mesh, color: Srgba, at: Vec3| {
        (Mesh3d(meshes.add(shape)), MeshMaterial3d(materials.add(Color::from(color))), Transform::from_translation(at))
    };
    for (size, color, at) in [
        (vec3(24.0, 1.0, 16.0), SLATE_600, vec3(0.0, -0.5, 0.0)),
        (vec3(9.0, 2.5, 0.6), SLATE_400, vec3(-2.0, 1.25, 0.0)),
        (vec3(0.6, 2.5, 6.0), SLATE_400, vec3(7.0, 1.25, -1.0)),
    ] {
        commands.spawn((LevelGeometry::Walkable, model(Cuboid::from_size(size).into(), color, at)));
    }
    let barrel = Cylinder::new(0.7, 1.2);
    commands.spawn((Obstacle::from(barrel), model(barrel.into(), AMBER_700, vec3(-3.0, 0.6, 4.0))));

    let (body, agent) = (Capsule3d::new(0.4, 1.0), Agent { base_offset: 0.9, ..default() });
    let thief = (Thief, Agent { speed: 3.5, ..agent }, model(body.into(), SLATE_900, vec3(10.0, 0.9, -6.0)));
    let thief = commands.spawn((thief, Order::GoTo(vec3(5.0, 0.0, 5.0)))).id();
    let beat = [vec3(4.0, 0.0, 4.0), vec3(4.0, 0.0, -4.0), vec3(-9.0, 0.0, -4.0), vec3(-9.0, 0.0, 4.0)];
    commands.spawn((
        (agent, model(body.into(), BLUE_600, vec3(-9.0, 0.9, 4.0))),
        (Senses { sight_range: 7.0, field_of_view: 1.6, ..default() }, Targets(vec![thief])),
        (Behavior(server.load("guard.mdsl")), Blackboard::default().with("beat", beat)),
    ));

    let view = Transform::from_xyz(0.0, 19.0, 15.0).looking_at(Vec3::Z, Vec3::Y);
    commands.spawn((Camera3d::default(), Tonemapping::None, view));
    let sun = DirectionalLight { illuminance: 3000.0, ..default() };
    commands.spawn((sun, Transform::from_xyz(-2.0, 5.0, 3.0).looking_at(Vec3::ZERO, Vec3::Y)));
}

/// A leaf of the tree, and an ordinary system.
fn alert(
    In(leaf): In<Leaf>,
    mut guards: Query<(&mut Agent, &MeshMaterial3d<StandardMaterial>)>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) -> Status {
    let Ok((mut agent, material)) = guards.get_mut(leaf.entity) else { return Status::Failure };
    let (speed, color) = if leaf.arguments == [true.into()] { (2.8, RED_600) } else { (1.5, BLUE_600) };
    agent.speed = speed;
    materials.get_mut(material).into_iter().for_each(|mut material| material.base_color = color.into());
    Status::Success
}

fn send_thief(
    (buttons, window): (Res<ButtonInput<MouseButton>>, Single<&Window>),
    (camera, thief): (Single<(&Camera, &GlobalTransform)>, Single<Entity, With<Thief>>),
    mut commands: Commands,
) {
    let Some(cursor) = window.cursor_position().filter(|_| buttons.just_pressed(MouseButton::Left)) else { return };
    let ray = camera.0.viewport_to_world(camera.1, cursor).ok();
    if let Some(goal) = ray.and_then(|ray| ray.plane_intersection_point(Vec3::ZERO, InfinitePlane3d::default())) {
        commands.entity(*thief).insert(Order::GoTo(goal));
    }
}
