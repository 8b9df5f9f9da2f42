//! Fills each region with triangles, and adds the cells' corners that lie furthest from them until the ground is
//! followed closely (greedy insertion; Garland and Heckbert, 1995).

use glam::IVec2;
use wayfolk_core::math::{max, min};
use wayfolk_mesh::build::{Across, Patch, Triangle, Triangulation, Vertex, floor, orient};

use crate::footing::Footing;
use crate::outline::{Outlines, Pass};
use crate::regions::Regions;
use crate::scene::Scene;
use crate::settings::STEPS;
use crate::tiles::WIDTH;

#[derive(Default)]
pub(crate) struct Relief {
    triangulation: Triangulation,
    /// For each column, the height of the region at its least corner; NaN where the region has no cell.
    heights: Vec<f32>,
}

impl Relief {
    pub fn triangulate(
        &mut self,
        scene: &Scene<'_>,
        footing: &Footing,
        regions: &Regions,
        outlines: &Outlines,
        borders: &[Vec<Vertex>],
    ) -> Vec<Patch> {
        self.heights.resize(WIDTH * WIDTH, f32::NAN);
        let patches = regions.iter().zip(&outlines.regions).map(|(members, loops)| {
            let cells = members.iter().map(|&member| &footing.cells[member as usize]);
            let kind = &footing.cells[members[0] as usize];
            let mut patch = Patch { area: kind.area, headroom: kind.headroom, ..Patch::default() };
            self.add_border(outlines, loops, borders, &mut patch);
            let mut posts = loops.iter().flatten().flat_map(|pass| &outlines.chains[pass.chain].posts);
            if posts.all(|post| post.y == kind.top) && cells.clone().all(|cell| cell.is_level & (cell.top == kind.top))
            {
                self.take_triangles(&mut patch);
                return patch;
            }
            for cell in cells.clone() {
                self.heights[cell.column()] = footing.corner_height(scene, cell, 2);
            }
            self.refine(footing.origin, scene.rules.height_tolerance, &mut patch);
            cells.for_each(|cell| self.heights[cell.column()] = f32::NAN);
            patch
        });
        patches.collect()
    }

    fn add_vertex(&mut self, vertex: Vertex, patch: &mut Patch) -> u32 {
        let number = self.triangulation.add_vertex(vertex.at);
        if number as usize == patch.vertices.len() {
            patch.vertices.push(vertex);
        }
        number
    }

    fn add_border(&mut self, outlines: &Outlines, loops: &[Vec<Pass>], borders: &[Vec<Vertex>], patch: &mut Patch) {
        self.triangulation.clear();
        let mut edges = Vec::new();
        for &Pass { chain, is_reversed } in loops.iter().flatten() {
            let link = if outlines.chains[chain].is_open { Across::Open(0) } else { Across::Wall };
            let mut previous = None;
            for &vertex in &borders[chain] {
                let number = self.add_vertex(vertex, patch);
                let edge = |from| if is_reversed { (number, from, link) } else { (from, number, link) };
                edges.extend(previous.replace(number).map(edge));
            }
        }
        for (from, to, link) in edges {
            self.triangulation.add_edge(from, to, link);
        }
    }

    fn take_triangles(&mut self, patch: &mut Patch) {
        let triangles = self.triangulation.triangles();
        debug_assert!(triangles.is_some(), "a straightened border crosses itself");
        patch.triangles = triangles.unwrap_or_default();
    }

    fn refine(&mut self, origin: IVec2, tolerance: f32, patch: &mut Patch) {
        // A triangle is new, and has to be looked at, exactly when it has a new vertex.
        let mut first_new = 0;
        while first_new < patch.vertices.len() as u32 {
            self.take_triangles(patch);
            let new =
                patch.triangles.iter().filter(|triangle| triangle.corners.iter().any(|&corner| corner >= first_new));
            let mut worst: Vec<Vertex> =
                new.filter_map(|triangle| self.worst_corner(origin, tolerance, triangle, &patch.vertices)).collect();
            // The triangulation finds each point by walking from the one before.
            worst.sort_by_key(|vertex| (vertex.at.y / (16 * STEPS), vertex.at.x));
            first_new = patch.vertices.len() as u32;
            for vertex in worst {
                self.add_vertex(vertex, patch);
            }
        }
    }

    /// The cell's corner in a triangle that is furthest from it in height, if any is further than the tolerance.
    fn worst_corner(&self, origin: IVec2, tolerance: f32, triangle: &Triangle, vertices: &[Vertex]) -> Option<Vertex> {
        let corners = triangle.corners.map(|corner| vertices[corner as usize]);
        let [a, b, c] = corners.map(|corner| (corner.at - origin * STEPS).as_dvec2() / f64::from(STEPS));
        let (rise_b, rise_c) = (f64::from(corners[1].y - corners[0].y), f64::from(corners[2].y - corners[0].y));
        let gradient = ((b - a).perp() * rise_c - (c - a).perp() * rise_b) / (b - a).perp_dot(c - a);
        let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| (from, to.y - from.y, (to.x - from.x) / (to.y - from.y)));
        let is_inside = |at: IVec2| {
            let is_border = |side: usize| !matches!(triangle.links[side], Across::Inner(_));
            (0..3).all(|side| {
                orient(corners[side].at, corners[(side + 1) % 3].at, at) >= i64::from(is_border(side))
                    && at != corners[side].at
            })
        };

        let (mut worst, mut greatest) = (None, tolerance);
        for z in -floor(-min(a.y, min(b.y, c.y)))..=floor(max(a.y, max(b.y, c.y))) {
            let (mut left, mut right) = (min(a.x, min(b.x, c.x)), max(a.x, max(b.x, c.x)));
            for (from, advance, drift) in sides {
                let x = from.x + drift * (f64::from(z) - from.y);
                if advance > 0.0 {
                    right = min(right, x);
                } else if advance < 0.0 {
                    left = max(left, x);
                }
            }
            let (first, last) = (-floor(1e-9 - left), floor(right + 1e-9));
            let at_first = (f64::from(corners[0].y)
                + gradient.x * (f64::from(first) - a.x)
                + gradient.y * (f64::from(z) - a.y)) as f32;
            let row = &self.heights[z as usize * WIDTH..][first as usize..(last + 1).max(first) as usize];
            for (step, &y) in (0..).zip(row) {
                let error = (y - at_first - gradient.x as f32 * step as f32).abs();
                if error > greatest {
                    let at = (origin + IVec2::new(first + step, z)) * STEPS;
                    if is_inside(at) {
                        (worst, greatest) = (Some(Vertex { at, y }), error);
                    }
                }
            }
        }
        worst
    }
}
