//! Claims, as a host makes them, and the phase that sees each through: to its slot, up its line, or to its end.

use wayfolk_behavior::Status;
use wayfolk_core::math::max;
use wayfolk_core::{AgentId, Map};

use super::state::World;
use crate::agent::Agent;
use crate::crowd::Disc;
use crate::discovery::markup_revision;
use crate::error::AgentError;
use crate::event::EventKind;
use crate::geometry::place_for;
use crate::order::OrderId;
use crate::scene::Scene;
use crate::tactics::{Claim, ClaimState, Held, place_in_line, slots_of};
use crate::walker::Settled;

/// An agent that has stopped short of its slot so often gives it up.
const MOST_SETBACKS: u32 = 8;
/// One within this many radii of its slot stands in it. One that is pushed out farther goes back.
const IN_SLOT: [f64; 2] = [0.75, 2.0];
/// The seconds for which it makes way for one who has no other way by.
const MAKING_WAY: f64 = 2.0;

impl<M: Map> World<M> {
    /// Claims the free slot that is cheapest to walk to, of the marks that have a value of this name, and sends the agent
    /// there. There is none if all are held or out of reach.
    ///
    /// The claim ends by itself when the agent gets another order, cannot get there or is despawned, or the mark goes.
    pub fn claim(&mut self, id: AgentId, name: &str) -> Result<Option<Claim>, AgentError> {
        self.with_scene(id, |scene, agent| scene.claim(agent, name))
    }

    /// The same, but if none is free it joins the best line, and takes a slot when its turn comes.
    pub fn queue_for(&mut self, id: AgentId, name: &str) -> Result<Option<Claim>, AgentError> {
        self.with_scene(id, |scene, agent| scene.queue_for(agent, name))
    }

    /// Ends an agent's claim, and its walk there. It tells whether it had one.
    pub fn release(&mut self, id: AgentId) -> Result<bool, AgentError> {
        self.with_scene(id, Scene::release)
    }

    /// An agent's claim.
    pub fn claim_of(&self, id: AgentId) -> Option<Claim> {
        self.scene.claim_of(self.agent(id).ok()?)
    }

    /// Every claim, in the order of the agents' ids.
    pub fn claims(&self) -> Vec<Claim> {
        let stands = |held: &&Held| self.agent(held.agent).is_ok_and(|agent| agent.orders_given == held.order);
        self.scene.tactics().claims.iter().filter(stands).map(Held::claim).collect()
    }

    /// Lends an agent with the scene, as a leaf has them.
    fn with_scene<R>(&mut self, id: AgentId, change: impl FnOnce(&Scene<M>, &mut Agent) -> R) -> Result<R, AgentError> {
        let row = self.row_of(id)?;
        self.touch(id, row);
        let mut agent = self.scene.bodies.owners[row].take().ok_or(AgentError::NoSuchAgent(id))?;
        let result = change(&self.scene, &mut agent);
        self.scene.bodies.owners[row] = Some(agent);
        Ok(result)
    }

    /// Has those who use slots beside a body step aside for a moment, so that they never shut it in.
    pub(super) fn let_pass(&mut self, own: &Disc) {
        for id in self.agents_within(own, 2.0 * own.radius, Agent::holds_ground) {
            _ = self.with_scene(id, |scene, agent| {
                agent.walker.occasional.or_default().holds_ground = false;
                if let Some(held) = scene.tactics().claims.get_mut(agent.id)
                    && let ClaimState::Using(slot) = held.state
                {
                    held.state = ClaimState::Going(slot);
                    held.since = scene.time + MAKING_WAY;
                }
            });
        }
    }

    /// Has those who have settled on an agent's slot make way for it.
    fn clear_slot(&mut self, id: AgentId) {
        let slot = self.claim_of(id).zip(self.scene.bodies.shown.disc_of(id));
        let Some(slot) = slot.map(|(claim, own)| Disc { at: claim.point, ..*own }) else { return };
        for other in self.agents_within(&slot, slot.radius, |other| !other.holds_ground()) {
            _ = self.with_scene(other, |_, other| other.walker.settled = Settled::No);
        }
    }

    fn agents_within(&mut self, own: &Disc, range: f32, counts: fn(&Agent) -> bool) -> Vec<AgentId> {
        let (bodies, mut found) = (&mut self.scene.bodies, Vec::new());
        bodies.index();
        bodies.shown.within(own, range, |row, _| {
            found.extend(bodies.owners[row].as_ref().filter(|agent| counts(agent)).map(Agent::id));
            true
        });
        found
    }

    pub(super) fn serve_claims(&mut self) {
        let revision = Some((markup_revision(self.grounds()), self.scene.edits));
        let has_changed = std::mem::replace(&mut self.claims_checked_at, revision) != revision;
        let mut due = std::mem::take(&mut self.scratch.claimants);
        let tactics = self.scene.tactics();
        let needs_care = |held: &&Held| {
            let Ok(agent) = self.agent(held.agent) else { return true };
            let is_settled = match held.state {
                ClaimState::Queueing(_) => false,
                ClaimState::Going(_) => agent.order_id().is_some(),
                ClaimState::Using(_) => agent.holds_ground() && is_within(self.grounds(), agent, held, IN_SLOT[1]),
            };
            has_changed || !is_settled || is_over(agent, held)
        };
        due.extend(tactics.claims.iter().filter(needs_care).map(|held| held.agent));
        drop(tactics);
        for id in due.drain(..) {
            let served = self.with_scene(id, |scene, agent| {
                let is_crowded_out = agent.walker.settled == Settled::AroundGoal && agent.order_id().is_none();
                if serve(scene, agent, has_changed).is_none() {
                    scene.release(agent);
                }
                is_crowded_out
            });
            match served {
                Ok(true) => self.clear_slot(id),
                Ok(false) => {}
                Err(_) => _ = self.scene.tactics_mut().claims.remove(id),
            }
        }
        self.scratch.claimants = due;
    }
}

fn is_over(agent: &Agent, held: &Held) -> bool {
    let thought_at = agent.thinking.get().map(|thinking| thinking.thought_at);
    held.order != agent.orders_given || held.renewed.is_some_and(|renewed| Some(renewed) < thought_at)
}

fn is_within(map: &impl Map, agent: &Agent, held: &Held, radii: f64) -> bool {
    let reach = radii * f64::from(agent.body(map).radius);
    let tolerance = max(reach, agent.profile.arrive_radius + if agent.profile.is_vehicle() { reach } else { 0.0 });
    map.distance(agent.point(), held.point) <= tolerance
}

/// Gives none if the claim is over.
fn serve<M: Map>(scene: &Scene<M>, agent: &mut Agent, has_changed: bool) -> Option<()> {
    let (map, tactics) = (&scene.map, &mut *scene.tactics());
    let mut held = tactics.claims.get(agent.id).filter(|held| !is_over(agent, held))?.clone();
    let (before, mark) = (held.state, scene.mark(held.mark)?);
    let status = agent.progress_of(OrderId(held.order), false);
    let has_failed = matches!(agent.last_finished, Some((_, EventKind::Failed(_))));
    if status == Status::Failure || (status == Status::Success && has_failed) {
        return None;
    }

    let mut aim = None;
    match held.state {
        ClaimState::Queueing(known) => {
            let ahead = tactics.claims.line(held.mark).iter().position(|&other| other == agent.id)?;
            let mut slots = (0..).zip(slots_of(map, mark)).take_while(|_| ahead == 0);
            if let Some((index, slot)) = slots.find(|&(index, _)| tactics.claims.holder(held.mark, index).is_none()) {
                (held.state, aim) = (ClaimState::Going(index), Some(slot));
            } else if ahead as u32 != known || has_changed {
                let place = place_in_line(map, agent.traveler(map), mark, ahead)?;
                (held.state, aim) =
                    (ClaimState::Queueing(ahead as u32), Some(place).filter(|new| new.point != held.point));
            }
        }
        ClaimState::Going(index) | ClaimState::Using(index) => {
            let slot = slots_of(map, mark).nth(index as usize)?;
            let is_using = held.state == ClaimState::Using(index);
            if slot.point != held.slot_point {
                (held.state, aim) = (ClaimState::Going(index), Some(slot));
            } else if scene.time < held.since {
                return Some(());
            } else if status == Status::Success && is_within(map, agent, &held, IN_SLOT[usize::from(is_using)]) {
                held.since = if is_using { held.since } else { scene.time };
                held.state = ClaimState::Using(index);
                agent.walker.occasional.or_default().holds_ground = true;
            } else if status == Status::Success {
                held.setbacks = Some(held.setbacks + 1).filter(|&setbacks| setbacks <= MOST_SETBACKS)?;
                held.state = ClaimState::Going(index);
                held.send(agent);
            }
        }
    }
    if let Some(slot) = aim {
        held.aim_at(slot, place_for(map, agent.traveler(map), slot.point)?.point());
        held.send(agent);
    }
    if matches!((before, held.state), (ClaimState::Queueing(_), ClaimState::Going(_))) {
        tactics.revision += 1;
        tactics.claims.remove(agent.id);
        return tactics.claims.insert(held).then_some(());
    }
    *tactics.claims.get_mut(agent.id)? = held;
    Some(())
}
