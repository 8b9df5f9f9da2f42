//! A traveler's limit on cost, against the shapes that were painted and against filters that forbid them.

use wayfolk::{Area, DVec3, Filter, Map, NavMesh, Rng, Searcher, Traveler};

use super::{random_point, random_shape, slab};
use crate::navmesh::scenes::Scene;

const COSTS: [f32; 4] = [1.0, 0.5, 3.0, 9.0];

/// Random patches, or squares of a board, whose edges and corners line up.
fn painted(rng: &mut Rng, is_board: bool) -> NavMesh {
    let mut mesh =
        Scene::default().floor([0.0, 30.0], [0.0, 30.0], 0.0).block([14.0, 16.0], [8.0, 20.0], [0.0, 3.0]).baked();
    assert!(mesh.features().costs.is_none());
    for area in (1..4).cycle().take(45) {
        mesh.set_area(area, Area::new(COSTS[usize::from(area)], 0)).unwrap();
        let base = random_point(rng, 30.0);
        let [x, z] = [base.x, base.z].map(|at| [(at / 3.0).floor() * 3.0, (at / 3.0).floor() * 3.0 + 3.0]);
        mesh.paint_area(if is_board { slab(x, z) } else { random_shape(rng, base, 7.0) }, area).unwrap();
    }
    mesh
}

fn cost_at(mesh: &NavMesh, point: DVec3) -> f32 {
    let view = mesh.view();
    view.locate(point).and_then(|place| view.area_of(place)).map_or(f32::INFINITY, |area| COSTS[usize::from(area)])
}

#[test]
fn dear_ground_is_as_forbidden_ground() {
    let mut rng = Rng::new(5);
    let mesh = painted(&mut rng, false);
    let (plain, costs) = (Traveler::from(mesh.body()), mesh.features().costs.unwrap());
    assert_eq!(costs.range(plain), [0.5, 9.0]);
    assert_eq!(costs.range(Traveler::new(mesh.body(), &Filter::new().forbid(3).cost(1, 2.0))), [1.0, 3.0]);
    for _ in 0..500 {
        let Some(from) = mesh.locate(plain, random_point(&mut rng, 30.0)) else { continue };
        let to = from.point().move_towards(random_point(&mut rng, 30.0), rng.between(0.1, 10.0));
        let limit = cost_at(&mesh, from.point()).clamp(1.0, 9.0);
        let filter = (0..4).filter(|&area| COSTS[usize::from(area)] > limit).fold(Filter::new(), Filter::forbid);
        let answers = |traveler| {
            let mut walls = Vec::new();
            mesh.walls_near(&mut Searcher::new(), traveler, from, 2.0, &mut walls);
            let slid = mesh.slide(traveler, from, to - from.point()).point();
            (slid, mesh.cast(traveler, from, to), mesh.is_clear(traveler, from, to), walls)
        };
        assert_eq!(answers(plain.up_to_cost(1.0)), answers(Traveler::new(mesh.body(), &filter)));
    }
}

#[test]
fn a_path_that_grazes_dear_ground_neither_pays_for_it_nor_is_stopped() {
    let mut rng = Rng::new(6);
    for mesh in [false, true].map(|is_board| painted(&mut rng, is_board)) {
        let (traveler, costs) = (Traveler::from(mesh.body()), mesh.features().costs.unwrap());
        let (mut searcher, mut route) = (Searcher::new(), Vec::new());
        for _ in 0..150 {
            let Some(from) = mesh.locate(traveler, random_point(&mut rng, 30.0)) else { continue };
            mesh.plan(&mut searcher, traveler, from, random_point(&mut rng, 30.0), &mut route);
            for leg in route.windows(2) {
                let [a, b] = [leg[0].point(), leg[1].point()];
                let highest = costs.highest(traveler, leg[0], b);
                // Each sample is the cheaper of two points, just beside the leg.
                let aside = (b - a).cross(DVec3::Y).normalize_or_zero() * 1e-4;
                let shares = (0..300).map(|step| (f64::from(step) + 0.5) / 300.0);
                let sample = |at: DVec3| {
                    std::cmp::min_by(cost_at(&mesh, at + aside), cost_at(&mesh, at - aside), f32::total_cmp)
                };
                let sampled = shares.map(|share| sample(a.lerp(b, share))).max_by(f32::total_cmp).unwrap();
                assert!(highest == sampled || a.distance(b) < 0.5, "{highest}, not {sampled}, from {a} to {b}");

                let limited = traveler.up_to_cost(highest);
                assert!(mesh.is_clear(limited, leg[0], b), "{a} to {b}");
                let end = (0..20).fold(leg[0], |place, _| mesh.slide(limited, place, (b - a) / 20.0));
                assert!(end.point().distance(b) < 1e-3, "{a} to {b} ends at {end:?}");
            }
        }
    }
}

#[test]
fn cost_layers_add_up() {
    let mut mesh = Scene::default().floor([0.0, 20.0], [0.0, 8.0], 0.0).baked();
    mesh.add_cost_layer(slab([5.0, 12.0], [0.0, 8.0]), 1).unwrap();
    mesh.add_cost_layer(slab([10.0, 15.0], [0.0, 8.0]), 1).unwrap();
    let (traveler, costs) = (Traveler::from(mesh.body()), mesh.features().costs.unwrap());
    let (from, to) = (mesh.view().locate([2.0, 4.0]).unwrap(), DVec3::new(18.0, 0.0, 4.0));
    assert_eq!((costs.range(traveler), costs.highest(traveler, from, to)), ([1.0, 3.0], 3.0));
    assert!((mesh.cast(traveler.up_to_cost(2.0), from, to).x - 10.0).abs() < 0.01);
}
