//! Path queries: settles the ends and the outcome, runs one of the two searches, and shapes the result.

mod corridor;
mod ends;
mod funnel;
mod path;
mod shortest;

use glam::DVec3;
use wayfolk_core::{Outcome, Place, Point, Shortfall};

use self::corridor::CorridorSearch;
use self::ends::Ends;
pub use self::path::Path;
use self::shortest::ShortestSearch;
use crate::Workers;
use crate::query::{Reach, Visited};
use crate::view::{Spot, View};

/// How a path is searched for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// The shortest path in plan, whatever the polygons.
    #[default]
    Shortest,
    /// A* over polygons, pulled tight within the corridor that it finds. It may be a little longer.
    Corridor,
}

/// What is asked of a path.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PathOptions {
    /// How to search.
    pub method: Method,
    /// Add a point wherever the slope of the ground changes.
    pub follow_ground: bool,
    /// Fill in [`Path::polygons`].
    pub list_polygons: bool,
    /// How far from the mesh the ends may be; by default, [`View::reach`].
    pub reach: Option<Reach>,
}

/// Where a search stands after some work.
enum Progress {
    Paused,
    /// The route to the goal with this number has been written.
    Found(u32),
    Exhausted,
}

/// The memory that searches work in. Keep one for each thread: once it has grown, queries allocate nothing.
#[derive(Clone, Debug, Default)]
pub struct Searcher {
    pub(crate) visited: Visited,
    ends: Ends,
    shortest: ShortestSearch,
    corridor: CorridorSearch,
    options: PathOptions,
    /// While a search is under way, the identity of its view.
    searching: Option<u64>,
    route: Vec<Spot>,
    path: Path,
}

impl Searcher {
    /// A searcher that has taken no memory yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The path between two points. It stays in the searcher until the next query.
    pub fn path(&mut self, view: View<'_>, from: impl Point, to: impl Point, options: &PathOptions) -> &Path {
        self.path_to_nearest(view, from, &[to], options)
    }

    /// The path to whichever goal is nearest by walking, in one search. [`Path::goal`] tells which it is.
    pub fn path_to_nearest(
        &mut self,
        view: View<'_>,
        from: impl Point,
        goals: &[impl Point],
        options: &PathOptions,
    ) -> &Path {
        self.begin(view, from, goals, options);
        self.run(view, u64::MAX);
        &self.path
    }

    /// As [`path`](Self::path), from a place. Where two floors touch at that point, it leaves by the place's own.
    pub fn path_from(&mut self, view: View<'_>, from: Place, to: impl Point, options: &PathOptions) -> &Path {
        self.set_up(view, Some(from), false, &mut [to.coordinates()].into_iter(), options);
        self.run(view, u64::MAX);
        &self.path
    }

    /// Sets up a search that [`resume`](Self::resume) carries out a little at a time.
    pub fn begin(&mut self, view: View<'_>, from: impl Point, goals: &[impl Point], options: &PathOptions) {
        let start = view.locate_within(from, options.reach.unwrap_or(view.reach()));
        self.set_up(view, start, true, &mut goals.iter().map(|goal| goal.coordinates()), options);
    }

    /// Works on the search that was begun, crossing about `budget` polygons. It gives the path once there is one,
    /// and none while there is more to do. The result does not depend on the budgets.
    ///
    /// Given another view than the search began on, it ends the search with the outcome `StartOffMap`.
    pub fn resume(&mut self, view: View<'_>, budget: u32) -> Option<&Path> {
        self.run(view, budget.into());
        self.searching.is_none().then_some(&self.path)
    }

    fn set_up(
        &mut self,
        view: View<'_>,
        start: Option<Place>,
        across_pinches: bool,
        goals: &mut dyn Iterator<Item = DVec3>,
        options: &PathOptions,
    ) {
        (self.options, self.searching) = (*options, None);
        let Some(start) = start.and_then(|place| view.spot(place)) else {
            return self.path.reset(Outcome::StartOffMap);
        };
        let reach = options.reach.unwrap_or(view.reach());
        self.ends.set_start(view, start, across_pinches, &mut self.visited);
        let shortfall = self.ends.set_goals(view, goals, reach, &mut self.visited);
        self.path.reset(shortfall.map_or(Outcome::Complete, Outcome::Partial));
        self.searching = Some(view.polygons.identity);
        match options.method {
            Method::Shortest => self.shortest.begin(view.polygons, &self.ends),
            Method::Corridor => self.corridor.begin(view.polygons, &self.ends),
        }
    }

    fn run(&mut self, view: View<'_>, budget: u64) {
        let Some(identity) = self.searching.take() else { return };
        if identity != view.polygons.identity {
            return self.path.reset(Outcome::StartOffMap);
        }
        let progress = match self.options.method {
            Method::Shortest => self.shortest.run(view.polygons, &self.ends, budget, &mut self.route),
            Method::Corridor => self.corridor.run(view.polygons, &self.ends, budget, &mut self.route),
        };
        match progress {
            Progress::Paused => self.searching = Some(identity),
            Progress::Found(goal) => self.path.fill(view, &mut self.route, self.ends.number_of(goal), &self.options),
            // The groups promise a way, so only a file whose polygons fold over each other gets here.
            Progress::Exhausted => {
                self.path.reset(Outcome::Partial(Shortfall::Disconnected));
                self.route.clear();
                self.route.push(self.ends.starts[0]);
                self.path.fill(view, &mut self.route, None, &self.options);
            }
        }
    }
}

impl View<'_> {
    /// The shortest path between two points, in one call. For many, keep a [`Searcher`].
    pub fn path(self, from: impl Point, to: impl Point) -> Path {
        let mut searcher = Searcher::new();
        searcher.path(self, from, to, &PathOptions::default());
        searcher.path
    }

    /// The path for each pair of points, in order, found on `threads` threads; 0 means one for each core.
    pub fn paths<P: Point + Sync>(self, queries: &[(P, P)], options: &PathOptions, threads: usize) -> Vec<Path> {
        Workers::new(threads).map(queries.len(), |searcher: &mut Searcher, query| {
            let (from, to) = queries[query];
            searcher.path(self, from, to, options).clone()
        })
    }
}
