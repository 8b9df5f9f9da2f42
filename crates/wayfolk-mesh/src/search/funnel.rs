//! The shortest path within a corridor of polygons: the funnel algorithm (Lee and Preparata, 1984), in the form that
//! restarts from each new apex.

use crate::polygons::{Polygons, Spoke};
use crate::view::Spot;

const LEFT: usize = 0;
const RIGHT: usize = 1;

/// Writes the route from `start` to `goal` through `portals`: the edges by which each polygon is entered.
pub(super) fn pull_tight(polygons: &Polygons, start: Spot, portals: &[Spoke], goal: Spot, route: &mut Vec<Spot>) {
    let portal_ends = |number: usize| match portals.get(number) {
        None => [goal; 2],
        Some(&portal) => {
            let (left, [along, _]) = polygons.sector(portal);
            [left, left + along].map(|at| Spot { at, polygon: portal.polygon })
        }
    };
    route.clear();
    route.push(start);
    let (mut apex, mut number) = (start, 0);
    // For each side of the funnel, the point that bounds it and the number of that point's portal.
    let mut sides = [(start, 0); 2];
    'portals: while number <= portals.len() {
        let ends = portal_ends(number);
        for (side, other, inward) in [(RIGHT, LEFT, 1.0), (LEFT, RIGHT, -1.0)] {
            let toward = ends[side].at - apex.at;
            if inward * (sides[side].0.at - apex.at).perp_dot(toward) < 0.0 {
                continue;
            }
            if inward * (sides[other].0.at - apex.at).perp_dot(toward) > 0.0 && sides[other].1 < number {
                // This side has crossed the other, so the path turns at the other's point.
                (apex, number) = (sides[other].0, sides[other].1 + 1);
                route.push(apex);
                sides = [sides[other]; 2];
                continue 'portals;
            }
            sides[side] = (ends[side], number);
        }
        number += 1;
    }
    route.push(goal);
}
