//! Jump point search with block scans and no intermediate nodes (Harabor and Grastien, AAAI 2011 and ICAPS 2014).
//!
//! Of all shortest ways, it follows only those that *sweep* first and then run straight, turning only where a wall
//! beside them ends. With eight directions a sweep is diagonal. With four it runs along z, and the straights along x.
//! A sweep that leads away from the goal is put back in the queue, so open ground costs little.

use glam::IVec2;

use super::memory::{Frontier, Leap};
use super::steps::{DIAGONAL, Estimate, STRAIGHT};
use super::{Memory, Moves, Order};
use crate::walls::{READ, WAYS, Walls};
use crate::{Cell, Grid};

/// A tag is a way, and the sides on which a wall has just ended. A bookmark's is the way of its sweep.
const WAY: u8 = 3;
const LEFT: u8 = 4;
const RIGHT: u8 = 8;
/// How many steps a sweep takes before it may be put back.
const STINT: u32 = 16;

struct Search<'a, const DIAGONALS: bool> {
    walls: &'a Walls,
    frontier: Frontier<'a>,
    /// The goal's bit in each lane.
    goal_bits: [i64; 4],
    /// The leap that is being expanded.
    parent: u32,
}

impl Memory {
    /// Appends the cells of a shortest way, but for its start. False if there is none. The grid must have no costs.
    pub fn jump(
        &mut self,
        grid: &Grid,
        [start, goal]: [IVec2; 2],
        moves: Moves,
        turns: &mut Vec<IVec2>,
        cells: &mut Vec<Cell>,
    ) -> bool {
        let frontier = Frontier::new(self, grid.frame.window(), 1.0, Estimate::new(goal, moves, 1.0), Order::Rough);
        let (walls, goal_bits) = (&grid.walls, grid.walls.lanes.map(|lane| lane.bit(goal)));
        let frontier = match moves {
            Moves::Eight => Search::<true> { walls, frontier, goal_bits, parent: 0 }.run(start),
            Moves::Four => Search::<false> { walls, frontier, goal_bits, parent: 0 }.run(start),
        };
        let is_found = frontier.trace(goal, turns);
        for leg in turns.windows(2) {
            let (offset, sign) = ((leg[1] - leg[0]).abs(), (leg[1] - leg[0]).signum());
            let (sweep, length) =
                if moves == Moves::Eight { (sign, offset.min_element()) } else { (sign * IVec2::Y, offset.y) };
            let bend = leg[0] + sweep * length;
            let (straight, rest) = ((leg[1] - bend).signum(), (leg[1] - bend).abs().max_element());
            cells.extend((1..length + 1).map(|step| Cell::from(leg[0] + sweep * step)));
            cells.extend((1..rest + 1).map(|step| Cell::from(bend + straight * step)));
        }
        is_found
    }
}

impl<'a, const DIAGONALS: bool> Search<'a, DIAGONALS> {
    fn run(mut self, start: IVec2) -> Frontier<'a> {
        self.frontier.offer(Leap { cell: start, parent: 0, tag: 0, is_bookmark: false }, 0);
        self.frontier.pop();
        for way in 0..4 {
            if DIAGONALS || way % 2 == 0 {
                self.scan(start, way, 0);
            }
            if DIAGONALS || way % 2 == 1 {
                self.sweep(start, way, 0);
            }
        }
        while let Some((number, Leap { cell, tag, is_bookmark, .. }, cost)) = self.frontier.pop() {
            let way = usize::from(tag & WAY);
            self.parent = number;
            if is_bookmark {
                self.sweep(cell, way, cost);
                continue;
            }
            self.scan(cell, way, cost);
            let mut sides = tag & !WAY;
            while sides != 0 {
                let is_left = sides & LEFT != 0;
                let side = (way + if is_left { 3 } else { 1 }) % 4;
                sides &= sides - 1;
                if DIAGONALS {
                    self.scan(cell, side, cost);
                }
                self.sweep(cell, if is_left || !DIAGONALS { side } else { way }, cost);
            }
        }
        self.frontier
    }

    /// Runs straight on from a cell, to the goal, a wall, or the first cell beside which a wall has ended.
    #[inline(always)]
    fn scan(&mut self, cell: IVec2, way: usize, cost: u64) {
        let lane = &self.walls.lanes[way];
        let (start, mut bit) = (lane.bit(cell), lane.bit(cell));
        let (ahead, left, right, stop) = loop {
            let [left, ahead, right] = [-lane.right, 0, lane.right].map(|side| self.walls.read(bit + side));
            // Bit 0 is now the next cell.
            let [ahead, left, right] = [ahead >> 1, left >> 1 & !left, right >> 1 & !right];
            let stop = (!ahead | left | right).trailing_zeros();
            if stop < READ as u32 - 1 {
                break (ahead, left, right, stop);
            }
            bit += i64::from(READ - 1);
        };
        let length = (bit - start) as u64 + u64::from(stop) + 1;
        let to_goal = (self.goal_bits[way] - start) as u64;
        if to_goal <= length {
            self.frontier.finish(self.parent, cost + to_goal * STRAIGHT);
        } else if ahead >> stop & 1 == 1 {
            let tag = way as u8 + (left >> stop & 1) as u8 * LEFT + (right >> stop & 1) as u8 * RIGHT;
            let leap = Leap { cell: cell + WAYS[way] * length as i32, parent: self.parent, tag, is_bookmark: false };
            self.frontier.offer(leap, cost + length * STRAIGHT);
        }
    }

    /// Sweeps along `way`, or with diagonals between that and the next, and scans from each cell.
    #[inline(always)]
    fn sweep(&mut self, mut cell: IVec2, way: usize, mut cost: u64) {
        let (lane, right) = (self.walls.lanes[way], (way + 1) % 4);
        let (step, price) = if DIAGONALS { (WAYS[way] + WAYS[right], DIAGONAL) } else { (WAYS[way], STRAIGHT) };
        let (key, mut steps) = (cost + self.frontier.estimate.from(cell), 0);
        loop {
            let bit = lane.bit(cell);
            if self.walls.read(bit) & if DIAGONALS { self.walls.read(bit + lane.right) } else { 3 } & 3 != 3 {
                return;
            }
            (cell, cost, steps) = (cell + step, cost + price, steps + 1);
            self.scan(cell, if DIAGONALS { way } else { (way + 3) % 4 }, cost);
            self.scan(cell, right, cost);
            if steps % STINT == 0 && cost + self.frontier.estimate.from(cell) > key {
                return self
                    .frontier
                    .offer(Leap { cell, parent: self.parent, tag: way as u8, is_bookmark: true }, cost);
            }
        }
    }
}
