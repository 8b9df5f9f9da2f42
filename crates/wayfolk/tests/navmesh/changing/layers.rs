//! Cost layers: they add to the ground's own cost, obey filters, and are stored.

use wayfolk::{Area, Cause, DVec3, Filter, NavMesh, Outcome, Rng, Role, Shape, Shortfall, Snapshot, VolumeId, World};

use super::{random_point, random_shape, slab, squares};

const SWAMP: u8 = 1;
const DANGER: u8 = 2;
const WEST: [f64; 3] = [1.0, 0.0, 2.0];
const EAST: [f64; 3] = [19.0, 0.0, 2.0];

fn hall() -> NavMesh {
    squares(20, 4).ready_made()
}

/// A swamp across the hall from 4 to 10, and a layer from 8 to 12. The stored samples hold this.
fn furnish(mesh: &mut NavMesh) -> VolumeId {
    mesh.set_area(SWAMP, Area::new(5.0, 0)).unwrap();
    mesh.set_area(DANGER, Area::new(10.0, 0b10)).unwrap();
    mesh.paint_area(slab([4.0, 10.0], [-1.0, 5.0]), SWAMP).unwrap();
    mesh.add_cost_layer(slab([8.0, 12.0], [-1.0, 5.0]), DANGER).unwrap()
}

/// From west to east in the furnished hall: plain ground, the swamp and the layer.
const FURNISHED_COST: f64 = 12.0 + 6.0 * 5.0 + 4.0 * 10.0;

fn assert_cost(mesh: &NavMesh, filter: &Filter, expected: f64) {
    let cost = mesh.view().with_filter(filter).path(WEST, EAST).cost();
    assert!((cost - expected).abs() < 1e-3, "{cost} for {expected}");
}

#[test]
fn a_layer_adds_to_the_swamp_under_it_wherever_it_is_moved() {
    let (mut mesh, anyone) = (hall(), Filter::new());
    let layer = furnish(&mut mesh);
    assert_cost(&mesh, &anyone, FURNISHED_COST);
    assert_cost(&mesh, &Filter::new().cost(DANGER, 0.5), 42.0 + 4.0 * 0.5);
    let area_at = |x: f64| mesh.view().area_of(mesh.view().locate([x, 0.0, 2.0]).unwrap());
    assert_eq!([area_at(9.0), area_at(11.0)], [Some(SWAMP), Some(0)]);

    mesh.add_cost_layer(slab([9.0, 11.0], [-1.0, 5.0]), DANGER).unwrap();
    assert_cost(&mesh, &anyone, FURNISHED_COST + 20.0);
    mesh.move_volume(layer, slab([2.0, 5.0], [-1.0, 5.0])).unwrap();
    assert_cost(&mesh, &anyone, FURNISHED_COST + 10.0);
    assert_eq!(mesh.remove_volume(layer).unwrap().role, Role::CostLayer(DANGER));
    assert_cost(&mesh, &anyone, FURNISHED_COST - 20.0);
}

#[test]
fn a_layer_counts_though_no_area_has_a_cost_and_leaves_nothing_behind() {
    let mut mesh = hall();
    let bytes = mesh.to_bytes();
    let layer = mesh.add_cost_layer(slab([5.0, 15.0], [-1.0, 3.0]), DANGER).unwrap();
    let round_it = 10.0 + 2.0 * 17f64.sqrt();
    assert!((round_it..1.01 * round_it).contains(&mesh.view().path(WEST, EAST).cost()));
    mesh.remove_volume(layer).unwrap();
    assert!(mesh.to_bytes() == bytes && bytes[8] == 1);
    mesh.build_index(&Default::default()).unwrap();
}

#[test]
fn a_forbidden_layer_is_a_wall_and_is_named_as_the_cause() {
    let mut mesh = hall();
    furnish(&mut mesh);
    for filter in [Filter::new().forbid(DANGER), Filter::new().forbid_flags(0b10)] {
        let view = mesh.view().with_filter(&filter);
        let path = view.path(WEST, EAST);
        assert_eq!((path.outcome(), path.length()), (Outcome::Partial(Shortfall::Filtered), 7.0));
        for why in [view.why_at([9.0, 0.0, 2.0]), view.why_between(WEST, EAST)] {
            assert_eq!(why.unwrap().cause, Cause::Filtered(DANGER));
        }
    }
}

#[test]
fn a_path_costs_the_sum_over_the_shapes_that_it_passes() {
    const SAMPLES: u32 = 2000;
    for seed in 0..12 {
        let (mut rng, mut shapes) = (Rng::new(seed), Vec::<(Shape, f64, bool)>::new());
        let mut mesh = squares(20, 20).tiled([None, Some(6.0)][seed as usize % 2]);
        for area in 1..=9 {
            let base = random_point(&mut rng, 20.0);
            let (shape, cost) = (random_shape(&mut rng, base, 16.0), rng.between(0.5, 3.0) as f32);
            let is_layer = area % 3 > 0;
            mesh.set_area(area, Area::new(cost, 0)).unwrap();
            if is_layer { mesh.add_cost_layer(shape.clone(), area) } else { mesh.paint_area(shape.clone(), area) }
                .unwrap();
            shapes.push((shape, cost.into(), is_layer));
            mesh.validate().unwrap();
        }
        let price = |at: DVec3| {
            let over = || shapes.iter().filter(|(shape, ..)| shape.horizontal_distance(at) == 0.0);
            let ground = over().rfind(|(.., is_layer)| !is_layer).map_or(1.0, |&(_, cost, _)| cost);
            ground + over().filter(|(.., is_layer)| *is_layer).map(|(_, cost, _)| cost).sum::<f64>()
        };
        // A path may run along a border, and then pays for the cheaper side.
        let cost_of = |from: DVec3, to: DVec3| {
            let aside = (to - from).cross(DVec3::Y).normalize_or_zero() * 0.01;
            let points = (0..SAMPLES).map(|part| from.lerp(to, (f64::from(part) + 0.5) / f64::from(SAMPLES)));
            let prices = points.map(|at| [at + aside, at - aside].map(price).into_iter().min_by(f64::total_cmp));
            prices.flatten().sum::<f64>() * from.distance(to) / f64::from(SAMPLES)
        };
        for _ in 0..5 {
            let [from, to] = [(); 2].map(|()| random_point(&mut rng, 20.0));
            let path = mesh.view().path(from, to);
            let cost: f64 = path.places().windows(2).map(|leg| cost_of(leg[0].point(), leg[1].point())).sum();
            assert!((path.cost() - cost).abs() <= 0.02 * cost + 0.05, "seed {seed}: {} for {cost}", path.cost());
            assert!(cost <= 1.05 * cost_of(from, to), "seed {seed}");
        }
    }
}

#[test]
fn files_and_snapshots_hold_layers_as_version_2() {
    let mut world = World::new(hall());
    let layer = world.edit_map(furnish);
    let (file, snapshot) = (world.map().to_bytes(), world.snapshot().to_bytes());

    for bytes in [&file[..], include_bytes!("../../fixtures/layered-2.way")] {
        let mesh = NavMesh::from_bytes(bytes).unwrap();
        assert!(bytes[8] == 2 && mesh.to_bytes() == bytes);
        assert_eq!(mesh.volume(layer).unwrap().role, Role::CostLayer(DANGER));
        assert_cost(&mesh, &Filter::new(), FURNISHED_COST);
    }
    for bytes in [&snapshot[..], include_bytes!("../../fixtures/snapshot-2.way")] {
        // The sample's base is the stored floor, whatever a later release makes of the same triangles.
        let base = if bytes == snapshot { &file[..] } else { include_bytes!("../../fixtures/layered-2.way") };
        let mut other = World::new(NavMesh::from_bytes(base).unwrap());
        other.edit_map(|mesh| mesh.remove_volume(layer)).unwrap();
        other.restore(&Snapshot::from_bytes(bytes).unwrap(), &[]).unwrap();
        assert_cost(other.map(), &Filter::new(), FURNISHED_COST);
    }
}
