//! Keeps the views true to the floor and the fixtures. The work follows the tiles that a change touches.

use glam::DVec3;
use wayfolk_core::math::plan;
use wayfolk_core::{Body, BodyError, Link, LinkId, LinkKind, VolumeId};

use super::Triangulation;
use super::view::{Effect, Stamp, carve, reach_of};
use super::washes::Wash;
use crate::Workers;
use crate::fixtures::{Fixtures, Volume};
use crate::floor::{Floor, OVERHANG};
use crate::lattice::Bounds;
use crate::navmesh::{NavMesh, PreparedView, SizeClass, Specification};
use crate::polygons::{Outlines, Polygons};
use crate::shape::Shape;

/// A change to fewer tiles than this, or a view of fewer faces, is not worth starting threads for.
const MANY_TILES: usize = 32;
const MANY_FACES: usize = 200;

/// The fixtures that may touch a tile in some view, oldest first.
#[derive(Clone, Debug, Default)]
pub(super) struct Nearby {
    pub volumes: Vec<VolumeId>,
    pub links: Vec<LinkId>,
}

/// What only changes need.
#[derive(Clone, Debug, Default)]
pub(crate) struct Workshop {
    /// By slot.
    pub(super) nearby: Vec<Nearby>,
    /// In the order of their marks.
    pub(super) washes: Vec<Wash>,
    pub(super) free_slots: Vec<u32>,
    pub(super) next_volume: u32,
    pub(super) next_link: u32,
    /// Where volumes have come or gone since the views were brought up to date.
    pub(super) stale_shapes: Vec<Shape>,
    /// The tiles whose links must be laid again.
    pub(super) stale_exits: Vec<u32>,
    pub(super) batch_depth: Depth,
}

/// How many batches are open. A copy of a mesh is in none, since nothing would ever end them.
#[derive(Debug, Default)]
pub(super) struct Depth(pub u32);

impl Clone for Depth {
    fn clone(&self) -> Self {
        Self(0)
    }
}

impl Workshop {
    pub fn new(specification: &Specification, floor: &Floor, fixtures: &Fixtures) -> Self {
        let ([next_volume, next_link], nearby) =
            (fixtures.least_next_ids(), vec![Nearby::default(); floor.tiles.len()]);
        let mut workshop = Self { nearby, next_volume, next_link, ..Self::default() };
        workshop.enlist(specification, floor, fixtures, &|_| true);
        workshop
    }

    pub fn next_ids(&self) -> [u32; 2] {
        [self.next_volume, self.next_link]
    }

    /// Lists the fixtures near the tiles that are new.
    pub(super) fn enlist(
        &mut self,
        specification: &Specification,
        floor: &Floor,
        fixtures: &Fixtures,
        is_new: &dyn Fn(u32) -> bool,
    ) {
        for volume in &fixtures.volumes {
            let slots = floor.slots_near([specification.reach_of_shape(&volume.shape)]);
            slots
                .into_iter()
                .filter(|&slot| is_new(slot))
                .for_each(|slot| self.nearby[slot as usize].volumes.push(volume.id));
        }
        for (id, link) in &fixtures.links {
            let slots = floor.slots_near(specification.reach_of_link(link));
            slots.into_iter().filter(|&slot| is_new(slot)).for_each(|slot| self.nearby[slot as usize].links.push(*id));
        }
    }
}

impl Floor {
    /// The tiles that meet any of some boxes, each once.
    pub(super) fn slots_near(&self, boxes: impl IntoIterator<Item = Bounds>) -> Vec<u32> {
        let mut slots = Vec::new();
        boxes.into_iter().for_each(|bounds| self.tiles_near(bounds, &mut |slot| slots.push(slot)));
        distinct(slots)
    }

    /// The other tiles that the seams of some lead to.
    fn neighbors_of(&self, slots: &[u32]) -> Vec<u32> {
        let own = distinct(slots.to_vec());
        let neighbors = slots.iter().flat_map(|&slot| &self.tile(slot).neighbors);
        distinct(neighbors.filter(|slot| own.binary_search(slot).is_err()).copied().collect())
    }
}

impl Specification {
    pub(super) fn reach_of_shape(&self, shape: &Shape) -> Bounds {
        reach_of(shape, self, self.max_radius.into()).grown(OVERHANG)
    }

    /// Where a link's end may be moved to, to lie on a view.
    pub(super) fn reach_of_end(&self, end: DVec3) -> Bounds {
        let reach = 1.05 * self.max_radius + self.headroom_step;
        Bounds::around(plan(end) / f64::from(self.step), f64::from(reach / self.step) + 2.0)
    }

    /// Where a change can move or block a link.
    pub(super) fn reach_of_link(&self, link: &Link) -> [Bounds; 2] {
        let [from, to] = [link.from, link.to].map(|end| self.reach_of_end(end));
        if link.kind == LinkKind::Teleporter { [from, to] } else { [from.with(to), Bounds::default()] }
    }
}

impl NavMesh {
    /// Derives and keeps the view for a body of some size. It is saved with the mesh, and follows every change.
    pub fn prepare(&mut self, body: Body) -> Result<(), BodyError> {
        self.prepare_class(body, self.specification.class(body)?, 0);
        Ok(())
    }

    /// Gives a mesh its first view. The specification's body must be in range.
    pub(super) fn with_own_view(mut self, threads: usize) -> Self {
        let body = self.specification.body;
        self.prepare_class(body, self.specification.class(body).expect("the body was checked"), threads);
        self.draw_chart();
        self
    }

    pub(crate) fn prepare_class(&mut self, body: Body, class: SizeClass, threads: usize) {
        if self.views.iter().any(|view| view.class == class) {
            return;
        }
        let slots = self.floor.order.clone();
        let workers = Workers::new(if self.floor.faces.len() < MANY_FACES { 1 } else { threads });
        let bare = super::view::derive(&self.floor, &self.specification, class, &slots, &workers);
        self.views.push(PreparedView { body, class, polygons: Polygons::default() });
        self.install(self.views.len() - 1, &slots, bare, &workers_for(slots.len(), threads));
        self.lay_links(self.views.len() - 1, &slots);
    }

    /// Brings the views up to date with the volumes and the links.
    pub(super) fn refresh(&mut self) {
        let (shapes, stale_exits) =
            (std::mem::take(&mut self.workshop.stale_shapes), std::mem::take(&mut self.workshop.stale_exits));
        for view in 0..self.views.len() {
            let radius = f64::from(self.views[view].class.clearance) * f64::from(self.specification.step);
            let slots = self.floor.slots_near(shapes.iter().map(|shape| reach_of(shape, &self.specification, radius)));
            let bare = slots.iter().map(|&slot| self.bare(view, slot)).collect();
            self.install(view, &slots, bare, &workers_for(slots.len(), 0));
            self.lay_links(view, &distinct([self.with_linked_tiles(&slots), stale_exits.clone()].concat()));
        }
    }

    /// The volumes that may touch a tile, oldest first.
    fn volumes_by(&self, slot: u32) -> impl Iterator<Item = &Volume> {
        self.workshop.nearby[slot as usize].volumes.iter().filter_map(|&id| self.volume(id))
    }

    /// Those of every tile that meets a box. One may come more than once.
    pub(super) fn volumes_near(&self, bounds: Bounds) -> impl Iterator<Item = &Volume> {
        self.floor.slots_near([bounds]).into_iter().flat_map(|slot| self.volumes_by(slot))
    }

    /// A tile of a view, without its volumes.
    pub(super) fn bare(&self, view: usize, slot: u32) -> Outlines {
        let polygons = &self.views[view].polygons;
        polygons.tile(slot).bare.clone().unwrap_or_else(|| polygons.outlines(&self.floor, slot))
    }

    /// Cuts the washes and the volumes into some tiles, and puts them in a view. Their links must then be laid.
    pub(super) fn install(&mut self, view: usize, slots: &[u32], bare: Vec<Outlines>, workers: &Workers) {
        let class = self.views[view].class;
        let carved = workers.map(slots.len(), |triangulation: &mut Triangulation, job| {
            let washes = self.washes_by(slots[job]).map(|wash| (wash.effect, &wash.shape));
            let volumes =
                self.volumes_by(slots[job]).map(|volume| (Effect::Volume(volume.id, volume.role), &volume.shape));
            let stamps =
                washes.chain(volumes).map(|(effect, shape)| Stamp::new(effect, shape, &self.specification, class));
            let stamps: Vec<_> = stamps.filter(|stamp| !stamp.corners.is_empty()).collect();
            (!stamps.is_empty()).then(|| carve(&self.floor, slots[job], &bare[job], &stamps, triangulation)).flatten()
        });
        let polygons = &mut self.views[view].polygons;
        slots.iter().for_each(|&slot| polygons.remove(slot));
        for ((&slot, bare), carved) in slots.iter().zip(bare).zip(carved) {
            match carved {
                Some(carved) => polygons.insert(&self.floor, slot, carved, Some(bare)),
                None => polygons.insert(&self.floor, slot, bare, None),
            }
        }
        polygons.settle(&self.floor, slots, &self.floor.neighbors_of(slots));
    }

    /// Notes a change, which `may_open` a better way for someone.
    pub(super) fn raise_revision(&mut self, may_open: bool) {
        self.revision += 1;
        if may_open {
            self.last_opening = self.revision;
        }
    }
}

pub(super) fn workers_for(tiles: usize, threads: usize) -> Workers {
    Workers::new(if tiles < MANY_TILES { 1 } else { threads })
}

pub(super) fn distinct(mut slots: Vec<u32>) -> Vec<u32> {
    slots.sort_unstable();
    slots.dedup();
    slots
}
