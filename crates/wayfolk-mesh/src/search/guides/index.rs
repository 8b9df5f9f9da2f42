//! The path index of a view: hub labels over the graph of its corners. A query looks round from its two ends, and the
//! labels join what they see (after Shen, Cheema, Harabor and Stuckey, IJCAI 2020).

use std::sync::Arc;

use glam::DVec2;
use wayfolk_core::hubs::{Access, HubSearch, Hubs, IndexError, IndexSettings};
use wayfolk_core::math::max;
use wayfolk_core::way::{LoadError, Reader, Writer, section};

use super::atlas::{Atlas, PARTS};
use super::lookout::Lookout;
use crate::NavMesh;
use crate::search::ends::Ends;
use crate::search::path::Waypoint;
use crate::view::{Spot, View};

/// This many entries of labels take about as long as crossing a polygon.
const ENTRIES_IN_A_UNIT: u64 = 64;
/// A first way is found through this many corners at each end. That rules out others, if there are many more.
const SCOUTS: usize = 4;
const MANY_CANDIDATES: usize = 8 * SCOUTS;
/// In parts of a step, more than rounding takes from the length of any way.
const ROUNDING: u64 = 1 << 14;

#[derive(Debug)]
pub(super) struct PathIndex {
    /// Of the polygons that it is for.
    pub print: u64,
    atlas: Atlas,
    hubs: Hubs,
}

#[derive(Clone, Debug, Default)]
pub(super) struct IndexSearch {
    /// For each end, the corners that it sees, and those of them that the labels are asked about.
    candidates: [Vec<Candidate>; 2],
    accesses: [Vec<Access>; 2],
    goals: Vec<Spot>,
    hubs: HubSearch,
}

#[derive(Clone, Copy, Debug)]
struct Candidate {
    access: Access,
    /// No way through it is shorter.
    bound: u64,
    onward: DVec2,
    /// The polygon by which the line to it leaves its end.
    departure: u32,
}

impl NavMesh {
    /// Builds the path index for each size that is prepared. It makes paths many times as fast, and is saved with the
    /// mesh. It serves while the polygons are as they are now, with no link, closed door, cost or forbidden area.
    ///
    /// To snapshots it is then a newly made mesh.
    pub fn build_index(&mut self, settings: &IndexSettings) -> Result<(), IndexError> {
        let mut indexes: Vec<Arc<PathIndex>> = Vec::new();
        for view in self.views.iter().map(|prepared| View::new(self, prepared).unbarred()) {
            if view.polygons.exit_count > 0 {
                return Err(IndexError::Links);
            }
            if view.least_price().is_some() {
                return Err(IndexError::Costs);
            }
            let (print, max_bytes) = (view.polygons.prints.whole, settings.max_bytes);
            if indexes.iter().all(|index| index.print != print) {
                let atlas = Atlas::of(&view);
                let graph = atlas.graph(&view, max_bytes)?;
                indexes.push(Arc::new(PathIndex { print, hubs: Hubs::build(&graph, settings)?, atlas }));
            }
        }
        (self.guides.indexes, self.base) = (indexes, Default::default());
        self.draw_chart();
        Ok(())
    }

    /// The bytes of memory that its path index takes, if it has one for its polygons as they are now.
    pub fn index_size(&self) -> Option<u64> {
        self.present_indexes()
            .map(|(_, index)| index.hubs.bytes() + index.atlas.bytes())
            .reduce(|sum, bytes| sum + bytes)
    }

    /// Each with the first view that it serves.
    fn present_indexes(&self) -> impl Iterator<Item = (usize, &PathIndex)> {
        let served = |index: &PathIndex| self.views.iter().position(|view| view.polygons.prints.whole == index.print);
        self.guides.indexes.iter().filter_map(move |index| Some((served(index)?, &**index)))
    }

    pub(crate) fn write_indexes(&self, out: &mut Writer) {
        for (view, index) in self.present_indexes() {
            out.section(section::INDEX, |out| {
                out.unsigned(view as u32);
                index.hubs.write(out);
            });
        }
    }

    /// Reads the indexes that follow the views, and draws the chart.
    pub(crate) fn read_guides(&mut self, input: &mut Reader<'_>) -> Result<(), LoadError> {
        while input.is_at(section::INDEX) && self.guides.indexes.len() < self.views.len() {
            let index = input.section(section::INDEX, |input| {
                let prepared = self.views.get(input.unsigned() as usize);
                input.require(prepared.is_some(), "a path index is for a view that does not exist");
                let view = View::new(self, prepared?).unbarred();
                let atlas = Atlas::of(&view);
                let hubs = Hubs::read(input, atlas.corners.len(), |a, b| atlas.length(a, b));
                Some(Arc::new(PathIndex { print: view.polygons.prints.whole, atlas, hubs }))
            })?;
            self.guides.indexes.extend(index);
        }
        self.draw_chart();
        Ok(())
    }
}

impl<'a> View<'a> {
    pub(super) fn path_index(&self) -> Option<&'a PathIndex> {
        self.mesh.guides.indexes.iter().find(|index| index.print == self.polygons.prints.whole).map(|index| &**index)
    }
}

impl IndexSearch {
    pub fn work(&self) -> u64 {
        self.hubs.work / ENTRIES_IN_A_UNIT
    }

    fn ask_about(&mut self, most: usize) {
        for (accesses, candidates) in self.accesses.iter_mut().zip(&self.candidates) {
            accesses.clear();
            accesses.extend(candidates.iter().take(most).map(|candidate| candidate.access));
        }
    }
}

impl PathIndex {
    /// Writes the route to the only goal. It is false if it finds none.
    pub fn search(
        &self,
        view: &View<'_>,
        ends: &mut Ends,
        (lookout, search): (&mut Lookout, &mut IndexSearch),
        route: &mut Vec<Waypoint>,
    ) -> bool {
        let (start, goal): (DVec2, _) = (ends.starts[0].at, ends.goals[0].0);
        let waypoint = |at, polygon| Waypoint::walked_to(Spot { at, polygon });
        search.hubs.work = 0;
        route.clear();
        if let Some([departure, arrival]) = lookout.round_end(view, &ends.starts, Some(&ends.wanted), Some(ends)) {
            route.extend([waypoint(start, departure), waypoint(goal, arrival)]);
            return true;
        }
        self.note_seen(view, lookout, &mut search.candidates[0]);
        (0..ends.starts.len()).for_each(|start| ends.want(view, ends.starts[start].polygon));
        ends.list_goal_spots(&mut search.goals);
        lookout.round_end(view, &search.goals, Some(&ends.wanted), None);
        self.note_seen(view, lookout, &mut search.candidates[1]);

        if search.candidates[0].len() + search.candidates[1].len() > MANY_CANDIDATES {
            self.rule_out(view, ends, search);
        }
        search.ask_about(usize::MAX);
        let [from, to] = &search.accesses;
        let Some([first, last]) = self.hubs.find(from, to, &mut search.hubs) else { return false };
        route.push(waypoint(goal, search.candidates[1][last].departure));
        for &node in search.hubs.nodes.iter().rev() {
            let (corner, next) = (self.atlas.corners[node as usize], route[route.len() - 1].spot);
            let wall = self.atlas.wall(view, node);
            let departure = view.departure(wall, next);
            route.push(Waypoint { corner: wall.edge, ..waypoint(corner.at, departure) });
        }
        route.push(waypoint(start, search.candidates[0][first].departure));
        route.reverse();
        true
    }

    fn note_seen(&self, view: &View<'_>, lookout: &Lookout, candidates: &mut Vec<Candidate>) {
        candidates.clear();
        for seen in &lookout.seen {
            let Some((corner, length)) = self.atlas.access(view, seen) else { continue };
            let access = (corner, length.saturating_sub(2 * u64::from(seen.is_all_round)));
            candidates.push(Candidate { access, bound: 0, onward: seen.onward, departure: seen.departure });
        }
    }

    /// Drops the corners through which no way can be as short as one through the most promising.
    fn rule_out(&self, view: &View<'_>, ends: &Ends, search: &mut IndexSearch) {
        // The chart numbers the corners as the index does, unless volumes are cut in.
        let chart = view.chart().filter(|_| view.polygons.prints.bare == self.print && !ends.is_on_pinch);
        let (landmarks, line) = (chart.map(|chart| &chart.landmarks), ends.goals[0].0 - ends.starts[0].at);
        let bearings = search.candidates.each_ref().map(|candidates| {
            let lines = candidates.iter().map(|candidate| (candidate.access.0, candidate.access.1 as f64 / PARTS));
            landmarks.map(|landmarks| landmarks.bearings_among(lines))
        });
        for (end, candidates) in search.candidates.iter_mut().enumerate() {
            let (other_end, bearings) = (if end == 0 { line } else { -line }, landmarks.zip(bearings[1 - end]));
            for Candidate { access: (corner, length), bound, onward, .. } in &mut *candidates {
                let least = bearings.map_or(0.0, |(landmarks, bearings)| landmarks.least_between(*corner, &bearings));
                *bound = *length + (max(onward.distance(other_end), least) * PARTS) as i64 as u64;
            }
            for rank in 0..SCOUTS.min(candidates.len()) {
                let best = (rank..candidates.len()).min_by_key(|&position| candidates[position].bound);
                candidates.swap(rank, best.unwrap_or(rank));
            }
        }
        search.ask_about(SCOUTS);
        if let Some(known) = self.hubs.distance(&search.accesses[0], &search.accesses[1], &mut search.hubs) {
            search.candidates.iter_mut().for_each(|list| list.retain(|candidate| candidate.bound <= known + ROUNDING));
        }
    }
}
