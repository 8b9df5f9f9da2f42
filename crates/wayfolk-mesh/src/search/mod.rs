//! Path queries: settles the ends and the outcome, runs one of the two searches, and shapes the result.

mod cones;
#[cfg(feature = "costs")]
mod corridor;
mod ends;
#[cfg(feature = "guides")]
mod guides;
mod path;
#[cfg(feature = "costs")]
mod prices;
mod reachable;
mod shortest;
#[cfg(feature = "costs")]
mod tighten;

use glam::DVec3;
use wayfolk_core::{Outcome, Place, Point, Shortfall, StableHasher};

use self::ends::Ends;
#[cfg(feature = "guides")]
pub(crate) use self::guides::Guides;
pub use self::path::Path;
use self::path::Waypoint;
pub(crate) use self::reachable::Reachable;
use self::shortest::ShortestSearch;
use crate::Workers;
use crate::query::{Reach, Visited};
use crate::view::View;

/// How a path is searched for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// The shortest path in plan, whatever the polygons. If areas have costs, one that is close to the cheapest.
    #[default]
    Shortest,
    /// A* over polygons, pulled tight within the corridor that it finds. It may be a little longer.
    #[cfg(feature = "costs")]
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
///
/// ```
/// # use wayfolk_mesh::{PathOptions, Searcher};
/// # let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 10.0], [10.0, 0.0, 10.0], [10.0, 0.0, 0.0]];
/// # let yard = wayfolk_core::Level::from_triangles(&corners, &[[0, 1, 2], [0, 2, 3]])?;
/// # let (mut mesh, _) = wayfolk_mesh::NavMesh::from_triangles(&yard, &Default::default())?;
/// let (mut searcher, exits) = (Searcher::new(), [[9.0, 9.0], [1.0, 5.0]]);
/// let path = searcher.path_to_nearest(mesh.view(), [1.0, 1.0], &exits, &PathOptions::default());
/// assert_eq!((path.goal(), path.length()), (Some(1), 4.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Searcher {
    pub(crate) visited: Visited,
    ends: Ends,
    shortest: ShortestSearch,
    /// In use in place of `shortest`, if the flag says so.
    #[cfg(feature = "costs")]
    corridor: (corridor::CorridorSearch, bool),
    #[cfg(feature = "guides")]
    guided: guides::GuidedSearch,
    options: PathOptions,
    is_searching: bool,
    /// What [`begin`](Self::begin) was given: the identity of the view, the start, and the goals.
    begun: (u64, DVec3, Vec<DVec3>),
    route: Vec<Waypoint>,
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
        let start = view.locate_within(from, options.reach.unwrap_or(view.reach()));
        self.set_up(view, start, true, &mut goals.iter().map(|goal| goal.coordinates()), options);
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
        (self.begun.1, self.options) = (from.coordinates(), *options);
        self.begun.2.clear();
        self.begun.2.extend(goals.iter().map(|goal| goal.coordinates()));
        self.begin_again(view);
    }

    /// Works on the search that was begun, crossing about `budget` polygons. It gives the path once there is one,
    /// and none while there is more to do. The result does not depend on the budgets.
    ///
    /// If the mesh has changed, or the view or its filter is another, the search begins again on it.
    pub fn resume(&mut self, view: View<'_>, budget: u32) -> Option<&Path> {
        if self.is_searching && self.begun.0 != view.identity() {
            self.begin_again(view);
        }
        self.run(view, budget.into());
        (!self.is_searching).then_some(&self.path)
    }

    /// What the last search cost, with a share for finding its ends.
    pub(crate) fn work(&self) -> u64 {
        const ENDS: u64 = 20;
        match self.path.outcome() {
            Outcome::StartOffMap => ENDS,
            #[cfg(feature = "costs")]
            _ if self.corridor.1 => ENDS + self.corridor.0.work(),
            #[cfg(feature = "guides")]
            _ => ENDS + self.shortest.work + self.guided.work,
            #[cfg(not(feature = "guides"))]
            _ => ENDS + self.shortest.work,
        }
    }

    fn begin_again(&mut self, view: View<'_>) {
        let (options, (_, from, goals)) = (self.options, std::mem::take(&mut self.begun));
        let start = view.locate_within(from, options.reach.unwrap_or(view.reach()));
        self.set_up(view, start, true, &mut goals.iter().copied(), &options);
        self.begun = (view.identity(), from, goals);
    }

    fn set_up(
        &mut self,
        view: View<'_>,
        start: Option<Place>,
        is_located: bool,
        goals: &mut dyn Iterator<Item = DVec3>,
        options: &PathOptions,
    ) {
        (self.options, self.is_searching) = (*options, false);
        // A place that the view has just given needs no check.
        self.ends.located = [start.filter(|_| is_located), None];
        let Some(start) = start.and_then(|place| if is_located { Some(view.as_spot(place)) } else { view.spot(place) })
        else {
            return self.path.reset(Outcome::StartOffMap);
        };
        let reach = options.reach.unwrap_or(view.reach());
        self.ends.set_start(view, start, is_located, &mut self.visited);
        let shortfall = self.ends.set_goals(view, goals, reach, &mut self.visited);
        self.path.reset(shortfall.map_or(Outcome::Complete, Outcome::Partial));
        self.is_searching = true;
        #[cfg(feature = "costs")]
        {
            self.corridor.1 = options.method == Method::Corridor || view.least_price().is_some();
            if self.corridor.1 {
                return self.corridor.0.begin(&view, &self.ends, options.method == Method::Shortest);
            }
        }
        #[cfg(feature = "guides")]
        if self.guided.begin(&view, &mut self.ends, &mut self.route) {
            (self.is_searching, self.shortest.work) = (false, 0);
            return self.path.fill(view, &mut self.route, self.ends.number_of(0), &self.ends.located, &self.options);
        }
        self.shortest.begin(&view, &self.ends);
    }

    fn run(&mut self, view: View<'_>, budget: u64) {
        if !std::mem::take(&mut self.is_searching) {
            return;
        }
        match self.search(view, budget) {
            Progress::Paused => self.is_searching = true,
            Progress::Found(goal) => {
                self.path.fill(view, &mut self.route, self.ends.number_of(goal), &self.ends.located, &self.options)
            }
            // The parts promise a way, so only a file whose polygons fold over each other gets here.
            Progress::Exhausted => {
                self.path.reset(Outcome::Partial(Shortfall::Disconnected));
                self.route.clear();
                self.route.push(Waypoint::walked_to(self.ends.starts[0]));
                self.path.fill(view, &mut self.route, None, &self.ends.located, &self.options);
            }
        }
    }

    fn search(&mut self, view: View<'_>, budget: u64) -> Progress {
        #[cfg(feature = "costs")]
        if let (corridor, true) = &mut self.corridor {
            return corridor.run(&view, &self.ends, budget, &mut self.route);
        }
        self.shortest.run(&view, &self.ends, budget, &mut self.route)
    }
}

impl View<'_> {
    /// A hash of all that a paused search relies on.
    fn identity(self) -> u64 {
        let mut hasher = StableHasher::default();
        for number in [self.polygons.identity, self.mesh.revision, self.name_count() as u64] {
            hasher.integer(number);
        }
        self.filter.hash_into(&mut hasher);
        hasher.finish()
    }

    /// Whether a path leads from one place to another. It takes no search, but with links, closed doors or a filter it
    /// takes memory, and time in proportion to the tiles that can be reached.
    pub fn is_reachable(self, from: Place, to: Place) -> bool {
        let Some((from, to)) = self.spot(from).zip(self.spot(to)) else { return false };
        let is_in_group = self.polygons.group_of(from.polygon) == self.polygons.group_of(to.polygon);
        let is_settled = if is_in_group { !self.has_bars() } else { self.polygons.exit_count == 0 };
        if is_settled {
            return is_in_group;
        }
        let mut reachable = Reachable::default();
        reachable.begin(&self, &[from]);
        reachable.reaches(&self, to.polygon)
    }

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
