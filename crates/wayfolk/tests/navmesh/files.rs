//! The `.way` file: it comes back whole, and no damage to it can make a query panic or hang.

use wayfolk::{Area, Body, Link, LinkKind, LoadError, Method, NavMesh, Rng, Searcher, Shape, TileRange, Tiles};

use crate::common::with_checksum;
use crate::navmesh::scenes::{Scene, options, settings};

/// It holds something of every kind.
fn sample() -> NavMesh {
    let mut scene = Scene::placed(0.3, [-2.0, 0.0, -2.0]);
    scene.floor([0.0, 9.0], [0.0, 6.0], 0.0).block([2.0, 3.0], [2.0, 3.0], [0.0, 2.0]).ramp(
        [4.0, 9.0],
        [0.0, 3.0],
        [0.0, 3.0],
    );
    let mut mesh = wayfolk::bake(&scene.level, &settings(|settings| settings.min_island_area = 2.0)).unwrap();
    mesh.prepare(Body::new(0.1, 1.0)).unwrap();
    mesh.add_obstacle(Shape::cylinder(scene.at([6.0, 0.0, 5.0]), 0.2, 1.0).unwrap()).unwrap();
    mesh.add_door(Shape::cuboid(scene.at([2.5, 0.0, 4.5]), [0.1, 2.0, 3.0], -0.3).unwrap(), false).unwrap();
    mesh.paint_area(Shape::cuboid(scene.at([1.0, 0.0, 1.0]), [1.0; 3], 0.0).unwrap(), 7).unwrap();
    mesh.set_area(7, Area::new(3.0, 1)).unwrap();
    mesh.add_link(Link::new(LinkKind::Drop, scene.at([8.0, 2.4, 2.2]), scene.at([8.0, 0.0, 4.0])).tag(1 << 40))
        .unwrap();
    mesh
}

#[test]
fn a_loaded_mesh_has_the_same_bytes_views_and_paths() {
    let (mesh, mut rng) = (sample(), Rng::new(1));
    let loaded = NavMesh::from_bytes(&mesh.to_bytes()).unwrap();
    assert!(loaded.to_bytes() == mesh.to_bytes() && loaded.bodies().eq(mesh.bodies()));
    for body in mesh.bodies() {
        let (view, other) = (mesh.view_for(body).unwrap(), loaded.view_for(body).unwrap());
        for _ in 0..100 {
            let [from, to] = [0; 2].map(|_| view.random_point(&mut rng).unwrap());
            assert_eq!(view.path(from, to).points(), other.path(from, to).points());
        }
    }
}

#[test]
fn the_stored_sample_of_version_1_opens_whole() {
    let bytes = include_bytes!("../fixtures/version-1.way");
    let mesh = NavMesh::from_bytes(bytes).unwrap();
    assert_eq!(mesh.to_bytes(), bytes);
    assert!(mesh.bodies().eq([Body::new(0.4, 1.8), Body::new(0.1, 1.0)]));
    let scene = Scene::placed(0.3, [-2.0, 0.0, -2.0]);
    assert!(crate::navmesh::scenes::is_complete(mesh.view(), scene.at([1.0, 0.0, 2.5]), scene.at([8.0, 2.4, 1.5])));
    assert_eq!((mesh.volumes().len(), mesh.area(7)), (3, Area::new(3.0, 1)));
    assert_eq!(mesh.view().path(scene.at([8.0, 2.4, 1.5]), scene.at([8.0, 0.0, 5.0])).links().count(), 1);
    assert_eq!(mesh.links().next().unwrap().1.tag, 1 << 40);
    assert_eq!(mesh.view().why_at(scene.at([2.5, 0.0, 2.5])).unwrap().cause, wayfolk::Cause::InsideSolid);
}

#[test]
fn the_stored_sample_of_tiles_opens_whole() {
    let bytes = include_bytes!("../fixtures/tiles-1.way");
    let tiles = Tiles::from_bytes(bytes).unwrap();
    assert_eq!(tiles.to_bytes(), bytes);
    assert_eq!(tiles.range(), TileRange::new([0, 0], [0, 0]));
    assert!(NavMesh::streamed(&tiles).view().locate([3.0, 0.0, 4.0]).is_some());
}

#[test]
fn damage_is_named() {
    let bytes = sample().to_bytes();
    let error = |bytes: &[u8]| NavMesh::from_bytes(bytes).unwrap_err();
    assert_eq!([error(b""), error(b"v 0 0 0")], [LoadError::Empty, LoadError::NotWay]);
    assert!((1..bytes.len()).all(|length| matches!(error(&bytes[..length]), LoadError::Truncated { .. })));
    let changed =
        |position: usize| error(&[&bytes[..position], &[bytes[position] ^ 2], &bytes[position + 1..]].concat());
    assert_eq!(error(&[&bytes[..8], &[5], &bytes[9..]].concat()), LoadError::Unsupported { version: 5 });
    assert!((20..bytes.len()).step_by(7).all(|position| changed(position) == LoadError::Checksum));
}

#[test]
fn damage_under_a_right_checksum_is_refused_or_harmless() {
    let (bytes, mut rng, mut searcher, mut loaded) = (sample().to_bytes(), Rng::new(1), Searcher::new(), 0);
    for _ in 0..6000 {
        let mut damaged = bytes.clone();
        let position = 24 + rng.next_u64() as usize % (bytes.len() - 24);
        damaged[position] =
            if rng.next_u64() % 2 == 0 { rng.next_u64() as u8 } else { damaged[position] ^ 1 << (rng.next_u64() % 8) };
        let Ok(mut mesh) = NavMesh::from_bytes(&with_checksum(damaged)) else { continue };
        loaded += 1;
        if loaded % 4 == 0 {
            let _ = mesh.prepare(Body::new(0.25, 1.8));
            let _ = mesh.add_obstacle(Shape::cylinder([0.0, 0.0, 0.0], 1.0, 1.0).unwrap());
            let tiles = mesh.tiles(TileRange::new([-1, -1], [0, -1]));
            mesh.unload_tiles(tiles.range());
            mesh.load_tiles(&tiles).unwrap();
            mesh.view().to_triangles();
            mesh.view().why_at([-0.35, 0.0, 1.1]);
        }
        for view in mesh.bodies().map(|body| mesh.view_for(body).unwrap()) {
            let (Some(from), Some(to)) = (view.random_point(&mut rng), view.random_point(&mut rng)) else { continue };
            for method in [Method::Shortest, Method::Corridor] {
                searcher.path(
                    view,
                    from,
                    to,
                    &options(|options| (options.method, options.follow_ground) = (method, true)),
                );
            }
            view.raycast(view.slide(from, to.point() - from.point()), to);
        }
    }
    assert!((100..5000).contains(&loaded), "{loaded}");
}
