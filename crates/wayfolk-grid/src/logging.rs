//! Records where a grid has changed. Cells never get other numbers.

use glam::IVec2;
use wayfolk_core::map::Change;

use crate::Grid;
use crate::walls::Walls;

impl Grid {
    pub(crate) fn log_cell(&mut self, cell: IVec2, may_shorten: bool) {
        // Agents read only the log of the grid that the wide ones are derived from.
        if self.span == 1 {
            self.log.record_joined(self.change_of([cell; 2], may_shorten));
        }
    }

    /// Records each run of cells in a row that is about to be opened, or to be blocked.
    pub(crate) fn log_new_walls(&mut self, walls: &Walls) {
        let mut runs = Vec::<([IVec2; 2], bool)>::new();
        for cell in walls.differences(&self.walls) {
            match runs.last_mut() {
                Some(([_, last], opens)) if *last + IVec2::X == cell && *opens == walls.is_open(cell) => *last = cell,
                _ => runs.push(([cell; 2], walls.is_open(cell))),
            }
        }
        let changes: Vec<_> = runs.into_iter().map(|(cells, opens)| self.change_of(cells, opens)).collect();
        self.log.record_all(&changes);
    }

    fn change_of(&self, [first, last]: [IVec2; 2], may_shorten: bool) -> Change {
        // Each cell of a body's span beyond the first keeps its centre half a cell further from a wall.
        let widest = self.wide_grids.iter().map(|wide| wide.span).max().unwrap_or(1);
        let margin = f64::from(widest - 1) / 2.0;
        let ground = [first.as_dvec2() - margin, last.as_dvec2() + 1.0 + margin].map(|at| self.frame.to_world(at));
        Change { ground, renumbered: Change::NOWHERE, may_shorten }
    }
}
