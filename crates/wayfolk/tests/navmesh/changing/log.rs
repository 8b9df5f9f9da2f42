//! The change log, against a comparison of the mesh before and after each edit.

use wayfolk::map::Change;
use wayfolk::markup::{Brush, Markable, Tip};
use wayfolk::{Area, Body, DVec2, DVec3, Link, LinkKind, Map, NavMesh, OpensFor, Reach, Rng, TileRange, Traveler};

use super::{random_point, random_shape, slab};
use crate::navmesh::scenes::{Scene, settings};

const WIDE: Body = Body::new(0.9, 1.8);

fn changes_by(mesh: &mut NavMesh, edit: impl FnOnce(&mut NavMesh)) -> Vec<Change> {
    let cursor = mesh.features().edits.unwrap().log().cursor();
    edit(mesh);
    mesh.features().edits.unwrap().log().since(&cursor).unwrap().collect()
}

fn holds([low, high]: [DVec2; 2], point: DVec3) -> bool {
    (low.x..=high.x).contains(&point.x) && (low.y..=high.y).contains(&point.z)
}

/// The polygon at a point, and what it costs.
fn ground_at(mesh: &NavMesh, body: Body, point: DVec3) -> Option<(u32, f32)> {
    let place = mesh.view_for(body).unwrap().locate_within(point, Reach { sideways: 0.0, up: 1.0, down: 1.0 })?;
    Some((
        place.cell(),
        mesh.features().costs.map_or(mesh.area(0).cost, |costs| costs.highest(Traveler::from(body), place, point)),
    ))
}

#[test]
fn the_log_holds_all_that_an_edit_changes() {
    let mut rng = Rng::new(4);
    let mut scene = Scene::default();
    let settings = settings(|settings| settings.cell = Some(0.1));
    let mut mesh = wayfolk::bake(&scene.floor([0.0, 40.0], [0.0, 40.0], 0.0).level, &settings).unwrap();
    mesh.prepare(WIDE).unwrap();
    let (tiles, mut saved) = (mesh.tiles(TileRange::ALL), mesh.save_changes());
    for round in 0..130 {
        let before = mesh.clone();
        let base = random_point(&mut rng, 40.0);
        let shape = random_shape(&mut rng, base, 6.0);
        let some = mesh.volumes().nth(rng.next_u64() as usize % 6).map(|volume| volume.id);
        let changes = changes_by(&mut mesh, |mesh| match (round % 13, some) {
            (0, _) => _ = mesh.add_door(shape, round % 2 == 0),
            (1, _) => _ = mesh.paint_area(shape, 1),
            (2, _) => _ = mesh.add_cost_layer(shape, 2),
            (3, Some(id)) => _ = mesh.move_volume(id, shape),
            (4, Some(id)) => _ = mesh.remove_volume(id),
            (5, Some(id)) => _ = mesh.set_door_open(id, round % 2 == 0),
            (6, Some(id)) => _ = mesh.set_door_opens_for(id, OpensFor::All),
            (7, _) => _ = mesh.set_area(1 + round % 2, Area::new(2.0 + f32::from(round), 0)),
            (8, _) => mesh.unload_tiles(TileRange::covering(base, base, mesh.tile_size())),
            (9, _) => mesh.load_tiles(&tiles).unwrap(),
            (10, _) if round % 3 == 0 => {
                mesh.restore_changes(&std::mem::replace(&mut saved, mesh.save_changes())).unwrap()
            }
            (11, _) => _ = mesh.paint(&Brush::new("mud", Tip::Sphere { radius: 2.0 }).area(1), &[base]),
            _ => _ = mesh.add_obstacle(shape),
        });
        assert!(changes.is_empty() || mesh.revision() > before.revision());
        for point in (0..600).map(|_| random_point(&mut rng, 40.0)) {
            for body in [mesh.body(), WIDE] {
                let [old, new] = [&before, &mesh].map(|mesh| ground_at(mesh, body, point));
                let [old_cost, new_cost] = [old, new].map(|ground| ground.map_or(f32::INFINITY, |(_, cost)| cost));
                let mut here = changes.iter().filter(|change| holds(change.ground, point));
                assert!(
                    old_cost == new_cost || here.any(|change| change.may_shorten || new_cost > old_cost),
                    "{round}"
                );
                let is_renumbered = old.zip(new).is_some_and(|(old, new)| old.0 != new.0);
                assert!(!is_renumbered || changes.iter().any(|change| holds(change.renumbered, point)), "{round}");
            }
        }
    }
}

#[test]
fn an_edit_is_logged_only_where_it_is_and_only_if_it_changes_something() {
    let mut mesh = Scene::default().floor([0.0, 60.0], [0.0, 60.0], 0.0).baked();
    let shape = slab([10.0, 12.0], [10.0, 12.0]);
    let added = changes_by(&mut mesh, |mesh| _ = mesh.add_door(shape.clone(), false));
    assert!(
        matches!(added[..], [Change { ground: [low, high], may_shorten: false, .. }] if low.x > 9.5 && high.x < 12.5)
    );

    let (door, revision) = (mesh.volumes().next().unwrap().id, mesh.revision());
    let nothing = changes_by(&mut mesh, |mesh| {
        mesh.move_volume(door, shape.clone()).unwrap();
        mesh.set_door_open(door, false).unwrap();
        mesh.set_door_opens_for(door, OpensFor::Names(Vec::new())).unwrap();
        mesh.set_area(3, Area::default()).unwrap();
        mesh.load_tiles(&mesh.tiles(TileRange::ALL)).unwrap();
        mesh.restore_changes(&mesh.save_changes()).unwrap();
        Map::prepare(mesh, WIDE).unwrap();
    });
    assert_eq!((nothing, mesh.revision()), (Vec::new(), revision));

    let moved = changes_by(&mut mesh, |mesh| _ = mesh.move_volume(door, shape.moved_by([0.5, 0.0, 0.0]).unwrap()));
    assert!(matches!(moved[..], [Change { may_shorten: true, .. }]));
    let linked = changes_by(&mut mesh, |mesh| _ = mesh.add_link(Link::new(LinkKind::Jump, [40.0, 40.0], [44.0, 40.0])));
    assert!(
        matches!(linked[..], [Change { ground, renumbered: Change::NOWHERE, may_shorten: true }] if ground[0].x > 35.0)
    );

    // A batch does not overflow the log.
    let mut rng = Rng::new(1);
    let spots: Vec<_> = (0..300).map(|_| random_point(&mut rng, 50.0)).collect();
    let add = |mesh: &mut NavMesh| spots.iter().for_each(|&at| _ = mesh.add_obstacle(random_shape(&mut rng, at, 0.5)));
    let many = changes_by(&mut mesh, |mesh| mesh.batch(add));
    assert!(spots.iter().all(|&at| many.iter().any(|change| holds(change.ground, at))));
}
