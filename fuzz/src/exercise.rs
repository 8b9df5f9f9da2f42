//! Uses a map that was accepted: queries, changes, agents, and saving it again.

use wayfolk::grid::turns::{Planner, Voxels};
use wayfolk::grid::{self, DistanceMap, Hierarchy, Moves};
use wayfolk::markup::{Brush, Element, Markable, Tip};
use wayfolk::{
    AgentDef, Avoidance, Body, DVec3, Grid, Map, Method, NavMesh, Order, PathOptions, Rng, Searcher, Shape, Snapshot,
    Surface, World,
};

pub fn steps<M: Map>(world: &mut World<M>) {
    for seconds in [0.03, 0.03, 0.4, 0.03, 1.0] {
        world.step(seconds).expect("the time is valid");
    }
    Snapshot::from_bytes(&world.snapshot().to_bytes()).expect("what was saved loads");
}

fn walk(map: impl Map, [from, to]: [DVec3; 2]) {
    let mut world = World::new(map);
    for (at, order) in [(from, Order::go_to(to)), (to, Order::wander(from, 3))] {
        _ = world.spawn(AgentDef::at(at).avoid(Avoidance::Crowd)).and_then(|id| world.order(id, order));
    }
    steps(&mut world);
}

fn paint(map: &mut impl Markable, ends: [DVec3; 2]) {
    map.values_at(ends[0], Element::Triangles);
    map.markup().marks().iter().for_each(|mark| _ = map.projection(mark));
    _ = map.paint(&Brush::new("wet", Tip::Sphere { radius: 0.5 }).area(2), &ends[..1]);
}

pub fn mesh(mut mesh: NavMesh) {
    let (mut rng, mut searcher, mut ends) = (Rng::new(1), Searcher::new(), [DVec3::ZERO; 2]);
    for view in mesh.bodies().take(3).filter_map(|body| mesh.view_for(body).ok()) {
        for method in [Method::Shortest, Method::Corridor, Method::Shortest] {
            let (Some(from), Some(to)) = (view.random_point(&mut rng), view.random_point(&mut rng)) else { continue };
            let mut options = PathOptions::default();
            (options.method, options.follow_ground, options.list_polygons) = (method, true, true);
            searcher.path(view, from, to, &options);
            searcher.nearest_wall(view, from, 3.0);
            view.raycast(view.slide(from, to.point() - from.point()), to);
            ends = [from.point(), to.point()];
        }
    }
    // Each of these is slow, so the mesh itself chooses one.
    let file = mesh.to_bytes();
    match crc32fast::hash(&file) % 12 {
        0 => _ = mesh.prepare(Body::new(0.25, 1.8)),
        1 => _ = Shape::cylinder(ends[0], 0.5, 1.0).map(|shape| mesh.add_obstacle(shape)),
        2 => mesh.tile_range().into_iter().for_each(|range| {
            let tiles = mesh.tiles(wayfolk::TileRange::new(range.first, range.first));
            mesh.unload_tiles(tiles.range());
            _ = mesh.load_tiles(&tiles);
        }),
        3 => _ = (mesh.view().why_at(ends[0] + DVec3::X), mesh.view().why_between(ends[0], ends[1])),
        4 => paint(&mut mesh, ends),
        5 => _ = mesh.build_index(&Default::default()),
        6 => _ = wayfolk::export::json(mesh.view(), None),
        7 => _ = NavMesh::from_bytes(&file).expect("what was saved loads"),
        _ => {}
    }
    walk(mesh, ends);
}

pub fn grid(mut grid: Grid) {
    let cells: Vec<_> = grid.cells().filter(|&cell| grid.is_walkable(cell)).collect();
    let Some((&first, &last)) = cells.first().zip(cells.last()) else { return };
    let [from, to] = [first, last].map(|cell| grid.center(cell)).map(|at| DVec3::new(at.x, 0.0, at.y));
    let (mut searcher, options) = (grid::Searcher::new(), grid::PathOptions::default());
    searcher.path(&grid, from, to, &options);
    searcher.path(&grid, grid.center(cells[cells.len() / 2]), from, &options);
    let file = grid.to_bytes();
    match crc32fast::hash(&file) % 8 {
        0 => _ = Hierarchy::new(&grid, &Default::default()),
        1 => _ = DistanceMap::toward(&grid, &[first], Moves::Eight),
        2 => _ = grid.why_between(from, to, grid.cell_size()),
        3 => _ = grid.build_index(&Default::default()),
        4 => grid.block_cell(cells[cells.len() / 2]),
        5 => _ = Grid::from_bytes(&file).expect("what was saved loads"),
        _ => {}
    }
    walk(grid, [from, to]);
}

pub fn voxels(voxels: Voxels) {
    voxels.island_count();
    Planner::new().find_path(&voxels, [0; 3], voxels.size().map(|side| side - 1), &mut Vec::new());
}

pub fn surface(mut surface: Surface) {
    let Some((first, last)) = surface.vertices().first().zip(surface.vertices().last()) else { return };
    let (ends, view) = ([first.as_dvec3(), last.as_dvec3()], surface.view());
    view.path(ends[0], ends[1]);
    view.nearest(ends[0]).map(|place| view.slide(place, ends[1] - ends[0]));
    paint(&mut surface, ends);
    Surface::from_bytes(&surface.to_bytes()).expect("what was saved loads");
    walk(surface, ends);
}
