//! Entities as agents of the core's world.

pub mod animations;
pub mod blackboard;
pub mod definition;
pub mod events;
pub mod facing;
pub mod motion;
pub mod orders;
pub mod poses;
pub mod registry;
pub mod sight;

use bevy::prelude::*;

use crate::maps::platforms;
use crate::sequence::in_sequence;
use crate::{Agent, AgentState, AreaFilter, Blackboard, DesiredVelocity, Order, Senses, Targets, WayfolkSystems};

pub fn plugin(app: &mut App) {
    let merge = (
        registry::find_changes,
        definition::register,
        poses::take_moves,
        platforms::take_moves,
        animations::finish,
        facing::push,
        orders::give,
        orders::track_points,
        blackboard::push_all,
        sight::push_targets,
    );
    let report = (
        poses::gather,
        poses::report,
        motion::report,
        blackboard::pull_all,
        sight::report,
        platforms::report,
        events::report,
    );
    app.init_resource::<registry::Registry>()
        .init_resource::<registry::Touched>()
        .init_resource::<poses::Poses>()
        .init_resource::<animations::Finished>()
        .register_type::<Agent>()
        .register_type::<AgentState>()
        .register_type::<AreaFilter>()
        .register_type::<Blackboard>()
        .register_type::<DesiredVelocity>()
        .register_type::<Order>()
        .register_type::<definition::Restored>()
        .register_type::<Senses>()
        .register_type::<Targets>()
        .register_type::<animations::AnimatesDoors>()
        .register_type::<animations::AnimatesLinks>()
        .register_type::<definition::Flies>()
        .register_type::<definition::Intervals>()
        .register_type::<definition::Team>()
        .register_type::<definition::Turning>()
        .register_type::<definition::Watches>()
        .register_type::<facing::Face>()
        .register_type::<motion::Motion>()
        .add_observer(registry::note_removal)
        .add_observer(registry::note_disabling)
        .add_systems(FixedUpdate, in_sequence(merge, WayfolkSystems::TakeIn))
        .add_systems(FixedUpdate, in_sequence(report, WayfolkSystems::Report))
        .add_systems(RunFixedMainLoop, poses::smooth.in_set(WayfolkSystems::Smooth));
}
