//! The two ends of a search. A point on an edge or a vertex is in every polygon that touches it, and a goal that
//! cannot be reached is replaced by the nearest point that can, so a search never has to fail.

use glam::{DVec2, DVec3};
use wayfolk_core::{Place, Shortfall};

use crate::NONE;
use crate::lattice::{Bounds, TOUCH};
use crate::query::{Reach, Visited};
use crate::view::{Spot, View};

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
}

impl Ends {
    pub fn set_start(&mut self, view: View<'_>, start: Spot, across_pinches: bool, visited: &mut Visited) {
        find_touching(view, start, across_pinches, visited);
        self.starts.clear();
        self.starts.extend(visited.members().iter().map(|&polygon| Spot { at: start.at, polygon }));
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
        self.wanted.reset(view.polygon_count());
        let start = self.starts[0];
        let mut fallback = (f64::INFINITY, start, NONE, Shortfall::GoalOffMap);
        for (number, goal) in goals.enumerate() {
            let located = view.locate_within(goal, reach).and_then(|place| view.spot(place));
            if located.is_some_and(|spot| self.add_goal(view, spot, number as u32, visited)) || !self.goals.is_empty() {
                continue;
            }
            let island = |spot: Spot| view.floor.islands[view.polygons.convex(spot.polygon).sheet as usize];
            let shortfall = match located {
                None => Shortfall::GoalOffMap,
                Some(spot) if island(spot) == island(start) => Shortfall::TooNarrow,
                Some(_) => Shortfall::Disconnected,
            };
            let group = view.polygons.group(view.polygons.convex(start.polygon).group);
            if let Some(place) = view.nearest_among(group, goal) {
                let distance = place.point().distance_squared(goal);
                if distance < fallback.0 {
                    fallback = (distance, as_spot(view, place), number as u32, shortfall);
                }
            }
        }
        self.goals.is_empty().then(|| {
            self.add_goal(view, fallback.1, fallback.2, visited);
            fallback.3
        })
    }

    /// The caller's number for a goal.
    pub fn number_of(&self, goal: u32) -> Option<u32> {
        Some(self.goals[goal as usize].1).filter(|&number| number != NONE)
    }

    /// The goals in a polygon: their positions in `goals`, and their points.
    #[inline]
    pub fn goals_in(&self, polygon: u32) -> impl Iterator<Item = (u32, DVec2)> {
        let candidates = if self.wanted.contains(polygon) { &self.goal_polygons[..] } else { &[] };
        candidates.iter().filter(move |entry| entry.0 == polygon).map(|&(_, goal)| (goal, self.goals[goal as usize].0))
    }

    /// The least of some distance over the goals. With many goals, working it out costs more than it saves.
    #[inline]
    pub fn least_over_goals(&self, distance: impl Fn(DVec2) -> f64) -> f64 {
        if self.goals.len() > 32 {
            return 0.0;
        }
        self.goals.iter().fold(f64::INFINITY, |least, goal| wayfolk_core::math::min(least, distance(goal.0)))
    }

    fn add_goal(&mut self, view: View<'_>, goal: Spot, number: u32, visited: &mut Visited) -> bool {
        find_touching(view, goal, true, visited);
        let (polygons, before) = (view.polygons, self.goal_polygons.len());
        for &polygon in visited.members() {
            if self.starts.iter().any(|start| polygons.convex(start.polygon).group == polygons.convex(polygon).group) {
                self.goal_polygons.push((polygon, self.goals.len() as u32));
                let mut outward = polygon;
                while outward != NONE && self.wanted.insert(outward) {
                    outward = polygons.convex(outward).way_out;
                }
            }
        }
        let reachable = self.goal_polygons.len() > before;
        if reachable {
            self.goals.push((goal.at, number));
        }
        reachable
    }
}

pub(super) fn as_spot(view: View<'_>, place: Place) -> Spot {
    Spot { at: view.to_lattice(place.point()), polygon: place.cell() }
}

/// Fills `visited` with the polygons that hold a spot. A pinch is a vertex where separate fans meet.
fn find_touching(view: View<'_>, spot: Spot, across_pinches: bool, visited: &mut Visited) {
    let touches = |point: DVec2| point.distance_squared(spot.at) <= TOUCH * TOUCH;
    let mut on_vertex = false;
    view.polygons.spread(spot, visited, &mut |edge, _, nearest| {
        on_vertex |= touches(edge.from);
        touches(nearest.at)
    });
    if on_vertex && across_pinches {
        let height = view.ground(spot).0;
        view.polygons.index.near(Bounds::around(spot.at, TOUCH), |polygon| {
            if view.polygons.edges_of(polygon).iter().any(|edge| touches(edge.from))
                && (view.ground(Spot { polygon, ..spot }).0 - height).abs() <= view.step
            {
                visited.insert(polygon);
            }
        });
    }
}
