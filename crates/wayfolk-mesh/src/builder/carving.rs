//! Puts tiles into a view with their volumes carved in, and carves them again when those change.

use std::sync::{Mutex, PoisonError};

use wayfolk_core::Workers;

use super::triangulate::Triangulation;
use super::view::{Carving, Effect, Footprint, Source};
use crate::floor::OVERHANG;
use crate::navmesh::NavMesh;
use crate::polygons::ViewTileData;
use crate::shape::Shape;
use crate::specification::SizeClass;

/// A tile on its way into a view.
struct Job {
    slot: u32,
    uncarved: ViewTileData,
    /// What was kept from its last edit. The lock only lets the one thread that carves the tile change it.
    carving: Mutex<Option<Carving>>,
}

impl NavMesh {
    /// A tile of a view, without its volumes.
    pub(super) fn uncarved(&self, view: usize, slot: u32) -> ViewTileData {
        let polygons = &self.views[view].polygons;
        polygons.tile(slot).uncarved.clone().unwrap_or_else(|| polygons.tile_data(&self.floor, slot))
    }

    /// Carves the volumes into some new tiles, and puts them in a view. Their links must then be attached.
    pub(super) fn install(&mut self, view: usize, slots: &[u32], uncarved: Vec<ViewTileData>, workers: &Workers) {
        let jobs =
            slots.iter().zip(uncarved).map(|(&slot, uncarved)| Job { slot, uncarved, carving: Mutex::default() });
        self.run_jobs(view, jobs.collect(), None, workers);
    }

    /// Carves some tiles of a view again, after a change to the `dirty` sources, which are sorted. Their links must
    /// then be attached.
    pub(super) fn carve_again(&mut self, view: usize, slots: &[u32], dirty: &[Source]) {
        let mut jobs = Vec::with_capacity(slots.len());
        for &slot in slots {
            let tile = &mut self.views[view].polygons.tiles[slot as usize];
            let uncarved = tile.uncarved.take();
            let carving = Mutex::new(self.rebuilder.nearby[slot as usize].take_carving(self.views[view].class));
            jobs.push(Job { slot, uncarved: uncarved.unwrap_or_else(|| self.uncarved(view, slot)), carving });
        }
        self.run_jobs(view, jobs, Some(dirty), &self.workers_for_tiles(slots.len()));
    }

    /// With no `dirty` sources, the tiles are new to the view.
    fn run_jobs(&mut self, view: usize, jobs: Vec<Job>, dirty: Option<&[Source]>, workers: &Workers) {
        let class = self.views[view].class;
        let is_new = dirty.is_none();
        let dirty = dirty.unwrap_or_default();
        // Carve the tiles in parallel. One that kept its footprints needs only those that changed.
        let carved = workers.map(jobs.len(), |triangulation: &mut Triangulation, job| {
            let Job { slot, ref uncarved, ref carving } = jobs[job];
            let mut carving = carving.lock().unwrap_or_else(PoisonError::into_inner);
            let sources = self.rebuilder.nearby[slot as usize].sources.iter();
            let is_kept = carving.is_some();
            let sources = sources.filter(|source| !is_kept || dirty.binary_search(source).is_ok());
            let footprints = self.footprints_of(sources.copied(), slot, class);
            if footprints.is_empty() && !is_kept {
                return None;
            }
            let carving = carving.get_or_insert_default();
            carving.replace_footprints(dirty, footprints);
            carving.carve(&self.floor, slot, uncarved, triangulation)
        });
        // Swap them in, and join them to their neighbours.
        let polygons = &mut self.views[view].polygons;
        let slots: Vec<_> = jobs.iter().map(|job| job.slot).collect();
        for &slot in &slots {
            polygons.remove(slot);
        }
        for (Job { slot, uncarved, carving }, carved) in jobs.into_iter().zip(carved) {
            // Volumes change no sheet, so only a new tile gives its own.
            let face_sheets = if is_new { uncarved.face_sheets.clone() } else { Vec::new() };
            match carved {
                Some(carved) => {
                    polygons.insert(&self.floor, slot, ViewTileData { face_sheets, ..carved }, Some(uncarved))
                }
                None => polygons.insert(&self.floor, slot, ViewTileData { face_sheets, ..uncarved }, None),
            }
            let carving = carving.into_inner().unwrap_or_else(PoisonError::into_inner);
            let nearby = &mut self.rebuilder.nearby[slot as usize];
            // A tile that is derived anew still has what was kept for its old polygons.
            nearby.take_carving(class);
            if let Some(carving) = carving.filter(Carving::is_worth_keeping) {
                nearby.carvings.push((class, carving));
            }
        }
        polygons.join_tiles(&self.floor, &slots, &self.floor.neighbors_of(&slots));
    }

    /// The footprints that some sources put on a tile, in the sources' order.
    fn footprints_of(&self, sources: impl Iterator<Item = Source>, slot: u32, class: SizeClass) -> Vec<Footprint> {
        let bounds = self.floor.tile(slot).bounds.grown(OVERHANG);
        let mut footprints = Vec::new();
        // A change finds its tiles by this same test. A footprint that failed it could be removed without this tile
        // being carved again, so it must not affect the tile's cells.
        let mut add = |effect: Effect, shape: &Shape| {
            let is_near = |shape: &&Shape| self.specification.reach_in(class, shape).intersects(bounds);
            if is_near(&shape) {
                let parts = shape.convex_parts();
                let near = parts.iter().filter(is_near);
                footprints.extend(near.map(|part| Footprint::new(effect, part, &self.specification, class)));
            }
        };
        for source in sources {
            match source {
                Source::Mark(id) => {
                    for area_volume in self.rebuilder.area_volumes.get(&id).into_iter().flatten() {
                        add(area_volume.effect, &area_volume.shape);
                    }
                }
                Source::Volume(id) => {
                    if let Some(volume) = self.volume(id) {
                        add(Effect::Volume(id, volume.role), &volume.shape);
                    }
                }
            }
        }
        footprints.retain(|footprint| !footprint.corners.is_empty());
        footprints
    }
}
