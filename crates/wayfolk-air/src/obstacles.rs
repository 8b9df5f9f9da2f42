//! Obstacles that come and go. They change nothing of the roadmap: a search tests its edges against them, and has some
//! more nodes round each.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use wayfolk_core::math::{nearest_on_segment, xz};
use wayfolk_core::sort::CompactSort;
use wayfolk_core::space::Extent;
use wayfolk_core::stored::Stored;
use wayfolk_core::way::{Reader, Writer};
use wayfolk_core::{DVec2, DVec3, Point, VolumeId};
use wayfolk_mesh::Shape;
use wayfolk_sight::Scenery;

use crate::airspace::Airspace;
use crate::builder::AirError;

/// An obstacle has nodes at no more of its outline's corners than this.
const MOST_CORNERS: usize = 8;
/// Each is joined to this many of the roadmap's.
const NEIGHBORS: usize = 6;
/// They stand this many radii off it: sideways, and above or below.
const STANDOFF: [f64; 2] = [1.6, 1.1];

#[derive(Clone, Debug, Default)]
pub(crate) struct Obstacles {
    pub shapes: BTreeMap<u32, Shape>,
    next: u32,
    pub revision: u64,
    /// It is made by the first query after a change.
    index: OnceLock<Arc<Index>>,
}

#[derive(Debug)]
pub(crate) struct Index {
    scenery: Scenery,
    extents: Vec<Extent>,
    /// Each is a point, and its offset for each unit of a body's radius. They are numbered after the roadmap's nodes.
    pub nodes: Vec<[DVec3; 2]>,
    /// Pairs of nodes, both ways and in order.
    edges: Vec<[u32; 2]>,
}

impl Index {
    pub fn neighbors(&self, node: u32) -> impl Iterator<Item = u32> {
        let first = self.edges.partition_point(|edge| edge[0] < node);
        self.edges[first..].iter().take_while(move |edge| edge[0] == node).map(|edge| edge[1])
    }
}

/// A cylinder's is outside its circle, and not inside.
pub(crate) fn outline_of(shape: &Shape) -> Vec<DVec3> {
    const OUTSIDE: f64 = 1.009;
    let mut outline = shape.outline();
    if let Some((center, _)) = shape.as_cylinder() {
        outline.iter_mut().for_each(|corner| *corner = center + (*corner - center) * OUTSIDE);
    }
    outline
}

impl Obstacles {
    pub fn index(&self, air: &Airspace) -> Option<&Index> {
        (!self.shapes.is_empty()).then(|| &**self.index.get_or_init(|| self.build_index(air).into()))
    }

    #[inline]
    pub fn scenery(&self, air: &Airspace) -> Option<&Scenery> {
        self.index(air).map(|index| &index.scenery)
    }

    fn build_index(&self, air: &Airspace) -> Index {
        let (mut triangles, mut nodes, mut edges, mut extents, mut found) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for shape in self.shapes.values() {
            let (outline, up) = (outline_of(shape), DVec3::Y * shape.height());
            for (&a, &b) in outline.iter().zip(outline.iter().cycle().skip(1)) {
                let first = outline[0];
                triangles.extend([[a, b, b + up], [a, b + up, a + up], [first, a, b], [first + up, a + up, b + up]]);
            }
            extents.push(Extent::of(outline.iter().flat_map(|&corner| [corner, corner + up])));

            let middle = outline.iter().sum::<DVec3>() / outline.len() as f64;
            let stride = outline.len().div_ceil(MOST_CORNERS);
            let corners: Vec<_> = outline.iter().copied().step_by(stride).collect();
            let first = (air.roadmap.nodes.len() + nodes.len()) as u32;
            let count = 3 * corners.len() as u32;
            for (index, &corner) in corners.iter().enumerate() {
                let [before, after] = [corners.len() - 1, 1].map(|step| corners[(index + step) % corners.len()]);
                let bisector = (corner - before).normalize_or_zero() + (corner - after).normalize_or_zero();
                let out = bisector.normalize_or((corner - middle).normalize_or_zero());
                // The chords between the corners that are kept must pass outside those that are not.
                let corner = if stride > 1 { middle + (corner - middle) * 1.1 } else { corner };
                for (share, side) in [(0.0, -1.0), (0.5, 0.0), (1.0, 1.0)] {
                    let (node, point) = ((air.roadmap.nodes.len() + nodes.len()) as u32, corner + up * share);
                    nodes.push([point, out * STANDOFF[0] + DVec3::Y * (side * STANDOFF[1])]);
                    let is_outside = |other| shape.horizontal_distance(air.roadmap.point(other)) > 0.0;
                    air.roadmap.nearest(point, NEIGHBORS, is_outside, &mut found);
                    edges.extend(found.iter().flat_map(|&(_, other)| [[node, other], [other, node]]));
                    edges.extend((first..first + count).filter(|&other| other != node).map(|other| [node, other]));
                }
            }
        }
        edges.compact_sort_unstable();
        let scenery =
            Scenery::of_triangles(triangles.into_iter().map(|corners| corners.map(|it| it.as_vec3().to_array())));
        Index { scenery, extents, nodes, edges }
    }

    /// The obstacle that a point is inside.
    pub fn around(&self, point: DVec3) -> Option<(u32, &Shape)> {
        let boxed =
            self.shapes.iter().zip(&self.index.get()?.extents).filter(|(_, extent)| extent.distance(point) == 0.0);
        boxed.map(|((&id, shape), _)| (id, shape)).find(|(_, shape)| shape.horizontal_distance(point) == 0.0)
    }

    /// For a point inside an obstacle: those that are `margin` beyond each of its faces, nearest first.
    pub fn ways_out(&self, point: DVec3, margin: f64) -> Vec<DVec3> {
        let Some((_, shape)) = self.around(point) else { return Vec::new() };
        let outline = outline_of(shape);
        let beside = outline.iter().zip(outline.iter().cycle().skip(1)).map(|(&a, &b)| {
            let across = nearest_on_segment(xz(point), xz(a), xz(b)) - xz(point);
            point + (across + across.normalize_or(DVec2::X) * margin).coordinates()
        });
        let heights = [outline[0].y + shape.height() + margin, outline[0].y - margin];
        let mut ways: Vec<_> = beside.chain(heights.map(|y| point.with_y(y))).collect();
        ways.compact_sort_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)));
        ways
    }

    pub fn note_change(&mut self) {
        self.index = OnceLock::new();
        self.revision += 1;
    }
}

impl Airspace {
    /// Adds an obstacle. It takes no time, and the next query after any number of changes indexes them all again.
    pub fn add_obstacle(&mut self, shape: Shape) -> VolumeId {
        let id = self.obstacles.next;
        self.obstacles.next = id.wrapping_add(1);
        self.obstacles.shapes.insert(id, shape);
        self.obstacles.note_change();
        VolumeId::from_number(id)
    }

    /// Gives an obstacle another shape or place.
    pub fn move_obstacle(&mut self, id: VolumeId, shape: Shape) -> Result<(), AirError> {
        *self.obstacles.shapes.get_mut(&id.number()).ok_or(AirError::NoSuchObstacle(id.number()))? = shape;
        self.obstacles.note_change();
        Ok(())
    }

    /// Removes an obstacle.
    pub fn remove_obstacle(&mut self, id: VolumeId) -> Result<(), AirError> {
        self.obstacles.shapes.remove(&id.number()).ok_or(AirError::NoSuchObstacle(id.number()))?;
        self.obstacles.note_change();
        Ok(())
    }

    /// Its obstacles, oldest first.
    pub fn obstacles(&self) -> impl Iterator<Item = (VolumeId, &Shape)> {
        self.obstacles.shapes.iter().map(|(&id, shape)| (VolumeId::from_number(id), shape))
    }

    /// Replaces its obstacles with a navmesh's obstacles and closed doors, under the same ids.
    pub fn copy_obstacles(&mut self, mesh: &wayfolk_mesh::NavMesh) {
        use wayfolk_mesh::Role;
        let solid =
            mesh.volumes().filter(|volume| matches!(volume.role, Role::Obstacle | Role::Door { is_open: false }));
        let shapes: BTreeMap<_, _> = solid.map(|volume| (volume.id.number(), volume.shape.clone())).collect();
        if shapes != self.obstacles.shapes {
            self.obstacles.next = shapes.keys().next_back().map_or(0, |last| last.wrapping_add(1));
            self.obstacles.shapes = shapes;
            self.obstacles.note_change();
        }
    }
}

impl Stored for Obstacles {
    fn write(&self, out: &mut Writer) {
        (self.next, self.shapes.len() as u32).write(out);
        for (id, shape) in &self.shapes {
            id.write(out);
            shape.write_whole(out);
        }
    }

    fn read(input: &mut Reader<'_>) -> Self {
        let next = input.unsigned();
        let shapes = wayfolk_core::stored::read_list(input, |input| (input.unsigned(), Shape::read_whole(input)));
        let shapes = shapes.into_iter().filter_map(|(id, shape)| Some((id, shape?))).collect();
        Self { shapes, next, ..Self::default() }
    }
}
