//! The right of way that a body holds, as one number. The greater has the right.

use wayfolk_core::math::min;
use wayfolk_core::stored;

/// A claim is handed on no more often than this, so one that goes round in a circle dies out.
const MOST_HOPS: u64 = 24;
const HOP_BITS: u32 = 5;
const LOW_24: u64 = 0xff_ffff;
/// Times are counted in these parts of a second. They wrap after 12 days, which reorders the trips then under way.
const TICKS_PER_SECOND: f64 = 16.0;

/// What ranks a body before all else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    Idle,
    /// It overlaps another, and needs room.
    Crushed,
    Walking,
    /// A vehicle under way, which cannot step aside.
    Driving,
    /// Nobody gets on until it has: it is coming out of a dead end, or it is its turn at a link.
    Urgent,
    /// It avoids nobody.
    Heedless,
}

/// From the top: the standing, the priority, how early the trip is due to end, the slot of the body whose claim it
/// is, and how often it can yet be handed on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Claim(u64);

stored!(struct Claim { 0 });

impl Claim {
    /// `due` is when the body set out, plus some of the seconds that the rest of its route takes. So its claim grows as it
    /// gets on, which keeps two from pushing each other to and fro, and it outranks all who set out much later.
    #[inline]
    pub fn new(standing: Standing, priority: u8, due: f64, slot: u32) -> Self {
        let earliness = !((min(due, 1e15) * TICKS_PER_SECOND) as i64 as u64) & LOW_24;
        let rank = (standing as u64) << 56 | u64::from(priority) << 48 | earliness << 24 | u64::from(!slot) & LOW_24;
        Self(rank << HOP_BITS | MOST_HOPS)
    }

    #[inline]
    pub fn of_standing(standing: Standing, slot: u32) -> Self {
        Self::new(standing, 0, 0.0, slot)
    }

    /// The slot of the body whose claim it first was.
    #[inline]
    pub fn source(self) -> u32 {
        (!(self.0 >> HOP_BITS) & LOW_24) as u32
    }

    pub fn is_crushed(self) -> bool {
        self.stands_as(Standing::Crushed)
    }

    fn stands_as(self, standing: Standing) -> bool {
        self.0 >> (56 + HOP_BITS) == standing as u64
    }

    pub fn is_driving(self) -> bool {
        self.stands_as(Standing::Driving)
    }

    pub fn is_urgent(self) -> bool {
        self.stands_as(Standing::Urgent)
    }

    /// As the body that it presses takes it over.
    #[inline]
    pub fn handed_on(self) -> Self {
        if self.0 & ((1 << HOP_BITS) - 1) > 1 { Self(self.0 - 1) } else { Self::default() }
    }
}
