//! Writes a navmesh as a `.way` file.

use glam::IVec2;

use super::bytes::{Writer, checksum};
use super::{HEADER_LENGTH, MAGIC, SECTION_FLOOR, SECTION_NAVMESH, SECTION_VIEW, VERSION};
use crate::floor::Floor;
use crate::navmesh::{NavMesh, PreparedView, Specification};

impl NavMesh {
    /// The mesh as a `.way` file, with every prepared view. The bytes are the same on every platform.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut body = Writer::default();
        body.section(SECTION_NAVMESH, |writer| write_specification(writer, &self.specification));
        body.section(SECTION_FLOOR, |writer| write_floor(writer, &self.floor));
        for view in &self.views {
            body.section(SECTION_VIEW, |writer| write_view(writer, view));
        }
        let length = (HEADER_LENGTH + body.bytes.len()) as u64;
        [&MAGIC[..], &VERSION.to_le_bytes(), &length.to_le_bytes(), &checksum(&body.bytes).to_le_bytes(), &body.bytes]
            .concat()
    }
}

fn write_specification(writer: &mut Writer, specification: &Specification) {
    let Specification { body, step, cell, inset, headroom_step, min_height, max_height, max_radius } = *specification;
    let (cell, inset) = (cell.unwrap_or(-1.0), inset.unwrap_or(-1.0));
    for value in [body.radius, body.height, step, cell, inset, headroom_step, min_height, max_height, max_radius] {
        writer.float(value);
    }
}

fn write_floor(writer: &mut Writer, floor: &Floor) {
    writer.unsigned(floor.vertices.len() as u32);
    let mut previous = IVec2::ZERO;
    for vertex in &floor.vertices {
        writer.point(vertex.at, &mut previous);
        writer.float(vertex.y);
    }
    writer.unsigned(floor.tiles.len() as u32);
    let (mut previous, mut first, mut last_corner) = (IVec2::ZERO, 0, 0);
    for tile in &floor.tiles {
        writer.point(tile.coordinates, &mut previous);
        writer.unsigned(tile.faces_end - first);
        for number in first..tile.faces_end {
            let face = &floor.faces[number as usize];
            writer.bytes.extend([face.area, face.headroom]);
            for (side, (corner, twin)) in face.corners.into_iter().zip(face.twins).enumerate() {
                writer.signed(corner.wrapping_sub(last_corner) as i32);
                writer.twin(3 * number + side as u32, twin);
                last_corner = corner;
            }
        }
        first = tile.faces_end;
    }
}

fn write_view(writer: &mut Writer, view: &PreparedView) {
    writer.float(view.body.radius);
    writer.float(view.body.height);
    let mut last_sheet = 0;
    let mut write_sheet = |writer: &mut Writer, sheet: u32| {
        writer.signed(sheet.wrapping_sub(last_sheet) as i32);
        last_sheet = sheet;
    };
    for &sheet in &view.polygons.face_sheets {
        write_sheet(writer, sheet);
    }
    writer.unsigned(view.polygons.convexes.len() as u32);
    let mut previous = IVec2::ZERO;
    for convex in &view.polygons.convexes {
        write_sheet(writer, convex.sheet);
        writer.unsigned(convex.end - convex.first);
        for number in convex.first..convex.end {
            let edge = view.polygons.edge(number);
            writer.point(edge.from.as_ivec2(), &mut previous);
            writer.twin(number, edge.twin);
        }
    }
}
