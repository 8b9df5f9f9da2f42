//! Joins the seeds of neighbouring regions.

use std::collections::BTreeMap;

use wayfolk_core::DVec3;
use wayfolk_core::math::{max, min};
use wayfolk_core::sort::CompactSort;

use super::regions::Regions;
use super::{Ball, Ground};
use crate::roadmap::{Edge, Node, Roadmap};

/// An edge with less than this share of a cell as its clearance is left out.
const LEAST_CLEARANCE: f64 = 0.1;
/// A way that has this share of a passage's clearance serves for it.
const ENOUGH: f64 = 0.97;
/// Such a way may have this many edges. A wide passage, of over this many cells, needs only this share.
const MOST_HOPS: u32 = 3;
const WIDE: (f64, f64) = (8.0, 0.85);
const MOST_BENDS: u32 = 8;
/// A stored clearance is this much less than the true one, for its rounding.
const ROUNDING: f64 = 1.0 - 1e-6;

struct Graph {
    balls: Vec<Ball>,
    /// By node, each with the clearance of the edge.
    neighbors: Vec<Vec<(u32, f64)>>,
}

impl Graph {
    fn add_node(&mut self, ball: Ball) -> u32 {
        self.balls.push(ball);
        self.neighbors.push(Vec::new());
        self.balls.len() as u32 - 1
    }

    fn join(&mut self, [a, b]: [u32; 2], clearance: f64) {
        self.neighbors[a as usize].push((b, clearance));
        self.neighbors[b as usize].push((a, clearance));
    }

    fn leads(&self, [from, to]: [u32; 2], clearance: f64, hops: u32) -> bool {
        let mut wide = self.neighbors[from as usize].iter().filter(|edge| edge.1 >= clearance);
        wide.clone().any(|edge| edge.0 == to)
            || (hops > 1 && wide.any(|edge| self.leads([edge.0, to], clearance, hops - 1)))
    }
}

pub(super) fn connect(ground: Ground<'_>, leaves: &[Ball], pairs: &[[u32; 2]], regions: Regions) -> Roadmap {
    // For each two regions that touch, the widest place where they do.
    let mut portals = BTreeMap::<_, (f64, [u32; 2])>::new();
    for &[a, b] in pairs {
        let [(first, a), (second, b)] = [a, b].map(|leaf| (regions.of_leaves[leaf as usize], leaf));
        if first != second {
            let (ends, pair) = if first < second { ([first, second], [a, b]) } else { ([second, first], [b, a]) };
            let width = min(leaves[a as usize].clearance, leaves[b as usize].clearance);
            let best = portals.entry(ends).or_insert((width, pair));
            *best = if width > best.0 { (width, pair) } else { *best };
        }
    }

    let mut graph = Graph { neighbors: vec![Vec::new(); regions.seeds.len()], balls: regions.seeds };
    let mut narrowed = Vec::new();
    for (ends, (width, pair)) in portals {
        let [a, b] = ends.map(|end| graph.balls[end as usize]);
        let most = min(a.clearance, b.clearance);
        let clearance = ground.clearance(a.at, b.at, most);
        if clearance >= LEAST_CLEARANCE * ground.cell {
            graph.join(ends, clearance);
        }
        // The leaves' centres may miss the middle of the passage by half a cell.
        let hope = min(width + ground.cell / 2.0, most);
        let wanted = hope * if hope > WIDE.0 * ground.cell { WIDE.1 } else { ENOUGH };
        narrowed.extend((clearance < wanted).then_some((wanted, clearance, ends, pair)));
    }
    narrowed.compact_sort_by(|a, b| b.0.total_cmp(&a.0));
    for (wanted, straight, ends, pair) in narrowed {
        if graph.leads(ends, wanted, MOST_HOPS) {
            continue;
        }
        let [[a, b], [c, d]] = [ends.map(|end| graph.balls[end as usize]), pair.map(|leaf| leaves[leaf as usize])];
        let (bends, clearance) = widen(ground, vec![a, c, d, b], wanted);
        if ENOUGH * clearance > straight && !graph.leads(ends, ENOUGH * clearance, MOST_HOPS) {
            let inner: Vec<_> = bends[1..bends.len() - 1].iter().map(|&ball| graph.add_node(ball)).collect();
            for leg in [&ends[..1], &inner, &ends[1..]].concat().windows(2) {
                let [from, to] = [leg[0], leg[1]].map(|node| graph.balls[node as usize]);
                graph.join([leg[0], leg[1]], ground.clearance(from.at, to.at, min(from.clearance, to.clearance)));
            }
        }
    }

    let stored = |clearance: f64| (clearance * ROUNDING) as f32;
    let node = |ball: &Ball| Node { at: ball.at.as_vec3().to_array(), clearance: stored(ball.clearance) };
    let edges = (0..).zip(&graph.neighbors).flat_map(|(from, neighbors)| {
        let later = neighbors.iter().filter(move |(to, _)| *to > from);
        later.map(move |&(to, clearance)| Edge { ends: [from, to], clearance: stored(clearance) })
    });
    Roadmap::new(&graph.balls.iter().map(node).collect::<Vec<_>>(), edges.collect())
}

/// Bends a line toward the middle of its passage, at its tightest place each time. It gives the clearance too.
fn widen(ground: Ground<'_>, mut line: Vec<Ball>, wanted: f64) -> (Vec<Ball>, f64) {
    let tightest = |line: &[Ball]| {
        let contacts = line.windows(2).map(|leg| ground.scenery.tightest(leg[0].at, leg[1].at, wanted));
        let contacts = contacts.enumerate().filter_map(|(leg, contact)| Some((leg, contact?)));
        contacts.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance))
    };
    for _ in 0..MOST_BENDS {
        let Some((leg, contact)) = tightest(&line) else { break };
        // It takes the place of the bends that are near, and is otherwise a new one.
        let is_near = |bend: usize| {
            (1..line.len() - 1).contains(&bend) && line[bend].at.distance(contact.ours) < ground.cell / 2.0
        };
        let (before, after) = (leg - usize::from(is_near(leg)), leg + 1 + usize::from(is_near(leg + 1)));
        let along: DVec3 = (line[after].at - line[before].at).normalize_or_zero();
        let bend = ground.climb(contact.ours, along);
        let room = |end: usize| ground.clearance(line[end].at, bend.at, wanted);
        if bend.clearance <= contact.distance || min(room(before), room(after)) < contact.distance {
            break;
        }
        line.splice(before + 1..after, [bend]);
    }
    let clearance = tightest(&line).map_or(wanted, |(_, contact)| contact.distance);
    for bend in (1..line.len() - 1).rev() {
        if ground.scenery.is_clear(line[bend - 1].at, line[bend + 1].at, max(clearance, LEAST_CLEARANCE * ground.cell))
        {
            line.remove(bend);
        }
    }
    (line, clearance)
}
