//! The grid: what it holds, and edits to single cells.

use std::fmt;
use std::sync::Arc;

use glam::{DVec2, IVec2};
use wayfolk_core::Point;
use wayfolk_core::map::ChangeLog;

use crate::clearance::WideGrid;
use crate::costs::{self, Change, CostRegions, Costs};
use crate::frame::Frame;
use crate::index::PathIndex;
use crate::islands::Islands;
use crate::sources::WallSources;
use crate::steps::{DIAGONAL, STRAIGHT, weighted};
use crate::walls::Walls;
use crate::{Cell, GridError};

/// Square cells in x and z, each a wall or walkable at some cost. It lies at height 0, and ignores the y of a point.
///
/// ```
/// # use wayfolk_grid::{Grid, GridSettings};
/// let mut grid = Grid::from_rows(&GridSettings::cells(3, 3), &[[0, 1, 0], [0, 1, 0], [0, 0, 0]])?;
/// assert_eq!(grid.path([0.5, 0.5], [2.5, 0.5]).length(), 6.0);
/// grid.unblock_cell([1, 0]);
/// assert_eq!(grid.path([0.5, 0.5], [2.5, 0.5]).length(), 2.0);
/// # Ok::<(), wayfolk_grid::GridError>(())
/// ```
#[derive(Clone)]
pub struct Grid {
    pub(crate) frame: Frame,
    pub(crate) walls: Walls,
    pub(crate) costs: Costs,
    /// Made when the first cost is set, and from then on updated by every edit.
    cost_regions: Option<CostRegions>,
    pub(crate) sources: WallSources,
    /// The grids for bodies wider than a cell.
    pub(crate) wide_grids: Vec<WideGrid>,
    /// How many cells wide the body is that this grid is for.
    pub(crate) span: i32,
    pub(crate) revision: u64,
    pub(crate) log: ChangeLog,
    /// The rows of walls that it was made with, copied at the first edit. Snapshots store the difference.
    pub(crate) base_rows: Option<Arc<[u8]>>,
    pub(crate) index: Option<PathIndex>,
    islands: Islands,
}

impl fmt::Debug for Grid {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Grid").field("size", &self.size()).field("bounds", &self.bounds()).finish_non_exhaustive()
    }
}

/// Grids are equal if they lie in the same place, and have the same walls and costs.
impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        self.frame == other.frame && self.walls == other.walls && self.costs.differences(&other.costs).next().is_none()
    }
}

impl Grid {
    pub(crate) fn assemble(frame: Frame, walls: Walls, sources: WallSources) -> Self {
        let islands = Islands::new(&walls);
        Self {
            frame,
            walls,
            costs: Costs::default(),
            cost_regions: None,
            sources,
            wide_grids: Vec::new(),
            span: 1,
            revision: 0,
            log: ChangeLog::default(),
            base_rows: None,
            index: None,
            islands,
        }
    }

    /// How many cells it has along x and along z.
    pub fn size(&self) -> [i32; 2] {
        self.frame.size.into()
    }

    /// The side of a cell.
    pub fn cell_size(&self) -> f64 {
        self.frame.cell_size
    }

    /// Its low and its high corner, as x and z.
    pub fn bounds(&self) -> [DVec2; 2] {
        self.frame.bounds()
    }

    /// Every cell, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        self.frame.window().cells().map(Cell::from)
    }

    /// The cell at a point. A cell includes its low edges, and the grid its whole outline; outside it there is none.
    pub fn cell_at(&self, point: impl Point) -> Option<Cell> {
        self.frame.cell_at(self.frame.to_grid(point)).map(Cell::from)
    }

    /// The x and z of a cell's centre.
    pub fn center(&self, cell: Cell) -> DVec2 {
        self.frame.center(cell.into())
    }

    /// Whether a cell is in the grid, and no wall.
    pub fn is_walkable(&self, cell: Cell) -> bool {
        self.walls.is_open(cell.into())
    }

    /// The number of a cell's island, or connected component. There is a path between two cells exactly if they are on
    /// the same one.
    pub fn island(&self, cell: Cell) -> Option<u32> {
        self.islands.of(&self.walls, cell.into())
    }

    /// How many islands there are. They are numbered from 0, and an edit may renumber them.
    pub fn island_count(&self) -> u32 {
        self.islands.count(&self.walls)
    }

    /// What a unit of distance costs in a cell. The default is 1.
    pub fn cost(&self, cell: Cell) -> f32 {
        let window = self.frame.window();
        if window.contains(cell.into()) { self.costs.get(window.index(cell.into())) } else { 1.0 }
    }

    /// Sets a cell's cost, from 0.001 to 1000. The cell keeps it while it is a wall. Outside the grid it does nothing.
    pub fn set_cost(&mut self, cell: Cell, cost: f32) -> Result<(), GridError> {
        if !costs::VALID.contains(&cost) {
            return Err(GridError::InvalidCost(cost));
        }
        self.store_cost(cell.into(), cost);
        Ok(())
    }

    /// Makes one cell a wall. Outside the grid it does nothing.
    pub fn block_cell(&mut self, cell: Cell) {
        self.set_open(cell.into(), false);
    }

    /// Makes one cell walkable. Outside the grid it does nothing.
    pub fn unblock_cell(&mut self, cell: Cell) {
        self.set_open(cell.into(), true);
    }

    /// Makes every cell walkable.
    pub fn unblock_all(&mut self) {
        self.replace_walls(Walls::open(self.frame.size));
    }

    /// The cost of the step between two neighbours, in the units of [`STRAIGHT`].
    pub(crate) fn step_cost(&self, from: Cell, to: Cell) -> u64 {
        let length = if from[0] == to[0] || from[1] == to[1] { STRAIGHT } else { DIAGONAL };
        weighted(length, [self.cost(from), self.cost(to)])
    }

    /// There are none while every cell costs 1.
    pub(crate) fn cost_regions(&self) -> Option<&CostRegions> {
        self.cost_regions.as_ref().filter(|_| !self.costs.is_uniform())
    }

    pub(crate) fn store_cost(&mut self, cell: IVec2, cost: f32) {
        let window = self.frame.window();
        if window.contains(cell) && self.costs.get(window.index(cell)) != cost {
            let change = Change { old: Some(self.costs.get(window.index(cell))), new: Some(cost) };
            self.costs.set(window.area(), window.index(cell), cost);
            let cost_regions = self.cost_regions.get_or_insert_with(|| CostRegions::new(&self.walls));
            if self.walls.is_open(cell) {
                cost_regions.apply_edit(&self.walls, &self.costs, cell, change);
            }
            self.revision += 1;
            self.log_cell(cell, change.new < change.old);
            for wide in &mut self.wide_grids {
                wide.apply_cost_edit(cell, cost);
            }
        }
    }

    pub(crate) fn set_open(&mut self, cell: IVec2, open: bool) {
        if self.frame.window().contains(cell) && self.walls.is_open(cell) != open {
            self.keep_base();
            self.walls.flip(cell);
            if let Some(cost_regions) = &mut self.cost_regions {
                cost_regions.apply_wall_edit(&self.walls, &self.costs, cell);
            }
            self.islands.invalidate(cell);
            if let Some(index) = &mut self.index {
                index.note_flip(cell);
            }
            self.revision += 1;
            self.log_cell(cell, open);
            for wide in &mut self.wide_grids {
                wide.apply_wall_edit(&self.walls, cell);
            }
        }
    }

    pub(crate) fn replace_walls(&mut self, walls: Walls) {
        debug_assert_eq!(walls.window, self.frame.window());
        if walls != self.walls {
            self.keep_base();
            if let Some(index) = &mut self.index {
                for cell in walls.differences(&self.walls) {
                    index.note_flip(cell);
                }
            }
            if let Some(cost_regions) = &mut self.cost_regions {
                for cell in walls.differences(&self.walls) {
                    cost_regions.apply_wall_edit(&walls, &self.costs, cell);
                }
            }
            self.log_new_walls(&walls);
            self.islands = Islands::new(&walls);
            self.walls = walls;
            self.revision += 1;
            self.wide_grids.iter_mut().for_each(WideGrid::invalidate);
        }
    }
}
