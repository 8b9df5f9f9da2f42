//! The path index of a grid: hub labels over its simple subgoal graph (Uras, Koenig and Hernández, ICAPS 2013).

mod corners;
mod legs;

use std::sync::Arc;

use glam::IVec2;
use wayfolk_core::Rng;
use wayfolk_core::hubs::{Access, Graph, HubSearch, Hubs, IndexError, IndexSettings};
use wayfolk_core::way::{Reader, Writer};

use self::corners::Corners;
use self::legs::{add_leg, is_clear, octile};
use crate::walls::Walls;
use crate::{Cell, Grid};

#[derive(Clone)]
pub(crate) struct PathIndex {
    shared: Arc<(Corners, Hubs)>,
    /// A hash of the cells that differ from those that it was built for. It is 0 while there are none.
    drift: u64,
}

/// The memory that a query works in.
#[derive(Clone, Default)]
pub(crate) struct IndexSearch {
    seen: [Vec<Access>; 2],
    pub hubs: HubSearch,
}

impl Grid {
    /// Builds the path index, which makes searches several times as fast and is saved with the grid. It serves bodies
    /// that fit in a cell and move in eight directions, while the walls are as they are now and no cell has a cost.
    ///
    /// To snapshots it is then a newly made grid.
    pub fn build_index(&mut self, settings: &IndexSettings) -> Result<(), IndexError> {
        if !self.costs.is_uniform() {
            return Err(IndexError::Costs);
        }
        let (corners, mut pairs) = (Corners::of(&self.walls), Vec::new());
        for (node, &cell) in (0..).zip(&corners.cells) {
            corners.neighbors(&self.walls, cell, |seen| pairs.push([node, corners.number(seen)]));
            if size_of_val(&pairs[..]) as u64 > settings.max_bytes {
                return Err(IndexError::TooLarge { max_bytes: settings.max_bytes });
            }
        }
        let hubs = Hubs::build(&Graph::new(corners.cells.len(), pairs, |a, b| corners.length(a, b))?, settings)?;
        (self.index, self.base_rows) = (Some(PathIndex { shared: Arc::new((corners, hubs)), drift: 0 }), None);
        Ok(())
    }

    /// The bytes of memory that its path index takes, if it has one that serves it as it is now.
    pub fn index_size(&self) -> Option<u64> {
        let (corners, hubs) = &*self.usable_index()?.shared;
        Some(hubs.bytes() + corners.bytes())
    }

    pub(crate) fn usable_index(&self) -> Option<&PathIndex> {
        self.index.as_ref().filter(|index| index.drift == 0 && self.costs.is_uniform())
    }
}

impl PathIndex {
    pub fn write(&self, out: &mut Writer) {
        self.shared.1.write(out);
    }

    pub fn read(input: &mut Reader<'_>, walls: &Walls) -> Self {
        let corners = Corners::of(walls);
        let hubs = Hubs::read(input, corners.cells.len(), |a, b| corners.length(a, b));
        Self { shared: Arc::new((corners, hubs)), drift: 0 }
    }

    pub fn note_flip(&mut self, cell: IVec2) {
        self.drift ^= Rng::new((cell.x as u64) << 32 | cell.y as u64).next_u64();
    }

    /// Appends the cells of a shortest way, but for its start. False if it finds none.
    pub fn search(
        &self,
        walls: &Walls,
        [start, goal]: [IVec2; 2],
        search: &mut IndexSearch,
        cells: &mut Vec<Cell>,
    ) -> bool {
        let ((corners, hubs), IndexSearch { seen, hubs: found }) = (&*self.shared, search);
        found.nodes.clear();
        let mut last = start;
        if !is_clear(walls, start, goal) {
            for (end, seen) in [start, goal].into_iter().zip(&mut *seen) {
                seen.clear();
                corners.look(walls, end, |corner| seen.push((corners.number(corner), octile(end, corner))));
            }
            if hubs.find(&seen[0], &seen[1], found).is_none() {
                return false;
            }
            for corner in found.nodes.iter().map(|&node| corners.cells[node as usize]) {
                add_leg(std::mem::replace(&mut last, corner), corner, cells);
            }
        }
        add_leg(last, goal, cells);
        true
    }
}
