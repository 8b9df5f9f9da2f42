//! Takes a navmesh made elsewhere as a floor, and mends it.
//!
//! 1. Near vertices are welded, on the lattice.
//! 2. Faces are wound alike. Those with no area from above are dropped, and so are copies.
//! 3. Each face goes, whole, into the tile that holds its centre.
//! 4. Edges that share their ends are joined, even over a stair's riser. Then T-junctions are split and joined.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec2, DVec3, IVec2, Vec3};
use wayfolk_core::math::{max, xz};
use wayfolk_core::sort::CompactSort;
use wayfolk_core::{Body, BodyError, Level};

use super::assemble::{DraftFace, FloorBuilder, OPEN};
use super::join::KeyedEdge;
use super::prune::Pruning;
use super::tiles::TileRange;
use crate::NONE;
use crate::face::{Vertex, next_edge};
use crate::lattice::{floor, orient, round, step_for};
use crate::navmesh::NavMesh;
use crate::specification::Specification;

/// By default a tile is as large as holds about this many faces.
const FACES_PER_TILE: f64 = 2000.0;

/// In steps. Rounding to the lattice can put a vertex this far from the edge that it lay on.
const MIN_GAP: f64 = 1.5;
/// The welder's cubes are this many weld distances wide. The odd offset keeps round coordinates off their faces.
const CUBE_WIDTH: f64 = 16.0;
const CUBE_OFFSET: f64 = 0.37;

/// How a ready-made navmesh is taken in.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ReadyMadeSettings {
    /// The distance from the true walls that the mesh was made with. If it is stated, a body keeps its radius less
    /// this from the border. If not, agents keep no distance from it, and queries only what they ask for.
    pub inset: Option<f32>,
    /// Vertices this close horizontally become one, and a vertex this close to an edge is joined to it. Default 0.001.
    pub weld: f32,
    /// Edges that meet horizontally are joined if their heights differ by no more than this. Default 0.05.
    pub weld_height: f32,
    /// Edges that are walls, though a face lies on each side.
    pub barriers: Vec<[[f32; 3]; 2]>,
    /// The area of each triangle, in the level's order. Any beyond these have area 0.
    pub areas: Vec<u8>,
    /// The height of the bodies that use it, which sets how far points may be from it. Default 1.8.
    pub height: f32,
    /// The greatest radius that it serves. Default 4.
    pub max_radius: f32,
    /// The width of a tile. Paths do not depend on it. By default it is chosen from the size of the faces.
    pub tile_size: Option<f32>,
}

impl Default for ReadyMadeSettings {
    fn default() -> Self {
        Self {
            inset: None,
            weld: 0.001,
            weld_height: crate::clean::WELD_HEIGHT,
            barriers: Vec::new(),
            areas: Vec::new(),
            height: crate::clean::HEIGHT,
            max_radius: 4.0,
            tile_size: None,
        }
    }
}

/// What was mended in a ready-made navmesh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repairs {
    /// Vertices that were merged into a near one.
    pub welded_vertices: u32,
    /// Faces that faced down.
    pub flipped_faces: u32,
    /// Places where a vertex met the middle of an edge.
    pub t_junctions: u32,
    /// Faces with no horizontal area, and second copies of a face.
    pub dropped_faces: u32,
    /// Edges that could not be joined, because another face lies on the same side of them.
    pub unjoined_edges: u32,
    /// The off-mesh links of a Detour navmesh that have no ground at an end.
    pub dropped_links: u32,
}

/// Why triangles cannot be taken as a navmesh.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MeshError {
    /// There are no triangles.
    #[error("the navmesh has no faces")]
    Empty,
    /// Every face is upright or has no area.
    #[error("none of the navmesh's {faces} faces has an area when seen from above; if Z is its up axis, convert it")]
    NoArea {
        /// How many there are.
        faces: usize,
    },
    /// A setting is negative or not finite.
    #[error("the setting `{setting}` is {value}, but must be a finite number, 0 or more")]
    Setting {
        /// Its name.
        setting: &'static str,
        /// What was given.
        value: f32,
    },
    /// A vertex is beyond the lattice.
    #[error("the navmesh reaches {distance} units from the origin; the limit is 10^9")]
    TooFar {
        /// How far it is from the origin.
        distance: f32,
    },
    /// The settings' size is not one that they serve.
    #[error(transparent)]
    Body(#[from] BodyError),
    /// The mesh that a file holds whole, as navmesh JSON may, cannot be loaded.
    #[error(transparent)]
    Stored(#[from] wayfolk_core::way::LoadError),
}

impl NavMesh {
    /// Takes triangles that are already a navmesh: welds near vertices, mends winding and T-junctions, and drops
    /// faces with no area. Regions that touch at a single point are not connected there.
    pub fn from_triangles(level: &Level, settings: &ReadyMadeSettings) -> Result<(Self, Repairs), MeshError> {
        let step = settings.check_and_choose_step(level)?;
        let mut welder = Welder::new(step, max(f64::from(settings.weld), step));
        let welded: Vec<u32> = level.vertices().iter().map(|&point| welder.add(point)).collect();
        let mut repairs =
            Repairs { welded_vertices: (welded.len() - welder.vertices.len()) as u32, ..Repairs::default() };
        let barriers = settings.barriers.iter().filter_map(|&[a, b]| Some(sorted([welder.find(a)?, welder.find(b)?])));
        let barriers: BTreeSet<_> = barriers.collect();

        let mut builder = FloorBuilder { vertices: welder.vertices, ..FloorBuilder::default() };
        let weld = |triangle: &[u32; 3]| triangle.map(|vertex| welded[vertex as usize]);
        let triangles: Vec<_> = level.triangles().iter().map(weld).collect();
        let gap = max(f64::from(settings.weld) / step, MIN_GAP);
        let columns = builder.add_mended_faces(&triangles, &barriers, gap, settings, &mut repairs);
        if builder.faces.is_empty() {
            return Err(MeshError::NoArea { faces: level.triangles().len() });
        }
        let tile_size = builder.bin_into_tiles(settings.tile_size, step);
        repairs.unjoined_edges = builder.join_shared_edges(&columns);
        repairs.t_junctions = builder.join(gap, settings.weld_height);

        let radius = settings.inset.unwrap_or(0.0);
        let specification = Specification {
            body: Body::new(radius, settings.height),
            step: step as f32,
            cell: None,
            inset: settings.inset,
            headroom_step: settings.height / 4.0,
            min_height: 0.0,
            max_height: f32::MAX,
            max_radius: max(settings.max_radius, radius),
            tile_size,
            climb: 0.0,
            slope: 0.0,
        };
        specification.check()?;
        let tiles = builder.finish(specification, TileRange::ALL, Pruning::default()).tiles;
        Ok((Self::new(specification, tiles, Default::default()).with_own_view_on(None, 1), repairs))
    }
}

impl ReadyMadeSettings {
    fn check_and_choose_step(&self, level: &Level) -> Result<f64, MeshError> {
        for (setting, value) in [
            ("inset", self.inset.unwrap_or(0.0)),
            ("weld", self.weld),
            ("weld_height", self.weld_height),
            ("height", self.height),
            ("max_radius", self.max_radius),
            ("tile_size", self.tile_size.unwrap_or(0.0)),
        ] {
            if !(value >= 0.0 && value.is_finite()) {
                return Err(MeshError::Setting { setting, value });
            }
        }
        let distance =
            level.vertices().as_flattened().iter().map(|value| value.abs()).reduce(max).ok_or(MeshError::Empty)?;
        if distance > crate::lattice::MAX_DISTANCE {
            return Err(MeshError::TooFar { distance });
        }
        Ok(step_for(distance))
    }
}

/// Gives each point the number of an earlier one that is near it, or a new number.
struct Welder {
    step: f64,
    distance: f64,
    vertices: Vec<Vertex>,
    /// The vertices in each cube of a grid that is much coarser than the distance, so that most points look in one.
    cubes: BTreeMap<[i32; 3], Vec<u32>>,
}

impl Welder {
    fn new(step: f64, distance: f64) -> Self {
        Self { step, distance, vertices: Vec::new(), cubes: BTreeMap::new() }
    }

    fn cube(&self, point: DVec3) -> [i32; 3] {
        point.to_array().map(|value| floor(value / (CUBE_WIDTH * self.distance) + CUBE_OFFSET))
    }

    fn world(&self, vertex: Vertex) -> DVec3 {
        DVec3::new(f64::from(vertex.at.x) * self.step, vertex.y.into(), f64::from(vertex.at.y) * self.step)
    }

    fn find(&self, point: [f32; 3]) -> Option<u32> {
        let point = Vec3::from(point).as_dvec3();
        let low = self.cube(point - self.distance);
        let high = self.cube(point + self.distance);
        let cubes = (low[0]..=high[0])
            .flat_map(|x| (low[1]..=high[1]).flat_map(move |y| (low[2]..=high[2]).map(move |z| [x, y, z])));
        let mut near = cubes.filter_map(|cube| self.cubes.get(&cube)).flatten().copied();
        near.find(|&vertex| self.world(self.vertices[vertex as usize]).distance(point) <= self.distance)
    }

    fn add(&mut self, point: [f32; 3]) -> u32 {
        self.find(point).unwrap_or_else(|| {
            // Adding zero turns -0 into 0, so that equal meshes have equal bytes.
            let vertex = Vertex { at: round(xz(Vec3::from(point).as_dvec3()) / self.step), y: point[1] + 0.0 };
            let number = self.vertices.len() as u32;
            self.cubes.entry(self.cube(self.world(vertex))).or_default().push(number);
            self.vertices.push(vertex);
            number
        })
    }
}

impl FloorBuilder {
    /// Adds the triangles that have an area, each once and facing up. It gives a label for each vertex, shared by those
    /// that an upright face no higher than a quarter of the height joins: the two ends of a stair's riser.
    fn add_mended_faces(
        &mut self,
        triangles: &[[u32; 3]],
        barriers: &BTreeSet<[u32; 2]>,
        gap: f64,
        settings: &ReadyMadeSettings,
        repairs: &mut Repairs,
    ) -> Vec<u32> {
        let mut columns: Vec<u32> = (0..self.vertices.len() as u32).collect();
        let root = |columns: &[u32], mut vertex: u32| {
            while columns[vertex as usize] != vertex {
                vertex = columns[vertex as usize];
            }
            vertex
        };
        let mut seen = BTreeSet::new();
        let vertex = |vertex: u32| self.vertices[vertex as usize];
        let turn_of = |[a, b, c]: [u32; 3]| orient(vertex(a).at, vertex(b).at, vertex(c).at);
        let usual_turn = triangles.iter().map(|&triangle| turn_of(triangle).signum()).sum::<i64>().signum();
        let (riser, areas) = (settings.height / 4.0, settings.areas.iter().copied().chain(std::iter::repeat(0)));
        for (&[a, b, c], area) in triangles.iter().zip(areas) {
            let turn = turn_of([a, b, c]);
            // A sliver that rounding has turned over lies on top of its neighbours. Without it they meet in a T-junction.
            let length = |(from, to)| (vertex(to).at - vertex(from).at).as_dvec2().length();
            let is_sliver = turn.abs() as f64 <= gap * [(a, b), (b, c), (c, a)].map(length).into_iter().fold(0.0, max);
            if turn == 0 || (is_sliver && turn.signum() == -usual_turn) || !seen.insert(sorted([a, b, c])) {
                repairs.dropped_faces += 1;
                for [a, b] in [[a, b], [b, c], [c, a]].map(|ends| sorted(ends.map(|end| root(&columns, end)))) {
                    if vertex(a).at == vertex(b).at && (vertex(a).y - vertex(b).y).abs() <= riser {
                        columns[b as usize] = a;
                    }
                }
                continue;
            }
            // A face that looks up runs clockwise in (x, z).
            repairs.flipped_faces += u32::from(turn > 0);
            let corners = if turn > 0 { [a, b, c] } else { [a, c, b] };
            let is_barrier = |side: usize| barriers.contains(&sorted([corners[side], corners[(side + 1) % 3]]));
            let twins = [0, 1, 2].map(|side| if is_barrier(side) { NONE } else { OPEN });
            self.faces.push(DraftFace { corners, twins, area, headroom: u8::MAX });
        }
        (0..columns.len() as u32).map(|vertex| root(&columns, vertex)).collect()
    }

    /// Joins the edges that share both ends, and counts those left over where more than two do.
    fn join_shared_edges(&mut self, columns: &[u32]) -> u32 {
        let column = |edge: u32| columns[self.faces[edge as usize / 3].corners[edge as usize % 3] as usize];
        let keyed = |edge| KeyedEdge::new(edge, [column(edge), column(next_edge(edge))]);
        let mut edges: Vec<_> = self.open_edges().into_iter().map(keyed).collect();
        let mut unjoined = 0;
        for [backward, forward] in KeyedEdge::groups(&mut edges) {
            for (one, other) in backward.iter().zip(forward) {
                *self.twin(one.edge) = other.edge;
                *self.twin(other.edge) = one.edge;
            }
            // An edge that is alone is a wall, or half of a T-junction.
            if backward.len() + forward.len() > 1 {
                unjoined += backward.len().abs_diff(forward.len()) as u32;
            }
        }
        unjoined
    }

    /// Puts each face, whole, in the tile that holds its centre, and gives the tiles' width.
    fn bin_into_tiles(&mut self, size: Option<f32>, step: f64) -> f32 {
        let corners = |face: &DraftFace| face.corners.map(|corner| self.vertices[corner as usize].at);
        let area: f64 = self.faces.iter().map(corners).map(|[a, b, c]| orient(a, b, c) as f64 / 2.0).sum();
        let usual = ((area * FACES_PER_TILE / self.faces.len() as f64).sqrt() * step) as f32;
        let size = max(size.unwrap_or(usual), 2.0 * step as f32);
        let tile = |corners: [IVec2; 3]| {
            round(corners.map(|at| at.as_dvec2()).iter().sum::<DVec2>() / 3.0 * step / f64::from(size) - 0.5)
        };
        self.tiles = self.faces.iter().map(corners).map(tile).collect();
        size
    }
}

fn sorted<const N: usize>(mut numbers: [u32; N]) -> [u32; N] {
    numbers.compact_sort_unstable();
    numbers
}
