//! Reads and validates a `.way` file.

use glam::IVec2;
use wayfolk_core::Body;
use wayfolk_core::way::{self, LoadError, MapKind, Reader, section};

use crate::NONE;
use crate::floor::{Face, Floor, Tile, Vertex, next_edge};
use crate::lattice::{RANGE, dot, orient};
use crate::navmesh::{NavMesh, PreparedView, Specification};
use crate::polygons::{Outlines, Polygons};

const MISMATCH: &str = "two edges are joined that do not match";

impl NavMesh {
    /// Loads the bytes of a `.way` file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        let mut reader = way::open(bytes, MapKind::NavMesh)?;
        let specification = reader.section(section::NAVMESH, read_specification)?;
        let (vertices, faces, tiles) = reader.section(section::FLOOR, read_floor)?;
        let floor = Floor::new(vertices, faces, tiles);
        let mut views = Vec::new();
        while views.is_empty() || !reader.is_at_end() {
            let (body, outlines) = reader.section(section::VIEW, |reader| read_view(reader, floor.faces.len()))?;
            match specification.class(body) {
                Ok(class) => views.push(PreparedView { body, class, polygons: Polygons::new(outlines) }),
                Err(_) => reader.require(false, "a view is for a size that the mesh does not serve"),
            }
            reader.check()?;
        }
        Ok(Self { specification, floor, views })
    }
}

fn read_point(reader: &mut Reader<'_>, previous: &mut IVec2) -> IVec2 {
    *previous = previous.wrapping_add(IVec2::new(reader.signed(), reader.signed()));
    let in_range = |value| (-RANGE..=RANGE).contains(&value);
    reader.require(in_range(previous.x) && in_range(previous.y), "a vertex is outside the lattice");
    *previous
}

/// The earlier edge that is this one's twin, if there is one.
fn read_twin(reader: &mut Reader<'_>, edge: u32) -> u32 {
    let back = reader.unsigned();
    reader.require(back <= edge, "an edge's twin does not exist");
    if back == 0 || back > edge { NONE } else { edge - back }
}

fn read_specification(reader: &mut Reader<'_>) -> Specification {
    let [radius, height, step, cell, inset, headroom_step, min_height, max_height, max_radius] =
        std::array::from_fn(|_| reader.float());
    reader.require(step > 1e-12 && step < 1e12 && headroom_step > 0.0, "a setting is out of range");
    let (cell, inset) = ((cell >= 0.0).then_some(cell), (inset >= 0.0).then_some(inset));
    Specification {
        body: Body::new(radius, height),
        step,
        cell,
        inset,
        headroom_step,
        min_height,
        max_height,
        max_radius,
    }
}

fn read_floor(reader: &mut Reader<'_>) -> (Vec<Vertex>, Vec<Face>, Vec<Tile>) {
    let (mut vertices, mut faces, mut tiles) = (Vec::new(), Vec::<Face>::new(), Vec::new());
    let mut previous = IVec2::ZERO;
    for _ in 0..reader.count() {
        vertices.push(Vertex { at: read_point(reader, &mut previous), y: reader.float() });
    }
    let (mut previous, mut corner) = (IVec2::ZERO, 0u32);
    'tiles: for _ in 0..reader.count() {
        let coordinates = read_point(reader, &mut previous);
        for _ in 0..reader.count() {
            let first = 3 * faces.len() as u32;
            let mut face = Face { area: reader.byte(), headroom: reader.byte(), corners: [0; 3], twins: [NONE; 3] };
            for side in 0..3 {
                corner = corner.wrapping_add_signed(reader.signed());
                reader.require((corner as usize) < vertices.len(), "a face uses a vertex that does not exist");
                (face.corners[side], face.twins[side]) = (corner, read_twin(reader, first + side as u32));
            }
            if reader.check().is_err() {
                break 'tiles;
            }
            faces.push(face);
            let at =
                |faces: &[Face], edge: u32| vertices[faces[edge as usize / 3].corners[edge as usize % 3] as usize].at;
            reader.require(
                orient(at(&faces, first), at(&faces, first + 1), at(&faces, first + 2)) > 0,
                "a face has no area",
            );
            for (edge, twin) in (first..).zip(face.twins).filter(|pair| pair.1 != NONE) {
                let matches =
                    at(&faces, edge) == at(&faces, next_edge(twin)) && at(&faces, twin) == at(&faces, next_edge(edge));
                let was = std::mem::replace(&mut faces[twin as usize / 3].twins[twin as usize % 3], edge);
                reader.require(matches && was == NONE, MISMATCH);
            }
        }
        tiles.push(Tile { coordinates, faces_end: faces.len() as u32 });
    }
    (vertices, faces, tiles)
}

fn read_view(reader: &mut Reader<'_>, faces: usize) -> (Body, Outlines) {
    let body = Body::new(reader.float(), reader.float());
    let (mut outlines, mut sheet) = (Outlines::default(), 0u32);
    for _ in 0..faces {
        sheet = sheet.wrapping_add_signed(reader.signed());
        outlines.face_sheets.push(sheet);
    }
    // For each edge, the point where it ends.
    let (mut previous, mut ends) = (IVec2::ZERO, Vec::new());
    for _ in 0..reader.count() {
        sheet = sheet.wrapping_add_signed(reader.signed());
        reader.require((sheet as usize) < faces, "a polygon lies on a face that does not exist");
        let first = outlines.edges.len();
        for _ in 0..reader.count() {
            let edge = (read_point(reader, &mut previous), read_twin(reader, outlines.edges.len() as u32));
            outlines.edges.push(edge);
        }
        let end = outlines.edges.len();
        reader.require(reader.check().is_ok() && is_convex(&outlines.edges[first..]), "a polygon is not convex");
        if reader.check().is_err() {
            break;
        }
        for edge in first..end {
            ends.push(outlines.edges[if edge + 1 == end { first } else { edge + 1 }].0);
            let (from, twin) = outlines.edges[edge];
            if let Some(other) = outlines.edges.get_mut(twin as usize) {
                reader.require(*other == (ends[edge], NONE) && ends[twin as usize] == from, MISMATCH);
                other.1 = edge as u32;
            }
        }
        outlines.polygons.push((end as u32, sheet));
    }
    (body, outlines)
}

/// The outline never turns right or back, and goes round exactly once.
fn is_convex(edges: &[(IVec2, u32)]) -> bool {
    let mut rounds = 0;
    for edge in 0..edges.len() {
        let [a, b, c] = [edge, edge + 1, edge + 2].map(|edge| edges[edge % edges.len()].0);
        let turn = orient(a, b, c);
        if turn < 0 || (turn == 0 && dot(b - a, c - b) <= 0) {
            return false;
        }
        rounds += u32::from(b.y <= a.y && c.y > b.y);
    }
    rounds == 1
}
