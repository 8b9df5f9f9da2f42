//! The queue of crowd agents that wait to plan, and the budget that it is served by.
//!
//! Those that have waited longest go first. Agents of one size and filter that stand near each other and have one goal
//! take a turn together. Turns are run in rounds, whose sizes depend only on the work so far, until the budget is spent.
//! A search is never left half done, so a step overspends by at most its last round.

use std::cmp::Reverse;

use wayfolk_core::{Map, StableHasher};

use super::Slot;
use super::crew::{Crew, Duty, Job};
use crate::crowd::mix;
use crate::{Agent, Scene};

/// The default budget is this much, and so much for each crowd agent.
const LEAST_BUDGET: u64 = 10_000;
const BUDGET_PER_AGENT: u64 = 8;
/// Agents in one square this many radii wide may take a turn together.
const NEIGHBORHOOD: f64 = 20.0;
const LONGEST_TURN: usize = 16;
const LONGEST_ROUND: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Request {
    waited: Reverse<u32>,
    /// The same for those that may take a turn together, and never 0 for them.
    company: u64,
    slot: u32,
}

pub(super) struct Queue {
    pub budget: Option<u64>,
    requests: Vec<Request>,
    /// The agents of a round, taken out of their slots so that threads can each hold some.
    round: Vec<Slot>,
    turns: Vec<usize>,
}

impl Queue {
    pub fn new(budget: Option<u64>) -> Self {
        Self { budget, requests: Vec::new(), round: Vec::new(), turns: Vec::new() }
    }

    pub fn reserve(&mut self, slots: usize) {
        super::make_room(&mut self.requests, slots);
        self.round.reserve(slots.min(LONGEST_ROUND + LONGEST_TURN));
        self.turns.reserve(slots.min(LONGEST_ROUND));
    }

    pub fn consider(&mut self, agent: &Agent, map: &impl Map) {
        let Some(waited) = agent.walker.waited else { return };
        let company = agent.shared_goal().map_or(0, |goal| {
            let (body, mut hasher) = (agent.body(map), StableHasher::default());
            agent.filter.hash_into(&mut hasher);
            let square = agent.walker.point() / (NEIGHBORHOOD * f64::from(body.radius + body.height / 100.0));
            let traveler = [hasher.finish(), body.radius.to_bits().into(), body.height.to_bits().into()];
            mix([goal, square.floor()].iter().flat_map(|point| point.to_array().map(f64::to_bits)).chain(traveler)) | 1
        });
        self.requests.push(Request { waited: Reverse(waited), company, slot: agent.id.index() });
    }

    pub fn serve<M: Map>(&mut self, crew: &mut Crew<M>, scene: &Scene<M>, slots: &mut [Slot], crowd: u32) {
        let budget = self.budget.unwrap_or(LEAST_BUDGET + BUDGET_PER_AGENT * u64::from(crowd)).max(1);
        self.requests.sort_unstable();
        let companies = self.requests.chunk_by(|a, b| a.company == b.company && a.company != 0);
        let mut waiting = companies.flat_map(|company| company.chunks(LONGEST_TURN)).peekable();
        let (mut spent, mut served) = (0, 0);
        while spent < budget && waiting.peek().is_some() {
            // Two turns at first, and then as many as should fit, but no more than there have been to judge by.
            let fitting = ((budget - spent) / (spent / served.max(1)).max(1) + 1).min(served).max(2);
            while let Some(turn) =
                waiting.next_if(|_| (self.turns.len() as u64) < fitting && self.round.len() < LONGEST_ROUND)
            {
                self.turns.push(turn.len());
                self.round.extend(turn.iter().map(|request| slots[request.slot as usize].take()));
            }
            let mut rest = &mut self.round[..];
            let turns = self.turns.iter().filter_map(|&length| rest.split_off_mut(..length));
            spent += crew.work(scene, turns.map(|agents| Job { agents, duty: Duty::Plan }));
            served += self.turns.drain(..).len() as u64;
            for agent in self.round.drain(..).flatten() {
                let slot = agent.id.index() as usize;
                slots[slot] = Some(agent);
            }
        }
        self.requests.clear();
    }
}
