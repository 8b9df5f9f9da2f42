//! Markup outlasts files, snapshots, changes to the map and undoing; and the files of surfaces and brushes.

use wayfolk::markup::{Brush, Element, Markable, Tip};
use wayfolk::{Body, Filter, LoadError, Map, NavMesh, Random, Rng, Shape, Surface, Value, World};

use crate::common::with_checksum;
use crate::navmesh::scenes::{Scene, settings};
use crate::surface::markup::{block, crossing, has};
use crate::surface::solids::{built, direction, room, tiles};

fn ambush() -> Brush {
    Brush::new("ambush", Tip::Sphere { radius: 0.6 }).with("arrows", 12).with("facing", [0.0, 0.0, 1.0])
}

/// One mark of each shape, on a 20 by 10 floor. The files in `fixtures` were made with it.
fn furnish<M: Markable>(mut map: M) -> M {
    map.paint(&ambush(), &[[4.0, 0.0, 7.0]]).unwrap();
    map.paint(&block("fire", 2.0, 18.0).area(3), &[[10.0, 0.0, 0.0]]).unwrap();
    map.erase(&block("fire", 4.0, 4.0), &[[10.0, 0.0, 9.0]]).unwrap();
    map.paint(&Brush::new("sill", Tip::Stroke { radius: 0.3 }).on_edges(), &[[2.0, 0.0, 0.0], [6.0, 0.0, 0.0]])
        .unwrap();
    map.paint(&Brush::new("yard", Tip::Flood { crease: 0.1 }), &[[1.0, 0.0, 1.0]]).unwrap();
    map
}

fn assert_furnished(map: &impl Markable, body: Body) {
    assert_eq!(map.values_at([4.2, 0.0, 7.1], Element::Triangles).get("arrows"), &Value::Integer(12));
    assert_eq!(
        [[10.2, 0.0, 3.5], [10.2, 0.0, 8.5], [6.5, 0.0, 3.2]].map(|point| has(map, "fire", point)),
        [true, false, false]
    );
    assert!(
        has(map, "yard", [18.0, 0.0, 4.2])
            && *map.values_at([4.5, 0.0, 0.1], Element::Edges).get("sill") == true.into()
    );
    assert_eq!(crossing(map, body, &Filter::new().forbid(3)), Some(20.9));
    assert_eq!(map.nearest_mark(body, [1.0, 0.0, 3.0], |mark| mark.has("ambush")).unwrap().distance.round(), 5.0);
}

#[test]
fn markup_survives_saving_and_the_files_of_version_1_open() {
    let (mesh, surface) = (furnish(tiles(20, 10).baked()), furnish(built(&tiles(20, 10).level)));
    for bytes in [&mesh.to_bytes()[..], include_bytes!("../fixtures/marked-1.way")] {
        let mut loaded = NavMesh::from_bytes(bytes).unwrap();
        assert_furnished(&loaded, Body::default());
        assert!(loaded.to_bytes() == bytes && !loaded.undo());
        loaded.erase(&block("fire", 4.0, 4.0), &[[10.0, 0.0, 2.0]]).unwrap();
        assert_eq!(crossing(&loaded, Body::default(), &Filter::new().forbid(3)), Some(18.0));
    }
    for bytes in [&surface.to_bytes()[..], include_bytes!("../fixtures/surface-1.way")] {
        let loaded = Surface::from_bytes(bytes).unwrap();
        assert_eq!(loaded.validate(), Ok(()));
        assert_furnished(&loaded, Body::default());
        assert!(loaded.to_bytes() == bytes);
    }
    assert_eq!(Brush::from_bytes(include_bytes!("../fixtures/brush-1.way")), Ok(ambush()));
    assert!(matches!(Surface::from_bytes(&mesh.to_bytes()), Err(LoadError::OtherKind { .. })));
}

#[test]
fn a_snapshot_brings_markup_back_and_takes_it_away() {
    fn check<M: Markable + Clone>(bare: M, validate: fn(&M)) {
        let mut world = World::new(bare.clone());
        let (before, after) = (world.snapshot(), World::new(furnish(bare)).snapshot());
        world.restore(&after, &[]).unwrap();
        validate(world.map());
        assert_furnished(world.map(), Body::default());
        world.restore(&before, &[]).unwrap();
        validate(world.map());
        assert!(
            world.map().features().all_marks().is_empty()
                && crossing(world.map(), Body::default(), &Filter::new().forbid(3)) == Some(18.0)
        );
    }
    check(built(&tiles(20, 10).level), |surface| assert_eq!(surface.validate(), Ok(())));
    check(tiles(20, 10).baked(), |_| {});
}

#[test]
fn markup_stays_in_place_through_obstacles_other_sizes_streaming_and_a_rebake() {
    let mut scene = tiles(20, 10);
    let mut mesh = furnish(scene.baked());
    let (markup, bytes) = (mesh.markup().clone(), mesh.to_bytes());
    let cart = mesh.add_obstacle(Shape::cylinder([4.0, 0.0, 7.0], 1.0, 2.0).unwrap()).unwrap();
    let beside = mesh.nearest_mark(mesh.body(), [1.0, 0.0, 3.0], |mark| mark.has("ambush")).unwrap().place;
    assert!((1.39..1.5).contains(&beside.point().distance([4.0, 0.0, 7.0].into())));
    mesh.remove_volume(cart).unwrap();
    let (range, all) = (mesh.tile_range().unwrap(), mesh.tiles(mesh.tile_range().unwrap()));
    mesh.unload_tiles(range);
    mesh.load_tiles(&all).unwrap();
    assert!(mesh.to_bytes() == bytes);

    let wide = Body::new(0.8, 2.0);
    mesh.prepare(wide).unwrap();
    scene.block([14.0, 17.0], [8.0, 9.0], [0.0, 2.0]).block([9.5, 10.5], [0.0, 1.0], [0.0, 2.0]);
    wayfolk::rebake(&mut mesh, &scene.level, &settings(|_| {}), [[0.0, 0.0], [20.0, 10.0]]).unwrap();
    assert!(
        mesh.view().locate([15.5, 0.0, 8.5]).is_none_or(|place| place.position().z != 8.5) && *mesh.markup() == markup
    );
    [mesh.body(), wide].into_iter().for_each(|body| assert_furnished(&mesh, body));

    // A whole new bake, with other cells, and a surface of the same level.
    let mut finer = wayfolk::bake(&scene.level, &settings(|settings| settings.cell = Some(0.1))).unwrap();
    finer.set_markup(markup);
    assert_furnished(&finer, Body::default());
    let mut rebuilt = built(&scene.level);
    rebuilt.set_markup(furnish(built(&tiles(20, 10).level)).markup().clone());
    assert_eq!(rebuilt.validate(), Ok(()));
    assert_furnished(&rebuilt, Body::default());
}

#[test]
fn undo_and_redo_give_back_the_same_bytes() {
    fn check<M: Markable>(mut map: M, bytes: fn(&M) -> Vec<u8>) {
        let (mut rng, mut history) = (Rng::new(1), vec![bytes(&map)]);
        for round in 0..60 {
            let (size, name) = (0.3 + 2.0 * rng.unit(), ["mud", "fire"][round % 2]);
            let tips = [
                Tip::Single,
                Tip::Sphere { radius: size },
                Tip::Stroke { radius: size / 3.0 },
                Tip::Box { size: [size, 1.0, 3.0], heading: size },
                Tip::Flood { crease: 0.2 },
            ];
            let brush = Brush::new(name, tips[round % 5]).area(round as u8 % 3);
            let (brush, points) = (
                if round % 7 == 0 { brush.on_edges() } else { brush },
                [(); 2].map(|()| [13.0 * rng.unit(), 0.0, 10.0 * rng.unit()]),
            );
            let is_edit = match round % 3 {
                0 => map.erase(&brush, &points).unwrap() > 0,
                1 if round % 4 == 0 => {
                    map.features().all_marks().first().map(|mark| mark.id()).is_some_and(|id| map.remove_mark(id))
                }
                _ => map.paint(&brush, &points).is_ok(),
            };
            history.extend(is_edit.then(|| bytes(&map)));
        }
        assert!(history.len() > 40);
        assert!(history.iter().rev().skip(1).all(|before| map.undo() && bytes(&map) == *before) && !map.undo());
        assert!(history.iter().skip(1).all(|after| map.redo() && bytes(&map) == *after) && !map.redo());
    }
    // The bytes are taken after each edit, undo and redo.
    check(built(&room().level), |surface| {
        assert_eq!(surface.validate(), Ok(()));
        surface.to_bytes()
    });
    check(room().baked(), NavMesh::to_bytes);
}

#[test]
fn undo_leaves_what_a_character_has_written_since() {
    let (mut mesh, mut note) = (tiles(20, 10).baked(), wayfolk::Blackboard::new());
    note.set("food", 3);
    let painted = mesh.paint(&ambush(), &[[4.0, 0.0, 7.0]]).unwrap();
    let written =
        mesh.view().locate([9.0, 0.0, 5.0]).and_then(|place| mesh.marks_mut()?.write(place, &note).ok()).unwrap();
    assert!(mesh.undo() && mesh.markup().get(painted).is_none() && has(&mesh, "food", [9.0, 0.0, 5.0]));
    assert!(mesh.paint(&ambush(), &[[4.0, 0.0, 7.0]]).unwrap() > written && !mesh.redo());
}

#[test]
fn no_damaged_file_makes_a_query_panic() {
    let mut scene = Scene::default();
    let surface =
        furnish(built(&scene.floor([0.0, 20.0], [0.0, 10.0], 0.0).block([14.0, 16.0], [4.0, 6.0], [-1.0, 1.0]).level));
    let (mut rng, mut loaded) = (Rng::new(1), 0);
    let mut damaged = |whole: &[u8], from: usize| {
        let mut bytes = whole.to_vec();
        bytes[from + (rng.unit() * (whole.len() - from) as f64) as usize] ^= 1 << (rng.unit() * 8.0) as u32;
        (with_checksum(bytes), direction(&mut rng) * 12.0)
    };
    fn try_out(map: &mut impl Markable, displacement: wayfolk::DVec3) {
        let traveler = Body::default().into();
        map.marks_within(traveler, [1.0, 0.0, 1.0], 30.0, |_| true)
            .iter()
            .for_each(|found| _ = map.slide(traveler, found.place, displacement));
        _ = map.erase(&block("", 1.0, 1.0), &[[4.0, 0.0, 7.0]]);
    }
    let (bytes, mesh) = (surface.to_bytes(), furnish(scene.ready_made()).to_bytes());
    for _ in 0..1500 {
        let (bytes, displacement) = damaged(&bytes, 24);
        if let Ok(mut surface) = Surface::from_bytes(&bytes) {
            assert_eq!(surface.validate(), Ok(()));
            try_out(&mut surface, displacement);
            assert_eq!(surface.validate(), Ok(()));
            loaded += 1;
        }
    }
    let markup = mesh.windows(6).position(|name| name == b"ambush").unwrap() - 8;
    for _ in 0..300 {
        let (bytes, displacement) = damaged(&mesh[..], markup);
        if let Ok(mut mesh) = NavMesh::from_bytes(&bytes) {
            try_out(&mut mesh, displacement);
            loaded += 1;
        }
    }
    assert!(
        (300..1700).contains(&loaded) && (0..bytes.len()).all(|length| Surface::from_bytes(&bytes[..length]).is_err())
    );
}

#[test]
fn a_walk_among_folded_triangles_does_not_go_round_on_the_spot() {
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
    static ASKED: AtomicU32 = AtomicU32::new(0);
    let mut surface = Surface::from_bytes(include_bytes!("../fixtures/fuzzed/stalling-slide.way")).unwrap();
    assert_eq!(surface.validate(), Ok(()));
    surface.set_rule("count", |_, _| {
        ASKED.fetch_add(1, Relaxed);
        Some(1.0)
    });
    let walker = wayfolk::AgentDef::at([6.5, 0.0, 0.0]).avoid(wayfolk::Avoidance::Crowd);
    let mut world = wayfolk::World::new(surface);
    let id = world.spawn(walker.filter(wayfolk::Filter::new().rule("count"))).unwrap();
    world.order(id, wayfolk::Order::go_to([9.0, 1.0, 768.0])).unwrap();
    world.step(0.1).unwrap();
    assert!(ASKED.load(Relaxed) < 20_000, "{ASKED:?}");
}
