//! Navmeshes, shortest paths, agents and behaviour trees for games.

pub use wayfolk_core::{
    Body, BodyError, DVec3, Level, LevelError, Map, Outcome, Place, Point, Random, Rng, Shortfall, Up, Vec3,
};
#[cfg(feature = "import")]
pub use wayfolk_import::{read as import, write as export};

#[cfg(feature = "agents")]
pub use wayfolk_agents::{
    Agent, AgentDef, AgentError, AgentStatus, Event, EventKind, Failure, OpenGround, Order, OrderId, OrderKind,
    Planner, Scene, Sighting, World, WorldSettings,
};
#[cfg(feature = "behavior")]
pub use wayfolk_core::{AgentId, Blackboard, Target, Value};

/// Behaviour trees, written in MDSL. A tree runs against any type of the host's, with or without a world.
#[cfg(feature = "behavior")]
pub mod behavior {
    pub use wayfolk_behavior::{
        Argument, BoundTree, Call, Exit, Leaf, Leaves, Status, TickError, Tree, TreeError, TreeLimits, TreeState,
    };
}

#[cfg(feature = "bake")]
pub use wayfolk_bake::{BakeError, BakeSettings, Mark, Obstruction, Progress, bake, bake_with_progress};
#[cfg(feature = "navmesh")]
pub use wayfolk_mesh::{
    Group, LoadError, Method, NavMesh, Path, PathOptions, Polygon, Raycast, Reach, Searcher, View, Wall, Zones,
};
#[cfg(feature = "navmesh-build")]
pub use wayfolk_mesh::{MeshError, ReadyMadeSettings, Repairs};
