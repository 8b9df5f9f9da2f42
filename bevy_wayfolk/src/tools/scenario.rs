//! Runs a scenario's world in place of the game's, with an entity for each of its agents.

use bevy::prelude::*;
use wayfolk::SharedMap;
use wayfolk_tools::{Loader, Scenario};

use super::recorder::Recorder;
use super::running::RunningScenario;
use crate::agents::definition::Adopts;
use crate::agents::registry::{Registry, Touched};
use crate::inspector::OtherNames;
use crate::maps::MapEdits;
use crate::trees::Functions;
use crate::{Agent, MapChanged, MapSource, Plane, Simulation};

/// Marks an agent that a scenario has spawned. It holds the index among the scenario's `actors`.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Actor(pub usize);

pub fn load(world: &mut World) {
    if world.remove_resource::<RunningScenario>().is_some() {
        let actors: Vec<_> = world.query_filtered::<Entity, With<Actor>>().iter(world).collect();
        actors.into_iter().for_each(|entity| _ = world.despawn(entity));
        world.insert_resource(OtherNames::default());
        *world.resource_mut::<Simulation>().sight_obstacles_mut() = default();
    }
    let MapSource::Scenario(path) = world.resource::<MapSource>() else { return };
    let mut loader = Loader::default();
    loader.report = &|kind, text| if kind == "warning" { warn!("{text}") } else { info!("{text}") };
    let own = &world.resource::<Functions>().leaves;
    match loader.scenario_with(path, None, &|leaves| leaves.add_from(own)) {
        Ok((loaded, scenario)) => start(world, loaded, scenario),
        Err(error) => {
            error!("{error}");
            world.resource_mut::<Simulation>().has_map = false;
        }
    }
}

fn start(world: &mut World, loaded: wayfolk::World<SharedMap>, scenario: Scenario) {
    let plane = *world.resource::<Plane>();
    for (index, actor) in scenario.actors().iter().enumerate() {
        let Ok(agent) = loaded.agent(actor.id) else { continue };
        let body = agent.body(loaded.map());
        world.spawn((
            (Actor(index), Adopts(actor.id), Name::new(actor.name.clone())),
            Agent { speed: agent.speed() as f32, radius: Some(body.radius), height: Some(body.height), ..default() },
            Transform::from_translation(plane.from_core(agent.position()))
                .with_rotation(plane.facing(agent.direction())),
        ));
    }
    // The game's own agents and obstacles join the new world.
    world.insert_resource(MapEdits::default());
    let earlier = std::mem::take(&mut *world.resource_mut::<Registry>());
    world.resource_mut::<Touched>().later.extend(earlier.members.keys());
    world.resource_mut::<Simulation>().swap_world(loaded);
    world.resource_mut::<Time<Fixed>>().set_timestep_hz(scenario.tick_rate());
    if let Some(mut recorder) = world.get_resource_mut::<Recorder>() {
        recorder.recording = None;
    }
    world.insert_resource(OtherNames((**scenario.names()).clone()));
    world.insert_resource(RunningScenario(scenario));
    world.trigger(MapChanged);
}
