//! What agents ask of a mesh in every step, worked out by the first to ask after a change.

use wayfolk_core::{LinkKind, VolumeId};

use crate::box_index::BoxIndex;
use crate::edits::{OpensFor, Role};
use crate::lattice::Bounds;
use crate::navmesh::NavMesh;
use crate::polygons::{GroundKind, PreparedView};
use crate::specification::SizeClass;
use crate::view::View;

#[derive(Clone, Debug)]
pub(crate) struct Digest {
    /// Some ground is of an area other than 0, or under a cost layer.
    pub has_costs: bool,
    pub has_openable_doors: bool,
    pub has_teleporters: bool,
    /// For each view, one kind of ground for each mix of an area and cost layers. Doors are left out.
    pub kinds: Vec<(SizeClass, Vec<GroundKind>)>,
}

/// Every door, open or closed, so that only one that is added, moved or removed outdates it.
#[derive(Clone, Debug)]
pub(crate) struct DoorIndex {
    pub ids: Vec<VolumeId>,
    pub boxes: BoxIndex,
}

impl NavMesh {
    #[inline]
    pub(crate) fn digest(&self) -> &Digest {
        self.digest.get_or_init(|| {
            let kinds: Vec<_> = self.views.iter().map(|view| (view.class, self.kinds_in(view))).collect();
            Digest {
                has_costs: kinds.iter().flat_map(|(_, kinds)| kinds).any(|kind| *kind != GroundKind::default()),
                has_openable_doors: self
                    .volumes()
                    .any(|door| door.role == Role::CLOSED_DOOR && door.opens_for != OpensFor::Nobody),
                has_teleporters: self.links().any(|(_, link)| link.kind == LinkKind::Teleporter),
                kinds,
            }
        })
    }

    fn kinds_in(&self, prepared: &PreparedView) -> Vec<GroundKind> {
        let view = View::new(self, prepared);
        let is_layer = |&id: &VolumeId| self.volume(id).is_some_and(|volume| matches!(volume.role, Role::CostLayer(_)));
        let mut kinds = Vec::<GroundKind>::new();
        for kind in prepared.polygons.tiles.iter().flat_map(|tile| &tile.parts).map(|part| &part.kind) {
            let is_alike =
                |other: &GroundKind| other.area == kind.area && view.layers_over(other).eq(view.layers_over(kind));
            if !kinds.iter().any(is_alike) {
                kinds.push(GroundKind {
                    area: kind.area,
                    volumes: kind.volumes.iter().copied().filter(is_layer).collect(),
                });
            }
        }
        kinds
    }

    pub(crate) fn door_index(&self) -> &DoorIndex {
        self.door_index.get_or_init(|| {
            let step = f64::from(self.specification.step);
            let doors = self.volumes().filter(|volume| matches!(volume.role, Role::Door { .. }));
            let (ids, boxes) = doors
                .map(|door| {
                    let corners =
                        door.shape.corners.iter().map(|&at| Bounds::around(at / step, door.shape.radius / step));
                    (door.id, corners.fold(Bounds::default(), Bounds::with))
                })
                .unzip();
            DoorIndex { ids, boxes: BoxIndex::new(boxes) }
        })
    }
}
