//! Whom doors open for, and how many agents off-mesh links hold, in a file. These came with version 3.

#[cfg(feature = "agents")]
use wayfolk_core::stored::Stored;
use wayfolk_core::way::{LoadError, Reader, Writer, section};
#[cfg(feature = "agents")]
use wayfolk_core::{LinkId, VolumeId};

use crate::edits::RuntimeEdits;
#[cfg(feature = "agents")]
use crate::edits::{OpensFor, Role};

#[cfg(feature = "agents")]
impl RuntimeEdits {
    /// Writes the section if any door or link needs it, and tells whether one did.
    pub(super) fn write_access(&self, writer: &mut Writer) -> bool {
        let doors = self.volumes.iter().filter(|volume| !matches!(volume.opens_for, OpensFor::Nobody));
        let links = self.links.iter().filter_map(|(id, link)| Some([id.number(), link.capacity?]));
        let counts = [doors.clone().count(), links.clone().count()];
        if counts == [0, 0] {
            return false;
        }
        writer.section(section::ACCESS, |writer| {
            writer.unsigned(counts[0] as u32);
            for door in doors {
                writer.unsigned(door.id.number());
                let names = if let OpensFor::Names(names) = &door.opens_for { &names[..] } else { &[] };
                wayfolk_core::stored::write_list(names, writer);
            }
            writer.unsigned(counts[1] as u32);
            links.flatten().for_each(|number| writer.unsigned(number));
        });
        true
    }

    pub(super) fn read_access(&mut self, reader: &mut Reader<'_>) -> Result<(), LoadError> {
        if !reader.is_at(section::ACCESS) {
            return Ok(());
        }
        reader.section(section::ACCESS, |reader| {
            for _ in 0..reader.count() {
                let position = self.volume_position(VolumeId::from_number(reader.unsigned()));
                let names = Vec::<String>::read(reader);
                reader.require(names.is_sorted_by(|a, b| a < b), "a list is out of order");
                match position.map(|position| &mut self.volumes[position]) {
                    Some(door) if matches!(door.role, Role::Door { .. }) => {
                        door.opens_for = if names.is_empty() { OpensFor::All } else { OpensFor::Names(names) };
                    }
                    _ => reader.require(false, "an id is out of range"),
                }
            }
            for _ in 0..reader.count() {
                match (self.link_position(LinkId::from_number(reader.unsigned())), reader.unsigned()) {
                    (Some(position), capacity @ 1..) => self.links[position].1.capacity = Some(capacity),
                    _ => reader.require(false, "a link's capacity is out of range"),
                }
            }
        })
    }
}

/// The small runtime only keeps the section, to write it back.
#[cfg(not(feature = "agents"))]
impl RuntimeEdits {
    pub(super) fn write_access(&self, writer: &mut Writer) -> bool {
        writer.section_of_bytes(section::ACCESS, &self.access);
        !self.access.is_empty()
    }

    pub(super) fn read_access(&mut self, reader: &mut Reader<'_>) -> Result<(), LoadError> {
        self.access = reader.section_of_bytes(section::ACCESS).to_vec();
        Ok(())
    }
}
