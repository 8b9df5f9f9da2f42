//! The bytes of Detour's tiles, and of the tile sets that hold them.
//!
//! Detour saves its structs as they lie in memory, so the layout depends on the byte order and on the width of a
//! polygon's reference. Neither is stated: the magic number gives the first, and a tile's length the second. DotRecast and
//! recast4j also have versions of their own, which leave out the room for links.

use wayfolk_core::Vec3;

use crate::read::ImportError;

const TILE: u32 = u32::from_be_bytes(*b"DNAV");
const SET: u32 = u32::from_be_bytes(*b"MSET");
const TILE_CACHE: u32 = u32::from_be_bytes(*b"TSET");
const USUAL_CORNERS: usize = 6;

type Result<T> = std::result::Result<T, ImportError>;

pub struct Polygon {
    pub corners: Vec<Vec3>,
    /// For the side that begins at each corner.
    pub is_wall: Vec<bool>,
    /// Its detail mesh.
    pub triangles: Vec<[Vec3; 3]>,
    pub area: u8,
    pub flags: u16,
}

pub struct Connection {
    pub ends: [Vec3; 2],
    pub radius: f32,
    pub both_ways: bool,
    pub user_id: u32,
    pub area: u8,
    pub flags: u16,
}

/// All of a file's tiles together. The sizes are the greatest that any was baked for.
#[derive(Default)]
pub struct Tiles {
    pub polygons: Vec<Polygon>,
    pub connections: Vec<Connection>,
    pub height: f32,
    pub radius: f32,
    pub climb: f32,
}

#[derive(Clone, Copy)]
struct Cursor<'a> {
    /// The file, up to the end of what may be read.
    bytes: &'a [u8],
    at: usize,
    is_big_endian: bool,
}

impl Cursor<'_> {
    fn fault(&self, what: impl std::fmt::Display) -> ImportError {
        ImportError::malformed(what).at(format_args!("byte {}", self.at))
    }

    fn unsigned(&mut self, width: usize) -> Result<u32> {
        let bytes = self.bytes.get(self.at..self.at + width).ok_or_else(|| self.fault("the file is cut short"))?;
        self.at += width;
        let push = |value: u32, &byte: &u8| value << 8 | u32::from(byte);
        Ok(if self.is_big_endian { bytes.iter().fold(0, push) } else { bytes.iter().rev().fold(0, push) })
    }

    fn index(&mut self, width: usize) -> Result<usize> {
        self.unsigned(width).map(|index| index as usize)
    }

    fn float(&mut self) -> Result<f32> {
        let start = *self;
        Some(f32::from_bits(self.unsigned(4)?))
            .filter(|it| it.is_finite())
            .ok_or_else(|| start.fault("a number is not finite"))
    }

    fn point(&mut self) -> Result<Vec3> {
        Ok(Vec3::new(self.float()?, self.float()?, self.float()?))
    }

    fn list<T>(&mut self, count: usize, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..count).map(|_| read(self)).collect()
    }

    /// Takes the byte order from a magic number, if that is next.
    fn magic(&mut self, wanted: u32) -> bool {
        let mut orders = [false, true].map(|is_big_endian| Self { is_big_endian, ..*self }).into_iter();
        orders.find_map(|mut cursor| (cursor.unsigned(4).ok()? == wanted).then(|| *self = cursor)).is_some()
    }
}

pub fn read(bytes: &[u8]) -> Result<Tiles> {
    let (mut input, mut tiles) = (Cursor { bytes, at: 0, is_big_endian: false }, Tiles::default());
    if input.magic(TILE) {
        tiles.add(input, USUAL_CORNERS)?;
    } else if input.magic(SET) {
        read_set(input, &mut tiles)?;
    } else if input.magic(TILE_CACHE) {
        let advice = "this is a tile cache, which holds voxels and no navmesh; save its navmesh alone, as a tile set";
        return Err(ImportError::unsupported(advice));
    } else {
        return Err(input.fault("this is neither a tile of Detour's nor a set of them"));
    }
    Ok(tiles)
}

fn read_set(mut input: Cursor<'_>, tiles: &mut Tiles) -> Result<()> {
    let (version, count) = (input.unsigned(4)?, input.unsigned(4)?);
    // The origin and the size of the tiles' grid, and its limits.
    input.at += 28;
    let most_corners = match version {
        1 | 0x8801 => USUAL_CORNERS,
        0x8802 => input.index(4)?.min(u8::MAX.into()),
        _ => return Err(ImportError::unsupported(format_args!("a tile set of version {version} is not read"))),
    };
    for number in 1..=count {
        let mut next = || {
            // A reference of 4 or 8 bytes, the length, and perhaps padding.
            let headers = [(4, 8), (8, 12), (8, 16)].into_iter().find_map(|(length_at, data_at)| {
                let mut tile = Cursor { at: input.at + data_at, ..input };
                let length = Cursor { at: input.at + length_at, ..input }.index(4).ok()?;
                tile.magic(TILE).then_some((tile, (input.at + data_at).saturating_add(length)))
            });
            let (tile, end) =
                headers.ok_or_else(|| input.fault("no tile begins here; the file is cut short or damaged"))?;
            let bytes = input.bytes.get(..end).ok_or_else(|| tile.fault("the file ends within this tile"))?;
            input.at = end;
            tiles.add(Cursor { bytes, ..tile }, most_corners)
        };
        next().map_err(|error| error.at(format_args!("tile {number} of {count}")))?;
    }
    Ok(())
}

/// A polygon as it is stored.
struct Stored {
    vertices: Vec<usize>,
    neighbors: Vec<u32>,
    flags: u16,
    area: u8,
    is_connection: bool,
}

impl Tiles {
    /// `input` is just after the tile's magic number, and ends with the tile.
    fn add(&mut self, mut input: Cursor<'_>, most_corners: usize) -> Result<()> {
        // The bytes before a polygon's corners, the widths that a link may have, and those of a detail mesh and a node.
        let (lead, link_widths, detail_width, node_width) = match input.unsigned(4)? {
            7 => (4, &[12, 16][..], 12, 16),
            0x8807 => (4, &[0][..], 10, 16),
            0x8808 => (0, &[0][..], 10, 16),
            0x8809 => (0, &[0][..], 10, 28),
            other => return Err(ImportError::unsupported(format_args!("a tile of version {other} is not read"))),
        };
        input.at += 16;
        let counts = input.list(9, |input| input.index(4))?;
        let &[polygons, vertices, links, details, detail_vertices, triangles, nodes, connections, _] = &counts[..]
        else {
            unreachable!("nine were read")
        };
        for size in [&mut self.height, &mut self.radius, &mut self.climb] {
            *size = wayfolk_core::math::max(*size, input.float()?);
        }
        input.at += 28;

        let widths = [lead + 4 * most_corners + 4, 12, 0, detail_width, 12, 4, node_width, 36];
        let fixed: u64 = counts.iter().zip(widths).map(|(&count, width)| count as u64 * width as u64).sum();
        let left = input.bytes.len().checked_sub(input.at).ok_or_else(|| input.fault("the file is cut short"))?;
        let Some(link_width) = link_widths.iter().find(|&&width| fixed + links as u64 * width as u64 == left as u64)
        else {
            let wanted = fixed + links as u64 * link_widths[0] as u64;
            return Err(input.fault(format_args!("the tile's counts need {wanted} more bytes, and it has {left}")));
        };

        let vertices = input.list(vertices, Cursor::point)?;
        let polygons = input.list(polygons, |input| read_polygon(input, lead, most_corners, vertices.len()))?;
        input.at += links * link_width;
        let details = input.list(details, |input| {
            let (start, bases) = (*input, [input.index(4)?, input.index(4)?]);
            let lengths = [input.index(1)?, input.index(1)?];
            input.at = start.at + detail_width;
            let [own, faces] = [0, 1].map(|list| bases[list]..bases[list].saturating_add(lengths[list]));
            let is_inside = (own.is_empty() || own.end <= detail_vertices) && faces.end <= triangles;
            is_inside
                .then_some((own, faces, start))
                .ok_or_else(|| start.fault("a detail mesh reaches beyond the tile's"))
        })?;
        let detail_vertices = input.list(detail_vertices, Cursor::point)?;
        let triangles = input.list(triangles, |input| input.list(4, |input| input.index(1)))?;
        input.at += nodes * node_width;

        for (number, polygon) in polygons.iter().enumerate().filter(|(_, polygon)| !polygon.is_connection) {
            let corners: Vec<_> = polygon.vertices.iter().map(|&vertex| vertices[vertex]).collect();
            let mut faces = Vec::new();
            if let Some((own, range, start)) = details.get(number) {
                let own = detail_vertices.get(own.clone()).unwrap_or_default();
                let point = |index: usize| corners.get(index).or_else(|| own.get(index - corners.len())).copied();
                for face in &triangles[range.clone()] {
                    let face = (|| Some([point(face[0])?, point(face[1])?, point(face[2])?]))();
                    faces.push(
                        face.ok_or_else(|| start.fault("a detail triangle names a vertex that its polygon lacks"))?,
                    );
                }
            }
            let is_wall = polygon.neighbors.iter().map(|&neighbor| neighbor == 0).collect();
            self.polygons.push(Polygon {
                corners,
                is_wall,
                triangles: faces,
                area: polygon.area,
                flags: polygon.flags,
            });
        }
        for _ in 0..connections {
            let (start, ends, radius) = (input, [input.point()?, input.point()?], input.float()?);
            let polygon = polygons.get(input.index(2)?).filter(|polygon| polygon.is_connection);
            let &Stored { area, flags, .. } =
                polygon.ok_or_else(|| start.fault("an off-mesh connection has no polygon"))?;
            let (both_ways, _side) = (input.unsigned(1)? & 1 == 1, input.unsigned(1)?);
            self.connections.push(Connection { ends, radius, both_ways, user_id: input.unsigned(4)?, area, flags });
        }
        Ok(())
    }
}

fn read_polygon(input: &mut Cursor<'_>, lead: usize, most_corners: usize, vertex_count: usize) -> Result<Stored> {
    let start = *input;
    input.at += lead;
    let mut vertices = input.list(most_corners, |input| input.index(2))?;
    let mut neighbors = input.list(most_corners, |input| input.unsigned(2))?;
    let (flags, count, area_and_kind) = (input.unsigned(2)? as u16, input.index(1)?, input.unsigned(1)? as u8);
    let is_connection = area_and_kind >> 6 == 1;
    if !is_connection && !(3..=most_corners).contains(&count) {
        return Err(start.fault(format_args!("a polygon has {count} corners, and may have from 3 to {most_corners}")));
    }
    vertices.truncate(count);
    neighbors.truncate(count);
    match vertices.iter().find(|&&vertex| vertex >= vertex_count) {
        Some(vertex) => {
            Err(start.fault(format_args!("a polygon names vertex {vertex}, and the tile has {vertex_count}")))
        }
        None => Ok(Stored { vertices, neighbors, flags, area: area_and_kind & 63, is_connection }),
    }
}
