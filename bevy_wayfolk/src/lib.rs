//! Navmeshes, grids, agents, crowds and behaviour trees for Bevy, from [`wayfolk`].
//!
//! ```
//! use bevy::prelude::*;
//! use bevy_wayfolk::prelude::*;
//!
//! fn spawn(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>) {
//!     commands.spawn((LevelGeometry::Walkable, Mesh3d(meshes.add(Cuboid::new(20.0, 0.1, 20.0)))));
//!     commands
//!         .spawn((Agent { speed: 3.0, ..default() }, Order::GoTo(Vec3::new(6.0, 0.0, 4.0))))
//!         .observe(|arrived: On<Arrived>| info!("{} is there", arrived.entity));
//! }
//!
//! App::new().add_plugins((DefaultPlugins, WayfolkPlugin::default())).add_systems(Startup, spawn);
//! ```
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `parallel`, on by default | Threads for bakes |
//! | `gizmos` | `WayfolkGizmosPlugin`, which draws the map, paths and cones |
//! | `tools` | `Recorder`, and `MapSource::Scenario` |

mod agents;
#[cfg(feature = "gizmos")]
mod gizmos;
mod inspector;
mod jobs;
mod maps;
mod paths;
mod plane;
mod sequence;
mod simulation;
#[cfg(feature = "tools")]
mod tools;
mod trees;

use bevy::asset::AssetEventSystems;
use bevy::prelude::*;
pub use wayfolk;
use wayfolk::WorldSettings;
#[cfg(feature = "tools")]
pub use wayfolk_tools;

pub use crate::agents::animations::{AnimatesDoors, AnimatesLinks, Crossing, Opening};
pub use crate::agents::blackboard::{Blackboard, Value};
pub use crate::agents::definition::{
    Agent, AreaFilter, Avoidance, Flies, Intervals, Restored, Senses, Team, Turning, Watches,
};
pub use crate::agents::events::{
    Arrived, Blocked, ClosedDoor, Displaced, EnteredLink, Failed, Heard, LeftLink, OpeningDoor, Reached, Waiting,
};
pub use crate::agents::facing::Face;
pub use crate::agents::motion::{Motion, Turn};
pub use crate::agents::orders::{Formation, Order};
pub use crate::agents::poses::{AgentState, DesiredVelocity};
pub use crate::agents::sight::{LostSight, Sighted, Targets};
#[cfg(feature = "gizmos")]
pub use crate::gizmos::{WayfolkGizmos, WayfolkGizmosPlugin};
pub use crate::inspector::Inspector;
pub use crate::maps::air::AirSource;
pub use crate::maps::geometry::LevelGeometry;
pub use crate::maps::links::{Link, LinkCapacity, LinkKind};
pub use crate::maps::obstacles::{CostLayer, Door, Obstacle, OpensFor};
pub use crate::maps::platforms::{Platform, PlatformState};
pub use crate::maps::source::{MapAsset, MapChanged, MapSource};
pub use crate::paths::{Path, Paths};
pub use crate::plane::Plane;
pub use crate::simulation::Simulation;
#[cfg(feature = "tools")]
pub use crate::tools::{recorder::Recorder, running::RunningScenario, scenario::Actor};
pub use crate::trees::asset::{Behavior, BehaviorTree};
pub use crate::trees::leaves::{AddLeaves, Leaf};
pub use crate::trees::tickets::{Halted, Started, Ticket};

/// What most games use.
pub mod prelude {
    pub use wayfolk::behavior::Status;

    #[cfg(feature = "gizmos")]
    pub use crate::WayfolkGizmosPlugin;
    pub use crate::{
        AddLeaves, Agent, AgentState, Arrived, Avoidance, Behavior, Blackboard, DesiredVelocity, Door, Failed, Flies,
        Leaf, LevelGeometry, Link, LinkKind, LostSight, MapChanged, MapSource, Obstacle, Order, Paths, Platform,
        PlatformState, Reached, Senses, Sighted, Started, Targets, WayfolkPlugin, WayfolkSystems,
    };
}

/// Runs one map and its agents. Add it after Bevy's `AssetPlugin`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WayfolkPlugin {
    /// The plane that agents walk in.
    pub plane: Plane,
    /// The seed and the limits of the world.
    pub settings: WorldSettings,
    /// How many threads of Bevy's compute pool share a step; 0 is all. The default is 1. No result depends on it.
    pub threads: usize,
}

impl WayfolkPlugin {
    /// For a 2D game in the XY plane.
    pub fn xy() -> Self {
        Self { plane: Plane::Xy, ..default() }
    }
}

impl Default for WayfolkPlugin {
    fn default() -> Self {
        Self { plane: Plane::Xz, settings: default(), threads: 1 }
    }
}

/// The plugin's systems, to order your own by.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WayfolkSystems {
    /// In `FixedUpdate`, first: takes in agents, their orders and the game's moves.
    TakeIn,
    /// Then: senses, ticks trees, plans and moves.
    Step,
    /// Then: writes transforms and desired velocities, and triggers events.
    Report,
    /// Before `Update`: puts transforms between the last two steps.
    Smooth,
    /// In `PostUpdate`, once transforms are propagated: takes in maps, obstacles, links and trees.
    Load,
}

impl Plugin for WayfolkPlugin {
    fn build(&self, app: &mut App) {
        use WayfolkSystems::*;
        app.insert_resource(self.plane)
            .insert_resource(Simulation::new(self))
            .init_resource::<paths::LentMap>()
            .init_resource::<inspector::OtherNames>()
            .configure_sets(FixedUpdate, (TakeIn, Step, Report).chain().run_if(simulation::has_map))
            .configure_sets(RunFixedMainLoop, Smooth.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop))
            .configure_sets(PostUpdate, Load.after(TransformSystems::Propagate).after(AssetEventSystems))
            .add_plugins((maps::plugin, agents::plugin, trees::plugin));
        #[cfg(feature = "tools")]
        app.add_plugins(tools::plugin);
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/bevy.md")]
mod manual {}
