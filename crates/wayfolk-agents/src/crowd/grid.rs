//! A spatial hash: a square grid wrapped onto a table, so that memory follows the number of bodies and not their extent.

use wayfolk_core::math::max;

use crate::lazy::make_room;

/// A body's circle of reach, relative to the crowd's origin.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Entry {
    pub x: f32,
    pub z: f32,
    pub reach: f32,
    pub row: u32,
}

#[derive(Default)]
pub(super) struct Grid {
    /// In the order of the buckets.
    entries: Vec<Entry>,
    /// Where each bucket begins in `entries`, and where the last ends.
    starts: Vec<u32>,
    /// The table is `1 << side` buckets wide and deep.
    side: u32,
    cells_per_unit: f32,
    longest_reach: f32,
}

impl Grid {
    pub fn reserve(&mut self, bodies: usize) {
        make_room(&mut self.entries, bodies);
        make_room(&mut self.starts, (1 << (2 * side_for(bodies))) + 1);
    }

    /// A counting sort into buckets.
    pub fn fill(&mut self, entries: &[Entry], cell: f32) {
        self.cells_per_unit = 1.0 / max(cell, 1e-6);
        self.side = side_for(entries.len());
        let mut starts = std::mem::take(&mut self.starts);
        starts.clear();
        starts.resize((1 << (2 * self.side)) + 1, 0);
        let mut longest_reach = 0.0;
        for entry in entries {
            starts[self.bucket_of(entry)] += 1;
            longest_reach = max(longest_reach, entry.reach);
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        self.entries.resize(entries.len(), Entry::default());
        for entry in entries.iter().rev() {
            let start = &mut starts[self.bucket_of(entry)];
            *start -= 1;
            self.entries[*start as usize] = *entry;
        }
        self.starts = starts;
        self.longest_reach = longest_reach;
    }

    /// The rows in the order of where they stand.
    pub fn rows(&self) -> impl Iterator<Item = u32> {
        self.entries.iter().map(|entry| entry.row)
    }

    /// Gives `visit` the rows whose reach meets a circle, some at a time, until that gives false.
    #[inline]
    pub fn around(&self, [x, z]: [f32; 2], reach: f32, visit: &mut impl FnMut(&[u32]) -> bool) -> bool {
        if self.entries.is_empty() {
            return true;
        }
        let range = reach + self.longest_reach;
        let mask = (1u32 << self.side) - 1;
        let [[first_x, columns], [first_z, lines]] = [x, z].map(|middle| {
            let first = self.cell_of(middle - range);
            [first & mask, self.cell_of(middle + range).wrapping_sub(first).min(mask) + 1]
        });
        // The columns may wrap round the edge of the table.
        let end_x = first_x + columns;
        let spans = [[first_x, end_x.min(mask + 1)], [0, end_x.saturating_sub(mask + 1)]];
        let mut found = [0; 32];
        let mut count = 0;
        for &[first, end] in &spans[..1 + usize::from(end_x > mask + 1)] {
            for line in (0..lines).map(|line| ((first_z + line) & mask) << self.side) {
                let [first, end] = [first, end].map(|column| self.starts[(line + column) as usize] as usize);
                for entry in &self.entries[first..end] {
                    // Whether a body is in reach is a toss-up, so they are sifted with no branch on that.
                    let (dx, dz, within) = (entry.x - x, entry.z - z, entry.reach + reach);
                    found[count % found.len()] = entry.row;
                    count += usize::from(dx * dx + dz * dz <= within * within);
                    if count == found.len() && !visit(&found[..std::mem::take(&mut count)]) {
                        return false;
                    }
                }
            }
        }
        visit(&found[..count])
    }

    /// The offset makes the cast round down, and keeps the number far from wrapping.
    #[inline]
    fn cell_of(&self, coordinate: f32) -> u32 {
        (f64::from(coordinate * self.cells_per_unit) + 1_073_741_824.0) as i32 as u32
    }

    #[inline]
    fn bucket_of(&self, entry: &Entry) -> usize {
        let mask = (1 << self.side) - 1;
        ((self.cell_of(entry.z) & mask) << self.side | self.cell_of(entry.x) & mask) as usize
    }
}

/// At least one bucket for each body.
fn side_for(bodies: usize) -> u32 {
    (u64::BITS - (bodies as u64).leading_zeros()).div_ceil(2)
}
