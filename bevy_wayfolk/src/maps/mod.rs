//! Where the map comes from, and the run-time edits to it.

pub mod air;
mod baking;
mod edits;
mod flat;
pub mod geometry;
pub mod links;
pub mod obstacles;
pub mod platforms;
pub mod source;

use bevy::prelude::*;

pub use self::edits::MapEdits;
use crate::sequence::in_sequence;
use crate::{
    CostLayer, Door, LevelGeometry, Link, LinkCapacity, MapAsset, MapChanged, MapSource, Obstacle, OpensFor, Plane,
    WayfolkSystems,
};

/// The map has changed in this frame, and the game is yet to be told.
#[derive(Resource, Default)]
pub struct IsChanged(bool);

pub fn plugin(app: &mut App) {
    let systems = (
        source::follow,
        geometry::track,
        baking::start,
        baking::finish,
        edits::apply,
        platforms::add,
        air::follow,
        announce,
    );
    app.init_asset::<MapAsset>()
        .register_asset_loader(source::WayLoader)
        .init_resource::<MapSource>()
        .init_resource::<IsChanged>()
        .init_resource::<geometry::Pieces>()
        .init_resource::<baking::Baker>()
        .init_resource::<MapEdits>()
        .init_resource::<air::AirSource>()
        .init_resource::<platforms::Platforms>()
        .register_type::<platforms::Platform>()
        .register_type::<Plane>()
        .register_type::<LevelGeometry>()
        .register_type::<Obstacle>()
        .register_type::<CostLayer>()
        .register_type::<Door>()
        .register_type::<OpensFor>()
        .register_type::<Link>()
        .register_type::<LinkCapacity>()
        .add_observer(edits::note_enabled_or_disabled::<Add>)
        .add_observer(edits::note_enabled_or_disabled::<Remove>)
        .add_systems(PostUpdate, in_sequence(systems, WayfolkSystems::Load));
}

fn announce(mut is_changed: ResMut<IsChanged>, mut commands: Commands) {
    if std::mem::take(&mut is_changed.0) {
        commands.trigger(MapChanged);
    }
}
