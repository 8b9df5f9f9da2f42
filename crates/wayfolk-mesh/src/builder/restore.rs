//! Brings a mesh to the state that a snapshot holds, by changing only what differs.

use std::collections::BTreeMap;

use glam::IVec2;
use wayfolk_core::markup::{Markable, Markup};
use wayfolk_core::way::LoadError;

use super::generated_links::GeneratedLinks;
use crate::edits::{Area, RuntimeEdits};
use crate::file::{Changes, unpack};
use crate::navmesh::NavMesh;
use crate::tile::{FloorTileData, row_major_key};

impl NavMesh {
    /// Keeps what the base floor holds at some tiles, before they change.
    pub(super) fn keep_base(&mut self, tiles: &[IVec2]) {
        for &coordinates in tiles {
            if !self.base.replaced.contains_key(&row_major_key(coordinates)) {
                self.base.replaced.insert(row_major_key(coordinates), (coordinates, self.packed_tile(coordinates)));
            }
        }
    }

    /// Forgets the tiles that were not in the base floor and are gone again, so that streaming leaves nothing behind.
    pub(super) fn trim_base(&mut self) {
        self.base.replaced.retain(|_, (at, base)| !base.is_empty() || self.floor.slot_of(*at).is_some());
    }

    pub(crate) fn adopt(&mut self, changes: Changes<'_>) -> Result<(), LoadError> {
        let markup = Markup::unpack(changes.markup)?;
        let generated = GeneratedLinks::unpack(changes.generated_links, &changes.edits)?;
        let (old, new) = self.tiles_to_swap(&changes.tiles)?;
        self.replace_tiles(&old, new);
        self.adopt_all_but_tiles(changes, markup, generated);
        Ok(())
    }

    /// The slots to empty and the tiles to put in, so that the floor differs from its base by just `tiles`.
    pub(super) fn tiles_to_swap(&self, tiles: &[(IVec2, &[u8])]) -> Result<(Vec<u32>, Vec<FloorTileData>), LoadError> {
        // A tile is as the snapshot has it, or else as the base floor does. Those that differ now are replaced.
        let base = self.base.replaced.values().map(|(coordinates, tile)| (*coordinates, &tile[..]));
        let wanted: BTreeMap<_, _> = base
            .chain(tiles.iter().copied())
            .map(|tile @ (coordinates, _)| (row_major_key(coordinates), tile))
            .collect();
        let mut old = Vec::new();
        let mut new = Vec::new();
        for (coordinates, bytes) in wanted.into_values().filter(|&(at, bytes)| self.packed_tile(at) != bytes) {
            let tile = unpack(bytes)?;
            if tile.iter().any(|tile| tile.coordinates != coordinates) {
                return Err(LoadError::Invalid { offset: 0, what: "a tile is out of place" });
            }
            old.extend(self.floor.slot_of(coordinates));
            new.extend(tile);
        }
        Ok((old, new))
    }

    pub(super) fn adopt_all_but_tiles(
        &mut self,
        Changes { edits, next_ids, unloaded_tiles, .. }: Changes<'_>,
        markup: Markup,
        generated: Option<GeneratedLinks>,
    ) {
        self.batch(|mesh| {
            mesh.adopt_edits(edits);
            if mesh.markup != markup {
                mesh.set_markup(markup);
            }
        });
        [self.rebuilder.next_volume, self.rebuilder.next_link] = next_ids;
        self.rebuilder.generated = generated;
        self.unloaded_tiles = unloaded_tiles;
    }

    pub(super) fn adopt_edits(&mut self, wanted: RuntimeEdits) {
        let own = self.edits.clone();
        if (&own.volumes, &own.links, &own.areas) == (&wanted.volumes, &wanted.links, &wanted.areas) {
            return;
        }
        for volume in own.volumes.iter().filter(|volume| wanted.volume(volume.id) != Some(volume)) {
            _ = self.extract_volume(volume.id);
        }
        for volume in wanted.volumes.iter().filter(|volume| own.volume(volume.id) != Some(volume)) {
            self.insert_volume(volume.clone());
        }
        for &(id, _) in own.links.iter().filter(|&&(id, link)| wanted.link(id) != Some(link)) {
            _ = self.remove_link(id);
        }
        for &(id, link) in wanted.links.iter().filter(|&&(id, link)| own.link(id) != Some(link)) {
            self.insert_link(id, link);
        }
        for &(number, _) in own.areas.iter().chain(&wanted.areas) {
            let area = wanted.areas.iter().find(|&&(other, _)| other == number);
            _ = self.set_area(number, area.map_or(Area::default(), |&(_, area)| area));
        }
        self.raise_revision();
    }
}
