//! Everyone as the others see them during a step, and who is near whom.

use wayfolk_core::math::{clamp, max};
use wayfolk_core::sort::CompactSort;
use wayfolk_core::{AgentId, DVec2, Vec2};

use super::disc::{Disc, Kind};
use super::grid::{Entry, Grid};
use crate::lazy::make_room;

/// How many neighbours a body steers by. It also heeds all that it could touch.
const NEAREST: usize = 8;
/// More than this can touch only when they were put on top of each other.
pub(super) const MOST_NEIGHBORS: usize = 24;
/// Bodies that overlap by more than this share of their radii were put so.
pub(super) const HEAPED: f32 = 0.1;
/// A body whose reach is this many times the mean goes in a grid of its own, or every search would be as wide as it.
const LARGE: f32 = 2.0;
/// The row of a slot that is free.
pub(super) const NO_ROW: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Neighbor {
    /// The unit direction to it; zero if the two are on one spot.
    pub toward: Vec2,
    /// The sum of the radii.
    pub radii: f32,
    /// The room between the bodies, which is negative if they overlap.
    pub gap: f32,
    pub row: u32,
}

impl Neighbor {
    #[inline]
    pub fn new(own: &Disc, other: &Disc, row: u32) -> Self {
        let offset = (other.center() - own.center()).as_vec2();
        let distance = offset.length();
        let radii = own.radius + other.radius;
        let toward = if distance > 1e-9 { offset * distance.recip() } else { Vec2::ZERO };
        Self { toward, radii, gap: distance - radii, row }
    }
}

#[derive(Default)]
pub(crate) struct Neighborhood {
    /// By row, as they were after the last step.
    pub discs: Vec<Disc>,
    /// By slot: the generation of its id, and its row.
    pub(super) slots: Vec<[u32; 2]>,
    origin: DVec2,
    grids: [Grid; 2],
    /// Each group that has gathered round its goal, with the sum of their radii squared.
    gatherings: Vec<(u32, f32)>,
    /// Scratch for filling the grids.
    entries: Vec<Entry>,
}

impl Neighborhood {
    pub(super) fn reserve(&mut self, rows: usize) {
        make_room(&mut self.entries, rows);
        self.gatherings.reserve(64);
        self.grids[0].reserve(rows);
    }

    #[inline]
    pub fn row_of(&self, id: AgentId) -> Option<usize> {
        let &[generation, row] = self.slots.get(id.index() as usize)?;
        (generation == id.generation() && row != NO_ROW).then_some(row as usize)
    }

    /// The id of whoever has a slot now.
    pub fn id_in(&self, slot: u32) -> Option<AgentId> {
        let &[generation, row] = self.slots.get(slot as usize)?;
        (row != NO_ROW).then_some(AgentId::from_parts(slot, generation))
    }

    #[inline]
    pub fn disc_of(&self, id: AgentId) -> Option<&Disc> {
        self.row_of(id).map(|row| &self.discs[row])
    }

    /// Fills the grids from the discs.
    pub(super) fn index(&mut self) {
        let present = || (0..).zip(&self.discs).filter(|(_, disc)| disc.kind != Kind::Vacant);
        self.origin = present().next().map_or(DVec2::ZERO, |(_, disc)| disc.center());
        self.entries.clear();
        self.gatherings.clear();
        let mut total = 0.0;
        let mut longest = 0.0;
        for (row, disc) in present() {
            let ([x, z], reach) = relative(self.origin, disc.center(), disc.reach());
            self.entries.push(Entry { x, z, reach, row });
            total += f64::from(reach);
            longest = max(longest, reach);
            match self.gatherings.last_mut() {
                _ if !disc.is_gathered => {}
                Some((group, sum)) if *group == disc.group => *sum += disc.radius * disc.radius,
                _ => self.gatherings.push((disc.group, disc.radius * disc.radius)),
            }
        }
        self.gatherings.compact_sort_unstable_by_key(|&(group, sum)| (group, sum.to_bits()));
        self.gatherings.dedup_by(|next, first| {
            first.1 += if next.0 == first.0 { next.1 } else { 0.0 };
            next.0 == first.0
        });
        let mean = (total / self.entries.len().max(1) as f64) as f32;
        let mut small = self.entries.len();
        if longest > LARGE * mean {
            small = 0;
            for position in 0..self.entries.len() {
                if self.entries[position].reach <= LARGE * mean {
                    self.entries.swap(small, position);
                    small += 1;
                }
            }
        }
        self.grids[0].fill(&self.entries[..small], 1.5 * mean);
        self.grids[1].fill(&self.entries[small..], longest);
    }

    /// The sum of the squared radii of those of a group that have gathered round its goal.
    pub fn gathered(&self, group: u32) -> f32 {
        self.gatherings.binary_search_by_key(&group, |gathering| gathering.0).map_or(0.0, |at| self.gatherings[at].1)
    }

    pub(super) fn rows_by_place(&self) -> impl Iterator<Item = u32> {
        self.grids.iter().flat_map(Grid::rows)
    }

    /// Shows `visit` at least all the rows whose reach meets a circle, until that gives false.
    #[inline]
    fn rows_around(&self, center: DVec2, reach: f32, mut visit: impl FnMut(u32) -> bool) {
        let (center, reach) = relative(self.origin, center, reach);
        let mut visit_all = |rows: &[u32]| rows.iter().all(|&row| visit(row));
        _ = self.grids.iter().all(|grid| grid.around(center, reach, &mut visit_all));
    }

    /// Shows `visit` the other bodies on a disc's floor whose edges are within `range` of its centre, with their rows,
    /// until that gives false.
    #[inline]
    pub fn within(&self, own: &Disc, range: f32, mut visit: impl FnMut(usize, &Disc) -> bool) {
        self.rows_around(own.center(), range, |row| {
            let other = &self.discs[row as usize];
            let squared = other.center().distance_squared(own.center()) as f32;
            let is_near = squared <= (range + other.radius) * (range + other.radius);
            let counts = is_near && other.slot != own.slot && other.kind != Kind::Vacant;
            !(counts && own.shares_floor(other, squared)) || visit(row as usize, other)
        });
    }

    /// The same for at least all whose reach meets a circle, at any height.
    #[inline]
    pub fn around(&self, center: DVec2, range: f32, mut visit: impl FnMut(usize, &Disc) -> bool) {
        self.rows_around(center, range, |row| visit(row as usize, &self.discs[row as usize]));
    }

    /// The same for all that a body notices, or that notice it, with the gap to each.
    pub(super) fn in_reach(&self, own: &Disc, mut visit: impl FnMut(usize, &Disc, f32) -> bool) {
        self.rows_around(own.center(), own.reach(), |row| {
            let other = &self.discs[row as usize];
            let Neighbor { gap, radii, .. } = Neighbor::new(own, other, row);
            let counts = other.slot != own.slot && own.shares_floor(other, (gap + radii) * (gap + radii));
            !counts || visit(row as usize, other, gap)
        });
    }

    /// Fills `near`, nearest first, with the nearest few and with all for which `may_touch` holds.
    #[inline]
    pub(super) fn find(&self, own: &Disc, near: &mut Vec<Neighbor>, may_touch: impl Fn(&Neighbor) -> bool) {
        let mut found = [Neighbor::default(); 2 * MOST_NEIGHBORS];
        let mut count = 0;
        let mut heaped = 0;
        self.rows_around(own.center(), own.reach(), |row| {
            let other = &self.discs[row as usize];
            let neighbor = Neighbor::new(own, other, row);
            let distance = neighbor.gap + neighbor.radii;
            if count == found.len() {
                found.compact_sort_unstable_by(|a, b| a.gap.total_cmp(&b.gap).then(a.row.cmp(&b.row)));
                count = MOST_NEIGHBORS;
            }
            let counts = other.slot != own.slot && own.shares_floor(other, distance * distance);
            found[count] = neighbor;
            count += usize::from(counts);
            heaped += usize::from(counts & (neighbor.gap < -HEAPED * neighbor.radii));
            // In a heap, any of those on top will do, and a full scan would take the square of their number.
            heaped < MOST_NEIGHBORS
        });

        // For so few, counting the lesser keys is quicker than any sort that branches.
        let mut keys = [i32::MAX; 2 * MOST_NEIGHBORS];
        for (position, neighbor) in found[..count].iter().enumerate() {
            keys[position] = sort_key(neighbor.gap) & !0x3f | position as i32;
        }
        let padded = &keys[..count.next_multiple_of(8)];
        let mut order = [0u8; 2 * MOST_NEIGHBORS];
        for (position, key) in keys[..count].iter().enumerate() {
            order[padded.iter().map(|other| u32::from(other < key)).sum::<u32>() as usize] = position as u8;
        }
        near.clear();
        let sorted = order[..count.min(MOST_NEIGHBORS)].iter().map(|&position| found[usize::from(position)]);
        near.extend(sorted.enumerate().filter(|(rank, next)| *rank < NEAREST || may_touch(next)).map(|(_, next)| next));
    }
}

/// A circle as the grids hold it: near the origin, and grown by more than it loses by rounding to `f32`.
#[inline]
fn relative(origin: DVec2, center: DVec2, reach: f32) -> ([f32; 2], f32) {
    let [x, z] = (center - origin).to_array().map(|offset| clamp(offset, -1e15, 1e15) as f32);
    ([x, z], reach + (x.abs() + z.abs()) * f32::EPSILON)
}

/// Bits that order as the numbers do.
#[inline]
fn sort_key(number: f32) -> i32 {
    let bits = number.to_bits() as i32;
    bits ^ ((bits >> 31) as u32 >> 1) as i32
}
