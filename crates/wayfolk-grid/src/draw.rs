//! Draws a grid: its open cells, and the walls round them.

use glam::{DVec2, DVec3};
use wayfolk_core::draw::{Draw, DrawOptions, Part, PartKind};

use crate::rectangles::rectangles;
use crate::{Cell, Grid};

impl Draw for Grid {
    fn draw_into(&self, options: &DrawOptions<'_>, parts: &mut Vec<Part>) {
        let grid = options.body.map_or(Ok(self), |body| self.for_radius(body.radius));
        let Some(grid) = grid.ok().filter(|_| options.ground) else { return };
        let corner = |[x, z]: Cell| {
            let DVec2 { x, y: z } = grid.bounds()[0] + DVec2::new(x.into(), z.into()) * grid.cell_size();
            DVec3::new(x, 0.0, z)
        };
        let mut ground = Part::new(PartKind::Ground, 0);
        for [[left, near], [right, far]] in rectangles(grid, |cell| grid.is_walkable(cell)) {
            ground.add_face(&[[left, near], [left, far], [right, far], [right, near]].map(corner));
        }

        // A wall runs for as long as the cells on its two sides differ. `cell` turns the grid for the second axis.
        let mut walls = Part::new(PartKind::Walls, 0);
        for cell in [|along, across| [along, across], |along, across| [across, along]] as [fn(i32, i32) -> Cell; 2] {
            let [length, rows] = cell(grid.size()[0], grid.size()[1]);
            for across in 0..=rows {
                let is_wall =
                    |along| grid.is_walkable(cell(along, across)) != grid.is_walkable(cell(along, across - 1));
                let mut start = 0;
                for end in (0..=length).filter(|&along| !is_wall(along)) {
                    if start < end {
                        walls.add_strip(&[cell(start, across), cell(end, across)].map(corner));
                    }
                    start = end + 1;
                }
            }
        }
        parts.extend([ground, walls]);
    }
}
