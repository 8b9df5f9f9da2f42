//! Who holds which slot, and who waits for one.

use std::collections::BTreeMap;

use wayfolk_core::markup::MarkId;
use wayfolk_core::stored::{Stored, read_list};
use wayfolk_core::way::{Reader, Writer};
use wayfolk_core::{AgentId, DVec3, stored};

/// How far a claim has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClaimState {
    /// It waits in line, or is on its way there, with so many ahead of it.
    Queueing(u32),
    /// It holds the slot of this number, and is on its way.
    Going(u32),
    /// It stands in that slot, and makes way only for one who has no other way by.
    Using(u32),
}

stored!(enum ClaimState { 0 => Queueing { 0: ahead }, 1 => Going { 0: slot }, 2 => Using { 0: slot } } else Self::Queueing(0));

/// An agent's hold on a slot of a mark, or its place in the line for one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Claim {
    /// Whose it is.
    pub agent: AgentId,
    /// The mark.
    pub mark: MarkId,
    /// How far it has got.
    pub state: ClaimState,
    /// Where the agent is to stand.
    pub point: DVec3,
}

impl Claim {
    /// The number of the slot that it holds.
    pub fn slot(&self) -> Option<u32> {
        if let ClaimState::Going(slot) | ClaimState::Using(slot) = self.state { Some(slot) } else { None }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Held {
    pub agent: AgentId,
    pub mark: u32,
    pub state: ClaimState,
    /// Where the mark has its slot, and the ground that the agent is sent to for that.
    pub slot_point: DVec3,
    pub point: DVec3,
    pub heading: Option<f64>,
    /// The numbers of the claim's first order, which a leaf knows it by, and of its last. With any later one it is over.
    pub first_order: u64,
    pub order: u64,
    /// How often it has stopped short.
    pub setbacks: u32,
    /// When it began to use the slot, or the soonest that it may.
    pub since: f64,
    /// For a leaf's claim: when that leaf last ran. It is over if the tree has since been ticked without it.
    pub renewed: Option<f64>,
}

stored!(struct Held { agent, mark, state, slot_point, point, heading, first_order, order, setbacks, since, renewed });

impl Held {
    pub fn claim(&self) -> Claim {
        Claim { agent: self.agent, mark: MarkId::from_number(self.mark), state: self.state, point: self.point }
    }
}

#[derive(Default)]
pub(crate) struct Claims {
    held: BTreeMap<AgentId, Held>,
    /// By mark and slot.
    holders: BTreeMap<(u32, u32), AgentId>,
    /// By mark, from the head. None is empty.
    lines: BTreeMap<u32, Vec<AgentId>>,
}

impl Claims {
    pub fn get(&self, agent: AgentId) -> Option<&Held> {
        self.held.get(&agent)
    }

    /// It must keep its mark and its slot.
    pub fn get_mut(&mut self, agent: AgentId) -> Option<&mut Held> {
        self.held.get_mut(&agent)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Held> {
        self.held.values()
    }

    pub fn holder(&self, mark: u32, slot: u32) -> Option<AgentId> {
        self.holders.get(&(mark, slot)).copied()
    }

    pub fn line(&self, mark: u32) -> &[AgentId] {
        self.lines.get(&mark).map_or(&[], Vec::as_slice)
    }

    /// One that queues goes to the end of the line. It is refused if the agent has a claim, or the slot is held.
    pub fn insert(&mut self, held: Held) -> bool {
        let slot = held.claim().slot();
        if self.held.contains_key(&held.agent) || slot.is_some_and(|slot| self.holder(held.mark, slot).is_some()) {
            return false;
        }
        match slot {
            Some(slot) => _ = self.holders.insert((held.mark, slot), held.agent),
            None => self.lines.entry(held.mark).or_default().push(held.agent),
        }
        self.held.insert(held.agent, held).is_none()
    }

    pub fn remove(&mut self, agent: AgentId) -> Option<Held> {
        let held = self.held.remove(&agent)?;
        match held.claim().slot() {
            Some(slot) => _ = self.holders.remove(&(held.mark, slot)),
            None => {
                let line = self.lines.entry(held.mark).or_default();
                line.retain(|&other| other != agent);
                if line.is_empty() {
                    self.lines.remove(&held.mark);
                }
            }
        }
        Some(held)
    }
}

/// Those who hold slots, and then each line from its head.
impl Stored for Claims {
    fn write(&self, out: &mut Writer) {
        out.unsigned(self.held.len() as u32);
        self.holders.values().chain(self.lines.values().flatten()).for_each(|agent| self.held[agent].write(out));
    }

    fn read(input: &mut Reader<'_>) -> Self {
        let mut claims = Self::default();
        let is_sound = read_list(input, Held::read).into_iter().all(|held| claims.insert(held));
        input.require(is_sound, "a slot is held twice");
        claims
    }
}
