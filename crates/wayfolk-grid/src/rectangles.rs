//! Covers a grid's cells with few rectangles.

use crate::{Cell, Grid};

/// The low and high corners of rectangles that cover just the cells that pass: runs along x, joined along z where
/// they match.
pub fn rectangles(grid: &Grid, passes: impl Fn(Cell) -> bool) -> Vec<[Cell; 2]> {
    let [width, depth] = grid.size();
    let mut rectangles = Vec::<[Cell; 2]>::new();
    // The rectangles that reach the latest row, from left to right.
    let mut growing = Vec::<usize>::new();
    for z in 0..depth {
        let mut above = std::mem::take(&mut growing).into_iter().peekable();
        let mut start = 0;
        for end in (0..=width).filter(|&x| x == width || !passes([x, z])) {
            // The run is `start..end`. Extend the rectangle above it if that has the same ends, or else begin a new
            // one.
            let x_range = |index: usize| rectangles[index].map(|[x, _]| x);
            while above.next_if(|&index| x_range(index)[0] < start).is_some() {}
            if let Some(index) = above.next_if(|&index| x_range(index) == [start, end]) {
                let [_, [_, far]] = &mut rectangles[index];
                *far += 1;
                growing.push(index);
            } else if start < end {
                growing.push(rectangles.len());
                rectangles.push([[start, z], [end, z + 1]]);
            }
            start = end + 1;
        }
    }
    rectangles
}
