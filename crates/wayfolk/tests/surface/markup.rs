//! Brushes, costs, searches and surveys, on surfaces and on navmeshes.

use wayfolk::markup::{Brush, Element, MarkError, Markable, Projection, Survey, Tip};
use wayfolk::sight::Scenery;
use wayfolk::{Body, DVec3, Filter, Link, LinkKind, Map, Outcome, Random, Rng, Traveler, Value};

use crate::navmesh::scenes::Scene;
use crate::surface::rules::soldier;
use crate::surface::solids::{ball, built, direction, room, tiles};
use crate::surface::truth::{area, corners, is_near};

pub fn block(name: &str, width: f64, depth: f64) -> Brush {
    Brush::new(name, Tip::Box { size: [width, 1.0, depth], heading: 0.0 })
}

pub fn has(map: &impl Markable, name: &str, point: [f64; 3]) -> bool {
    *map.values_at(point, Element::Triangles).get(name) != Value::Null
}

/// The length of a walk from one end of a 20 by 10 floor to the other; none if there is no path.
pub fn crossing(map: &impl Map, body: Body, filter: &Filter) -> Option<f64> {
    let (traveler, mut route) = (Traveler::new(body, filter), Vec::new());
    let from = map.locate(traveler, DVec3::new(1.0, 0.0, 2.0)).unwrap();
    let outcome = map.plan(&mut Default::default(), traveler, from, DVec3::new(19.0, 0.0, 2.0), &mut route);
    let length: f64 = route.windows(2).map(|leg| leg[0].point().distance(leg[1].point())).sum();
    (outcome == Outcome::Complete).then_some((length * 10.0).round() / 10.0)
}

/// The area and the length that a brush covers.
fn covered(map: &mut impl Markable, brush: &Brush, points: &[[f64; 3]]) -> [f64; 2] {
    let id = map.paint(brush, points).unwrap();
    let Projection { triangles, edges, .. } = map.projection(map.markup().get(id).unwrap());
    map.undo();
    let sums = [triangles.into_iter().map(area).sum::<f64>(), edges.iter().map(|[from, to]| from.distance(*to)).sum()];
    sums.map(|sum| (sum * 10.0).round() / 10.0 + 0.0)
}

#[test]
fn each_tip_takes_what_it_should_of_a_surface() {
    let (mut floor, mut room) = (built(&tiles(10, 10).level), built(&room().level));
    let brush = |tip| Brush::new("paint", tip);
    assert_eq!(covered(&mut floor, &brush(Tip::Single), &[[2.2, 0.3, 2.7]]), [0.5, 0.0]);
    assert_eq!(covered(&mut floor, &brush(Tip::Single).on_edges(), &[[2.1, 0.3, 2.7]]), [0.0, 1.0]);
    assert_eq!(covered(&mut floor, &block("paint", 4.0, 2.0), &[[5.0, 0.0, 5.0]]), [8.0, 0.0]);
    let line = [[1.0, 0.0, 2.0], [6.0, 0.0, 2.0], [6.0, 0.0, 5.0]];
    assert_eq!(covered(&mut floor, &brush(Tip::Stroke { radius: 0.1 }).on_edges(), &line), [0.0, 8.0]);
    assert_eq!(
        covered(&mut floor, &brush(Tip::Stroke { radius: 0.1 }), &[[1.5, 0.0, 2.5], [6.5, 0.0, 2.5]]),
        [6.0, 0.0]
    );
    // The ceiling, and then the dais with its ramp, which meets the floor at the same crease.
    assert_eq!(covered(&mut room, &brush(Tip::Flood { crease: 0.1 }), &[[5.0, 3.9, 5.0]]), [200.0, 0.0]);
    assert_eq!(covered(&mut room, &brush(Tip::Flood { crease: 0.1 }).on_edges(), &[[5.0, 3.9, 5.0]]), [0.0, 60.0]);
    assert_eq!(covered(&mut room, &brush(Tip::Flood { crease: 0.1 }), &[[17.0, 2.0, 5.0]]), [60.0, 0.0]);
    assert_eq!(covered(&mut room, &brush(Tip::Flood { crease: 0.4 }), &[[17.0, 2.0, 5.0]]), [212.6, 0.0]);
}

#[test]
fn a_sphere_takes_the_triangles_that_it_touches() {
    let (mut surface, mut rng) = (built(&ball(5.0, 10)), Rng::new(1));
    for _ in 0..40 {
        let (center, radius) = (direction(&mut rng) * 5.0, 0.3 + 3.0 * rng.unit());
        let id = surface.paint(&Brush::new("paint", Tip::Sphere { radius }), &[center]).unwrap();
        assert_eq!(surface.validate(), Ok(()));
        let taken = surface.projection(surface.markup().get(id).unwrap()).triangles;
        for corners in (0..surface.triangles().len() as u32).map(|triangle| corners(&surface, triangle)) {
            let [surely, maybe] = [0.99, 1.01].map(|share| is_near(center, corners, radius * share));
            assert!(if taken.contains(&corners) { maybe } else { !surely });
        }
    }
}

#[test]
fn on_a_navmesh_a_mark_covers_just_its_shape_and_only_its_own_floor() {
    let mut scene = Scene::default();
    let mut mesh = scene.floor([0.0, 10.0], [0.0, 10.0], 0.0).floor([0.0, 10.0], [0.0, 10.0], 3.0).ready_made();
    let brush = |tip| Brush::new("paint", tip);
    let near = |[area, length]: [f64; 2], expected: [f64; 2]| {
        (area - expected[0]).abs() < 0.5 && (length - expected[1]).abs() < 0.6
    };
    assert!(near(covered(&mut mesh, &brush(Tip::Sphere { radius: 2.0 }), &[[5.0, 0.0, 5.0]]), [12.6, 0.0]));
    assert!(near(covered(&mut mesh, &block("paint", 4.0, 2.0), &[[5.0, 0.0, 5.0]]), [8.0, 0.0]));
    assert!(near(covered(&mut mesh, &brush(Tip::Sphere { radius: 1.0 }).on_edges(), &[[5.0, 0.0, 0.0]]), [0.0, 2.0]));
    assert_eq!(covered(&mut mesh, &brush(Tip::Single), &[[2.0, 0.0, 7.0]]), [50.0, 0.0]);
    assert_eq!(covered(&mut mesh, &brush(Tip::Single).on_edges(), &[[0.5, 0.0, 7.0]]), [0.0, 10.0]);
    assert_eq!(covered(&mut mesh, &brush(Tip::Flood { crease: 0.1 }), &[[2.0, 3.0, 7.0]]), [100.0, 0.0]);
    assert_eq!(covered(&mut mesh, &brush(Tip::Flood { crease: 0.1 }).on_edges(), &[[2.0, 3.0, 7.0]]), [0.0, 40.0]);
    mesh.paint(&brush(Tip::Sphere { radius: 1.0 }), &[[5.0, 0.0, 5.0]]).unwrap();
    assert_eq!(
        [[5.9, 0.0, 5.0], [6.1, 0.0, 5.0], [5.0, 3.0, 5.0]].map(|point| has(&mesh, "paint", point)),
        [true, false, false]
    );
}

#[test]
fn newer_values_cover_older_and_erasing_takes_out_only_what_the_brush_names() {
    fn check(mut map: impl Markable) {
        let mud = map.paint(&block("mud", 8.0, 4.0).with("depth", 1), &[[10.0, 0.0, 5.0]]).unwrap();
        map.paint(&block("pool", 4.0, 4.0).with("depth", 2), &[[12.0, 0.0, 5.0]]).unwrap();
        let depths =
            |map: &dyn Fn([f64; 3]) -> Value| [7.5, 10.5, 13.5].map(|x| map([x, 0.0, 5.2]).as_number().unwrap_or(0.0));
        macro_rules! depths {
            () => {
                depths(&|point| map.values_at(point, Element::Triangles).get("depth").clone())
            };
        }
        assert_eq!(depths!(), [1.0, 2.0, 2.0]);
        assert_eq!(map.erase(&block("pool", 6.0, 6.0), &[[9.0, 0.0, 5.0]]), Ok(1));
        assert_eq!(depths!(), [1.0, 1.0, 2.0]);
        assert_eq!(
            [
                map.erase(&block("mud", 2.0, 2.0), &[[2.0, 0.0, 5.0]]),
                map.erase(&block("", 30.0, 30.0).on_edges(), &[[9.0, 0.0, 5.0]])
            ],
            [Ok(0); 2]
        );
        assert_eq!(map.erase(&block("mud", 6.0, 6.0), &[[9.0, 0.0, 5.0]]), Ok(1));
        assert!(map.markup().get(mud).unwrap().point().x > 12.0 && depths!() == [0.0, 0.0, 2.0]);
        map.paint(&block("dry", 2.0, 2.0).with("depth", Value::Null), &[[13.0, 0.0, 5.0]]).unwrap();
        assert_eq!(depths!(), [0.0; 3]);
        assert_eq!(map.erase(&block("", 4.0, 6.0), &[[14.0, 0.0, 5.0]]), Ok(3));
        assert_eq!(map.markup().marks(), []);
    }
    check(built(&tiles(20, 10).level));
    check(tiles(20, 10).baked());
}

#[test]
fn marks_with_an_area_cost_or_bar_only_those_that_care() {
    fn check(mut map: impl Markable, body: Body) {
        let filters = [Filter::new(), Filter::new().cost(3, 1.1), Filter::new().cost(3, 9.0), Filter::new().forbid(3)];
        let lengths = |map: &dyn Fn(&Filter) -> Option<f64>| filters.each_ref().map(map);
        let (straight, round) = (Some(18.0), Some(20.4));
        map.paint(&block("fire", 2.0, 14.0).area(3), &[[10.0, 0.0, 0.0]]).unwrap();
        assert_eq!(lengths(&|filter| crossing(&map, body, filter)), [straight, straight, Some(20.9), Some(20.9)]);
        map.erase(&block("fire", 4.0, 2.0), &[[10.0, 0.0, 2.0]]).unwrap();
        assert_eq!(lengths(&|filter| crossing(&map, body, filter)), [straight; 4]);
        let wire = Brush::new("wire", Tip::Stroke { radius: 0.01 }).on_edges().area(3);
        map.paint(&wire, &[[5.0, 0.0, 0.0], [5.0, 0.0, 10.0]]).unwrap();
        assert_eq!([&filters[0], &filters[3]].map(|filter| crossing(&map, body, filter)), [straight, None]);
        assert!(map.undo() && map.undo() && map.undo() && crossing(&map, body, &filters[3]) < round);
    }
    check(built(&tiles(20, 10).level), Body::default());
    check(tiles(20, 10).baked(), Body::default());
}

#[test]
fn erasing_an_area_uncovers_the_one_beneath() {
    let mut mesh = tiles(20, 10).baked();
    mesh.paint(&block("mud", 8.0, 8.0).area(1), &[[10.0, 0.0, 5.0]]).unwrap();
    mesh.paint(&Brush::new("fire", Tip::Flood { crease: 0.1 }).area(2), &[[10.0, 0.0, 5.0]]).unwrap();
    mesh.erase(&Brush::new("fire", Tip::Stroke { radius: 1.0 }), &[[3.0, 0.0, 5.0], [10.0, 0.0, 5.0]]).unwrap();
    let area = |x| mesh.view().area_of(mesh.view().locate([x, 0.0, 5.0]).unwrap()).unwrap();
    assert_eq!([1.5, 4.0, 8.0, 12.0].map(area), [2, 0, 1, 2]);
}

#[test]
fn marks_are_found_by_walking_distance() {
    fn check(mut map: impl Markable) {
        let (filter, chair) = (soldier(), Brush::new("chair", Tip::Sphere { radius: 0.3 }));
        let (traveler, from) = (Traveler::new(Body::default(), &filter), [8.0, 0.0, 1.5]);
        // Behind the wall, across the room, and out of reach.
        let [behind, across, _] =
            [[12.0, 0.0, 1.5], [2.0, 0.0, 1.5], [5.0, 3.0, 7.0]].map(|point| map.paint(&chair, &[point]).unwrap());
        map.paint(&Brush::new("table", Tip::Sphere { radius: 0.3 }), &[[7.0, 0.0, 1.5]]).unwrap();
        let nearest = map.nearest_mark(traveler, from, |mark| mark.has("chair")).unwrap();
        assert!(nearest.mark == across && (nearest.distance - 6.0).abs() < 1e-3 && nearest.place.position().x == 2.0);
        let within = |range| {
            map.marks_within(traveler, from, range, |mark| mark.has("chair"))
                .iter()
                .map(|found| found.mark)
                .collect::<Vec<_>>()
        };
        assert_eq!([5.0, 10.0, 100.0].map(within), [vec![], vec![across], vec![across, behind]]);
        assert_eq!(map.nearest_mark(traveler, from, |mark| mark.has("bed")), None);
    }
    let mut scene = tiles(20, 10);
    scene.block([9.9, 10.1], [0.0, 8.0], [0.0, 3.0]).block([3.0, 7.0], [5.0, 9.0], [0.0, 3.0]);
    check(built(&scene.level));
    check(scene.baked());
}

#[test]
fn a_mark_beyond_a_teleporter_can_be_the_nearest() {
    let (mut mesh, chair) = (tiles(60, 10).baked(), Brush::new("chair", Tip::Sphere { radius: 0.3 }));
    let [_, far] = [20.0, 58.0].map(|x| mesh.paint(&chair, &[[x, 0.0, 5.0]]).unwrap());
    mesh.add_link(Link::new(LinkKind::Teleporter, [3.0, 0.0, 5.0], [56.0, 0.0, 5.0])).unwrap();
    let found = mesh.nearest_mark(mesh.body(), [1.0, 0.0, 5.0], |_| true).unwrap();
    assert!(found.mark == far && (found.distance - 4.0).abs() < 0.01);
}

#[test]
fn a_survey_marks_cover_and_ledges() {
    fn check(mut map: impl Markable, walls: &Scenery) {
        let count = map.mark_cover_and_ledges(&Survey::default(), walls).unwrap();
        assert_eq!(
            (map.mark_cover_and_ledges(&Survey::default(), walls), map.features().all_marks().len()),
            (Ok(count), count)
        );
        let at = |point: [f64; 3]| map.values_at(point, Element::Edges);
        for (point, cover) in
            [([3.9, 0.0, 5.5], Some("low")), ([9.9, 0.0, 5.5], Some("high")), ([15.9, 0.0, 5.5], None)]
        {
            assert_eq!(at(point).get("cover").as_text(), cover, "{point:?}");
            assert!(cover.is_none() || at(point).get("facing").as_vector().unwrap().x > 0.9, "{:?}", at(point));
        }
        let drop = |point| at(point).get("drop").as_number().map(|drop| (drop * 10.0).round() / 10.0);
        assert_eq!([[10.1, 3.0, 5.5], [4.1, 1.2, 5.5], [16.2, 0.3, 5.5]].map(drop), [Some(3.0), Some(1.2), None]);
        assert_eq!(at([0.1, 0.0, 5.5]).iter().map(|entry| entry.0).collect::<Vec<_>>(), ["facing", "ledge"]);
        let found = map
            .nearest_mark(Traveler::new(Body::default(), &soldier()), [8.5, 0.0, 5.5], |mark| mark.has("cover"))
            .unwrap();
        assert!((0.9..=1.5).contains(&((found.distance * 10.0).round() / 10.0)), "{found:?}");
        assert!(map.undo() && map.undo() && map.features().all_marks().is_empty());
    }
    let mut scene = tiles(22, 10);
    scene.block([4.0, 6.0], [3.0, 7.0], [0.0, 1.2]).block([10.0, 13.0], [3.0, 7.0], [0.0, 3.0]).block(
        [16.0, 19.0],
        [3.0, 7.0],
        [0.0, 0.3],
    );
    check(built(&scene.level), &Scenery::new(&scene.level));
    check(scene.baked(), &Scenery::new(&scene.level));
}

#[test]
fn a_bad_brush_is_refused_and_an_extreme_one_is_harmless() {
    fn check(mut map: impl Markable) {
        let (sphere, here) = (|radius| Brush::new("paint", Tip::Sphere { radius }), [[5.0, 0.0, 5.0]]);
        assert_eq!(map.paint(&sphere(f64::NAN), &here), Err(MarkError::BadMeasure("radius")));
        assert_eq!(map.paint(&block("paint", -1.0, 1.0), &here), Err(MarkError::BadMeasure("size")));
        assert_eq!(map.paint(&sphere(1.0).with("area", "mud"), &here), Err(MarkError::BadArea));
        assert_eq!(
            [map.paint(&sphere(1.0), &here[..0]), map.paint(&sphere(1.0), &[[f64::NAN; 3]])],
            [Err(MarkError::BadPoints); 2]
        );
        assert_eq!(map.paint(&Brush::new("paint", Tip::Single), &[[5.0, 50.0, 5.0]]), Err(MarkError::OffMap));
        assert!(!map.undo() && !map.redo() && map.features().all_marks().is_empty());
        let sizes = [0.0, 1e-9, 1e12];
        let tips = sizes.iter().flat_map(|&size| {
            [
                Tip::Sphere { radius: size },
                Tip::Stroke { radius: size },
                Tip::Box { size: [size; 3], heading: size },
                Tip::Flood { crease: size },
            ]
        });
        for brush in
            tips.map(|tip| Brush::new("paint", tip).area(1)).flat_map(|brush| [brush.clone().on_edges(), brush])
        {
            _ = map.paint(&brush, &[here[0], [1e12, 0.0, -1e12]]);
            _ = map.paint(&brush, &here);
            _ = map.erase(&sphere(0.5), &here);
            _ = map.erase(&brush, &[[6.0, 0.0, 5.0]]);
            assert_eq!(crossing(&map, Body::default(), &Filter::new()), Some(18.0));
            while map.undo() {}
        }
    }
    check(built(&tiles(20, 10).level));
    check(tiles(20, 10).baked());
}
