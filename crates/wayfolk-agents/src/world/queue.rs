//! The agents that wait for a search.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::walker::{Need, Request};

/// The most agents that share a search, and about the most that search at once.
pub(super) const LONGEST_TURN: usize = 32;
pub(super) const LONGEST_ROUND: usize = 64;
/// A new order goes ahead of other needs that have waited fewer steps than this.
const HEAD_START: u32 = 15;

/// Each has a budget of its own, out of what those before it have left.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tier {
    Needed,
    Shortcut,
    Bypass,
}

impl Tier {
    pub const ALL: [Self; 3] = [Self::Needed, Self::Shortcut, Self::Bypass];

    fn of(need: Need) -> Self {
        match need {
            Need::Shortcut => Self::Shortcut,
            Need::Bypass => Self::Bypass,
            _ => Self::Needed,
        }
    }
}

/// The greatest is served first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ticket {
    priority: u8,
    due: Reverse<u32>,
    pub company: u32,
    pub slot: Reverse<u32>,
    need: Need,
}

impl Ticket {
    pub fn new(request: Request, priority: u8, slot: u32) -> Self {
        let due = request.since.wrapping_add(if request.need <= Need::FirstRoute { 0 } else { HEAD_START });
        Self { priority, due: Reverse(due), company: request.company, slot: Reverse(slot), need: request.need }
    }
}

/// A ticket stays in it when its agent goes or asks for something else, and is dropped when it comes up.
#[derive(Default)]
pub(super) struct Queue {
    tiers: [BinaryHeap<Ticket>; 3],
}

impl Queue {
    pub fn push(&mut self, ticket: Ticket) {
        self.tiers[Tier::of(ticket.need) as usize].push(ticket);
    }

    pub fn tier(&mut self, tier: Tier) -> &mut BinaryHeap<Ticket> {
        &mut self.tiers[tier as usize]
    }

    /// Makes room for the requests of most steps, and gives back what a mass order has taken.
    pub fn fit(&mut self, agents: usize) {
        let room = 64 + agents / 8;
        for tier in &mut self.tiers {
            if tier.is_empty() {
                tier.shrink_to(2 * room);
                tier.reserve(room);
            }
        }
    }
}
