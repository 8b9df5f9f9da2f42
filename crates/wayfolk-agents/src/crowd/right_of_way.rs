//! Who makes way for whom. It follows priority inheritance in PIBT (Okumura and others, IJCAI 2019).
//!
//! Agents have a strict order of rank. One that is pressed by a higher claim steps out of its way, and takes that claim
//! over to press those behind it in turn. So the first in rank always gets on, if there is room to be made. Rank rises
//! as an agent nears its goal, which keeps two from pushing each other to and fro, and with time, so that none starves.

use wayfolk_core::math::{clamp, max, min};
use wayfolk_core::{DVec2, Vec2, stored};

use super::bodies::{Bodies, Neighbor};
use super::limits::Limit;

/// An agent makes way when a higher claim would otherwise reach it within this many seconds.
const WARNING: f64 = 0.33;
/// The room that a higher claim is given, in summed radii. Without it, bodies wedge into an arch before a door.
const BERTH: f64 = 0.05;
/// The least share of its speed at which an agent gives ground.
const LEAST_RETREAT: f64 = 0.1;
/// How fast it steps aside, as a share of how fast it must give ground.
const ASIDE: f64 = 0.16;
/// A claim is handed on no more often than this, so one that goes round in a circle dies out.
const MOST_HOPS: u8 = 24;
/// Half the range of a lead, in milliseconds.
const HALF: f64 = (1 << 28) as f64;
/// Less than this share of its speed is no press.
const FAINT: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    Idle,
    /// It overlaps another, and needs room.
    Crushed,
    Walking,
    /// It cannot make way until its presser gives it room.
    Cornered,
    /// It avoids nobody.
    Heedless,
}

/// The right of way that an agent holds. The greater has the right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Claim {
    rank: u64,
    /// How often it can yet be handed on.
    hops_left: u8,
    /// The slot of the agent whose rank it is.
    pub source: u32,
}

stored!(struct Claim { rank, hops_left, source });

impl Claim {
    pub fn own(slot: u32, rank: u64) -> Self {
        Self { rank, hops_left: MOST_HOPS, source: slot }
    }

    /// Ranks change in every step, so one that was taken over is looked up again.
    pub fn resolved(self, rank_of_source: u64, slot: u32, own_rank: u64) -> Self {
        Self::own(slot, own_rank).max(Self { rank: rank_of_source, ..self })
    }

    pub fn is_taken_over(self) -> bool {
        (1..MOST_HOPS).contains(&self.hops_left)
    }

    pub fn lead(self) -> f64 {
        ((self.rank >> 24 & 0x1fff_ffff) as f64 - HALF) / 1000.0
    }

    fn handed_on(self) -> Self {
        Self { hops_left: self.hops_left.saturating_sub(1), ..self }
    }
}

/// `lead` is the seconds that an agent has been on its way, less those that the rest of the way takes.
pub(crate) fn rank(standing: Standing, priority: u8, lead: f64, slot: u32) -> u64 {
    let lead = (clamp(lead * 1000.0, -HALF, HALF - 1.0) + HALF) as u64;
    let own = if standing == Standing::Idle { 0 } else { u64::from(priority) << 53 | lead << 24 };
    (standing as u64) << 61 | own | u64::from(!slot & 0xff_ffff)
}

/// Finds the highest claim that presses an agent, and adds the limits by which it gets out of the
/// way of all that it must, the most pressing first.
pub(super) fn find_press(
    bodies: &Bodies,
    near: &[Neighbor],
    slot: u32,
    speed: f64,
    limits: &mut Vec<Limit>,
) -> Option<Press> {
    let own_rank = bodies.member(slot).own_rank;
    let own = Claim::own(slot, own_rank);
    let presses = near.iter().filter_map(|neighbor| {
        let other = bodies.member(neighbor.slot);
        let room = max(neighbor.gap, 0.0) - BERTH * neighbor.radii;
        let need = -other.wish.as_dvec2().dot(neighbor.toward) - room * WARNING.recip();
        let presses =
            (need > FAINT * speed) & (other.claim > own) & (other.claim.source != slot) & (other.wish != Vec2::ZERO);
        presses.then_some((other, need, neighbor))
    });
    let (first, need, neighbor) =
        presses.clone().reduce(|a, b| if (b.0.claim, b.0.own_rank) > (a.0.claim, a.0.own_rank) { b } else { a })?;
    let claim = first.claim.handed_on();
    let limit = |need: f64, neighbor: &Neighbor| Limit {
        toward: neighbor.toward,
        most: -clamp(need, LEAST_RETREAT * speed, speed),
    };
    limits.push(limit(need, neighbor));
    let others =
        presses.filter(|(other, ..)| other.id != first.id && (other.claim, other.own_rank) > (claim, own_rank));
    limits.extend(others.map(|(_, need, neighbor)| limit(need, neighbor)));
    let ahead = first.wish.as_dvec2().normalize_or_zero();
    // Straight ahead of the presser, it steps to the presser's left, so that the two pass as on a road.
    let side = if ahead.perp_dot(-neighbor.toward) > 0.1 { 1.0 } else { -1.0 };
    Some(Press { neighbor: *neighbor, claim, ahead, aside: ahead.perp() * (side * min(ASIDE * need, speed)) })
}

#[derive(Clone, Copy)]
pub(super) struct Press {
    pub neighbor: Neighbor,
    /// The unit direction in which the presser wants to go.
    pub ahead: DVec2,
    pub claim: Claim,
    /// A velocity out of the presser's line.
    pub aside: DVec2,
}
