//! What a crowd agent keeps of its path following, from one time that it steers to the next.

use wayfolk_core::stored;

use super::watch::Watch;
use crate::crowd::Hindrance;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Course {
    /// The length of the rest of its route when it last steered, if it was on its way.
    pub(super) remaining: Option<f32>,
    /// The world's time when it set out.
    pub(super) set_out_at: f32,
    /// The seconds for which it has hardly got on.
    pub stalled_for: f32,
    /// How wide it takes its next corner to leave room for others, and on which side.
    pub(super) lane: f32,
    /// From 0 to 1, how much of its speed it has lost to others in the last few seconds.
    pub jam: f32,
    /// The seconds for which it still has the right of way of one that comes out of a passage.
    pub(super) emerging_for: f32,
    /// The seconds until it may ask again for a refuge or a manoeuvre, and for a detour.
    pub patience: f32,
    pub detour_in: f32,
    pub hindrance: Hindrance,
    pub(super) watch: Watch,
    /// It is on its way, or waits to be.
    pub(super) is_under_way: bool,
}

stored!(struct Course {
    remaining, set_out_at, stalled_for, lane, jam, emerging_for, patience, detour_in, hindrance, watch, is_under_way
});

impl Course {
    /// For an agent that has nowhere to go, or begins a new trip.
    pub fn rest(&mut self) {
        *self = Self { patience: self.patience, ..Self::default() };
    }
}
