//! Why a grid cannot be made or changed.

/// Why a grid cannot be made or changed. Nothing has changed.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum GridError {
    #[error("the {what} must be {requirement}")]
    Invalid { what: &'static str, requirement: &'static str },
    #[error("the grid would have {cells} cells; raise `max_cells`, which is {limit} and can be at most {HARD_LIMIT}")]
    TooLarge { cells: u128, limit: u64 },
    #[error("circle {index} needs a finite centre and a finite radius of 0 or more")]
    InvalidCircle { index: usize },
    #[error("a cell's cost must be from 0.001 to 1000, but is {0:?}")]
    InvalidCost(f32),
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
