//! What a grid offers agents beyond its ground.

use crate::walls::DIRECTIONS;
use glam::DVec3;
use glam::{DVec2, IVec2};
use wayfolk_core::Point;
use wayfolk_core::map::{ChangeLog, Costs, Edits, WallMargin};
use wayfolk_core::math::{clamp, max};
use wayfolk_core::{Body, Place, Traveler};

use crate::Grid;
use crate::walls::is_wall_in_packed;

/// In cells. It is under a half, so that a body still fits through a passage one cell wide.
const MAX_WALL_MARGIN: f64 = 0.45;

impl WallMargin for Grid {
    /// Each cell of a body's span beyond the first already keeps it half a cell from the walls.
    fn wall_margin(&self, body: Body) -> f64 {
        let span = self.span_for(body.radius.into()).unwrap_or(1);
        clamp(
            f64::from(body.radius) - f64::from(span - 1) * self.cell_size() / 2.0,
            0.0,
            MAX_WALL_MARGIN * self.cell_size(),
        )
    }
}

impl Edits for Grid {
    fn log(&self) -> &ChangeLog {
        &self.log
    }

    /// It is a cell that was blocked since the grid was made, with the two's islands beside it.
    fn obstruction(&self, traveler: Traveler<'_>, from: Place, goal: DVec3) -> Option<DVec3> {
        /// How many cells beyond the two it looks, and the most that it looks at.
        const BEYOND: f64 = 32.0;
        const MOST_CELLS: usize = 1 << 18;
        let (base, grid) = (self.base_rows.as_ref()?, self.for_radius(traveler.body.radius).ok()?);
        let island = |point: DVec3| grid.island(grid.cell_at(point)?);
        let [own, theirs] = [island(from.point())?, island(goal)?];
        let [a, b] = [from.point(), goal].map(|point| self.frame.to_grid(point));
        let least = DVec2::select(a.cmplt(b), a, b);
        let cells = self.frame.window_over([least - BEYOND, a + b - least + BEYOND]).cells().take(MOST_CELLS);
        let is_new_wall = |&cell: &IVec2| {
            !self.walls.is_open(cell) && !is_wall_in_packed(base, self.frame.size.x as u32, cell.into())
        };
        let reach = self.cell_size() * f64::from(grid.span);
        let beside = cells.filter(is_new_wall).filter_map(|cell| {
            let middle = self.frame.center(cell);
            let around = DIRECTIONS.map(|direction| (middle + direction.as_dvec2() * reach).coordinates());
            around.iter().find(|&&point| island(point) == Some(theirs))?;
            around.into_iter().find(|&point| island(point) == Some(own))
        });
        let detour = |point: &DVec3| point.distance(from.point()) + point.distance(goal);
        beside.min_by(|a, b| detour(a).total_cmp(&detour(b)))
    }

    fn may_clear(&self, traveler: Traveler<'_>, place: Place) -> bool {
        let radius = f64::from(traveler.body.radius);
        let (Some(base), Ok(span)) = (&self.base_rows, self.span_for(radius)) else { return false };
        // A path that falls short ends at the centre of a cell, so the body counts as filling its cells.
        let reach = f64::from(span) / 2.0 + radius / self.cell_size();
        let at = self.frame.to_grid(place);
        self.frame.window_over([at - reach, at + reach]).cells().any(|cell| {
            !self.walls.is_open(cell)
                && !is_wall_in_packed(base, self.frame.size.x as u32, cell.into())
                && at.clamp(cell.as_dvec2(), cell.as_dvec2() + 1.0).distance(at) <= reach
        })
    }
}

impl Costs for Grid {
    /// Walls keep their costs, and count too.
    fn range(&self, _: Traveler<'_>) -> [f32; 2] {
        self.costs.range()
    }

    fn highest(&self, traveler: Traveler<'_>, from: Place, to: DVec3) -> f32 {
        let Ok(grid) = self.for_radius(traveler.body.radius) else { return 1.0 };
        let (start, end) = (grid.frame.to_grid(from), grid.frame.to_grid(to));
        let first = grid.cheapest_at(start).map_or(1.0, |cell| grid.cost(cell.into()));
        grid.costs_along(start, end).map(|(_, cost)| cost).fold(first, max)
    }
}
