//! The two ends of a search. A point on an edge or a vertex is in every polygon that touches it, and a goal that
//! cannot be reached is replaced by the nearest point that can, so a search never has to fail.

use glam::{DVec2, DVec3};
use wayfolk_core::math::min;
use wayfolk_core::{Place, Shortfall};

use super::reachable::Reachable;
use crate::NONE;
use crate::lattice::{Bounds, TOUCH};
use crate::polygons::Edge;
use crate::query::{Reach, Visited};
use crate::view::{Spot, View};

/// With more points than this to aim at, working out the estimate costs more than it saves.
const MOST_BEACONS: usize = 32;

#[derive(Clone, Debug, Default)]
pub(super) struct Ends {
    /// The start, once for each polygon that it is in.
    pub starts: Vec<Spot>,
    /// The goals that can be reached, each with its number in the caller's list.
    pub goals: Vec<(DVec2, u32)>,
    /// Each polygon that holds a goal, with that goal's position in `goals`.
    pub goal_polygons: Vec<(u32, u32)>,
    /// The polygons that hold a goal, and those of the dead ends that lead to one.
    pub wanted: Visited,
    pub reachable: Reachable,
    /// Some end is in several fans, which may be far apart by walking.
    pub is_on_pinch: bool,
    /// The start and the last goal, if they were located.
    pub located: [Option<Place>; 2],
    #[cfg(feature = "guides")]
    pub bearings: Option<super::guides::Bearings>,
    /// The search may go from corner to corner by sightlines.
    #[cfg(feature = "guides")]
    pub hops: bool,
    /// What estimates aim at: goals and the entrances of shortcuts, each with the least that is left from there.
    beacons: Vec<(DVec2, f64)>,
    /// No estimate is above this. It stands for the beacons that were too many.
    ceiling: f64,
}

impl Ends {
    pub fn set_start(&mut self, view: View<'_>, start: Spot, across_pinches: bool, visited: &mut Visited) {
        self.is_on_pinch = find_touching(view, start, across_pinches, visited);
        self.starts.clear();
        self.starts.extend(visited.members().iter().map(|&polygon| Spot { at: start.at, polygon }));
        self.reachable.begin(&view, &self.starts);
    }

    /// Takes the goals that can be reached. If there is none, it takes the nearest point instead, and says why.
    pub fn set_goals(
        &mut self,
        view: View<'_>,
        goals: &mut dyn Iterator<Item = DVec3>,
        reach: Reach,
        visited: &mut Visited,
    ) -> Option<Shortfall> {
        self.goals.clear();
        self.goal_polygons.clear();
        self.wanted.reset(view.polygons.convexes.len());
        let (mut least, mut nearest, mut missed) = (f64::INFINITY, self.starts[0], None);
        for (number, goal) in (0..).zip(goals) {
            self.located[1] = view.locate_within(goal, reach);
            let located = self.located[1].map(|place| view.as_spot(place));
            if located.is_some_and(|spot| self.add_goal(view, spot, number, visited)) || !self.goals.is_empty() {
                continue;
            }
            self.reachable.finish(&view);
            if let Some(place) = view.nearest_among(goal, &|part| self.reachable.contains(&view, part), &|_| true) {
                let distance = place.point().distance_squared(goal);
                if distance < least {
                    (least, nearest, missed) = (distance, view.as_spot(place), Some((number, goal, located)));
                }
            }
        }
        let shortfall = self.goals.is_empty().then(|| {
            self.add_goal(view, nearest, missed.map_or(NONE, |missed| missed.0), visited);
            let Some((_, goal, located)) = missed else { return Shortfall::GoalOffMap };
            let barred = || view.unbarred().locate_within(goal, reach).map(Place::cell);
            match located.map(|spot| spot.polygon).or_else(barred) {
                Some(polygon) => self.reachable.shortfall(&view, &self.starts, polygon),
                None if view.mesh.lacks_tile_at(goal) => Shortfall::NotLoaded,
                None => Shortfall::GoalOffMap,
            }
        });
        self.set_beacons(view);
        shortfall
    }

    /// A way that takes shortcuts is no shorter than the line to the first, its cost, and what is left after it. That
    /// is the line to a goal, or at least the cost of the last shortcut and the line from there.
    fn set_beacons(&mut self, view: View<'_>) {
        self.beacons.clear();
        self.ceiling = 0.0;
        if self.goals.len() > MOST_BEACONS {
            return;
        }
        let goals = &self.goals;
        self.beacons.extend(goals.iter().map(|goal| (goal.0, 0.0)));
        let direct = |at: DVec2| goals.iter().fold(f64::INFINITY, |least, goal| min(least, goal.0.distance(at)));
        let exits = view.polygons.shortcut_tiles.iter().flat_map(|&slot| &view.polygons.tile(slot).exits);
        let shortcuts = exits.filter(|exit| exit.is_shortcut());
        let last = shortcuts.clone().fold(f64::INFINITY, |least, exit| min(least, exit.cost + direct(exit.to.at)));
        self.ceiling = f64::INFINITY;
        for exit in shortcuts {
            let left = exit.cost + min(direct(exit.to.at), last);
            if left < direct(exit.from.at) {
                self.beacons.push((exit.from.at, left));
            }
        }
        if self.beacons.len() > MOST_BEACONS {
            self.beacons.truncate(goals.len());
            self.ceiling = last;
        }
    }

    /// The caller's number for a goal.
    pub fn number_of(&self, goal: u32) -> Option<u32> {
        Some(self.goals[goal as usize].1).filter(|&number| number != NONE)
    }

    /// The edge is no wall, and no way into a dead end without a goal.
    #[inline]
    pub fn leads_on(&self, view: &View<'_>, edge: &Edge) -> bool {
        view.is_open(edge) && (!edge.into_pocket || self.wanted.contains(edge.neighbor))
    }

    /// Opens the dead ends that lead to a polygon.
    pub fn want(&mut self, view: &View<'_>, mut polygon: u32) {
        while polygon != NONE && self.wanted.insert(polygon) {
            polygon = view.polygons.convex(polygon).way_out;
        }
    }

    /// Fills `spots` with each goal, once for each polygon that it is in.
    #[cfg(feature = "guides")]
    pub fn list_goal_spots(&self, spots: &mut Vec<Spot>) {
        spots.clear();
        spots.extend(
            self.goal_polygons.iter().map(|&(polygon, goal)| Spot { at: self.goals[goal as usize].0, polygon }),
        );
    }

    /// The goals in a polygon: their positions in `goals`, and their points.
    #[inline]
    pub fn goals_in(&self, polygon: u32) -> impl Iterator<Item = (u32, DVec2)> {
        let may_hold =
            if let [only] = self.goal_polygons[..] { only.0 == polygon } else { self.wanted.contains(polygon) };
        let candidates = if may_hold { &self.goal_polygons[..] } else { &[] };
        candidates.iter().filter(move |entry| entry.0 == polygon).map(|&(_, goal)| (goal, self.goals[goal as usize].0))
    }

    /// A lower bound on what is left of the way, given a lower bound on the `distance` to any point.
    #[cfg_attr(feature = "guides", inline(always))]
    pub fn estimate(&self, distance: impl Fn(DVec2) -> f64) -> f64 {
        let mut least = self.ceiling;
        for &(at, left) in &self.beacons {
            least = min(least, distance(at) + left);
        }
        least
    }

    /// The point that the estimate from `at` aims at.
    #[cfg(feature = "costs")]
    pub fn aim(&self, at: DVec2) -> DVec2 {
        let aims = self.beacons.iter().map(|&(beacon, left)| (beacon.distance(at) + left, beacon.to_array()));
        aims.reduce(min).map_or(at, |aim| aim.1.into())
    }

    fn add_goal(&mut self, view: View<'_>, goal: Spot, number: u32, visited: &mut Visited) -> bool {
        self.is_on_pinch |= find_touching(view, goal, true, visited);
        let before = self.goal_polygons.len();
        for &polygon in visited.members() {
            if self.reachable.reaches(&view, polygon) {
                self.goal_polygons.push((polygon, self.goals.len() as u32));
                self.want(&view, polygon);
            }
        }
        let reachable = self.goal_polygons.len() > before;
        if reachable {
            self.goals.push((goal.at, number));
        }
        reachable
    }
}

/// Fills `visited` with the polygons that hold a spot, and tells whether it is on a pinch: a vertex where separate fans meet.
fn find_touching(view: View<'_>, spot: Spot, across_pinches: bool, visited: &mut Visited) -> bool {
    if view.polygons.holds_well(spot.polygon, spot.at) {
        visited.reset(view.polygons.convexes.len());
        visited.insert(spot.polygon);
        return false;
    }
    let touches = |point: DVec2| point.distance_squared(spot.at) <= TOUCH * TOUCH;
    let mut on_vertex = false;
    view.spread(spot, TOUCH, visited, |edge, _, _| {
        on_vertex |= touches(edge.from);
        true
    });
    let in_own_fan = visited.members().len();
    if on_vertex && across_pinches {
        let height = view.ground(spot).0;
        view.polygons_near(Bounds::around(spot.at, TOUCH), &mut |polygon| {
            if view.polygons.edges_of(polygon).iter().any(|edge| touches(edge.from))
                && view.admits(polygon)
                && (view.ground(Spot { polygon, ..spot }).0 - height).abs() <= view.step
            {
                visited.insert(polygon);
            }
        });
    }
    visited.members().len() > in_own_fan
}
