//! What a grid's cells are drawn as.

use wayfolk_grid::{Cell, Grid};

/// What a cell is drawn as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ground {
    Plain,
    Cheap,
    Costly,
    Wall,
}

impl Ground {
    pub fn of(grid: &Grid, cell: Cell) -> Self {
        match grid.cost(cell) {
            _ if !grid.is_walkable(cell) => Self::Wall,
            1.0 => Self::Plain,
            ..1.0 => Self::Cheap,
            _ => Self::Costly,
        }
    }
}
