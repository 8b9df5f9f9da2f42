//! Changing one agent of a world. A leaf may change any agent, and the change is made at once.

use wayfolk::{Agent, AgentError, DVec3, Map};

use super::access::{World, WorldId};
use crate::agents::orders::{Order, Stand, Target};
use crate::boundary::{Amount, Number, Point, Result, Slice, Text, Vec3};
use crate::maps::query::Filter;
use crate::value::{AgentId, Value};

/// Replaces its order, and gives the number that its events will have.
pub fn agent_order(world: WorldId, agent: AgentId, order: &Order) -> Result<u64> {
    world.enter(|access| {
        let order = standing(access.world, agent, |stand| order.read(stand))??;
        // In JavaScript, an order whose target has gone is given, and fails by an event.
        let given = match cfg!(feature = "javascript") {
            true => access.world.agent_mut(agent.into())?.order(order),
            false => access.world.order(agent.into(), order),
        };
        Ok(given?.number())
    })
}

/// Sets an entry of its blackboard. A null value removes it.
pub fn agent_set(world: WorldId, agent: AgentId, name: Text, value: Value) -> Result<()> {
    change(world, agent, |agent| match value.read() {
        wayfolk::Value::Null => _ = agent.blackboard_mut().remove(name.str()),
        value => agent.blackboard_mut().set(name.str(), value),
    })
}

/// Teleports it. Its order stands.
pub fn agent_set_position(world: WorldId, agent: AgentId, position: Point) -> Result<()> {
    world.change_agent(agent, |world, id| {
        let position = stand(world, agent, position)?;
        Ok(world.agent_mut(id)?.set_position(position)?)
    })
}

/// In radians: 0 is +Z, and π/2 is +X.
pub fn agent_set_heading(world: WorldId, agent: AgentId, heading: f64) -> Result<()> {
    world.change_agent(agent, |world, id| Ok(world.agent_mut(id)?.set_heading(heading)?))
}

/// In units a second.
pub fn agent_set_speed(world: WorldId, agent: AgentId, speed: Amount) -> Result<()> {
    Ok(change(world, agent, |agent| agent.set_speed(speed))??)
}

/// Faces it whichever way it walks, or with nothing set, the way that it goes. An order's own `face` comes first.
pub fn agent_face(world: WorldId, agent: AgentId, face: Target) -> Result<()> {
    world.change_agent(agent, |world, id| {
        let face = standing(world, agent, |stand| face.face(stand))?;
        Ok(world.agent_mut(id)?.face(face)?)
    })
}

/// Tells a follow or a flee of a point where that is now.
pub fn agent_move_target(world: WorldId, agent: AgentId, point: Point) -> Result<()> {
    world.enter(|access| {
        let point = stand(access.world, agent, point)?;
        Ok(access.world.agent_mut(agent.into())?.move_target(point)?)
    })
}

/// In the next step it is moved clear of what that forbids, and plans again.
pub fn agent_set_filter(world: WorldId, agent: AgentId, filter: &Filter) -> Result<()> {
    world.enter(|access| {
        let rules = access.world.map().features().rules;
        if let Some(name) = filter.rule.get().filter(|name| rules.is_some_and(|rules| !rules.has_rule(name))) {
            return Err(AgentError::NoSuchRule(name.to_owned()).into());
        }
        access.world.agent_mut(agent.into())?.set_filter(filter.read());
        Ok(())
    })
}

/// Moves it at once, along any wall in the way.
pub fn agent_push(world: WorldId, agent: AgentId, displacement: Vec3) -> Result<()> {
    world.change_agent(agent, |world, id| Ok(world.push(id, displacement)?))
}

/// Tells where the game's own physics has put it, whatever walls lie between. Its route stands.
pub fn agent_move_to(world: WorldId, agent: AgentId, position: Point) -> Result<()> {
    world.change_agent(agent, |world, id| Ok(world.move_to(id, stand(world, agent, position)?)?))
}

/// Tells where the game's animation has it, on a link that the host crosses.
pub fn agent_move_on_link(world: WorldId, agent: AgentId, position: Vec3) -> Result<()> {
    world.change_agent(agent, |world, id| Ok(world.agent_mut(id)?.move_on_link(position)?))
}

/// Lands it at the end of its link, and gives whether it was on one.
pub fn agent_finish_link(world: WorldId, agent: AgentId) -> Result<bool> {
    world.change_agent(agent, |world, id| Ok(world.agent_mut(id)?.finish_link()))
}

/// Makes a noise where it stands, which others hear in the next step.
pub fn agent_make_noise(world: WorldId, agent: AgentId, range: Amount) -> Result<()> {
    Ok(change(world, agent, |agent| agent.make_noise(range))??)
}

/// Forgets all that it has seen, heard and discovered.
pub fn agent_forget(world: WorldId, agent: AgentId) -> Result<()> {
    change(world, agent, Agent::forget)
}

/// Copies the values that are marked under its feet to its blackboard, and gives whether there were any.
pub fn agent_learn(world: WorldId, agent: AgentId) -> Result<bool> {
    world.enter(|access| Ok(access.world.learn(agent.into())?))
}

/// Marks the map where it stands with these entries of its blackboard, and gives the mark's id.
pub fn agent_write(world: WorldId, agent: AgentId, names: Slice<Text>) -> Result<Number> {
    world.enter(|access| Ok(access.world.write(agent.into(), &Vec::from_iter(names.strs()))?.number()))
}

fn change<R>(world: WorldId, agent: AgentId, change: impl FnOnce(&mut Agent) -> R) -> Result<R> {
    world.enter(|access| Ok(change(access.world.agent_mut(agent.into())?)))
}

/// Gives `read` what stands points on the agent's own floor.
pub(crate) fn standing<R>(world: &World, agent: AgentId, read: impl FnOnce(Stand) -> R) -> Result<R> {
    let height = world.agent(agent.into())?.point().y;
    Ok(read(&|point| world.map().map().stand_at(point, height)))
}

fn stand(world: &World, agent: AgentId, point: Point) -> Result<DVec3> {
    standing(world, agent, |stand| stand(point))
}
