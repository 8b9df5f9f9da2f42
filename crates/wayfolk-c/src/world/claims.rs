//! Claims on the slots of marks.

use super::access::WorldId;
use crate::boundary::{Number, Optional, Result, Text, Vec3};
use crate::value::AgentId;

/// How far a claim has got.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum ClaimState {
    /// It waits in line, or is on its way there.
    Queueing,
    /// It holds a slot, and is on its way.
    Going,
    /// It stands in its slot, and makes way for nobody.
    Using,
}

/// An agent's hold on a slot of a mark, or its place in the line for one.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Claim {
    pub mark: Number,
    pub state: ClaimState,
    /// The number of its slot, or in a line, how many are ahead of it.
    pub number: u32,
    /// Where it is to stand.
    pub point: Vec3,
}

fn write(claim: Option<wayfolk::Claim>) -> Optional<Claim> {
    let written = claim.map(|claim| {
        let (state, number) = match claim.state {
            wayfolk::ClaimState::Queueing(ahead) => (ClaimState::Queueing, ahead),
            wayfolk::ClaimState::Using(slot) => (ClaimState::Using, slot),
            _ => (ClaimState::Going, claim.slot().unwrap_or(0)),
        };
        Claim { mark: claim.mark.number(), state, number, point: claim.point.into() }
    });
    written.into()
}

/// Claims the free slot that is cheapest to walk to, of the marks of a name, and sends the agent there. If none is free it
/// joins a line if it `may_queue`, and otherwise there is no result. The claim ends by itself when the agent gets another
/// order, cannot get there or is despawned, or the mark goes.
pub fn agent_claim(world: WorldId, agent: AgentId, name: Text, may_queue: bool) -> Result<Optional<Claim>> {
    world.change_agent(agent, |world, id| {
        Ok(write(if may_queue { world.queue_for(id, name.str()) } else { world.claim(id, name.str()) }?))
    })
}

/// Ends its claim, and its walk there. It tells whether it had one.
pub fn agent_release(world: WorldId, agent: AgentId) -> Result<bool> {
    world.change_agent(agent, |world, id| Ok(world.release(id)?))
}

/// There is no result if it has none.
pub fn agent_current_claim(world: WorldId, agent: AgentId) -> Result<Optional<Claim>> {
    world.enter(|access| Ok(write(access.world.scene().claim_of(access.world.agent(agent.into())?))))
}
