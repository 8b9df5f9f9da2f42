//! What a world keeps of its agents' claims and queries. It is plain data: `scene` makes them, and `world` serves them.

mod claims;
mod questions;
mod slots;

use wayfolk_core::stored;

pub use self::claims::{Claim, ClaimState};
pub(crate) use self::claims::{Claims, Held};
pub(crate) use self::questions::{Question, Questions};
pub(crate) use self::slots::{MarkSlot, place_in_line, slots_of};

#[derive(Default)]
pub(crate) struct Tactics {
    pub claims: Claims,
    pub questions: Questions,
    /// For recorders: it rises when a drawing of squads or slots may change. It is no part of a snapshot.
    pub revision: u64,
}

stored!(in Tactics, write, read { claims, questions });
