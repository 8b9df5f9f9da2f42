//! One fuzzer for every reader. `WAYFOLK_FUZZ` names the target, and `cargo xtask fuzz` sets it.
//!
//! A fault is a panic, an overflow, a hang, or memory out of proportion to the input.

#![no_main]

mod exercise;
mod heightmaps;
mod samples;
mod stored;
mod texts;

// The program has no library, so its one reader is built in.
#[allow(dead_code, reason = "only its reader is used")]
#[path = "../../crates/wayfolk-cli/src/queries.rs"]
mod queries;

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

use wayfolk::import::{Format, GridFormat};

struct Target {
    name: &'static str,
    run: fn(&[u8]),
    /// Those that are not files in `seeds/`.
    seeds: fn() -> Vec<Vec<u8>>,
}

const fn target(name: &'static str, run: fn(&[u8]), seeds: fn() -> Vec<Vec<u8>>) -> Target {
    Target { name, run, seeds }
}

const TARGETS: &[Target] = &[
    target("obj", |input| texts::geometry(input, Format::Obj), Vec::new),
    target("gltf", |input| texts::geometry(input, Format::Gltf), samples::glb),
    target("polyanya", |input| texts::geometry(input, Format::Polyanya), Vec::new),
    target("detour", texts::detour, samples::detour),
    target("mesh-json", |input| texts::geometry(input, Format::Json), Vec::new),
    target("text-map", texts::text_map, Vec::new),
    target("tmx", |input| texts::grid(input, GridFormat::Tmx), samples::tiled_projects),
    target("grid-json", |input| texts::grid(input, GridFormat::Json), Vec::new),
    target("heightmap-png", heightmaps::png, heightmaps::png_seeds),
    target("heightmap-raw", heightmaps::raw, heightmaps::raw_seeds),
    target("tree", texts::tree, Vec::new),
    target("queries", texts::queries, Vec::new),
    target("scenario", texts::scenario, Vec::new),
    target("way-mesh", stored::mesh, samples::meshes),
    target("way-grid", stored::grid, samples::grids),
    target("way-airspace", stored::airspace, samples::airspaces),
    target("way-surface", stored::surface, samples::surfaces),
    target("snapshot", stored::snapshot, samples::snapshots),
    target("runner", stored::runner, samples::runners),
];

static CHOSEN: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("WAYFOLK_FUZZ").unwrap_or_default();
    TARGETS.iter().find(|target| target.name == name).unwrap_or_else(|| {
        TARGETS.iter().for_each(|target| println!("{}", target.name));
        std::process::exit(0)
    })
});

/// The corpus is the current folder.
fn sow() {
    if !Path::new("seed-0").exists() {
        for (number, seed) in (CHOSEN.seeds)().into_iter().enumerate() {
            fs::write(format!("seed-{number}"), seed).expect("the corpus can be written");
        }
    }
}

libfuzzer_sys::fuzz_target!(init: sow(), |input: &[u8]| (CHOSEN.run)(input));
