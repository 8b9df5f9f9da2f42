//! Pulls a way tight within its corridor, at the least cost.
//!
//! It is pinned wherever the price changes. Between pins the funnel gives the shortest way, and each pin slides along
//! its edge to where Snell's law holds. Last, a turn is cut off wherever the straight line costs no more.

use glam::DVec2;
use wayfolk_core::funnel::{Funnel, Turn};
use wayfolk_core::math::nearest_on_segment;

use super::path::Waypoint;
use crate::lattice::TOUCH;
use crate::polygons::Spoke;
use crate::query::Stop;
use crate::view::{Spot, View};

const MOST_ROUNDS: u32 = 12;
/// Sliding ends when a round gains less than this share of the cost.
const LEAST_GAIN: f64 = 1e-5;

/// Where a way comes into a polygon.
#[derive(Clone, Copy, Debug)]
pub(super) struct Crossing {
    pub portal: Spoke,
    pub at: DVec2,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Tightener {
    funnel: Funnel<Spot>,
    /// The crossings at which the price changes.
    pins: Vec<usize>,
    turns: Vec<Spot>,
    route: Vec<Waypoint>,
}

struct Corridor<'a> {
    view: &'a View<'a>,
    start: Spot,
    crossings: &'a mut [Crossing],
    goal: Spot,
}

impl Tightener {
    pub fn pull(
        &mut self,
        view: &View<'_>,
        start: Spot,
        crossings: &mut [Crossing],
        goal: Spot,
        has_prices: bool,
    ) -> &[Waypoint] {
        self.pins.clear();
        let mut price = view.price(start.polygon);
        for (pin, crossing) in crossings.iter().enumerate().filter(|_| has_prices) {
            if std::mem::replace(&mut price, view.price(crossing.portal.polygon)) != price {
                self.pins.push(pin);
            }
        }
        let corridor = &mut Corridor { view, start, crossings, goal };
        for _ in 0..MOST_ROUNDS {
            let (mut gain, mut cost) = (0.0, 0.0);
            for pin in 0..self.pins.len() {
                let (before, after) = self.slide(corridor, pin);
                (gain, cost) = (gain + before - after, cost + after);
            }
            if gain <= LEAST_GAIN * cost {
                break;
            }
        }
        self.route.clear();
        for run in 0..self.pins.len() + 1 {
            let price = self.pull_run(corridor, run).0;
            let cost = self.route.pop().and_then(|pin| pin.cost);
            self.route.push(Waypoint { cost, ..Waypoint::walked_to(self.turns[0]) });
            let leg = |leg: &[Spot]| Waypoint {
                cost: Some(price * leg[0].at.distance(leg[1].at)),
                ..Waypoint::walked_to(leg[1])
            };
            self.route.extend(self.turns.windows(2).map(leg));
        }
        if has_prices {
            self.cut_turns(view);
        }
        &self.route
    }

    /// Puts the shortest way that ends at a pin, or at the goal, into `turns`. It gives its price and its cost.
    fn pull_run(&mut self, corridor: &Corridor<'_>, run: usize) -> (f64, f64) {
        let Corridor { view, crossings, .. } = corridor;
        let spot = |pin: usize| Spot { at: crossings[pin].at, polygon: crossings[pin].portal.polygon };
        let (from, to) = (run.checked_sub(1).map(|before| self.pins[before]), self.pins.get(run).copied());
        let (mut start, goal) = (from.map_or(corridor.start, spot), to.map_or(corridor.goal, spot));
        let mut portals = &crossings[from.map_or(0, |pin| pin + 1)..to.unwrap_or(crossings.len())];
        // From a point on a portal, the funnel could not tell that portal's left from its right.
        let holds = |crossing: &Crossing, at: DVec2| {
            let (end, [along, _]) = view.polygons.sector(crossing.portal);
            nearest_on_segment(at, end, end + along).distance_squared(at) <= TOUCH * TOUCH
        };
        while let Some((first, rest)) = portals.split_first().filter(|split| holds(split.0, start.at)) {
            (start.polygon, portals) = (first.portal.polygon, rest);
        }
        while let Some((_, rest)) = portals.split_last().filter(|split| holds(split.0, goal.at)) {
            portals = rest;
        }
        let portals = portals.iter();
        let ends = portals.map(|&Crossing { portal, .. }| {
            let (at, [along, _]) = view.polygons.sector(portal);
            [at, at + along].map(|at| Spot { at, polygon: portal.polygon })
        });
        self.funnel.pull_tight([start, goal], ends, TOUCH, &mut self.turns);
        let (price, length) =
            (view.price(start.polygon), self.turns.windows(2).map(|leg| leg[0].at.distance(leg[1].at)));
        (price, price * length.sum::<f64>())
    }

    /// Moves a pin if that saves anything, and gives the cost of its two runs before and after.
    fn slide(&mut self, corridor: &mut Corridor<'_>, pin: usize) -> (f64, f64) {
        let Crossing { portal, at } = corridor.crossings[self.pins[pin]];
        let (inward_price, inward) = self.pull_run(corridor, pin);
        let from = self.turns[self.turns.len().saturating_sub(2)].at;
        let (onward_price, onward) = self.pull_run(corridor, pin + 1);
        let to = self.turns.get(1).map_or(at, |turn| turn.at);

        let (start, [along, _]) = corridor.view.polygons.sector(portal);
        let slope = |point: DVec2| {
            along.dot(
                (point - from).normalize_or_zero() * inward_price + (point - to).normalize_or_zero() * onward_price,
            )
        };
        let halve = |[low, high]: [DVec2; 2], _| {
            let middle = low.midpoint(high);
            if slope(middle) < 0.0 { [middle, high] } else { [low, middle] }
        };
        let [low, high] = (0..24).fold([start, start + along], halve);
        let mut target = if low == start { low } else { high };
        // On the way there, other corners may come into play.
        for _ in 0..3 {
            corridor.crossings[self.pins[pin]].at = target;
            let cost = self.pull_run(corridor, pin).1 + self.pull_run(corridor, pin + 1).1;
            if cost <= inward + onward {
                return (inward + onward, cost);
            }
            target = target.midpoint(at);
        }
        corridor.crossings[self.pins[pin]].at = at;
        (inward + onward, inward + onward)
    }

    fn cut_turns(&mut self, view: &View<'_>) {
        let mut kept = 1;
        for position in 1..self.route.len() {
            let mut next = self.route[position];
            while kept > 1 {
                let allowed = self.route[kept - 1].cost.unwrap_or(0.0) + next.cost.unwrap_or(0.0);
                let straight = straight_cost(view, self.route[kept - 2].spot, next.spot);
                let Some(cost) = straight.filter(|&cost| cost <= allowed + TOUCH) else { break };
                (next.cost, kept) = (Some(cost), kept - 1);
            }
            self.route[kept] = next;
            kept += 1;
        }
        self.route.truncate(kept);
    }
}

/// The cost of the straight walk between two spots, if there is one.
fn straight_cost(view: &View<'_>, from: Spot, to: Spot) -> Option<f64> {
    let (mut entered, mut price) = (0.0, 0.0);
    let (end, stop) = view.trace(from, to.at, TOUCH, &mut |polygon, left| {
        if left > entered {
            (price, entered) = (price + (left - entered) * view.price(polygon), left);
        }
    });
    let is_level =
        || end.polygon == to.polygon || (view.ground(end).0 - view.ground(to).0).abs() <= view.level_tolerance();
    (stop == Stop::Arrived && is_level()).then(|| price * from.at.distance(to.at))
}

impl Turn for Spot {
    fn at(self) -> DVec2 {
        self.at
    }
}
