//! A* or Dijkstra's search over a square lattice laid on the ground round an agent.
//!
//! A map's own paths know nothing of bodies. This search asks the map only for slides, so it works on any map, and its
//! caller says what each step costs. It finds detours, places to make way in, and free spots to land on.

use wayfolk_core::math::{max, xz};
use wayfolk_core::{DVec2, DVec3, Map, MinHeap, Place, Point, Traveler};

use super::cells::{Cells, MOST_NODES};

use crate::geometry::wall_margin;

const STEPS: [[i32; 2]; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];
/// The spacing of the lattice, in radii. Bodies and walls that are grown by a radius are thicker than that.
const SPACING: f64 = 1.4;
/// What settling a node counts as, in a map's units of work.
const NODE_WORK: u64 = 35;

#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub place: Place,
    /// Of the best path to it.
    pub cost: f64,
    parent: u32,
    is_settled: bool,
}

/// Who a search is for, and how far it may go.
pub(crate) struct Spread<'a, M> {
    pub map: &'a M,
    pub traveler: Traveler<'a>,
    pub from: Place,
    pub most_nodes: usize,
    /// It guides the search. With none, the search spreads evenly.
    pub goal: Option<DVec3>,
}

#[derive(Default)]
pub(crate) struct Lattice {
    pub nodes: Vec<Node>,
    cells: Cells,
    open: MinHeap,
    /// What its searches have cost, in a map's units.
    pub work: u64,
}

impl Lattice {
    pub fn spacing(traveler: Traveler<'_>) -> f64 {
        SPACING * f64::from(traveler.body.radius) + f64::from(traveler.body.height) / 100.0
    }

    /// Shows `visit` the nodes in the order of their cost plus the distance to the goal, until it gives false. `toll`
    /// gives the factor on the length of a step, or none if that is blocked.
    pub fn search<M: Map>(
        &mut self,
        Spread { map, traveler, from, most_nodes, goal }: Spread<'_, M>,
        mut toll: impl FnMut(DVec3, DVec3) -> Option<f64>,
        mut visit: impl FnMut(usize, &Node) -> bool,
    ) {
        let spacing = Self::spacing(traveler);
        let margin = wall_margin(map, traveler);
        let scale = DVec3::new(spacing, traveler.body.height.into(), spacing);
        let cell_of = |point: DVec3| ((point - from.point()) / scale + 0.5).floor().as_ivec3().to_array();
        let heuristic = |point: DVec3| goal.map_or(0.0, |goal| xz(goal - point).length());
        self.nodes.clear();
        self.open.clear();
        self.cells.clear();
        self.reach(cell_of(from.point()), Node { place: from, cost: 0.0, parent: 0, is_settled: false }, 0.0);

        while let Some((_, index)) = self.open.pop() {
            if std::mem::replace(&mut self.nodes[index as usize].is_settled, true) {
                continue;
            }
            let node = self.nodes[index as usize];
            self.work += NODE_WORK;
            if !visit(index as usize, &node) || self.nodes.len() + STEPS.len() > most_nodes.min(MOST_NODES) {
                return;
            }
            let here = node.place.point();
            let [x, _, z] = cell_of(here);
            for [dx, dz] in STEPS {
                // A step aims at a point of the lattice, and ends wherever the walls let it.
                let aim = xz(from.point()) + DVec2::new((x + dx).into(), (z + dz).into()) * spacing;
                let place = map.slide(traveler, node.place, (aim - xz(here)).coordinates());
                let place = if margin > 0.0 { keep_margin(map, traveler, place, margin) } else { place };
                let cell = cell_of(place.point());
                if self.cells.find(cell).is_ok_and(|other| self.nodes[other as usize].is_settled) {
                    continue;
                }
                // A step that a wall has turned is no straight line.
                let is_turned = xz(place.point()).distance_squared(aim) > 1e-6 * spacing * spacing;
                let middle =
                    is_turned.then(|| map.slide(traveler, node.place, (aim - xz(here)).coordinates() / 2.0).point());
                let tolls = match middle {
                    Some(middle) => toll(here, middle).and_then(|first| Some(max(first, toll(middle, place.point())?))),
                    None => toll(here, place.point()),
                };
                if let Some(toll) = tolls {
                    let cost = node.cost + toll * xz(place.point() - here).length();
                    self.reach(cell, Node { place, cost, parent: index, is_settled: false }, heuristic(place.point()));
                }
            }
        }
    }

    fn reach(&mut self, cell: [i32; 3], node: Node, heuristic: f64) {
        let index = match self.cells.find(cell) {
            Ok(index) if self.nodes[index as usize].cost <= node.cost => return,
            Ok(index) => index,
            Err(vacancy) => {
                self.cells.insert(vacancy, self.nodes.len() as u32);
                self.nodes.push(node);
                self.nodes.len() as u32 - 1
            }
        };
        self.nodes[index as usize] = node;
        self.open.push(node.cost + heuristic, index);
    }

    /// Fills `path` with the places from the start to a node.
    pub fn path_to(&self, mut index: usize, path: &mut Vec<Place>) {
        path.clear();
        path.push(self.nodes[index].place);
        while index != 0 {
            index = self.nodes[index].parent as usize;
            path.push(self.nodes[index].place);
        }
        path.reverse();
    }

    /// String pulling: drops each corner whose neighbours `is_direct` joins.
    pub fn pull_taut(path: &mut Vec<Place>, mut is_direct: impl FnMut(Place, DVec3) -> bool) {
        let mut kept = 0;
        for corner in 1..path.len() {
            if path.get(corner + 1).is_none_or(|next| !is_direct(path[kept], next.point())) {
                kept += 1;
                path[kept] = path[corner];
            }
        }
        path.truncate(kept + 1);
    }
}

/// Backs away from the walls that are within `margin`, on a map whose slide does not keep it.
fn keep_margin(map: &impl Map, traveler: Traveler<'_>, place: Place, margin: f64) -> Place {
    let overlap = |way: DVec3| {
        let end = place.point() + way * margin;
        xz(map.cast(traveler, place, end) - end)
    };
    let back: DVec2 = [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z].map(overlap).into_iter().sum();
    map.slide(traveler, place, back.coordinates())
}
