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
//! 6. `notes`: what was left out, and why.
//!
//! `sketch` gives any of the first five as shapes to draw.
//!
//! The voxel stages owe their plan to Recast (Mikko Mononen). This crate is an internal of `wayfolk`.

mod error;
mod footing;
mod notes;
mod outline;
mod regions;
mod relief;
mod scene;
mod settings;
mod simplify;
mod sketch;
mod solids;
mod tiles;
mod voxels;

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use wayfolk_core::{Level, Point, Up};
use wayfolk_mesh::build::{FloorBuilder, Note, Patch, Pruning};
use wayfolk_mesh::{NavMesh, TileError, TileRange, Tiles, Workers};

use crate::error::Tally;
pub use crate::error::{BakeError, Obstruction};
use crate::scene::Scene;
pub use crate::settings::{BakeSettings, Treatment};
pub use crate::sketch::{Sketch, Stage, sketch_bake};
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
    let (rules, level) = (settings.rules()?, in_world_units(level, settings)?);
    let scene = Scene::new(&level, settings, rules)?;
    let (tiles, mut tally, total) = bake_range(&scene, settings, TileRange::ALL, progress)?;
    let had_floor = tiles.tile_count() > 0;
    let mesh = NavMesh::merge_on([tiles], settings.threads).map_err(|error| match error {
        TileError::SeedOffFloor { seed } => BakeError::SeedOffFloor { seed },
        other => BakeError::OtherMesh(other),
    })?;
    if mesh.view().polygon_count() == 0 {
        let mut stripped = mesh;
        stripped.strip_notes();
        tally.all_pruned = had_floor && stripped.tile_count() == 0;
        return Err(tally.explain(&scene));
    }
    match progress(Progress { done: total, total }) {
        ControlFlow::Continue(()) => Ok(mesh),
        ControlFlow::Break(()) => Err(BakeError::Cancelled),
    }
}

/// Bakes a range of tiles, to [merge](NavMesh::merge) with others or to [load](NavMesh::load_tiles) into a mesh.
///
/// The level may be just the objects that come within two tiles of the range, in their usual order.
pub fn bake_tiles(level: &Level, settings: &BakeSettings, range: TileRange) -> Result<Tiles, BakeError> {
    let (rules, level) = (settings.rules()?, in_world_units(level, settings)?);
    let scene = Scene::new(&level, settings, rules)?;
    Ok(bake_range(&scene, settings, range, &|_| ControlFlow::Continue(()))?.0)
}

/// Bakes again the part of a mesh where its level has changed: the box between two corners, in world units. The mesh
/// becomes what a whole bake would give, and keeps its volumes, links and prepared sizes.
///
/// `settings` are those of the first bake. `level` is the level as it is now, or just its objects within four tiles.
pub fn rebake(
    mesh: &mut NavMesh,
    level: &Level,
    settings: &BakeSettings,
    region: [impl Point; 2],
) -> Result<(), BakeError> {
    mesh.replace_with_rebaked(rebake_tiles(level, settings, region)?).map_err(BakeError::OtherMesh)
}

/// The slow half of [`rebake`], which needs no mesh and so can run on another thread. The other half is
/// [`NavMesh::replace_with_rebaked`].
pub fn rebake_tiles(level: &Level, settings: &BakeSettings, region: [impl Point; 2]) -> Result<Tiles, BakeError> {
    let [corner, opposite] = region.map(Point::coordinates);
    if !(corner.is_finite() && opposite.is_finite()) {
        return Err(BakeError::Region);
    }
    // A tile sees two cells of its neighbours, and its border is split where theirs has corners.
    let (apron, tile_size) = (3.0 * settings.rules()?.cell, settings.tile_size()?);
    let [low, high] = [-apron, apron].map(|by| TileRange::covering(corner + by, opposite + by, tile_size));
    bake_tiles(level, settings, TileRange::new(low.first, high.last).grown(1))
}

fn in_world_units<'a>(level: &'a Level, settings: &BakeSettings) -> Result<Cow<'a, Level>, BakeError> {
    let is_as_wanted = (settings.up, settings.scale) == (Up::Y, 1.0);
    Ok(if is_as_wanted { Cow::Borrowed(level) } else { Cow::Owned(level.converted(settings.up, settings.scale)?) })
}

/// It also gives the number of steps of progress, of which it leaves the last to the caller.
fn bake_range(
    scene: &Scene<'_>,
    settings: &BakeSettings,
    range: TileRange,
    progress: &(dyn Fn(Progress) -> ControlFlow<()> + Sync),
) -> Result<(Tiles, Tally, u32), BakeError> {
    // A tile's border is split where its neighbour's has corners, so those are baked too.
    let mut tiles = tiles::sort_into_tiles(scene, range.grown(1), settings.max_columns)?;
    // With the longest jobs first, the threads finish together.
    tiles.sort_by_key(|tile| Reverse(tile.triangles.len()));
    let workers = Workers::new(settings.threads);
    let (done, cancelled, total) = (AtomicU32::new(0), AtomicBool::new(false), tiles.len() as u32 + 1);
    let baked = workers.map(tiles.len(), |stages: &mut Stages, tile| {
        if cancelled.load(Ordering::Relaxed) {
            return None;
        }
        let baked = stages.bake(scene, &tiles[tile], settings.notes);
        if progress(Progress { done: done.fetch_add(1, Ordering::Relaxed) + 1, total }).is_break() {
            cancelled.store(true, Ordering::Relaxed);
        }
        Some(baked)
    });
    if cancelled.into_inner() {
        return Err(BakeError::Cancelled);
    }

    let (mut floor, mut tally) = (FloorBuilder::default(), Tally::default());
    let mut baked: Vec<_> = tiles.iter().zip(baked.into_iter().flatten()).collect();
    baked.sort_by_key(|(tile, _)| (tile.coordinates.y, tile.coordinates.x));
    for (tile, (patches, notes, counted)) in baked {
        patches.iter().for_each(|patch| floor.add(tile.coordinates, patch));
        notes.iter().for_each(|notes| floor.add_notes(tile.coordinates, notes));
        tally.add(counted);
    }
    let specification = scene.rules.specification;
    floor.join(0.0, specification.min_height / 2.0);
    let pruning = Pruning { min_area: settings.min_island_area, seeds: settings.seeds.clone() };
    Ok((floor.finish(specification, range, pruning), tally, total))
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
    fn find_regions(&mut self, scene: &Scene<'_>, tile: &Tile) -> Tally {
        let mut tally = Tally::default();
        self.voxels.fill(scene, tile);
        self.footing.find(scene, &self.voxels, &mut tally);
        self.regions.grow(scene, tile, &self.footing, &mut tally);
        tally
    }

    fn bake(&mut self, scene: &Scene<'_>, tile: &Tile, takes_notes: bool) -> (Vec<Patch>, Option<Vec<Note>>, Tally) {
        let tally = self.find_regions(scene, tile);
        let mut outlines = outline::trace(scene, &self.footing, &self.regions);
        let borders = simplify::straighten(&mut outlines, scene.rules.height_tolerance);
        let patches = self.relief.triangulate(scene, &self.footing, &self.regions, &outlines, &borders);
        (patches, takes_notes.then(|| notes::take(scene, &self.voxels, &self.footing, &self.regions)), tally)
    }
}
