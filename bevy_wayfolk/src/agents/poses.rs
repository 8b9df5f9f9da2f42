//! Transforms, in both directions.
//!
//! The plugin remembers what it last wrote. A transform that differs from that was moved by the game, and is left alone
//! until the next step has taken it in.

use bevy::prelude::*;
use wayfolk::{AgentId, AnyMap, Body, Map};

use crate::{Agent, Plane, Simulation};

/// A step of more than this many strides is a teleport, and is not smoothed.
const MOST_STRIDES: f32 = 8.0;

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
    pub(crate) sees_target: bool,
    pub(crate) seen: Option<Entity>,
    is_on_link: bool,
    previous: Vec3,
    facing: Quat,
    shown: (Vec3, Quat),
}

impl AgentState {
    pub(crate) fn at(transform: &Transform, agent: &Agent, plane: Plane) -> Self {
        let (position, facing) = (feet_of(transform, agent, plane), transform.rotation);
        Self { position, previous: position, facing, shown: (transform.translation, facing), ..default() }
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

    /// The one of its [`Targets`](crate::Targets) that it sees.
    pub fn seen(&self) -> Option<Entity> {
        self.seen
    }

    fn show(&mut self, transform: &mut Mut<Transform>, feet: Vec3, agent: &Agent, plane: Plane) {
        self.shown.0 = match plane {
            Plane::Xz => feet + self.facing * Vec3::Y * agent.base_offset,
            Plane::Xy => feet.with_z(transform.translation.z),
        };
        if transform.translation != self.shown.0 {
            transform.translation = self.shown.0;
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
    mut agents: Query<(Entity, &Transform, &Agent, &mut AgentState)>,
    plane: Res<Plane>,
    mut simulation: ResMut<Simulation>,
) {
    for (entity, transform, agent, mut state) in &mut agents {
        let now = (transform.translation, transform.rotation);
        let Some(id) = state.id.filter(|_| now != state.shown) else { continue };
        let (translation, rotation) = std::mem::replace(&mut state.shown, now);
        let mut taken = Ok(());
        if plane.upright(translation) != plane.upright(transform.translation) && !state.is_on_link {
            let feet = feet_of(transform, agent, *plane);
            taken = simulation.move_to(id, plane.to_core(feet)).map(|()| state.position = feet);
        }
        if rotation != transform.rotation {
            let heading = plane.heading_of(transform.rotation);
            taken = taken.and(simulation.agent_mut(id).and_then(|agent| agent.set_heading(heading)));
        }
        if let Err(error) = taken {
            warn_once!("the transform of {entity} is ignored: {error}");
        }
    }
}

pub fn report(
    mut agents: Query<(&mut Transform, &Agent, &mut AgentState, Option<&mut DesiredVelocity>)>,
    (plane, time): (Res<Plane>, Res<Time>),
    simulation: Res<Simulation>,
) {
    let (plane, map) = (*plane, simulation.map());
    let is_surface = matches!(**map, AnyMap::Surface(_));
    for (mut transform, agent, state, desired) in &mut agents {
        let state = state.into_inner();
        let Some(Ok(walker)) = state.id.map(|id| simulation.agent(id)) else { continue };
        let (position, was_on_link) = (plane.from_core(walker.position()), state.is_on_link);
        let farthest = MOST_STRIDES * walker.speed() as f32 * time.delta_secs();
        state.previous =
            if position.distance_squared(state.position) > farthest * farthest { position } else { state.position };
        (state.position, state.velocity) = (position, plane.from_core(walker.velocity()));
        (state.sees_target, state.is_on_link) = (walker.sees_target(), walker.link().is_some());
        state.facing = match is_surface.then(|| map.normal(walker.place()?)).flatten() {
            Some(up) => {
                Transform::IDENTITY.looking_to(plane.from_core(walker.direction()), plane.from_core(up)).rotation
            }
            None => plane.facing(walker.direction()),
        };

        let is_ours = desired.is_none() || was_on_link || state.is_on_link;
        if is_ours && transform.translation == state.shown.0 {
            state.show(&mut transform, position, agent, plane);
        }
        if let Some(mut desired) = desired {
            desired.set_if_neq(DesiredVelocity(if state.is_on_link { Vec3::ZERO } else { state.velocity }));
        }
    }
}

pub fn smooth(
    mut agents: Query<(&mut Transform, &Agent, &mut AgentState), Without<DesiredVelocity>>,
    (plane, time, fixed): (Res<Plane>, Res<Time>, Res<Time<Fixed>>),
) {
    let (share, seconds) = (fixed.overstep_fraction(), time.delta_secs());
    for (mut transform, agent, mut state) in agents.iter_mut().filter(|agent| agent.2.id.is_some()) {
        let state = state.bypass_change_detection();
        if transform.translation == state.shown.0 {
            // Unlike `lerp`, this gives one that stands still its very position.
            state.show(&mut transform, state.previous + (state.position - state.previous) * share, agent, *plane);
        }
        if transform.rotation == state.shown.1 && transform.rotation != state.facing && agent.turn_rate > 0.0 {
            let turned = transform.rotation.lerp(state.facing, (agent.turn_rate * seconds).min(1.0));
            transform.rotation = if turned.dot(state.facing).abs() > 0.999_999 { state.facing } else { turned };
            state.shown.1 = transform.rotation;
        }
    }
}
