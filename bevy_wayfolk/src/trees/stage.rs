//! The step, during which leaves reach Bevy's world.
//!
//! The core calls a leaf in the middle of a tick, through a closure that can borrow nothing. So for the length of a step
//! Bevy's world is moved to where the closures find it. A leaf's answer and its commands then count in the same tick.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy::prelude::*;
use wayfolk::behavior::Leaves;
use wayfolk::{AgentId, OpenGround, Scene, SharedMap};

use crate::agents::roster::Roster;
use crate::{Halted, Simulation};

#[derive(Resource)]
pub struct Functions {
    pub leaves: Leaves<wayfolk::Agent, Scene<SharedMap>>,
    pub stage: SharedStage,
}

impl Default for Functions {
    fn default() -> Self {
        let map = SharedMap::from(wayfolk::AnyMap::Open(OpenGround));
        Self { leaves: wayfolk::World::new(map).leaves(), stage: default() }
    }
}

#[derive(Clone, Default)]
pub struct SharedStage(Arc<Mutex<Stage>>);

#[derive(Default)]
pub struct Stage {
    /// The app's during a step, and otherwise an empty one.
    pub world: World,
    /// A halt may come between steps, so it waits here to be announced.
    pub halts: Vec<(AgentId, Arc<str>)>,
}

impl SharedStage {
    pub fn lock(&self) -> MutexGuard<'_, Stage> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Stage {
    pub fn announce_halts(&mut self) {
        for (id, action) in self.halts.drain(..) {
            if let Some(entity) = self.world.resource::<Roster>().entity_of(id) {
                self.world.trigger(Halted { entity, action });
                self.world.flush();
            }
        }
    }
}

pub fn step(world: &mut World) {
    let (stage, seconds) = (world.resource::<Functions>().stage.clone(), world.resource::<Time>().delta_secs_f64());
    world.resource_scope(|world, mut simulation: Mut<Simulation>| {
        std::mem::swap(world, &mut stage.lock().world);
        simulation.step(seconds).expect("a duration is finite and not negative");
        let mut stage = stage.lock();
        stage.announce_halts();
        std::mem::swap(world, &mut stage.world);
    });
}
