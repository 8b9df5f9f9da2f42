//! The `[[cells]]` tables: round patches of a grid that are blocked or opened.

use wayfolk::{DVec2, DVec3, FromPoint, Grid};

use super::fields::{Fault, Field, Result, Span};

pub struct CellEdit {
    at: DVec3,
    radius: f64,
    is_blocked: bool,
    span: Span,
}

impl CellEdit {
    pub fn read(field: Field) -> Result<Self> {
        let table = field.table(&["at", "radius", "blocked"])?;
        let at = table.required("at")?;
        Ok(Self {
            at: at.point()?,
            radius: table.optional("radius", Field::amount)?.unwrap_or(0.0),
            is_blocked: table.optional("blocked", Field::flag)?.unwrap_or(true),
            span: at.span(),
        })
    }

    /// Changes the cell under its point, and each whose centre is within its radius. It fails if there is none.
    pub fn apply(&self, grid: &mut Grid) -> Result<()> {
        let center = DVec2::from_point(self.at);
        let last = DVec2::from(grid.size().map(f64::from)) - 1.0;
        let [low, high] = [-self.radius, self.radius]
            .map(|reach| ((center + reach - grid.bounds()[0]) / grid.cell_size()).clamp(DVec2::ZERO, last).as_ivec2());
        let near = (low.y..=high.y).flat_map(|z| (low.x..=high.x).map(move |x| [x, z]));
        let within = near.filter(|&cell| grid.center(cell).distance(center) <= self.radius);
        let cells: Vec<_> = within.chain(grid.cell_at(self.at)).collect();
        for &cell in &cells {
            if self.is_blocked { grid.block_cell(cell) } else { grid.unblock_cell(cell) }
        }
        if cells.is_empty() { Err(Fault::new(&self.span, "these cells are off the grid")) } else { Ok(()) }
    }
}
