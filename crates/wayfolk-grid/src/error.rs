//! Why a grid cannot be made or changed.

/// Why a grid cannot be made or changed. Nothing has changed.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// A setting is out of range.
    #[error("the {what} must be {requirement}")]
    Invalid {
        /// Its name.
        what: &'static str,
        /// What it may be.
        requirement: &'static str,
    },
    /// There would be too many cells.
    #[error("the grid would have {cells} cells; raise `max_cells`, which is {limit} and can be at most {HARD_LIMIT}")]
    TooLarge {
        /// How many.
        cells: u128,
        /// The setting `max_cells`.
        limit: u64,
    },
    /// A circle is not finite, or has a negative radius.
    #[error("circle {index} needs a finite centre and a finite radius of 0 or more")]
    InvalidCircle {
        /// Its place in the list.
        index: usize,
    },
    /// This cost is out of range.
    #[error("a cell's cost must be from 0.001 to 1000, but is {0:?}")]
    InvalidCost(f32),
    /// This end of some stairs is outside the level.
    #[error("stairs must join two cells of the level, but {0:?} is not one")]
    StairsOutside([i32; 3]),
}

/// With more cells, the cost of a path could overflow.
pub(crate) const HARD_LIMIT: u64 = 1 << 30;

pub(crate) fn require(holds: bool, what: &'static str, requirement: &'static str) -> Result<(), GridError> {
    if holds { Ok(()) } else { Err(GridError::Invalid { what, requirement }) }
}

pub(crate) fn check_size(sides: &[u64], max_cells: u64) -> Result<(), GridError> {
    let cells = sides.iter().fold(1, |cells: u128, &side| cells.saturating_mul(side.into()));
    let limit = max_cells.min(HARD_LIMIT);
    require(cells > 0, "grid", "at least one cell long on each axis")?;
    if cells <= limit.into() { Ok(()) } else { Err(GridError::TooLarge { cells, limit }) }
}
