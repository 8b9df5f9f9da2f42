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
use crate::polygons::{Polygons, PreparedView};
use crate::shape::Shape;
use crate::specification::SizeClass;

impl NavMesh {
    /// Derives and keeps the view for a body of some size. It is saved with the mesh, and follows every change.
    pub fn prepare(&mut self, body: Body) -> Result<(), BodyError> {
        self.prepare_class(body, self.specification.class(body)?);
        self.complete_roadmaps();
        Ok(())
    }

    /// Gives a mesh its first view. The specification's body must be in range.
    pub(super) fn with_own_view(mut self) -> Self {
        let body = self.specification.body;
        self.prepare_class(body, self.specification.class(body).expect("the body was checked"));
        self.build_roadmaps();
        self
    }

    pub(crate) fn prepare_class(&mut self, body: Body, class: SizeClass) {
        if self.views.iter().any(|view| view.class == class) {
            return;
        }
        let slots = self.floor.order.clone();
        let workers = self.workers_for_view();
        let uncarved = super::view::derive(&self.floor, &self.specification, class, &slots, &workers);
        self.views.push(PreparedView { body, class, polygons: Polygons::default() });
        self.install(self.views.len() - 1, &slots, uncarved, &workers);
        self.attach_links(self.views.len() - 1, &slots);
        self.digest.take();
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
        self.flush_log();
    }

    /// The volumes of every tile that intersects a box. One may come more than once.
    pub(super) fn volumes_near(&self, bounds: Bounds) -> impl Iterator<Item = &Volume> {
        let slots = self.floor.slots_near([bounds]).into_iter();
        slots.flat_map(|slot| &self.rebuilder.nearby[slot as usize].sources).filter_map(|&source| match source {
            Source::Volume(id) => self.volume(id),
            Source::Mark(_) => None,
        })
    }

    /// As [`volumes_near`](Self::volumes_near), and allocates nothing.
    pub(crate) fn visit_volumes_near(&self, bounds: Bounds, visit: &mut dyn FnMut(&Volume)) {
        self.floor.tiles_near(bounds, &mut |slot| {
            for &source in &self.rebuilder.nearby[slot as usize].sources {
                if let Source::Volume(id) = source
                    && let Some(volume) = self.volume(id)
                {
                    visit(volume);
                }
            }
        });
    }

    /// Outdates all that was worked out from the mesh as it was.
    pub(super) fn raise_revision(&mut self) {
        self.revision += 1;
        self.change_token = Default::default();
        self.digest.take();
    }
}
