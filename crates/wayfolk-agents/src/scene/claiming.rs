//! Making and ending claims. `world/claims.rs` sees them through.

use wayfolk_core::markup::{Mark, MarkId};
use wayfolk_core::{AgentId, DVec3, Map};

use super::state::Scene;
use crate::agent::Agent;
use crate::face::Face;
use crate::geometry::heading;
use crate::order::{Order, OrderId};
use crate::tactics::{Claim, ClaimState, Held, MarkSlot, place_in_line, slots_of};
use crate::walker::Settled;

/// In choosing a line, each who waits for each slot counts as a walk of so many of the agent's heights.
const COST_OF_WAITING: f64 = 4.0;

impl<M: Map> Scene<M> {
    /// Claims the free slot that is cheapest to walk to, of the marks that have a value of this name, and sends the agent
    /// there. Any earlier claim of its ends. There is none if all are held or out of reach.
    pub fn claim(&self, agent: &mut Agent, name: &str) -> Option<Claim> {
        self.make_claim(agent, name, false)
    }

    /// The same, but if none is free it joins the best line, and takes a slot when its turn comes.
    pub fn queue_for(&self, agent: &mut Agent, name: &str) -> Option<Claim> {
        self.make_claim(agent, name, true)
    }

    /// Ends an agent's claim, and its walk there. It tells whether it had one.
    pub fn release(&self, agent: &mut Agent) -> bool {
        let tactics = &mut *self.tactics();
        let Some(held) = tactics.claims.remove(agent.id) else { return false };
        tactics.revision += 1;
        agent.cancel(OrderId(held.order));
        agent.walker.occasional.get_mut().into_iter().for_each(|occasional| occasional.holds_ground = false);
        // Or else the next user would gather beside it, as at a shared goal.
        agent.walker.settled = Settled::No;
        held.order == agent.orders_given
    }

    /// An agent's claim.
    pub fn claim_of(&self, agent: &Agent) -> Option<Claim> {
        self.tactics().claims.get(agent.id).filter(|held| held.order == agent.orders_given).map(Held::claim)
    }

    pub(crate) fn mark(&self, number: u32) -> Option<&Mark> {
        let marks = self.map.features().all_marks();
        marks.binary_search_by_key(&MarkId::from_number(number), Mark::id).ok().map(|index| &marks[index])
    }

    fn make_claim(&self, agent: &mut Agent, name: &str, may_queue: bool) -> Option<Claim> {
        self.release(agent);
        let all = self.map.features().all_marks();
        self.for_leaves().planning.work += all.len() as u64 / 2;
        let (mut free, mut full) = (Vec::new(), Vec::new());
        let tactics = self.tactics();
        for mark in all.iter().filter(|mark| mark.has(name)) {
            let (number, slots) = (mark.id().number(), slots_of(&self.map, mark));
            // Nobody passes those who wait.
            let waiting = tactics.claims.line(number).len();
            let is_free = |&(index, _): &(u32, _)| waiting == 0 && tactics.claims.holder(number, index).is_none();
            free.extend((0..).zip(slots.clone()).filter(is_free).map(|(index, slot)| (mark, index, slot)));
            if let Some(first) = slots.clone().next().filter(|_| may_queue) {
                full.push((mark, waiting, first.point, waiting as f64 / slots.count() as f64));
            }
        }
        drop(tactics);

        let (mark, state, slot, point) = match self
            .cheapest_slot(agent, free.iter().map(|(.., slot)| (slot.point, 0.0)))
        {
            Some(best) => (free[best.index].0, ClaimState::Going(free[best.index].1), free[best.index].2, best.point),
            None => {
                let cost = COST_OF_WAITING * f64::from(agent.body(&self.map).height);
                let best = self.cheapest_slot(agent, full.iter().map(|&(.., point, wait)| (point, wait * cost)))?;
                let (mark, ahead, ..) = full[best.index];
                let place = place_in_line(&self.map, agent.traveler(&self.map), mark, ahead)?;
                (mark, ClaimState::Queueing(ahead as u32), place, place.point)
            }
        };
        let mut held = Held::new(agent.id, mark.id().number(), state);
        held.aim_at(slot, point);
        held.send(agent);
        held.first_order = held.order;
        let (claim, tactics) = (held.claim(), &mut *self.tactics());
        tactics.revision += 1;
        tactics.claims.insert(held).then_some(claim)
    }
}

impl Held {
    fn new(agent: AgentId, mark: u32, state: ClaimState) -> Self {
        let (slot_point, point, heading, first_order, order, setbacks, since, renewed) = Default::default();
        Self { agent, mark, state, slot_point, point, heading, first_order, order, setbacks, since, renewed }
    }

    pub(crate) fn aim_at(&mut self, slot: MarkSlot, point: DVec3) {
        (self.slot_point, self.point, self.heading, self.setbacks) = (slot.point, point, slot.facing.map(heading), 0);
    }

    pub(crate) fn send(&mut self, agent: &mut Agent) {
        // Or else one that has stopped beside its goal would count as there.
        agent.walker.settled = Settled::No;
        let mut order = Order::go_to(self.point);
        order.face = self.heading.map(Face::Heading);
        self.order = agent.order_afresh(order).0;
    }
}
