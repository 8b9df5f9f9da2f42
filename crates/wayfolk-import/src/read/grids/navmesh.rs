//! Makes a navmesh of a tile map, with its walls as they were drawn.

use std::f64::consts::{PI, TAU};

use glam::DVec2;
use wayfolk_core::math::{clamp, max};
use wayfolk_grid::{Cell, Grid};
use wayfolk_mesh::{Area, FloorPlan, NavMesh, PlanError, PlanSettings};

use super::{GridFile, WallShape};
use wayfolk_grid::rectangles::rectangles;

/// The polygon round an ellipse sticks out by at most this many cells, unless it would need more than the most sides.
const ELLIPSE_EXCESS: f64 = 0.01;
const MIN_ELLIPSE_SIDES: f64 = 8.0;
const MAX_ELLIPSE_SIDES: f64 = 256.0;

impl GridFile {
    /// A navmesh of the map, with its [exact walls](Self::exact_walls). Its costs other than 1 become the areas from 1
    /// up, cheapest first.
    pub fn to_navmesh(&self, settings: &PlanSettings) -> Result<NavMesh, PlanError> {
        let grid = self.exact_walls.as_ref().map_or(&self.grid, |walls| &walls.whole_tiles);
        let mut plan = FloorPlan::new();
        // Open cells, and not walls, are listed, since most of a sparse world is wall.
        for rectangle in rectangles(grid, |cell| grid.is_walkable(cell)) {
            plan.add_floor(outline(grid, rectangle));
        }
        for shape in self.exact_walls.iter().flat_map(|walls| &walls.shapes) {
            match shape {
                WallShape::Polygon(points) => plan.add_wall(points),
                WallShape::Polyline(points) => plan.add_thin_wall(points),
                WallShape::Ellipse { center, axes } => plan.add_wall(around(*center, *axes, grid.cell_size())),
            };
        }

        // The bits of positive floats sort as the floats do.
        let open_cells = grid.cells().filter(|&cell| grid.is_walkable(cell));
        let mut costs = std::collections::BTreeSet::new();
        costs.extend(open_cells.map(|cell| grid.cost(cell)).filter(|&cost| cost != 1.0).map(f32::to_bits));
        if costs.len() > u8::MAX.into() {
            return Err(PlanError::TooManyCosts { count: costs.len() });
        }
        let areas = || (1..=u8::MAX).zip(costs.iter().map(|&bits| f32::from_bits(bits)));
        for (area, cost) in areas() {
            for rectangle in rectangles(grid, |cell| grid.cost(cell) == cost) {
                plan.add_area(outline(grid, rectangle), area);
            }
        }

        let mut mesh = NavMesh::from_polygons(&plan, settings)?;
        for (area, cost) in areas() {
            mesh.set_area(area, Area::new(cost, Area::default().flags)).expect("a grid's costs suit a navmesh");
        }
        Ok(mesh)
    }
}

fn outline(grid: &Grid, [[left, near], [right, far]]: [Cell; 2]) -> [DVec2; 4] {
    [[left, near], [right, near], [right, far], [left, far]]
        .map(|corner| grid.bounds()[0] + DVec2::from(corner.map(f64::from)) * grid.cell_size())
}

/// A polygon whose sides touch an ellipse from outside, four of them at the ends of its axes.
fn around(center: DVec2, [u, v]: [DVec2; 2], cell: f64) -> impl Iterator<Item = DVec2> {
    let radius = max(u.length(), v.length());
    let needed = PI / libm::acos(radius / (radius + ELLIPSE_EXCESS * cell));
    let sides = (clamp(needed, MIN_ELLIPSE_SIDES, MAX_ELLIPSE_SIDES).ceil() as u32).next_multiple_of(4);
    let turn = TAU / f64::from(sides);
    (0..sides).map(move |corner| {
        let (sin, cos) = libm::sincos((f64::from(corner) + 0.5) * turn);
        center + (u * cos + v * sin) / libm::cos(turn / 2.0)
    })
}
