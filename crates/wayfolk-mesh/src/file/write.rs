//! Writes a navmesh as a `.way` file.

use glam::IVec2;
use wayfolk_core::way::{self, Writer, section};

use crate::floor::Floor;
use crate::navmesh::{NavMesh, PreparedView, Specification};

impl NavMesh {
    /// The mesh as a `.way` file, with every prepared view. The bytes are the same on every platform.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut body = Writer::default();
        body.section(section::NAVMESH, |writer| write_specification(writer, &self.specification));
        body.section(section::FLOOR, |writer| write_floor(writer, &self.floor));
        for view in &self.views {
            body.section(section::VIEW, |writer| write_view(writer, view));
        }
        way::seal(body)
    }
}

/// A point, as its difference from the one before.
fn write_point(writer: &mut Writer, point: IVec2, previous: &mut IVec2) {
    writer.signed(point.x - previous.x);
    writer.signed(point.y - previous.y);
    *previous = point;
}

/// An edge's twin, as how far before the edge it is; 0 if it is later, or there is none.
fn write_twin(writer: &mut Writer, edge: u32, twin: u32) {
    writer.unsigned(edge.saturating_sub(twin));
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
        write_point(writer, vertex.at, &mut previous);
        writer.float(vertex.y);
    }
    writer.unsigned(floor.tiles.len() as u32);
    let (mut previous, mut first, mut last_corner) = (IVec2::ZERO, 0, 0);
    for tile in &floor.tiles {
        write_point(writer, tile.coordinates, &mut previous);
        writer.unsigned(tile.faces_end - first);
        for number in first..tile.faces_end {
            let face = &floor.faces[number as usize];
            writer.bytes.extend([face.area, face.headroom]);
            for (side, (corner, twin)) in face.corners.into_iter().zip(face.twins).enumerate() {
                writer.signed(corner.wrapping_sub(last_corner) as i32);
                write_twin(writer, 3 * number + side as u32, twin);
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
            write_point(writer, edge.from.as_ivec2(), &mut previous);
            write_twin(writer, number, edge.twin);
        }
    }
}
