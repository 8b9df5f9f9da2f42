//! How a mesh differs from its base floor, for snapshots. `docs/snapshots.md` gives the layout.
//!
//! When a tile of the base floor is replaced or unloaded, it is kept, packed, so that the mesh can return to any
//! earlier state.

use std::collections::BTreeMap;

use glam::IVec2;
use wayfolk_core::StableHasher;
use wayfolk_core::stored::{Stored, read_list, write_list};
use wayfolk_core::way::{LoadError, Reader, Writer, section};

use super::floor::{read_tiles, write_tiles};
use super::primitives::{read_point, write_point};
use super::specification::write_specification;
use crate::edits::RuntimeEdits;
use crate::lattice::Bounds;
use crate::navmesh::{NavMesh, Unloaded, UnloadedTile};
use crate::tile::{FloorTileData, row_major_key};

/// All that a mesh holds beside its base floor.
#[cfg_attr(not(feature = "build"), allow(dead_code))]
pub(crate) struct Changes<'a> {
    pub edits: RuntimeEdits,
    /// Of the next volume and the next link.
    pub next_ids: [u32; 2],
    pub unloaded_tiles: Unloaded,
    /// Those that differ from the base floor, packed, in rows.
    pub tiles: Vec<(IVec2, &'a [u8])>,
    /// Packed.
    pub markup: &'a [u8],
    /// Packed.
    pub generated_links: &'a [u8],
    /// The [units](NavMesh::packed_units) of `tiles`. It is empty if there are none, and in a snapshot from 0.1.0.
    pub units: &'a [u8],
}

/// An absent tile packs to no bytes.
fn pack(tile: Option<FloorTileData>) -> Vec<u8> {
    let mut out = Writer::default();
    if let Some(tile) = tile {
        write_tiles(&mut out, &[tile]);
    }
    out.bytes
}

pub(crate) fn unpack(bytes: &[u8]) -> Result<Vec<FloorTileData>, LoadError> {
    if bytes.is_empty() { Ok(Vec::new()) } else { read_tiles(&mut Reader::new(bytes, 0)) }
}

impl NavMesh {
    pub(crate) fn packed_tile(&self, coordinates: IVec2) -> Vec<u8> {
        pack(self.floor.slot_of(coordinates).map(|slot| self.floor.tile_data(slot)))
    }

    pub(crate) fn hash_base(&self) -> u64 {
        *self.base.hash.get_or_init(|| {
            let mut hasher = StableHasher::default();
            let mut settings = Writer::default();
            write_specification(&mut settings, &self.specification);
            hasher.bytes(&settings.bytes);
            // A tile that was replaced comes later, so its packed original wins. Notes are left out, since stripping
            // them changes no query.
            let loaded =
                self.floor.order.iter().map(|&slot| (row_major_key(self.floor.tile(slot).coordinates), Ok(slot)));
            let replaced = self.base.replaced().map(|(coordinates, bytes)| (row_major_key(*coordinates), Err(bytes)));
            for source in loaded.chain(replaced).collect::<BTreeMap<_, _>>().into_values() {
                let tile =
                    source.map_or_else(|bytes| unpack(bytes).ok()?.pop(), |slot| Some(self.floor.tile_data(slot)));
                hasher.bytes(&pack(tile.map(|tile| FloorTileData { notes: None, ..tile })));
            }
            #[cfg(feature = "accelerators")]
            self.accelerators.hash_into(&mut hasher);
            hasher.finish()
        })
    }

    pub(crate) fn write_changes(&self) -> Vec<u8> {
        let out = &mut Writer::default();
        self.edits.write(out);
        #[cfg(feature = "build")]
        self.rebuilder.next_ids().write(out);
        #[cfg(not(feature = "build"))]
        self.edits.least_next_ids().write(out);

        matches!(self.unloaded_tiles, Unloaded::Known(_)).write(out);
        if let Unloaded::Known(unloaded) = &self.unloaded_tiles {
            out.unsigned(unloaded.len() as u32);
            for UnloadedTile { coordinates, bounds } in unloaded {
                write_point(out, *coordinates, &mut { IVec2::ZERO });
                for value in [bounds.low, bounds.high].iter().flat_map(IVec2::to_array) {
                    out.signed(value);
                }
            }
        }
        let tiles =
            self.base.replaced().map(|(coordinates, base)| (*coordinates, self.packed_tile(*coordinates), base));
        let tiles: Vec<_> = tiles.filter(|(_, tile, base)| tile != *base).collect();
        let units = if tiles.is_empty() { Vec::new() } else { self.packed_units() };
        out.unsigned(tiles.len() as u32);
        for (coordinates, tile, _) in tiles {
            write_point(out, coordinates, &mut { IVec2::ZERO });
            write_list(&tile, out);
        }
        self.edits.write_access(out);
        out.section_of_bytes(section::MARKUP, &self.packed_markup());
        out.section_of_bytes(section::GENERATED_LINKS, &self.packed_generated_links());
        out.section_of_bytes(section::FRAME, &units);
        std::mem::take(&mut out.bytes)
    }

    /// What gives a tile's numbers their meaning. Tiles can pass between meshes that agree in it.
    pub(crate) fn packed_units(&self) -> Vec<u8> {
        let specification = &self.specification;
        [specification.step, specification.headroom_step, specification.tile_size].map(f32::to_le_bytes).concat()
    }

    pub(crate) fn read_changes(&mut self, bytes: &[u8]) -> Result<(), LoadError> {
        let changes = Changes::read(bytes)?;
        // The small runtime does not record which links were generated.
        let is_nothing = |rest: &[u8]| {
            rest.is_empty() || !cfg!(feature = "build") && Reader::new(rest, 0).is_at(section::GENERATED_LINKS)
        };
        if bytes.strip_prefix(&self.write_changes()[..]).is_some_and(is_nothing) { Ok(()) } else { self.adopt(changes) }
    }

    #[cfg(not(feature = "build"))]
    fn adopt(&mut self, _: Changes<'_>) -> Result<(), LoadError> {
        Err(LoadError::Invalid { offset: 0, what: "its navmesh has changed, which needs the feature `navmesh-build`" })
    }
}

impl<'a> Changes<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self, LoadError> {
        let input = &mut Reader::new(bytes, 0);
        let mut edits = RuntimeEdits::read(input);
        let next_ids = <[u32; 2]>::read(input);
        let least = edits.least_next_ids();
        input.require(next_ids[0] >= least[0] && next_ids[1] >= least[1], "an id is out of range");
        let unloaded = |input: &mut Reader<'_>| {
            let coordinates = read_point(input, &mut { IVec2::ZERO });
            let [low, high] = [(); 2].map(|()| IVec2::new(input.signed(), input.signed()));
            UnloadedTile { coordinates, bounds: Bounds { low, high } }
        };
        let unloaded_tiles =
            if bool::read(input) { Unloaded::Known(read_list(input, unloaded)) } else { Unloaded::Unknown };
        let tiles: Vec<_> =
            (0..input.count()).map(|_| (read_point(input, &mut { IVec2::ZERO }), input.counted_bytes())).collect();
        input.require(tiles.is_sorted_by(|a, b| row_major_key(a.0) < row_major_key(b.0)), "the tiles are out of order");
        edits.read_access(input)?;
        let markup = input.section_of_bytes(section::MARKUP);
        let generated_links = input.section_of_bytes(section::GENERATED_LINKS);
        let units = input.section_of_bytes(section::FRAME);
        input.check().map(|()| Self { edits, next_ids, unloaded_tiles, tiles, markup, generated_links, units })
    }
}
