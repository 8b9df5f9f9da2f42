//! The scenario under way.

use std::sync::Arc;

use bevy::prelude::*;
use wayfolk_tools::Scenario;

use crate::Simulation;
use crate::inspector::OtherNames;

/// The scenario of [`MapSource::Scenario`](crate::MapSource::Scenario), once it has loaded.
#[derive(Resource, Deref)]
pub struct RunningScenario(pub(super) Scenario);

/// Makes the changes that are due, and gives the length of a tick. Bevy's own is rounded to a nanosecond.
pub fn begin_tick(world: &mut World, simulation: &mut Simulation) -> Option<f64> {
    let scenario = &mut world.get_resource_mut::<RunningScenario>()?.into_inner().0;
    let names = scenario.names().clone();
    if let Err(error) = scenario.begin_tick(simulation) {
        error!("{error}");
    }
    let seconds = 1.0 / scenario.tick_rate();
    if !Arc::ptr_eq(&names, scenario.names()) {
        let names = (**scenario.names()).clone();
        world.insert_resource(OtherNames(names));
    }
    Some(seconds)
}
