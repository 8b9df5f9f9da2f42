//! Landmarks (Goldberg and Harrelson, SODA 2005): each corner's true distance from a few far ones. Two points are at least
//! as far apart as their distances from a landmark differ, which on a winding map is much more than the straight line.
//!
//! Volumes and filters only lengthen ways, so the bounds hold under them. A tile that a volume is cut into just gives none.

use wayfolk_core::hubs::Graph;

use super::atlas::{Atlas, PARTS};
use super::chart::Chart;
use super::lookout::Lookout;
use crate::NONE;
use crate::polygons::Spoke;
use crate::search::ends::Ends;
use crate::view::{Spot, View};

const COUNT: usize = 16;
/// A mesh with many corners gets fewer landmarks, so that placing them takes a few hundredths of a second.
const MOST_DISTANCES: usize = 120_000;
/// Cutting a volume into a tile may move its edges by a few steps.
const SLACK: f64 = 16.0;
/// The units that rounding can take: two from a corner's distance, and one from the line to the goal.
const ROUNDING: u16 = 3;
const UNREACHED: u16 = u16::MAX;

/// Distances from each landmark, in a `unit` and rounded down.
type Row = [u16; COUNT];

#[derive(Debug)]
pub(super) struct Landmarks {
    /// By corner.
    rows: Vec<Row>,
    /// In steps.
    unit: f64,
}

/// The least and the most that a point can be from each landmark.
#[derive(Clone, Copy, Debug)]
pub(in crate::search) struct Bearings {
    least: Row,
    most: Row,
}

impl Landmarks {
    /// A shortest way follows the `graph`, but may end with one of the `last_lines`, which face a corner and do not graze it.
    pub fn place(view: &View<'_>, atlas: &Atlas, graph: &Graph, last_lines: &[[u32; 2]]) -> Option<Self> {
        let (count, mut lookout) = (atlas.corners.len(), Lookout::listing_faced());
        let mut distances_from = |corner: u32| {
            let at = atlas.corners[corner as usize].at;
            let fan = view.fan(atlas.wall(view, corner), true).map(|spoke| Spot { at, polygon: spoke.polygon });
            lookout.round_end(view, &fan.collect::<Vec<_>>(), None, None);
            let seen = lookout.seen.iter().chain(&lookout.faced).filter_map(|seen| atlas.access(view, seen));
            graph.distances_from(&seen.chain([(corner, 0)]).collect::<Vec<_>>())
        };
        let mut islands = vec![(0, 0); view.polygons.islands.count as usize];
        for corner in 0..count as u32 {
            let island = &mut islands[view.polygons.group_of(atlas.wall(view, corner).polygon) as usize];
            *island = (island.0 + 1, corner);
        }

        // Each is the corner of the largest island that is farthest from those before.
        let (mut next, farthest) = *distances_from(islands.into_iter().max()?.1).last()?;
        let unit = (2 * farthest + 1) as f64 / f64::from(UNREACHED - 1);
        let (mut rows, mut nearest) = (vec![[UNREACHED; COUNT]; count], vec![u64::MAX; count]);
        #[allow(clippy::needless_range_loop, reason = "it is a column of the rows")]
        for landmark in 0..COUNT.min(MOST_DISTANCES.div_ceil(count)) {
            let reached = distances_from(next);
            for &(corner, distance) in &reached {
                rows[corner as usize][landmark] = ((distance as f64 / unit) as u16).min(UNREACHED - 1);
                nearest[corner as usize] = nearest[corner as usize].min(distance);
            }
            next = reached.iter().map(|&(corner, _)| (nearest[corner as usize], corner)).max()?.1;
        }
        let grazed = rows.clone();
        let units_in_a_step = PARTS / unit;
        for [from, to] in last_lines.iter().map(|line| line.map(|corner| corner as usize)) {
            let Some(row) = rows.get_mut(to) else { continue };
            let length = (atlas.corners[from].at.distance(atlas.corners[to].at) * units_in_a_step) as u16;
            let before = grazed[from];
            *row = std::array::from_fn(|landmark| row[landmark].min(before[landmark].saturating_add(length)));
        }
        Some(Self { rows, unit: unit / PARTS })
    }

    #[inline]
    fn row(&self, corner: u32) -> Option<&Row> {
        self.rows.get(corner as usize).filter(|row| row[0] != UNREACHED)
    }

    /// Those of a point that sees some corners, each so many steps away.
    pub fn bearings_among(&self, lines: impl Iterator<Item = (u32, f64)>) -> Bearings {
        let (mut bearings, units_in_a_step) =
            (Bearings { least: [0; COUNT], most: [u16::MAX; COUNT] }, self.unit.recip());
        for (row, steps) in lines.filter_map(|(corner, steps)| Some((self.row(corner)?, steps))) {
            let way = ((steps * units_in_a_step) as u16).saturating_add(ROUNDING);
            for ((least, most), distance) in bearings.least.iter_mut().zip(&mut bearings.most).zip(row) {
                (*least, *most) = (distance.saturating_sub(way).max(*least), distance.saturating_add(way).min(*most));
            }
        }
        bearings
    }

    /// A lower bound on the way from a corner to a point with these bearings, in steps.
    #[inline]
    pub fn least_between(&self, corner: u32, Bearings { least, most }: &Bearings) -> f64 {
        let Some(row) = self.row(corner) else { return 0.0 };
        let gaps = (0..COUNT).map(|at| row[at].saturating_sub(most[at]).max(least[at].saturating_sub(row[at])));
        f64::from(gaps.fold(0, u16::max)) * self.unit - SLACK
    }
}

impl Chart {
    /// Those of the only goal, from the corners of its own polygon.
    pub fn bearings(&self, view: &View<'_>, ends: &Ends) -> Bearings {
        let (goal, polygon) = (ends.goals[0].0, ends.goal_polygons[0].0);
        let line = |edge| (self.number(view, Spoke { polygon, edge }), view.polygons.edge(edge).from.distance(goal));
        self.landmarks
            .bearings_among((view.polygons.convex(polygon).first..view.polygons.convex(polygon).end).map(line))
    }

    /// Its number for the corner at a spoke's vertex, or `NONE`.
    #[inline]
    fn number(&self, view: &View<'_>, spoke: Spoke) -> u32 {
        let is_bare = view.polygons.tile(view.polygons.convex(spoke.polygon).tile).bare.is_none();
        if is_bare { self.atlas.number(view, spoke) } else { NONE }
    }
}

impl Bearings {
    /// A lower bound on the way from a spoke's corner to the point that these are of, in steps.
    #[inline]
    pub fn least_from(&self, view: &View<'_>, spoke: Spoke) -> f64 {
        let chart = view.mesh.guides.chart.as_deref();
        chart.map_or(0.0, |chart| chart.landmarks.least_between(chart.number(view, spoke), self))
    }
}
