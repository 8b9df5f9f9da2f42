//! Legs: ways between two cells that run diagonally and then straight.

use glam::IVec2;

use crate::Cell;
use crate::search::{DIAGONAL, STRAIGHT};
use crate::walls::{WAYS, Walls};

#[inline]
pub(super) fn octile(a: IVec2, b: IVec2) -> u64 {
    let offset = (a - b).abs().as_uvec2();
    u64::from(offset.max_element()) * STRAIGHT + u64::from(offset.min_element()) * (DIAGONAL - STRAIGHT)
}

/// The step and the number of steps of each of a leg's two parts.
#[inline]
fn parts(from: IVec2, to: IVec2) -> [(IVec2, i32); 2] {
    let (sign, diagonals) = ((to - from).signum(), (to - from).abs().min_element());
    let rest = to - from - sign * diagonals;
    [(sign, diagonals), (rest.signum(), rest.abs().max_element())]
}

pub(super) fn is_clear(walls: &Walls, from: IVec2, to: IVec2) -> bool {
    let [(diagonal, diagonals), (straight, rest)] = parts(from, to);
    let steps_diagonally = |way: usize, cell: IVec2| {
        let (lane, bit) = (&walls.lanes[way], walls.lanes[way].bit(cell));
        walls.read(bit) & walls.read(bit + lane.right) & 3 == 3
    };
    let sweep = (0..4).find(|&way| WAYS[way] + WAYS[(way + 1) % 4] == diagonal);
    let way = WAYS.iter().position(|&way| way == straight);
    way.is_none_or(|way| walls.run(from + diagonal * diagonals, way, true, rest + 1) > rest)
        && sweep.is_none_or(|way| (0..diagonals).all(|step| steps_diagonally(way, from + diagonal * step)))
}

/// Appends a leg's cells, but for its start.
#[inline]
pub(super) fn add_leg(mut from: IVec2, to: IVec2, cells: &mut Vec<Cell>) {
    for (step, count) in parts(from, to) {
        cells.extend((0..count).map(|_| {
            from += step;
            Cell::from(from)
        }));
    }
}
