//! A grid as the ground that agents walk on. A place's cell is numbered row by row, in the grid for its body.

use glam::{DVec2, DVec3, IVec2};
use wayfolk_core::map::Features;
use wayfolk_core::math::{min, xz};
use wayfolk_core::way::LoadError;
use wayfolk_core::{Body, BodyError, Map, Outcome, Place, Shortfall, Traveler};

use crate::slide::{SKIN, SlideEnd};
use crate::walls::DIRECTIONS;
use crate::window::Window;
use crate::{Grid, PathOptions, Searcher};

/// However fast an agent is, it looks no more cells than this around it for walls.
const MAX_WALL_RANGE: f64 = 16.0;
/// In the units of [`Map::work`]: a query apart from its search, and a node or a cell of the path, without and with costs.
const QUERY_WORK: u64 = 24;
const STEP_WORK: u64 = 2;
const WEIGHTED_STEP_WORK: u64 = 3;

impl Grid {
    fn place(&self, point: DVec2, cell: IVec2) -> Place {
        Place::new(point, self.frame.window().index(cell) as u32)
    }

    /// The point itself if it is walkable, and otherwise the centre of the nearest cell that is.
    fn place_near(&self, point: DVec3, radius: f64) -> Option<Place> {
        let grid_pos = self.frame.to_grid(point);
        let cell = self.fallback(grid_pos, radius, |_| true)?;
        let point = if self.frame.cell_at(grid_pos) == Some(cell) { xz(point) } else { self.frame.center(cell) };
        Some(self.place(point, cell))
    }

    fn are_joined(&self, from: DVec3, to: DVec3) -> bool {
        let island = |point| self.island(self.nearest_walkable(point, PathOptions::default().fallback_radius)?);
        island(to).is_some() && island(to) == island(from)
    }
}

impl Map for Grid {
    type Scratch = Searcher;

    /// It fits in a cell.
    fn default_body(&self) -> Body {
        let usual = Body::default();
        let cell = self.cell_size() as f32;
        Body::new(usual.radius * cell, usual.height * cell)
    }

    fn prepare(&mut self, body: Body) -> Result<(), BodyError> {
        self.prepare_radius(body.radius)
    }

    fn check(&self, body: Body) -> Result<(), BodyError> {
        self.for_radius(body.radius).map(drop)
    }

    fn locate(&self, traveler: Traveler<'_>, point: DVec3) -> Option<Place> {
        let grid = self.for_radius(traveler.body.radius).ok()?;
        grid.place_near(point, grid.fallback_reach(&PathOptions::default()))
    }

    fn nearest(&self, traveler: Traveler<'_>, point: DVec3) -> Option<Place> {
        self.for_radius(traveler.body.radius).ok()?.place_near(point, f64::INFINITY)
    }

    fn plan(
        &self,
        searcher: &mut Searcher,
        traveler: Traveler<'_>,
        from: Place,
        to: DVec3,
        route: &mut Vec<Place>,
    ) -> Outcome {
        route.clear();
        let Ok(grid) = self.for_radius(traveler.body.radius) else { return Outcome::StartOffMap };
        let path = searcher.path(grid, from, to, &PathOptions { or_nearest: true, ..PathOptions::default() });
        let place = |&point| Some(grid.place(point, grid.cell_at(point)?.into()));
        route.extend(path.points().iter().filter_map(place));
        match path.outcome() {
            // An agent counts the end of a `GoalOffMap` path as arrival. So that outcome is kept only for a goal with a
            // walkable cell near it.
            Outcome::Partial(Shortfall::GoalOffMap) if self.locate(traveler, to).is_some() => path.outcome(),
            Outcome::Partial(_) if grid.span > 1 && self.are_joined(from.point(), to) => {
                Outcome::Partial(Shortfall::TooNarrow)
            }
            Outcome::Partial(_) => Outcome::Partial(Shortfall::Disconnected),
            outcome => outcome,
        }
    }

    /// Smoothing looks at each cell of the path.
    fn work(&self, searcher: &Searcher) -> u64 {
        let step = if self.costs.is_uniform() { STEP_WORK } else { WEIGHTED_STEP_WORK };
        QUERY_WORK + step * (searcher.last_path().expanded() + searcher.last_path().cells().len() as u64)
    }

    fn planned_cost(&self, searcher: &Searcher) -> Option<f64> {
        Some(searcher.last_path().cost())
    }

    fn slide(&self, traveler: Traveler<'_>, from: Place, displacement: DVec3) -> Place {
        let Ok(grid) = self.for_radius(traveler.body.radius) else { return from };
        let start = grid.frame.to_grid(from);
        let along = xz(displacement) / grid.cell_size();
        let Some(cell) = grid.frame.cell_at(start).filter(|&cell| grid.walls.is_open(cell) && along.is_finite()) else {
            return from;
        };
        // A path may run along the edge of a dear cell, or between two at a corner. So the limit acts only on a step that
        // enters one, or that a wall may turn into one.
        let stays_in_cheap_cell = || {
            traveler.max_cost != f32::INFINITY
                && grid.cost(cell.into()) <= traveler.max_cost
                && grid.frame.cell_at(start + along) == Some(cell)
        };
        let is_free = || {
            grid.is_line_clear(start, start + along)
                && grid.share_to_dear(start, start + along, traveler.max_cost).is_none()
        };
        let limit =
            if stays_in_cheap_cell() { None } else { grid.cost_limit(traveler.max_cost, start).filter(|_| !is_free()) };
        let cell = limit.and_then(|_| grid.cheapest_at(start)).unwrap_or(cell);
        let SlideEnd { cell, grid_pos, has_hit } = grid.slide_from(cell, start, along, limit);
        let point = if has_hit { grid.frame.to_world(grid_pos) } else { xz(from.point() + displacement) };
        // Rounding may leave the point just over its cell's edge. If so, it is nudged toward the centre.
        let is_inside = grid.cell_at(point) == Some(cell.into());
        grid.place(if is_inside { point } else { point + (grid.frame.center(cell) - point) * 1e-5 }, cell)
    }

    fn is_clear(&self, traveler: Traveler<'_>, from: Place, to: DVec3) -> bool {
        let Ok(grid) = self.for_radius(traveler.body.radius) else { return false };
        let (start, end) = (grid.frame.to_grid(from), grid.frame.to_grid(to));
        grid.is_line_clear(start, end) && grid.share_to_dear(start, end, traveler.max_cost).is_none()
    }

    fn cast(&self, traveler: Traveler<'_>, from: Place, to: DVec3) -> DVec3 {
        let Ok(grid) = self.for_radius(traveler.body.radius) else { return from.point() };
        let (start, end) = (grid.frame.to_grid(from), grid.frame.to_grid(to));
        let to_wall = (!grid.is_line_clear(start, end)).then(|| grid.share_to_wall(start, end));
        let to_dear = grid.share_to_dear(start, end, traveler.max_cost);
        match to_wall.into_iter().chain(to_dear).reduce(min).map(|share| share - SKIN / start.distance(end)) {
            None => to,
            Some(share) if share > 0.0 => from.point().lerp(to, share),
            Some(_) => from.point(),
        }
    }

    fn walls_near(
        &self,
        _: &mut Searcher,
        traveler: Traveler<'_>,
        place: Place,
        range: f64,
        walls: &mut Vec<[DVec2; 2]>,
    ) {
        let Ok(grid) = self.for_radius(traveler.body.radius) else { return };
        let grid_pos = grid.frame.to_grid(place);
        let reach = min(range / grid.cell_size(), MAX_WALL_RANGE);
        let limit = grid.cost_limit(traveler.max_cost, grid_pos);
        let window = grid.frame.window_over([grid_pos - reach, grid_pos + reach]);
        // Most rows have no wall in or beside them, which bit scans tell.
        let has_walls =
            |row: &Window| limit.is_some() || !grid.walls.is_all_open(Window::between(row.low - 1, row.high() + 1));
        if !has_walls(&window) {
            return;
        }
        let rows = (0..window.size.y).map(|z| Window { low: window.low + IVec2::Y * z, size: window.size.with_y(1) });
        for cell in rows.filter(has_walls).flat_map(Window::cells).filter(|&at| grid.can_enter(at, limit)) {
            for direction in DIRECTIONS.into_iter().filter(|&direction| !grid.can_enter(cell + direction, limit)) {
                let middle = cell.as_dvec2() + (direction.as_dvec2() + 1.0) / 2.0;
                let half = direction.perp().as_dvec2() / 2.0;
                walls.push([middle - half, middle + half].map(|end| grid.frame.to_world(end)));
            }
        }
    }

    fn revision(&self) -> u64 {
        self.revision
    }

    #[inline]
    fn features(&self) -> Features<'_> {
        let mut features = Features::default();
        features.costs = (!self.costs.is_uniform()).then_some(self);
        features.edits = Some(self);
        features.wall_margin = Some(self);
        features.occluder = Some(self);
        features
    }

    fn base_hash(&self) -> u64 {
        self.hash_base()
    }

    fn save_changes(&self) -> Vec<u8> {
        self.write_changes()
    }

    fn restore_changes(&mut self, changes: &[u8]) -> Result<(), LoadError> {
        self.read_changes(changes)
    }

    fn carry_over_changes(&mut self, changes: &[u8]) -> Result<(), LoadError> {
        self.carry_over(changes)
    }
}
