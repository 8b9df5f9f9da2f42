//! The baker: a level's triangles in, the walkable floor out.
//!
//! The level is prepared once (`scene`, `solids`, `tiles`). Each tile then goes through these stages alone, and sees
//! two cells of its neighbours, so a step or a ledge is judged the same from both sides of a border:
//!
//! 1. `voxels`: the solid spans in each column of cells.
//! 2. `footing`: the tops that can be stood on, and the steps between them.
//! 3. `regions`: connected cells with one area and headroom that do not overlap in plan.
//! 4. `outline` and `simplify`: each region's border, straightened.
//! 5. `relief`: triangles that follow the true heights.
//!
//! The voxel stages owe their plan to Recast (Mikko Mononen). This crate is an internal of `wayfolk`.

mod error;
mod footing;
mod outline;
mod regions;
mod relief;
mod scene;
mod settings;
mod simplify;
mod solids;
mod tiles;
mod voxels;

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use wayfolk_core::{Level, Point, Up};
use wayfolk_mesh::build::{FloorBuilder, Patch};
use wayfolk_mesh::{NavMesh, Workers};

use crate::error::Tally;
pub use crate::error::{BakeError, Obstruction};
use crate::scene::Scene;
pub use crate::settings::{BakeSettings, Mark};
use crate::tiles::Tile;

/// The absent value of every index.
const NONE: u32 = u32::MAX;

/// How far a bake has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The steps that are finished.
    pub done: u32,
    /// The steps in all: one for each tile, and one to put them together.
    pub total: u32,
}

/// Bakes a level into a navmesh.
pub fn bake(level: &Level, settings: &BakeSettings) -> Result<NavMesh, BakeError> {
    bake_with_progress(level, settings, &|_| ControlFlow::Continue(()))
}

/// Bakes a level, and calls `progress` after each step, from the thread that did it. `Break` cancels the bake.
pub fn bake_with_progress(
    level: &Level,
    settings: &BakeSettings,
    progress: &(dyn Fn(Progress) -> ControlFlow<()> + Sync),
) -> Result<NavMesh, BakeError> {
    let rules = settings.rules()?;
    let converted;
    let level = if (settings.up, settings.scale) == (Up::Y, 1.0) {
        level
    } else {
        converted = level.converted(settings.up, settings.scale)?;
        &converted
    };
    let scene = Scene::new(level, settings, rules)?;
    let tiles = tiles::sort_into_tiles(&scene, settings.max_columns)?;

    let workers = Workers::new(settings.threads);
    let (done, cancelled, total) = (AtomicU32::new(0), AtomicBool::new(false), tiles.len() as u32 + 1);
    let baked = workers.map(tiles.len(), |stages: &mut Stages, tile| {
        if cancelled.load(Ordering::Relaxed) {
            return None;
        }
        let baked = stages.bake(&scene, &tiles[tile]);
        if progress(Progress { done: done.fetch_add(1, Ordering::Relaxed) + 1, total }).is_break() {
            cancelled.store(true, Ordering::Relaxed);
        }
        Some(baked)
    });
    if cancelled.into_inner() {
        return Err(BakeError::Cancelled);
    }

    let (mut floor, mut tally) = (FloorBuilder::default(), Tally::default());
    for (tile, (patches, counted)) in tiles.iter().zip(baked.into_iter().flatten()) {
        patches.iter().for_each(|patch| floor.add(tile.coordinates, patch));
        tally.add(counted);
    }
    let specification = rules.specification;
    floor.join(0.0, specification.min_height / 2.0);
    if !floor.is_empty() && (settings.min_island_area > 0.0 || !settings.seeds.is_empty()) {
        let seeds: Vec<_> = settings.seeds.iter().map(|seed| seed.coordinates()).collect();
        floor
            .prune(specification.step.into(), settings.min_island_area.into(), &seeds, settings.height.into())
            .map_err(|stray| BakeError::SeedOffFloor { seed: settings.seeds[stray] })?;
        tally.all_pruned = floor.is_empty();
    }
    let mesh = floor.finish(specification, &workers)?;
    if mesh.view().polygon_count() == 0 {
        return Err(tally.explain(&scene));
    }
    match progress(Progress { done: total, total }) {
        ControlFlow::Continue(()) => Ok(mesh),
        ControlFlow::Break(()) => Err(BakeError::Cancelled),
    }
}

/// The data of each stage, for one tile at a time. A thread reuses its memory from tile to tile.
#[derive(Default)]
struct Stages {
    voxels: voxels::Voxels,
    footing: footing::Footing,
    regions: regions::Regions,
    relief: relief::Relief,
}

impl Stages {
    fn bake(&mut self, scene: &Scene<'_>, tile: &Tile) -> (Vec<Patch>, Tally) {
        let mut tally = Tally::default();
        self.voxels.fill(scene, tile);
        self.footing.find(scene, &self.voxels, &mut tally);
        self.regions.grow(scene, tile, &self.footing, &mut tally);
        let mut outlines = outline::trace(scene, &self.footing, &self.regions);
        let borders = simplify::straighten(&mut outlines, scene.rules.height_tolerance);
        (self.relief.triangulate(scene, &self.footing, &self.regions, &outlines, &borders), tally)
    }
}
