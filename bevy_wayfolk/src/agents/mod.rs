//! Entities as agents of the core's world.

pub mod blackboard;
pub mod definition;
pub mod events;
pub mod orders;
pub mod poses;
pub mod roster;
pub mod sight;

use bevy::prelude::*;

use crate::sequence::in_turn;
use crate::{Agent, AgentState, AreaFilter, Blackboard, DesiredVelocity, Order, Senses, Targets, WayfolkSystems};

pub fn plugin(app: &mut App) {
    let take_in = (
        roster::find_changes,
        definition::enrol,
        poses::take_moves,
        orders::give,
        orders::track_points,
        blackboard::push_all,
        sight::aim,
    );
    let report = (poses::gather, poses::report, blackboard::pull_all, sight::report, events::report);
    app.init_resource::<roster::Roster>()
        .init_resource::<roster::Touched>()
        .init_resource::<poses::Poses>()
        .register_type::<Agent>()
        .register_type::<AgentState>()
        .register_type::<AreaFilter>()
        .register_type::<Blackboard>()
        .register_type::<DesiredVelocity>()
        .register_type::<Order>()
        .register_type::<Senses>()
        .register_type::<Targets>()
        .add_observer(roster::note_removal)
        .add_observer(roster::note_disabling)
        .add_systems(FixedUpdate, in_turn(take_in, WayfolkSystems::TakeIn))
        .add_systems(FixedUpdate, in_turn(report, WayfolkSystems::Report))
        .add_systems(RunFixedMainLoop, poses::smooth.in_set(WayfolkSystems::Smooth));
}
