//! Keeps the views true to the floor and the run-time edits.
//!
//! An edit registers its shape with the tiles near it, and marks it dirty. `refresh` then carves those tiles again in
//! every view, and attaches their off-mesh links again.

use wayfolk_core::{Body, BodyError};

use super::reach::distinct;
use super::rebuilder::DirtyShape;
use super::view::Source;
use crate::edits::Volume;
use crate::lattice::Bounds;
use crate::navmesh::NavMesh;
use crate::parallel::Workers;
use crate::polygons::{Polygons, PreparedView};
use crate::shape::Shape;
use crate::specification::SizeClass;

/// A change to fewer tiles than this, or a view of fewer faces, is not worth starting threads for.
const MANY_TILES: usize = 32;
const MANY_FACES: usize = 200;

impl NavMesh {
    /// Derives and keeps the view for a body of some size. It is saved with the mesh, and follows every change.
    pub fn prepare(&mut self, body: Body) -> Result<(), BodyError> {
        self.prepare_class(body, self.specification.class(body)?, 0);
        self.complete_roadmaps();
        Ok(())
    }

    /// Gives a mesh its first view. The specification's body must be in range.
    pub(super) fn with_own_view(mut self, threads: usize) -> Self {
        let body = self.specification.body;
        self.prepare_class(body, self.specification.class(body).expect("the body was checked"), threads);
        self.build_roadmaps();
        self
    }

    pub(crate) fn prepare_class(&mut self, body: Body, class: SizeClass, threads: usize) {
        if self.views.iter().any(|view| view.class == class) {
            return;
        }
        let slots = self.floor.order.clone();
        let workers = Workers::new(if self.floor.faces.len() < MANY_FACES { 1 } else { threads });
        let uncarved = super::view::derive(&self.floor, &self.specification, class, &slots, &workers);
        self.views.push(PreparedView { body, class, polygons: Polygons::default() });
        self.install(self.views.len() - 1, &slots, uncarved, &workers_for(slots.len(), threads));
        self.attach_links(self.views.len() - 1, &slots);
    }

    /// Records that a shape of a volume or a mark has been added.
    pub(super) fn register(&mut self, source: Source, shape: &Shape) {
        self.floor.tiles_near(self.specification.reach_of_shape(shape), &mut |slot| {
            let sources = &mut self.rebuilder.nearby[slot as usize].sources;
            if let Err(position) = sources.binary_search(&source) {
                sources.insert(position, source);
            }
        });
        self.rebuilder.dirty.push(DirtyShape { source, shape: shape.clone() });
    }

    /// Records that one has been removed. All the shapes of a mark must be removed together.
    pub(super) fn unregister(&mut self, source: Source, shape: &Shape) {
        self.floor.tiles_near(self.specification.reach_of_shape(shape), &mut |slot| {
            let sources = &mut self.rebuilder.nearby[slot as usize].sources;
            if let Ok(position) = sources.binary_search(&source) {
                sources.remove(position);
            }
        });
        self.rebuilder.dirty.push(DirtyShape { source, shape: shape.clone() });
    }

    /// Brings the views up to date with the volumes, the marks and the links.
    pub(super) fn refresh(&mut self) {
        let dirty = std::mem::take(&mut self.rebuilder.dirty);
        let dirty_links = std::mem::take(&mut self.rebuilder.dirty_links);
        let sources = distinct(dirty.iter().map(|dirty| dirty.source).collect());
        for view in 0..self.views.len() {
            let class = self.views[view].class;
            let slots =
                self.floor.slots_near(dirty.iter().map(|dirty| self.specification.reach_in(class, &dirty.shape)));
            self.carve_again(view, &slots, &sources);
            self.attach_links(view, &distinct([self.with_linked_tiles(&slots), dirty_links.clone()].concat()));
        }
    }

    /// The volumes of every tile that intersects a box. One may come more than once.
    pub(super) fn volumes_near(&self, bounds: Bounds) -> impl Iterator<Item = &Volume> {
        let slots = self.floor.slots_near([bounds]).into_iter();
        slots.flat_map(|slot| &self.rebuilder.nearby[slot as usize].sources).filter_map(|&source| match source {
            Source::Volume(id) => self.volume(id),
            Source::Mark(_) => None,
        })
    }

    /// Records a change. `may_open` tells whether it may give someone a better route.
    pub(super) fn raise_revision(&mut self, may_open: bool) {
        self.revision += 1;
        self.log.record(wayfolk_core::map::Change::EVERYWHERE);
        self.change_token = Default::default();
        if may_open {
            self.last_opening = self.revision;
        }
    }
}

pub(super) fn workers_for(tiles: usize, threads: usize) -> Workers {
    Workers::new(if tiles < MANY_TILES { 1 } else { threads })
}
