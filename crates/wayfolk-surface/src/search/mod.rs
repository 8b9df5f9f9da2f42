//! Path queries.
//!
//! 1. Choose the goal: the nearest allowed place on the start's island.
//! 2. Find a corridor of triangles, by A* (`astar`).
//! 3. Straighten the path, moving the corridor where that shortens it (`straighten` and `strip`).
//! 4. Keep the points at which it turns or folds (`path`).

mod astar;
mod nodes;
mod path;
mod straighten;
mod strip;

use std::ops::ControlFlow;

use wayfolk_core::{DVec3, Outcome, Place, Point, Shortfall};

use self::astar::Search;
pub use self::path::Path;
use self::straighten::Straightener;
use crate::View;

/// A goal on refused ground still counts as reached if allowed ground is only this much farther from it, in body
/// heights.
const GOAL_SLACK: f64 = 1.0 / 16.0;

/// The memory that searches work in. Keep one for each thread: once it has grown, queries allocate nothing.
#[derive(Clone, Debug, Default)]
pub struct Searcher {
    search: Search,
    straightener: Straightener,
    pub(crate) path: Path,
}

impl Searcher {
    /// A searcher that has taken no memory yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The path between two points. It stays in the searcher until the next query.
    pub fn path(&mut self, view: View<'_>, from: impl Point, to: impl Point) -> &Path {
        _ = self.run(view, view.locate(from), to.coordinates(), &mut |_| ControlFlow::Continue(()));
        &self.path
    }

    /// As [`path`](Self::path), from a place. Where pieces touch at that point, it leaves by the place's own.
    pub fn path_from(&mut self, view: View<'_>, from: Place, to: impl Point) -> &Path {
        _ = self.run(view, view.project_to_ground(from), to.coordinates(), &mut |_| ControlFlow::Continue(()));
        &self.path
    }

    /// How many vertices and triangles the last search reached. It asked the rules about those alone, once each.
    pub fn reached(&self) -> usize {
        self.search.nodes.list.len()
    }

    /// `watch` is shown each triangle as it is reached, and can end the search. Then there is no path.
    pub(crate) fn run(
        &mut self,
        view: View<'_>,
        start: Option<Place>,
        to: DVec3,
        watch: &mut dyn FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.path.reset(Outcome::StartOffMap);
        self.search.nodes.list.clear();
        let Some(start) = start else { return ControlFlow::Continue(()) };
        let (goal, mut shortfall) = view.choose_goal(start, to);
        self.search.begin(&view, start, goal);
        let mut shown = 0;
        let mut show_new = |search: &Search| {
            let new = search.nodes.list[std::mem::replace(&mut shown, search.nodes.list.len())..].iter();
            new.filter(|node| node.feature < search.nodes.triangles).try_for_each(|node| watch(node.feature))
        };
        let found = loop {
            show_new(&self.search)?;
            if let ControlFlow::Break(found) = self.search.step(&view) {
                break found.map(|node| (node, goal));
            }
        };
        if found.is_none() && shortfall != Some(Shortfall::Disconnected) {
            shortfall = Some(Shortfall::Filtered);
        }
        // With no path to the goal, go to the nearest triangle that was reached.
        let (last, end) = found.or_else(|| self.search.nearest_reached(&view)).unwrap_or((0, start));
        self.search.corridor(&view, last, &mut self.straightener.strip.corridor);

        let path = &mut self.path;
        let surface = view.surface;
        path.cost = self.straightener.straighten(&view, &mut self.search.nodes, [start, end]);
        for place in self.straightener.strip.places(surface) {
            path.add(surface, place);
        }
        path.outcome = shortfall.map_or(Outcome::Complete, Outcome::Partial);
        path.finish(surface);
        show_new(&self.search)
    }
}

impl View<'_> {
    /// The path between two points, in one call. For many, keep a [`Searcher`].
    pub fn path(self, from: impl Point, to: impl Point) -> Path {
        let mut searcher = Searcher::new();
        searcher.path(self, from, to);
        searcher.path
    }

    /// The place to search for, which is on the start's island, and why that is not the goal itself.
    fn choose_goal(&self, start: Place, to: DVec3) -> (Place, Option<Shortfall>) {
        let surface = self.surface;
        let is_joined = |triangle: u32| surface.islands[triangle as usize] == surface.islands[start.cell() as usize];
        // Most goals are on the surface, and a lookup with a bound opens far fewer boxes.
        let nearest_within = |range| surface.nearest_among(to, range, &mut |_| true);
        let Some(nearest) = nearest_within(surface.tolerance).or_else(|| nearest_within(f64::INFINITY)) else {
            return (start, Some(Shortfall::GoalOffMap));
        };
        let mut counts = |triangle| is_joined(triangle) && self.admits(triangle);
        let goal = if counts(nearest.cell()) {
            Some(nearest)
        } else {
            // The start is on its own island, so the answer is seldom further away than that.
            let ranges = [start.point().distance(to) + surface.tolerance, f64::INFINITY];
            ranges.into_iter().find_map(|range| surface.nearest_among(to, range, &mut counts))
        };
        let goal = goal.unwrap_or(start);
        let least = nearest.point().distance(to);
        let shortfall = match goal.point().distance(to) - least {
            _ if least > self.reach() => Some(Shortfall::GoalOffMap),
            farther if !is_joined(nearest.cell()) && farther > surface.tolerance => Some(Shortfall::Disconnected),
            farther => (farther > GOAL_SLACK * self.reach()).then_some(Shortfall::Filtered),
        };
        (goal, shortfall)
    }
}
