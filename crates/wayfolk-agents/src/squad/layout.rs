//! A formation's slots, and who takes which.

use wayfolk_core::math::{max, xz};
use wayfolk_core::{DVec2, DVec3, stored};

use crate::formation::Formation;

/// Bodies that need up to this many times the room of the smallest share their ranks.
const ALIKE: f64 = 1.25;
/// A column of fewer than this is in single file.
const LEAST_IN_TWOS: usize = 6;
/// A member may trade slots with those that are no more than this many after it, which is several ranks.
const TRADING_RANGE: usize = 128;
/// Multiples of it fall evenly between 0 and 1.
const GOLDEN: f64 = 0.618_033_988_749_895;

/// A place in a formation.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Slot {
    /// From the formation's middle: to the side, and ahead.
    pub offset: DVec2,
    /// How far it moves ahead or back where its rank has no room to go abreast.
    pub stagger: f64,
    /// The distance between its neighbours and it. Only members with equal ones trade slots.
    pub pitch: f64,
    /// Where it is now.
    pub at: DVec3,
}

stored!(struct Slot { offset, stagger, pitch, at });

/// Slots for bodies that need these `pitches`, which are in rising order. They are in ranks from the front, each from
/// one side to the other, and the larger bodies are behind.
pub(super) fn lay_out(formation: Formation, pitches: &[f64]) -> Vec<Slot> {
    let side = pitches.iter().map(|pitch| pitch * pitch).sum::<f64>().sqrt();
    let (mut slots, mut rest) = (Vec::<Slot>::new(), pitches);
    let mut wedge_width = 0.0;
    while let Some(&least) = rest.first() {
        let (class, larger) = rest.split_at(rest.partition_point(|&pitch| pitch <= ALIKE * least).max(1));
        let (pitch, mut left) = (class[class.len() - 1], class.len());
        while left > 0 {
            wedge_width += pitch;
            let room = match formation {
                Formation::Line => left,
                Formation::Column => 1 + usize::from(pitches.len() >= LEAST_IN_TWOS),
                Formation::Wedge => (wedge_width / pitch).round() as usize,
                Formation::Box | Formation::AsIs => (side / pitch - 1e-6).ceil() as usize,
            };
            let count = room.clamp(1, left);
            let ahead = slots.last().map_or(0.0, |before| before.offset.y - before.pitch.midpoint(pitch));
            slots.extend((0..count).map(|file| Slot {
                offset: DVec2::new((file as f64 - (count - 1) as f64 / 2.0) * pitch, ahead),
                stagger: if count > 1 { stagger(file) * pitch } else { 0.0 },
                pitch,
                at: DVec3::ZERO,
            }));
            left -= count;
        }
        rest = larger;
    }
    let middle = slots.last().map_or(0.0, |last| last.offset.y / 2.0);
    slots.iter_mut().for_each(|slot| slot.offset.y -= middle);
    slots
}

/// From -0.5 to 0.5. However a rank is squeezed, neighbours then stay apart.
pub(super) fn stagger(file: usize) -> f64 {
    (file as f64 * GOLDEN + 0.5).fract() - 0.5
}

/// The distance between the outermost slots, and how far the first is ahead of the middle and the last behind it.
pub(super) fn extent(slots: &[Slot]) -> (f64, [f64; 2]) {
    let most = |of: fn(&Slot) -> f64| slots.iter().map(of).fold(0.0, max);
    let ends = [most(|slot| slot.offset.y + slot.pitch / 2.0), most(|slot| slot.pitch / 2.0 - slot.offset.y)];
    (2.0 * most(|slot| slot.offset.x.abs()), ends)
}

/// Swaps any two members who would have less to walk, by the sum of the squares, if they gain more than `threshold`
/// times their pitch squared. When no two can gain, no two have straight walks that meet (Turpin, Michael and Kumar's
/// CAPT, 2014). It tells whether any were swapped.
pub(super) fn trade<T>(members: &mut [(T, DVec3)], slots: &[Slot], threshold: f64) -> bool {
    let mut has_traded = false;
    for (first, own) in slots.iter().enumerate() {
        let others = slots.iter().enumerate().skip(first + 1).take(TRADING_RANGE);
        for (second, other) in others.take_while(|(_, other)| other.pitch == own.pitch) {
            let gain = -2.0 * xz(members[first].1 - members[second].1).dot(xz(own.at - other.at));
            if gain > threshold * own.pitch * own.pitch {
                members.swap(first, second);
                has_traded = true;
            }
        }
    }
    has_traded
}
