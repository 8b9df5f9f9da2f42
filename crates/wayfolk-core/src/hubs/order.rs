//! Chooses the next hubs: greedily, those on the most shortest ways that no hub is on yet, as a sample of trees shows
//! them (after Delling, Goldberg, Pajor and Werneck, ESA 2014).

use std::collections::BinaryHeap;

use super::graph::Branch;

/// A sample is used until this share of its ways is left. By then it is too thin to trust.
const SPENT: f64 = 0.35;

/// A branch in preorder, so that all under it follow it.
#[derive(Clone, Copy, Default)]
struct Twig {
    node: u32,
    parent: u32,
    end: u32,
    /// How many ways from the root that pass it have no hub yet.
    ways: u32,
}

#[derive(Default)]
pub(super) struct Sample {
    twigs: Vec<Twig>,
}

impl Sample {
    pub fn len(&self) -> usize {
        self.twigs.len()
    }

    pub fn add(&mut self, tree: &[Branch]) {
        let (first, mut sizes) = (self.twigs.len() as u32, vec![1; tree.len()]);
        (1..tree.len()).rev().for_each(|at| sizes[tree[at].parent as usize] += sizes[at]);
        self.twigs.resize(self.twigs.len() + tree.len(), Twig::default());
        // For each branch, its own place and that of its next child.
        let mut places = vec![[first; 2]; tree.len()];
        for (at, (branch, size)) in tree.iter().zip(sizes).enumerate() {
            let [parent, place] = places[branch.parent as usize];
            places[branch.parent as usize][1] += size;
            places[at] = [place, place + 1];
            self.twigs[place as usize] = Twig { node: branch.node, parent, end: place + size, ways: size };
        }
    }

    /// If the sample `is_whole`, with a tree from every node that is no hub, it gives all of those.
    pub fn best_hubs(mut self, nodes: usize, is_whole: bool) -> Vec<u32> {
        let (mut scores, mut places) = (vec![0u64; nodes], vec![Vec::new(); nodes]);
        for (place, twig) in (0u32..).zip(&self.twigs) {
            scores[twig.node as usize] += u64::from(twig.ways);
            places[twig.node as usize].push(place);
        }
        let mut best: BinaryHeap<_> = scores.iter().copied().zip(0u32..).filter(|best| best.0 > 0).collect();
        let (mut hubs, mut left) = (Vec::new(), self.twigs.len() as u64);
        let enough = if is_whole { 0 } else { (SPENT * left as f64) as u64 };
        while let Some((score, node)) = best.pop().filter(|_| left > enough) {
            if score > scores[node as usize] {
                best.push((scores[node as usize], node));
                continue;
            }
            hubs.push(node);
            left -= score;
            places[node as usize].iter().for_each(|&place| self.cut(place as usize, &mut scores));
        }
        hubs
    }

    fn cut(&mut self, place: usize, scores: &mut [u64]) {
        let Twig { end, ways, .. } = self.twigs[place];
        let mut above = place;
        while ways > 0 && self.twigs[above].parent as usize != above {
            above = self.twigs[above].parent as usize;
            self.twigs[above].ways -= ways;
            scores[self.twigs[above].node as usize] -= u64::from(ways);
        }
        let mut below = place;
        while below < end as usize {
            let twig = &mut self.twigs[below];
            below = if twig.ways == 0 { twig.end as usize } else { below + 1 };
            scores[twig.node as usize] -= u64::from(std::mem::take(&mut twig.ways));
        }
    }
}
