//! What a grid offers agents beyond its ground.

use wayfolk_core::Body;
use wayfolk_core::map::{ChangeLog, Edits, WallMargin};
use wayfolk_core::math::clamp;

use crate::Grid;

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
}
