//! The shortest path within a corridor of polygons: the funnel algorithm (Lee and Preparata, 1984).
//!
//! The form that keeps just one point for each side takes a wrong turn when a corridor bends back behind the apex, so
//! both chains are kept whole.

use std::collections::VecDeque;

use wayfolk_core::math::nearest_on_segment;

use crate::lattice::TOUCH;
use crate::polygons::{Polygons, Spoke};
use crate::view::Spot;

#[derive(Clone, Debug, Default)]
pub(super) struct Funnel {
    /// The turns on the way from the apex, which is the route's last point, to each end of the latest portal.
    left: VecDeque<Spot>,
    right: VecDeque<Spot>,
}

impl Funnel {
    /// Writes the route from `start` to `goal` through `portals`: the edges by which each polygon is entered.
    pub fn pull_tight(
        &mut self,
        polygons: &Polygons,
        start: Spot,
        portals: impl Iterator<Item = Spoke>,
        goal: Spot,
        route: &mut Vec<Spot>,
    ) {
        self.left.clear();
        self.right.clear();
        route.clear();
        route.push(start);
        for portal in portals {
            let (at, [along, _]) = polygons.sector(portal);
            extend(&mut self.left, &mut self.right, 1.0, Spot { at, polygon: portal.polygon }, route);
            extend(&mut self.right, &mut self.left, -1.0, Spot { at: at + along, polygon: portal.polygon }, route);
        }
        extend(&mut self.left, &mut self.right, 1.0, goal, route);
        route.extend(&self.left);
    }
}

/// Adds a point to one chain. `outward` is 1 for the left one and -1 for the right.
fn extend(chain: &mut VecDeque<Spot>, other: &mut VecDeque<Spot>, outward: f64, new: Spot, route: &mut Vec<Spot>) {
    let is_inward_of = |from: Spot, through: Spot| outward * (through.at - from.at).perp_dot(new.at - from.at) < 0.0;
    let apex = route.len() - 1;
    if let Some(same) = chain.back_mut().or(route.last_mut()).filter(|last| last.at == new.at) {
        *same = new;
        return;
    }
    while let Some(&last) = chain.back() {
        let before = chain.len().checked_sub(2).map_or(route[apex], |before| chain[before]);
        let is_on_the_way = nearest_on_segment(new.at, before.at, last.at).distance_squared(new.at) <= TOUCH * TOUCH;
        if !is_inward_of(before, last) && !is_on_the_way {
            break;
        }
        chain.pop_back();
    }
    while let Some(&first) =
        other.front().filter(|&&first| chain.is_empty() && is_inward_of(route[route.len() - 1], first))
    {
        route.push(first);
        other.pop_front();
    }
    chain.push_back(new);
}
