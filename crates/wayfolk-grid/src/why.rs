//! Says why a body cannot stand at a point of a grid, or cannot get from one point to another.

use std::collections::VecDeque;

use glam::{DVec2, DVec3, IVec2};
use wayfolk_core::{BodyError, Cause, Explanation, Point};

use crate::{Grid, PathOptions, Searcher};

const STEPS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
/// In place of a step: a cell that the search has not met, and the cell where it began.
const UNMET: u8 = 4;
const FIRST: u8 = 5;

impl Grid {
    /// Why a body of this radius cannot stand at a point; none if it can. The radius need not be prepared.
    pub fn why_at(&self, point: impl Point, radius: impl Into<f64>) -> Result<Option<Explanation>, BodyError> {
        let (point, span) = (point.coordinates().with_y(0.0), self.span_for(radius.into())?);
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
        let (ends, radius) = ([from.coordinates(), to.coordinates()], radius.into());
        let span = self.span_for(radius)?;
        let cells = |grid: &Self| {
            ends.map(|end| grid.nearest_walkable(end, grid.fallback_reach(&PathOptions::default()) as u32))
        };
        let joins = |grid: &Self| matches!(cells(grid), [Some(a), Some(b)] if grid.island(a) == grid.island(b));
        let (is_joined, own_cells) = self.with_span(span, |grid| (joins(grid), cells(grid)));
        if is_joined {
            return Ok(None);
        }
        let ([Some(start), Some(goal)], [Some(_), Some(_)]) = (cells(self), own_cells) else {
            return self.why_at(ends[usize::from(own_cells[0].is_some())], radius);
        };
        if !joins(self) {
            return Ok(Some(self.thinnest_wall(start.into(), goal.into())));
        }
        let passing = self.widest_that(span, joins);
        let options = PathOptions { smooth: false, ..PathOptions::default() };
        let way =
            self.with_span(passing, |grid| Searcher::new().path(grid, ends[0], ends[1], &options).points().to_vec());
        let at = self.with_span(passing + 1, |grid| {
            let own = cells(grid)[0].and_then(|cell| grid.island(cell));
            let island_by = |point: &DVec2| grid.island(grid.nearest_walkable(*point, 1)?);
            let beyond = way.iter().position(|point| island_by(point).is_some_and(|island| Some(island) != own));
            let before = &way[..beyond.unwrap_or(way.len())];
            let last = before.iter().rposition(|point| island_by(point).is_some()).unwrap_or(0);
            way.get(last + 1).or(way.last()).map_or(ends[0], |point| point.coordinates())
        });
        Ok(Some(Explanation::new(Cause::TooNarrow, at).with_size(Some(self.radius_of(passing)), None)))
    }

    fn radius_of(&self, span: i32) -> f32 {
        Explanation::tidy(f64::from(span) * self.cell_size() / 2.0, false)
    }

    /// A span below `failing` whose grid passes a test that this grid passes, and whose next does not.
    fn widest_that(&self, mut failing: i32, test: impl Fn(&Self) -> bool) -> i32 {
        let mut passing = 1;
        while passing + 1 < failing {
            let middle = passing.midpoint(failing);
            *if self.with_span(middle, &test) { &mut passing } else { &mut failing } = middle;
        }
        passing
    }

    /// The first wall on the way that goes through the fewest wall cells, by a search that takes open cells first.
    fn thinnest_wall(&self, start: IVec2, goal: IVec2) -> Explanation {
        let window = self.frame.window();
        let (mut steps, mut pending) = (vec![UNMET; window.area()], VecDeque::from([start]));
        steps[window.index(start)] = FIRST;
        // The open cells of one layer are spread through in order, so that the way through a wall is also a short one.
        let mut walls = VecDeque::new();
        while steps[window.index(goal)] == UNMET {
            if pending.is_empty() {
                std::mem::swap(&mut pending, &mut walls);
            }
            let Some(cell) = pending.pop_front() else { break };
            for (step, next) in (0..).zip(STEPS.map(|step| cell + step)).filter(|step| window.contains(step.1)) {
                if steps[window.index(next)] == UNMET {
                    steps[window.index(next)] = step;
                    if self.walls.is_open(next) { &mut pending } else { &mut walls }.push_back(next);
                }
            }
        }
        let back = |&cell: &IVec2| Some(cell - *STEPS.get(usize::from(steps[window.index(cell)]))?);
        let mut way: Vec<_> = std::iter::successors(Some(goal), back).collect();
        way.reverse();
        let wall = way.iter().position(|&cell| !self.walls.is_open(cell)).unwrap_or(1);
        let beyond = way[wall..].iter().find(|&&cell| self.walls.is_open(cell));
        let point = |&cell: &IVec2| -> DVec3 { self.frame.center(cell).coordinates() };
        Explanation::new(Cause::Gap, point(&way[wall - 1])).with_beyond(beyond.map(point))
    }
}
