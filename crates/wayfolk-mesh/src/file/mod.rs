//! A navmesh's sections of the `.way` file. `docs/way-file.md` gives the layout.
//!
//! Loading checks everything that the queries rely on, so no file can make one panic or hang.

mod access;
mod changes;
mod edits;
pub(crate) mod floor;
mod primitives;
pub(crate) mod specification;
pub(crate) mod view;

use wayfolk_core::way::{self, LoadError, MapKind, Writer, section};

use self::floor::{read_tiles, write_tiles};
use self::specification::{read_specification, write_specification};
#[cfg(feature = "build")]
use crate::builder::generated_links::GeneratedLinks;
use crate::edits::RuntimeEdits;
use crate::navmesh::NavMesh;

#[cfg(feature = "build")]
pub(crate) use self::changes::{Changes, unpack};

impl NavMesh {
    /// The mesh as a `.way` file: the tiles that are loaded, every prepared view, and all volumes, links, costs and
    /// marks. The bytes are the same on every platform, and do not depend on the changes that led to the mesh.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut body = Writer::default();
        body.section(section::NAVMESH, |writer| write_specification(writer, &self.specification));
        write_tiles(&mut body, &self.floor.order.iter().map(|&slot| self.floor.tile_data(slot)).collect::<Vec<_>>());
        body.section(section::EDITS, |writer| self.edits.write(writer));
        let has_access = self.edits.write_access(&mut body);
        body.section_of_bytes(section::MARKUP, &self.packed_markup());
        body.section_of_bytes(section::GENERATED_LINKS, &self.packed_generated_links());
        for view in &self.views {
            body.section(section::VIEW, |writer| view::write(writer, &self.floor, view));
        }
        let version = if has_access { 3 } else { self.format_version() };
        #[cfg(feature = "accelerators")]
        let version = version.max(self.write_indexes(&mut body));
        way::seal_as(version, body)
    }

    /// Loads the bytes of a `.way` file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        let mut reader = way::open(bytes, MapKind::NavMesh)?;
        let specification = reader.section(section::NAVMESH, read_specification)?;
        let tiles = read_tiles(&mut reader)?;
        let mut edits = reader.section(section::EDITS, RuntimeEdits::read)?;
        edits.read_access(&mut reader)?;
        let mut mesh = Self::new(specification, tiles, edits);
        mesh.unpack_markup(reader.section_of_bytes(section::MARKUP))?;
        let _generated = reader.section_of_bytes(section::GENERATED_LINKS);
        #[cfg(feature = "build")]
        {
            mesh.rebuilder.generated = GeneratedLinks::unpack(_generated, &mesh.edits)?;
        }
        while mesh.views.is_empty() || reader.is_at(section::VIEW) {
            let view = reader.section(section::VIEW, |reader| view::read(reader, &mesh))?;
            mesh.views.push(view);
        }
        #[cfg(feature = "accelerators")]
        mesh.read_indexes(&mut reader)?;
        // The small runtime searches without an index.
        while reader.is_at(section::INDEX) {
            reader.section_of_bytes(section::INDEX);
        }
        reader.require(reader.is_at_end(), "a section is missing or unknown");
        reader.check().map(|()| mesh)
    }

    /// The first version of a file that can hold its volumes and links.
    fn format_version(&self) -> u32 {
        if self.packed_generated_links().is_empty() { self.edits.format_version() } else { 2 }
    }
}

#[cfg(feature = "build")]
impl NavMesh {
    fn packed_markup(&self) -> Vec<u8> {
        self.markup.packed()
    }

    fn packed_generated_links(&self) -> Vec<u8> {
        self.rebuilder.generated.as_ref().map(GeneratedLinks::pack).unwrap_or_default()
    }

    fn unpack_markup(&mut self, bytes: &[u8]) -> Result<(), LoadError> {
        self.markup = wayfolk_core::markup::Markup::unpack(bytes)?;
        self.index_marks();
        Ok(())
    }
}

#[cfg(not(feature = "build"))]
impl NavMesh {
    fn packed_markup(&self) -> Vec<u8> {
        self.markup.clone()
    }

    /// The small runtime cannot rebake, so to it one link is like another.
    fn packed_generated_links(&self) -> Vec<u8> {
        Vec::new()
    }

    fn unpack_markup(&mut self, bytes: &[u8]) -> Result<(), LoadError> {
        self.markup = bytes.to_vec();
        Ok(())
    }
}
