//! A path as the caller gets it.

use glam::{DVec2, DVec3, Vec3};
use wayfolk_core::math::{nearest_on_segment, plan};
use wayfolk_core::{Outcome, Place};

use super::PathOptions;
use crate::lattice::TOUCH;
use crate::polygons::{Corner, Polygons};
use crate::view::{Spot, View};

/// The answer to a path query.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    outcome: Outcome,
    goal: Option<u32>,
    length: f64,
    places: Vec<Place>,
    points: Vec<Vec3>,
    polygons: Vec<u32>,
}

impl Default for Path {
    fn default() -> Self {
        Self {
            outcome: Outcome::NoPath,
            goal: None,
            length: 0.0,
            places: Vec::new(),
            points: Vec::new(),
            polygons: Vec::new(),
        }
    }
}

impl Path {
    /// Whether it reaches the goal, and if not, why.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// The start, each turn and the end, all on the ground. If the start is the end, there is one point.
    pub fn points(&self) -> &[Vec3] {
        &self.points
    }

    /// The same points in full precision, each with its polygon.
    pub fn places(&self) -> &[Place] {
        &self.places
    }

    /// The length in plan.
    pub fn length(&self) -> f64 {
        self.length
    }

    /// The polygons that it crosses, in order, if [`PathOptions::list_polygons`] asked for them.
    pub fn polygons(&self) -> &[u32] {
        &self.polygons
    }

    /// Which of the goals it leads to, or ends nearest to.
    pub fn goal(&self) -> Option<usize> {
        self.goal.map(|goal| goal as usize)
    }

    pub(super) fn reset(&mut self, outcome: Outcome) {
        (self.outcome, self.goal, self.length) = (outcome, None, 0.0);
        self.places.clear();
        self.points.clear();
        self.polygons.clear();
    }

    pub(super) fn fill(&mut self, view: View<'_>, route: &mut Vec<Spot>, goal: Option<u32>, options: &PathOptions) {
        self.goal = goal;
        drop_needless_points(view.polygons, route);
        self.places.push(view.place(route[0]));
        for leg in route.windows(2) {
            self.length += leg[0].at.distance(leg[1].at) * view.step;
            let first = self.places.len();
            if options.follow_ground || options.list_polygons {
                view.polygons_along(leg[0], leg[1].at, &mut |polygon, entered, left| {
                    if options.list_polygons && self.polygons.last() != Some(&polygon) {
                        self.polygons.push(polygon);
                    }
                    if options.follow_ground {
                        view.profile(polygon, [leg[0].at, leg[1].at], [entered, left], &mut |spot, y| {
                            self.add_ground_point(view.place_at_height(spot, y), first, view.step);
                        });
                    }
                });
            }
            self.add_ground_point(view.place(leg[1]), first, view.step);
        }
        if options.list_polygons && self.polygons.is_empty() {
            self.polygons.push(route[0].polygon);
        }
        self.points.extend(self.places.iter().map(|place| place.position()));
    }

    /// Adds a point to the leg whose points begin at `first`, in place of the last if the slope does not change there.
    fn add_ground_point(&mut self, place: Place, first: usize, step: f64) {
        while let [.., before, last] = self.places[first - 1..] {
            let (to_last, to_new): (DVec3, DVec3) = (last.point() - before.point(), place.point() - before.point());
            let (near, far) = (plan(to_last).length(), plan(to_new).length());
            if far - near > step && near > step && (to_last.y - to_new.y * near / far).abs() > step / 8.0 {
                break;
            }
            self.places.pop();
        }
        self.places.push(place);
    }
}

/// Removes repeated points, and those that the route passes straight through, unless it picks a floor there.
fn drop_needless_points(polygons: &Polygons, route: &mut Vec<Spot>) {
    let touches = |a: DVec2, b| a.distance_squared(b) <= TOUCH * TOUCH;
    let picks_a_floor = |spot: Spot| {
        let edge = polygons.edges_of(spot.polygon).iter().find(|edge| edge.from == spot.at);
        edge.and_then(|edge| polygons.corners.get(edge.corner as usize)).is_some_and(Corner::is_all_round)
    };
    let mut kept = 1;
    for position in 1..route.len() {
        let (spot, last) = (route[position], route[kept - 1]);
        let is_in_line = kept > 1 && touches(nearest_on_segment(last.at, route[kept - 2].at, spot.at), last.at);
        if touches(spot.at, last.at) || (is_in_line && !picks_a_floor(last)) {
            kept -= 1;
        }
        route[kept] = spot;
        kept += 1;
    }
    route.truncate(kept);
}
