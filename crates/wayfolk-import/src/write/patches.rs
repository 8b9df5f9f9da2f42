//! A grid as few rectangles, for drawing.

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

/// The low and high corners of rectangles that cover just the cells that pass: runs along x, joined along z where
/// they match.
pub(super) fn patches(grid: &Grid, passes: impl Fn(Cell) -> bool) -> Vec<[Cell; 2]> {
    let ([width, depth], mut patches, mut growing) = (grid.size(), Vec::<[Cell; 2]>::new(), Vec::<usize>::new());
    for z in 0..depth {
        let (mut above, mut start) = (std::mem::take(&mut growing).into_iter().peekable(), 0);
        for end in (0..=width).filter(|&x| x == width || !passes([x, z])) {
            while above.next_if(|&patch| patches[patch][0][0] < start).is_some() {}
            if let Some(patch) = above.next_if(|&patch| patches[patch].map(|[x, _]| x) == [start, end]) {
                patches[patch][1][1] += 1;
                growing.push(patch);
            } else if start < end {
                growing.push(patches.len());
                patches.push([[start, z], [end, z + 1]]);
            }
            start = end + 1;
        }
    }
    patches
}
