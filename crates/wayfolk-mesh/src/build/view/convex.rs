//! Merges triangles into large convex polygons, by taking out each inner edge that convexity does not need
//! (Hertel and Mehlhorn, 1983), longest first.

use glam::IVec2;

use crate::NONE;
use crate::build::Link;
use crate::lattice::{dot, orient};

/// Convex polygons of one tile.
#[derive(Default)]
pub(super) struct Pieces {
    /// The first point of each edge and what lies across it, polygon after polygon.
    edges: Vec<(IVec2, Link)>,
    /// For each polygon, its sheet and where its edges end.
    polygons: Vec<(u32, u32)>,
}

impl Pieces {
    pub fn add(&mut self, sheet: u32, edges: impl Iterator<Item = (IVec2, Link)>) {
        self.edges.extend(edges);
        self.polygons.push((sheet, self.edge_count()));
    }

    pub fn edge_count(&self) -> u32 {
        self.edges.len() as u32
    }

    /// Each polygon's sheet and edges.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &[(IVec2, Link)])> {
        let firsts = [0].into_iter().chain(self.polygons.iter().map(|polygon| polygon.1));
        self.polygons
            .iter()
            .zip(firsts)
            .map(|(&(sheet, end), first)| (sheet, &self.edges[first as usize..end as usize]))
    }

    /// The same ground in fewer polygons. The pieces must be triangles.
    pub fn merged(self) -> Self {
        let count = self.edges.len();
        let mut next: Vec<usize> = (0..count).map(|edge| edge - edge % 3 + (edge + 1) % 3).collect();
        let mut previous: Vec<usize> = (0..count).map(|edge| edge - edge % 3 + (edge + 2) % 3).collect();
        let at = |edge: usize| self.edges[edge].0;
        let diagonal = |edge: usize| match self.edges[edge].1 {
            Link::Inner(twin) if edge < twin as usize => {
                let along = at(twin as usize) - at(edge);
                Some((-dot(along, along), edge, twin as usize))
            }
            _ => None,
        };
        let mut diagonals: Vec<_> = (0..count).filter_map(diagonal).collect();
        diagonals.sort_unstable();

        let mut is_taken = vec![false; count];
        let is_convex = |a, b, c| (orient(a, b, c), dot(b - a, c - b)) > (0, 0);
        for (_, edge, twin) in diagonals {
            // The two corners that the merged polygon would have at the diagonal's ends: the edges in and out.
            let corners = [(previous[edge], next[twin]), (previous[twin], next[edge])];
            if corners.iter().all(|&(inward, outward)| is_convex(at(inward), at(outward), at(next[outward]))) {
                for (inward, outward) in corners {
                    (next[inward], previous[outward]) = (outward, inward);
                }
                (is_taken[edge], is_taken[twin]) = (true, true);
            }
        }

        let (mut merged, mut numbers) = (Self::default(), vec![NONE; count]);
        let is_wall = |edge: usize| self.edges[edge].1 == Link::Wall;
        for first in 0..count {
            let (mut edge, before) = (first, merged.edge_count());
            while !std::mem::replace(&mut is_taken[edge], true) {
                let prolongs_wall = is_wall(edge)
                    && is_wall(previous[edge])
                    && orient(at(previous[edge]), at(edge), at(next[edge])) == 0;
                if !prolongs_wall {
                    numbers[edge] = merged.edge_count();
                    merged.edges.push(self.edges[edge]);
                }
                edge = next[edge];
            }
            if merged.edge_count() > before {
                merged.polygons.push((self.polygons[first / 3].0, merged.edge_count()));
            }
        }
        for (_, link) in &mut merged.edges {
            if let Link::Inner(twin) = link {
                *twin = numbers[*twin as usize];
            }
        }
        merged
    }
}
