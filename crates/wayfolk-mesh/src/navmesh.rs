//! A navmesh: one floor, and a view of it for each body size that has been prepared.

use std::sync::Arc;

use wayfolk_core::{Body, Link, LinkId, VolumeId, math};

use crate::base_floor::BaseFloor;
use crate::edits::{Area, RuntimeEdits, Volume};
use crate::floor::Floor;
use crate::lattice::Bounds;
use crate::polygons::PreparedView;
use crate::specification::Specification;

/// What is known of the tiles that are not loaded.
#[derive(Clone, Debug)]
pub(crate) enum Unloaded {
    /// Just these were unloaded.
    Known(Vec<UnloadedTile>),
    /// The mesh has never been whole, so any tile that is not loaded may hold floor.
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct UnloadedTile {
    pub coordinates: glam::IVec2,
    pub bounds: Bounds,
}

/// The walkable ground of a level, for bodies of many sizes. Queries are made on a [`View`] of it.
///
/// ```
/// # use wayfolk_mesh::{NavMesh, Shape};
/// # let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 10.0], [10.0, 0.0, 10.0], [10.0, 0.0, 0.0]];
/// # let yard = wayfolk_core::Level::from_triangles(&corners, &[[0, 1, 2], [0, 2, 3]])?;
/// let (mut mesh, _repairs) = NavMesh::from_triangles(&yard, &Default::default())?;
/// assert_eq!(mesh.view().path([1.0, 5.0], [9.0, 5.0]).length(), 8.0);
/// mesh.add_obstacle(Shape::cylinder([5.0, 0.0, 5.0], 1.0, 2.0)?)?;
///
/// let loaded = NavMesh::from_bytes(&mesh.to_bytes())?;
/// assert!(loaded.view().path([1.0, 5.0], [9.0, 5.0]).length() > 8.2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct NavMesh {
    pub(crate) specification: Specification,
    pub(crate) floor: Floor,
    /// The first is for the specification's body.
    pub(crate) views: Vec<PreparedView>,
    pub(crate) edits: RuntimeEdits,
    #[cfg(feature = "build")]
    pub(crate) markup: wayfolk_core::markup::Markup,
    /// The small runtime only keeps it, packed, to write it back.
    #[cfg(not(feature = "build"))]
    pub(crate) markup: Vec<u8>,
    pub(crate) unloaded_tiles: Unloaded,
    pub(crate) base: BaseFloor,
    #[cfg(feature = "accelerators")]
    pub(crate) accelerators: crate::accelerators::Accelerators,
    /// Every change replaces it. A searcher keeps a copy, and compares pointers to learn whether its caches are still
    /// valid.
    pub(crate) change_token: Arc<()>,
    pub(crate) revision: u64,
    #[cfg(feature = "agents")]
    pub(crate) log: wayfolk_core::map::ChangeLog,
    #[cfg(feature = "agents")]
    pub(crate) digest: std::sync::OnceLock<crate::digest::Digest>,
    #[cfg(feature = "agents")]
    pub(crate) door_index: std::sync::OnceLock<crate::digest::DoorIndex>,
    #[cfg(feature = "build")]
    pub(crate) rebuilder: crate::builder::rebuilder::TileRebuilder,
}

impl NavMesh {
    /// A mesh with no view yet.
    pub(crate) fn new(
        specification: Specification,
        tiles: Vec<crate::tile::FloorTileData>,
        edits: RuntimeEdits,
    ) -> Self {
        let mut floor = Floor::default();
        for (slot, tile) in (0..).zip(tiles) {
            floor.insert(slot, tile);
        }
        floor.join_tiles(&floor.order.clone());
        let is_whole = floor.tiles.iter().all(|tile| tile.parts_by_unloaded.is_empty());
        Self {
            #[cfg(feature = "build")]
            rebuilder: crate::builder::rebuilder::TileRebuilder::new(&specification, &floor, &edits),
            specification,
            floor,
            views: Vec::new(),
            edits,
            markup: Default::default(),
            unloaded_tiles: if is_whole { Unloaded::Known(Vec::new()) } else { Unloaded::Unknown },
            base: BaseFloor::default(),
            #[cfg(feature = "accelerators")]
            accelerators: Default::default(),
            change_token: Arc::default(),
            revision: 0,
            #[cfg(feature = "agents")]
            log: Default::default(),
            #[cfg(feature = "agents")]
            digest: Default::default(),
            #[cfg(feature = "agents")]
            door_index: Default::default(),
        }
    }

    /// A number that every change raises. It is 0 for a mesh that was just made or loaded.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Whether a point is over a tile that may hold floor, and is not loaded.
    pub(crate) fn lacks_tile_at(&self, point: glam::DVec3) -> bool {
        let point = math::xz(point);
        match &self.unloaded_tiles {
            Unloaded::Unknown => self.floor.slot_of(self.specification.tile_at(point)).is_none(),
            Unloaded::Known(tiles) => {
                tiles.iter().any(|tile| tile.bounds.distance_squared(point / f64::from(self.specification.step)) == 0.0)
            }
        }
    }

    /// The size that the mesh was made for. On a ready-made mesh the radius is its inset, or 0.
    pub fn body(&self) -> Body {
        self.specification.body
    }

    /// Every size that [`view_for`](Self::view_for) has a view for.
    pub fn bodies(&self) -> impl Iterator<Item = Body> {
        self.views.iter().filter(|view| self.specification.class(view.body) == Ok(view.class)).map(|view| view.body)
    }

    /// How far the border of a ready-made mesh was said to be from the true walls. It is 0 for a baked one.
    pub fn inset(&self) -> f32 {
        self.specification.inset.unwrap_or(0.0)
    }

    /// The cell size of the bake; none for a ready-made mesh, or one made from polygons.
    pub fn cell(&self) -> Option<f32> {
        self.specification.cell
    }

    /// The spacing of the lattice that vertices lie on, in x and z.
    #[doc(hidden)]
    pub fn lattice_step(&self) -> f32 {
        self.specification.step
    }

    /// The number of loaded tiles that hold any floor.
    pub fn tile_count(&self) -> usize {
        self.floor.tiles.iter().filter(|tile| !tile.faces.is_empty()).count()
    }

    /// The width of a tile. Tile `[x, z]` reaches from x to x + 1 times this, and likewise in z.
    pub fn tile_size(&self) -> f32 {
        self.specification.tile_size
    }
}

impl NavMesh {
    /// An obstacle, a door, a painted area or a cost layer; none once it is removed.
    pub fn volume(&self, id: VolumeId) -> Option<&Volume> {
        self.edits.volume(id)
    }

    /// Every volume, oldest first.
    pub fn volumes(&self) -> impl ExactSizeIterator<Item = &Volume> {
        self.edits.volumes.iter()
    }

    /// A link; none once it is removed.
    pub fn link(&self, id: LinkId) -> Option<Link> {
        self.edits.link(id)
    }

    /// Every link, oldest first.
    pub fn links(&self) -> impl ExactSizeIterator<Item = (LinkId, Link)> {
        self.edits.links.iter().copied()
    }

    /// The cost and the flags of an area.
    #[inline]
    pub fn area(&self, area: u8) -> Area {
        self.edits.areas.iter().find(|&&(number, _)| number == area).map_or(Area::default(), |&(_, found)| found)
    }
}
