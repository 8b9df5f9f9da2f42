//! Behaviour trees as assets, with the game's systems and observers as their leaves.

pub mod asset;
pub mod leaves;
mod step;
pub mod tickets;

use bevy::prelude::*;

#[cfg(feature = "tools")]
pub use self::step::Functions;
use crate::sequence::in_sequence;
use crate::{Behavior, BehaviorTree, WayfolkSystems};

pub fn plugin(app: &mut App) {
    app.init_asset::<BehaviorTree>()
        .register_asset_loader(asset::TreeLoader)
        .init_resource::<asset::Bindings>()
        .init_resource::<step::Functions>()
        .init_resource::<tickets::Finished>()
        .register_type::<Behavior>()
        .add_systems(PostUpdate, asset::bind.in_set(WayfolkSystems::Load))
        .add_systems(FixedUpdate, in_sequence((asset::assign, tickets::complete, step::step), WayfolkSystems::Step));
}
