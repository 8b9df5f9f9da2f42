//! The cells that a local search has reached: a small hash table that is emptied by forgetting it.

use crate::geometry::mix;

/// Twice the most nodes of any search.
const SIZE: usize = 1 << 13;
pub(super) const MOST_NODES: usize = SIZE / 2;

#[derive(Default)]
pub(super) struct Cells {
    /// A cell's hash, the search that reached it, and its node.
    entries: Vec<(u64, u32, u32)>,
    search: u32,
}

impl Cells {
    pub fn clear(&mut self) {
        self.search = self.search.wrapping_add(1);
        if self.search <= 1 {
            self.search = 1;
            self.entries.clear();
            self.entries.resize(SIZE, (0, 0, 0));
        }
    }

    /// The node of a cell, or else the position at which to [`insert`](Self::insert) one.
    pub fn find(&self, cell: [i32; 3]) -> Result<u32, (usize, u64)> {
        let [x, y, z] = cell.map(|part| u64::from(part as u32) & 0x1f_ffff);
        let key = mix([x << 42 | y << 21 | z]);
        let mut position = key as usize % SIZE;
        loop {
            match self.entries[position] {
                (_, search, _) if search != self.search => return Err((position, key)),
                (other, _, node) if other == key => return Ok(node),
                _ => position = (position + 1) % SIZE,
            }
        }
    }

    pub fn insert(&mut self, (position, key): (usize, u64), node: u32) {
        self.entries[position] = (key, self.search, node);
    }
}
