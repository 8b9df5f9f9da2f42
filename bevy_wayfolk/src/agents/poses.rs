//! Transforms, in both directions.
//!
//! The plugin remembers what it last wrote. A transform that differs from that was moved by the game, and the agent is
//! moved alike before the next step.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use wayfolk::{AgentError, AgentId, AnyMap, Body, DVec3, EventKind, Map};

use super::registry::{Registry, Touched};
use crate::{Agent, AnimatesLinks, Plane, Simulation};

/// A move of more than this many times what the agent's speed allows in a step is a teleport, and is not smoothed.
const TELEPORT_STRIDES: f32 = 8.0;

/// How an agent stood after the last step. Its `Transform` trails this by up to a step.
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Default)]
pub struct AgentState {
    position: Vec3,
    velocity: Vec3,
    #[reflect(ignore)]
    pub(crate) id: Option<AgentId>,
    #[reflect(ignore)]
    pub(crate) body: Body,
    pub(crate) seen: Option<Entity>,
    is_on_link: bool,
    /// It is on a link, and the game's animation has its transform.
    is_animated: bool,
    /// The game has moved it since the last step.
    is_moved: bool,
    previous: Vec3,
    facing: Quat,
    /// The translation and rotation that the plugin last wrote or read, to tell when the game has changed them.
    shown_translation: Vec3,
    shown_rotation: Quat,
}

impl AgentState {
    pub(crate) fn at(transform: &Transform, agent: &Agent, plane: Plane) -> Self {
        let position = feet_of(transform, agent, plane);
        let facing = transform.rotation;
        Self {
            position,
            previous: position,
            facing,
            shown_translation: transform.translation,
            shown_rotation: facing,
            ..default()
        }
    }

    /// Its id in the [`Simulation`]. It has none until it is on a map.
    pub fn id(&self) -> Option<AgentId> {
        self.id
    }

    /// Where its feet are. In 2D, Z is 0.
    pub fn position(&self) -> Vec3 {
        self.position
    }

    /// Its velocity along the ground.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// The one of its targets that it sees.
    pub fn seen(&self) -> Option<Entity> {
        self.seen
    }

    /// Takes in a move that the game made to the transform. A smoothed transform lags behind its agent, so a small move
    /// is added to the agent's position. Only a large one teleports the agent to the transform.
    fn follow(&mut self, transform: &Transform, agent: &Agent, plane: Plane, is_smoothed: bool) {
        let shift = plane.upright(transform.translation - self.shown_translation);
        self.shown_translation = transform.translation;
        if shift == Vec3::ZERO || !shift.is_finite() {
            return;
        }
        if self.is_animated || shift.length() > self.body.height || !(is_smoothed || self.is_on_link) {
            self.position = feet_of(transform, agent, plane);
            self.previous = self.position;
            self.is_moved = true;
            self.is_on_link = self.is_animated;
        } else if !self.is_on_link {
            let shift = plane.from_core(shift.to_array());
            self.previous += shift;
            self.position += shift;
            self.is_moved = true;
        }
    }

    fn show(&mut self, transform: &mut Mut<Transform>, feet: Vec3, agent: &Agent, plane: Plane) {
        self.shown_translation = match plane {
            Plane::Xz if agent.base_offset == 0.0 => feet,
            Plane::Xz => feet + self.facing * Vec3::Y * agent.base_offset,
            Plane::Xy => feet.with_z(transform.translation.z),
        };
        if transform.translation != self.shown_translation {
            transform.translation = self.shown_translation;
        }
    }
}

/// Leaves the moving of an agent to the game's own physics or root motion. After each step this holds the velocity that
/// the agent wants, and before the next the plugin reads its `Transform`. The plugin writes that only to cross a link.
#[derive(Component, Reflect, Deref, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
pub struct DesiredVelocity(pub Vec3);

fn feet_of(transform: &Transform, agent: &Agent, plane: Plane) -> Vec3 {
    match plane {
        Plane::Xz => transform.translation - transform.rotation * Vec3::Y * agent.base_offset,
        Plane::Xy => transform.translation.with_z(0.0),
    }
}

pub fn take_moves(
    mut agents: Query<(Entity, &Transform, &Agent, &mut AgentState, Has<DesiredVelocity>)>,
    plane: Res<Plane>,
    (mut simulation, mut poses): (ResMut<Simulation>, ResMut<Poses>),
) {
    // `for_each` runs a query's own fast loop.
    agents.iter_mut().for_each(|(entity, transform, agent, mut state, is_moved_by_game)| {
        let is_touched = state.is_moved
            || transform.translation != state.shown_translation
            || transform.rotation != state.shown_rotation;
        let Some(id) = state.id.filter(|_| is_touched) else { return };
        state.follow(transform, agent, *plane, !is_moved_by_game);
        let is_moved = std::mem::take(&mut state.is_moved);
        let is_turned = transform.rotation != state.shown_rotation;
        state.shown_rotation = transform.rotation;
        let position = plane.to_core(state.position);
        let heading = plane.heading_of(transform.rotation);
        poses.disputed.push(id);
        let (position, heading) = (is_moved.then_some(position), is_turned.then_some(heading));
        if let Err(error) = put(&mut simulation, id, position, heading, state.is_animated) {
            warn_once!("the transform of {entity} is ignored: {error}");
        }
    });
}

fn put(
    simulation: &mut Simulation,
    id: AgentId,
    position: Option<DVec3>,
    heading: Option<f32>,
    is_animated: bool,
) -> Result<(), AgentError> {
    let agent = simulation.agent_mut(id)?;
    if let Some(heading) = heading {
        agent.set_heading(heading)?;
    }
    match position {
        Some(position) if is_animated => agent.move_on_link(position),
        Some(position) if agent.link().is_some() => agent.set_position(position),
        Some(position) => simulation.move_to(id, position),
        None => Ok(()),
    }
}

#[derive(Resource, Default)]
pub struct Poses {
    /// What the core has made of each agent that may have changed in this step, by the index of its id.
    fresh: Vec<Option<Pose>>,
    /// The agents that the game has moved. The core may have left them where they were.
    disputed: Vec<AgentId>,
    /// Where those stood that the map has displaced in this step.
    pub displaced_from: EntityHashMap<Vec3>,
}

#[derive(Clone, Copy)]
struct Pose {
    position: Vec3,
    velocity: Vec3,
    facing: Quat,
    speed: f32,
    is_on_link: bool,
}

/// Copies the poses out in the core's order, so that neither this loop nor the one over entities jumps about in memory.
pub fn gather(
    states: Query<&AgentState>,
    (simulation, registry, touched, plane): (Res<Simulation>, Res<Registry>, Res<Touched>, Res<Plane>),
    poses: ResMut<Poses>,
) {
    let Poses { fresh, disputed, displaced_from } = poses.into_inner();
    fresh.resize(registry.entities.len(), None);
    displaced_from.clear();
    for event in simulation.events().iter().filter(|event| event.kind == EventKind::Displaced) {
        let entity = registry.entity_of(event.agent);
        displaced_from.extend(entity.and_then(|entity| Some((entity, states.get(entity).ok()?.position))));
    }
    disputed.extend(touched.now.iter().filter_map(|entity| Some(registry.members.get(entity)?.id)));
    disputed.extend(simulation.events().iter().map(|event| event.agent));

    let plane = *plane;
    let surface = Some(simulation.map()).filter(|map| matches!(***map, AnyMap::Surface(_)));
    let others = disputed.drain(..).filter_map(|id| simulation.agent(id).ok());
    simulation.active_agents().chain(others).for_each(|agent| {
        let Some(pose) = fresh.get_mut(agent.id().index() as usize) else { return };
        let facing = match surface.and_then(|map| map.normal(agent.place()?)) {
            Some(up) => {
                Transform::IDENTITY.looking_to(plane.from_core(agent.direction()), plane.from_core(up)).rotation
            }
            None => plane.facing(agent.direction()),
        };
        *pose = Some(Pose {
            position: plane.from_core(agent.position()),
            velocity: plane.from_core(agent.velocity()),
            facing,
            speed: agent.speed() as f32,
            is_on_link: agent.link().is_some(),
        });
    });
}

pub fn report(
    mut agents: Query<(&mut Transform, &Agent, &mut AgentState, Option<&mut DesiredVelocity>, Has<AnimatesLinks>)>,
    (plane, time, poses): (Res<Plane>, Res<Time>, ResMut<Poses>),
) {
    let (plane, seconds, fresh) = (*plane, time.delta_secs(), &mut poses.into_inner().fresh);
    agents.iter_mut().for_each(|(mut transform, agent, mut state, desired, animates_links)| {
        let Some(pose) = state.id.and_then(|id| fresh.get_mut(id.index() as usize)?.take()) else {
            let state = state.bypass_change_detection();
            state.previous = state.position;
            return;
        };
        let state = state.into_inner();
        let was_on_link = state.is_on_link;
        let farthest = TELEPORT_STRIDES * pose.speed * seconds;
        let is_teleported = pose.position.distance_squared(state.position) > farthest * farthest;
        state.previous = if is_teleported { pose.position } else { state.position };
        state.position = pose.position;
        state.velocity = pose.velocity;
        state.facing = pose.facing;
        state.is_on_link = pose.is_on_link;
        state.is_animated = pose.is_on_link && animates_links;

        let is_ours = desired.is_none() || was_on_link || state.is_on_link;
        if is_ours && !(state.is_animated && was_on_link) && transform.translation == state.shown_translation {
            state.show(&mut transform, pose.position, agent, plane);
        }
        if let Some(mut desired) = desired {
            desired.set_if_neq(DesiredVelocity(if state.is_on_link { Vec3::ZERO } else { state.velocity }));
        }
    });
}

pub fn smooth(
    mut agents: Query<(&mut Transform, &Agent, &mut AgentState), Without<DesiredVelocity>>,
    (plane, time, fixed): (Res<Plane>, Res<Time>, Res<Time<Fixed>>),
) {
    let (plane, share, seconds) = (*plane, fixed.overstep_fraction(), time.delta_secs());
    agents.iter_mut().filter(|(_, _, state)| state.id.is_some() && !state.is_animated).for_each(
        |(mut transform, agent, mut state)| {
            let state = state.bypass_change_detection();
            if transform.translation != state.shown_translation {
                state.follow(&transform, agent, plane, true);
            }
            // Unlike `lerp`, this gives exactly the position of an agent that stands still.
            state.show(&mut transform, state.previous + (state.position - state.previous) * share, agent, plane);
            if transform.rotation == state.shown_rotation && transform.rotation != state.facing && agent.turn_rate > 0.0
            {
                let turned = transform.rotation.lerp(state.facing, (agent.turn_rate * seconds).min(1.0));
                transform.rotation = if turned.dot(state.facing).abs() > 0.999_999 { state.facing } else { turned };
                state.shown_rotation = transform.rotation;
            }
        },
    );
}
