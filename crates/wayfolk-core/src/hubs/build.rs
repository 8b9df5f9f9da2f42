//! Pruned labelling (Akiba, Iwata and Yoshida, SIGMOD 2013).
//!
//! Each node in turn becomes a hub of all those that no earlier hub already joins to it by a shortest way. They form a
//! tree, so a way can be followed from label to label.

use super::graph::{Branch, Dijkstra};
use super::order::Sample;
use super::{DISTANCE_BITS, ENTRY_BYTES, FARTHEST, Graph, Hubs, IndexError, IndexSettings, LONGEST_LABEL, NODE_BITS};
use crate::Rng;

/// A sample has about this many branches for each node of the graph. More gives shorter labels, and takes longer.
const SAMPLE_SIZE: usize = 12;

struct Labeller<'a> {
    graph: &'a Graph,
    labels: Vec<Vec<u64>>,
    /// By hub, its distance from the root of the tree that is being grown.
    from_root: Vec<u64>,
    search: Dijkstra,
}

impl Hubs {
    /// Labels a graph. The result is the same on every platform.
    pub fn build(graph: &Graph, &IndexSettings { max_bytes }: &IndexSettings) -> Result<Self, IndexError> {
        let count = graph.node_count();
        let mut labeller = Labeller {
            graph,
            labels: vec![Vec::new(); count],
            from_root: vec![FARTHEST; count],
            search: Dijkstra::default(),
        };
        let (mut waiting, mut random): (Vec<_>, _) = ((0..count as u32).collect(), Rng::new(0));
        let (mut trees, mut bytes) = (Vec::with_capacity(count), 0);
        while !waiting.is_empty() {
            let (mut sample, mut roots) = (Sample::default(), 0);
            while roots < waiting.len() && sample.len() < SAMPLE_SIZE * count {
                let drawn = roots + (random.next_u64() % (waiting.len() - roots) as u64) as usize;
                waiting.swap(roots, drawn);
                sample.add(labeller.grow(waiting[roots]));
                roots += 1;
            }
            for node in sample.best_hubs(count, roots == waiting.len()) {
                let (hub, tree) = (trees.len() as u64, labeller.grow(node).to_vec());
                for Branch { node, distance, .. } in &tree {
                    labeller.labels[*node as usize].push(hub << DISTANCE_BITS | distance);
                }
                bytes += ENTRY_BYTES * tree.len() as u64;
                if bytes > max_bytes {
                    return Err(IndexError::TooLarge { max_bytes });
                }
                trees.push(tree);
            }
            // A hub's own entry is the last that it gets.
            waiting.retain(|&node| labeller.labels[node as usize].last().is_none_or(|entry| entry & FARTHEST > 0));
        }
        drop(labeller);
        Self::from_trees(count, &trees).ok_or(IndexError::TooIntricate)
    }

    /// There is none if a label is too long. No tree may hold a node twice.
    pub(super) fn from_trees(nodes: usize, trees: &[Vec<Branch>]) -> Option<Self> {
        let mut lengths = vec![0u32; nodes];
        trees.iter().flatten().for_each(|branch| lengths[branch.node as usize] += 1);
        let mut starts = vec![0u32];
        for length in &mut lengths {
            let end = starts[starts.len() - 1].checked_add(*length).filter(|_| *length as usize <= LONGEST_LABEL)?;
            starts.push(end);
            *length = 0;
        }
        let total = starts[nodes] as usize;
        let (mut entries, mut hops) = (vec![0; total], vec![0; total]);
        for (hub, tree) in (0u64..).zip(trees) {
            for &Branch { node, parent, distance } in tree {
                let (entry, next) =
                    ((starts[node as usize] + lengths[node as usize]) as usize, tree[parent as usize].node);
                lengths[node as usize] += 1;
                entries[entry] = hub << DISTANCE_BITS | distance;
                hops[entry] = (lengths[next as usize] - 1) << NODE_BITS | next;
            }
        }
        Some(Self { starts, entries, hops })
    }
}

impl Labeller<'_> {
    /// The tree of the nodes that no hub yet joins to `root`.
    fn grow(&mut self, root: u32) -> &[Branch] {
        let Self { graph, labels, from_root, search } = self;
        let hub_of = |entry: u64| (entry >> DISTANCE_BITS) as usize;
        labels[root as usize].iter().for_each(|&entry| from_root[hub_of(entry)] = entry & FARTHEST);
        // The newest hubs are the nearest, and the likeliest to lie on the way.
        search.grow(graph, &[(root, 0)], |node, distance| {
            labels[node as usize].iter().rev().all(|&entry| from_root[hub_of(entry)] + (entry & FARTHEST) > distance)
        });
        labels[root as usize].iter().for_each(|&entry| from_root[hub_of(entry)] = FARTHEST);
        &search.tree
    }
}
