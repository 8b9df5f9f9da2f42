//! The arrays of a crowd. A body has a *slot*, which its id names, and a *row*, which changes.
//!
//! Every few seconds the rows are put in the order of where they stand, so that neighbours are close in memory.

use wayfolk_core::math::{max, min};
use wayfolk_core::sort::CompactSort;
use wayfolk_core::stored::{Stored, read_list, write_list};
use wayfolk_core::way::{Reader, Writer};
use wayfolk_core::{AgentId, DVec3, Vec2};

use super::batch::{Activity, BATCH, Batch, Tick};
use super::body::{Build, CONTACTS, State};
use super::claim::{Claim, Standing};
use super::disc::{Disc, Kind, LONGEST_STEP, STEERING_INTERVAL};
use super::neighbors::{NO_ROW, Neighborhood};
use super::workspace::Workspace;
use crate::lazy::make_room;
use crate::pose::Pose;

/// The seconds between two sorts of the rows, and the fewest rows that gain by one.
const SORT_INTERVAL: f32 = 4.0;
const WORTH_SORTING: usize = 512;
/// A crowd drops the time of a step beyond this many parts.
const MOST_PARTS: f64 = 200.0;

/// Bodies, each with its owner. A row with a body and no owner reserves a spot.
pub(crate) struct Bodies<T> {
    pub shown: Neighborhood,
    pub owners: Vec<Option<T>>,
    /// Flags of the owners' own, which can be scanned without touching them.
    pub tags: Vec<u16>,
    pub states: Vec<State>,
    /// The discs that a step writes, while it reads those that are shown.
    next: Vec<Disc>,
    activities: Vec<Activity>,
    /// The ids that the next bodies get: free slots, each with its next generation.
    vacant_ids: Vec<AgentId>,
    vacant_rows: Vec<u32>,
    clock: u32,
    unsorted_for: f32,
    is_indexed: bool,
    /// Scratch: by row, its row after a sort.
    new_rows: Vec<u32>,
}

impl<T> Default for Bodies<T> {
    fn default() -> Self {
        Self {
            shown: Neighborhood::default(),
            owners: Vec::new(),
            tags: Vec::new(),
            states: Vec::new(),
            next: Vec::new(),
            activities: Vec::new(),
            vacant_ids: Vec::new(),
            vacant_rows: Vec::new(),
            clock: 0,
            unsorted_for: SORT_INTERVAL,
            is_indexed: false,
            new_rows: Vec::new(),
        }
    }
}

impl<T> Bodies<T> {
    /// How many parts a crowd cuts a step into, and how long each is.
    pub fn parts_of(seconds: f64) -> (u32, f64) {
        let parts = max(1.0, (seconds / f64::from(LONGEST_STEP) - 1e-6).ceil());
        (min(parts, MOST_PARTS) as u32, seconds / parts)
    }

    /// How many have an id.
    pub fn len(&self) -> usize {
        self.shown.slots.len() - self.vacant_ids.len()
    }

    pub fn slots(&self) -> usize {
        self.shown.slots.len()
    }

    pub fn vacant_ids(&self) -> &[AgentId] {
        &self.vacant_ids
    }

    #[inline]
    pub fn owner(&self, id: AgentId) -> Option<&T> {
        self.owners[self.shown.row_of(id)?].as_ref()
    }

    /// The row of a slot that is in use.
    #[inline]
    pub fn row_in(&self, slot: usize) -> Option<usize> {
        self.shown.slots.get(slot).filter(|[_, row]| *row != NO_ROW).map(|[_, row]| *row as usize)
    }

    /// Adds an owner, whose body must then be [updated](Self::update).
    pub fn add(&mut self, at: DVec3, owner: impl FnOnce(AgentId) -> T) -> (AgentId, usize) {
        let id = self.vacant_ids.pop().unwrap_or(AgentId::from_parts(self.slots() as u32, 0));
        (id, self.add_as(id, at, owner(id)))
    }

    /// The same, with an id that is not in use.
    pub fn add_as(&mut self, id: AgentId, at: DVec3, owner: T) -> usize {
        let row = self.take_row(Disc { at, slot: id.index(), ..Disc::default() });
        self.set_slot(id, row as u32);
        self.owners[row] = Some(owner);
        row
    }

    /// Makes an id the next to be given out.
    pub fn add_vacant_id(&mut self, id: AgentId) {
        self.set_slot(id, NO_ROW);
        self.vacant_ids.push(id);
    }

    fn set_slot(&mut self, id: AgentId, row: u32) {
        let slot = id.index() as usize;
        self.shown.slots.resize(self.slots().max(slot + 1), [0, NO_ROW]);
        self.shown.slots[slot] = [id.generation(), row];
    }

    pub fn remove(&mut self, id: AgentId) -> Option<T> {
        let row = self.shown.row_of(id)?;
        self.add_vacant_id(AgentId::from_parts(id.index(), id.generation().wrapping_add(1)));
        self.free_row(row);
        self.owners[row].take()
    }

    /// Keeps others off the spot where the body of a row is going to be.
    pub fn reserve_spot(&mut self, row: usize, at: DVec3) {
        let Disc { slot, radius, height, speed, .. } = self.shown.discs[row];
        let claim = Claim::of_standing(Standing::Heedless, slot);
        let spot =
            self.take_row(Disc { at, slot, radius, height, speed, claim, kind: Kind::Kinematic, ..Disc::default() });
        self.activities[spot] = Activity::JUMPED;
    }

    /// Frees the spots whose slots `is_kept` turns down.
    pub fn release_spots(&mut self, is_kept: impl Fn(&Self, &Disc) -> bool) {
        if self.owners.len() == self.len() + self.vacant_rows.len() {
            return;
        }
        for row in 0..self.owners.len() {
            let disc = &self.shown.discs[row];
            let is_spot = disc.kind == Kind::Kinematic && self.row_in(disc.slot as usize) != Some(row);
            if is_spot && !is_kept(self, disc) {
                self.free_row(row);
            }
        }
    }

    /// Moves each spot to where its owner is now going to be.
    pub fn move_spots(&mut self, landing_of: impl Fn(&T) -> Option<DVec3>) {
        if self.owners.len() == self.len() + self.vacant_rows.len() {
            return;
        }
        for row in (0..self.owners.len()).filter(|&row| self.owners[row].is_none()) {
            let disc = &self.shown.discs[row];
            let owner = self.row_in(disc.slot as usize).filter(|_| disc.kind == Kind::Kinematic);
            if let Some(at) = owner.and_then(|owner| landing_of(self.owners[owner].as_ref()?)) {
                (self.shown.discs[row].at, self.next[row].at, self.is_indexed) = (at, at, false);
            }
        }
    }

    /// Moves a body with the ground under it, which to the body is no move at all.
    pub fn carry(&mut self, row: usize, to: DVec3, turn: impl Fn(Vec2) -> Vec2) {
        self.shown.discs[row].at = to;
        self.states[row].turn(&mut self.shown.discs[row], turn);
        self.activities[row] |= Activity::AWAKE;
        self.is_indexed = false;
    }

    fn take_row(&mut self, disc: Disc) -> usize {
        let row = self.vacant_rows.pop().map_or_else(|| self.push_row(), |row| row as usize);
        self.shown.discs[row] = disc;
        self.next[row] = disc;
        self.states[row] = State::default();
        self.is_indexed = false;
        row
    }

    fn free_row(&mut self, row: usize) {
        self.shown.discs[row] = Disc::default();
        self.next[row] = Disc::default();
        self.activities[row] = Activity::empty();
        self.tags[row] = 0;
        self.vacant_rows.push(row as u32);
        self.is_indexed = false;
    }

    fn push_row(&mut self) -> usize {
        if self.owners.len() == self.owners.capacity() {
            // Doubling could leave as much unused as the bodies take.
            let room = self.owners.len() + self.owners.len() / 32 + 4;
            make_room(&mut self.owners, room);
            make_room(&mut self.tags, room);
            make_room(&mut self.states, room);
            make_room(&mut self.next, room);
            make_room(&mut self.activities, room);
            make_room(&mut self.new_rows, room);
            make_room(&mut self.shown.discs, room);
            make_room(&mut self.shown.slots, room);
            self.shown.reserve(room);
        }
        self.owners.push(None);
        self.tags.push(0);
        self.states.push(State::default());
        self.next.push(Disc::default());
        self.activities.push(Activity::empty());
        self.shown.discs.push(Disc::default());
        self.owners.len() - 1
    }

    /// Takes in what its owner has done to a body between two steps. If that is nothing, it does nothing.
    pub fn update(&mut self, row: usize, build: &Build, pose: &Pose) {
        if self.states[row].adopt(&mut self.shown.discs[row], build, pose) {
            self.activities[row] |= Activity::JUMPED;
            self.is_indexed = false;
            self.wake(row);
        }
    }

    /// Makes a body steer in the next step, or if it is kinematic, show where it then is.
    #[inline]
    pub fn wake(&mut self, row: usize) {
        self.activities[row] |= Activity::AWAKE | Activity::STEERS;
    }

    /// Makes the [neighbourhood](Self::shown) ready to be searched.
    pub fn index(&mut self) {
        if !std::mem::replace(&mut self.is_indexed, true) {
            self.shown.index();
        }
    }

    /// The same, unless all sleep.
    pub fn index_if_active(&mut self) {
        if !self.activity().is_empty() {
            self.index();
        }
    }

    fn activity(&self) -> Activity {
        self.activities.iter().fold(Activity::empty(), |all, &one| all | one)
    }

    /// Those whose bodies the last step may have moved, or `all`.
    pub fn active_owners(&self, all: bool) -> impl Iterator<Item = &T> {
        self.owners
            .iter()
            .zip(&self.activities)
            .filter(move |(_, activity)| all || !activity.is_empty())
            .filter_map(|(owner, _)| owner.as_ref())
    }

    /// Readies a step in which some bodies avoid others. It may change every row's number.
    pub fn prepare(&mut self, seconds: f32) {
        if !self.activity().is_empty() {
            self.index();
            self.unsorted_for += seconds;
            if self.unsorted_for >= SORT_INTERVAL && self.owners.len() >= WORTH_SORTING {
                self.sort();
            }
        }
    }

    /// Tells the neighbours of each body that has jumped. Their contacts may now be incomplete.
    pub fn spread_disturbances(&mut self) {
        if !self.activity().contains(Activity::JUMPED) {
            return;
        }
        self.index();
        for row in 0..self.activities.len() {
            if !self.activities[row].contains(Activity::JUMPED) {
                continue;
            }
            self.activities[row].remove(Activity::JUMPED);
            let own = &self.shown.discs[row];
            let pace = own.velocity.length();
            let mut seen = 0;
            self.shown.in_reach(own, |other_row, other, gap| {
                self.states[other_row].forget_contacts();
                if other.kind != Kind::Kinematic && gap < pace * 0.5 - 0.005 * own.radius {
                    self.activities[other_row] |= Activity::AWAKE | Activity::STEERS;
                }
                // In a heap they rouse each other, and a full scan would take the square of their number.
                seen += usize::from(gap < 0.0);
                seen < 4 * CONTACTS
            });
        }
    }

    /// The step, cut up for workers. [`finish`](Self::finish) must follow.
    pub fn batches(&mut self, seconds: f32) -> impl Iterator<Item = Batch<'_, T>> {
        let advance = (f64::from(seconds / STEERING_INTERVAL) * 4_294_967_296.0) as u32;
        let tick = Tick { others: &self.shown, seconds, clock: self.clock, advance };
        self.clock = self.clock.wrapping_add(advance);
        let own = self.next.chunks_mut(BATCH).zip(self.states.chunks_mut(BATCH)).zip(self.activities.chunks_mut(BATCH));
        let rows = own.zip(self.owners.chunks_mut(BATCH).zip(self.tags.chunks_mut(BATCH))).enumerate();
        let busy = rows.filter(|(_, ((_, activities), _))| activities.iter().any(|activity| !activity.is_empty()));
        busy.map(move |(number, (((discs, states), activities), (owners, tags)))| Batch {
            tick,
            first_row: number * BATCH,
            discs,
            states,
            activities,
            owners,
            tags,
        })
    }

    /// Shows the new discs, and wakes those that the workers have roused.
    pub fn finish<'a>(&mut self, workspaces: impl Iterator<Item = &'a mut Workspace>) {
        std::mem::swap(&mut self.shown.discs, &mut self.next);
        self.is_indexed &= self.activity().is_empty();
        for row in workspaces.flat_map(|workspace| workspace.roused.drain(..)) {
            self.wake(row as usize);
        }
    }

    /// Puts the rows in the order of the grid's buckets, with the vacant ones last.
    fn sort(&mut self) {
        self.unsorted_for = 0.0;
        let mut new_rows = std::mem::take(&mut self.new_rows);
        new_rows.resize(self.owners.len(), 0);
        for (new, old) in (0..).zip(self.shown.rows_by_place().chain(self.vacant_rows.iter().copied())) {
            new_rows[old as usize] = new;
        }
        let contacts = self.states.iter_mut().flat_map(|state| &mut state.contacts);
        let slots = self.shown.slots.iter_mut().map(|[_, row]| row).filter(|row| **row != NO_ROW);
        for row in contacts.chain(slots).chain(&mut self.vacant_rows) {
            *row = new_rows[*row as usize];
        }
        // Each swap puts one row in its place for good.
        for row in 0..new_rows.len() {
            while new_rows[row] as usize != row {
                let other = new_rows[row] as usize;
                new_rows.swap(row, other);
                self.owners.swap(row, other);
                self.tags.swap(row, other);
                self.states.swap(row, other);
                self.activities.swap(row, other);
                self.shown.discs.swap(row, other);
            }
        }
        self.next.copy_from_slice(&self.shown.discs);
        self.new_rows = new_rows;
        self.shown.index();
    }

    /// Writes all that steps depend on, but the owners and their tags.
    pub fn write(&self, out: &mut Writer) {
        (self.clock, self.unsorted_for).write(out);
        write_list(&self.vacant_rows, out);
        out.unsigned(self.owners.len() as u32);
        for row in 0..self.owners.len() {
            ((self.shown.discs[row], self.states[row]), self.activities[row].bits()).write(out);
        }
        for [_, row] in &self.shown.slots {
            row.write(out);
        }
    }

    /// Reads what [`write`](Self::write) wrote of a crowd with the same ids as this one, and moves the owners to their
    /// rows there.
    pub fn read(&mut self, input: &mut Reader<'_>) {
        let (clock, unsorted_for) = Stored::read(input);
        let vacant_rows = Vec::<u32>::read(input);
        let saved = read_list(input, <((Disc, State), u8)>::read);
        let rows: Vec<u32> = self.shown.slots.iter().map(|_| Stored::read(input)).collect();

        let kind_in = |row: u32| saved.get(row as usize).map(|((disc, _), _)| disc.kind);
        let mut used: Vec<_> = rows.iter().chain(&vacant_rows).filter(|&&row| row != NO_ROW).collect();
        used.compact_sort_unstable();
        let vacant = saved.iter().filter(|((disc, _), _)| disc.kind == Kind::Vacant).count();
        let is_sound = used.windows(2).all(|pair| pair[0] != pair[1])
            && vacant == vacant_rows.len()
            && vacant_rows.iter().all(|&row| kind_in(row) == Some(Kind::Vacant))
            && (0..).zip(&rows).all(|(slot, &row)| match saved.get(row as usize) {
                Some(((disc, _), _)) => self.row_in(slot).is_some() && disc.slot as usize == slot,
                None => row == NO_ROW && self.row_in(slot).is_none(),
            })
            && saved.iter().all(|((disc, state), _)| {
                state.contacts.iter().all(|&row| kind_in(row).is_some())
                    && [disc.radius, disc.speed, state.acceleration, state.turn_rate]
                        .iter()
                        .all(|&amount| amount >= 0.0)
                    && (disc.kind != Kind::Vehicle || state.turn_radius > 0.0)
                    && [disc.velocity, state.target].iter().all(|velocity: &Vec2| velocity.length() < 1e12)
            });
        input.require(is_sound, "the crowd's rows do not add up");
        if !input.is_sound() {
            return;
        }
        let mut restored = Self { clock, unsorted_for, vacant_rows, ..Self::default() };
        for ((disc, state), activity) in saved {
            let row = restored.push_row();
            restored.shown.discs[row] = disc;
            restored.next[row] = disc;
            restored.states[row] = state;
            restored.activities[row] = Activity::from_bits_truncate(activity);
        }
        for (&[generation, old], row) in self.shown.slots.iter().zip(rows) {
            restored.shown.slots.push([generation, row]);
            if row != NO_ROW {
                restored.owners[row as usize] = self.owners[old as usize].take();
            }
        }
        restored.vacant_ids = std::mem::take(&mut self.vacant_ids);
        *self = restored;
    }
}
