//! Says why a body cannot stand at a point of a grid, or cannot get from one point to another.

use std::collections::VecDeque;

use glam::{DVec2, DVec3, IVec2};
use wayfolk_core::{BodyError, Cause, Explain, Explanation, Point, Traveler};

use crate::walls::DIRECTIONS;
use crate::{Grid, PathOptions, Searcher};

/// In place of a direction: a cell that the search has not reached, and the cell where it began.
const UNREACHED: u8 = 4;
const START: u8 = 5;

impl Grid {
    /// Why a body of this radius cannot stand at a point; none if it can. The radius need not be prepared.
    pub fn why_at(&self, point: impl Point, radius: impl Into<f64>) -> Result<Option<Explanation>, BodyError> {
        let point = point.coordinates().with_y(0.0);
        let span = self.span_for(radius.into())?;
        let fits = |grid: &Self| grid.cell_at(point).is_some_and(|cell| grid.is_walkable(cell));
        let cause = match self.cell_at(point) {
            None => Cause::NoGround,
            Some(_) if !fits(self) => Cause::InsideSolid,
            Some(_) if self.with_span(span, fits) => return Ok(None),
            Some(_) => Cause::TooNearWall,
        };
        let radius = (cause == Cause::TooNearWall).then(|| self.radius_of(self.widest_that(span, fits)));
        Ok(Some(Explanation::new(cause, point).with_size(radius, None)))
    }

    /// Why no path leads from one point to another for a body of this radius; none if one does. If an end has no
    /// walkable cell near it, it is the answer of [`why_at`](Self::why_at) for that end.
    pub fn why_between(
        &self,
        from: impl Point,
        to: impl Point,
        radius: impl Into<f64>,
    ) -> Result<Option<Explanation>, BodyError> {
        let ends = [from.coordinates(), to.coordinates()];
        let radius = radius.into();
        let span = self.span_for(radius)?;
        let cells = |grid: &Self| {
            ends.map(|end| grid.nearest_walkable(end, grid.fallback_reach(&PathOptions::default()) as u32))
        };
        let connects = |grid: &Self| matches!(cells(grid), [Some(a), Some(b)] if grid.island(a) == grid.island(b));
        let (is_joined, own_cells) = self.with_span(span, |grid| (connects(grid), cells(grid)));
        if is_joined {
            return Ok(None);
        }
        let ([Some(start), Some(goal)], [Some(_), Some(_)]) = (cells(self), own_cells) else {
            return self.why_at(ends[usize::from(own_cells[0].is_some())], radius);
        };
        if !connects(self) {
            return Ok(Some(self.thinnest_wall(start.into(), goal.into())));
        }
        // A narrower body gets through. Take the path of the widest that does, and find where a body one cell wider is
        // cut off from its own island along it.
        let passing = self.widest_that(span, connects);
        let options = PathOptions { smooth: false, ..PathOptions::default() };
        let path =
            self.with_span(passing, |grid| Searcher::new().path(grid, ends[0], ends[1], &options).points().to_vec());
        let at = self.with_span(passing + 1, |grid| {
            let own = cells(grid)[0].and_then(|cell| grid.island(cell));
            let island_by = |point: &DVec2| grid.island(grid.nearest_walkable(*point, 1)?);
            let beyond = path.iter().position(|point| island_by(point).is_some_and(|island| Some(island) != own));
            let before = &path[..beyond.unwrap_or(path.len())];
            let last = before.iter().rposition(|point| island_by(point).is_some()).unwrap_or(0);
            path.get(last + 1).or(path.last()).map_or(ends[0], |point| point.coordinates())
        });
        Ok(Some(Explanation::new(Cause::TooNarrow, at).with_size(Some(self.radius_of(passing)), None)))
    }

    fn radius_of(&self, span: i32) -> f32 {
        Explanation::round_for_display(f64::from(span) * self.cell_size() / 2.0, false)
    }

    /// Bisects for a span below `failing` whose grid passes `test`, while the next span's does not. Span 1 must pass.
    fn widest_that(&self, mut failing: i32, test: impl Fn(&Self) -> bool) -> i32 {
        let mut passing = 1;
        while passing + 1 < failing {
            let middle = passing.midpoint(failing);
            if self.with_span(middle, &test) {
                passing = middle;
            } else {
                failing = middle;
            }
        }
        passing
    }

    /// The first wall on the path that goes through the fewest wall cells. It is a breadth-first search in layers: all
    /// the open cells that can be reached, then one more cell into the walls, and so on.
    fn thinnest_wall(&self, start: IVec2, goal: IVec2) -> Explanation {
        let window = self.frame.window();
        let mut steps = vec![UNREACHED; window.area()];
        let mut pending = VecDeque::from([start]);
        steps[window.index(start)] = START;
        // The next layer. Both queues are first in, first out, so that the path through a wall is also a short one.
        let mut walls = VecDeque::new();
        while steps[window.index(goal)] == UNREACHED {
            if pending.is_empty() {
                std::mem::swap(&mut pending, &mut walls);
            }
            let Some(cell) = pending.pop_front() else { break };
            for (step, next) in (0..).zip(DIRECTIONS.map(|step| cell + step)).filter(|&(_, next)| window.contains(next))
            {
                if steps[window.index(next)] == UNREACHED {
                    steps[window.index(next)] = step;
                    let queue = if self.walls.is_open(next) { &mut pending } else { &mut walls };
                    queue.push_back(next);
                }
            }
        }
        let back = |&cell: &IVec2| Some(cell - *DIRECTIONS.get(usize::from(steps[window.index(cell)]))?);
        let mut path: Vec<_> = std::iter::successors(Some(goal), back).collect();
        path.reverse();
        let wall = path.iter().position(|&cell| !self.walls.is_open(cell)).unwrap_or(1);
        let beyond = path[wall..].iter().find(|&&cell| self.walls.is_open(cell));
        let point = |&cell: &IVec2| -> DVec3 { self.frame.center(cell).coordinates() };
        Explanation::new(Cause::Gap, point(&path[wall - 1])).with_beyond(beyond.map(point))
    }
}

impl Explain for Grid {
    fn explain(&self, traveler: Traveler<'_>, from: DVec3, to: DVec3) -> Option<Explanation> {
        self.why_between(from, to, traveler.body.radius).ok()?
    }
}
