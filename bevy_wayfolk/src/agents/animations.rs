//! Doors and links at which an agent waits for the game's animation.

use bevy::prelude::*;
use wayfolk::{AgentId, LinkId, VolumeId};

use crate::Simulation;

/// Leaves an agent's links to the game. From [`EnteredLink`](crate::EnteredLink) until its [`Crossing`] is finished,
/// the game moves and turns the `Transform`.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default)]
pub struct AnimatesLinks;

/// Makes an agent wait at a door, from [`OpeningDoor`](crate::OpeningDoor) until its [`Opening`] is finished.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default)]
pub struct AnimatesDoors;

/// One crossing of a link, which waits for the game.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Crossing {
    /// Where the agent's feet entered the link.
    pub from: Vec3,
    /// Where they will land.
    pub to: Vec3,
    pub(super) agent: AgentId,
    pub(super) link: LinkId,
}

impl Crossing {
    /// The command that lands the agent. Once that is off the link it does nothing.
    pub fn finish(self) -> impl Command<Out = ()> {
        move |world: &mut World| world.resource_mut::<Finished>().crossings.push(self)
    }
}

/// A door that an agent has begun to open.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Opening(pub(super) VolumeId);

impl Opening {
    /// The command that lets agents through. If none waits for it, it does nothing.
    pub fn finish(self) -> impl Command<Out = ()> {
        move |world: &mut World| world.resource_mut::<Finished>().openings.push(self)
    }
}

/// They wait for the next step, since a leaf's commands run while the simulation is out of the world.
#[derive(Resource, Default)]
pub struct Finished {
    crossings: Vec<Crossing>,
    openings: Vec<Opening>,
}

pub fn finish(mut finished: ResMut<Finished>, mut simulation: ResMut<Simulation>) {
    for Crossing { agent, link, .. } in finished.crossings.drain(..) {
        if let Ok(agent) = simulation.agent_mut(agent)
            && agent.link().is_some_and(|(present, _)| present == link)
        {
            agent.finish_link();
        }
    }
    for Opening(door) in finished.openings.drain(..) {
        simulation.finish_opening(door);
    }
}
