//! The graph that flights are searched on, and the tables that speed a search up.

use wayfolk_core::sort::CompactSort;
use wayfolk_core::{DVec3, MinHeap, Point, stored};

use crate::nearest::{Nearest, arrange};

pub(crate) const LANDMARKS: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub at: [f32; 3],
    /// The distance to the nearest triangle.
    pub clearance: f32,
}

stored!(struct Node { at, clearance });

/// A straight flight between two nodes, with the widest radius that can make it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub ends: [u32; 2],
    pub clearance: f32,
}

stored!(struct Edge { ends, clearance });

#[derive(Debug)]
pub(crate) struct Roadmap {
    /// In the order of a k-d tree.
    pub nodes: Vec<Node>,
    /// By node, where its neighbours begin.
    firsts: Vec<u32>,
    /// Each with the clearance of the edge.
    neighbors: Vec<(u32, f32)>,
    /// A union-find that has joined the edges from the widest down, and is not compressed: each node's parent, and the
    /// clearance at which they were joined. So it tells which nodes are connected, for any radius.
    parents: Vec<(u32, f32)>,
    /// By node, the distance from each landmark (ALT; Goldberg and Harrelson, 2005), or 0 if there is no way.
    pub landmarks: Vec<[f32; LANDMARKS]>,
}

impl Roadmap {
    pub fn new(nodes: &[Node], mut edges: Vec<Edge>) -> Self {
        let mut order: Vec<_> = (0..nodes.len() as u32).collect();
        arrange(&mut order, &|node| nodes[node as usize].at.coordinates(), 0);
        let mut numbers = vec![0; nodes.len()];
        (0..).zip(&order).for_each(|(new, &old)| numbers[old as usize] = new);
        for edge in &mut edges {
            let [a, b]: [u32; 2] = edge.ends.map(|end| numbers[end as usize]);
            edge.ends = [a.min(b), a.max(b)];
        }
        Self::of_arranged(order.iter().map(|&old| nodes[old as usize]).collect(), edges)
    }

    /// For nodes that are in the tree's order already.
    pub fn of_arranged(nodes: Vec<Node>, mut edges: Vec<Edge>) -> Self {
        edges.compact_sort_unstable_by_key(|edge| (!edge.clearance.to_bits(), edge.ends));
        let mut firsts = vec![0; nodes.len() + 1];
        edges.iter().flat_map(|edge| edge.ends).for_each(|end| firsts[end as usize] += 1);
        (1..firsts.len()).for_each(|node| firsts[node] += firsts[node - 1]);
        let mut neighbors = vec![(0, 0.0); 2 * edges.len()];
        for &Edge { ends: [a, b], clearance } in edges.iter().rev() {
            for [from, to] in [[a, b], [b, a]] {
                firsts[from as usize] -= 1;
                neighbors[firsts[from as usize] as usize] = (to, clearance);
            }
        }

        let parents = (0..nodes.len() as u32).map(|node| (node, -1.0)).collect();
        let mut roadmap = Self { landmarks: vec![[0.0; LANDMARKS]; nodes.len()], nodes, firsts, neighbors, parents };
        let mut sizes = vec![1_u32; roadmap.nodes.len()];
        for edge in edges {
            let [a, b] = edge.ends.map(|end| roadmap.island(end, 0.0) as usize);
            let [small, large] = if sizes[a] < sizes[b] { [a, b] } else { [b, a] };
            if a != b {
                roadmap.parents[small] = (large as u32, edge.clearance);
                sizes[large] += sizes[small];
            }
        }
        if let Some(first) = (0..sizes.len()).max_by_key(|&node| sizes[node]) {
            roadmap.place_landmarks(first as u32);
        }
        roadmap
    }

    /// Each is as far as can be from those before it, on the island of `first`.
    fn place_landmarks(&mut self, first: u32) {
        let mut least = self.distances_from(first);
        for landmark in 0..LANDMARKS {
            let reached = (0..).zip(&least).filter(|(_, distance)| distance.is_finite());
            let farthest = reached.max_by(|a, b| a.1.total_cmp(b.1)).map_or(first, |(node, _)| node);
            for (node, distance) in self.distances_from(farthest).into_iter().enumerate() {
                self.landmarks[node][landmark] = if distance.is_finite() { distance as f32 } else { 0.0 };
                least[node] = if landmark == 0 || distance < least[node] { distance } else { least[node] };
            }
        }
    }

    fn distances_from(&self, source: u32) -> Vec<f64> {
        let (mut distances, mut open) = (vec![f64::INFINITY; self.nodes.len()], MinHeap::default());
        distances[source as usize] = 0.0;
        open.push(0.0, source);
        while let Some((distance, node)) = open.pop() {
            if distance > distances[node as usize] {
                continue;
            }
            for &(other, _) in self.neighbors(node) {
                let through = distance + self.point(node).distance(self.point(other));
                if through < distances[other as usize] {
                    distances[other as usize] = through;
                    open.push(through, other);
                }
            }
        }
        distances
    }

    #[inline]
    pub fn point(&self, node: u32) -> DVec3 {
        self.nodes[node as usize].at.coordinates()
    }

    /// Widest first.
    #[inline]
    pub fn neighbors(&self, node: u32) -> &[(u32, f32)] {
        &self.neighbors[self.firsts[node as usize] as usize..self.firsts[node as usize + 1] as usize]
    }

    pub fn edges(&self) -> impl Iterator<Item = Edge> {
        (0..self.nodes.len() as u32).flat_map(|node| {
            let later = self.neighbors(node).iter().filter(move |(other, _)| *other > node);
            later.map(move |&(other, clearance)| Edge { ends: [node, other], clearance })
        })
    }

    /// A number that the nodes share between which a radius can fly.
    pub fn island(&self, mut node: u32, radius: f64) -> u32 {
        while f64::from(self.parents[node as usize].1) >= radius {
            node = self.parents[node as usize].0;
        }
        node
    }

    pub fn nearest(&self, center: DVec3, most: usize, admits: impl Fn(u32) -> bool, found: &mut Vec<(f64, u32)>) {
        Nearest { point_of: |node| self.point(node), admits, center, most, found }.among(self.nodes.len() as u32);
    }

    pub fn memory(&self) -> usize {
        let by_node = size_of::<Node>() + size_of::<(u32, (u32, f32), [f32; LANDMARKS])>();
        by_node * self.nodes.len() + size_of_val(&self.neighbors[..])
    }
}
