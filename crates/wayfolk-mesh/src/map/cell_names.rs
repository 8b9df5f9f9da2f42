//! Names for polygons that snapshots can store.

use wayfolk_core::Body;
use wayfolk_core::map::CellNames;

use crate::navmesh::NavMesh;
use crate::view::View;

impl CellNames for NavMesh {
    #[cfg(feature = "build")]
    fn is_same_level(&self, changes: &[u8], feet: &[glam::DVec3]) -> bool {
        self.could_be_baked_from_same_level(changes, feet)
    }

    /// A name that does not depend on the mesh's history: the tile's position in `order`, and the polygon's index in
    /// the tile.
    fn name_of(&self, body: Body, cell: u32) -> u64 {
        let name = |view: View<'_>| {
            let slot = view.polygon(cell).map(|_| view.polygons.poly(cell).tile)?;
            let position = self.floor.position_of(self.floor.tile(slot).coordinates).ok()?;
            Some((position as u64 + 1) << 32 | u64::from(cell - view.polygons.tile(slot).polygons.start))
        };
        self.agent_view(body).ok().and_then(name).unwrap_or(0)
    }

    fn cell_named(&self, body: Body, name: u64) -> u32 {
        let cell = |view: View<'_>| {
            let slot = *self.floor.order.get(((name >> 32) as usize).checked_sub(1)?)?;
            view.polygons.tile(slot).polygons.clone().nth(name as u32 as usize)
        };
        self.agent_view(body).ok().and_then(cell).unwrap_or(crate::NONE)
    }
}
