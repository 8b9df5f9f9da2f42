//! Reading one agent of a world.

use wayfolk::{Map, Target};

use super::access::WorldId;
use crate::agents::orders::OrderKind;
use crate::boundary::{Byte, Entry, Number, Optional, Out, Result, Slice, Text, Vec3};
use crate::maps::query::Body;
use crate::value::{AgentId, Value, write_table};

/// What is not among a world's poses.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AgentState {
    pub behavior: OrderKind,
    /// The number of its order, unless it is idle.
    pub order_id: Optional<u64>,
    /// What it may walk at.
    pub speed: f64,
    /// Whether it covered any ground in the last step.
    pub is_moving: bool,
    /// Whether it saw a target in the last step.
    pub sees_target: bool,
    pub team: Optional<Byte>,
}

/// The link that an agent is crossing.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Crossing {
    pub id: Number,
    pub from: Vec3,
    pub to: Vec3,
}

/// How an agent's body stands.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Posture {
    pub body: Body,
    pub flies: bool,
    /// The way that it faces, tilted as it last walked.
    pub direction: Vec3,
    /// On a surface, the direction from its feet to its head.
    pub normal: Optional<Vec3>,
    pub link: Optional<Crossing>,
}

/// How much a turn adds to the heading, and how far along the route it begins.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NextTurn {
    pub angle: f64,
    pub distance: f64,
}

/// What an animation system needs.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Motion {
    /// Its horizontal speed in the last step, and the parts of that along and across its facing.
    pub speed: f64,
    pub forward: f64,
    pub sideways: f64,
    pub turn_rate: f64,
    pub distance_left: Optional<f64>,
    pub next_turn: Optional<NextTurn>,
}

/// A sighting or a noise: of whom, where that was then, and the world's time then.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Perception {
    pub source: Optional<AgentId>,
    pub position: Vec3,
    pub time: f64,
}

/// The last that it has seen of its target, the last noise, and the last that it has seen or heard of its target.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Memory {
    pub seen: Optional<Perception>,
    pub heard: Optional<Perception>,
    pub sensed: Optional<Perception>,
}

/// False once it is despawned, though from a leaf it can be read until the step ends.
pub fn agent_exists(world: WorldId, agent: AgentId) -> Result<bool> {
    world.enter(|access| {
        Ok(access.world.agent(agent.into()).is_ok() && !access.beside().leaving.contains_key(&agent.into()))
    })
}

/// Its order, its speed and the like.
pub fn agent_state(world: WorldId, agent: AgentId) -> Result<AgentState> {
    world.read_agent(agent, |agent, _| AgentState {
        behavior: agent.order_kind().into(),
        order_id: agent.order_id().map(|id| id.number()).into(),
        speed: agent.speed(),
        is_moving: agent.is_moving(),
        sees_target: agent.sees_target(),
        team: agent.team().into(),
    })
}

/// Its size, the way that it faces, and any link that it is on.
pub fn agent_posture(world: WorldId, agent: AgentId) -> Result<Posture> {
    world.read_agent(agent, |agent, ground| Posture {
        body: agent.body(ground).into(),
        flies: agent.flies(),
        direction: agent.direction().into(),
        normal: agent.place().and_then(|place| ground.normal(place)).into(),
        link: agent
            .link()
            .map(|(id, [from, to])| Crossing { id: id.number(), from: from.into(), to: to.into() })
            .into(),
    })
}

/// Its speeds, its turn rate, its next turn and the distance that it has left.
pub fn agent_motion(world: WorldId, agent: AgentId) -> Result<Motion> {
    let motion = world.read_agent(agent, |agent, _| agent.motion())?;
    Ok(Motion {
        speed: motion.speed.into(),
        forward: motion.forward.into(),
        sideways: motion.sideways.into(),
        turn_rate: motion.turn_rate.into(),
        distance_left: motion.distance_left.into(),
        next_turn: motion
            .next_turn
            .map(|turn| NextTurn { angle: turn.angle.into(), distance: turn.distance.into() })
            .into(),
    })
}

/// The corners that it has yet to reach.
pub fn agent_route(world: WorldId, agent: AgentId, out: &mut Out) -> Result<Slice<Vec3>> {
    world.read_agent(agent, |agent, _| out.list(agent.route()))
}

/// What it remembers.
pub fn agent_memory(world: WorldId, agent: AgentId) -> Result<Memory> {
    let described = |perceived: Option<wayfolk::Perception>| {
        Optional::from(perceived.map(|wayfolk::Perception { source, position, time, .. }| {
            let source = if let Target::Agent(id) = source { Some(id) } else { None };
            Perception { source: source.into(), position: position.into(), time }
        }))
    };
    world.read_agent(agent, |agent, _| Memory {
        seen: described(agent.last_seen()),
        heard: described(agent.last_heard()),
        sensed: described(agent.last_sensed()),
    })
}

/// One entry of its blackboard, which is null if there is none.
pub fn agent_get(world: WorldId, agent: AgentId, name: Text, out: &mut Out) -> Result<Value> {
    world.read_agent(agent, |agent, _| Value::write(out, agent.blackboard().get(name.str())))
}

/// All of its blackboard.
pub fn agent_blackboard(world: WorldId, agent: AgentId, out: &mut Out) -> Result<Slice<Entry<Text, Value>>> {
    world.read_agent(agent, |agent, _| write_table(out, agent.blackboard()))
}

/// Where it would see someone: a fan round it, at its feet.
pub fn agent_visibility_polygon(world: WorldId, agent: AgentId, out: &mut Out) -> Result<Slice<Vec3>> {
    world.enter(|access| Ok(out.list(access.world.visibility_polygon(agent.into())?)))
}
