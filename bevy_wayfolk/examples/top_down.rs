//! A 2D game in pixels, on a grid: a flock crosses two rooms and comes back. Space works the red door.
//!
//! `cargo run --example top_down --features examples`

use bevy::color::palettes::tailwind::{EMERALD_400, RED_500, SLATE_600};
use bevy::prelude::*;
use bevy_wayfolk::prelude::*;
use bevy_wayfolk::wayfolk::grid::{Grid, GridSettings};

const TILE: f32 = 48.0;
const ROWS: [&str; 13] = [
    "########################",
    "#..........#...........#",
    "#..........#.....##....#",
    "#...##...........##....#",
    "#...##.................#",
    "#..........#...........#",
    "#..........#####..######",
    "#......#...#...........#",
    "#......#...#...........#",
    "#......#...............#",
    "#.................#....#",
    "#..........#......#....#",
    "########################",
];

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, WayfolkPlugin::xy(), WayfolkGizmosPlugin))
        .add_systems(Startup, spawn)
        .add_systems(Update, work_door)
        .run()
}

fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) -> Result {
    // A grid's rows go up, as Bevy's Y does.
    let walls: Vec<Vec<bool>> = ROWS.iter().rev().map(|row| row.chars().map(|tile| tile == '#').collect()).collect();
    let grid = Grid::from_rows(&GridSettings::cells(24, 13).cell_size(TILE), &walls)?;
    let at = |x: f32, y: f32| Transform::from_xyz(x * TILE, y * TILE, 0.0);
    for [x, y] in grid.cells().filter(|&cell| !grid.is_walkable(cell)) {
        commands.spawn((Sprite::from_color(SLATE_600, Vec2::splat(TILE)), at(x as f32 + 0.5, y as f32 + 0.5)));
    }
    commands.insert_resource(MapSource::from(grid));
    commands.spawn((Camera2d, at(12.0, 6.5)));

    let door = Rectangle::new(TILE / 3.0, 2.0 * TILE);
    commands.spawn((Obstacle::from(door), Door::default(), Sprite::from_color(RED_500, door.size()), at(11.5, 3.0)));

    let arrow = Mesh2d(meshes.add(Triangle2d::new(vec2(12.0, 0.0), vec2(-8.0, 8.0), vec2(-8.0, -8.0))));
    let color = MeshMaterial2d(materials.add(Color::from(EMERALD_400)));
    for number in 0..24 {
        let [x, y] = [number % 4, number / 4].map(|place| 0.7 * place as f32);
        let [home, away] = [at(1.6 + x, 1.6 + y), at(20.0 + x, 1.6 + y)];
        let agent = Agent { speed: 120.0, radius: Some(10.0), arrive_radius: 8.0, ..default() };
        commands.spawn((
            agent,
            Order::patrol([away.translation, home.translation]),
            arrow.clone(),
            color.clone(),
            home,
        ));
    }
    Ok(())
}

fn work_door(keys: Res<ButtonInput<KeyCode>>, door: Single<(&mut Door, &mut Visibility)>) {
    let (mut door, mut visibility) = door.into_inner();
    if keys.just_pressed(KeyCode::Space) {
        door.is_open = !door.is_open;
        visibility.toggle_inherited_hidden();
    }
}
