//! Everyone as the others see them during a step, and who is near whom.
//!
//! A square grid is wrapped onto a table, so memory follows the number of agents and not their extent.

use wayfolk_core::math::{max, min};
use wayfolk_core::{AgentId, DVec2, Vec2};

use super::right_of_way::Claim;
use crate::world::make_room;

/// How many neighbours an agent steers by. It also heeds all that it could touch in this step.
const NEAREST: usize = 8;
/// More than this can touch only when they were put on top of each other.
pub(super) const MOST_TOUCHING: usize = 24;
/// Floor that rises more steeply than this between two bodies is not one floor.
const STEEPEST: f32 = 1.5;

/// The room that a body takes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Disc {
    pub at: DVec2,
    pub y: f32,
    pub height: f32,
    pub radius: f32,
    /// Two bodies notice each other within the sum of these.
    pub reach: f32,
    pub slot: u32,
}

/// What a body is doing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Member {
    pub id: AgentId,
    pub velocity: Vec2,
    /// The velocity that it would take if those that it outranks made way.
    pub wish: Vec2,
    pub claim: Claim,
    pub own_rank: u64,
    /// A hash of what it is heading for, or has settled at.
    pub goal: u32,
    pub opposition: f32,
    pub heading: Vec2,
    pub is_settled: bool,
    /// Whether it does its share of avoiding.
    pub gives_way: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Listing {
    pub disc: Disc,
    pub member: Member,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Neighbor {
    pub slot: u32,
    /// The unit direction to it; zero if the two are on one spot.
    pub toward: DVec2,
    /// The sum of the radii.
    pub radii: f64,
    /// The room between the bodies, which is negative if they overlap.
    pub gap: f64,
}

#[derive(Default)]
pub(crate) struct Bodies {
    /// By slot.
    pub listings: Vec<Option<Listing>>,
    /// In the order of the buckets.
    discs: Vec<Disc>,
    members: Vec<Member>,
    /// By slot, the position in those.
    positions: Vec<u32>,
    /// Where each bucket begins in `discs`, and where the last ends.
    starts: Vec<u32>,
    /// The table is `1 << side` buckets wide and deep.
    side: u32,
    cells_per_unit: f64,
    longest_reach: f32,
    /// Each goal that anyone has settled at, with the sum of their radii squared, in millionths.
    gatherings: Vec<(u32, u64)>,
}

impl Bodies {
    /// Makes room for a world of this many slots, so that no step has to.
    pub fn reserve(&mut self, slots: usize) {
        make_room(&mut self.listings, slots);
        make_room(&mut self.discs, slots);
        make_room(&mut self.members, slots);
        make_room(&mut self.positions, slots);
        make_room(&mut self.gatherings, slots);
        make_room(&mut self.starts, (1 << (2 * side_for(slots))) + 1);
    }

    pub fn index(&mut self) {
        let (mut count, mut reaches) = (0, 0.0);
        self.gatherings.clear();
        self.longest_reach = 0.0;
        for slot in 0..self.listings.len() {
            let Some(Listing { disc, member: Member { claim, own_rank, goal, is_settled, .. } }) = self.listings[slot]
            else {
                continue;
            };
            if claim.is_taken_over() {
                let source = self.listings.get(claim.source as usize).and_then(Option::as_ref);
                let claim = claim.resolved(source.map_or(0, |source| source.member.own_rank), slot as u32, own_rank);
                self.listings[slot].iter_mut().for_each(|listing| listing.member.claim = claim);
            }
            self.gatherings.extend(is_settled.then(|| (goal, u64::from((disc.radius * disc.radius * 1e6) as u32))));
            (count, reaches) = (count + 1, reaches + f64::from(disc.reach));
            self.longest_reach = max(self.longest_reach, disc.reach);
        }
        self.gatherings.sort_unstable();
        self.gatherings.dedup_by(|next, first| {
            first.1 += if next.0 == first.0 { next.1 } else { 0 };
            next.0 == first.0
        });

        self.cells_per_unit = 1.0 / max(1e-6, (reaches / count as f64 + f64::from(self.longest_reach)) * 0.7);
        self.side = side_for(count);
        self.sort_into_buckets(count);
    }

    fn sort_into_buckets(&mut self, count: usize) {
        let mut starts = std::mem::take(&mut self.starts);
        starts.clear();
        starts.resize((1 << (2 * self.side)) + 1, 0);
        let present = self.listings.iter().flatten().map(|listing| &listing.disc);
        present.clone().for_each(|disc| starts[self.bucket_at(disc.at)] += 1);
        starts.iter_mut().fold(0, |total, start| {
            *start += total;
            *start
        });
        self.discs.resize(count, Disc::default());
        for disc in present.rev() {
            let start = &mut starts[self.bucket_at(disc.at)];
            *start -= 1;
            self.discs[*start as usize] = *disc;
        }
        self.starts = starts;
        self.positions.resize(self.listings.len(), 0);
        self.members.clear();
        for (position, disc) in (0..).zip(&self.discs) {
            self.positions[disc.slot as usize] = position;
            self.members.extend(self.listings[disc.slot as usize].as_ref().map(|listing| listing.member));
        }
    }

    pub fn slots_by_place(&self) -> impl Iterator<Item = usize> {
        self.discs.iter().map(|disc| disc.slot as usize)
    }

    #[inline]
    pub fn member(&self, slot: u32) -> &Member {
        &self.members[self.positions[slot as usize] as usize]
    }

    /// The sum of the squared radii of those that have settled at a goal.
    pub fn settled_at(&self, goal: u32) -> f64 {
        let found = self.gatherings.binary_search_by_key(&goal, |gathering| gathering.0);
        found.map_or(0.0, |position| self.gatherings[position].1 as f64 / 1e6)
    }

    /// Shows `visit` the others on a body's floor that it notices, until that gives false.
    #[inline]
    pub fn around<'a>(&'a self, own: &Disc, mut visit: impl FnMut(&'a Disc) -> bool) {
        let (range, mask) = (f64::from(own.reach + self.longest_reach), (1 << self.side) - 1);
        let [[x, z], [last_x, last_z]] = [own.at - range, own.at + range].map(|corner| self.cell_at(corner));
        let [columns, rows] = [last_x.wrapping_sub(x), last_z.wrapping_sub(z)].map(|more| more.min(mask) + 1);
        let (first, end) = (x & mask, (x & mask) + columns);
        let spans = [[first, end.min(mask + 1)], [0, end.saturating_sub(mask + 1)]];
        let mut visit_all = |found: &[u32]| {
            let shares_floor = |other: &Disc| other.slot != own.slot && own.shares_floor(other);
            found
                .iter()
                .map(|&position| &self.discs[position as usize])
                .all(|other| !shares_floor(other) || visit(other))
        };
        // Whether a body is in reach is a toss-up, so they are sifted with no branch on that.
        let (mut found, mut count) = ([0; 64], 0);
        for &[first, end] in &spans[..1 + usize::from(end > mask + 1)] {
            for row in (0..rows).map(|row| (z.wrapping_add(row) & mask) << self.side) {
                for position in self.starts[(row + first) as usize]..self.starts[(row + end) as usize] {
                    let other = &self.discs[position as usize];
                    let reach = f64::from(own.reach + other.reach);
                    found[count] = position;
                    count += usize::from(other.at.distance_squared(own.at) < reach * reach);
                    if count == found.len() && !visit_all(&found[..std::mem::take(&mut count)]) {
                        return;
                    }
                }
            }
        }
        visit_all(&found[..count]);
    }

    /// Fills `near`, nearest first, with the nearest few and with all whose gap is below `touching`.
    pub fn find_neighbors(&self, own: &Disc, touching: f64, near: &mut Vec<Neighbor>) {
        let (mut found, mut keys, mut count) = ([own; 2 * MOST_TOUCHING], [0; 2 * MOST_TOUCHING], 0);
        let mut heaped = 0;
        self.around(own, |other| {
            let radii = own.radius + other.radius;
            let gap = (other.at.distance_squared(own.at) as f32).sqrt() - radii;
            if count == found.len() {
                keys.sort_unstable();
                let kept: [_; MOST_TOUCHING] = std::array::from_fn(|rank| found[usize::from(keys[rank] as u8)]);
                found[..MOST_TOUCHING].copy_from_slice(&kept);
                (0..).zip(&mut keys).for_each(|(position, key)| *key = *key & !0xff | position);
                count = MOST_TOUCHING;
            }
            (found[count], keys[count]) = (other, sort_key(gap) & !0xff | count as u32);
            (count, heaped) = (count + 1, heaped + usize::from(gap < -0.1 * radii));
            // In a heap, any of those on top will do, and a full scan would take the square of their number.
            heaped < MOST_TOUCHING
        });
        let mut sorted = [0; 2 * MOST_TOUCHING];
        // For so few, counting the lesser keys is quicker than any sort that branches.
        let keys = &keys[..count];
        keys.iter()
            .for_each(|key| sorted[keys.iter().map(|other| u32::from(other < key)).sum::<u32>() as usize] = *key as u8);
        let neighbors =
            sorted[..count.min(MOST_TOUCHING)].iter().map(|&position| own.neighbor(found[usize::from(position)]));
        near.clear();
        near.extend(
            neighbors.enumerate().take_while(|(rank, next)| *rank < NEAREST || next.gap <= touching).map(|pair| pair.1),
        );
    }

    #[inline]
    fn cell_at(&self, point: DVec2) -> [u64; 2] {
        (point * self.cells_per_unit).to_array().map(|cells| (cells as i64).saturating_sub((cells < 0.0).into()) as u64)
    }

    fn bucket_at(&self, point: DVec2) -> usize {
        let [x, z] = self.cell_at(point).map(|cell| cell & ((1 << self.side) - 1));
        (z << self.side | x) as usize
    }
}

impl Disc {
    #[inline]
    fn neighbor(&self, other: &Self) -> Neighbor {
        let (offset, radii) = (other.at - self.at, f64::from(self.radius) + f64::from(other.radius));
        let distance = offset.length();
        let toward = if distance > 1e-9 { offset * distance.recip() } else { DVec2::ZERO };
        Neighbor { slot: other.slot, toward, radii, gap: distance - radii }
    }

    #[inline]
    fn shares_floor(&self, other: &Self) -> bool {
        let (rise, step) = (other.y - self.y, 0.4 * min(self.height, other.height));
        let beyond_step = rise.abs() - step;
        beyond_step <= 0.0
            || (rise < self.height
                && -rise < other.height
                && beyond_step * beyond_step <= STEEPEST * STEEPEST * other.at.distance_squared(self.at) as f32)
    }
}

/// Bits that order as the numbers do.
fn sort_key(number: f32) -> u32 {
    number.to_bits() ^ ((number.to_bits() as i32 >> 31) as u32 | 1 << 31)
}

/// At least one bucket for each body.
fn side_for(bodies: usize) -> u32 {
    (u64::BITS - (bodies as u64).leading_zeros()).div_ceil(2)
}
