//! Areas, volumes and links, in a file.

use glam::{DVec2, DVec3};
use wayfolk_core::way::{Reader, Writer};
use wayfolk_core::{Filter, Link, LinkId, LinkKind, VolumeId};

use super::primitives::read_index;
use crate::NONE;
use crate::edits::{Area, OpensFor, Role, RuntimeEdits, Volume};
use crate::shape::Shape;

const OUT_OF_ORDER: &str = "a list is out of order";

/// The numbers of the roles that name an area: one of these, plus the area.
const FIRST_AREA: u32 = 3;
const FIRST_COST_LAYER: u32 = FIRST_AREA + 256;
const ROLE_COUNT: usize = FIRST_COST_LAYER as usize + 256;

impl RuntimeEdits {
    /// The first version of a file or a snapshot that can hold them. Cost layers and concave shapes came with version 2.
    pub(crate) fn format_version(&self) -> u32 {
        let is_new = |volume: &Volume| matches!(volume.role, Role::CostLayer(_)) || !volume.shape.is_convex();
        if self.volumes.iter().any(is_new) { 2 } else { 1 }
    }

    pub(super) fn write(&self, writer: &mut Writer) {
        writer.unsigned(self.areas.len() as u32);
        for &(number, area) in &self.areas {
            writer.bytes.push(number);
            writer.float(area.cost);
            writer.unsigned(area.flags);
        }
        writer.unsigned(self.volumes.len() as u32);
        for Volume { id, role, shape, .. } in &self.volumes {
            writer.unsigned(id.number());
            writer.unsigned(match *role {
                Role::Obstacle => 0,
                Role::Door { is_open } => 1 + u32::from(is_open),
                Role::Area(area) => FIRST_AREA + u32::from(area),
                Role::CostLayer(area) => FIRST_COST_LAYER + u32::from(area),
            });
            writer.unsigned(shape.corners.len() as u32);
            let corners = shape.corners.iter().flat_map(|corner| corner.to_array());
            for value in corners.chain([shape.radius, shape.bottom, shape.top]) {
                writer.double(value);
            }
        }
        writer.unsigned(self.links.len() as u32);
        for (id, link) in &self.links {
            for number in [id.number(), link.kind as u32, link.tag as u32, (link.tag >> 32) as u32] {
                writer.unsigned(number);
            }
            for value in [link.from, link.to].iter().flat_map(DVec3::to_array) {
                writer.double(value);
            }
            writer.bytes.extend([link.both_ways.into(), link.area]);
            for value in [link.cost, link.max_radius] {
                writer.float(value.unwrap_or(-1.0));
            }
        }
    }

    pub(super) fn read(reader: &mut Reader<'_>) -> Self {
        let mut edits = Self::default();
        for _ in 0..reader.count() {
            let number = reader.byte();
            let area = Area::new(reader.float(), reader.unsigned());
            reader.require(edits.areas.last().is_none_or(|last| last.0 < number), OUT_OF_ORDER);
            reader.require(Filter::COSTS.contains(&area.cost), "a cost is out of range");
            edits.areas.push((number, area));
        }
        for _ in 0..reader.count() {
            let id = VolumeId::from_number(read_index(reader, NONE as usize));
            reader.require(edits.volumes.last().is_none_or(|last| last.id < id), OUT_OF_ORDER);
            let role = match read_index(reader, ROLE_COUNT) {
                0 => Role::Obstacle,
                role @ 1..FIRST_AREA => Role::Door { is_open: role == 2 },
                role @ FIRST_AREA..FIRST_COST_LAYER => Role::Area((role - FIRST_AREA) as u8),
                role => Role::CostLayer((role - FIRST_COST_LAYER) as u8),
            };
            let corners = (0..reader.count()).map(|_| DVec2::new(reader.double(), reader.double())).collect();
            let shape =
                Shape { corners, radius: reader.double(), bottom: reader.double(), top: reader.double() }.checked();
            reader.require(shape.is_ok(), "a volume has no shape");
            let Ok(shape) = shape else { break };
            edits.closed_doors += u32::from(role == Role::CLOSED_DOOR);
            edits.volumes.push(Volume { id, role, shape, opens_for: OpensFor::Nobody });
        }
        for _ in 0..reader.count() {
            let id = LinkId::from_number(read_index(reader, NONE as usize));
            reader.require(edits.links.last().is_none_or(|last| last.0 < id), OUT_OF_ORDER);
            let kind = LinkKind::ALL[read_index(reader, LinkKind::ALL.len()) as usize];
            let tag = u64::from(reader.unsigned()) | u64::from(reader.unsigned()) << 32;
            let mut point = || DVec3::new(reader.double(), reader.double(), reader.double());
            let mut link = Link::new(kind, point(), point()).tag(tag);
            link.both_ways = reader.byte() != 0;
            link.area = reader.byte();
            let mut optional = || Some(reader.float()).filter(|&value| value >= 0.0);
            link.cost = optional();
            link.max_radius = optional();
            if !reader.is_sound() {
                break;
            }
            edits.links.push((id, link));
        }
        edits
    }
}
