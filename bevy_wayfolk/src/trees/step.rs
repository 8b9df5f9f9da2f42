//! The step. Leaves get Bevy's world as the host's data, so a leaf's answer and its commands count in the same tick.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy::ecs::world::CommandQueue;
use bevy::prelude::*;
use wayfolk::behavior::Leaves;
use wayfolk::{OpenGround, Scene, SharedMap};

use crate::Simulation;

#[derive(Resource)]
pub struct Functions {
    pub leaves: Leaves<wayfolk::Agent, Scene<SharedMap>>,
    pub outbox: Outbox,
}

impl Default for Functions {
    fn default() -> Self {
        let map = SharedMap::from(wayfolk::AnyMap::Open(OpenGround));
        Self { leaves: wayfolk::World::new(map).leaves(), outbox: default() }
    }
}

/// Events for observers, which wait for the end of a step. It is no resource, since a leaf can also be halted by a call
/// that is given no world.
#[derive(Clone, Default)]
pub struct Outbox(Arc<Mutex<CommandQueue>>);

impl Outbox {
    pub fn lock(&self) -> MutexGuard<'_, CommandQueue> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub fn step(world: &mut World) {
    let seconds = world.resource::<Time>().delta_secs_f64();
    world.resource_scope(|world, mut simulation: Mut<Simulation>| {
        #[cfg(feature = "tools")]
        let seconds = crate::tools::running::begin_tick(world, &mut simulation).unwrap_or(seconds);
        simulation.step_with(world, seconds).expect("a duration is finite and not negative");
    });
    let mut events = std::mem::take(&mut *world.resource::<Functions>().outbox.lock());
    events.apply(world);
}
