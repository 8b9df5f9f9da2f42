//! Tiles with so many volumes that they are cut in cells, and an edit keeps most of those.

use wayfolk::markup::{Brush, Element, Markable, Tip};
use wayfolk::{Body, DVec3, Map, NavMesh, Outcome, Reach, Rng, Role, Shape, TileRange, Value, View};

use super::{random_point, random_shape, squares, view_for};
use crate::navmesh::scenes::Scene;

const SIZE: f64 = 30.0;

/// A baked floor of four tiles with a deck over it, two huge triangles, and a fine floor in one tile and in several.
fn floors() -> [NavMesh; 4] {
    let mut decked = Scene::default();
    decked.floor([0.0, SIZE], [0.0, SIZE], 0.0).floor([5.0, 28.0], [5.0, 15.0], 4.0);
    let coarse = Scene::default().floor([0.0, SIZE], [0.0, SIZE], 0.0).ready_made();
    [decked.baked(), coarse, squares(30, 30).ready_made(), squares(30, 30).tiled(Some(13.3))]
}

fn add(mesh: &mut NavMesh, role: Role, shape: Shape) {
    match role {
        Role::Door { is_open } => mesh.add_door(shape, is_open),
        Role::Area(area) => mesh.paint_area(shape, area),
        Role::CostLayer(area) => mesh.add_cost_layer(shape, area),
        _ => mesh.add_obstacle(shape),
    }
    .unwrap();
}

#[test]
fn an_edited_mesh_is_the_loaded_one_edited_alike_and_the_one_made_at_once() {
    let mud = Brush::new("mud", Tip::Sphere { radius: 0.8 }).area(3);
    for (seed, mut base) in (0..).zip(floors()) {
        base.prepare(Body::new(0.2, 1.0)).unwrap();
        let (mut mesh, mut rng) = (base.clone(), Rng::new(seed));
        let mut loaded = NavMesh::from_bytes(&base.to_bytes()).unwrap();
        for change in 1..=400 {
            // Some are just off the floor, where only the wider body meets them.
            let place = (random_point(&mut rng, SIZE + 2.0) - 1.0).with_y([0.0, 0.0, 0.0, 4.0][change % 4]);
            let shape = random_shape(&mut rng, place, if change % 60 == 0 { 15.0 } else { 1.2 });
            let (choice, chosen) = (rng.next_u64() % 12, rng.next_u64() as usize % mesh.volumes().len().max(1));
            let chosen = mesh.volumes().nth(chosen).map(|volume| volume.id);
            for mesh in [&mut mesh, &mut loaded] {
                match (choice, chosen) {
                    (0, Some(id)) => drop(mesh.remove_volume(id).unwrap()),
                    (1..4, Some(id)) => mesh.move_volume(id, shape.clone()).unwrap(),
                    (4, _) => _ = mesh.paint(&mud, &[place, place + DVec3::X]).unwrap(),
                    (5, _) if change % 2 == 0 => _ = mesh.undo(),
                    (5, _) => _ = mesh.erase(&mud, &[place]).unwrap(),
                    (6, _) => add(mesh, Role::Door { is_open: false }, shape.clone()),
                    (7, _) => add(mesh, Role::Area(1), shape.clone()),
                    (8, _) => add(mesh, Role::CostLayer(2), shape.clone()),
                    _ => add(mesh, Role::Obstacle, shape.clone()),
                }
                mesh.validate().unwrap();
            }
            if change % 100 == 75 {
                let tiles = mesh.tiles(TileRange::new([0, 0], [0, 0]));
                mesh.unload_tiles(tiles.range());
                mesh.validate().unwrap();
                mesh.load_tiles(&tiles).unwrap();
                mesh.validate().unwrap();
            }
            if change % 50 == 0 {
                let (bytes, changes, mut at_once) = (mesh.to_bytes(), mesh.save_changes(), base.clone());
                at_once.restore_changes(&changes).unwrap();
                at_once.validate().unwrap();
                assert!(at_once.to_bytes() == bytes && loaded.to_bytes() == bytes, "seed {seed}, change {change}");
                // A file holds neither the next id nor what can be undone.
                loaded = NavMesh::from_bytes(&bytes).unwrap();
                loaded.restore_changes(&changes).unwrap();
                let markup = loaded.markup().clone();
                mesh.set_markup(markup);
            }
        }
        let ids: Vec<_> = mesh.volumes().map(|volume| volume.id).collect();
        ids.into_iter().for_each(|id| drop(mesh.remove_volume(id).unwrap()));
        mesh.set_markup(Default::default());
        assert!(mesh.to_bytes() == base.to_bytes(), "seed {seed}");
    }
}

/// Round numbers make sides that coincide with each other and with the cells' borders.
#[test]
fn cells_leave_just_the_ground_that_is_clear_and_no_false_wall() {
    for seed in 0..36 {
        let (mut rng, radius) = (Rng::new(seed), [0.0, 0.25][seed as usize / 2 % 2]);
        let mut scene = Scene::placed(if seed % 2 == 0 { 0.0 } else { rng.between(0.0, 6.3) }, [0.0; 3]);
        let mut mesh = match seed % 3 {
            0 => scene.floor([0.0, 16.0], [0.0, 16.0], 0.0).ready_made(),
            _ => scene.squares(&[&".".repeat(16)[..]; 16]).tiled([None, None, Some(7.0)][seed as usize % 3]),
        };
        let mut obstacles = Vec::new();
        mesh.batch(|mesh| {
            for number in 0..160 {
                let [x, z, width, depth] = [64, 64, 5, 5].map(|steps| (1 + rng.next_u64() % steps) as f64 / 4.0);
                let base = scene.at([x, 0.0, z]);
                let square = Shape::cuboid(base, [width, 2.0, depth], -scene.angle).unwrap();
                let shape = if seed % 5 < 2 { square } else { random_shape(&mut rng, base, 1.5) };
                let role = [Role::Obstacle, Role::Area(number), Role::Door { is_open: true }][usize::from(number % 3)];
                obstacles.extend((role == Role::Obstacle).then(|| shape.clone()));
                add(mesh, role, shape);
            }
        });
        let view = view_for(&mut mesh, radius, 1.8);
        let clearance = |point: DVec3| {
            let local = Scene::placed(-scene.angle, [0.0; 3]).at(point.to_array());
            let to_obstacles = obstacles.iter().map(|shape| shape.horizontal_distance(point));
            to_obstacles.chain([local.x, local.z, 16.0 - local.x, 16.0 - local.z]).min_by(f64::total_cmp).unwrap()
        };
        let (inner, outer) = ((f64::from(radius) - 0.001).clamp(0.0, 1.0), f64::from(radius) * 1.036 + 0.012);
        for _ in 0..300 {
            let point = scene.at(random_point(&mut rng, 16.0).to_array());
            let is_covered = view.locate_within(point, Reach { sideways: 0.0, up: 0.3, down: 0.3 }).is_some();
            assert!(if is_covered { clearance(point) > inner } else { clearance(point) < outer }, "{seed}: {point}");
        }
        for middle in middles_of_walls(view) {
            assert!(clearance(middle) < outer, "seed {seed}: a wall at {middle}");
        }
    }
}

fn middles_of_walls(view: View<'_>) -> Vec<DVec3> {
    let mut middles = Vec::new();
    for polygon in view.polygons() {
        let corners: Vec<_> = polygon.corners().map(|corner| corner.as_dvec3()).collect();
        let walls = polygon.neighbors().enumerate().filter(|(_, neighbor)| neighbor.is_none());
        middles.extend(walls.map(|(side, _)| corners[side].midpoint(corners[(side + 1) % corners.len()])));
    }
    middles
}

#[test]
fn paths_through_cells_are_as_short_as_through_tiles_too_small_to_be_crowded() {
    for seed in 0..4 {
        let (mut rng, [_, coarse, ..]) = (Rng::new(seed), floors());
        let mut meshes = [coarse, squares(30, 30).tiled(Some(2.0))];
        let places: Vec<_> = (0..300).map(|_| random_point(&mut rng, SIZE)).collect();
        let shapes: Vec<_> = places.into_iter().map(|place| random_shape(&mut rng, place, 1.5)).collect();
        for mesh in &mut meshes {
            mesh.batch(|mesh| shapes.iter().for_each(|shape| add(mesh, Role::Obstacle, shape.clone())));
        }
        for _ in 0..40 {
            let ends = [(); 2].map(|()| meshes[0].view().random_point(&mut rng).unwrap().point());
            let [celled, tiled] = meshes.each_ref().map(|mesh| mesh.view().path(ends[0], ends[1]));
            assert_eq!(celled.outcome(), tiled.outcome(), "seed {seed}: {ends:?}");
            let is_as_short = (celled.length() - tiled.length()).abs() < 2e-3;
            assert!(is_as_short || celled.outcome() != Outcome::Complete, "seed {seed}: {ends:?}");
        }
    }
}

#[test]
fn obstacles_heaped_on_one_spot_are_as_one() {
    let [_, mut heaped, ..] = floors();
    let (mut single, post) = (heaped.clone(), Shape::cylinder([15.0, 0.0, 15.0], 1.0, 2.0).unwrap());
    heaped.batch(|mesh| (0..60).for_each(|_| add(mesh, Role::Obstacle, post.clone())));
    add(&mut single, Role::Obstacle, post);
    let [heaped, single] = [heaped, single].map(|mesh| mesh.view().path([10.0, 15.0], [20.0, 15.1]).length());
    assert!((heaped - single).abs() < 1e-3 && single > 10.1, "{heaped} for {single}");
}

#[test]
fn the_marks_at_a_point_are_those_that_a_scan_finds_through_every_edit() {
    let ([_, mut mesh, ..], mut rng) = (floors(), Rng::new(1));
    for number in 0..300 {
        let place = random_point(&mut rng, SIZE);
        match number % 5 {
            3 => {
                _ = mesh.remove_mark(
                    mesh.features().all_marks()[rng.next_u64() as usize % mesh.features().all_marks().len()].id(),
                )
            }
            4 if number % 2 == 0 => _ = mesh.undo(),
            4 if number % 7 == 0 => mesh = NavMesh::from_bytes(&mesh.to_bytes()).unwrap(),
            _ => _ = mesh.paint(&Brush::new("spot", Tip::Sphere { radius: 3.0 }).with("number", number), &[place]),
        }
        for point in [(); 5].map(|()| random_point(&mut rng, SIZE)) {
            let newest = mesh.features().all_marks().iter().rfind(|mark| mark.point().distance(point) <= 3.0);
            let expected = newest.map_or(&Value::Null, |mark| mark.values().get("number"));
            assert_eq!(mesh.values_at(point, Element::Triangles).get("number"), expected, "{number}: {point}");
        }
    }
}
