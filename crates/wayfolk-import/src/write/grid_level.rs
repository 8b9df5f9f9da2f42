//! Grids and voxels as triangles.

use std::collections::BTreeSet;

use wayfolk_core::{DVec2, Level, LevelError};
use wayfolk_grid::rectangles::rectangles;
use wayfolk_grid::turns::{Position, Terrain, Voxels};
use wayfolk_grid::{Cell, Grid};

use super::cell_kinds::Ground;

/// In cells. Low enough to see over from above.
const WALL_HEIGHT: f64 = 1.2;

type Quad = [[f32; 3]; 4];

/// A grid's walkable cells, flat at height 0, as the one object `floor`.
pub fn grid_floor(grid: &Grid) -> Result<Level, LevelError> {
    let floor = rectangles(grid, |cell| grid.is_walkable(cell));
    let mut level = Level::new();
    add_quads(&mut level, "floor", floor.into_iter().map(|rectangle| top(grid, rectangle, 0.0))).map(|()| level)
}

/// A grid to look at: the objects `floor`, `cheap` and `costly` for ground by its cost, and `wall` for blocks.
pub fn grid_level(grid: &Grid) -> Result<Level, LevelError> {
    let of = |ground| rectangles(grid, |cell| Ground::of(grid, cell) == ground).into_iter();
    let mut level = Level::new();
    for (name, ground) in [("floor", Ground::Plain), ("cheap", Ground::Cheap), ("costly", Ground::Costly)] {
        add_quads(&mut level, name, of(ground).map(|rectangle| top(grid, rectangle, 0.0)))?;
    }
    let block = |rectangle| {
        let foot = top(grid, rectangle, 0.0);
        let roof = top(grid, rectangle, WALL_HEIGHT);
        (0..4).map(move |side| [foot[side], foot[(side + 1) % 4], roof[(side + 1) % 4], roof[side]]).chain([roof])
    };
    add_quads(&mut level, "wall", of(Ground::Wall).flat_map(block)).map(|()| level)
}

/// The surface of the solid voxels, as the one object `solid`. Voxel (x, y, z) spans one unit from those coordinates.
pub fn voxel_level(voxels: &Voxels) -> Result<Level, LevelError> {
    let moved = |mut at: Position, axis: usize, by: i32| {
        at[axis] += by;
        at
    };
    let mut faces = Vec::new();
    for (axis, high) in (0..6).map(|side| (side / 2, side as i32 % 2)) {
        let is_open = |&at: &Position| {
            let beyond = moved(at, axis, 2 * high - 1);
            !(voxels.contains(beyond) && voxels.is_solid(beyond))
        };
        // Faces that lie side by side are merged into rectangles.
        let (u, v, mut open) =
            ((axis + 1) % 3, (axis + 2) % 3, voxels.solids().filter(is_open).collect::<BTreeSet<_>>());
        while let Some(&first) = open.first() {
            let width = (0..).take_while(|&step| open.contains(&moved(first, u, step))).count() as i32;
            let row = |rise| (0..width).map(move |step| moved(moved(first, u, step), v, rise));
            let height = (0..).take_while(|&rise| row(rise).all(|at| open.contains(&at))).count() as i32;
            (0..height).flat_map(row).for_each(|at| _ = open.remove(&at));
            let corner = |[a, b]: [i32; 2]| moved(moved(moved(first, axis, high), u, a), v, b).map(|at| at as f32);
            let mut quad = [[0, 0], [width, 0], [width, height], [0, height]].map(corner);
            if high == 0 {
                quad.reverse();
            }
            faces.push(quad);
        }
    }
    let mut level = Level::new();
    add_quads(&mut level, "solid", faces.into_iter()).map(|()| level)
}

/// A rectangle of cells that faces up, at a height in cells.
fn top(grid: &Grid, [[left, near], [right, far]]: [Cell; 2], height: f64) -> Quad {
    [[left, near], [left, far], [right, far], [right, near]].map(|corner| {
        let point = grid.bounds()[0] + DVec2::from(corner.map(f64::from)) * grid.cell_size();
        [point.x, height * grid.cell_size(), point.y].map(|coordinate| coordinate as f32)
    })
}

fn add_quads(level: &mut Level, name: &str, quads: impl Iterator<Item = Quad>) -> Result<(), LevelError> {
    let vertices: Vec<_> = quads.flatten().collect();
    let triangles: Vec<_> =
        (0..vertices.len() as u32).step_by(4).flat_map(|a| [[a, a + 1, a + 2], [a, a + 2, a + 3]]).collect();
    if triangles.is_empty() { Ok(()) } else { level.add_object(name, &vertices, &triangles) }
}
