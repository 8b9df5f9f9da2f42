//! Chooses how a route is found, and runs that search.

use super::context::Context;
use super::endpoints::Endpoints;
#[cfg(feature = "accelerators")]
use super::index::IndexSearch;
use super::options::{Method, SearchStatus};
use super::path::Waypoint;
use super::shortest::ShortestSearch;
use super::weighted::astar::{Heuristic, StraightLineOnly, Task, WeightedSearch, WeightedStatus};
use super::weighted::string_pull::StringPuller;
#[cfg(feature = "accelerators")]
use crate::polygons::Spot;
use crate::view::View;

/// Which search is in use.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Algorithm {
    /// None: the route has been written.
    #[default]
    Done,
    Shortest,
    Weighted,
}

/// The working memory of each kind of search, and the route that the last one wrote.
#[derive(Clone, Debug, Default)]
pub(super) struct Searches {
    pub algorithm: Algorithm,
    pub shortest: ShortestSearch,
    pub weighted: WeightedSearch,
    pub puller: StringPuller,
    #[cfg(feature = "accelerators")]
    indexed: IndexSearch,
    /// What was done before either search began, in polygons crossed.
    work_before: u64,
    pub route: Vec<Waypoint>,
}

impl Algorithm {
    pub fn suited_to(context: &Context, method: Method) -> Self {
        if method == Method::Shortest && context.table.is_uniform() { Self::Shortest } else { Self::Weighted }
    }
}

impl Searches {
    pub fn begin(&mut self, view: View<'_>, context: &mut Context, ends: &mut Endpoints, method: Method) {
        self.algorithm = Algorithm::suited_to(context, method);
        self.work_before = 0;
        #[cfg(feature = "accelerators")]
        if self.answer_at_once(view, context, ends) {
            self.algorithm = Algorithm::Done;
            return;
        }
        let view = &view.with_table(&context.table);
        match self.algorithm {
            Algorithm::Shortest => self.shortest.begin(view, ends, (&context.accelerators, &mut context.cache)),
            _ => self.weighted.begin(view, ends),
        }
    }

    /// Tries the straight line and the index, and tells whether one gave the route. If not, the heuristic is ready for
    /// a search.
    #[cfg(feature = "accelerators")]
    fn answer_at_once(&mut self, view: View<'_>, context: &mut Context, ends: &mut Endpoints) -> bool {
        let has_one_goal = ends.goals.len() == 1;
        ends.is_line_blocked = false;
        if has_one_goal && self.walk_straight(&view.with_table(&context.table), context, ends) {
            return true;
        }
        context.set_goals(view, ends);
        if !has_one_goal || self.algorithm != Algorithm::Shortest {
            return false;
        }
        let Context { table, accelerators, cache, .. } = context;
        let is_found = self.indexed.search(&view.with_table(table), ends, (accelerators, cache), &mut self.route);
        self.work_before += self.indexed.work;
        is_found
    }

    /// The straight line is the cheapest path if it is clear, keeps to the cheapest ground, and no link could beat it.
    #[cfg(feature = "accelerators")]
    fn walk_straight(&mut self, view: &View<'_>, context: &Context, ends: &mut Endpoints) -> bool {
        use crate::lattice::TOUCH;
        let start = ends.starts[0];
        let goal = ends.goals[0].at;
        let table = &context.table;
        if view.cost(start.polygon) > table.min_cost || view.cost(ends.goal_polygons[0].polygon) > table.min_cost {
            return false;
        }
        let mut is_cheapest = true;
        let (end, stop) = view.trace(start, goal, TOUCH, &mut |polygon, _| {
            self.work_before += 1;
            is_cheapest &= table.is_uniform() || view.cost(polygon) == table.min_cost;
        });
        let is_clear = stop == crate::query::Stop::Arrived && ends.goals_in(end.polygon).next().is_some();
        // From a vertex where two fans touch, only one was tried, and the line may be clear by the other.
        ends.is_line_blocked = !is_clear && ends.starts.len() == 1;
        // Past a corner of a full turn, a line may go on along either of two storeys, so the route must list that
        // corner. A view for a body with a radius has no such corners.
        let may_be_ambiguous = || {
            view.prepared.class.wall_radius == 0
                && context.accelerators.roadmap.as_ref().is_none_or(|roadmap| roadmap.graph.corners.has_full_turn)
        };
        self.route.clear();
        self.route.extend([start, Spot { at: goal, ..end }].map(Waypoint::walked_to));
        is_clear
            && is_cheapest
            && !may_be_ambiguous()
            && ends.straight_line.bound_from(start.at) >= start.at.distance(goal)
    }

    pub fn run(&mut self, view: View<'_>, context: &mut Context, ends: &Endpoints, budget: u64) -> SearchStatus {
        let Context { table, accelerators, cache, .. } = context;
        let view = &view.with_table(table);
        #[cfg(feature = "build")]
        if let Some(landmarks) =
            accelerators.cost_landmarks.as_deref().filter(|_| self.algorithm == Algorithm::Weighted)
        {
            let heuristic = super::landmarks::costs::CostHeuristic {
                landmarks,
                tiles: &accelerators.tiles,
                heuristic: &mut cache.heuristic,
            };
            return self.run_weighted(Task { view, ends, limit: f64::INFINITY, heuristic, escape: None }, budget);
        }
        match self.algorithm {
            Algorithm::Done => SearchStatus::Found(0),
            Algorithm::Shortest => self.shortest.run(view, ends, (accelerators, cache), budget, &mut self.route),
            Algorithm::Weighted => self.run_weighted(
                Task { view, ends, limit: f64::INFINITY, heuristic: StraightLineOnly, escape: None },
                budget,
            ),
        }
    }

    pub fn run_weighted(&mut self, mut task: Task<'_, impl Heuristic>, budget: u64) -> SearchStatus {
        match self.weighted.run(&mut task, budget) {
            WeightedStatus::InProgress => SearchStatus::InProgress,
            WeightedStatus::Exhausted => SearchStatus::Exhausted,
            WeightedStatus::Arrived { label, goal, end } => {
                self.puller.write_route(task.view, &self.weighted, label, end, false, &mut self.route);
                SearchStatus::Found(goal)
            }
        }
    }

    /// In the units of `Map::work`.
    pub fn work(&self) -> u64 {
        /// What a step of each search was measured to take, with its share of making the path.
        const SHORTEST_QUARTERS: u64 = 5;
        const WEIGHTED_STEP: u64 = 6;
        self.work_before
            + match self.algorithm {
                Algorithm::Done => 0,
                Algorithm::Shortest => self.shortest.work * SHORTEST_QUARTERS / 4,
                Algorithm::Weighted => WEIGHTED_STEP * self.weighted.work,
            }
    }
}
