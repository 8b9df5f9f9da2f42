//! Sightlines: for each corner, the lines to other corners that graze both. A search that has them hops from corner to
//! corner, and looks through polygons only from its start.

use glam::{DVec2, Vec2};
use wayfolk_core::math::{max, min};

use super::chart::Chart;
use crate::lattice::TOUCH;
use crate::polygons::Spoke;
use crate::query::Stop;
use crate::search::ends::Ends;
use crate::view::{Spot, View};

/// With more lines than this from each corner, the ground is so open that looking only toward the goal is quicker.
const MOST_LINES: usize = 40;
/// Lines are not judged by fewer corners than this.
const FAIR_SAMPLE: usize = 1000;
/// Sifting this many lines takes about as long as crossing a polygon.
const LINES_IN_A_UNIT: usize = 4;

#[derive(Debug, Default)]
pub(super) struct Sightlines {
    /// Where each corner's end in `lines`.
    ends: Vec<u32>,
    /// Each one's direction, and the corner that it leads to.
    lines: Vec<(Vec2, u32)>,
}

/// How a way turns at a corner.
#[derive(Clone, Copy)]
pub(in crate::search) struct Turn {
    pub spoke: Spoke,
    /// The line that arrives; zero if the way may go on in any direction.
    pub onward: DVec2,
    /// Whether it may turn clockwise, and anticlockwise.
    pub sides: [bool; 2],
}

impl Sightlines {
    /// There are none once they turn out to be too many.
    pub fn with_corner(mut self, lines: impl Iterator<Item = (DVec2, u32)>) -> Option<Self> {
        self.lines.extend(lines.map(|(onward, corner)| (onward.as_vec2(), corner)));
        self.ends.push(self.lines.len() as u32);
        (self.lines.len() <= MOST_LINES * self.ends.len().max(FAIR_SAMPLE)).then_some(self)
    }

    #[inline]
    pub fn from(&self, corner: u32) -> &[(Vec2, u32)] {
        let first = self.ends.get((corner as usize).wrapping_sub(1)).copied().unwrap_or(0);
        self.ends.get(corner as usize).map_or(&[], |&end| &self.lines[first as usize..end as usize])
    }
}

impl Turn {
    /// Calls `see` with each corner that a way can go on to, and gives what that cost.
    #[inline(always)]
    pub fn hop(&self, view: &View<'_>, mut see: impl FnMut(Spoke, DVec2)) -> u64 {
        let Some(Chart { atlas, sightlines: Some(lines), .. }) = view.mesh.guides.chart.as_deref() else { return 0 };
        let lines = lines.from(atlas.number(view, self.spoke));
        let (at, wall) = (view.polygons.edge(self.spoke.edge).from, self.wall(view));
        let mut work = (lines.len() / LINES_IN_A_UNIT) as u64;
        for lines in lines.chunks(u32::BITS as usize) {
            // Whether a line is taut is a toss-up, so they are sifted with no branch on that.
            let mut taut =
                lines.iter().rev().fold(0, |bits, line| bits << 1 | u32::from(self.allows(wall, line.0.as_dvec2())));
            while let Some(&(_, next)) = lines.get(taut.trailing_zeros() as usize) {
                (taut, work) = (taut & (taut - 1), work + 1);
                see(atlas.wall(view, next), atlas.corners[next as usize].at - at);
            }
        }
        work
    }

    /// A direction into the corner's walls; zero if it is all round.
    #[inline]
    fn wall(&self, view: &View<'_>) -> DVec2 {
        view.corner(self.spoke).map_or(DVec2::ZERO, |(_, corner)| corner.walls()[0] + corner.walls()[1])
    }

    /// Whether a line goes on round the wall. It errs on the side of yes, which costs only time.
    #[inline]
    fn allows(&self, wall: DVec2, line: DVec2) -> bool {
        let slack = 1e-6 * line.abs().element_sum();
        let (bend, bend_slack) = (self.onward.perp_dot(line), slack * self.onward.abs().element_sum());
        let (side, side_slack) = (line.perp_dot(wall), slack * wall.abs().element_sum());
        self.sides[0] & (bend <= bend_slack) & (side <= side_slack)
            | self.sides[1] & (bend >= -bend_slack) & (side >= -side_slack)
    }

    /// If a way can go straight on to the goal, the polygons by which it leaves and arrives. It adds to `work`.
    #[inline]
    pub fn line_to_goal(&self, view: &View<'_>, ends: &Ends, work: &mut u64) -> Option<[u32; 2]> {
        let (at, goal) =
            (view.polygons.edge(self.spoke.edge).from, Spot { at: ends.goals[0].0, polygon: ends.goal_polygons[0].0 });
        let departure = self.allows(self.wall(view), goal.at - at).then(|| view.departure(self.spoke, goal))?;
        let (end, stop) = view.trace(Spot { at, polygon: departure }, goal.at, TOUCH, &mut |_, _| *work += 1);
        (stop == Stop::Arrived && ends.goals_in(end.polygon).next().is_some()).then_some([departure, end.polygon])
    }
}

impl View<'_> {
    /// The polygon by which a line leaves a corner for a spot.
    pub(in crate::search) fn departure(&self, spoke: Spoke, to: Spot) -> u32 {
        let Some((name, corner)) = self.corner(spoke) else { return spoke.polygon };
        let (wall, is_all_round) = (self.polygons.spoke_of(name), corner.is_all_round());
        let at = self.polygons.edge(wall.edge).from;
        let depth = |spoke: Spoke| {
            let [right, left] =
                self.polygons.sector(spoke).1.map(|side| side.perp_dot(to.at - at) / side.abs().element_sum());
            min(right, -left)
        };
        // Round such a corner, two floors may lie the same way.
        let leads_there = |polygon: u32| {
            let end = self.trace(Spot { at, polygon }, to.at, 16.0 * TOUCH, &mut |_, _| {}).0;
            end.at.distance(to.at) < 1.0 && (self.height(end) - self.height(to)).abs() <= self.level_tolerance()
        };
        let mut best = ((false, f64::NEG_INFINITY), wall.polygon);
        for spoke in self.fan(wall, true) {
            let depth = depth(spoke);
            if depth >= 0.0 && !is_all_round {
                return spoke.polygon;
            }
            best = max(best, ((is_all_round && depth > -1.0 && leads_there(spoke.polygon), depth), spoke.polygon));
        }
        best.1
    }
}
