//! The searcher, which runs a path query from end to end.

use glam::DVec3;
use wayfolk_core::{Outcome, Place, Point, Shortfall, Workers};

use super::context::{Context, Contexts};
use super::dispatch::Searches;
use super::endpoints::{Endpoints, Located};
use super::escape::Escape;
use super::options::{PathOptions, SearchStatus};
use super::path::{Path, Waypoint};
use super::reachable::Reachable;
use super::slices::state::SlicedSearch;
use crate::polygons::Spot;
use crate::view::View;
use crate::visited::Visited;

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
    pub(super) ends: Endpoints,
    pub(super) contexts: Contexts,
    pub(super) searches: Searches,
    pub(super) sliced: SlicedSearch,
    escape: Escape,
    pub(crate) path: Path,
}

/// Where a path is to begin.
#[derive(Clone, Copy, Debug)]
pub(super) enum Start {
    Point(DVec3),
    /// Where two storeys touch at its point, the path starts on the place's own.
    Place(Place),
}

impl Start {
    fn point(self) -> DVec3 {
        match self {
            Self::Point(point) => point,
            Self::Place(place) => place.point(),
        }
    }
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
        let goals = &mut goals.iter().map(|goal| goal.coordinates());
        self.answer(view, Start::Point(from.coordinates()), goals, options)
    }

    /// As [`path`](Self::path), from a place. Where two storeys touch at that point, it leaves by the place's own.
    pub fn path_from(&mut self, view: View<'_>, from: Place, to: impl Point, options: &PathOptions) -> &Path {
        self.answer(view, Start::Place(from), &mut [to.coordinates()].into_iter(), options)
    }

    /// The work of the last search, in the units of `Map::work`.
    pub(crate) fn work(&self) -> u64 {
        /// Locating the two ends takes about this much.
        const ENDS: u64 = 12;
        ENDS + if self.path.outcome() == Outcome::StartOffMap { 0 } else { self.searches.work() }
    }

    fn answer(
        &mut self,
        view: View<'_>,
        start: Start,
        goals: &mut dyn Iterator<Item = DVec3>,
        options: &PathOptions,
    ) -> &Path {
        self.sliced.stop();
        if self.set_ends(view, start, goals, options) {
            let context = self.contexts.first();
            self.searches.begin(view, context, &mut self.ends, options.method);
            let status = self.searches.run(view, context, &self.ends, u64::MAX);
            self.finish(view, status, options);
        }
        &self.path
    }

    /// Fetches the view's context, locates the ends and decides the outcome. It is false if no search is needed.
    pub(super) fn set_ends(
        &mut self,
        view: View<'_>,
        start: Start,
        goals: &mut dyn Iterator<Item = DVec3>,
        options: &PathOptions,
    ) -> bool {
        let Context { table, .. } = self.contexts.get(&view);
        let (view, reach) = (view.with_table(table), options.reach.unwrap_or(view.reach()));
        let locate = |view: View<'_>| match start {
            Start::Point(point) => view.locate_within(point, reach).map(|place| (view.as_spot(place), Some(place))),
            Start::Place(place) => view.spot(place).map(|spot| (spot, None)),
        };
        let mut found = locate(view);
        self.escape.route.clear();
        self.escape.goals.clear();
        // If the filter moved the start or left it nowhere to stand, it may be in forbidden ground, and must escape
        // first.
        let is_moved = |(spot, _): (Spot, _)| spot.at.distance_squared(view.to_lattice(start.point())) > 1.0;
        if table.has_blocked_ground
            && !view.filter.admits_all()
            && found.is_none_or(is_moved)
            && let Some((inside, _)) = locate(view.unfiltered()).filter(|(inside, _)| !view.admits(inside.polygon))
        {
            self.escape.goals.extend(&mut *goals);
            let Some(outside) = self.escape.find(&view, inside, reach, (&mut self.searches, &mut self.ends)) else {
                self.path.reset(Outcome::Partial(Shortfall::Filtered));
                self.path.fill(view.unfiltered(), &mut self.escape.route, None, &Default::default(), options);
                return false;
            };
            found = Some((outside, None));
        }
        let Some((spot, place)) = found else {
            self.path.reset(Outcome::StartOffMap);
            return false;
        };
        self.ends.located = Located { start: place, goal: None };
        self.ends.set_start(view, spot, place.is_some(), &mut self.visited);
        let goals = &mut self.escape.goals.iter().copied().chain(goals);
        let shortfall = self.ends.set_goals(view, goals, reach, &mut self.visited);
        self.path.reset(shortfall.map_or(Outcome::Complete, Outcome::Partial));
        true
    }

    /// Makes the path of the route that a search has written.
    pub(super) fn finish(&mut self, view: View<'_>, status: SearchStatus, options: &PathOptions) {
        let view = view.with_table(&self.contexts.first().table);
        let route = &mut self.searches.route;
        let goal = if let SearchStatus::Found(goal) = status {
            self.ends.number_of(goal)
        } else {
            // The goal was found to be reachable, so only a file whose polygons fold over each other gets here.
            self.path.reset(Outcome::Partial(Shortfall::Disconnected));
            route.clear();
            route.push(Waypoint::walked_to(self.ends.starts[0]));
            None
        };
        // Put the escape from forbidden ground in front.
        if let Some(escape) = self.escape.route.last_mut() {
            escape.spot = route[0].spot;
            self.escape.route.extend_from_slice(&route[1..]);
            return self.path.fill(view.unfiltered(), &mut self.escape.route, goal, &self.ends.located, options);
        }
        self.path.fill(view, route, goal, &self.ends.located, options);
    }
}

impl View<'_> {
    /// Whether a path leads from one place to another. It takes no search, but with links, closed doors or a filter it
    /// takes memory, and time in proportion to the tiles that can be reached.
    pub fn is_reachable(self, from: Place, to: Place) -> bool {
        let Some((from, to)) = self.spot(from).zip(self.spot(to)) else { return false };
        let is_in_group = self.polygons.group_of(from.polygon) == self.polygons.group_of(to.polygon);
        let is_settled = if is_in_group { !self.has_blocked_ground() } else { self.polygons.link_count == 0 };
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
        self.paths_on(queries, options, &Workers::pool(if queries.len() > 1 { threads } else { 1 }))
    }

    /// As [`paths`](Self::paths), on threads that outlast the call, such as the host's own.
    pub fn paths_on<P: Point + Sync>(self, queries: &[(P, P)], options: &PathOptions, workers: &Workers) -> Vec<Path> {
        workers.map(queries.len(), |searcher: &mut Searcher, query| {
            let (from, to) = queries[query];
            searcher.path(self, from, to, options).clone()
        })
    }
}
