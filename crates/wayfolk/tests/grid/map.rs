//! What agents ask of a grid: raycasts, limits on cost, and where it has changed.

use wayfolk::grid::Searcher;
use wayfolk::{Body, DVec2, DVec3, Grid, Map, Place, Rng, Traveler};

use super::truth::{drawn, edit, open_cell, open_point, random_grid};

fn on_ground(point: DVec2) -> DVec3 {
    DVec3::new(point.x, 0.0, point.y)
}

/// Half are centres of cells, so that lines pass exactly through corners.
fn some_place(grid: &Grid, rng: &mut Rng) -> Option<Place> {
    let point =
        if rng.next_u64().is_multiple_of(2) { open_point(grid, rng)? } else { grid.center(open_cell(grid, rng)?) };
    grid.locate(grid.default_body().into(), on_ground(point))
}

#[test]
fn a_cast_ends_where_bisection_does() {
    let mut rng = Rng::new(1);
    for round in 0..100 {
        let grid = random_grid(&mut rng, true);
        let traveler = Traveler::from(grid.default_body()).up_to_cost(if round % 2 == 0 { f32::INFINITY } else { 1.5 });
        for _ in 0..50 {
            let Some((from, toward)) = some_place(&grid, &mut rng).zip(some_place(&grid, &mut rng)) else { continue };
            let to = from.point().lerp(toward.point(), 2.0);
            let [mut clear, mut blocked] = [from.point(), to];
            for _ in 0..40 {
                let middle = clear.midpoint(blocked);
                *(if grid.is_clear(traveler, from, middle) { &mut clear } else { &mut blocked }) = middle;
            }
            let end = grid.cast(traveler, from, to);
            assert!(end.distance(clear) < 0.005 * grid.cell_size(), "{round}: {from:?} to {to}: {end}, not {clear}");
        }
    }
}

#[test]
fn a_limit_on_cost_keeps_slides_off_dear_cells_and_lets_paths_graze_them() {
    let mut rng = Rng::new(2);
    let (mut searcher, mut route) = (Searcher::default(), Vec::new());
    for _ in 0..100 {
        let grid = random_grid(&mut rng, true);
        let (traveler, Some(costs)) = (Traveler::from(grid.default_body()), grid.features().costs) else { continue };
        let cost_at = |point: DVec3| grid.cost(grid.cell_at(point).unwrap());
        let Some((from, to)) = open_cell(&grid, &mut rng).zip(open_cell(&grid, &mut rng)) else { continue };
        let [from, to] = [from, to].map(|cell| grid.locate(traveler, on_ground(grid.center(cell))).unwrap());
        let slid = grid.slide(traveler.up_to_cost(0.0), from, (to.point() - from.point()) * 0.777);
        assert!(cost_at(slid.point()) <= cost_at(from.point()));

        grid.plan(&mut searcher, traveler, from, to.point(), &mut route);
        for leg in route.windows(2) {
            let [a, b] = [leg[0].point(), leg[1].point()];
            let samples = (0..=4999).map(|step| cost_at(a.lerp(b, f64::from(step) / 4999.0)));
            let highest = costs.highest(traveler, leg[0], b);
            assert_eq!(Some(highest), samples.max_by(f32::total_cmp));
            let limited = traveler.up_to_cost(highest);
            assert!(grid.is_clear(limited, leg[0], b));
            let end = (0..20).fold(leg[0], |place, _| grid.slide(limited, place, (b - a) / 20.0));
            assert!(end.point().distance(b) < 1e-3 * grid.cell_size(), "{a} to {b} ends at {end:?}");
        }
    }
}

#[test]
fn the_log_holds_every_cell_that_changes_for_a_body_of_any_size() {
    let mut rng = Rng::new(3);
    for _ in 0..40 {
        let mut grid = random_grid(&mut rng, true);
        let radii = [0.3, 0.9, 1.4].map(|radius| radius * grid.cell_size());
        radii.iter().for_each(|&radius| grid.prepare_radius(radius).unwrap());
        for round in 0..6 {
            let (before, cursor) = (grid.clone(), grid.features().edits.unwrap().log().cursor());
            if round == 5 {
                grid.unblock_all()
            } else {
                edit(&mut grid, &mut rng, true)
            }
            let changes: Vec<_> = grid.features().edits.unwrap().log().since(&cursor).unwrap().collect();
            assert_eq!(changes.is_empty(), grid.revision() == before.revision());
            for [old, new] in radii.map(|radius| [&before, &grid].map(|grid| grid.for_radius(radius).unwrap())) {
                for cell in old.cells() {
                    let [was, is] =
                        [old, new].map(|grid| if grid.is_walkable(cell) { grid.cost(cell) } else { f32::INFINITY });
                    let holds = |[low, high]: [DVec2; 2]| {
                        (new.center(cell) + 1e-6).cmpge(low).all() && (new.center(cell) - 1e-6).cmple(high).all()
                    };
                    assert!(
                        was == is
                            || changes.iter().any(|change| holds(change.ground) && (change.may_shorten || is > was))
                    );
                }
            }
        }
    }
}

#[test]
fn a_wall_that_the_game_builds_is_one_change_and_may_clear() {
    let mut grid = drawn(&["#......", "#......", "#......"]);
    let cursor = grid.features().edits.unwrap().log().cursor();
    (0..3).for_each(|z| grid.block_cell([5, z]));
    let edits = grid.features().edits.unwrap();
    let boxes: Vec<_> = edits.log().since(&cursor).unwrap().map(|change| change.ground).collect();
    assert_eq!(boxes, [[DVec2::new(5.0, 0.0), DVec2::new(6.0, 3.0)]]);
    let may_clear = |x: f64| edits.may_clear(Body::default().into(), Place::new([x, 1.5], 0));
    assert_eq!([1.5, 3.5, 4.5].map(may_clear), [false, false, true]);
}
