//! One cluster's nodes: at the entrances on its four borders, joined by their distances within it.

use glam::IVec2;

use crate::search::{Memory, step_cost};
use crate::walls::WAYS;
use crate::window::Window;
use crate::{Grid, Moves};

/// An entrance up to this wide has a node in its middle, and a wider one has a node at each end.
const NARROW: i32 = 8;

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Node {
    pub cell: IVec2,
    /// The other node's cell, and the cost.
    pub edges: Vec<(IVec2, u64)>,
}

pub(super) fn nodes(grid: &Grid, window: Window, moves: Moves, memory: &mut Memory) -> Vec<Node> {
    let mut nodes: Vec<Node> = Vec::new();
    for outward in WAYS {
        for cell in transitions(grid, window, outward) {
            let edge = (cell + outward, step_cost(grid, cell.into(), (cell + outward).into()));
            match nodes.iter_mut().find(|node| node.cell == cell) {
                Some(node) => node.edges.push(edge),
                None => nodes.push(Node { cell, edges: vec![edge] }),
            }
        }
    }
    for later in 1..nodes.len() {
        memory.flood(grid, window, [(nodes[later].cell, 0)].into_iter(), moves);
        let (earlier, [node, ..]) = nodes.split_at_mut(later) else { continue };
        for other in earlier {
            if let Some(cost) = memory.marks.cost(other.cell) {
                node.edges.push((other.cell, cost));
                other.edges.push((node.cell, cost));
            }
        }
    }
    nodes
}

/// The cells inside one border that get a node. The cluster across it finds the same places.
fn transitions(grid: &Grid, window: Window, outward: IVec2) -> Vec<IVec2> {
    let along = IVec2::ONE - outward.abs();
    let (first, length) = (window.low + (window.size - 1) * outward.max(IVec2::ZERO), window.size.dot(along));
    let is_passable = |cell: IVec2| grid.walls.is_open(cell) && grid.walls.is_open(cell + outward);
    let (mut places, mut start) = (Vec::new(), 0);
    for end in (0..=length).filter(|&end| end == length || !is_passable(first + along * end)) {
        match end - start {
            0 => {}
            1..=NARROW => places.push((start + end - 1) / 2),
            _ => places.extend([start, end - 1]),
        }
        start = end + 1;
    }
    places.into_iter().map(|place| first + along * place).collect()
}
