//! The suites. A wrong answer from Wayfolk fails a suite; one from a peer is counted in the notes.

mod agreement;
mod bake;
mod changes;
mod crowds;
mod csharp;
mod direct;
mod flight;
mod furnished;
mod grids;
mod growth;
mod levels;
mod paths;
mod points;
mod skirmish;
mod streaming;
mod surfaces;
mod tactics;
mod trees;

pub use self::grids::search_huge_grid;
pub use self::streaming::bake_and_cross;
use crate::inputs::Data;
use crate::report::Report;

pub struct Suite {
    pub name: &'static str,
    pub about: &'static str,
    pub run: fn(&Data, &Report) -> anyhow::Result<()>,
}

pub const ALL: &[Suite] = &[
    Suite {
        name: "furnished",
        about: "one thread, on maps with links, doors, obstacles and costs; mean time of a default path query",
        run: furnished::run,
    },
    Suite {
        name: "cliffs",
        about: "one thread, with one thing that could slow every path; mean time of a default path query",
        run: furnished::run_cliffs,
    },
    Suite {
        name: "paths",
        about: "one thread, from two points to a whole path; mean time of a query",
        run: paths::run,
    },
    Suite { name: "points", about: "one thread, on the baked levels; mean time of a query", run: points::run },
    Suite {
        name: "grids",
        about: "one thread, from two cells to every cell of a shortest path; mean time of a query",
        run: grids::run,
    },
    Suite { name: "bake", about: "from triangles to a mesh with heights; one thread unless stated", run: bake::run },
    Suite { name: "direct", about: "one thread, with no voxels: terrain, and 2D polygons", run: direct::run },
    Suite {
        name: "changes",
        about: "one thread, from a new obstacle to a path round it; mean time of a change",
        run: changes::run,
    },
    Suite { name: "streaming", about: "a huge world, at the default settings, on every core", run: streaming::run },
    Suite { name: "growth", about: "one thread, on the field and on one of ten times the area", run: growth::run },
    Suite { name: "agreement", about: "our meshes against Recast's, at the same settings", run: agreement::run },
    Suite { name: "crowds", about: "at 30 Hz, on one thread unless stated; mean time of a step", run: crowds::run },
    Suite { name: "tactics", about: "one thread; spatial queries, fleeing and squads", run: tactics::run },
    Suite { name: "flight", about: "one thread; flights, fliers and moving platforms", run: flight::run },
    Suite { name: "csharp", about: "one thread; the C# package against Rust", run: csharp::run },
    Suite { name: "surfaces", about: "one thread; building, and paths beside our navmesh's", run: surfaces::run },
    Suite {
        name: "trees",
        about: "10,000 agents on one tree of 20 nodes; mean time of an agent's tick",
        run: trees::run,
    },
];
