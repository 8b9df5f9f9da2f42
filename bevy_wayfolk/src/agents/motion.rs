//! How an agent moves, for its animations.

use bevy::prelude::*;

use crate::{AgentState, Plane, Simulation};

/// What an animation system needs to know of an agent. Add it, and it is filled after each step.
///
/// Left is positive: turns are anticlockwise from above in 3D, and on the screen in 2D.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct Motion {
    /// Its speed along the ground.
    pub speed: f32,
    /// The part of that along its facing, which is negative when it backs up.
    pub forward: f32,
    /// The part to its left.
    pub sideways: f32,
    /// How fast it turns, in radians a second.
    pub turn_rate: f32,
    /// The next turn of its route.
    pub next_turn: Option<Turn>,
    /// The length of the rest of its route, if it has one.
    pub distance_left: Option<f32>,
}

/// A turn of a route.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Turn {
    /// In radians, to the left.
    pub angle: f32,
    /// How far along the route it begins.
    pub distance: f32,
}

pub fn report(agents: Query<(&AgentState, &mut Motion)>, (simulation, plane): (Res<Simulation>, Res<Plane>)) {
    // The core's headings grow from +Z to +X, and in 2D those are +Y and +X.
    let left = if *plane == Plane::Xz { 1.0 } else { -1.0 };
    for (state, mut shown) in agents {
        let motion = state.id().and_then(|id| simulation.agent(id).ok()).map(wayfolk::Agent::motion);
        shown.set_if_neq(motion.map_or_else(default, |motion| Motion {
            speed: motion.speed,
            forward: motion.forward,
            sideways: left * motion.sideways,
            turn_rate: left * motion.turn_rate,
            next_turn: motion.next_turn.map(|turn| Turn { angle: left * turn.angle, distance: turn.distance }),
            distance_left: motion.distance_left,
        }));
    }
}
