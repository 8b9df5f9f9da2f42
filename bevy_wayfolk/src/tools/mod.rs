//! Scenarios and recordings.

pub mod recorder;
pub mod running;
pub mod scenario;

use bevy::prelude::*;

use crate::WayfolkSystems;

pub fn plugin(app: &mut App) {
    let record = recorder::follow.run_if(resource_exists::<recorder::Recorder>).run_if(crate::simulation::has_map);
    app.add_systems(
        PostUpdate,
        scenario::load.run_if(resource_changed::<crate::MapSource>).before(WayfolkSystems::Load),
    )
    .add_systems(FixedUpdate, record.after(WayfolkSystems::TakeIn).before(WayfolkSystems::Step));
}
