//! The corners of a grid, and which of them a cell sees.
//!
//! A *corner* is an open cell diagonally beside the corner of a wall. A path that heads into one of the four quarters
//! turns only at the corners whose walls lie beside it, and not ahead. A cell *sees* such a corner if the parallelogram
//! of shortest ways between them holds no wall and no other such corner. Some shortest path leads from each corner to one
//! that it sees, and each such leg may be walked in any order.

use glam::IVec2;

use super::legs::octile;
use crate::walls::{READ, WAYS, Walls, ones};

/// Corners are numbered row by row, and counted in blocks of this many cells.
const BLOCK: i32 = 32;

pub(super) struct Corners {
    pub cells: Vec<IVec2>,
    /// For each block, the number of its first corner, and a bit for each cell that is one.
    blocks: Vec<[u32; 2]>,
    blocks_in_a_row: usize,
    /// The walls, with the corners as walls too: first those for the quarters that begin at even ways, then for odd.
    stops: [Walls; 2],
}

/// The scans along one way from each cell of a diagonal.
struct Scan<'a> {
    stops: &'a Walls,
    /// The bit of the first cell ahead, and how that changes from one scan to the next.
    bit: i64,
    stride: i64,
    /// What lies this far ahead, or farther, is hidden.
    limit: i32,
}

impl Corners {
    pub fn of(walls: &Walls) -> Self {
        let (lane, size) = (walls.lanes[0], walls.window.size);
        let (mut cells, mut blocks, mut stops) = (Vec::new(), Vec::new(), [walls.clone(), walls.clone()]);
        for first in (0..size.y).flat_map(|z| (0..size.x).step_by(BLOCK as usize).map(move |x| IVec2::new(x, z))) {
            // Each read covers a cell more than the block on either side.
            let [low, own, high] = [-1, 0, 1].map(|row| walls.read(lane.bit(first) - 1 + row * lane.right));
            let within = own >> 1 & ((1 << (size.x - first.x).min(BLOCK)) - 1);
            let [[low_left, low_right], [high_left, high_right]] =
                [low, high].map(|row| [own & !row, (own & !row) >> 2].map(|walled| within & row >> 1 & walled));
            let kinds = [low_right | high_left, low_left | high_right];
            let cells_of = |bits| ones(bits).map(|offset| first + IVec2::X * offset);
            blocks.push([cells.len() as u32, (kinds[0] | kinds[1]) as u32]);
            cells.extend(cells_of(kinds[0] | kinds[1]));
            stops.iter_mut().zip(kinds).for_each(|(stops, bits)| cells_of(bits).for_each(|cell| stops.flip(cell)));
        }
        Self { cells, blocks_in_a_row: blocks.len() / size.y as usize, blocks, stops }
    }

    pub fn bytes(&self) -> u64 {
        (size_of_val(&self.cells[..]) + size_of_val(&self.blocks[..])) as u64 + self.stops[0].window.area() as u64
    }

    #[inline]
    pub fn number(&self, corner: IVec2) -> u32 {
        let corner = corner.as_uvec2();
        let [first, bits] = self.blocks[corner.y as usize * self.blocks_in_a_row + (corner.x / BLOCK as u32) as usize];
        first + (bits & ((1 << (corner.x % BLOCK as u32)) - 1)).count_ones()
    }

    pub fn length(&self, a: u32, b: u32) -> u64 {
        octile(self.cells[a as usize], self.cells[b as usize])
    }

    /// Calls `see` with each corner that a path from a cell may first turn at. One may come more than once.
    #[inline]
    pub fn look(&self, walls: &Walls, from: IVec2, mut see: impl FnMut(IVec2)) {
        for way in 0..4 {
            match self.stops[way % 2].is_open(from) {
                true => self.sweep(walls, from, way, &mut see),
                false if way < 2 => see(from),
                false => {}
            }
        }
    }

    /// Calls `see` with each corner that a path may go on to, once it has turned at a corner.
    pub fn neighbors(&self, walls: &Walls, corner: IVec2, mut see: impl FnMut(IVec2)) {
        for way in 0..4 {
            let is_beside = !self.stops[way % 2].is_open(corner);
            self.sweep(walls, corner, way, |seen| {
                if is_beside || seen.cmpeq(corner).any() {
                    see(seen);
                }
            });
        }
    }

    /// Looks into the quarter between a way and the next.
    #[inline]
    fn sweep(&self, walls: &Walls, mut cell: IVec2, way: usize, mut see: impl FnMut(IVec2)) {
        let (stops, ways) = (&self.stops[way % 2], [way, (way + 1) % 4]);
        let (diagonal, right) = (WAYS[ways[0]] + WAYS[ways[1]], walls.lanes[way].right);
        let mut scans = ways.map(|way| {
            let lane = &walls.lanes[way];
            Scan { stops, bit: lane.bit(cell) + 1, stride: lane.bit(diagonal) - lane.bit(IVec2::ZERO), limit: i32::MAX }
        });
        loop {
            let own = scans[0].bit - 1;
            for (scan, way) in scans.iter_mut().zip(ways) {
                if let Some(stop) = scan.next_stop().filter(|&bit| walls.read(bit) & 1 == 1) {
                    see(cell + WAYS[way] * (stop - scan.bit + 1) as i32);
                }
                scan.bit += scan.stride;
            }
            if walls.read(own) & walls.read(own + right) & 3 != 3 {
                return;
            }
            cell += diagonal;
            if stops.read(own + right + 1) & 1 == 0 {
                return see(cell);
            }
        }
    }
}

impl Scan<'_> {
    /// The bit of the wall or the corner ahead, unless it is hidden.
    #[inline]
    fn next_stop(&mut self) -> Option<i64> {
        let mut run = 0;
        loop {
            let open = (self.stops.read(self.bit + i64::from(run)).trailing_ones() as i32).min(READ);
            run += open;
            if run >= self.limit {
                return None;
            }
            if open < READ {
                self.limit = run;
                return Some(self.bit + i64::from(run));
            }
        }
    }
}
