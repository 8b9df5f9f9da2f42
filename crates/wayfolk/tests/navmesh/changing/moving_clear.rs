//! Where a body goes when a change covers it, or takes its floor away.

use wayfolk::{DVec3, Map, NavMesh, Traveler};

use super::slab;
use crate::navmesh::scenes::{Scene, is_complete, settings};

fn moved_clear(mesh: &NavMesh, x: f64, z: f64) -> DVec3 {
    mesh.features().edits.unwrap().move_clear(mesh.body().into(), DVec3::new(x, 0.0, z)).unwrap().point()
}

fn field() -> NavMesh {
    Scene::default().floor([0.0, 60.0], [0.0, 60.0], 0.0).baked()
}

#[test]
fn a_body_under_a_building_is_not_put_in_the_sliver_behind_it() {
    // The building closes a recess in the wall.
    let mut scene = Scene::default();
    scene.floor([0.0, 40.0], [0.0, 40.0], 0.0).floor([-4.0, 0.0], [10.0, 16.0], 0.0);
    let mut mesh = scene.baked();
    let building = mesh.add_obstacle(slab([-2.5, 6.0], [9.0, 17.0])).unwrap();
    assert!(mesh.view().nearest([-2.0, 0.0, 13.0]).unwrap().point().x < -2.5);
    assert!(moved_clear(&mesh, -2.0, 13.0).x > 6.0);

    mesh.remove_volume(building).unwrap();
    let level = &scene.block([-2.5, 6.0], [9.0, 17.0], [0.0, 6.0]).level;
    wayfolk::rebake(&mut mesh, level, &settings(|_| {}), [[-3.0, 0.0, 9.0], [6.0, 6.0, 17.0]]).unwrap();
    let place = moved_clear(&mesh, -2.0, 13.0);
    assert!(place.y < 1.0 && is_complete(mesh.view(), place, DVec3::new(30.0, 0.0, 30.0)), "{place}");
}

#[test]
fn a_body_stays_in_its_pen_and_on_its_side_of_a_wall_that_halves_the_map() {
    let mut mesh = field();
    for (x, z) in [
        ([9.8, 10.0], [10.0, 16.0]),
        ([16.0, 16.2], [10.0, 16.0]),
        ([10.0, 16.0], [9.8, 10.0]),
        ([10.0, 16.0], [16.0, 16.2]),
    ] {
        mesh.add_obstacle(slab(x, z)).unwrap();
    }
    mesh.add_obstacle(slab([10.0, 13.0], [10.0, 16.0])).unwrap();
    assert!((13.0..16.0).contains(&moved_clear(&mesh, 10.5, 13.0).x));

    mesh.add_obstacle(slab([38.0, 42.0], [-1.0, 61.0])).unwrap();
    assert!(moved_clear(&mesh, 41.0, 30.0).x > 42.0 && moved_clear(&mesh, 39.0, 30.0).x < 38.0);
}

#[test]
fn a_body_on_a_bridge_that_goes_is_put_on_the_nearer_bank() {
    let mut banks = Scene::default();
    banks.floor([0.0, 40.0], [0.0, 30.0], 0.0).floor([56.0, 96.0], [0.0, 30.0], 0.0);
    let mut mesh = banks.clone().floor([40.0, 56.0], [10.0, 22.0], 0.0).baked();
    wayfolk::rebake(&mut mesh, &banks.level, &settings(|_| {}), [[39.0, -1.0, 9.0], [57.0, 1.0, 23.0]]).unwrap();
    assert!(moved_clear(&mesh, 47.0, 13.0).distance(DVec3::new(39.6, 0.0, 13.0)) < 0.3);
    assert!(moved_clear(&mesh, 49.0, 13.0).x > 56.0);
}

#[test]
fn only_what_the_game_put_there_may_clear() {
    let mut mesh = field();
    let door = mesh.add_door(slab([20.0, 21.0], [10.0, 14.0]), false).unwrap();
    mesh.add_obstacle(slab([30.0, 31.0], [10.0, 14.0])).unwrap();
    mesh.add_obstacle(slab([40.0, 41.0], [10.0, 14.0]).moved_by([0.0, 3.0, 0.0]).unwrap()).unwrap();
    let may_clear = |mesh: &NavMesh, x: f64| {
        let traveler = Traveler::from(mesh.body());
        mesh.features().edits.unwrap().may_clear(traveler, mesh.locate(traveler, DVec3::new(x, 0.0, 12.0)).unwrap())
    };
    assert_eq!([0.4, 18.5, 19.5, 29.3, 39.5].map(|x| may_clear(&mesh, x)), [false, false, true, true, false]);
    mesh.set_door_open(door, true).unwrap();
    assert!(!may_clear(&mesh, 19.5));
}
