//! What a mesh keeps so that an edit rebuilds only the tiles that it touches. It does the job of Detour's tile cache.

use std::collections::BTreeMap;

use wayfolk_core::LinkId;
use wayfolk_core::map::Change;
use wayfolk_core::markup::MarkId;

use super::generated_links::GeneratedLinks;
use super::mark_index::MarkIndex;
use super::threads::Threads;
use super::view::{Carving, Effect, Source};
use crate::edits::RuntimeEdits;
use crate::floor::Floor;
use crate::shape::Shape;
use crate::specification::{SizeClass, Specification};

/// State that only changes need. No query reads it.
#[derive(Clone, Debug, Default)]
pub(crate) struct TileRebuilder {
    /// By slot.
    pub(super) nearby: Vec<Nearby>,
    /// The area volumes of each mark that has any.
    pub(super) area_volumes: BTreeMap<MarkId, Vec<AreaVolume>>,
    pub(super) mark_index: MarkIndex,
    pub(super) free_slots: Vec<u32>,
    pub(super) next_volume: u32,
    pub(super) next_link: u32,
    pub(crate) generated: Option<GeneratedLinks>,
    /// What has come or gone since the views were brought up to date.
    pub(super) dirty: Vec<DirtyShape>,
    /// The tiles whose links must be attached again.
    pub(super) dirty_links: Vec<u32>,
    /// The changes that the log will get when the views show them.
    pub(super) unlogged: Vec<Change>,
    pub(super) batch_depth: BatchDepth,
    pub(super) threads: Threads,
}

/// What may touch a tile in some view. Each list is sorted.
#[derive(Clone, Debug, Default)]
pub(super) struct Nearby {
    /// The volumes, and the marks that set an area.
    pub sources: Vec<Source>,
    pub links: Vec<LinkId>,
    /// For each view in which the tile is crowded with volumes, what spares the next edit from cutting them all again.
    pub carvings: Vec<(SizeClass, Carving)>,
}

impl Nearby {
    pub fn take_carving(&mut self, class: SizeClass) -> Option<Carving> {
        let position = self.carvings.iter().position(|&(own, _)| own == class)?;
        let (_, carving) = self.carvings.swap_remove(position);
        Some(carving)
    }
}

/// One region of a mark that sets an area, or one of its holes, as an upright shape.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct AreaVolume {
    pub effect: Effect,
    pub shape: Shape,
}

/// A shape of a volume or a mark, where it now is or where it was.
#[derive(Clone, Debug)]
pub(super) struct DirtyShape {
    pub source: Source,
    pub shape: Shape,
}

/// How many batches are open. A copy of a mesh is in none, since nothing would ever end them.
#[derive(Debug, Default)]
pub(super) struct BatchDepth {
    pub open: u32,
}

impl Clone for BatchDepth {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl TileRebuilder {
    pub fn new(specification: &Specification, floor: &Floor, edits: &RuntimeEdits) -> Self {
        let [next_volume, next_link] = edits.least_next_ids();
        let nearby = vec![Nearby::default(); floor.tiles.len()];
        let mut rebuilder = Self { nearby, next_volume, next_link, ..Self::default() };
        rebuilder.register_new_tiles(specification, floor, edits, &|_| true);
        rebuilder
    }

    pub fn next_ids(&self) -> [u32; 2] {
        [self.next_volume, self.next_link]
    }

    /// Lists the volumes, the marks and the links that are near the tiles that are new.
    pub(super) fn register_new_tiles(
        &mut self,
        specification: &Specification,
        floor: &Floor,
        edits: &RuntimeEdits,
        is_new: &dyn Fn(u32) -> bool,
    ) {
        let area_volumes =
            self.area_volumes.values().flatten().map(|area_volume| (area_volume.effect.source(), &area_volume.shape));
        let volumes = edits.volumes.iter().map(|volume| (Source::Volume(volume.id), &volume.shape));
        for (source, shape) in area_volumes.chain(volumes) {
            floor.tiles_near(specification.reach_of_shape(shape), &mut |slot| {
                let sources = &mut self.nearby[slot as usize].sources;
                if is_new(slot) && sources.last() != Some(&source) {
                    sources.push(source);
                }
            });
        }
        for (id, link) in &edits.links {
            let slots = floor.slots_near(specification.reach_of_link(link));
            for slot in slots.into_iter().filter(|&slot| is_new(slot)) {
                self.nearby[slot as usize].links.push(*id);
            }
        }
    }
}
