//! The convex polygons of a view, and what the queries precompute from them.
//!
//! Polygons are convex with a positive area; corners of 180° are allowed. Twin edges have the same ends, reversed.
//! Each polygon lies in one *sheet*: floor faces of one tile that do not overlap in plan. So a sheet and a plan point
//! name one face, which gives the height.

use glam::{DVec2, IVec2};
use wayfolk_core::StableHasher;
use wayfolk_core::math::nearest_on_segment;

use crate::NONE;
use crate::index::BoxIndex;
use crate::lattice::{Bounds, quarter_turns};

/// A view as it is derived and stored.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outlines {
    /// For each polygon, where its edges end in `edges`, and its sheet.
    pub polygons: Vec<(u32, u32)>,
    /// For each edge, its first point and its twin.
    pub edges: Vec<(IVec2, u32)>,
    /// For each floor face, its sheet, named by the sheet's first face; none if the body does not fit there.
    pub face_sheets: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub from: DVec2,
    pub twin: u32,
    /// The polygon across the edge.
    pub neighbor: u32,
    /// The corner at `from`, if a path can turn there.
    pub corner: u32,
    /// The neighbour is the way into a dead end.
    pub into_pocket: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Convex {
    pub first: u32,
    pub end: u32,
    pub sheet: u32,
    pub group: u32,
    /// In a dead end, the polygon that leads out.
    pub way_out: u32,
}

impl Convex {
    #[inline]
    pub fn next(&self, edge: u32) -> u32 {
        if edge + 1 == self.end { self.first } else { edge + 1 }
    }

    #[inline]
    pub fn previous(&self, edge: u32) -> u32 {
        if edge == self.first { self.end - 1 } else { edge - 1 }
    }
}

/// A vertex where the open ground spans more than half a turn. Two fans that meet at one point are two corners.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Corner {
    /// The unit directions of the walls at the clockwise and the anticlockwise end of the fan. They are zero if the
    /// fan spans a whole turn or more, as at the tip of a wall with no thickness.
    pub walls: [DVec2; 2],
}

impl Corner {
    #[inline]
    pub fn is_all_round(&self) -> bool {
        self.walls[0] == DVec2::ZERO
    }
}

/// An edge with its polygon. As a position in a fan it stands for the vertex that the edge starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Spoke {
    pub polygon: u32,
    pub edge: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Polygons {
    pub convexes: Vec<Convex>,
    pub edges: Vec<Edge>,
    pub corners: Vec<Corner>,
    pub face_sheets: Vec<u32>,
    pub index: BoxIndex,
    /// The polygons, group after group, each with the plan area of all up to and including it.
    pub by_group: Vec<(u32, f64)>,
    /// Where each group begins in `by_group`, and where the last ends.
    pub group_starts: Vec<u32>,
    /// A hash of the edges, by which a paused search knows its own view.
    pub identity: u64,
}

impl Polygons {
    pub fn new(outlines: Outlines) -> Self {
        let (mut convexes, mut owners, mut boxes) = (Vec::new(), Vec::new(), Vec::new());
        for &(end, sheet) in &outlines.polygons {
            let first = owners.len();
            owners.resize(end as usize, convexes.len() as u32);
            boxes.push(Bounds::of(outlines.edges[first..end as usize].iter().map(|edge| edge.0)));
            convexes.push(Convex { first: first as u32, end, sheet, group: NONE, way_out: NONE });
        }
        let edge = |&(from, twin): &(IVec2, u32)| {
            let neighbor = owners.get(twin as usize).copied().unwrap_or(NONE);
            Edge { from: from.as_dvec2(), twin, neighbor, corner: NONE, into_pocket: false }
        };
        let mut identity = StableHasher::default();
        for &(from, twin) in &outlines.edges {
            identity.integer((from.x as u64) << 32 ^ (from.y as u64) << 16 ^ u64::from(twin));
        }
        let mut polygons = Self {
            convexes,
            edges: outlines.edges.iter().map(edge).collect(),
            corners: Vec::new(),
            face_sheets: outlines.face_sheets,
            index: BoxIndex::new(boxes),
            by_group: Vec::new(),
            group_starts: vec![0],
            identity: identity.finish(),
        };
        for (edge, &polygon) in owners.iter().enumerate() {
            if polygons.edges[edge].twin == NONE {
                polygons.find_corner(Spoke { polygon, edge: edge as u32 });
            }
        }
        polygons.find_groups();
        polygons.find_pockets();
        polygons
    }

    #[inline]
    pub fn convex(&self, polygon: u32) -> &Convex {
        &self.convexes[polygon as usize]
    }

    #[inline]
    pub fn edge(&self, edge: u32) -> &Edge {
        &self.edges[edge as usize]
    }

    #[inline]
    pub fn edges_of(&self, polygon: u32) -> &[Edge] {
        let convex = self.convex(polygon);
        &self.edges[convex.first as usize..convex.end as usize]
    }

    /// Each edge of a polygon, with its far end.
    #[inline]
    pub fn sides(&self, polygon: u32) -> impl Iterator<Item = (&Edge, DVec2)> {
        let convex = self.convex(polygon);
        (convex.first..convex.end).map(move |edge| (self.edge(edge), self.edge(convex.next(edge)).from))
    }

    /// The vertex at a spoke, and the directions of the polygon's two edges from it: clockwise one first.
    #[inline]
    pub fn sector(&self, spoke: Spoke) -> (DVec2, [DVec2; 2]) {
        let (convex, at) = (self.convex(spoke.polygon), self.edge(spoke.edge).from);
        (at, [self.edge(convex.next(spoke.edge)).from - at, self.edge(convex.previous(spoke.edge)).from - at])
    }

    /// The next polygon round a spoke's vertex, unless a wall is in the way.
    #[inline]
    pub fn rotate(&self, spoke: Spoke, anticlockwise: bool) -> Option<Spoke> {
        let crossed =
            self.edge(if anticlockwise { self.convex(spoke.polygon).previous(spoke.edge) } else { spoke.edge });
        let beyond = self.convexes.get(crossed.neighbor as usize)?;
        let edge = if anticlockwise { crossed.twin } else { beyond.next(crossed.twin) };
        Some(Spoke { polygon: crossed.neighbor, edge })
    }

    /// A spoke and those that follow it round its vertex, as far as a wall or once round.
    #[inline]
    pub fn fan(&self, first: Spoke, anticlockwise: bool) -> impl Iterator<Item = Spoke> {
        std::iter::successors(Some(first), move |&spoke| {
            self.rotate(spoke, anticlockwise).filter(|&next| next != first)
        })
    }

    /// The point of a polygon nearest to `point`: `point` itself if it is inside.
    pub fn nearest(&self, polygon: u32, point: DVec2) -> DVec2 {
        let (mut nearest, mut least) = (point, f64::INFINITY);
        for (edge, to) in self.sides(polygon) {
            if (to - edge.from).perp_dot(point - edge.from) < 0.0 {
                let candidate = nearest_on_segment(point, edge.from, to);
                let distance = candidate.distance_squared(point);
                if distance <= least {
                    (nearest, least) = (candidate, distance);
                }
            }
        }
        nearest
    }

    pub fn area(&self, polygon: u32) -> f64 {
        let origin = self.edges_of(polygon)[0].from;
        self.sides(polygon).map(|(edge, to)| (edge.from - origin).perp_dot(to - origin)).sum::<f64>() / 2.0
    }

    /// The part of `by_group` that a group takes up.
    pub fn group(&self, group: u32) -> &[(u32, f64)] {
        &self.by_group[self.group_starts[group as usize] as usize..self.group_starts[group as usize + 1] as usize]
    }

    /// Makes a corner of the vertex that a wall starts from, if paths can turn there.
    fn find_corner(&mut self, wall: Spoke) {
        let first = self.sector(wall).1[0];
        let (mut span, mut last) = (0.0, first);
        for spoke in self.fan(wall, true) {
            let [from, to] = self.sector(spoke).1;
            span += quarter_turns(from, to);
            last = to;
        }
        if span > 3.0 || (span > 1.0 && first.perp_dot(last) < 0.0) {
            let walls = if span > 3.999 { [DVec2::ZERO; 2] } else { [first / first.length(), last / last.length()] };
            let mut next = Some(wall);
            while let Some(spoke) = next {
                self.edges[spoke.edge as usize].corner = self.corners.len() as u32;
                next = self.rotate(spoke, true);
            }
            self.corners.push(Corner { walls });
        }
    }

    fn find_groups(&mut self) {
        let (mut pending, mut area) = (Vec::new(), 0.0);
        for seed in 0..self.convexes.len() as u32 {
            if self.convex(seed).group != NONE {
                continue;
            }
            pending.push(seed);
            while let Some(polygon) = pending.pop() {
                if self.convexes.get(polygon as usize).is_some_and(|convex| convex.group == NONE) {
                    self.convexes[polygon as usize].group = self.group_starts.len() as u32 - 1;
                    area += self.area(polygon);
                    self.by_group.push((polygon, area));
                    for edge in self.edges_of(polygon) {
                        pending.push(edge.neighbor);
                    }
                }
            }
            self.group_starts.push(self.by_group.len() as u32);
        }
    }

    /// Peels off, again and again, each polygon that has only one neighbour left. No shortest path enters what is
    /// peeled unless it ends there.
    fn find_pockets(&mut self) {
        for mut polygon in 0..self.convexes.len() as u32 {
            while self.convex(polygon).way_out == NONE {
                let mut ways = self.edges_of(polygon).iter().filter(|edge| edge.twin != NONE && !edge.into_pocket);
                let (Some(&way), None) = (ways.next(), ways.next()) else { break };
                self.convexes[polygon as usize].way_out = way.neighbor;
                self.edges[way.twin as usize].into_pocket = true;
                polygon = way.neighbor;
            }
        }
    }
}
