//! What is drawn, read back from Bevy's own buffers.

use bevy::gizmos::GizmoPlugin;
use bevy::mesh::skinning::SkinnedMeshInverseBindposes;
use bevy::prelude::*;
use bevy_wayfolk::WayfolkGizmos;
use bevy_wayfolk::prelude::*;

use crate::support::*;

#[test]
fn the_map_paths_and_cones_are_each_drawn_when_asked_for() {
    let mut game = Game::new(default());
    game.add_plugins((GizmoPlugin, WayfolkGizmosPlugin)).init_asset::<SkinnedMeshInverseBindposes>();
    game.block(LevelGeometry::Walkable, [20.0, 1.0, 20.0], [0.0, -0.5, 0.0]);
    game.await_map();
    let senses = Senses { sight_range: 2.0, ..default() };
    game.agent(WEST, (Agent { speed: 0.01, ..default() }, senses, Order::GoTo(EAST)));
    for (part, landmark) in [vec3(9.5, 0.0, 9.5), EAST, WEST.with_z(2.0)].into_iter().enumerate() {
        for is_shown in [true, false] {
            let mut store = game.world_mut().resource_mut::<GizmoConfigStore>();
            let shown = store.config_mut::<WayfolkGizmos>().1;
            [shown.map, shown.paths, shown.cones] = [0, 1, 2].map(|other| (other == part) == is_shown);
            game.run(0.1);
            let assets = game.world().resource::<Assets<GizmoAsset>>();
            let mut points = assets.iter().flat_map(|asset| asset.1.buffer().list_positions.clone());
            assert_eq!(points.any(|point| point.distance(landmark) < 0.3), is_shown, "{landmark}");
        }
    }
}
