//! The passes of a step, over a run of rows that one worker takes.

use wayfolk_core::{Blackboard, Body, DoorRule, Filter, Map, Traveler, Vec2};

use super::body::{Intent, State};
use super::disc::{Disc, Kind};
use super::neighbors::Neighborhood;
use super::steer::Next;
use super::workspace::{Mover, Workspace};
use crate::geometry::phase_of;
use crate::pose::Pose;

/// How many rows a worker takes at a time.
pub(crate) const BATCH: usize = 128;

bitflags::bitflags! {
    /// What a row needs in the next step. With none, the step does not touch it.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Activity: u8 {
        const AWAKE = 1;
        /// It steers, even if it is not its turn.
        const STEERS = 2;
        /// It has moved or changed in a way that its neighbours could not foresee.
        const JUMPED = 4;
        /// It has just gone to sleep, and only one of its two discs shows that.
        const DOZING = 8;
    }
}

/// Whatever has a body in a crowd.
pub(crate) trait Owner {
    /// The pose that the crowd moves, and what the map needs to know of whoever has it.
    fn parts(&mut self) -> (&mut Pose, &Filter, &Blackboard);
}

/// What all the batches of a step share.
#[derive(Clone, Copy)]
pub(crate) struct Tick<'a> {
    pub others: &'a Neighborhood,
    pub seconds: f32,
    /// How far round the steering interval the clock is, and how far this step takes it, in 2³²nds.
    pub(super) clock: u32,
    pub(super) advance: u32,
}

pub(crate) struct Batch<'a, T> {
    pub tick: Tick<'a>,
    pub(super) first_row: usize,
    /// The discs that the others will see in the next step.
    pub(super) discs: &'a mut [Disc],
    pub(super) states: &'a mut [State],
    pub(super) activities: &'a mut [Activity],
    pub(super) owners: &'a mut [Option<T>],
    pub(super) tags: &'a mut [u16],
}

impl<T: Owner> Batch<'_, T> {
    /// Steps its bodies. Before one steers, `guide` gives its owner's intent, and may change the owner and its tag.
    #[inline]
    pub fn step<M: Map>(
        mut self,
        map: &M,
        scratch: &mut M::Scratch,
        work: &mut Workspace,
        mut guide: impl FnMut(&mut T, &mut u16, &Disc, &mut State, &mut M::Scratch, &mut Workspace) -> Intent,
    ) {
        let (awake, steering) = self.select();

        // Steer: neighbours, priority and velocity.
        for index in ones(steering) {
            let Some(owner) = &mut self.owners[index] else { continue };
            let (disc, state) = (&mut self.discs[index], &mut self.states[index]);
            let intent = guide(owner, &mut self.tags[index], disc, state, scratch, work);
            state.accept(disc, &intent);
            let Some(mut mover) = self.mover(index, map, scratch, work) else { continue };
            mover.disc.at = mover.pose.point();
            self.activities[index] = match mover.steer(&intent) {
                Next::AtOnce => Activity::AWAKE | Activity::STEERS,
                Next::InTurn => Activity::AWAKE,
                Next::WhenRoused => Activity::DOZING,
            };
        }

        // Integrate and slide.
        for index in ones(awake) {
            let mut activity = self.activities[index];
            let Some(mut mover) = self.mover(index, map, scratch, work) else { continue };
            match mover.disc.kind {
                Kind::Walker => {
                    let velocity = mover.integrate();
                    mover.slide(velocity);
                    mover.turn();
                }
                Kind::Vehicle => {
                    mover.find_contacts();
                    mover.drive();
                }
                Kind::Kinematic | Kind::Vacant => {
                    let has_moved = mover.follow_owner();
                    activity = match (has_moved, mover.disc.velocity != Vec2::ZERO) {
                        (true, _) => Activity::AWAKE | Activity::JUMPED,
                        (false, true) => Activity::AWAKE,
                        (false, false) => Activity::DOZING,
                    };
                }
            }
            mover.disc.is_asleep = activity == Activity::DOZING;
            self.activities[index] = activity;
        }
    }

    /// Copies the discs that may change, and gives a bit for each row that is awake, and for each that steers.
    #[inline]
    fn select(&mut self) -> (u128, u128) {
        let Tick { others, seconds, clock, advance } = self.tick;
        let (mut awake, mut steering) = (0, 0);
        for (index, activity) in self.activities.iter_mut().enumerate().filter(|(_, activity)| !activity.is_empty()) {
            let disc = &others.discs[self.first_row + index];
            self.discs[index] = *disc;
            if !activity.contains(Activity::AWAKE) {
                *activity = Activity::empty();
                continue;
            }
            self.states[index].unsteered_for += seconds;
            let is_its_turn = clock.wrapping_add(phase_of(disc.slot)).overflowing_add(advance).1;
            // A body that covers more than its own width between two turns would steer too late.
            let is_fast = disc.speed * super::disc::STEERING_INTERVAL > 2.0 * disc.radius;
            let steers = (is_its_turn | is_fast | activity.contains(Activity::STEERS)) & (disc.kind != Kind::Kinematic);
            awake |= 1 << index;
            steering |= u128::from(steers) << index;
        }
        (awake, steering)
    }

    #[inline]
    fn mover<'a, M: Map>(
        &'a mut self,
        index: usize,
        map: &'a M,
        scratch: &'a mut M::Scratch,
        work: &'a mut Workspace,
    ) -> Option<Mover<'a, M>> {
        let (pose, filter, blackboard) = self.owners[index].as_mut()?.parts();
        let (disc, state) = (&mut self.discs[index], &mut self.states[index]);
        let traveler = Traveler::new(Body::new(disc.radius, disc.height), filter).knowing(blackboard);
        let traveler = traveler.up_to_cost(state.max_cost.unwrap_or(f32::INFINITY));
        let traveler = traveler.passing(if state.is_shut_out { DoorRule::None } else { DoorRule::Keyed });
        let Tick { others, seconds, .. } = self.tick;
        Some(Mover { map, scratch, work, others, disc, state, pose, traveler, seconds })
    }
}

/// The positions of the bits that are set.
#[inline]
fn ones(mut bits: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        position
    })
}
