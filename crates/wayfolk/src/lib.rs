//! Grids, navmeshes, shortest paths, agents and behaviour trees for games.
//!
//! Units are world units, seconds and radians, and Y is up.
//!
//! ```
//! use wayfolk::{AgentDef, BakeSettings, Level, Order, World};
//!
//! let mut level = Level::new();
//! let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 10.0], [10.0, 0.0, 10.0], [10.0, 0.0, 0.0]];
//! level.add_object("yard", &corners, &[[0, 1, 2], [0, 2, 3]])?;
//! let mesh = wayfolk::bake(&level, &BakeSettings::default())?;
//! assert_eq!(mesh.view().path([2.0, 0.0, 2.0], [5.0, 0.0, 6.0]).points().len(), 2);
//!
//! let mut world = World::new(mesh);
//! let guard = world.spawn(AgentDef::at([2.0, 0.0, 2.0]).speed(1.0))?;
//! world.order(guard, Order::go_to([5.0, 0.0, 6.0]))?;
//! world.step(6.0)?;
//! assert_eq!(world.agent(guard)?.status().position.to_array(), [5.0, 0.0, 6.0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A point may be given as any [`Point`]. Results are vectors of `glam` 0.34, which are exported here, and `to_array`
//! takes one to any other version. Those that are meant for an engine, such as [`Agent::position`] and
//! [`Path::points`], are `f32`; the exact ones, such as [`Place::point`], are `f64`.
//!
//! What these docs show is kept in every later release. What they hide is not, nor are the `wayfolk-*` crates beneath.
//!
//! All features are on by default.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `navmesh` | Loading a `.way` file, and every query |
//! | `navmesh-costs` | Cost fields, the corridor method, and doors that open for some |
//! | `navmesh-index` | The path index, and the set-up on load that speeds up searches without one |
//! | `navmesh-build` | Ready-made navmeshes and those from polygons, views for more sizes, every change to a mesh, its markup, `why`, and the tables that speed up paths with costs |
//! | `bake` | The baker |
//! | `grid` | Grids and their searches, and the turn-based helpers |
//! | `surface` | Walking on walls, ceilings and planets |
//! | `flight` | Airspaces, and flights through them |
//! | `import` | Other programs' formats |
//! | `sight` | Cones, and what blocks them |
//! | `behavior` | Behaviour trees and steering |
//! | `agents` | Agents and the world |
//! | `parallel` | Threads, for baking, batches and worlds |

#[cfg(all(feature = "agents", feature = "grid", feature = "navmesh-build", feature = "surface"))]
mod any_map;

#[cfg(all(feature = "agents", feature = "grid", feature = "navmesh-build", feature = "surface"))]
pub use any_map::{AnyMap, SharedMap};
pub use wayfolk_core::hubs::{IndexError, IndexSettings};
pub use wayfolk_core::way::{LoadError, MapKind};
pub use wayfolk_core::{
    Body, BodyError, Cause, Circle, DVec2, DVec3, Explanation, Filter, FromPoint, Level, LevelError, Link, LinkId,
    LinkKind, Map, Object, Outcome, Place, Point, Random, Rng, Shortfall, Traveler, Up, Vec2, Vec3, VolumeId,
};
pub use wayfolk_core::{DoorRule, Explain, Heightfield, HeightfieldError, JobSystem, Names, Workers};
#[cfg(feature = "import")]
pub use wayfolk_import::{read as import, write as export};

#[cfg(feature = "agents")]
pub use wayfolk_agents::{
    Agent, AgentDef, AgentError, AgentStatus, Avoidance, Blocker, Candidate, Claim, ClaimState, Commands, Crowd,
    CrowdMember, Discovery, Displaced, Event, EventKind, Face, Failure, Formation, Measure, Motion, OpenGround, Order,
    OrderId, OrderKind, Perception, PhaseChange, Planner, Query, Reason, Restored, Scene, Schedule, Snapshot,
    SnapshotError, Turn, Why, World, WorldSettings, sidestep,
};
#[cfg(all(feature = "agents", feature = "navmesh"))]
pub use wayfolk_agents::{Platform, PlatformPose, PlatformStatus};
pub use wayfolk_core::{AgentId, Blackboard, PlatformId, Target, Value};

/// Flight: the free space of a level in three dimensions, and paths through it.
#[cfg(feature = "flight")]
pub mod air {
    pub use wayfolk_air::{AirError, AirSettings, Airspace, Flight, Searcher};
}
#[cfg(feature = "flight")]
pub use wayfolk_air::Airspace;

/// Behaviour trees, written in MDSL or built in code. A tree runs against any type of the host's, with or without a
/// world.
#[cfg(feature = "behavior")]
pub mod behavior {
    pub use wayfolk_behavior::{
        ActionResult, Argument, BoundTree, Call, Completion, Definition, Exit, InvalidTime, Leaf, Leaves, NodeOutline,
        NodeSnapshot, RestoreError, Runner, Status, Transition, Tree, TreeError, TreeSettings, steering,
    };

    #[cfg(feature = "agents")]
    pub use wayfolk_agents::{LeafHelp, leaf_help};

    /// The nodes of trees built in code. Times are in seconds.
    pub mod nodes {
        #[cfg(feature = "agents")]
        pub use wayfolk_agents::nodes::*;
        pub use wayfolk_behavior::nodes::*;
    }
}

/// Debug drawing: a map or a world as lines and triangles, for any renderer.
pub mod draw {
    pub use wayfolk_core::draw::{Draw, DrawOptions, Part, PartKind};
}

/// Grids: building and editing them, paths, distance maps, and helpers for turn-based games.
#[cfg(feature = "grid")]
pub mod grid {
    pub use wayfolk_grid::{
        Cell, ClearanceMap, DistanceMap, Grid, GridError, GridSettings, Hierarchy, HierarchySettings, Method, Moves,
        Path, PathOptions, Searcher, turns,
    };
}
#[cfg(feature = "grid")]
pub use wayfolk_grid::Grid;

/// The optional parts of a [`Map`]: what a map of your own may implement, and what agents ask of one.
pub mod map {
    pub use wayfolk_core::map::{
        CellNames, Change, ChangeCursor, ChangeLog, Costs, DoorSpan, Doors, Edits, Features, Links, Marks, Rules,
        WallMargin,
    };
    pub use wayfolk_core::markup::Explorer;
}

/// Values on the triangles and edges of a navmesh or a surface, and the brushes that paint them.
pub mod markup {
    pub use wayfolk_core::markup::{
        Brush, Element, Found, Mark, MarkError, MarkId, Markable, Markup, Projection, Survey, Tip,
    };
}

/// Surfaces: every face of a level, on which each character's own rule says what can be walked.
#[cfg(feature = "surface")]
pub mod surface {
    pub use wayfolk_surface::{
        Feature, FeatureKind, Path, Rule, Searcher, Surface, SurfaceError, SurfaceSettings, Upward, View,
    };
}
#[cfg(feature = "surface")]
pub use wayfolk_surface::Surface;

/// What blocks sight, in 2D and 3D, and what an eye sees.
#[cfg(feature = "sight")]
pub mod sight {
    pub use wayfolk_core::{Occluder, Sweep};
    pub use wayfolk_sight::{Cone, ObstacleError, ObstacleId, Obstacles, Scenery};
}

#[cfg(feature = "bake")]
pub use wayfolk_bake::{
    BakeError, BakeSettings, Diagnosis, Obstruction, Progress, Sketch, Stage, Treatment, bake, bake_tiles,
    bake_with_progress, rebake, rebake_tiles, sketch_bake, why_at, why_between,
};
#[cfg(feature = "navmesh")]
pub use wayfolk_mesh::{
    Area, Group, Method, NavMesh, OpensFor, Path, PathOptions, Polygon, Raycast, Reach, Role, Searcher, Shape,
    ShapeError, View, Volume, Wall, Zones,
};
#[cfg(feature = "navmesh-build")]
pub use wayfolk_mesh::{ChangeError, LinkLimits, MeshError, ReadyMadeSettings, Repairs, TileError, TileRange, Tiles};
#[cfg(feature = "navmesh-costs")]
pub use wayfolk_mesh::{CostField, Costs};
#[cfg(feature = "navmesh-build")]
pub use wayfolk_mesh::{FloorPlan, PlanError, PlanSettings};
