//! Queries on a generated grid, by every method, with edits and costs between them.

use wayfolk::grid::{Grid, GridSettings, Hierarchy, HierarchySettings, Method, PathOptions, Searcher};
use wayfolk::{Map, Point, Random, Rng};
use wayfolk_core::StableHasher;

pub fn hash_queries(hasher: &mut StableHasher) {
    let (mut rng, mut searcher) = (Rng::new(5), Searcher::new());
    let settings = GridSettings::cells(150, 110).origin([-7.1, 3.3]).cell_size(0.3);
    let mut grid = Grid::from_fn(&settings, |_| rng.unit() < 0.25).expect("the grid is small");
    let (mut hierarchy, [low, high]) = (Hierarchy::new(&grid, &HierarchySettings::default()), grid.bounds());
    hash_indexed(&mut rng, hasher);
    for query in 0..600 {
        let [from, to, edited] = [(); 3].map(|()| [0, 1].map(|axis| rng.between(low[axis], high[axis])));
        let cell = grid.cell_at(edited).expect("the point is within the bounds");
        if query < 400 {
            grid.block_cell(cell);
        } else {
            grid.set_cost(cell, rng.between(0.5, 9.0) as f32).expect("the cost is valid");
        }
        let mut options = PathOptions::default();
        (options.method, options.or_nearest) = ([Method::JumpPoints, Method::AStar][query % 2], true);
        let path = if query % 5 == 0 {
            hierarchy.update(&grid);
            searcher.path_through(&hierarchy, &grid, from, to, &options)
        } else {
            searcher.path(&grid, from, to, &options)
        };
        hasher.bytes(path.outcome().name().as_bytes());
        hasher.integer(path.expanded());
        let body = grid.default_body();
        let start = grid.nearest(body.into(), from.coordinates()).expect("the grid has ground");
        let stop = grid.slide(body.into(), start, to.coordinates() - start.point()).point().to_array();
        let numbers = path.points().iter().flat_map(|point| point.to_array()).chain(stop).chain([path.cost()]);
        numbers.for_each(|number| hasher.number(number));
    }
    hasher.bytes(&grid.to_bytes());
}

fn hash_indexed(rng: &mut Rng, hasher: &mut StableHasher) {
    let mut grid = Grid::from_fn(&GridSettings::cells(50, 40), |_| rng.unit() < 0.2).expect("the grid is small");
    grid.build_index(&Default::default()).expect("it has no costs");
    hasher.bytes(&grid.to_bytes());
    for _ in 0..200 {
        let [from, to] = [(); 2].map(|()| [rng.between(0.0, 50.0), rng.between(0.0, 40.0)]);
        grid.path(from, to).cells().as_flattened().iter().for_each(|&value| hasher.integer(value as u64));
    }
}
